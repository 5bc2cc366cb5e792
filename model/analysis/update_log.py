"""A run's past updates, played again as needed: by number, as each point's mistakes, and as the weights' path."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_tui.model.analysis.trace import Row, Tracer
from perceptron_tui.model.arrays import Floats, Indices
from perceptron_tui.model.data.problem import Problem
from perceptron_tui.model.learning.state import TOGETHER, Counts, Moment
from perceptron_tui.model.learning.trainer import Keep, Limits, Slice, Trainer
from perceptron_tui.model.progress import Progress, unwatched
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import Settings

MOST_WORK = 3_000_000
"""Points times weights in one epoch, past which it would take too long to list that epoch's updates."""
MOST_COUNTED, MOST_COUNTED_BY_ROWS = 2_000_000, 20_000
"""Points taken, past which their mistakes are not counted. Under a loss or in batches, each point needs its row."""
MOST_COUNTED_EPOCHS, MOST_COPIED = 2_000, 200_000_000
"""Likewise for the epochs, and for the numbers in the copies of the state after each point."""
POINTS = 150
"""At most, of each of the two kinds."""
EARLY_WORK = 1_000_000


def between(
    run: Run, epoch: int, end: Moment, most_values: int | None = None, progress: Progress = unwatched
) -> Iterator[Row]:
    """The rows from the start of an epoch."""

    def points_until(moment: Moment) -> int:
        return (moment[0] - epoch) * len(run.problem.y) + moment[1]

    def slices() -> Iterator[Slice]:
        for done in run.replay(run.at(epoch).state, end, Keep.POINTS):
            progress(points_until(done.start.moment) / max(points_until(end), 1))
            yield done

    return Tracer(run, most_values=most_values).rows(slices())


class UpdateLog:
    """Up to `end`, which may be later than the run's own position."""

    def __init__(self, run: Run, end: Moment, most_values: int | None = None) -> None:
        self._run, self._end, self._most_values = run, end, most_values
        updates = Counts(run.history.counts.rows[: end[0]]).updates[:, TOGETHER]
        self._starts = np.concatenate([[0], updates.cumsum()]).astype(np.intp)
        self._rows_of = lru_cache(maxsize=64)(self._played)

    @staticmethod
    def can_list(run: Run) -> bool:
        return len(run.problem.y) * run.learner.copies * max(run.learner.size, 150) <= MOST_WORK

    def _played(self, epoch: int) -> list[Row]:
        return list(between(self._run, epoch, min((epoch + 1, 0), self._end), self._most_values))

    def __len__(self) -> int:
        return int(self._starts[-1]) + (len(self._rows_of(self._end[0])) if self._end[1] else 0)

    def __getitem__(self, number: int) -> Row:
        epoch = int(np.searchsorted(self._starts, number, side="right")) - 1
        return self._rows_of(epoch)[number - int(self._starts[epoch])]

    def count_until(self, moment: Moment) -> int:
        epoch, position = moment
        in_epoch = sum(row.position < position for row in self._rows_of(epoch)) if position else 0
        return int(self._starts[epoch]) + in_epoch


class Tally(NamedTuple):
    """Each point's mistakes, up to a run's position."""

    run: Run
    counts: Indices


def tally(run: Run, earlier: Tally | None = None) -> Tally | None:
    """It counts forward or back from the earlier one, if that is nearer. None where it would take too long."""
    first, last, sign = run.at(0), run, 1
    counts = np.zeros(len(run.problem.y), np.intp)
    if earlier and _leads_to(earlier.run, run):
        first, counts = earlier.run, earlier.counts.copy()
    elif earlier and _leads_to(run, earlier.run) and earlier.run.epoch - run.epoch <= run.epoch:
        first, last, sign, counts = run, earlier.run, -1, earlier.counts.copy()
    state = first.state
    most = MOST_COUNTED_BY_ROWS if run.rule.loss or run.learner.hyper.batch > 1 else MOST_COUNTED
    epochs = last.epoch - first.epoch
    points = epochs * len(counts)
    if points * state.learners > most or epochs > MOST_COUNTED_EPOCHS or points * state.table.size > MOST_COPIED:
        return None
    tracer = Tracer(run, most_values=0)
    for done in last.replay(state, last.state.moment, Keep.POINTS):
        counts += sign * tracer.mistakes_in(done)
    return Tally(run, counts)


def _leads_to(earlier: Run, run: Run) -> bool:
    if earlier.problem is not run.problem or earlier.settings is not run.settings:
        return False
    return earlier.history.rates == run.history.rates and earlier.state.moment <= run.state.moment


def weight_path(run: Run, unit: int) -> Floats:
    """In the data's own units, from the start to now."""
    rates = run.history.rates
    first_settings = replace(run.settings, rate=rates[0].rate) if rates else run.settings
    until = min(run.state.moment, rates[1].moment) if len(rates) > 1 else run.state.moment
    early = {moment: w for moment, w in _early_updates(run.problem, first_settings, unit).items() if moment <= until}

    later = run.history.states_between(max(early)[0], run.epoch, run.state).weights
    weights = np.array([*early.values(), *later[:: len(later) // POINTS + 1], run.state.weights])
    return run.fitted_at(run.learner.layers(weights)[0][:, unit]).own_layers[0]


@lru_cache(maxsize=2)
def _early_updates(problem: Problem, settings: Settings, unit: int) -> dict[Moment, Floats]:
    """These are the same for a run at any epoch, and so are worked out once."""
    run = Run.start(problem, settings)
    trainer = Trainer(run.learner, problem.points)
    found = {(0, 0): run.state.weights}
    limits = Limits(POINTS, updates=POINTS, points=EARLY_WORK // trainer.work_per_point, watched=unit)
    for done in trainer.slices(run.state, limits, Keep.POINTS):
        for row in np.flatnonzero(done.updated()[:, unit % run.state.learners]).tolist():
            is_last = row == len(done.copies.table) - 1
            moment = done.state.moment if is_last else (done.start.epoch, done.start.position + row + 1)
            found[moment] = done.copies.weights[row].copy()
    return found
