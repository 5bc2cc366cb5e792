"""The end of an epoch: its counts, and whether a learner has converged. Both are read from copies of the state."""

from typing import NamedTuple

import numpy as np

from perceptron_tui.model.arrays import Flags, Floats
from perceptron_tui.model.learning.evaluate import scores
from perceptron_tui.model.learning.learner import Learner, Points
from perceptron_tui.model.learning.rules import Epochs
from perceptron_tui.model.learning.state import Arrays, Counts, State


class Levelling(NamedTuple):
    """A loss has stopped falling when it has stayed near one mark for so many epochs. Two could agree by chance."""

    epochs: int
    fall: float
    """A loss that is lower than the mark by this share is the new mark, and the count starts again."""
    rise: float
    """So is one that is higher by this share, since a loss that swings or grows has not settled."""


ONE_LAYER = Levelling(epochs=50, fall=1e-4, rise=0.1)
NETWORK = Levelling(epochs=300, fall=0.01, rise=1.0)
"""A network's loss may rest for a long time before it falls again. So where it levels off, it has only stalled."""


def close(learner: Learner, points: Points, start: State, ends: Arrays, with_loss: bool) -> Counts:
    """Count the epochs that follow `start` and end with these states, and write into each state how its epoch went."""
    rule, copies = learner.rule, learner.copies
    counts = Counts(np.zeros((len(ends.table), copies + (copies > 1), len(learner.count_names))))
    if not len(counts):
        return counts
    totals = ends.count("updates")
    updates = counts.updates[:, :copies]
    updates[0] = totals[0] - start.count("earlier_updates")
    updates[1:] = totals[1:] - totals[:-1]
    if copies > 1:
        counts.updates[:, -1] = updates.sum(axis=1)
    ends.count("earlier_updates")[:] = totals
    ends["epoch_start"][1:] = ends.weights[:-1]

    if rule.loss and with_loss:
        counts.wrong[:], counts.loss[:] = scores(learner, ends.weights, points, learner.known_sums(ends))
        wrong, loss = counts.wrong[:, :copies], counts.loss[:, :copies]
        has_levelled = _follow_loss(start, ends, loss, NETWORK if learner.hidden else ONE_LAYER)
        converged = rule.has_converged(Epochs(updates, wrong, loss, False if learner.hidden else has_levelled))
        ends.count("stalled")[:] = has_levelled & ~converged
    elif learner.hyper.drifts and not updates.all():
        wrong = scores(learner, ends.weights, points).wrong[:, :copies]
        converged = rule.has_converged(Epochs(updates, wrong, 0.0, False))
    else:
        converged = rule.has_converged(Epochs(updates, 0, 0.0, False))
    ends.count("converged")[:] = converged
    return counts


def _follow_loss(start: State, ends: Arrays, losses: Floats, levelling: Levelling) -> Flags:
    """Write each epoch's mark into its state, and give for each [epoch, learner] whether the loss has levelled off."""
    for copy in range(start.learners):
        mark, level = float(start.count("loss_mark")[copy]), float(start.count("level_epochs")[copy])
        marks, levels = [], []
        for loss in losses[:, copy].tolist():
            level += 1
            if not (1 - levelling.fall) * mark <= loss <= (1 + levelling.rise) * mark:
                mark, level = loss, 0
            marks.append(mark)
            levels.append(level)
        ends.count("loss_mark")[:, copy], ends.count("level_epochs")[:, copy] = marks, levels
    return ends.count("level_epochs") >= levelling.epochs


def count_wrong(learner: Learner, points: Points, test: Points | None, ends: Arrays, counts: Counts) -> None:
    """Add to those counts how the reported weights do on the training points, and on any that are held out."""
    reported = ends.reported(learner.rule.reported)
    if not learner.rule.loss:  # finding the loss has counted them
        counts.wrong[:] = scores(learner, reported, points, learner.known_sums(ends)).wrong
    if test and len(test.y):
        held_out = scores(learner, reported, test)
        counts["test_wrong"][:] = held_out.wrong
        if "test_loss" in counts.names:
            counts["test_loss"][:] = held_out.loss
