"""The perceptron: a weight for each input, and a bias."""

from collections.abc import Callable
from math import inf
from typing import Any, NamedTuple

import numpy as np

from perceptron_tui.model.arrays import Floats, Indices
from perceptron_tui.model.learning import jit, ties
from perceptron_tui.model.learning.learner import Examples, Learner
from perceptron_tui.model.learning.orders import Schedule, epoch_seed, prefetch, random_below, stretch, whole_batches
from perceptron_tui.model.learning.rules import side_of, threshold
from perceptron_tui.model.learning.state import Arrays
from perceptron_tui.model.learning.updates import (
    Hyperparameters,
    LearnerState,
    add,
    copy,
    drift,
    leave_copy,
    offer_to_pocket,
)

Guess = Callable[[float, float, Hyperparameters], float]


class Room(NamedTuple):
    before: Floats
    """For the weights as a batch began."""
    mistakes: Indices
    """For a list of points."""


def training_loop(
    guess_of: Guess,
    *,
    has_loss: bool,
    has_margin: bool,
    keeps_mean: bool,
    keeps_best: bool,
    shuffled: bool,
    mistakes_only: bool,
    in_batches: bool,
    weighted: bool,
    weighs_mistakes: bool,
    drifts: bool,
    two_inputs: bool,
) -> Callable[..., int]:
    """The loop for these options. The compiler leaves out each line whose option is off, and so can you."""
    mistake_by = threshold if has_loss else guess_of
    count_wrong = weigh_mistakes if weighs_mistakes else count_mistakes

    def train(
        state: LearnerState, room: Room, data: Examples, schedule: Schedule, hyper: Hyperparameters, copies: Floats
    ) -> int:
        w, targets = state.weights, data.targets.T[0]
        for number in range(len(copies)):
            epoch, first, end = stretch(schedule, number)
            start, stop = whole_batches(first, end, hyper.batch, schedule.points) if in_batches else (first, end)
            near = ties.near(ties.absolute_sum(w), data.longest, hyper.rate, schedule.points)
            updates = offered = 0
            if keeps_best and state.steps[0] == 0:
                state.pocket_wrong[0] = inf
                offer_to_pocket(state, count_wrong(mistake_by, w, data, near, hyper, room.mistakes, inf))

            for position in range(max(start, 0), stop):  # `max` spares a check for negative indices
                # Which point
                i = position
                if shuffled:
                    i = schedule.orders[epoch][position]
                    prefetch(data.x, schedule.orders, epoch, position)
                if mistakes_only:
                    found = list_mistakes(mistake_by, w, data, near, hyper, room.mistakes)
                    if found == 0:
                        end = position
                        break
                    i = room.mistakes[random_below(found, epoch_seed(schedule.key, schedule.epoch + epoch), position)]
                    schedule.orders[epoch][position] = i
                x = as_pair(data.x[i]) if two_inputs else data.x[i]
                target = float(targets[i])

                # Every point of a batch is guessed by the weights from before that batch.
                opens = closes = position
                if in_batches:
                    opens = position - position % hyper.batch
                    closes = min(opens + hyper.batch, schedule.points) - 1
                    if position == opens:
                        copy(w, room.before)
                guessing = room.before if in_batches else w

                # The sum, the guess and the error
                level = side_of(target) * hyper.margin if has_margin else 0.0
                total = ordered_sum(guessing, x) if has_loss else weighted_sum(guessing, x, level, near, hyper)
                guess = guess_of(total, target, hyper)
                error = target - guess

                # The update
                steps = state.steps[0] + closes - first if keeps_mean else 0.0
                if drifts and position == opens:
                    drift(state, 0, len(w), closes + 1 - opens, steps, hyper)
                if has_loss or guess != target:
                    updates += 1
                    if weighted:
                        error *= data.importance[i]
                    add(w, hyper.rate * error, x, hyper)
                    if keeps_mean:
                        add(state.kept, hyper.rate * steps * error, x, hyper)
                if keeps_best and position == closes and updates > offered:
                    offered = updates
                    fewest = state.pocket_wrong[0]
                    offer_to_pocket(state, count_wrong(mistake_by, w, data, near, hyper, room.mistakes, fewest))

            leave_copy(state, end - first, updates, copies[number])
            if updates == 0 and schedule.stops_when_right:
                return number + 1
        return len(copies)

    return train


# The sum


def weighted_sum(w: Floats, x: Floats, level: float, near: float, hyper: Hyperparameters) -> float:
    """w·x + bias. Where that equals `level` on paper it is exactly `level` here too, whatever the rounding."""
    total = quick_sum(w, x)
    if abs(total - level) > near:
        return total
    return sum_on_paper(w, x, level, hyper)


def quick_sum(w: Floats, x: Floats) -> float:
    """Compiled, this adds in whatever order is quickest. Without a bias, the last weight stays 0."""
    inputs = len(x)
    total: float = w[inputs]
    for j in range(inputs):
        total += w[j] * x[j]
    return total


def ordered_sum(w: Floats, x: Floats) -> float:
    """From left to right. Under a loss the weights inherit the sum's rounding, which must be the same everywhere."""
    inputs = len(x)
    total = 0.0
    for j in range(inputs):
        total += w[j] * x[j]
    return float(total + w[inputs])


def sum_on_paper(w: Floats, x: Floats, level: float, hyper: Hyperparameters) -> float:
    size = term_size(w[len(x)], hyper.bias_input, hyper.rate)
    for j in range(len(x)):
        size += term_size(w[j], x[j], hyper.rate)
    total = ordered_sum(w, x)
    return level if ties.is_tie(total - level, size) else total


def term_size(weight: Any, value: Any, rate: float) -> Any:
    """A weight may itself be what rounding left when updates cancelled, so the size of an update counts too."""
    return abs(weight * value) + rate * value * value


def as_pair(x: Floats) -> Any:
    """The compiler knows that a pair has two numbers, and so needs no loop over them."""
    return x[0], x[1]


def list_mistakes(guess_of: Guess, w: Floats, data: Examples, near: float, hyper: Hyperparameters, out: Indices) -> int:
    """For the pocket and the order `random-mistake`. It gives how many it put in `out`, which may fill up."""
    targets = data.targets.T[0]
    found = 0
    for i in range(len(targets)):
        if found == len(out):
            break
        target = float(targets[i])
        total = weighted_sum(w, data.x[i], side_of(target) * hyper.margin, near, hyper)
        out[found] = i  # it stays only if `found` moves on; the processor would often guess an `if` wrongly
        found += guess_of(total, target, hyper) != target
    return found


def count_mistakes(
    guess_of: Guess, w: Floats, data: Examples, near: float, hyper: Hyperparameters, room: Indices, fewest: float
) -> float:
    """For the pocket. Any more than the `fewest` so far need not be looked for."""
    return float(list_mistakes(guess_of, w, data, near, hyper, room[: int(min(fewest, len(room)))]))


def weigh_mistakes(
    guess_of: Guess, w: Floats, data: Examples, near: float, hyper: Hyperparameters, room: Indices, fewest: float
) -> float:
    """With sample weights, each mistake counts by its point's importance."""
    total = 0.0
    for k in range(list_mistakes(guess_of, w, data, near, hyper, room)):
        total += data.importance[room[k]]
    return total


class Linear(Learner):
    """One perceptron for two classes; or for more, one for each class against the rest."""

    views = ("path",)

    def loop(self) -> jit.Loop:
        rule, hyper = self.rule, self.hyper
        return jit.loop_from(
            training_loop,
            rule.guess,
            has_loss=rule.loss is not None,
            has_margin=hyper.margin > 0,
            keeps_mean=rule.reported.keeps_mean,
            keeps_best=rule.reported.keeps_best,
            shuffled=self.order.shuffled,
            mistakes_only=self.order.mistakes_only,
            in_batches=hyper.batch > 1,
            weighted=self.weighs_errors,
            weighs_mistakes=rule.reported.keeps_best and self.has_sample_weights,
            drifts=hyper.drifts,
            two_inputs=self.inputs == 2,
        )

    @property
    def _looks_at_all(self) -> bool:
        return self.rule.reported.keeps_best or self.order.mistakes_only

    def own_arrays(self, state: Arrays, count: int) -> Any:
        return Room(np.empty(self.size), np.empty(count if self._looks_at_all else 0, np.intp))

    def work_per_point(self, count: int) -> int:
        work = (self.inputs + 12) * self.sizes[-1] * (1 if self.is_plain and not self.rule.loss else 2)
        return work * (count // 4 + 1 if self._looks_at_all else 1)

    def term_sizes(self, units: Floats, x: Floats) -> Floats:
        rate = self.hyper.rate
        sizes: Floats = term_size(units[:, :-1], x, rate).sum(axis=1)
        sizes += term_size(units[:, -1], self.hyper.bias_input, rate)
        return sizes
