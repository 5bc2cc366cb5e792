"""The kernel perceptron, in the dual form. It has a weight for each training point, and a bias:

    sum(x) = Σ weight[i] × K(point i, x) + bias

A point comes to it as its row of the Gram matrix: its kernel with each training point.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning import jit, ties
from perceptron_tui.model.learning.learner import Examples, Learner
from perceptron_tui.model.learning.linear import Guess, ordered_sum
from perceptron_tui.model.learning.orders import Schedule, stretch, whole_batches
from perceptron_tui.model.learning.rules import side_of
from perceptron_tui.model.learning.state import Arrays
from perceptron_tui.model.learning.updates import Hyperparameters, LearnerState, leave_copy


class ByPoint(NamedTuple):
    """Each has a number for each training point."""

    alphas: Floats
    """Its count of updates."""
    sums: Floats
    """Its sum without the bias. These are kept up to date, so that a right guess costs next to nothing."""
    kept_sums: Floats
    """These stand to `sums` as the state's `kept` does to its weights."""
    errors: Floats


def training_loop(
    guess_of: Guess, *, has_loss: bool, keeps_mean: bool, shuffled: bool, weighted: bool
) -> Callable[..., int]:
    def train(
        state: LearnerState, own: ByPoint, data: Examples, schedule: Schedule, hyper: Hyperparameters, copies: Floats
    ) -> int:
        w, gram, targets, bias = state.weights, data.x, data.targets.T[0], schedule.points
        for number in range(len(copies)):
            epoch, first, end = stretch(schedule, number)
            start, stop = whole_batches(first, end, hyper.batch, schedule.points)
            near = ties.near(ties.absolute_sum(w), data.longest, hyper.rate, schedule.points)
            updates = 0
            for opens in range(start, stop, hyper.batch):
                batch = range(opens, min(opens + hyper.batch, stop))

                # The sum, the guess and the error of each point in the batch
                for position in batch:
                    i = schedule.orders[epoch][position] if shuffled else position
                    target = float(targets[i])
                    total = own.sums[i] + w[bias]
                    level = side_of(target) * hyper.margin
                    if not has_loss and abs(total - level) <= near:
                        total = sum_on_paper(w, gram[i], level, hyper)
                    error = target - guess_of(total, target, hyper)
                    own.errors[i] = error * data.importance[i] if weighted else error
                    updates += has_loss or error != 0

                # Their updates
                for position in batch:
                    i = schedule.orders[epoch][position] if shuffled else position
                    if own.errors[i] != 0:
                        own.alphas[i] += 1
                        update(w, own.sums, i, hyper.rate * own.errors[i], gram[i], hyper)
                        if keeps_mean:
                            steps = state.steps[0] + batch.stop - 1 - first
                            update(state.kept, own.kept_sums, i, hyper.rate * steps * own.errors[i], gram[i], hyper)

            leave_copy(state, end - first, updates, copies[number])
            if updates == 0 and schedule.stops_when_right:
                return number + 1
        return len(copies)

    return train


def update(w: Floats, sums: Floats, i: int, change: float, kernels: Floats, hyper: Hyperparameters) -> None:
    """Point i's weight and the bias gain `change`, and every point's sum follows."""
    w[i] += change
    w[len(kernels)] += change * hyper.bias_input
    for j in range(len(kernels)):
        sums[j] += change * kernels[j]


def sum_on_paper(w: Floats, kernels: Floats, level: float, hyper: Hyperparameters) -> float:
    """The sum worked out afresh; and exactly `level`, if it ties with that."""
    size = 0.0
    for j in range(len(kernels)):
        size += term_size(w[j], kernels[j], hyper.bias_input)
    total = ordered_sum(w, kernels)
    return level if ties.is_tie(total - level, size) else total


def term_size(weight: Any, kernel: Any, bias_input: float) -> Any:
    """The bias is the sum of the other weights, so each of those counts for its share of it too."""
    return abs(weight) * (abs(kernel) + bias_input)


class Dual(Learner):
    """One kernel perceptron for two classes; or for more, one for each class against the rest."""

    is_linear = False
    weighs = "point"
    multiplies = "kernel"
    views = ("gram",)

    def loop(self) -> jit.Loop:
        return jit.loop_from(
            training_loop,
            self.rule.guess,
            has_loss=self.rule.loss is not None,
            keeps_mean=self.rule.reported.keeps_mean,
            shuffled=self.order.shuffled,
            weighted=self.weighs_errors,
        )

    def array_sizes(self) -> dict[str, int]:
        kept_sums = self.inputs if self.rule.reported.keeps_mean else 0
        return super().array_sizes() | {"alphas": self.inputs, "sums": self.inputs, "kept_sums": kept_sums}

    def own_arrays(self, state: Arrays, count: int) -> ByPoint:
        return ByPoint(state["alphas"], state["sums"], state["kept_sums"], np.empty(count))

    def work_per_point(self, count: int) -> int:
        return (count if self.rule.loss else count // 3) + 30

    def known_sums(self, states: Arrays) -> Floats:
        reported = self.rule.reported
        sums = reported.of(states["sums"], states["kept_sums"], states["steps"], states["converged"])
        return sums + states.reported(reported)[..., -1:]

    def term_sizes(self, units: Floats, x: Floats) -> Floats:
        sizes: Floats = term_size(units[:, :-1], x, self.hyper.bias_input).sum(axis=1)
        return sizes

    def lengths(self, weights: Floats, training_x: Floats) -> Floats:
        """In the kernel's space, where the squared length is w·Gram·w."""
        w = weights[:, :-1]
        lengths: Floats = np.sqrt(np.maximum(np.vecdot(w @ training_x, w), 0.0))
        return lengths

    def point_counts(self, state: Arrays) -> Floats:
        return state["alphas"]

    def used_terms(self, weights: Floats) -> list[int]:
        """Only the points that have had an update are in the sum."""
        return np.flatnonzero(weights).tolist() or list(range(len(weights)))[-1:]

    def traced(self, states: Arrays) -> Floats:
        return np.concatenate([states["alphas"], states.weights[..., -1:]], axis=-1)

    def traced_names(self, unit_names: Sequence[Sequence[str]], point_numbers: Iterable[int]) -> list[str]:
        return [*(f"alpha{number}" for number in point_numbers), "bias"]

    def traced_fields(self, values: Sequence[float]) -> dict[str, Any]:
        return {"alphas": [int(count) for count in values[:-1]], "bias": values[-1]}
