"""Weights with all that is needed to read and use them. A run and `Perceptron` both guess through this."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_tui.model.arrays import Floats, Labels
from perceptron_tui.model.data.features import Pipeline
from perceptron_tui.model.learning import compiled, linear
from perceptron_tui.model.learning.families import Family
from perceptron_tui.model.learning.linear import Hidden, Linear
from perceptron_tui.model.learning.tuples import Knobs

BAND_CELLS = 100_000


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
            return _joined([self.family.sums(x, self.weights) for x in self._bands(raw)])

    def guesses(self, raw: Floats, raw_mass: float | None = None) -> Labels:
        if self.family.is_flat:
            compiled.judge_for(raw.size * self.family.outputs)  # by the whole job, not by a band
        found = []
        for x in self._bands(raw):
            mass = raw_mass if x is raw and raw_mass else linear.mass(x)
            found.append(self.family.judge(x, None, self.weights, self.knobs._replace(mass=mass)).guesses)
        return _joined(found)

    def _bands(self, raw: Floats) -> Iterator[Floats]:
        """The rows in training units. If that changes them, a few at a time, which stay in the processor's cache."""
        pipeline = self.pipeline
        rows = max(BAND_CELLS // self.family.inputs, 16)
        if not (pipeline.sets or pipeline.kernel or pipeline.spread is not None):
            rows = len(raw)
        if len(raw) <= rows:
            return iter([pipeline.apply(raw)])
        return (pipeline.apply(raw[start : start + rows]) for start in range(0, len(raw), rows))


def _joined(parts: list[np.ndarray]) -> np.ndarray:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)
