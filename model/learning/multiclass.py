"""The multiclass perceptron and softmax regression: a row of weights for each class, which all learn together."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning import jit, ties
from perceptron_tui.model.learning.learner import Examples, layer_fields
from perceptron_tui.model.learning.linear import Linear, ordered_sum, sum_on_paper, weighted_sum
from perceptron_tui.model.learning.orders import Schedule, stretch, whole_batches
from perceptron_tui.model.learning.rules import highest
from perceptron_tui.model.learning.state import Arrays
from perceptron_tui.model.learning.updates import Hyperparameters, LearnerState, add, copy, drift, leave_copy


class ByClass(NamedTuple):
    """Each has a row, or a number, for each class."""

    weights: Floats
    kept: Floats
    before: Floats
    """The weights as the batch began. For batches of one point, these are the weights themselves."""
    sums: Floats
    errors: Floats


def training_loop(
    find_errors: Callable[..., None], *, has_loss: bool, keeps_mean: bool, shuffled: bool, weighted: bool, drifts: bool
) -> Callable[..., int]:
    def train(
        state: LearnerState, own: ByClass, data: Examples, schedule: Schedule, hyper: Hyperparameters, copies: Floats
    ) -> int:
        classes, width = len(own.sums), len(own.weights[0])
        for number in range(len(copies)):
            epoch, first, end = stretch(schedule, number)
            start, stop = whole_batches(first, end, hyper.batch, schedule.points)
            near = ties.near(ties.absolute_sum(state.weights), data.longest, hyper.rate, schedule.points)
            updates = 0
            for opens in range(start, stop, hyper.batch):
                size = min(hyper.batch, stop - opens)
                steps = state.steps[0] + opens + size - 1 - first if keeps_mean else 0.0
                for k in range(classes if hyper.batch > 1 else 0):
                    copy(own.weights[k], own.before[k])

                for position in range(opens, opens + size):
                    i = schedule.orders[epoch][position] if shuffled else position
                    x = data.x[i]

                    # A sum and an error for each class
                    for k in range(classes):
                        w = own.before[k]
                        own.sums[k] = ordered_sum(w, x) if has_loss else weighted_sum(w, x, 0.0, near, hyper)
                    if not has_loss:
                        settle_ties(own.before, x, own.sums, near, hyper)
                    find_errors(own.sums, data.targets[i], own.errors, hyper)

                    # The update of each class that has an error
                    updates += has_loss or highest(own.errors) > 0
                    for k in range(classes):
                        if drifts and position == opens:
                            drift(state, k * width, (k + 1) * width, size, steps, hyper)
                        error = own.errors[k] * data.importance[i] if weighted else own.errors[k]
                        if error != 0:
                            add(own.weights[k], hyper.rate * error, x, hyper)
                            if keeps_mean:
                                add(own.kept[k], hyper.rate * steps * error, x, hyper)

            leave_copy(state, end - first, updates, copies[number])
            if updates == 0 and schedule.stops_when_right:
                return number + 1
        return len(copies)

    return train


def settle_ties(weights: Floats, x: Floats, sums: Floats, near: float, hyper: Hyperparameters) -> None:
    """Make each sum that equals the highest on paper exactly equal to it."""
    top = highest(sums)
    for k in range(len(sums)):
        if 0 < top - sums[k] <= near and sum_on_paper(weights[k], x, top, hyper) == top:
            sums[k] = top


class Multiclass(Linear):
    learns_classes_together = True

    def loop(self) -> jit.Loop:
        return jit.loop_from(
            training_loop,
            self.rule.multiclass_error,
            has_loss=self.rule.loss is not None,
            keeps_mean=self.rule.reported.keeps_mean,
            shuffled=self.order.shuffled,
            weighted=self.weighs_errors,
            drifts=self.hyper.drifts,
        )

    def own_arrays(self, state: Arrays, count: int) -> ByClass:
        weights, kept = (state[name].reshape(-1, self.inputs + 1) for name in ("weights", "kept"))
        before = weights.copy() if self.hyper.batch > 1 else weights
        return ByClass(weights, kept, before, np.empty(self.classes), np.empty(self.classes))

    def traced_fields(self, values: Sequence[float]) -> dict[str, Any]:
        return layer_fields(self.layers(np.array([values])))[0]
