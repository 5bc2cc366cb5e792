"""The updates that a run has made, by number, and each point's count of mistakes. Both are played again as needed."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_tui.model.analysis.trace import Row, Tracer, keep_for_updates
from perceptron_tui.model.arrays import Indices
from perceptron_tui.model.learning.counts import TOGETHER, Counts
from perceptron_tui.model.learning.trainer import Keep
from perceptron_tui.model.runs.replay import Position, replay
from perceptron_tui.model.runs.run import Run

MOST_WORK = 3_000_000
"""Points times weights in one epoch, past which it would take too long to list that epoch's updates."""
MOST_COUNTED, MOST_COUNTED_UNDER_LOSS = 2_000_000, 20_000
"""Points taken, past which their mistakes are not counted."""


def between(run: Run, epoch: int, end: Position) -> Iterator[Row]:
    """The rows from the start of an epoch."""
    slices = replay(run.problem, run.method, run.history, run.at(epoch).state, end, keep_for_updates(run))
    return Tracer(run).rows(slices)


class UpdateLog:
    """Up to `end`, which may be later than the run's own position."""

    def __init__(self, run: Run, end: Position) -> None:
        self._run, self._end = run, end
        updates = Counts(run.history.counts.rows[: end[0]]).updates[:, TOGETHER]
        self._starts = np.concatenate([[0], updates.cumsum()]).astype(np.intp)
        self._rows_of = lru_cache(maxsize=64)(self._played)

    @staticmethod
    def can_list(run: Run) -> bool:
        return len(run.problem.y) * run.family.learners * max(run.family.size, 150) <= MOST_WORK

    def _played(self, epoch: int) -> list[Row]:
        return list(between(self._run, epoch, min((epoch + 1, 0), self._end)))

    def __len__(self) -> int:
        return int(self._starts[-1]) + (len(self._rows_of(self._end[0])) if self._end[1] else 0)

    def __getitem__(self, number: int) -> Row:
        epoch = int(np.searchsorted(self._starts, number, side="right")) - 1
        return self._rows_of(epoch)[number - int(self._starts[epoch])]

    def count_until(self, position: Position) -> int:
        epoch, place = position
        return int(self._starts[epoch]) + (sum(row.place < place for row in self._rows_of(epoch)) if place else 0)


class Tally(NamedTuple):
    """Each point's mistakes, up to a run's position."""

    run: Run
    counts: Indices


def tally(run: Run, earlier: Tally | None = None) -> Tally | None:
    """It goes on from the earlier one, if that is on the way. None where it would take too long."""
    state = run.at(0).state
    counts = np.zeros(len(run.problem.y), np.intp)
    if earlier and _leads_to(earlier.run, run):
        state = earlier.run.state
        counts = earlier.counts.copy()
    most = MOST_COUNTED_UNDER_LOSS if run.rule.loss else MOST_COUNTED
    if (run.epoch - state.epoch) * len(counts) * state.units > most:
        return None
    tracer = Tracer(run)
    for done in replay(run.problem, run.method, run.history, state, run.state.position, Keep.TRACE):
        counts += tracer.mistakes_in(done)
    return Tally(run, counts)


def _leads_to(earlier: Run, run: Run) -> bool:
    if earlier.problem is not run.problem or earlier.settings is not run.settings:
        return False
    return earlier.history.rates == run.history.rates and earlier.state.position <= run.state.position
