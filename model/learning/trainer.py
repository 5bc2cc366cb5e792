"""The driver from Python: makes its arrays, calls it a slice at a time, and names what comes back."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning import compiled
from perceptron_tui.model.learning.counts import Counts, Step, Traced
from perceptron_tui.model.learning.method import Method
from perceptron_tui.model.learning.state import State
from perceptron_tui.model.learning.tuples import Bounds, Context, Outputs, Points, Record, Sampler, Tables

NO_LIMIT = 2**62
SLICE_WORK = 30_000_000
PLAIN_SLICE_WORK = 120_000
"""How much a slice does, compiled and not: some milliseconds' worth."""
SLICE_EPOCHS = 16_384
REPLAY_WORK = 60_000_000
"""The most work between two checkpoints, unless one epoch takes more."""
EARLY_EPOCHS = 128
"""These each get a checkpoint if the weights are few, since most of the weights' path lies in them."""

TRACE_CELLS = 10_000
FIRST_ROWS = 2

_NO_ROWS = np.zeros((0, 0))
_NO_OUTPUTS = Outputs(np.zeros(0, np.int8), np.zeros(0, np.bool_), np.zeros(0, np.intp))
_NO_POINTS = Points(_NO_ROWS, _NO_OUTPUTS.guesses)


class Keep(Enum):
    """What is recorded."""

    NO_LOSS = "each epoch's count of updates, which is quickest; but the state cannot tell if it has converged"
    UPDATES = "that, and what it takes to know if it has converged"
    HISTORY = "its wrong points too, and checkpoints"
    TRACE = "a row for each update"
    EVERY_POINT = "a row for each point"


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
    trace: Floats

    @property
    def step(self) -> Step:
        """For a slice of one point."""
        return Step(self.start.weights, self.state.weights, self.last_step)


class Trainer:
    """Trains on fixed points. Between calls it keeps nothing but the latest shuffle, and a trace's size."""

    def __init__(self, method: Method, points: Points, test: Points | None = None) -> None:
        count = len(points.y)
        needs_room = method.order.shuffled or method.order.mistakes_only
        room = np.empty((2, count if needs_room else 0), np.int32)
        sampler = Sampler(method.order, method.key, room[0], room[1], np.array([-1]))
        self._context = Context(
            compiled.packed(points),
            compiled.packed(test) if test else _NO_POINTS,
            method.knobs,
            sampler,
            *method.family.workspace(points.y),
        )
        self._code = method.code
        self._count = count
        self._has_test_loss = bool(method.family.hidden)
        self.work_per_point = method.family.work_per_point * (max(count, 1) if method.rescans else 1)
        """For one learner."""
        self._trace_rows = FIRST_ROWS
        """It grows, since a trace is often read only at its start."""

    def slices(
        self, state: State, limits: Limits, keep: Keep = Keep.UPDATES, times_as_long: int = 1
    ) -> Iterator[Slice]:
        """Train a little at a time, so that the caller can look up in between. An overflow is the last slice."""
        epochs_left, updates_left = limits.epochs, limits.updates
        while epochs_left > 0 and updates_left > 0 and not (limits.until_converged and state.converged):
            points = self.points_per_slice(state) * times_as_long
            epochs = min(epochs_left, points // max(self._count, 1) + 1, SLICE_EPOCHS)
            done = self.advance(state, Limits(epochs, updates_left, limits.until_converged, points), keep)
            yield done
            if not done.finite:
                return
            epochs_left -= done.state.epoch - state.epoch
            updates_left -= done.updates
            state = done.state

    def points_per_slice(self, state: State) -> int:
        work = SLICE_WORK if compiled.ready(self._code) else PLAIN_SLICE_WORK
        return max(work // (self.work_per_point * state.units), 1)

    def advance(self, start: State, limits: Limits, keep: Keep = Keep.UPDATES) -> Slice:
        """In one go; but a trace may end it sooner, by running out of rows."""
        flat, units, size = start.tables
        tables = Tables(flat.copy(), units, size)
        end_epoch = start.epoch + limits.epochs
        watched = limits.watched if units > 1 else -1
        bounds = Bounds(
            start.epoch,
            start.place,
            end_epoch,
            limits.points,
            limits.updates,
            watched,
            limits.until_converged,
            keep is not Keep.NO_LOSS,
        )
        counts = np.zeros((limits.epochs, *Counts.shape(units, self._has_test_loss)))
        last_step = np.zeros(Step.shape(units))
        record = Record(counts, last_step, False, _NO_ROWS, _NO_ROWS, _NO_OUTPUTS, _NO_ROWS, keep is Keep.EVERY_POINT)
        if keep is Keep.HISTORY:
            epochs = self._epochs_to_check(start, end_epoch)
            checkpoints = np.empty((len(epochs), 1 + len(flat)))
            checkpoints[:, 0] = epochs
            outputs = _NO_OUTPUTS._replace(each=np.empty(units, np.intp))
            record = Record(counts, last_step, True, checkpoints, np.empty((units, size)), outputs, _NO_ROWS, False)
        elif keep in (Keep.TRACE, Keep.EVERY_POINT):
            rows = min(self._trace_rows, TRACE_CELLS // Traced.width(size)) + units
            record = record._replace(trace=np.empty((rows, Traced.width(size))))
            self._trace_rows = 4 * rows

        work = min(limits.points, limits.epochs * self._count) * self.work_per_point * units
        train = compiled.driver_for(self._code, work)
        epoch, place, taken, updates, traced, finite = train(self._context, tables, bounds, record)
        reached = record.checkpoints[record.checkpoints[:, 0] <= epoch] if keep is Keep.HISTORY else _NO_ROWS
        state = State(tables, epoch, place)
        finished = Counts(counts[: epoch - start.epoch])
        return Slice(start, state, finished, reached, last_step, taken, updates, finite, record.trace[:traced])

    def _epochs_to_check(self, start: State, end_epoch: int) -> list[int]:
        """Those that get a checkpoint: each early one, and then every so many."""
        epoch_work = self.work_per_point * self._count * start.units
        stride = min(max(REPLAY_WORK // max(epoch_work, 1), 1), 1024)
        last_early = min(EARLY_EPOCHS, end_epoch) if len(start.flat) <= 2048 else 0
        first_later = (max(start.epoch, last_early) // stride + 1) * stride
        return [*range(start.epoch + 1, last_early + 1), *range(first_later, end_epoch + 1, stride)]
