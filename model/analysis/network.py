"""Looking inside a network: one point's way through it, and what keeps it from learning."""

from typing import NamedTuple

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning.counts import TOGETHER
from perceptron_tui.model.learning.linear import Hidden
from perceptron_tui.model.learning.plain import plain
from perceptron_tui.model.learning.rules import sigmoid, softmax
from perceptron_tui.model.learning.squashing import SQUASHES
from perceptron_tui.model.runs.fitted import Fitted
from perceptron_tui.model.runs.run import Run

Place = tuple[int, int]
"""A unit's layer, and its place in that."""
SAMPLE = 2000
STALL_EPOCHS = 300
STALL_SHARE = 0.01
"""It has stalled if so many epochs lower its least loss by under this share."""


class Pass(NamedTuple):
    """For each layer."""

    inputs: list[Floats]
    sums: list[Floats]
    errors: list[Floats]
    """Empty for a point with no class."""


def walk(fitted: Fitted, x: Floats, label: int | None) -> Pass:
    """Forward, and then backward. Training does the same for whole batches, and keeps none of it."""
    layers = fitted.layers
    squash = SQUASHES[fitted.family.squash]
    inputs, sums = [], []
    for layer in layers:
        inputs.append(x)
        sums.append(layer[:, :-1] @ x + layer[:, -1])
        x = squash.on_arrays(np, sums[-1])
    if label is None:
        return Pass(inputs, sums, [])
    errors = [np.empty(len(sums[-1]))]
    if len(sums[-1]) == 1:
        errors[0][0] = label - sigmoid(sums[-1][0])
    else:
        plain(softmax)(sums[-1], label, errors[0], fitted.knobs)
    for layer, outputs in zip(layers[:0:-1], inputs[:0:-1], strict=True):
        errors.insert(0, np.array([squash.slope(output) for output in outputs]) * (errors[0] @ layer[:, :-1]))
    return Pass(inputs, sums, errors)


def dead_units(run: Run) -> list[Place]:
    """Those that give the same output for every point, and have no slope there to learn by."""
    dead = []
    squash = SQUASHES[run.settings.units]
    x = run.problem.x
    if not len(x):
        return []
    if len(x) > SAMPLE:  # a unit that is alive in a sample is alive, and that is the usual case
        x = x[:: len(x) // SAMPLE]
    for number, layer in enumerate(run.fitted.layers[:-1]):
        x = Hidden((layer,), run.settings.units).outputs(x)
        for unit, (low, high) in enumerate(zip(x.min(axis=0).tolist(), x.max(axis=0).tolist(), strict=True)):
            if high - low < 1e-3 and max(squash.slope(low), squash.slope(high)) < 1e-3:
                dead.append((number, unit))
    return dead


def has_twins(run: Run) -> bool:
    """Are all the units of a layer alike? Then they get the same updates, and stay so."""
    return any(len(layer) > 1 and (layer == layer[0]).all() for layer in run.fitted.layers[:-1])


def has_stalled(run: Run) -> bool:
    counts = run.counts
    if not run.epoch or not counts.wrong[-1, TOGETHER]:
        return False
    if run.converged or run.epoch < 2 * STALL_EPOCHS:
        return run.converged
    losses = counts.loss[-2 * STALL_EPOCHS :, TOGETHER]
    return bool(losses[STALL_EPOCHS:].min() > (1 - STALL_SHARE) * losses[:STALL_EPOCHS].min())
