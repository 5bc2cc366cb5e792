"""What keeps a network from learning."""

from perceptron_tui.model.learning.activations import ACTIVATIONS
from perceptron_tui.model.learning.neuron import Hidden
from perceptron_tui.model.learning.state import TOGETHER
from perceptron_tui.model.runs.run import Run

Place = tuple[int, int]
"""A unit's layer, and its place in that."""
SAMPLE = 2000
STALL_EPOCHS = 300
STALL_SHARE = 0.01
"""It has stalled if so many epochs lower its least loss by under this share."""


def dead_units(run: Run) -> list[Place]:
    """Those that give the same output for every point, and have no slope there to learn by."""
    dead = []
    activation = ACTIVATIONS[run.settings.units]
    x = run.problem.x
    if not len(x):
        return []
    if len(x) > SAMPLE:  # a unit that is alive in a sample is alive, and that is the usual case
        x = x[:: len(x) // SAMPLE]
    for number, layer in enumerate(run.fitted.layers[:-1]):
        x = Hidden((layer,), run.settings.units).outputs(x)
        for unit, (low, high) in enumerate(zip(x.min(axis=0).tolist(), x.max(axis=0).tolist(), strict=True)):
            if high - low < 1e-3 and max(activation.slope(low), activation.slope(high)) < 1e-3:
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
