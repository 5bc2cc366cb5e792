"""What a hidden unit does to its sum. Each activation is one entry: its function, and its slope from its own output."""

from __future__ import annotations

from collections.abc import Callable
from math import exp
from typing import Any, NamedTuple


def sigmoid(total: float) -> float:
    """1 / (1 + e^-total), written so that the power of e never overflows."""
    if total >= 0:
        return 1 / (1 + exp(-total))
    return exp(total) / (1 + exp(total))


def sigmoid_slope(output: float) -> float:
    return output * (1 - output)


def tanh(total: float) -> float:
    """Working it out from one power of e takes half the time of `math.tanh`."""
    power = exp(-2 * abs(total))
    size = (1 - power) / (1 + power)
    return size if total >= 0 else -size


def tanh_slope(output: float) -> float:
    return 1 - output * output


def relu(total: float) -> float:
    return 0.0 if total < 0 else total


def relu_slope(output: float) -> float:
    return 1.0 if output > 0 else 0.0


class Activation(NamedTuple):
    function: Callable[[float], float]
    slope: Callable[[float], float]
    on_arrays: Callable[[Any, Any], Any]
    """The same function for many sums. It is handed numpy, so that `--help` need not wait for that to load."""
    slope_formula: str
    """With the output as {0}."""
    resting: float
    """Its output for a sum of 0."""
    lowest: float
    """Its lowest output."""


ACTIVATIONS = {
    "tanh": Activation(tanh, tanh_slope, lambda np, sums: np.tanh(sums), "(1 - {0}^2)", 0.0, -1.0),
    "relu": Activation(relu, relu_slope, lambda np, sums: np.maximum(sums, 0), "", 0.0, 0.0),
    "sigmoid": Activation(
        sigmoid, sigmoid_slope, lambda np, sums: (1 + np.tanh(sums / 2)) / 2, "{0}×(1 - {0})", 0.5, 0.0
    ),
}
