"""Taking the points one at a time, straight through a rule's own function. This is the linear family's usual way."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from perceptron_tui.model.learning import columns
from perceptron_tui.model.learning.neuron import output
from perceptron_tui.model.learning.orders import below, epoch_seed, prefetch
from perceptron_tui.model.learning.sums import largest_tie, with_near
from perceptron_tui.model.learning.tuples import Context, Knobs, RuleCode, Stretch, Unit, Update

if TYPE_CHECKING:
    from perceptron_tui.model.arrays import Floats

    Read = Callable[[Floats], Any]


def take_singly(code: RuleCode, context: Context, unit: Unit, stretch: Stretch, last_step: Floats) -> tuple[int, int]:
    """Gives the place reached, and the updates made."""
    in_order = not (context.sampler.order.shuffled or context.sampler.order.mistakes_only)
    # It is one call three times. From the constants in each, the compiler makes a leaner copy of the loop.
    if in_order and len(unit.w) == 3:
        return take_points(code, context, unit, stretch, last_step, True, as_pair)
    if in_order:
        return take_points(code, context, unit, stretch, last_step, True, as_row)
    return take_points(code, context, unit, stretch, last_step, False, as_row)


def take_points(
    code: RuleCode, context: Context, unit: Unit, stretch: Stretch, last_step: Floats, in_order: bool, read: Read
) -> tuple[int, int]:
    points, sampler = context.points, context.sampler
    epoch, first, end = stretch
    knobs = with_near(context.knobs, largest_tie(unit.w, len(points.y), context.knobs))
    reached = end
    updates = 0
    i = -1
    total = 0.0
    error = 0.0
    for place in range(first, end):
        if in_order:
            i = place
        elif sampler.order.shuffled:
            i = sampler.points[place]
            prefetch(sampler, points, place)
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
    return int(mistakes[below(found, epoch_seed(context.sampler.key, epoch), place)])
