"""The layered family's training: a chunk of points goes forward through the layers, and their errors come back.

Each matrix has a row for each point. A unit's weights are a row of its layer's matrix, with the bias last.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from perceptron_tui.model.learning.answers import copy
from perceptron_tui.model.learning.matrices import Matrix, multiply, place, transposed
from perceptron_tui.model.learning.tuples import Chunk, Context, RuleCode

if TYPE_CHECKING:
    from perceptron_tui.model.arrays import Floats


def forward(code: RuleCode, context: Context, chunk: Chunk, w: Floats) -> None:
    """sums = inputs·Wᵀ, and the next layer's inputs = squash(sums). The last layer's sums are the answer."""
    sums = context.scratch.sums
    last = len(context.variant.sizes) - 2
    inputs = inputs_of(context, chunk, 0)
    for row in range(chunk.size):
        start, end = row * inputs.columns, (row + 1) * inputs.columns
        copy(chunk.points.x[chunk.indices[row]], inputs.flat[start:end])
        inputs.flat[end - 1] = context.knobs.bias_input

    for layer in range(last + 1):
        multiply(inputs, transposed(weights_of(context, w, layer)), sums)
        if layer < last:
            inputs = inputs_of(context, chunk, layer + 1)
            units = inputs.columns - 1
            for row in range(chunk.size):
                start = inputs.start + row * inputs.columns
                for unit in range(units):
                    inputs.flat[place(start + unit)] = code.squash(sums[place(row * units + unit)])
                inputs.flat[start + units] = context.knobs.bias_input


def backward(code: RuleCode, context: Context, chunk: Chunk, w: Floats) -> None:
    """A hidden unit's error = its slope × the sum of (error × weight) over the units that it feeds."""
    blame = context.scratch.product
    for layer in range(len(context.variant.sizes) - 2, 0, -1):
        multiply(errors_of(context, chunk, layer), weights_of(context, w, layer), blame)
        outputs = inputs_of(context, chunk, layer)
        errors = errors_of(context, chunk, layer - 1)
        for row in range(chunk.size):
            for unit in range(errors.columns):
                cell = row * outputs.columns + unit
                error = code.slope(outputs.flat[place(outputs.start + cell)]) * blame[place(cell)]
                errors.flat[place(errors.start + row * errors.columns + unit)] = error


def update(context: Context, chunk: Chunk, w: Floats, rate: float) -> None:
    """W += rate × errorsᵀ·inputs: the perceptron's own update, for every unit."""
    change = context.scratch.product
    for layer in range(len(context.variant.sizes) - 1):
        weights = weights_of(context, w, layer)
        multiply(transposed(errors_of(context, chunk, layer)), inputs_of(context, chunk, layer), change)
        own = w[weights.start : weights.start + weights.rows * weights.columns]
        for j in range(len(own)):
            own[j] += rate * change[j]


def weights_of(context: Context, w: Floats, layer: int) -> Matrix:
    sizes = context.variant.sizes
    return Matrix(w, context.variant.weight_starts[layer], sizes[layer + 1], sizes[layer] + 1, False)


def inputs_of(context: Context, chunk: Chunk, layer: int) -> Matrix:
    start = context.variant.input_starts[layer] * chunk.size
    return Matrix(context.scratch.inputs, start, chunk.size, context.variant.sizes[layer] + 1, False)


def errors_of(context: Context, chunk: Chunk, layer: int) -> Matrix:
    """They lie from the last layer to the first, so that the outputs' errors are where every family has them."""
    start = context.variant.error_starts[layer] * chunk.size
    return Matrix(context.scratch.errors, start, chunk.size, context.variant.sizes[layer + 1], False)
