"""Weights with all that is needed to read and use them. A run and `Perceptron` both guess through this."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.model import samples
from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.data.features import Pipeline
from perceptron_tui.model.learning import linear
from perceptron_tui.model.learning.families import Family
from perceptron_tui.model.learning.linear import Hidden, Linear
from perceptron_tui.model.learning.tuples import Knobs
from perceptron_tui.model.limits import MAX_VALUE

BAND_CELLS = 500_000


@dataclass(frozen=True, eq=False)
class Fitted:
    pipeline: Pipeline
    family: Family
    knobs: Knobs
    weights: Floats
    """In training units, with a row for each learner."""
    residue: float = 0.0
    """A weight no larger than this is only what rounding left when updates cancelled, and is shown as 0."""

    @cached_property
    def layers(self) -> list[Floats]:
        """In training units. Each has a row for each unit, and the last is the output."""
        if not self.residue:
            return self.family.layers(self.weights)
        return self.family.layers(np.where(abs(self.weights) <= self.residue, 0.0, self.weights))

    @cached_property
    def own_layers(self) -> list[Floats]:
        """In the data's own units, which changes only the first."""
        return [self.pipeline.to_data_units(self.layers[0]), *self.layers[1:]]

    @cached_property
    def outputs(self) -> list[Linear]:
        return [self.unit(len(self.layers) - 1, index) for index in range(self.family.outputs)]

    def unit(self, layer: int, index: int) -> Linear:
        below = Hidden(tuple(self.layers[:layer]), self.family.squash)
        length = self.family.length(self.weights, index)
        has_bias = bool(self.knobs.bias_input)
        return Linear(self.layers[layer][index], self.own_layers[layer][index], has_bias, below, length)

    @property
    def input_weights(self) -> Floats | None:
        """For each output, a weight for each input and then the bias, in the data's own units; if it has such."""
        kernel = self.pipeline.kernel
        if kernel and kernel.kind == "linear":
            coefficients = self.layers[0]
            primal = np.column_stack([coefficients[:, :-1] @ kernel.centres, coefficients[:, -1]])
            return self.pipeline.without_kernel.to_data_units(primal)
        return self.own_layers[0] if self.family.is_flat else None

    def sums(self, raw: Floats) -> Floats:
        """For each raw row, a sum for each output."""
        with np.errstate(over="ignore", invalid="ignore"):
            if self.pipeline.changes_nothing:
                return self.family.sums(raw, self.weights)
            sums = np.empty((self.family.outputs, len(raw))).T
            for band in self._bands(raw):
                sums[band] = self.family.sums(self.pipeline.apply(raw[band]), self.weights)
        return sums

    def guesses(self, raw: Floats, classes: NDArray[Any]) -> NDArray[Any]:
        """For each raw row, one of the `classes`."""
        found = np.empty(len(raw), classes.dtype)
        with np.errstate(over="ignore", invalid="ignore"):
            for band in self._bands(raw):
                x = self.pipeline.apply(raw[band])
                mass = linear.mass(x)
                if not mass <= MAX_VALUE:  # it shows any NaN, which spares a pass over the rows
                    samples.check_values(raw[band], first_row=band.start)
                labels = self.family.guesses(x, self.weights, self.knobs._replace(mass=mass))
                classes.take(labels, out=found[band], mode="clip")
        return found

    def _bands(self, raw: Floats) -> list[slice]:
        """A few of the rows at a time, so that what is made from them stays in the processor's cache."""
        made = self.family.outputs + (0 if self.pipeline.changes_nothing else self.family.inputs)
        rows = max(BAND_CELLS // made, 16)
        return [slice(start, start + rows) for start in range(0, len(raw), rows)]
