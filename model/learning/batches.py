"""Taking the points in batches, for any family. A batch's updates are all worked out from the same weights.

Nothing happens to the weights until a batch's last point is taken, so a run can stop anywhere with nothing pending.
"""

from __future__ import annotations

from math import inf, sqrt
from typing import TYPE_CHECKING

from perceptron_tui.model.learning import columns
from perceptron_tui.model.learning.answers import copy
from perceptron_tui.model.learning.neuron import output
from perceptron_tui.model.learning.sums import ROUNDING_RESIDUE, squared_length, with_near
from perceptron_tui.model.learning.tuples import Chunk, Context, Knobs, RuleCode, Stretch, Unit

if TYPE_CHECKING:
    from perceptron_tui.model.arrays import Floats


def take_batches(code: RuleCode, context: Context, unit: Unit, stretch: Stretch, last_step: Floats) -> tuple[int, int]:
    """Gives the place reached, and the updates made."""
    size = context.variant.batch
    count = len(context.points.y)
    updates = 0
    knobs = context.knobs if code.has_loss else with_near(context.knobs, widest_tie(context, unit.w))
    for first in range(stretch.first - stretch.first % size, stretch.end, size):
        end = min(first + size, count)
        if end <= stretch.end:
            steps_before = unit.tally[columns.STEPS] + end - 1 - stretch.first
            batch = Stretch(stretch.epoch, first, end)
            updates += learn_batch(code, context, unit, batch, knobs, steps_before, last_step)
        else:
            find_errors(code, context, unit, chunk_of(context, stretch.end - 1, stretch.end, knobs), unit.w, last_step)
    return stretch.end, updates


def learn_batch(
    code: RuleCode, context: Context, unit: Unit, batch: Stretch, knobs: Knobs, steps_before: float, last_step: Floats
) -> int:
    most = len(context.scratch.indices)
    before = unit.w
    updates = 0
    if batch.end - batch.first > most:
        before = context.scratch.before
        copy(unit.w, before)
    for first in range(batch.first, batch.end, most):
        chunk = chunk_of(context, first, min(first + most, batch.end), knobs)
        mistakes = find_errors(code, context, unit, chunk, before, last_step)
        code.backward(code, context, chunk, before)
        if first == batch.first and has_penalty(context):
            shrink(code, context, unit, batch.end - batch.first, steps_before)
        if mistakes:
            code.update(context, chunk, unit.w, knobs.rate)
        if mistakes and code.keeps_mean:
            code.update(context, chunk, unit.kept, knobs.rate * steps_before)
        updates += mistakes
    if updates:
        code.reconsider(unit, context.points, context.knobs)
    return updates


def chunk_of(context: Context, first: int, end: int, knobs: Knobs) -> Chunk:
    """The training points at these places of the epoch."""
    indices, sampler = context.scratch.indices, context.sampler
    for place in range(first, end):
        indices[place - first] = sampler.points[place] if sampler.order.shuffled else place
    return Chunk(context.points, indices, end - first, True, knobs)


def find_errors(code: RuleCode, context: Context, unit: Unit, chunk: Chunk, w: Floats, last_step: Floats) -> int:
    """Each point's sums, and from them its errors. Gives how many points call for an update."""
    code.forward(code, context, chunk, w)
    scratch = context.scratch
    outputs = context.variant.sizes[-1]
    mistakes = 0
    for row in range(chunk.size):
        label = chunk.points.y[chunk.indices[row]]
        sums = scratch.sums[row * outputs : (row + 1) * outputs]
        errors = scratch.errors[row * outputs : (row + 1) * outputs]
        own = 0
        if outputs == 1:
            errors[0] = error_for(code, context, sums[0], label == unit.positive)
        else:
            code.together(sums, label, errors, chunk.knobs)
            own = label
        last_step[columns.POINT] = chunk.indices[row]
        last_step[columns.SUM] = sums[own]
        last_step[columns.ERROR] = errors[own]
        mistakes += errors[own] != 0 or code.has_loss
        for k in range(outputs):
            errors[k] *= context.variant.class_weights[label]
    return mistakes


def error_for(code: RuleCode, context: Context, total: float, positive: bool) -> float:
    """The rule's own, from a perceptron that has no inputs, has that sum for its bias, and learns at rate 0."""
    knobs, bias_alone = context.knobs, context.scratch.bias_alone
    still = Knobs(0.0, knobs.margin, knobs.negative_target, 1.0, knobs.tie_is_positive, knobs.tie_is_mistake, 0.0, inf)
    bias_alone[0] = total
    return code.learn(bias_alone, bias_alone[:0], output(positive, knobs), still)[1]


def has_penalty(context: Context) -> bool:
    return context.variant.l1 > 0 or context.variant.l2 > 0


def shrink(code: RuleCode, context: Context, unit: Unit, points: int, steps_before: float) -> None:
    """For each point a weight loses rate * l2 * w, and moves rate * l1 toward 0. No bias does."""
    variant = context.variant
    rate = context.knobs.rate * points
    for layer in range(len(variant.sizes) - 1):
        inputs = variant.sizes[layer]
        for row in range(variant.sizes[layer + 1]):
            start = variant.weight_starts[layer] + row * (inputs + 1)
            w, kept = unit.w[start : start + inputs], unit.kept[start : start + inputs]
            for j in range(inputs):
                size = max(abs(w[j]) * (1 - rate * variant.l2) - rate * variant.l1, 0.0)
                shrunk = size if w[j] > 0 else 0.0 - size
                if code.keeps_mean:
                    kept[j] += steps_before * (shrunk - w[j])
                w[j] = shrunk


def widest_tie(context: Context, w: Floats) -> float:
    """As `sums.largest_tie`, where updates are weighted, or made on stale weights, and so can add up further."""
    knobs, heaviest = context.knobs, 0.0
    for k in range(len(context.variant.class_weights)):
        heaviest = max(heaviest, context.variant.class_weights[k])
    growth = 2 * knobs.rate * heaviest * sqrt(len(context.points.y) * knobs.mass)
    return 4 * ROUNDING_RESIDUE * ((sqrt(squared_length(w)) + growth) * sqrt(knobs.mass) + knobs.rate * knobs.mass)
