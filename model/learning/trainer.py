"""Everything around the training loop, in plain Python: slices, counts, stopping and checkpoints.

The loop leaves a copy of the state after each epoch, and all else is read from those copies. To stop on a loss or on a
number of updates, it runs a block of epochs, and keeps the copy at which it should have stopped.
"""

from collections.abc import Iterator
from concurrent.futures import Executor
from enum import Enum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.model.arrays import Flags, Floats, Indices
from perceptron_tui.model.learning import evaluate, jit, orders
from perceptron_tui.model.learning.epochs import close, count_wrong
from perceptron_tui.model.learning.learner import Learner, Points
from perceptron_tui.model.learning.orders import Schedule
from perceptron_tui.model.learning.state import Arrays, Counts, State, Step

NO_LIMIT = 2**62
MAX_WEIGHT = 1e150
SLICE_WORK, PLAIN_SLICE_WORK = 30_000_000, 120_000
"""How much a slice does, compiled and not: some milliseconds' worth."""
COPIED_CELLS, ORDERED_POINTS = 100_000, 250_000
"""The most numbers in a slice's copies and in its orders, unless a single one has more."""
CACHED_CELLS = 1_000_000
"""Classes that share threads take turns on this much data, which stays in the processor's cache between them."""
FIRST_BLOCK = 32
"""Epochs. Where a block may run past the stop, it is only this much longer than the run so far."""
SHUFFLE = jit.Loop(orders.shuffle, "shuffle")
_NO_ORDERS = np.zeros((0, 0), np.int32)


class Keep(Enum):
    """What a slice records."""

    NO_LOSS = "each epoch's updates, which is quickest; but under a loss the state cannot tell if it has converged"
    UPDATES = "each epoch's updates, and what it takes to know if it has converged"
    HISTORY = "each epoch's wrong points and losses too"
    POINTS = "as UPDATES, with a copy of the state after each point"


class Limits(NamedTuple):
    """How much further to train. The first limit that is reached ends it."""

    epochs: int = 1000
    updates: int = NO_LIMIT
    until_converged: bool = True
    points: int = NO_LIMIT
    watched: int | None = None
    """The output whose updates count toward the limit, or None for all."""
    until_stalled: bool = True
    """Under `until_converged`, a network stops at a stall too."""

    def ends_at(self, state: State) -> bool:
        return self.until_converged and (state.converged or (self.until_stalled and state.stalled))


class Slice(NamedTuple):
    """Some training, and what happened in it."""

    start: State
    state: State
    copies: Arrays
    """After each stretch. The last is `state`."""
    counts: Counts
    """Of the epochs that it finished, whose states are the last of the copies."""
    schedule: Schedule
    finite: bool
    """False if going further would overflow."""

    @property
    def points(self) -> int:
        """About how many it took."""
        return len(self.copies.table) * self.schedule.length

    def taken(self) -> Indices:
        """[stretch, learner], where each stretch is one point: that point's index, or -1 if the learner took none."""
        positions = self.start.position + np.arange(len(self.copies.table))
        indices = self.schedule.orders[:, positions].T if len(self.schedule.orders) else positions[:, None]
        return np.where(self.copies.count("steps") > self.before().count("steps"), indices, -1)

    def updated(self) -> Flags:
        """[stretch, learner]: did it make an update?"""
        return self.copies.count("updates") > self.before().count("updates")

    def before(self) -> Arrays:
        """The state before each stretch."""
        return Arrays(np.concatenate([self.start.table[None], self.copies.table])[:-1], self.start.columns)


class Trainer:
    """Trains on fixed points. Between calls it keeps nothing but the latest shuffle."""

    def __init__(
        self, learner: Learner, points: Points, test: Points | None = None, threads: Executor | None = None
    ) -> None:
        self.learner, self._points, self._test, self._threads = learner, points, test, threads
        self.loop = learner.loop()
        self._examples = learner.examples(points)
        self._count = len(points.y)
        self.work_per_point = learner.work_per_point(self._count) * learner.copies
        self._rests = not learner.hyper.drifts and (not learner.rule.loss or learner.order.mistakes_only)
        """After an epoch with no update, nothing can move the weights again."""
        self._shuffled: tuple[int, NDArray[np.int32]] = -1, _NO_ORDERS

    def expect(self, points: float) -> None:
        """Have the loop compiled, if that is worth while for taking so many points."""
        self.loop.expect(points * self.work_per_point)

    def prepare(self, state: State, epochs: int) -> None:
        """Set about compiling now, if it is worth while for so many epochs."""
        self.expect(epochs * self._count)
        if self.loop.is_wanted and not self.loop.is_compiled:
            self._run(state, 0, self._count)

    def slices(self, state: State, limits: Limits, keep: Keep = Keep.UPDATES) -> Iterator[Slice]:
        """Train a little at a time, so that the caller can look up in between. An overflow is the last slice."""
        epochs, updates, points = limits.epochs, limits.updates, limits.points
        earlier_work = self.loop.plain_work
        may_stop_soon = limits.until_converged or updates != NO_LIMIT or self._rests
        while epochs > 0 and updates > 0 and points > 0 and not limits.ends_at(state):
            has_lasted = self.loop.plain_work > earlier_work + jit.NOTICED_WORK
            if keep is not Keep.POINTS and (has_lasted or not may_stop_soon):
                self.expect(min(epochs * self._count, points))
            done = self.advance(state, limits._replace(epochs=epochs, updates=updates, points=points), keep)
            yield done
            if not done.finite:
                return
            epochs -= done.state.epoch - state.epoch
            points -= done.points
            if updates != NO_LIMIT:
                updates -= int(_updates(done.state, limits.watched) - _updates(state, limits.watched))
            state = done.state

    def step(self, done: Slice) -> Step:
        """For a slice of one point."""
        return evaluate.step_of(
            self.learner, self._points, done.taken()[0].tolist(), done.start.weights, done.state.weights
        )

    def coming(self, state: State) -> Step:
        """The next step, as far as its errors. Its weights have not moved."""
        if self.learner.order.mistakes_only:
            indices = self._run(state, 1, 1).taken()[0].tolist()
        else:
            order = self._orders(state, 1, state.position + 1)
            indices = [int(order[0, state.position]) if len(order) else state.position] * state.learners
        return evaluate.step_of(self.learner, self._points, indices, state.weights, state.weights)

    def advance(self, start: State, limits: Limits, keep: Keep = Keep.UPDATES) -> Slice:
        """One slice toward the limits: either whole epochs, or a part of one."""
        stretches, length = self._plan(start, limits, keep)
        done = self._run(start, stretches, length)
        if jit.in_background:
            self.prepare(start, 0)
        copies, is_whole = done.copies, length == self._count
        kept, ends_epoch = self._where_to_stop(done, limits)
        finite = bool(abs(copies.weights[:kept]).max(initial=0) < MAX_WEIGHT)
        if not finite:
            kept, ends_epoch = _sound_rows(abs(copies.weights[:kept]).max(axis=2)) if is_whole else 0, False

        ends = copies.part(slice(0 if is_whole else kept - ends_epoch, kept))
        counts = close(self.learner, self._points, start, ends, with_loss=keep is not Keep.NO_LOSS)
        if keep is Keep.HISTORY and len(counts):
            count_wrong(self.learner, self._points, self._test, ends, counts)
        finished = len(counts)
        if self.learner.rule.loss and (sound := _sound_rows(counts.loss)) < finished:
            finite, finished, kept = False, sound, sound
        if limits.until_converged:
            may_stop = ends.count("converged") + limits.until_stalled * ends.count("stalled")
            if (before := _rows_before(may_stop[:finished] > 0)) < finished:
                finite, finished = True, before + 1
                kept = finished if is_whole else kept

        state = start
        if kept:
            position = 0 if finished else start.position + kept * length
            state = State(copies.table[kept - 1].copy(), start.columns, start.epoch + finished, position)
        return Slice(start, state, copies.part(slice(kept)), Counts(counts.table[:finished]), done.schedule, finite)

    def _where_to_stop(self, done: Slice, limits: Limits) -> tuple[int, bool]:
        """How many of the stretches are within the limit on updates, and whether the last of those ends an epoch."""
        start, copies, length = done.start, done.copies, done.schedule.length
        kept, has_run_out = len(copies.table), False
        if self.learner.order.mistakes_only and length < self._count:  # the epoch ends early once nothing is wrong
            taken = int((copies.count("steps")[-1] - start.count("steps")).max())
            if has_run_out := taken < kept * length:
                kept = taken // length + 1
        if limits.updates != NO_LIMIT:
            made = _updates(copies, limits.watched) - _updates(start, limits.watched)
            # The epoch in which the limit falls is left out, and the next slice takes it a point at a time.
            if (within := int(np.searchsorted(made, limits.updates)) + (length == 1)) < kept:
                kept, has_run_out = within, False
        return kept, has_run_out or start.position + kept * length >= self._count

    def _plan(self, start: State, limits: Limits, keep: Keep) -> tuple[int, int]:
        """How many stretches to take, and the points in each."""
        count, learner = self._count, self.learner
        work = SLICE_WORK if self.loop.is_quick else PLAIN_SLICE_WORK
        points = max(work // self.work_per_point, 1)
        if self._threads:
            points = CACHED_CELLS // learner.inputs + 1 if self.loop.is_quick else points
        points = min(points, limits.points)
        most_copies = COPIED_CELLS // start.table.size + 1
        may_stop_at_any_point = limits.updates <= (count + min(learner.hyper.batch, count)) * start.learners
        if count and (keep is Keep.POINTS or may_stop_at_any_point):
            affordable = work // (self.work_per_point + start.table.size) + 1
            return min(points, count - start.position, most_copies, affordable), 1
        if start.position or points < count:
            return 1, min(points, count - start.position)
        epochs = min(limits.epochs, points // max(count, 1), most_copies)
        if learner.order != orders.ORDERS["given"]:
            epochs = min(epochs, ORDERED_POINTS // max(count * start.learners, 1) + 1)
        if limits.updates != NO_LIMIT or limits.until_converged:
            epochs = min(epochs, FIRST_BLOCK + start.epoch)
        return epochs, count

    def _orders(self, start: State, epochs: int, end: int) -> NDArray[np.int32]:
        """A shuffle is made at least as far as the position `end`."""
        if not self.learner.order.shuffled:
            return _NO_ORDERS
        if self._shuffled[0] == start.epoch and epochs == 1:
            return self._shuffled[1]
        if self.loop.is_quick and end > start.position + 1:
            end = self._count
        if self.loop.is_wanted:
            SHUFFLE.expect(NO_LIMIT)
        order = np.empty((epochs, self._count), np.int32)
        order[:] = np.arange(self._count, dtype=np.int32)
        SHUFFLE(epochs * end * 12, order, self.learner.key, start.epoch, end)
        if epochs and end == self._count:
            self._shuffled = start.epoch, order[:1]
        return order

    def _run(self, start: State, stretches: int, length: int) -> Slice:
        """Call the loop for each copy of the learner. The slice that this gives has only its copies and schedule."""
        learner, count, is_whole = self.learner, self._count, length == self._count
        epochs, end = (stretches, count) if is_whole else (1, start.position + stretches * length)
        picks = learner.order.mistakes_only
        order = np.empty((start.learners * epochs, count), np.int32) if picks else self._orders(start, epochs, end)
        stops = self._rests and (is_whole or picks)
        schedule = Schedule(order, learner.key, start.epoch, start.position, length, count, stops)
        working = Arrays(start.table.copy(), start.columns)
        if not start.position:
            working["epoch_start"] = start.weights
        table = np.empty((start.learners, stretches, start.table.shape[1]))
        batch = min(learner.hyper.batch, count)
        ends_batch = stretches > 0 and batch > 1 and (end == count or end // batch > start.position // batch)
        work = max(stretches * length, batch * ends_batch) * self.work_per_point

        def train(copy: int) -> int:
            state, left = working.for_loop(copy), 0
            if not (self._rests and working.count("converged")[copy] and not picks):
                own = learner.own_arrays(working.part(copy), count)
                plan = schedule._replace(orders=order[copy * epochs : (copy + 1) * epochs]) if picks else schedule
                left = self.loop(work, state, own, self._examples[copy], plan, learner.hyper, table[copy])
            if left < stretches:  # nothing is wrong, so the other stretches only count their steps
                table[copy, left:] = state.whole
                if not picks:
                    table[copy, left:, start.columns["steps"].start] += length * np.arange(1, stretches - left + 1)
            return left

        share_out = self._threads.map if self._threads and self.loop.is_compiled else map
        ran = sum(share_out(train, range(start.learners)))
        self.loop.count(ran * length * self.work_per_point // start.learners)
        copies = Arrays(table.swapaxes(0, 1), start.columns)
        return Slice(start, start, copies, Counts(table[:0]), schedule, True)


def _updates(states: Arrays, watched: int | None) -> Floats:
    each = states.count("updates")
    total: Floats = each.sum(axis=-1) if watched is None else each[..., watched % each.shape[-1]]
    return total


def _sound_rows(sizes: Floats) -> int:
    """How many rows come before the first that has overflowed."""
    return _rows_before(~(sizes.max(axis=1, keepdims=True) < MAX_WEIGHT))


def _rows_before(flags: Flags) -> int:
    """How many rows come before the first in which all are true."""
    found = np.flatnonzero(flags.all(axis=1))
    return int(found[0]) if len(found) else len(flags)
