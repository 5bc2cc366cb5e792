"""The end of an epoch: its counts, and whether a learner has converged. Both are read from copies of the state."""

import numpy as np

from perceptron_tui.model.learning.evaluate import scores
from perceptron_tui.model.learning.learner import Learner, Points
from perceptron_tui.model.learning.rules import Epochs
from perceptron_tui.model.learning.state import Arrays, Counts, State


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
        loss = ends.count("loss")[:] = counts.loss[:, :copies]
        first = start.count("loss")[None] if start.epoch else scores(learner, ends["epoch_start"][:1], points).loss
        loss_before = np.concatenate([first[:, :copies], loss[:-1]])
        with np.errstate(invalid="ignore"):
            converged = rule.has_converged(Epochs(updates, counts.wrong[:, :copies], loss, loss_before))
    elif learner.hyper.drifts and not updates.all():
        wrong = scores(learner, ends.weights, points).wrong[:, :copies]
        converged = rule.has_converged(Epochs(updates, wrong, 0.0, 0.0))
    else:
        converged = rule.has_converged(Epochs(updates, 0, 0.0, 0.0))
    ends.count("converged")[:] = converged
    return counts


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
