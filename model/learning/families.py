"""The four families. Each lays out its learners' weights, names its kernel functions, and gives sums for any points.

linear    a perceptron for two classes, or one for each class against the rest
joint     a row of weights for each class, which move together
dual      a coefficient for each training point, over a kernel
layered   hidden layers under the output
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, pairwise
from typing import Any, ClassVar

import numpy as np

from perceptron_tui.model.arrays import Floats, Labels
from perceptron_tui.model.learning import backprop, batches, compiled, dual, linear, measuring, one_layer, rules, singly
from perceptron_tui.model.learning.counts import Counts
from perceptron_tui.model.learning.linear import Hidden, Judgement
from perceptron_tui.model.learning.rules import Rule
from perceptron_tui.model.learning.squashing import SQUASHES
from perceptron_tui.model.learning.sums import ROUNDING_RESIDUE
from perceptron_tui.model.learning.tuples import Knobs, RuleCode, Scratch, Variant

CHUNK = 128
"""Points that are worked on at once."""
CELLS_AT_ONCE = 1 << 20
Functions = tuple[Callable[..., Any], ...]
ONE_LAYER = (one_layer.forward, one_layer.no_backward, one_layer.update)
BY_SUMS = (batches.take_batches, measuring.measure, measuring.record_by_sums)
_NONE = np.zeros(0), np.zeros(0, np.intp)
_NO_WORKSPACE = Variant(1, 0.0, 0.0, _NONE[0], *[_NONE[1]] * 4), Scratch(_NONE[1], *[_NONE[0]] * 6)


@dataclass(frozen=True)
class Family:
    """The linear family, and what the others share with it. `weights` has a row for each learner."""

    inputs: int
    classes: int
    batch: int = 1
    l1: float = 0.0
    l2: float = 0.0
    balance: bool = False
    hidden: tuple[int, ...] = ()
    squash: str = "tanh"
    is_flat: ClassVar[bool] = True
    """Its output has a weight for each input."""
    moves_as_one: ClassVar[bool] = False
    """All the classes' weights are one learner's."""

    @cached_property
    def outputs(self) -> int:
        return self.classes if self.classes > 2 else 1

    @cached_property
    def learners(self) -> int:
        return 1 if self.moves_as_one else self.outputs

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """Of one learner's inputs, hidden layers and outputs."""
        return self.inputs, *self.hidden, self.outputs // self.learners

    @property
    def sums_each_class(self) -> bool:
        """Does one learner give a point a sum for each class, and not just one?"""
        return self.sizes[-1] > 1

    @cached_property
    def layer_starts(self) -> list[int]:
        """Where each layer's weights begin, and last where they end."""
        return [0, *accumulate((inputs + 1) * units for inputs, units in pairwise(self.sizes))]

    @cached_property
    def size(self) -> int:
        """Of a learner's weights."""
        return self.layer_starts[-1]

    @cached_property
    def counts_shape(self) -> tuple[int, int]:
        return Counts.shape(self.learners, has_test_loss=bool(self.hidden))

    # For training

    @cached_property
    def work_per_point(self) -> int:
        """For one learner."""
        return compiled.work_per_point(self.inputs) * self.sizes[-1] * (1 if self.is_plain else 3)

    @cached_property
    def is_plain(self) -> bool:
        """Is it a rule's own function, point by point, and nothing more?"""
        return type(self) is Family and self.keeps_bound

    @property
    def keeps_bound(self) -> bool:
        """Does the verdict's bound on the number of updates hold for it?"""
        return (self.batch, self.l1, self.l2, self.balance, self.hidden) == (1, 0, 0, False, ())

    def _functions(self) -> Functions:
        take = singly.take_singly if self.is_plain else batches.take_batches
        return take, measuring.measure_linear, measuring.record_linear, *ONE_LAYER

    def code(self, rule: Rule) -> RuleCode:
        return _code(rule, self._functions(), self.squash if self.hidden else "tanh")

    def class_weights(self, labels: Labels) -> Floats:
        """What an update is multiplied by, for a point of each class."""
        if not self.balance:
            return np.ones(self.classes)
        counts = np.bincount(labels, minlength=self.classes)
        return len(labels) / max(int(np.count_nonzero(counts)), 1) / np.maximum(counts, 1)

    def workspace(self, labels: Labels) -> tuple[Variant, Scratch]:
        if self.is_plain:
            return _NO_WORKSPACE
        sizes = self.sizes
        input_starts = [0, *accumulate(size + 1 for size in sizes[:-1])]
        error_starts = [sum(sizes[layer + 2 :]) for layer in range(len(sizes) - 1)]
        places = (np.array(each, np.intp) for each in (sizes, self.layer_starts, input_starts, error_starts))
        variant = Variant(self.batch, self.l1, self.l2, self.class_weights(labels), *places)

        widest = max(*sizes[1:], self.outputs) + 1
        scratch = Scratch(
            indices=np.empty(CHUNK, np.intp),
            sums=np.empty(CHUNK * widest),
            errors=np.empty(CHUNK * sum(sizes[1:])),
            inputs=np.empty(CHUNK * input_starts[-1] if self.hidden else 0),
            product=np.empty(max(CHUNK * widest, self.size)),
            before=np.empty(self.size),
            bias_alone=np.empty(1),
        )
        return variant, scratch

    # For looking

    def layers(self, weights: Floats) -> list[Floats]:
        """Each has a row for each unit, with the bias last. The last layer is the output."""
        return [weights.reshape(-1, self.inputs + 1)]

    def bands(self, x: Floats) -> list[Floats]:
        """A few of the points at a time, so that wide layers need little memory."""
        return np.array_split(x, len(x) * max(self.sizes[1:]) // CELLS_AT_ONCE + 1)

    def length(self, weights: Floats, output: int) -> float | None:
        return None

    def sums(self, x: Floats, weights: Floats) -> Floats:
        """[point, output]"""
        *below, top = self.layers(weights)
        return linear.sums(Hidden(tuple(below), self.squash).outputs(x), top).T

    def guesses(self, x: Floats, weights: Floats, knobs: Knobs) -> Labels:
        """As `judge` makes them, but sooner."""
        if self.is_flat:
            return linear.guesses(x, self.layers(weights)[-1], knobs)
        return self.judge(x, None, weights, knobs).guesses

    def judge(self, x: Floats, y: Labels | None, weights: Floats, knobs: Knobs, output: int | None = None) -> Judgement:
        """By all the outputs together; or by one, on its class against the rest. `knobs.mass` must cover `x`."""
        chosen = slice(None)
        if output is not None and y is not None and self.outputs > 1:
            y = (y == output).view(np.int8)
            chosen = slice(output, output + 1)
        if self.is_flat:
            return linear.judge(x, y, self.layers(weights)[-1][chosen], knobs)
        return linear.judge_sums(self.sums(x, weights)[:, chosen], y, knobs)


class Joint(Family):
    moves_as_one = True

    def _functions(self) -> Functions:
        return *BY_SUMS, *ONE_LAYER


class Dual(Family):
    """Its inputs are a point's kernels with the training points. `dual` has the layout."""

    is_flat = False

    @cached_property
    def size(self) -> int:
        return 3 * self.inputs + 1

    @cached_property
    def work_per_point(self) -> int:
        return self.inputs // 3 + 40

    def _functions(self) -> Functions:
        return *BY_SUMS, dual.forward, one_layer.no_backward, dual.update

    def layers(self, weights: Floats) -> list[Floats]:
        return [weights[:, 2 * self.inputs :]]

    def alphas(self, working_weights: Floats) -> Floats:
        """[learner, point]"""
        return working_weights[:, : self.inputs]

    def length(self, weights: Floats, output: int) -> float:
        _, known, coefficients = weights[output, :-1].reshape(3, -1)
        return math.sqrt(max(float(known @ coefficients), 0.0))

    def sums(self, x: Floats, weights: Floats) -> Floats:
        """With ties as `dual.paper_dual_sum` finds them."""
        sums = super().sums(x, weights)
        sizes = abs(self.layers(weights)[0][:, :-1]).T
        near = 1e-6 * abs(sums).max(initial=0) + 1e-9 * sizes.sum(axis=0)
        close = np.flatnonzero((abs(sums) <= near).any(axis=1))
        for rows in np.array_split(close, len(close) * self.inputs // CELLS_AT_ONCE + 1):
            terms = abs(x[rows]) @ sizes + sizes.sum(axis=0) * (weights[:, -1] != 0)
            sums[rows] = np.where(abs(sums[rows]) > ROUNDING_RESIDUE * terms, sums[rows], 0.0)
        return sums


class Layered(Family):
    is_flat = False
    moves_as_one = True

    @cached_property
    def work_per_point(self) -> int:
        return 4 * self.size + 20 * sum(self.hidden) + 100

    def _functions(self) -> Functions:
        return *BY_SUMS, backprop.forward, backprop.backward, backprop.update

    def layers(self, weights: Floats) -> list[Floats]:
        places = zip(pairwise(self.layer_starts), self.sizes[1:], strict=True)
        return [weights[0, start:end].reshape(units, -1) for (start, end), units in places]

    def length(self, weights: Floats, output: int) -> float:
        return 1.0

    def sums(self, x: Floats, weights: Floats) -> Floats:
        return np.concatenate([Family.sums(self, band, weights) for band in self.bands(x)])


@cache
def _code(rule: Rule, family: Functions, squash: str) -> RuleCode:
    take, measure, record, forward, backward, update = family
    return RuleCode(
        learn=rule.learn,
        together=rule.together or rules.argmax,
        is_mistake=rule.is_mistake,
        loss=rule.loss or rules.no_loss,
        has_converged=rule.has_converged,
        has_loss=rule.loss is not None,
        begin=rule.answer.begin,
        remember=rule.answer.remember,
        reconsider=rule.answer.reconsider,
        write_answer=rule.answer.write,
        keeps_mean=rule.answer.keeps_mean,
        take=take,
        measure=measure,
        record=record,
        forward=forward,
        backward=backward,
        update=update,
        squash=SQUASHES[squash].function,
        slope=SQUASHES[squash].slope,
    )
