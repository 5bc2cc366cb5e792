"""How a run turned out: whether it converged, what holds it back, and how it stands to guessing."""

import numpy as np

from perceptron_tui.model.arrays import Flags, Indices, Labels
from perceptron_tui.model.learning.activations import ACTIVATIONS
from perceptron_tui.model.learning.epochs import ONE_LAYER
from perceptron_tui.model.learning.evaluate import evaluate
from perceptron_tui.model.learning.neuron import Hidden
from perceptron_tui.model.learning.rules import Epochs, none_wrong_or_loss_is_still
from perceptron_tui.model.learning.state import TOGETHER
from perceptron_tui.model.runs.run import Run

LEAST_DIGITS, EXACT_DIGITS = 6, 17
Place = tuple[int, int]
"""A unit's layer, and its place in that."""
SAMPLE = 2000
HARDLY_EVER, SMALLER = 1 / 3, 2 / 3


def ending(run: Run) -> str:
    """`converged`, `none wrong` or `stalled`; or nothing, if training has further to go."""
    if run.state.stalled:
        return "stalled"
    if not run.converged:
        return ""
    ends_when_right = run.rule.has_converged is none_wrong_or_loss_is_still
    return "none wrong" if ends_when_right and not run.counts.wrong[-1:, : run.state.learners].any() else "converged"


def converged_epoch(run: Run) -> int | None:
    """The epoch since which it has been converged."""
    if not run.converged:
        return None
    counts = run.counts
    if not run.rule.loss:
        with_updates = np.flatnonzero(counts.updates[:, TOGETHER])
        return min(int(with_updates[-1]) + 2, run.epoch) if len(with_updates) else 1

    updates, wrong, loss = (series[:, : run.state.learners] for series in (counts.updates, counts.wrong, counts.loss))
    has_levelled = np.zeros(loss.shape, bool)
    for copy, level_epochs in enumerate(run.state.count("level_epochs").astype(int).tolist()):
        if not run.settings.hidden:
            has_levelled[max(run.epoch - 1 - level_epochs + ONE_LAYER.epochs, 0) :, copy] = True
    had_converged = run.rule.has_converged(Epochs(updates, wrong, loss, has_levelled)).all(axis=1)
    unconverged = np.flatnonzero(~had_converged[:-1])
    return int(unconverged[-1]) + 2 if len(unconverged) else 1


def better_epoch(run: Run) -> tuple[int, int] | None:
    """An epoch that left far fewer wrong than the last, and how many, if there was one."""
    if not run.epoch:
        return None
    wrong = run.counts.wrong[:, TOGETHER]
    best = int(wrong.argmin())
    is_far = wrong[-1] - wrong[best] >= max(3, len(run.problem.y) / 50)
    return (best + 1, int(wrong[best])) if is_far else None


def is_diverging(run: Run) -> bool:
    """Has the loss grown tenfold, or stayed enormous? Guessing blindly has a loss of about 1."""
    if not run.rule.loss or not run.epoch:
        return False
    first, last = run.counts.loss[[0, -1], TOGETHER]
    return bool(last > 10 * max(first, 1.0) or last >= first > 1e6)


def confusion(run: Run) -> Indices:
    """Held-out rows counted by [true class, guessed class]."""
    size = len(run.data.classes)
    truth = run.problem.test_y
    judged = run.judge(held_out=True)
    lost_ties = judged.wrong & (judged.guesses == truth)  # these count as guesses of the next class
    guesses = (judged.guesses + lost_ties) % size
    return np.bincount(truth.astype(int) * size + guesses, minlength=size * size).reshape(size, size)


def class_sizes(y: Labels, classes: int) -> Indices:
    return np.bincount(y, minlength=classes)


def commonest_class(run: Run) -> int:
    return int(class_sizes(run.problem.y, 1).argmax())


def baseline_wrong(run: Run, y: Labels) -> int:
    """Of points with these classes, by always guessing the commonest class of the training points."""
    return int(np.count_nonzero(y != commonest_class(run)))


def overlooked_classes(run: Run) -> list[int]:
    """The smaller classes that are guessed for far fewer training points than belong to them."""
    count = len(run.data.classes)
    sizes, guessed = class_sizes(run.problem.y, count), class_sizes(run.judge().guesses, count)
    found: list[int] = np.flatnonzero((guessed < HARDLY_EVER * sizes) & (sizes < SMALLER * sizes.max())).tolist()
    return found


def recalls(y: Labels, wrong: Flags, classes: int) -> list[float | None]:
    """For each class, the share of its points that are guessed right; None if it has none."""
    pairs = zip(class_sizes(y[~wrong], classes).tolist(), class_sizes(y, classes).tolist(), strict=True)
    return [right / size if size else None for right, size in pairs]


def digits_needed(run: Run) -> int:
    """For the weights in the data's own units to give the same guesses, and much the same sums.

    With an input such as the date 20240114, its product and the bias are huge, and all but cancel.
    """
    if not run.learner.is_linear:
        return LEAST_DIGITS
    problem = run.problem
    guesses = run.judge().guesses
    shape = run.reported.shape
    exact = run.learner.layers(run.reported)[0]
    for digits in range(LEAST_DIGITS, EXACT_DIGITS):
        printed = np.array([[float(f"{weight:.{digits}g}") for weight in row] for row in run.weights.tolist()])
        weights = problem.pipeline.to_training_units(printed)
        is_close = abs(weights - exact).max() <= 1e-3 * abs(exact).max()
        if is_close and (evaluate(run.learner, weights.reshape(shape), problem.points).guesses == guesses).all():
            return digits
    return EXACT_DIGITS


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
