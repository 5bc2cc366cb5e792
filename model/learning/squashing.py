"""What a hidden unit does to its sum. Each kind is one entry: its function, and its slope from its own output."""

from collections.abc import Callable
from math import exp
from typing import Any, NamedTuple

from perceptron_tui.model.learning.rules import sigmoid


def tanh(total: float) -> float:
    """From one power of e, which takes half the time of the library's."""
    power = exp(-2 * abs(total))
    size = (1 - power) / (1 + power)
    return size if total >= 0 else -size


def tanh_slope(output: float) -> float:
    return 1 - output * output


def relu(total: float) -> float:
    return max(total, 0.0)


def relu_slope(output: float) -> float:
    return 1.0 if output > 0 else 0.0


def sigmoid_slope(output: float) -> float:
    return output * (1 - output)


class Squash(NamedTuple):
    function: Callable[[float], float]
    slope: Callable[[float], float]
    on_arrays: Callable[[Any, Any], Any]
    """The function again, given numpy and many sums, for drawing and predicting."""
    slope_formula: str
    """With the output as {0}."""
    resting: float
    """Its output for a sum of 0."""


SQUASHES = {
    "tanh": Squash(tanh, tanh_slope, lambda np, sums: np.tanh(sums), "(1 - {0}^2)", 0.0),
    "relu": Squash(relu, relu_slope, lambda np, sums: np.maximum(sums, 0), "", 0.0),
    "sigmoid": Squash(sigmoid, sigmoid_slope, lambda np, sums: (1 + np.tanh(sums / 2)) / 2, "{0}×(1 - {0})", 0.5),
}
