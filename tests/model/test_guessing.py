"""The quick ways to guess, to count and to scale, each beside a slow one that is plainly right."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_tui.model import InputError, Perceptron, Settings
from perceptron_tui.model.data import narrow
from perceptron_tui.model.learning import judging, linear
from perceptron_tui.model.learning.plain import plain
from perceptron_tui.model.learning.tuples import Points
from perceptron_tui.model.runs import fitted
from perceptron_tui.model.runs.start import knobs_of
from runs import noisy

SEEDS = st.integers(0, 2**32)
TIES = st.sampled_from(["negative", "positive", "mistake"])


def tenths(seed, outputs):
    """Points and weights whose sums often tie on paper, though not in binary; and those sums."""
    rng = np.random.default_rng(seed)
    x, weights = rng.integers(-3, 4, (40, 3)), rng.integers(-3, 4, (outputs, 4))
    on_paper = [[Fraction(int(point @ w[:-1] + 10 * w[-1]), 100) for w in weights] for point in x]
    return x / 10, weights / 10, on_paper


@given(SEEDS, st.sampled_from([1, 3, 7, 100]), TIES)
def test_guesses_are_those_on_paper(seed, outputs, tie):
    x, weights, sums = tenths(seed, outputs)
    knobs = knobs_of(Settings(tie=tie), linear.mass(x))
    if outputs == 1:
        expected = [int(total > 0 or (total == 0 and tie == "positive")) for (total,) in sums]
    else:
        expected = [row.index(max(row)) for row in sums]
    assert linear.guesses(x, weights, knobs).tolist() == expected


@given(SEEDS, st.sampled_from([1, 3, 7]), TIES)
def test_judging_by_sums_agrees_with_judging_by_weights(seed, outputs, tie):
    x, weights, sums = tenths(seed, outputs)
    y = (np.arange(len(x)) % max(outputs, 2)).astype(np.int8)
    knobs = knobs_of(Settings(tie=tie), linear.mass(x))
    by_sums, by_weights = linear.judge_sums(np.array(sums, float), y, knobs), linear.judge(x, y, weights, knobs)
    assert all(map(np.array_equal, by_sums, by_weights))


@given(SEEDS, TIES)
def test_plain_python_counts_the_wrong_points_as_on_paper(seed, tie):
    x, weights, sums = tenths(seed, 1)
    y = (np.arange(len(x)) % 2).astype(np.int8)
    knobs = knobs_of(Settings(tie=tie), linear.mass(x))
    at_zero = {"negative": 0, "positive": 1, "mistake": None}[tie]
    expected = sum((int(total > 0) if total else at_zero) != label for (total,), label in zip(sums, y, strict=True))
    assert plain(judging.count_wrong)(Points(x, y), weights[0], 1, knobs, np.inf) == expected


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
