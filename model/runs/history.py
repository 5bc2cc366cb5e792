"""What a run remembers: each epoch's counts, and enough checkpoints to play any epoch again quickly."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning.state import State
from perceptron_tui.model.learning.trainer import Slice

CHECKPOINT_BYTES = 48_000_000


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
    place: int
    rate: float

    @property
    def position(self) -> tuple[int, int]:
        return self.epoch, self.place


@dataclass(frozen=True, eq=False)
class History:
    counts: Log
    """The table of `Counts`, with a row for each epoch."""
    checkpoints: Log
    """Each row is an epoch, then the flat state after it. The first is the start."""
    rates: tuple[RateChange, ...] = ()
    """The rate that training used from each position on."""

    @classmethod
    def begin(cls, state: State, counts_shape: tuple[int, int]) -> "History":
        first_checkpoint = np.concatenate([[0.0], state.flat])
        return cls(Log.of(np.zeros((0, *counts_shape))), Log.of(first_checkpoint[None]))

    @property
    def epochs(self) -> int:
        return self.counts.length

    def checkpoint(self, epoch: int, units: int) -> State:
        """The latest one up to `epoch`."""
        row = self.checkpoints.rows[self._checkpoints_until(epoch) - 1]
        return State.of(row[1:].copy(), units, int(row[0]))

    def states_between(self, after: int, until: int) -> Floats:
        """The flat states of the checkpoints that follow one epoch, up to another."""
        return self.checkpoints.rows[self._checkpoints_until(after) : self._checkpoints_until(until), 1:]

    def _checkpoints_until(self, epoch: int) -> int:
        return int(np.searchsorted(self.checkpoints.rows[:, 0], epoch, side="right"))

    def rates_until(self, end: tuple[int, int]) -> Iterator[tuple[float, tuple[int, int]]]:
        """Each rate on the way to a position, with the position where it ended."""
        for change, following in pairwise([*self.rates, RateChange(*end, 0.0)]):
            yield change.rate, min(following.position, end)

    def continued(self, done: Slice, rate: float) -> "History":
        """With that training in place of whatever followed its start."""
        epoch, place = done.start.position
        rates = tuple(change for change in self.rates if change.position < (epoch, place))
        if not rates or rates[-1].rate != rate:
            rates += (RateChange(epoch, place, rate),)
        counts = self.counts.continued(epoch, done.counts.table)
        checkpoints = self.checkpoints.continued(self._checkpoints_until(epoch), done.checkpoints)
        return History(counts, _thinned(checkpoints), rates)


def _thinned(checkpoints: Log) -> Log:
    """When they take too much room, every other one of the older two thirds goes. So the recent past stays quick."""
    rows = checkpoints.rows
    if rows.nbytes <= CHECKPOINT_BYTES or len(rows) <= 4:
        return checkpoints
    older = 2 * len(rows) // 3
    return Log.of(np.concatenate([rows[:older:2], rows[older:]]))
