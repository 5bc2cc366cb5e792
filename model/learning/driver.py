"""The one driver: it takes a rule through the points from any place to any later one, and records each epoch."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

from perceptron_tui.model.learning import columns
from perceptron_tui.model.learning.answers import Update, copy
from perceptron_tui.model.learning.judging import Outputs, count_wrong, judge
from perceptron_tui.model.learning.neuron import output
from perceptron_tui.model.learning.orders import Sampler, below, prepare_shuffle, shuffled_point
from perceptron_tui.model.learning.rules import Epoch
from perceptron_tui.model.learning.sums import largest_tie, ordered_sum, with_near
from perceptron_tui.model.learning.tuples import Knobs, Points, Tables, Unit, unit_of

if TYPE_CHECKING:
    from perceptron_tui.model.arrays import Floats

    Read = Callable[[Floats], Any]

MAX_WEIGHT = 1e150
BLOCK_CELLS = 32_768
"""Several perceptrons take turns on this much data, which stays in the processor's cache between them."""


class RuleCode(NamedTuple):
    """The functions of a rule's entry. The driver is compiled with these built in."""

    learn: Callable[[Floats, Floats, int, Knobs], tuple[float, float]]
    is_mistake: Callable[[Floats, Floats, int, Knobs], bool]
    loss: Callable[[float, int], float]
    has_converged: Callable[[Epoch], bool]
    begin: Callable[[Unit, Points, Knobs], None]
    remember: Callable[[Unit, Points, Update, Knobs], None]
    write_answer: Callable[[Unit, Floats], None]
    has_loss: bool


class Context(NamedTuple):
    """What stays the same all through training."""

    points: Points
    test: Points
    knobs: Knobs
    sampler: Sampler


class Bounds(NamedTuple):
    """From where to train, and until which limit, whichever comes first."""

    epoch: int
    place: int
    end_epoch: int
    points: int
    updates: int
    watched: int
    """The perceptron whose updates count toward the limit, or -1 for all."""
    until_converged: bool


class Stretch(NamedTuple):
    """The places of an epoch from `first` up to `end`."""

    epoch: int
    first: int
    end: int


class Record(NamedTuple):
    """Where the driver writes what happened."""

    counts: Floats
    """[epoch from the first, perceptron (then all together, if there are several), column]"""
    last_step: Floats
    counts_wrong: bool
    """Otherwise only the updates are sure to be counted, which is quicker."""
    checkpoints: Floats
    """Each row comes with an epoch, and gets the flat state after it."""
    answer: Floats
    outputs: Outputs


def train(
    code: RuleCode, context: Context, tables: Tables, bounds: Bounds, record: Record
) -> tuple[int, int, int, int, bool]:
    """Gives the epoch and place reached, the points taken, the updates counted, and whether all stayed finite."""
    count, units = len(context.points.y), tables.units
    block = count if units == 1 else max(16, BLOCK_CELLS // tables.size)
    epoch, place, updates_left = bounds.epoch, bounds.place, bounds.updates
    taken = checkpoint = 0
    in_order = not (context.sampler.order.shuffled or context.sampler.order.mistakes_only)
    while epoch < bounds.end_epoch and taken < bounds.points and updates_left > 0:
        if place == 0:
            open_epoch(code, context, tables, epoch)
        # No more places than updates are left, so the limit is never overshot by a whole point.
        end = place + min(count - place, block, bounds.points - taken, max(1, updates_left // units))
        reached = place
        for k in range(units):
            unit = unit_of(tables, k)
            if bounds.points > 1 and cannot_update(code, context, unit):
                unit.tally[columns.STEPS] += end - place
                reached = end
                continue
            prepare_shuffle(context.sampler, epoch, end if bounds.points == 1 else count)
            stretch = Stretch(epoch, place, end)
            if in_order and tables.size == 3:  # the same call, with constants that make a leaner copy of the loop
                stopped_at, updates = take_points(code, context, unit, stretch, record.last_step[k], True, as_pair)
            else:
                stopped_at, updates = take_points(code, context, unit, stretch, record.last_step[k], in_order, as_row)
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
            return epoch, place, taken, bounds.updates - updates_left, False
        epoch, place = epoch + 1, 0
        if checkpoint < len(record.checkpoints) and record.checkpoints[checkpoint][0] == epoch:
            copy(tables.flat, record.checkpoints[checkpoint][1:])
            checkpoint += 1
        if bounds.until_converged and all_converged(tables):
            break
    return epoch, place, taken, bounds.updates - updates_left, all_in_range(tables)


def take_points(
    code: RuleCode, context: Context, unit: Unit, stretch: Stretch, last_step: Floats, in_order: bool, read: Read
) -> tuple[int, int]:
    """Show one perceptron a stretch of the points. Gives the place reached, and the updates made."""
    points, sampler = context.points, context.sampler
    epoch, first, end = stretch
    knobs = with_near(context.knobs, largest_tie(unit.w, len(points.y), context.knobs))
    reached, updates, i, total, error = end, 0, -1, 0.0, 0.0
    for place in range(first, end):
        if in_order:
            i = place
        elif sampler.order.shuffled:
            i = shuffled_point(sampler, points, place)
        else:
            knobs = with_near(knobs, largest_tie(unit.w, len(points.y), knobs))
            i = random_mistake(code, context, unit, knobs, epoch, place)
            if i < 0:
                reached = place
                break

        x = read(points.x[i])
        total, error = code.learn(unit.w, x, output(points.y[i] == unit.positive, knobs), knobs)
        if error != 0 or code.has_loss:
            updates += 1
            steps_before = unit.tally[columns.STEPS] + place - first
            code.remember(unit, points, Update(knobs.rate * error, x, steps_before), knobs)

    unit.tally[columns.EPOCH_UPDATES] += updates
    unit.tally[columns.ALL_UPDATES] += updates
    unit.tally[columns.STEPS] += reached - first
    last_step[columns.POINT] = i
    last_step[columns.SUM] = total
    last_step[columns.ERROR] = error
    return reached, updates


def as_row(x: Floats) -> Any:
    return x


def as_pair(x: Floats) -> Any:
    """The compiler knows a pair's length, and so makes a copy of the rule with no loops in it."""
    return x[0], x[1]


def random_mistake(code: RuleCode, context: Context, unit: Unit, knobs: Knobs, epoch: int, place: int) -> int:
    """One of the points that the rule counts as mistakes, or -1."""
    points, mistakes = context.points, context.sampler.points
    found = 0
    for i in range(len(points.y)):
        mistakes[found] = i  # it stays only if `found` moves on; the processor would mispredict an `if`
        found += code.is_mistake(unit.w, points.x[i], output(points.y[i] == unit.positive, knobs), knobs)
    if found == 0:
        return -1
    return int(mistakes[below(found, context.sampler.key, epoch, place)])


def cannot_update(code: RuleCode, context: Context, unit: Unit) -> bool:
    """After a clean epoch no point can cause an update, so the points need only be counted."""
    return unit.tally[columns.CONVERGED] != 0 and not code.has_loss and not context.sampler.order.mistakes_only


def open_epoch(code: RuleCode, context: Context, tables: Tables, epoch: int) -> None:
    for k in range(tables.units):
        unit = unit_of(tables, k)
        copy(unit.w, unit.epoch_start)
        if epoch == 0:
            code.begin(unit, context.points, context.knobs)
            if code.has_loss:
                unit.tally[columns.SCORE] = mean_loss(code, context, unit)


def close_epoch(code: RuleCode, context: Context, tables: Tables, bounds: Bounds, record: Record, epoch: int) -> bool:
    """Record the epoch, and decide who has converged. False if anything has overflowed."""
    units, counts, row = tables.units, record.counts, epoch - bounds.epoch
    # The loss costs a pass of its own, and whether training ends up converged needs only the last two.
    with_loss = code.has_loss and (record.counts_wrong or bounds.until_converged or epoch + 2 >= bounds.end_epoch)
    for k in range(units):
        unit = unit_of(tables, k)
        updates = int(unit.tally[columns.EPOCH_UPDATES])
        unit.tally[columns.EPOCH_UPDATES] = 0.0
        loss, converged = 0.0, updates == 0
        if with_loss:
            loss = mean_loss(code, context, unit)
            if not loss < MAX_WEIGHT:
                return False
            any_wrong = count_wrong(context.points, unit.w, unit.positive, context.knobs, 1.0) > 0
            converged = code.has_converged(Epoch(updates, any_wrong, loss, unit.tally[columns.SCORE]))
            unit.tally[columns.SCORE] = loss
        elif not code.has_loss:
            converged = code.has_converged(Epoch(updates, True, loss, loss))
        unit.tally[columns.CONVERGED] = 1.0 if converged else 0.0
        counts[row, k, columns.UPDATES] = updates
        counts[row, k, columns.LOSS] = loss
        if units > 1:
            counts[row, units, columns.UPDATES] += updates
            counts[row, units, columns.LOSS] += loss / units
    if not all_in_range(tables):
        return False
    if record.counts_wrong:
        for k in range(units):
            code.write_answer(unit_of(tables, k), record.answer[k])
        for points, column in (context.points, columns.WRONG), (context.test, columns.TEST_WRONG):
            record_wrong(points, context.knobs, record, row, column)
    return True


def record_wrong(points: Points, knobs: Knobs, record: Record, row: int, column: int) -> None:
    units = len(record.answer)
    if units == 1:
        record.counts[row, 0, column] = count_wrong(points, record.answer[0], 1, knobs, inf)
        return
    record.counts[row, units, column] = judge(points, record.answer, knobs, record.outputs)
    for k in range(units):
        record.counts[row, k, column] = record.outputs.each[k]


def mean_loss(code: RuleCode, context: Context, unit: Unit) -> float:
    points, knobs = context.points, context.knobs
    loss = 0.0
    for i in range(len(points.y)):
        loss += code.loss(ordered_sum(unit.w, points.x[i], knobs), output(points.y[i] == unit.positive, knobs))
    return loss / max(len(points.y), 1)


def no_loss(total: float, target: int) -> float:
    return 0.0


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
