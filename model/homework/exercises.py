"""Different problems of small whole numbers, each of which takes a wanted number of updates."""

import math
from collections.abc import Iterator
from itertools import count

import numpy as np

from perceptron_tui.model import streams
from perceptron_tui.model.data.dataset import Dataset
from perceptron_tui.model.data.examples import class_letters, numbered_inputs
from perceptron_tui.model.data.problem import Setup, Source
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.trainer import Limits, Trainer
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import Settings
from perceptron_tui.model.words import counted

MOST_POINTS, MOST_INPUTS = 100, 10
MOST_TRIES, MOST_WORK = 3000, 12_000_000
"""Without finding a problem, before it gives up."""
SMALL = 5


def exercises(settings: Settings, wanted: range, limits: Limits) -> Iterator[Run]:
    """Each is at its start. They go on until none can be found, which raises InputError."""
    if settings.points > MOST_POINTS or settings.inputs > MOST_INPUTS:
        raise InputError(f"an exercise has at most {MOST_POINTS} points and {MOST_INPUTS} inputs")
    if settings.points < max(settings.classes or 2, 2):
        raise InputError(f"points must be at least {settings.classes}, one for each class")
    seen: set[frozenset[tuple[float, ...]]] = set()
    misses: list[int | None] = []
    work = 0
    for attempt in count():
        if len(misses) >= MOST_TRIES or work > MOST_WORK:
            raise InputError(_why_none(settings, wanted, misses, len(seen)))
        data = _points(settings, attempt)
        if data is None:
            work += 200
            continue
        run = Run.start(Setup(Source(data.name), data), settings)
        updates, its_work = _updates_needed(run, wanted, limits)
        work += its_work
        points = frozenset(map(tuple, np.column_stack([data.x, data.y]).tolist()))
        if updates in wanted and points not in seen:
            seen.add(points)
            misses, work = [], 0
            yield run
        else:
            misses.append(updates)


def _points(settings: Settings, attempt: int) -> Dataset | None:
    """Labelled by hidden whole weights, so that they can be split. None if they would not make a fair problem."""
    rows = settings.points
    inputs = settings.inputs
    classes = settings.classes or 2
    needed = rows * inputs + classes * (inputs + 1)
    draws = streams.uniform(settings.seed, streams.Stream.EXERCISE, needed, attempt * needed)
    reach = max(SMALL, math.ceil(rows ** (1 / inputs) * (1 + rows / 20)))
    whole = np.floor(draws * (2 * reach + 1)) - reach
    x = whole[: rows * inputs].reshape(rows, inputs)
    hidden = whole[rows * inputs :].reshape(classes, -1)
    sums = x @ hidden[:, :-1].T + hidden[:, -1] * settings.bias
    y = sums.argmax(axis=1)
    top = np.sort(sums, axis=1)[:, -2:]

    steps = np.diff(x, axis=0)
    has_odd_column = ((steps == steps[0]).all(axis=0) & np.isin(steps[0], (0, 1))).any()  # a file would lose it
    if has_odd_column or (top[:, 0] == top[:, 1]).any() or len(set(y)) < classes or len(set(map(bytes, x))) < rows:
        return None
    names = ("-1", "1") if classes == 2 else class_letters(classes)
    return Dataset("exercise", numbered_inputs(inputs), names, x + 0.0, y.astype(np.int8))


def _updates_needed(run: Run, wanted: range, limits: Limits) -> tuple[int | None, int]:
    """None if it is more than is wanted, or the run does not converge. And the work that it took."""
    trainer = Trainer(run.learner, run.problem.points)
    state = run.state
    points = 0
    for done in trainer.slices(state, limits._replace(updates=min(limits.updates, wanted.stop))):
        state = done.state
        points = points + done.points
    has_ended = state.converged or not limits.until_converged or state.updates >= limits.updates
    work = (points + 100) * trainer.work_per_point
    return state.updates if has_ended and state.updates < wanted.stop else None, work


def _why_none(settings: Settings, wanted: range, misses: list[int | None], found: int) -> str:
    what = f"{counted(settings.points, 'point')} that takes {wanted.start} to {wanted.stop - 1} updates"
    if found:
        return f"only {found:,} could be found: there is no other problem of {what}; widen --updates, or add --points"
    fewer = [updates for updates in misses if updates is not None]
    seen = f"the most was {max(fewer)}" if fewer else "all took more"
    return f"none of {len(misses):,} tries gave a problem of {what}: {seen}; change --updates or --points"
