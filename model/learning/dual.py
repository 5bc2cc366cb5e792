"""The dual family's training. A point comes as its row of the Gram matrix: its kernel with each training point.

    sum(x) = Σ coefficient[i] * K(point i, x) + bias

`w` holds, for n training points: each one's count of updates; its sum without the bias, kept up to date so that a
right guess costs nothing; its coefficient; and then the bias.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from perceptron_tui.model.learning.sums import ROUNDING_RESIDUE, quick_sum
from perceptron_tui.model.learning.tuples import Chunk, Context, Knobs, RuleCode

if TYPE_CHECKING:
    from perceptron_tui.model.arrays import Floats


def forward(code: RuleCode, context: Context, chunk: Chunk, w: Floats) -> None:
    count = len(context.points.y)
    known, coefficients = w[count : 2 * count], w[2 * count :]
    for row in range(chunk.size):
        i = chunk.indices[row]
        total = known[i] + coefficients[count] if chunk.is_training else quick_sum(coefficients, chunk.points.x[i])
        if abs(total) <= chunk.knobs.near and not code.has_loss:
            total = paper_dual_sum(coefficients, chunk.points.x[i], chunk.knobs)
        context.scratch.sums[row] = total


def paper_dual_sum(coefficients: Floats, kernels: Floats, knobs: Knobs) -> float:
    """0 if the sum is far smaller than its terms."""
    total = size = 0.0
    for i in range(len(kernels)):
        total += coefficients[i] * kernels[i]
        size += abs(coefficients[i]) * (abs(kernels[i]) + knobs.bias_input)
    total += coefficients[len(kernels)]
    return total if abs(total) > ROUNDING_RESIDUE * size else 0.0


def update(context: Context, chunk: Chunk, w: Floats, rate: float) -> None:
    """coefficient[i] += rate * error, and likewise the bias."""
    count = len(context.points.y)
    alphas = w[:count]
    known = w[count : 2 * count]
    coefficients = w[2 * count :]
    for row in range(chunk.size):
        if context.scratch.errors[row] != 0:
            i = chunk.indices[row]
            change = rate * context.scratch.errors[row]
            alphas[i] += 1
            coefficients[i] += change
            coefficients[count] += change * context.knobs.bias_input
            kernels = chunk.points.x[i]
            for j in range(count):
                known[j] += change * kernels[j]
