"""On small whole numbers, the history, the present count and `predict` all agree with exact fractions."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_tui.model.settings import TEXTBOOK
from runs import on_points

WHOLE = st.integers(-2, 2)
LEARNERS = [
    {},
    {"rule": "pocket"},
    {"rule": "averaged"},
    {"rule": "margin", "margin": 0.2},
    {"batch": 2},
    {"multiclass": "argmax"},
    {"multiclass": "argmax", "rule": "steady"},
    {"kernel": "linear"},
    {"kernel": "poly:2"},
    {"kernel": "poly:2", "rule": "averaged"},
]


@pytest.mark.parametrize("learner", LEARNERS, ids=str)
@settings(max_examples=40)
@given(
    rows=st.lists(st.tuples(st.tuples(WHOLE, WHOLE), st.integers(0, 2)), min_size=2, max_size=6),
    tie=st.sampled_from(["mistake", "negative", "positive"]),
    epochs=st.integers(1, 3),
)
def test_every_learner_judges_a_tie_in_one_way(learner, rows, tie, epochs):
    points, labels = zip(*rows, strict=True)
    run = on_points(points, labels, **TEXTBOOK | {"rate": 0.1, "tie": tie} | learner).train(epochs)
    weights = [[Fraction(w).limit_denominator(1000) for w in row] for row in run.weights.tolist()]
    sums = (np.column_stack([run.problem.x, np.ones(len(rows))]).astype(int) @ np.array(weights).T).tolist()
    if len(weights) == 1:
        guesses = [int(total > 0 or (total == 0 and tie == "positive")) for (total,) in sums]
        tied = [row == [0] for row in sums]
    else:
        guesses = [row.index(max(row)) for row in sums]
        tied = [row.count(max(row)) > 1 for row in sums]
    wrong = sum(g != y or (is_tie and tie == "mistake") for g, y, is_tie in zip(guesses, labels, tied, strict=True))
    assert run.predict(run.problem.raw).tolist() == guesses
    assert run.judge().total == run.counts.wrong[-1, -1] == wrong
    assert np.sign(run.sums(run.problem.raw)).tolist() == np.sign(np.array(sums, float)).tolist()
