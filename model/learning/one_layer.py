"""Training for a row of weights, or one row for each class, where it takes batches, penalties or a joint update."""

from __future__ import annotations

from typing import TYPE_CHECKING

from perceptron_tui.model.learning.neuron import add, weighted_sum
from perceptron_tui.model.learning.sums import ordered_sum, paper_sum
from perceptron_tui.model.learning.tuples import Chunk, Context, RuleCode

if TYPE_CHECKING:
    from perceptron_tui.model.arrays import Floats


def forward(code: RuleCode, context: Context, chunk: Chunk, w: Floats) -> None:
    """Sums that are level on paper come out exactly equal."""
    sums = context.scratch.sums
    outputs = context.variant.sizes[1]
    knobs = chunk.knobs
    width = len(w) // outputs
    for row in range(chunk.size):
        x = chunk.points.x[chunk.indices[row]]
        first = row * outputs
        top = first
        for k in range(outputs):
            weights = w[k * width : (k + 1) * width]
            sums[first + k] = ordered_sum(weights, x, knobs) if code.has_loss else weighted_sum(weights, x, knobs)
            if sums[first + k] > sums[top]:
                top = first + k
        for k in range(outputs):
            is_near = first + k != top and sums[top] - sums[first + k] <= knobs.near and not code.has_loss
            if is_near and paper_sum(w[k * width : (k + 1) * width], x, knobs, sums[top]) == 0:
                sums[first + k] = sums[top]


def no_backward(code: RuleCode, context: Context, chunk: Chunk, w: Floats) -> None:
    pass


def update(context: Context, chunk: Chunk, w: Floats, rate: float) -> None:
    """w += rate * error * x, for each point and each row."""
    errors = context.scratch.errors
    outputs = context.variant.sizes[1]
    width = len(w) // outputs
    for row in range(chunk.size):
        x = chunk.points.x[chunk.indices[row]]
        for k in range(outputs):
            if errors[row * outputs + k] != 0:
                add(w[k * width : (k + 1) * width], rate * errors[row * outputs + k], x, context.knobs)
