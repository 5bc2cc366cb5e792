"""The quick ways to guess, to count and to scale, each beside a slow one that is plainly right."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_tui.model import InputError, Perceptron, Settings
from perceptron_tui.model.data import narrow
from perceptron_tui.model.learning import evaluate, linear, ties
from perceptron_tui.model.learning.learner import Points
from perceptron_tui.model.runs import fitted
from perceptron_tui.model.runs.start import learner_of
from runs import noisy

SEEDS = st.integers(0, 2**32)
TIES = st.sampled_from(["negative", "positive", "mistake"])


def tenths(seed, outputs):
    """Points and weights whose sums often tie on paper, though not in binary; and those sums."""
    rng = np.random.default_rng(seed)
    x, weights = rng.integers(-3, 4, (40, 3)), rng.integers(-3, 4, (outputs, 4))
    on_paper = [[Fraction(int(point @ w[:-1] + 10 * w[-1]), 100) for w in weights] for point in x]
    return x / 10, weights / 10, on_paper


def guessed_on_paper(sums, tie):
    if len(sums[0]) == 1:
        return [int(total > 0 or (total == 0 and tie == "positive")) for (total,) in sums]
    return [row.index(max(row)) for row in sums]


def wrong_on_paper(sums, y, tie):
    tied = [row == [0] if len(row) == 1 else row.count(max(row)) > 1 for row in sums]
    rows = zip(guessed_on_paper(sums, tie), y.tolist(), tied, strict=True)
    return [guess != label or (is_tie and tie == "mistake") for guess, label, is_tie in rows]


@given(SEEDS, st.sampled_from([1, 3, 7, 100]), TIES)
def test_guesses_and_wrong_points_are_those_on_paper(seed, outputs, tie):
    x, weights, sums = tenths(seed, outputs)
    y = (np.arange(len(x)) % max(outputs, 2)).astype(np.int8)
    found = evaluate.evaluate(learner_of(Settings(tie=tie), x, max(outputs, 2)), weights, Points.of(x, y))
    assert found.guesses.tolist() == guessed_on_paper(sums, tie)
    assert found.wrong.tolist() == wrong_on_paper(sums, y, tie)


@given(SEEDS, st.sampled_from([3, 7]), TIES)
def test_many_sets_of_weights_are_counted_as_on_paper(seed, outputs, tie):
    x, weights, sums = tenths(seed, outputs)
    y = (np.arange(len(x)) % outputs).astype(np.int8)
    found = evaluate.scores(learner_of(Settings(tie=tie), x, outputs), np.array([weights, -weights]), Points.of(x, y))
    for sign, counts in zip((1, -1), found.wrong.tolist(), strict=True):
        each = [sum(wrong_on_paper([[sign * row[k]] for row in sums], y == k, tie)) for k in range(outputs)]
        assert counts == [*each, sum(wrong_on_paper([[sign * total for total in row] for row in sums], y, tie))]


@given(SEEDS, TIES)
def test_the_pocket_counts_the_wrong_points_as_on_paper(seed, tie):
    x, weights, sums = tenths(seed, 1)
    y = (np.arange(len(x)) % 2).astype(np.int8)
    learner = learner_of(Settings(tie=tie), x, 2)
    (examples,) = learner.examples(Points.of(x, y))
    near = ties.near(ties.absolute_sum(weights[0]), examples.longest, learner.hyper.rate, 0)
    found = linear.list_mistakes(learner.rule.guess, weights[0], examples, near, learner.hyper, np.empty(len(x), int))
    assert found == sum(wrong_on_paper(sums, y, tie))


@given(SEEDS, st.integers(0, 4000), st.sampled_from([1, 2, 7, 128, 300]))
def test_no_row_is_longer_than_the_longest(seed, count, inputs):
    x = np.random.default_rng(seed).standard_cauchy((count // min(inputs, 20), inputs))
    assert ties.longest(x) * (1 + 1e-12) >= np.sqrt((x * x).sum(axis=1).max(initial=0) + 1)


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("settings", [{}, {"scale": "none"}, {"features": "squares"}])
def test_many_bands_give_what_the_weights_say(classes, settings, monkeypatch):
    monkeypatch.setattr(fitted, "BAND_CELLS", 100)
    x, y = noisy(999, 4, classes)
    model = Perceptron(3, seed=1, **settings).fit(x, np.array(list("abcde"))[y])
    sums = (np.hstack([x, x**2]) if "features" in settings else x) @ model.coef_.T + model.intercept_
    assert model.decision_function(x) == pytest.approx(sums.squeeze())
    labels = sums.argmax(axis=1) if classes > 2 else (sums[:, 0] > 0).astype(int)
    assert model.predict(x).tolist() == model.classes_[labels].tolist()


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e101])
@pytest.mark.parametrize("settings", [{}, {"scale": "none"}, {"features": "random:3"}, {"hidden": 2}])
def test_a_bad_value_in_a_later_band_is_named_by_its_own_row(value, settings, monkeypatch):
    monkeypatch.setattr(fitted, "BAND_CELLS", 100)
    x, y = noisy(999, 4)
    model = Perceptron(1, seed=1, **settings).fit(x, y)
    x[777, 2] = value
    for method in model.predict, model.decision_function:
        with pytest.raises(InputError, match=r"X\[777, 2\]"):
            method(x)


@given(st.integers(1, 3000), st.sampled_from([1, 2, 7, 512, 513]), st.sampled_from("CF"))
def test_rows_side_by_side_give_numpys_own_results(count, inputs, order):
    rows = np.random.default_rng(count).normal(size=(count // min(inputs, 50) + 1, inputs)).copy(order)
    assert np.array_equal(narrow.apply(np.divide, rows, rows[0]), rows / rows[0])
    assert np.array_equal(narrow.reduce(np.maximum, rows), rows.max(axis=0))


@pytest.mark.parametrize(
    ("settings", "names"),
    [
        ({}, {"coef_"}),
        ({"hidden": 2}, {"layers_"}),
        ({"kernel": "rbf:1"}, {"alphas_", "dual_coef_"}),
        ({"kernel": "linear"}, {"coef_", "alphas_", "dual_coef_"}),
    ],
)
def test_a_model_has_only_the_attributes_of_its_latest_fit(settings, names):
    model = Perceptron(2, seed=1)
    assert not hasattr(model, "coef_")
    model.fit(*noisy(20, 2)).set_params(**settings).fit(*noisy(20, 2))
    assert {name for name in ("coef_", "layers_", "alphas_", "dual_coef_") if hasattr(model, name)} == names
    assert model.intercept_.shape == (1,)
