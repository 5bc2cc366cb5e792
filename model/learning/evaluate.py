"""Guesses, counts of wrong points and losses, in numpy, for any learner and for many sets of weights at once."""

from typing import Any, NamedTuple

import numpy as np

from perceptron_tui.model.arrays import Flags, Floats, Indices, Labels
from perceptron_tui.model.learning import ties
from perceptron_tui.model.learning.learner import CELLS_AT_ONCE, Learner, Points
from perceptron_tui.model.learning.rules import cross_entropy
from perceptron_tui.model.learning.state import Step
from perceptron_tui.model.learning.updates import Hyperparameters


class Evaluation(NamedTuple):
    """Of one set of weights."""

    guesses: Labels
    wrong: Flags
    total: int


class Scores(NamedTuple):
    """Each is [set of weights, copy of the learner]. Several copies are followed by all of them together."""

    wrong: Floats
    loss: Floats


def sums_on_paper(
    learner: Learner,
    weights: Floats,
    x: Floats,
    longest: float,
    sums: Floats | None = None,
    level: Floats | float = 0.0,
) -> Floats:
    """[set of weights, output, point]. A sum that on paper equals `level`, or the highest, does so exactly here.

    `x` is [point, input]; or for other points with each set of weights, [set of weights, point, input].
    """
    if sums is None:
        sums = learner.sums(weights, x)
    if not learner.has_ties:
        return sums

    def size_of(sets: Indices, outputs: Indices, points: Indices) -> Floats:
        return learner.term_sizes(
            learner.layers(weights)[0][sets, outputs], x[points] if x.ndim == 2 else x[sets, points]
        )

    largest = float(abs(weights).max(initial=0)) * (learner.inputs + 1)
    near = ties.near(largest, longest, learner.hyper.rate, 0)
    ties.settle(sums, level, near, size_of)
    if sums.shape[1] > 1:
        ties.settle(sums, sums.max(axis=1, keepdims=True), near, size_of)
    return sums


def fires(sums: Any, hyper: Hyperparameters) -> Any:
    """For one output: is the guess its positive class? This takes a single sum too."""
    return sums >= 0 if hyper.tie_is_positive else sums > 0


def is_wrong(sums: Any, positive: Any, hyper: Hyperparameters) -> Any:
    """For one output, and points that are of its positive class or are not. This takes a single sum too."""
    wrong: Flags = fires(sums, hyper) != positive
    return wrong | (sums == 0) if hyper.tie_is_mistake else wrong


def guesses_from(sums: Floats, hyper: Hyperparameters) -> Labels:
    """The class of each point, from sums as [set of weights, output, point]. Of several, the first highest wins."""
    outputs = sums.shape[1]
    if outputs == 1:
        is_positive: Flags = fires(sums[:, 0], hyper)
        return is_positive.view(np.int8)
    # This is `sums.argmax(axis=1)`, which numpy does several times more slowly.
    countdown = np.arange(outputs, 0, -1, dtype=np.int8)[:, None]
    guesses: Labels = outputs - (_is_highest(sums) * countdown).max(axis=1)
    return guesses


def wrong_from(sums: Floats, y: Labels, hyper: Hyperparameters) -> Flags:
    """Whether each point is wrong, by all the outputs together."""
    is_single = sums.shape[1] == 1
    wrong: Flags = is_wrong(sums[:, 0], y == 1, hyper) if is_single else guesses_from(sums, hyper) != y
    if hyper.tie_is_mistake and not is_single:
        wrong |= _is_highest(sums).sum(axis=1, dtype=np.int8) > 1
    return wrong


def _is_highest(sums: Floats) -> Labels:
    is_highest: Flags = sums == sums.max(axis=1, keepdims=True)
    return is_highest.view(np.int8)


def evaluate(learner: Learner, weights: Floats, points: Points, output: int | None = None) -> Evaluation:
    """By all the outputs together; or by one, on its class against the rest."""
    x, y, longest, _ = points
    chosen = slice(None)
    if output is not None and learner.outputs > 1:
        y, chosen = (y == output).view(np.int8), slice(output, output + 1)
    guesses, wrong = np.empty(len(y), np.int8), np.empty(len(y), np.bool_)
    with np.errstate(over="ignore", invalid="ignore"):
        for first in range(0, len(y), learner.band):
            band = slice(first, first + learner.band)
            sums = sums_on_paper(learner, weights[None], x[band], longest)[:, chosen]
            guesses[band] = guesses_from(sums, learner.hyper)[0]
            wrong[band] = wrong_from(sums, y[band], learner.hyper)[0]
    return Evaluation(guesses, wrong, int(np.count_nonzero(wrong)))


def scores(learner: Learner, weights: Floats, points: Points, known_sums: Floats | None = None) -> Scores:
    """For `weights` as [set, copy, weight]. A set's scores are the same, whichever others come with it."""
    x, y, longest, sample_weight = points
    copies, hyper = learner.copies, learner.hyper
    loss_of = cross_entropy if learner.rule.loss and learner.sums_each_class else learner.rule.loss
    wrong, loss = np.zeros((2, len(weights), copies + (copies > 1)))
    with np.errstate(over="ignore", invalid="ignore"):
        for first in range(0, len(y), learner.band):
            band = slice(first, first + learner.band)
            targets = learner.targets(y[band])
            at_once = max(CELLS_AT_ONCE // (targets.shape[1] * learner.widest), 1)
            for start in range(0, len(weights), at_once):
                sets = slice(start, start + at_once)
                known = None if known_sums is None else known_sums[sets, :, band]
                sums = sums_on_paper(learner, weights[sets], x[band], longest, known)
                wrong[sets, -1] += _count(wrong_from(sums, y[band], hyper))
                if copies > 1:
                    wrong[sets, :-1] += _count(is_wrong(sums, targets == 1, hyper))
                if loss_of:
                    each = loss_of(sums, targets.astype(float))
                    loss[sets, :copies] += (each if sample_weight is None else each * sample_weight[band]).sum(axis=2)
        loss /= max(len(y), 1) if sample_weight is None else sample_weight.sum()
        if copies > 1:
            loss[:, -1] = loss[:, :-1].sum(axis=1) / copies
    return Scores(wrong, loss)


def _count(flags: Flags) -> Indices:
    """Along the last axis. Counting the bits of packed flags is several times quicker than `flags.sum`."""
    counts: Indices = np.bitwise_count(np.packbits(flags, axis=-1)).sum(axis=-1)
    return counts


def sums_and_errors(
    learner: Learner, weights: Floats, points: Points, indices: Indices, copies: Indices
) -> tuple[Floats, list[list[float]]]:
    """Each is [step, output]. In step s, copy `copies[s]` had `weights[s]`, and took point `indices[s]`."""
    targets = learner.targets(points.y[indices]).T
    if not learner.sums_each_class:
        targets = targets[np.arange(len(copies)), copies, None]
    level = np.where(targets > 0, 1.0, -1.0)[:, :, None] * learner.hyper.margin if learner.hyper.margin else 0.0
    with np.errstate(over="ignore", invalid="ignore"):
        sums = sums_on_paper(learner, weights[:, None], points.x[indices, None], points.longest, level=level)[:, :, 0]
    return sums, list(map(learner.errors, sums.tolist(), targets.astype(float).tolist()))


def step_of(learner: Learner, points: Points, indices: list[int], before: Floats, after: Floats) -> Step:
    """From the point that each copy of the learner took, or -1 for none."""
    sums, errors = sums_and_errors(learner, before, points, np.array(indices), np.arange(len(indices)))
    taken = np.array(indices)[:, None] >= 0
    return Step(before, after, indices, (sums * taken).ravel().tolist(), (errors * taken).ravel().tolist())
