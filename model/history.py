"""What a run remembers: each epoch's counts, and enough checkpoints to play any epoch again quickly."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from perceptron_tui.model.dataset import Floats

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
        store, end = self._store, start + len(rows)
        shared = min(store.used, end)
        if shared > start and not np.array_equal(store.rows[start:shared], rows[: shared - start]):
            store, shared = _Store(store.rows[:start], start), start
        if end > len(store.rows):
            grown = np.empty((max(64, end + end // 2), *rows.shape[1:]))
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


@dataclass(frozen=True, eq=False)
class History:
    counts: Log
    """[epoch, perceptron (then all together, if there are several), one of the loop's columns]"""
    marks: Log
    """Checkpoints: each row is an epoch, then the flat state after it. The first is the start."""
    rates: tuple[RateChange, ...] = ()
    """The rate that training used from each position on."""

    @classmethod
    def begin(cls, flat: Floats, units: int) -> "History":
        return cls(Log.of(np.zeros((0, units + (units > 1), 4))), Log.of(np.concatenate([[0.0], flat])[None]))

    def marks_until(self, epoch: int) -> Floats:
        rows = self.marks.rows
        return rows[: np.searchsorted(rows[:, 0], epoch, side="right")]

    def continued(self, at: RateChange, counts: Floats, marks: Floats) -> "History":
        """With what followed the position `at` replaced by training from there."""
        rates = tuple(change for change in self.rates if change[:2] < at[:2])
        if not rates or rates[-1].rate != at.rate:
            rates += (at,)
        return History(
            self.counts.continued(at.epoch, counts), self.marks.continued(len(self.marks_until(at.epoch)), marks), rates
        )


def epochs_to_mark(after: int, until: int, epoch_work: int, state_size: int) -> list[int]:
    stride = min(max(REPLAY_WORK // max(epoch_work, 1), 1), 1024)
    early = min(EARLY_EPOCHS if state_size <= 2048 else 0, until)
    return [*range(after + 1, early + 1), *range((max(after, early) // stride + 1) * stride, until + 1, stride)]
