"""A network with hidden layers, which learns by backpropagation. For each layer, with a row for each point:

    forward     sums = inputs · Wᵀ, and the next layer's inputs = activation(sums)
    backward    the errors of the layer below = (errors · W) × the slope of the activation
    update      W += rate × errorsᵀ · inputs

At the output, error = target - guess. So each unit's update is the perceptron's own: rate × error × input.
"""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning import jit
from perceptron_tui.model.learning.activations import ACTIVATIONS
from perceptron_tui.model.learning.learner import NOTHING, Examples, Learner, layer_fields
from perceptron_tui.model.learning.linear import Guess
from perceptron_tui.model.learning.matrices import add_times, by_loops, by_numpy, by_size, clear, suits_blas
from perceptron_tui.model.learning.orders import Schedule, stretch, whole_batches
from perceptron_tui.model.learning.rules import softmax
from perceptron_tui.model.learning.state import Arrays, Counts
from perceptron_tui.model.learning.updates import Hyperparameters, LearnerState, copy, drift, leave_copy

Product = Callable[[Floats, Floats, Floats], None]
Function = Callable[[float], float]

MOST_ROWS = 128
"""A larger batch goes through the layers in parts of up to this many points, so that it needs little memory."""


class Layers(NamedTuple):
    """All but the last two hold a matrix for each layer."""

    weights: tuple[Floats, ...]
    """[unit, input], with the bias last."""
    inputs: tuple[Floats, ...]
    """[point, input], with the bias's input last."""
    sums: tuple[Floats, ...]
    """[point, unit]"""
    errors: tuple[Floats, ...]
    """[point, unit]. The books call these δ."""
    blame: tuple[Floats, ...]
    """[point, input]: errors · W, which is each input's share in the layer's errors."""
    changes: tuple[Floats, ...]
    """[unit, input]: errorsᵀ · inputs. It is minus the gradient of the loss."""
    all_changes: Floats
    """The same numbers end to end, as the state has the weights."""
    batch_changes: Floats
    """Where a batch comes in several parts, their changes are added up here."""


def forward(multiply: Product, activation: Function, net: Layers) -> None:
    last = len(net.weights) - 1
    for layer in range(last + 1):
        sums = net.sums[layer]
        multiply(sums, net.inputs[layer], net.weights[layer].T)
        if layer < last:
            outputs = net.inputs[layer + 1]
            for point in range(len(sums)):
                for unit in range(len(sums[point])):
                    outputs[point][unit] = activation(sums[point][unit])


def backward(multiply: Product, slope: Function, net: Layers) -> None:
    """From the output layer's errors to those of every hidden unit."""
    for layer in range(len(net.weights) - 1, 0, -1):
        blame, outputs, errors = net.blame[layer], net.inputs[layer], net.errors[layer - 1]
        multiply(blame, net.errors[layer], net.weights[layer])
        for point in range(len(errors)):
            for unit in range(len(errors[point])):
                errors[point][unit] = slope(outputs[point][unit]) * blame[point][unit]


def training_loop(
    guess_of: Guess,
    activation: Function,
    slope: Function,
    multiply: Product,
    *,
    depth: int,
    many_classes: bool,
    shuffled: bool,
    weighted: bool,
    drifts: bool,
) -> Callable[..., int]:
    def train(
        state: LearnerState, net: Layers, data: Examples, schedule: Schedule, hyper: Hyperparameters, copies: Floats
    ) -> int:
        inputs, sums, errors = net.inputs[0], net.sums[depth], net.errors[depth]
        for number in range(len(copies)):
            epoch, first, end = stretch(schedule, number)
            start, stop = whole_batches(first, end, hyper.batch, schedule.points)
            for opens in range(start, stop, hyper.batch):
                size = min(hyper.batch, stop - opens)
                clear(net.batch_changes)
                for part in range(opens, opens + size, len(inputs)):
                    rows = min(len(inputs), opens + size - part)
                    for row in range(rows):
                        i = schedule.orders[epoch][part + row] if shuffled else part + row
                        copy(data.x[i], inputs[row][:-1])

                    forward(multiply, activation, net)

                    for row in range(rows, len(errors)):  # any rows to spare must change nothing
                        clear(errors[row])
                    for row in range(rows):
                        i = schedule.orders[epoch][part + row] if shuffled else part + row
                        if many_classes:
                            softmax(sums[row], data.targets[i], errors[row], hyper)
                        else:
                            target = float(data.targets[i][0])
                            errors[row][0] = target - guess_of(sums[row][0], target, hyper)
                        if weighted:
                            for k in range(len(errors[row])):
                                errors[row][k] *= data.importance[i]

                    backward(multiply, slope, net)
                    for layer in range(depth + 1):
                        multiply(net.changes[layer], net.errors[layer].T, net.inputs[layer])
                    if size > len(inputs):
                        add_times(net.batch_changes, 1.0, net.all_changes)

                if drifts:
                    drift_each_unit(state, net, size, hyper)
                add_times(state.weights, hyper.rate, net.batch_changes if size > len(inputs) else net.all_changes)
            leave_copy(state, end - first, stop - start, copies[number])
        return len(copies)

    return train


def drift_each_unit(state: LearnerState, net: Layers, points: int, hyper: Hyperparameters) -> None:
    first = 0
    for weights in net.weights:
        for unit in range(len(weights)):
            drift(state, first, first + len(weights[unit]), points, 0.0, hyper)
            first += len(weights[unit])


def room_for(learner: Learner, weights: Sequence[Floats], points: int) -> Layers:
    all_changes = np.empty(learner.size)
    return Layers(
        weights=tuple(weights),
        inputs=tuple(np.full((points, w.shape[1]), learner.hyper.bias_input) for w in weights),
        sums=tuple(np.empty((points, len(w))) for w in weights),
        errors=tuple(np.empty((points, len(w))) for w in weights),
        blame=tuple(np.empty((points, w.shape[1])) for w in weights),
        changes=tuple(learner.layers(all_changes[None])),
        all_changes=all_changes,
        batch_changes=NOTHING,
    )


def one_point(learner: Learner, weights: Sequence[Floats], x: Floats, label: int | None) -> Layers:
    """A point's way forward and, if it has a class, back again. Step shows these numbers."""
    net, activation = room_for(learner, weights, 1), ACTIVATIONS[learner.activation]
    net.inputs[0][0, :-1] = x
    forward(by_numpy, activation.function, net)
    if label is not None:
        targets = learner.targets(np.array([label], np.int8))[:, 0]
        net.errors[-1][0] = learner.errors(net.sums[-1][0].tolist(), targets.tolist())
        backward(by_numpy, activation.slope, net)
    return net


class Network(Learner):
    is_linear = False
    learns_classes_together = True
    has_ties = False
    distance_name = "sum"
    count_names = Counts.NAMES

    def loop(self) -> jit.Loop:
        activation = ACTIVATIONS[self.activation]
        return jit.loop_from(
            training_loop,
            self.rule.guess,
            activation.function,
            activation.slope,
            by_size if self.uses_blas else by_loops,
            depth=len(self.hidden),
            many_classes=self.sums_each_class,
            shuffled=self.order.shuffled,
            weighted=self.weighs_errors,
            drifts=self.hyper.drifts,
        )

    @property
    def uses_blas(self) -> bool:
        rows = min(self.hyper.batch, MOST_ROWS)
        return any(suits_blas(rows, inputs + 1, units) for inputs, units in pairwise(self.sizes))

    def own_arrays(self, state: Arrays, count: int) -> Layers:
        batch = max(min(self.hyper.batch, count), 1)
        parts = math.ceil(batch / MOST_ROWS)
        net = room_for(self, self.layers(state.weights[None]), math.ceil(batch / parts))
        return net._replace(batch_changes=np.empty(self.size)) if parts > 1 else net

    def work_per_point(self, count: int) -> int:
        return 4 * self.size + 20 * sum(self.hidden) + 100

    def layers(self, weights: Floats) -> list[Floats]:
        layers, start = [], 0
        for inputs, units in pairwise(self.sizes):
            end = start + units * (inputs + 1)
            layers.append(weights[..., 0, start:end].reshape(*weights.shape[:-2], units, inputs + 1))
            start = end
        return layers

    def lengths(self, weights: Floats, training_x: Floats) -> Floats:
        return np.ones(self.outputs)

    def traced_fields(self, values: Sequence[float]) -> dict[str, Any]:
        return {"layers": layer_fields(self.layers(np.array([values])))}
