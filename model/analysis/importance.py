"""How much each input matters to a perceptron's sum. The report and the Weights pane both show this."""

from functools import lru_cache

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.data.dataset import Dataset
from perceptron_tui.model.data.features import Pipeline
from perceptron_tui.model.data.problem import Problem

SAMPLE_CELLS, LEAST_ROWS = 200_000, 200


def effects(problem: Problem, weights: Floats) -> Floats:
    """For one perceptron's weights in the data's own units: how far each input moves the sum in an average row.

    That is the weight times the input's distance from its median, with the weight's sign. No row counts for more than
    the whole sum's average distance from its median, so a value that few rows have cannot come first.
    """
    offsets, groups = _offsets(problem)
    if not len(offsets):
        return np.zeros(len(weights) - 1)
    slopes = weights[:-1].copy()
    for inputs in groups:
        # Each row has one of these at 1. The commonest is the usual case, as a median is, so its weight acts as bias.
        slopes[inputs] -= slopes[inputs][offsets[:, inputs].sum(axis=0).argmax()]
    with np.errstate(over="ignore", invalid="ignore"):
        moves = offsets * slopes
        sums = moves.sum(axis=1)
        most = abs(sums - np.median(sums)).mean()
        found: Floats = np.sign(slopes) * np.minimum(abs(moves), most).mean(axis=0)
    return np.nan_to_num(found) + 0.0


@lru_cache(maxsize=1)
def _offsets(problem: Problem) -> tuple[Floats, list[slice]]:
    """For evenly spaced training rows, each input less its median; but a column of words keeps its 0s and 1s."""
    most_rows = max(SAMPLE_CELLS // len(problem.names), LEAST_ROWS)
    rows = Pipeline(problem.pipeline.sets).apply(problem.raw[:: len(problem.raw) // most_rows + 1])
    medians = np.median(rows, axis=0) if len(rows) else np.zeros(rows.shape[1])
    groups = _inputs_of_word_columns(problem.data)
    for inputs in groups:
        medians[inputs] = 0
    return rows - medians, groups


def _inputs_of_word_columns(data: Dataset) -> list[slice]:
    """For each column of over two words."""
    if not any("=" in name for name in data.inputs):
        return []
    from perceptron_tui.model.data.table.schema import schema_of

    found, start = [], 0
    for source in schema_of(data).sources:
        if len(source.inputs) > 1:
            found.append(slice(start, start + len(source.inputs)))
        start += len(source.inputs)
    return found
