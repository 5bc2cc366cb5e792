"""Weights with all that is needed to read and use them. A run and `Perceptron` both guess through this."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.model import samples
from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.data.features import Pipeline
from perceptron_tui.model.learning import evaluate, ties
from perceptron_tui.model.learning.learner import Learner
from perceptron_tui.model.learning.neuron import Hidden, Neuron
from perceptron_tui.model.learning.rules import Rule, probability
from perceptron_tui.model.limits import MAX_VALUE

BAND_CELLS = 500_000


def gives_probabilities(rule: Rule) -> bool:
    """Does it learn sums that stand for probabilities? A network's rule does."""
    return rule.guess is probability


@dataclass(frozen=True, eq=False)
class Fitted:
    pipeline: Pipeline
    learner: Learner
    weights: Floats
    """In training units, with a row for each copy of the learner."""
    residue: float = 0.0
    """A weight no larger than this is only what rounding left when updates cancelled, and is shown as 0."""

    @cached_property
    def layers(self) -> list[Floats]:
        """In training units. Each has a row for each unit, and the last is the output."""
        if not self.residue:
            return self.learner.layers(self.weights)
        return self.learner.layers(np.where(abs(self.weights) <= self.residue, 0.0, self.weights))

    @cached_property
    def own_layers(self) -> list[Floats]:
        """In the data's own units, which changes only the first."""
        return [self.pipeline.to_data_units(self.layers[0]), *self.layers[1:]]

    @cached_property
    def outputs(self) -> list[Neuron]:
        return [self.unit(len(self.layers) - 1, index) for index in range(self.learner.outputs)]

    def unit(self, layer: int, index: int) -> Neuron:
        below = Hidden(tuple(self.layers[:layer]), self.learner.activation)
        has_bias = bool(self.learner.hyper.bias_input)
        return Neuron(self.layers[layer][index], self.own_layers[layer][index], has_bias, below)

    @property
    def input_weights(self) -> Floats | None:
        """For each output, a weight for each input and then the bias, in the data's own units; if it has such."""
        kernel = self.pipeline.kernel
        if kernel and kernel.kind == "linear":
            coefficients = self.layers[0]
            primal = np.column_stack([coefficients[:, :-1] @ kernel.centres, coefficients[:, -1]])
            return self.pipeline.without_kernel.to_data_units(primal)
        return self.own_layers[0] if self.learner.is_linear else None

    def sums(self, raw: Floats, on_paper: bool = False) -> Floats:
        """For each raw row, a sum for each output. Making ties exact, as they are `on_paper`, takes longer."""
        on_paper |= self.pipeline.kernel is not None
        with np.errstate(over="ignore", invalid="ignore"):
            if self.pipeline.changes_nothing and self.learner.is_linear and not on_paper:
                return self.learner.sums(self.weights, raw).T
            sums = np.empty((self.learner.outputs, len(raw)))
            for band in self._bands(raw):
                x = self.pipeline.apply(raw[band])
                sums[:, band] = self.sums_on_paper(x) if on_paper else self.learner.sums(self.weights, x)
        return sums.T

    def sums_on_paper(self, x: Floats) -> Floats:
        """[output, point] for points in training units, with ties exact."""
        with np.errstate(over="ignore", invalid="ignore"):
            sums: Floats = evaluate.sums_on_paper(self.learner, self.weights[None], x, ties.longest(x))[0]
        return sums

    def probabilities(self, raw: Floats) -> Floats:
        """For each raw row, each class's probability, under a rule that `gives_probabilities`.

        Classes that were learned together get the softmax of their sums. Otherwise each gets the sigmoid of its own
        sum, divided by the total of those. Working with logarithms keeps a far point from giving 0 / 0.
        """
        if self.learner.classes == 1:
            return np.ones((len(raw), 1))
        sums = self.sums(raw)
        if self.learner.outputs == 1:
            sums = np.hstack([-sums, sums])
        logs = sums if self.learner.sums_each_class else -np.logaddexp(0.0, -sums)
        shares: Floats = np.exp(logs - logs.max(axis=1, keepdims=True))
        shares /= shares.sum(axis=1, keepdims=True)
        return shares

    def guesses(self, raw: Floats, classes: NDArray[Any]) -> NDArray[Any]:
        """For each raw row, one of the `classes`."""
        found = np.empty(len(raw), classes.dtype)
        with np.errstate(over="ignore", invalid="ignore"):
            for band in self._bands(raw):
                x = self.pipeline.apply(raw[band])
                longest = ties.longest(x)
                if not longest * longest <= MAX_VALUE:  # it shows any NaN, which spares a pass over the rows
                    samples.check_values(raw[band], first_row=band.start)
                sums = evaluate.sums_on_paper(self.learner, self.weights[None], x, longest)
                classes.take(evaluate.guesses_from(sums, self.learner.hyper)[0], out=found[band], mode="clip")
        return found

    def _bands(self, raw: Floats) -> list[slice]:
        """A few of the rows at a time, so that what is made from them stays in the processor's cache."""
        made = 4 * self.learner.widest + (0 if self.pipeline.changes_nothing else self.learner.inputs)
        rows = max(BAND_CELLS // made, 16)
        return [slice(start, start + rows) for start in range(0, len(raw), rows)]
