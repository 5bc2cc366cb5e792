"""What a run remembers: each epoch's counts, and enough checkpoints to play any epoch again quickly."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning.learner import Learner, Points
from perceptron_tui.model.learning.state import Arrays, Moment, State
from perceptron_tui.model.learning.trainer import Keep, Limits, Slice, Trainer

CHECKPOINT_BYTES = 48_000_000
REPLAY_WORK = 60_000_000
"""The most work between two checkpoints, unless one epoch takes more."""
EARLY_EPOCHS = 128
"""These each get a checkpoint if the weights are few, since most of the weights' path lies in them."""


class _Store:
    def __init__(self, rows: Floats, used: int) -> None:
        self.rows, self.used = rows, used


@dataclass(frozen=True, eq=False)
class Log:
    """An immutable list of rows. Its longer and shorter versions share their memory, so undo costs next to none."""

    _store: _Store
    length: int

    @classmethod
    def of(cls, rows: Floats) -> "Log":
        return cls(_Store(rows, len(rows)), len(rows))

    @property
    def rows(self) -> Floats:
        return self._store.rows[: self.length]

    def continued(self, start: int, rows: Floats) -> "Log":
        """The first `start` rows, and then `rows`."""
        store = self._store
        end = start + len(rows)
        shared = min(store.used, end)
        if shared > start and not np.array_equal(store.rows[start:shared], rows[: shared - start]):
            store = _Store(store.rows[:start], start)
            shared = start
        if end > len(store.rows):
            grown = np.empty((end + end // 2, *rows.shape[1:]))
            grown[:shared] = store.rows[:shared]
            store.rows = grown
        if end > shared:
            store.rows[shared:end] = rows[shared - start :]
            store.used = end
        return Log(store, end)


class RateChange(NamedTuple):
    epoch: int
    position: int
    rate: float

    @property
    def moment(self) -> Moment:
        return self.epoch, self.position


@dataclass(frozen=True, eq=False)
class History:
    counts: Log
    """The table of `Counts`, with a row for each epoch."""
    checkpoints: Log
    """Each row is an epoch, then the flat state after it. The first is the start."""
    rates: tuple[RateChange, ...] = ()
    """The rate that training used from each moment on."""

    @classmethod
    def begin(cls, state: State, learner: Learner) -> "History":
        counts = np.zeros((0, learner.copies + (learner.copies > 1), len(learner.count_names)))
        return cls(Log.of(counts), Log.of(np.append(0.0, state.table)[None]))

    @property
    def epochs(self) -> int:
        return self.counts.length

    def checkpoint(self, epoch: int, like: State) -> State:
        """The latest one up to `epoch`. `like` is any state of the same run."""
        row = self.checkpoints.rows[self._checkpoints_until(epoch) - 1]
        return like.with_numbers(row[1:], (int(row[0]), 0))

    def states_between(self, after: int, until: int, like: State) -> Arrays:
        """Those of the checkpoints that follow one epoch, up to another."""
        rows = self.checkpoints.rows[self._checkpoints_until(after) : self._checkpoints_until(until), 1:]
        return Arrays(rows.reshape(len(rows), *like.table.shape), like.columns)

    def _checkpoints_until(self, epoch: int) -> int:
        return int(np.searchsorted(self.checkpoints.rows[:, 0], epoch, side="right"))

    def continued(self, done: Slice, trainer: Trainer) -> "History":
        """With that training in place of whatever followed its start."""
        rate = trainer.learner.hyper.rate
        rates = tuple(change for change in self.rates if change.moment < done.start.moment)
        if not rates or rates[-1].rate != rate:
            rates += (RateChange(*done.start.moment, rate),)
        counts = self.counts.continued(done.start.epoch, done.counts.table)
        new = _checkpoints_of(done, trainer.work_per_point * done.schedule.points)
        checkpoints = self.checkpoints.continued(self._checkpoints_until(done.start.epoch), new)
        return History(counts, _thinned(checkpoints), rates)

    def replay(
        self, learner: Learner, points: Points, state: State, end: Moment, keep: Keep = Keep.UPDATES
    ) -> Iterator[Slice]:
        """Play the past again from a state to a later moment, at the rates that it had."""
        for change, following in pairwise([*self.rates, RateChange(*end, 0.0)]):
            epoch, position = min(following.moment, end)
            if state.moment >= (epoch, position):
                continue
            trainer = Trainer(learner.at_rate(change.rate), points)
            for done in trainer.slices(state, Limits(epoch - state.epoch, until_converged=False), keep):
                state = done.state
                yield done
            rest = Limits(1, until_converged=False, points=position - state.position)
            for done in trainer.slices(state, rest, keep):
                state = done.state
                yield done


def _checkpoints_of(done: Slice, epoch_work: int) -> Floats:
    """Of the epochs that it finished: each early one, and then every so many."""
    size = done.state.table.size
    epochs = np.arange(done.start.epoch, done.state.epoch) + 1
    stride = min(max(REPLAY_WORK // max(epoch_work, 1), 1), 1024)
    is_kept = (epochs % stride == 0) | (epochs <= (EARLY_EPOCHS if size <= 2048 else 0))
    states = done.copies.table[len(done.copies.table) - len(epochs) :]
    return np.column_stack([epochs[is_kept], states[is_kept].reshape(-1, size)])


def _thinned(checkpoints: Log) -> Log:
    """When they take too much room, every other one of the older two thirds goes. So the recent past stays quick."""
    rows = checkpoints.rows
    if rows.nbytes <= CHECKPOINT_BYTES or len(rows) <= 4:
        return checkpoints
    older = 2 * len(rows) // 3
    return Log.of(np.concatenate([rows[:older:2], rows[older:]]))
