"""How the weights stand after an epoch: the points that they get wrong, and their loss.

The linear family has a quick way of its own. The others go by their sums, a chunk of points at a time.
"""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING

from perceptron_tui.model.learning import columns
from perceptron_tui.model.learning.batches import widest_tie
from perceptron_tui.model.learning.judging import count_wrong, judge
from perceptron_tui.model.learning.neuron import is_wrong, output
from perceptron_tui.model.learning.rules import cross_entropy, rival_of
from perceptron_tui.model.learning.sums import ordered_sum, with_near
from perceptron_tui.model.learning.tuples import Chunk, Context, Knobs, Points, Record, RuleCode

if TYPE_CHECKING:
    from perceptron_tui.model.arrays import Floats


def measure_linear(code: RuleCode, context: Context, w: Floats, positive: int, is_training: bool) -> tuple[int, float]:
    """Of one learner: how many are wrong, though this stops counting at 1; and the mean loss."""
    points, knobs, loss = context.points, context.knobs, 0.0
    if code.has_loss:
        for i in range(len(points.y)):
            loss += code.loss(ordered_sum(w, points.x[i], knobs), output(points.y[i] == positive, knobs))
    return count_wrong(points, w, positive, knobs, 1.0), loss / max(len(points.y), 1)


def record_linear(code: RuleCode, context: Context, record: Record, row: int) -> None:
    """The wrong points of `record.answer`."""
    for points, column in (context.points, columns.WRONG), (context.test, columns.TEST_WRONG):
        record_wrong(points, context.knobs, record, row, column)


def record_wrong(points: Points, knobs: Knobs, record: Record, row: int, column: int) -> None:
    units = len(record.answer)
    if units == 1:
        record.counts[row, 0, column] = count_wrong(points, record.answer[0], 1, knobs, inf)
        return
    record.counts[row, units, column] = judge(points, record.answer, knobs, record.outputs)
    for k in range(units):
        record.counts[row, k, column] = record.outputs.each[k]


def measure(code: RuleCode, context: Context, w: Floats, positive: int, is_training: bool) -> tuple[int, float]:
    """Of one learner: how many are wrong, and the mean loss."""
    points = context.points if is_training else context.test
    knobs = context.knobs if code.has_loss else with_near(context.knobs, widest_tie(context, w))
    outputs = context.variant.sizes[-1]
    wrong = 0
    loss = 0.0
    for first in range(0, len(points.y), len(context.scratch.indices)):
        chunk = next_chunk(context, first, is_training, knobs)
        code.forward(code, context, chunk, w)
        for row in range(chunk.size):
            sums = context.scratch.sums[row * outputs : (row + 1) * outputs]
            label = points.y[first + row]
            if outputs == 1:
                wrong += is_wrong(sums[0], label == positive, knobs)
                loss += code.loss(sums[0], output(label == positive, knobs))
            else:
                wrong += rival_of(sums, label, knobs) >= 0
                loss += cross_entropy(sums, label) if code.has_loss else 0.0
    return wrong, loss / max(len(points.y), 1)


def next_chunk(context: Context, first: int, is_training: bool, knobs: Knobs) -> Chunk:
    points = context.points if is_training else context.test
    indices = context.scratch.indices
    count = min(len(indices), len(points.y) - first)
    for row in range(count):
        indices[row] = first + row
    return Chunk(points, indices, count, is_training, knobs)


def record_by_sums(code: RuleCode, context: Context, record: Record, row: int) -> None:
    units = len(record.answer)
    for is_training, column in (True, columns.WRONG), (False, columns.TEST_WRONG):
        for k in range(units):
            if is_training and code.has_loss:
                continue  # finding the loss has counted them
            wrong, loss = code.measure(code, context, record.answer[k], 1 if units == 1 else k, is_training)
            record.counts[row, k, column] = wrong
            if record.counts.shape[2] > columns.TEST_LOSS and not is_training:
                record.counts[row, k, columns.TEST_LOSS] = loss
        if units > 1:
            record.counts[row, units, column] = wrong_together(code, context, record, is_training)


def wrong_together(code: RuleCode, context: Context, record: Record, is_training: bool) -> int:
    """Where each class has a learner of its own, and the highest sum wins."""
    points = context.points if is_training else context.test
    units = len(record.answer)
    side_by_side = context.scratch.product
    near = 0.0
    wrong = 0
    for k in range(units):
        near = max(near, widest_tie(context, record.answer[k]))
    for first in range(0, len(points.y), len(context.scratch.indices)):
        chunk = next_chunk(context, first, is_training, with_near(context.knobs, near))
        for k in range(units):
            code.forward(code, context, chunk, record.answer[k])
            for row in range(chunk.size):
                side_by_side[row * units + k] = context.scratch.sums[row]
        for row in range(chunk.size):
            wrong += rival_of(side_by_side[row * units : (row + 1) * units], points.y[first + row], chunk.knobs) >= 0
    return wrong
