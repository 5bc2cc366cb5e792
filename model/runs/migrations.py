"""Saved runs of earlier versions, brought up to the present one. docs/saved-runs.md describes them all."""

from typing import Any

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning.learner import Learner
from perceptron_tui.model.learning.state import Arrays, Columns

TALLY = ("epoch_updates", "updates", "steps", "score", "converged")
"""Up to version 3, a state was three tables of weights and then one with these columns, end to end."""


def add_decisions(document: dict[str, Any]) -> None:
    """Up to version 3 none were recorded, and an `edition` said whose guesses to make: 1 for those of 0.1.0."""
    edition = document["source"]["choices"].pop("edition", 1)
    decided: dict[str, Any] = {}
    if edition == 1:
        decided = {"release": "0.1.0"}
    elif document["data"] is None:  # only then is its file read again
        decided = {"release": "0.2.0", "labels": {"release": "0.2.0"}}
    document["decisions"] = {"data": decided, "test_data": decided}


def old_row_size(learner: Learner) -> int:
    """A kernel's row of weights had each point's count and each point's sum in front."""
    return learner.size + (2 * learner.inputs if "alphas" in learner.array_sizes() else 0)


def old_state_size(learner: Learner) -> int:
    return learner.copies * (3 * old_row_size(learner) + len(TALLY))


def states_from_version_3(flat: Floats, learner: Learner, columns: Columns) -> Arrays:
    """`flat` has a row for each state."""
    cells = learner.copies * old_row_size(learner)
    tables = np.split(flat, [cells, 2 * cells, 3 * cells], axis=1)
    weights, kept, epoch_start, tallies = (table.reshape(len(flat), learner.copies, -1) for table in tables)
    tally = dict(zip(TALLY, np.split(tallies, len(TALLY), axis=2), strict=True))
    own, points = slice(-learner.size, None), learner.inputs
    found = tally | {
        "weights": weights[..., own],
        "kept": kept[..., own],
        "epoch_start": epoch_start[..., own],
        "alphas": weights[..., :points],
        "sums": weights[..., points : 2 * points],
        "kept_sums": kept[..., points : 2 * points],
        "earlier_updates": tally["updates"] - tally["epoch_updates"],
        "pocket_wrong": tally["score"] * learner.rule.reported.keeps_best,
    }
    states = Arrays(np.zeros((len(flat), learner.copies, columns["converged"].stop)), columns)
    for name in columns.keys() & found.keys():
        if states[name].size:
            states[name] = found[name]
    return states
