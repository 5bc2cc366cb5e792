"""Units as the panes and reports see them: their sums for any points, in numpy, and their weights as rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning.activations import ACTIVATIONS


def layer_sums(layer: Floats, x: Floats) -> Floats:
    """[unit, point], from a layer's weights as [unit, input and then bias] and the points as [point, input].

    Any axes in front of those, such as one for the epoch, stay in front.
    """
    sums: Floats = layer[..., :-1] @ x.mT
    sums += layer[..., -1:]
    return sums


class Hidden(NamedTuple):
    """Layers of hidden units. Each has a row of weights for each unit, with the bias last."""

    layers: tuple[Floats, ...] = ()
    activation: str = ""

    def outputs(self, x: Floats) -> Floats:
        """The forward pass, as far as the last of these layers: [point, unit]. With no layers it is `x` itself."""
        for layer in self.layers:
            x = ACTIVATIONS[self.activation].on_arrays(np, layer_sums(layer, x)).mT
        return x


class Terms(NamedTuple):
    """What is multiplied in one sum, with the bias's input and weight last if there is one."""

    inputs: Floats
    weights: Floats


@dataclass(frozen=True, eq=False)
class Neuron:
    """One perceptron, or one unit of a network. Points are given to it in training units."""

    scaled: Floats
    """Its weights in training units."""
    own: Floats
    """Its weights in the data's own units."""
    has_bias: bool
    below: Hidden = Hidden()  # noqa: RUF009  a tuple
    """What the points go through before they reach it."""

    @property
    def has_boundary(self) -> bool:
        return bool(self.scaled[:-1].any())

    def sums(self, x: Floats) -> Floats:
        return self.own_sums(self.below.outputs(x))

    def own_sums(self, inputs: Floats) -> Floats:
        """For the inputs that reach it."""
        return layer_sums(self.scaled[None], inputs)[..., 0, :]

    def rows(self, scaled: bool = False) -> Floats:
        """For the weight table: a weight for each input, then the bias if there is one."""
        weights = self.scaled if scaled else self.own
        return weights if self.has_bias else weights[:-1]

    def terms(self, point: Floats) -> Terms:
        point = self.below.outputs(point[None])[0]
        return Terms(np.append(point, 1.0) if self.has_bias else point, self.rows(scaled=True))

    def line(self, across: int, up: int, held: Floats) -> tuple[float, float, float]:
        """(a, b, c) for the sum ax + by + c over two raw inputs, with the others as in `held`. It knows no features."""
        others = held.copy()
        others[[across, up]] = 0
        b = float(self.own[up]) if up != across else 0.0
        return float(self.own[across]), b, float(self.own[:-1] @ others + self.own[-1])
