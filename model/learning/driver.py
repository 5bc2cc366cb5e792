"""The one driver: it takes a rule through the points from any place to any later one, and records what happens."""

from __future__ import annotations

from typing import TYPE_CHECKING

from perceptron_tui.model.learning import columns
from perceptron_tui.model.learning.answers import copy
from perceptron_tui.model.learning.batches import has_penalty
from perceptron_tui.model.learning.orders import prepare_shuffle
from perceptron_tui.model.learning.tuples import (
    Bounds,
    Context,
    Epoch,
    Record,
    RuleCode,
    Stretch,
    Tables,
    Unit,
    unit_of,
)

if TYPE_CHECKING:
    from perceptron_tui.model.arrays import Floats

MAX_WEIGHT = 1e150
BLOCK_CELLS = 32_768
"""Several perceptrons take turns on this much data, which stays in the processor's cache between them."""
Reached = tuple[int, int, int, int, int, bool]
"""The epoch and place; the points taken, updates counted and rows traced; and whether all stayed finite."""


def train(code: RuleCode, context: Context, tables: Tables, bounds: Bounds, record: Record) -> Reached:
    count = len(context.points.y)
    units = tables.units
    is_traced = len(record.trace) > 0
    block = count if units == 1 else max(16, BLOCK_CELLS // tables.size)
    if is_traced:
        block = 1
    epoch, place, updates_left = bounds.epoch, bounds.place, bounds.updates
    taken = checkpoint = traced = 0
    while epoch < bounds.end_epoch and taken < bounds.points and updates_left > 0:
        if is_traced and traced + units > len(record.trace):
            break
        if place == 0:
            open_epoch(code, context, tables, bounds, epoch)
        # No more places than updates are left, so the limit is never overshot by a whole point.
        end = place + min(count - place, block, bounds.points - taken, max(1, updates_left // units))
        reached = place
        stretch = Stretch(epoch, place, end)
        for k in range(units):
            unit = unit_of(tables, k)
            stopped_at, updates = end, 0
            if bounds.points == 1 or record.every_point or not cannot_update(code, context, unit):
                prepare_shuffle(context.sampler, epoch, end if bounds.points == 1 else count)
                stopped_at, updates = code.take(code, context, unit, stretch, record.last_step[k])
                if is_traced and stopped_at > place and (record.every_point or updates or erred(record, k)):
                    write_trace(record.trace[traced], stretch, k, record.last_step[k], unit.w)
                    traced += 1
            unit.tally[columns.EPOCH_UPDATES] += updates
            unit.tally[columns.ALL_UPDATES] += updates
            unit.tally[columns.STEPS] += stopped_at - place
            reached = max(reached, stopped_at)
            if bounds.watched < 0 or bounds.watched == k:
                updates_left -= updates

        ran_out = reached < end or count == 0
        taken += reached - place
        if ran_out:
            taken += 1  # finding no point to take is a step too
        place = reached
        if place < count and not ran_out:
            continue

        if not close_epoch(code, context, tables, bounds, record, epoch):
            return epoch, place, taken, bounds.updates - updates_left, traced, False
        epoch = epoch + 1
        place = 0
        if checkpoint < len(record.checkpoints) and record.checkpoints[checkpoint][0] == epoch:
            copy(tables.flat, record.checkpoints[checkpoint][1:])
            checkpoint += 1
        if bounds.until_converged and all_converged(tables):
            break
    return epoch, place, taken, bounds.updates - updates_left, traced, all_in_range(tables)


def erred(record: Record, learner: int) -> bool:
    return bool(record.last_step[learner][columns.ERROR] != 0)


def write_trace(row: Floats, stretch: Stretch, learner: int, last_step: Floats, w: Floats) -> None:
    row[columns.AT_EPOCH] = stretch.epoch
    row[columns.AT_PLACE] = stretch.first
    row[columns.LEARNER] = learner
    copy(last_step, row[columns.FIRST_OF_STEP :])
    copy(w, row[columns.FIRST_WEIGHT :])


def cannot_update(code: RuleCode, context: Context, unit: Unit) -> bool:
    """After a clean epoch no point can move the weights, so the points need only be counted."""
    moves_anyway = code.has_loss or has_penalty(context)
    return unit.tally[columns.CONVERGED] != 0 and not moves_anyway and not context.sampler.order.mistakes_only


def open_epoch(code: RuleCode, context: Context, tables: Tables, bounds: Bounds, epoch: int) -> None:
    for k in range(tables.units):
        unit = unit_of(tables, k)
        copy(unit.w, unit.epoch_start)
        if epoch == 0:
            code.begin(unit, context.points, context.knobs)
            if code.has_loss and bounds.needs_loss:
                unit.tally[columns.SCORE] = code.measure(code, context, unit.w, unit.positive, True)[1]


def close_epoch(code: RuleCode, context: Context, tables: Tables, bounds: Bounds, record: Record, epoch: int) -> bool:
    """Record the epoch, and decide who has converged. False if anything has overflowed."""
    units = tables.units
    counts = record.counts
    row = epoch - bounds.epoch
    # The loss costs a pass of its own, and whether training ends up converged needs only the last two.
    is_needed = record.counts_wrong or bounds.until_converged or epoch + 2 >= bounds.end_epoch
    with_loss = code.has_loss and bounds.needs_loss and is_needed
    for k in range(units):
        unit = unit_of(tables, k)
        updates = int(unit.tally[columns.EPOCH_UPDATES])
        unit.tally[columns.EPOCH_UPDATES] = 0.0
        wrong = 0
        loss = 0.0
        converged = updates == 0
        if with_loss or (updates == 0 and has_penalty(context)):
            wrong, loss = code.measure(code, context, unit.w, unit.positive, True)
            if not loss < MAX_WEIGHT:
                return False
        if with_loss or not code.has_loss:
            converged = code.has_converged(Epoch(updates, wrong > 0, loss, unit.tally[columns.SCORE]))
        if with_loss:
            unit.tally[columns.SCORE] = loss
        unit.tally[columns.CONVERGED] = 1.0 if converged else 0.0
        counts[row, k, columns.UPDATES] = updates
        counts[row, k, columns.WRONG] = wrong
        counts[row, k, columns.LOSS] = loss
        if units > 1:
            counts[row, units, columns.UPDATES] += updates
            counts[row, units, columns.LOSS] += loss / units
    if not all_in_range(tables):
        return False
    if record.counts_wrong:
        for k in range(units):
            code.write_answer(unit_of(tables, k), record.answer[k])
        code.record(code, context, record, row)
    return True


def all_converged(tables: Tables) -> bool:
    converged = 0.0
    for k in range(tables.units):
        converged += unit_of(tables, k).tally[columns.CONVERGED]
    return converged == tables.units


def all_in_range(tables: Tables) -> bool:
    for j in range(tables.units * tables.size):  # noqa: SIM110  numba cannot compile `all`
        if not abs(tables.flat[j]) < MAX_WEIGHT:
            return False
    return True
