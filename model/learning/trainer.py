"""The driver from Python: makes its arrays, calls it a slice at a time, and names what comes back."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning import compiled
from perceptron_tui.model.learning.counts import Counts, Step
from perceptron_tui.model.learning.driver import Bounds, Context, Record
from perceptron_tui.model.learning.judging import Outputs
from perceptron_tui.model.learning.linear import State
from perceptron_tui.model.learning.method import Method
from perceptron_tui.model.learning.orders import Sampler
from perceptron_tui.model.learning.tuples import Points, Tables

NO_LIMIT = 2**62
SLICE_WORK = 30_000_000
PLAIN_SLICE_WORK = 120_000
"""How much a slice does, compiled and not: some milliseconds' worth."""
SLICE_EPOCHS = 16_384
REPLAY_WORK = 60_000_000
"""The most work between two checkpoints, unless one epoch takes more."""
EARLY_EPOCHS = 128
"""These each get a checkpoint if the weights are few, since most of the weights' path lies in them."""

_NO_ROWS = np.zeros((0, 0))
_NO_OUTPUTS = Outputs(np.zeros(0, np.int8), np.zeros(0, np.bool_), np.zeros(0, np.intp))
_NO_POINTS = Points(_NO_ROWS, _NO_OUTPUTS.guesses)


class Limits(NamedTuple):
    """How much further to train. The first limit that is reached ends it."""

    epochs: int = 1000
    updates: int = NO_LIMIT
    until_converged: bool = True
    points: int = NO_LIMIT
    watched: int = -1
    """The perceptron whose updates count, or -1 for all."""


class Slice(NamedTuple):
    """Some training, and what happened in it."""

    start: State
    state: State
    counts: Counts
    checkpoints: Floats
    """Each row is an epoch, then the flat state after it."""
    last_step: Floats
    points: int
    updates: int
    finite: bool

    @property
    def step(self) -> Step:
        """For a slice of one point."""
        return Step(self.start.weights, self.state.weights, self.last_step)


class Trainer:
    """Trains on fixed points. Between calls it keeps nothing but the latest shuffle."""

    def __init__(self, method: Method, points: Points, test: Points | None = None) -> None:
        count = len(points.y)
        needs_room = method.order.shuffled or method.order.mistakes_only
        sampler = Sampler(method.order, method.key, np.empty(count if needs_room else 0, np.int32), np.array([-1]))
        self._context = Context(
            compiled.packed(points), compiled.packed(test) if test else _NO_POINTS, method.knobs, sampler
        )
        self._rule, self._count = method.rule, count
        self.work_per_point = compiled.work_per_point(points.x.shape[1]) * (max(count, 1) if method.rescans else 1)
        """For one perceptron."""

    def slices(self, state: State, limits: Limits, recording: bool = False) -> Iterator[Slice]:
        """Train a little at a time, so that the caller can look up in between. An overflow is the last slice."""
        epochs_left, updates_left = limits.epochs, limits.updates
        while epochs_left > 0 and updates_left > 0 and not (limits.until_converged and state.converged):
            points = self.points_per_slice(state)
            epochs = min(epochs_left, points // max(self._count, 1) + 1, SLICE_EPOCHS)
            done = self.advance(state, Limits(epochs, updates_left, limits.until_converged, points), recording)
            yield done
            if not done.finite:
                return
            epochs_left -= done.state.epoch - state.epoch
            updates_left -= done.updates
            state = done.state

    def points_per_slice(self, state: State) -> int:
        work = SLICE_WORK if compiled.ready(self._rule) else PLAIN_SLICE_WORK
        return max(work // (self.work_per_point * state.units), 1)

    def advance(self, start: State, limits: Limits, recording: bool = False) -> Slice:
        """In one go. Only with `recording` are the wrong points counted and checkpoints made."""
        flat, units, size = start.tables
        tables = Tables(flat.copy(), units, size)
        end_epoch = start.epoch + limits.epochs
        bounds = Bounds(
            start.epoch, start.place, end_epoch, limits.points, limits.updates, limits.watched, limits.until_converged
        )
        counts, last_step = np.zeros((limits.epochs, *Counts.shape(units))), np.zeros(Step.shape(units))
        record = Record(counts, last_step, False, _NO_ROWS, _NO_ROWS, _NO_OUTPUTS)
        if recording:
            epochs = self._epochs_to_check(start, end_epoch)
            checkpoints = np.empty((len(epochs), 1 + len(flat)))
            checkpoints[:, 0] = epochs
            outputs = _NO_OUTPUTS._replace(each=np.empty(units, np.intp))
            record = Record(counts, last_step, True, checkpoints, np.empty((units, size)), outputs)

        work = min(limits.points, limits.epochs * self._count) * self.work_per_point * units
        epoch, place, taken, updates, finite = compiled.driver_for(self._rule, work)(
            self._context, tables, bounds, record
        )
        reached = record.checkpoints[record.checkpoints[:, 0] <= epoch] if recording else _NO_ROWS
        finished = Counts(counts[: epoch - start.epoch])
        return Slice(start, State(tables, epoch, place), finished, reached, last_step, taken, updates, finite)

    def _epochs_to_check(self, start: State, end_epoch: int) -> list[int]:
        """Those that get a checkpoint: each early one, and then every so many."""
        epoch_work = self.work_per_point * self._count * start.units
        stride = min(max(REPLAY_WORK // max(epoch_work, 1), 1), 1024)
        last_early = min(EARLY_EPOCHS, end_epoch) if len(start.flat) <= 2048 else 0
        first_later = (max(start.epoch, last_early) // stride + 1) * stride
        return [*range(start.epoch + 1, last_early + 1), *range(first_later, end_epoch + 1, stride)]
