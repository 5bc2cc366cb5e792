from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog, minimize

from perceptron_tui.model.analysis import separability
from perceptron_tui.model.analysis.separability import Search, advice
from perceptron_tui.model.analysis.verdict import verdicts
from runs import built_in, noisy


def signed(x, positive, bias=True):
    return np.c_[x, np.full(len(x), float(bias))] * np.where(positive, 1, -1)[:, None]


def by_linear_program(x, positive, bias):
    a = signed(x, positive, bias)
    return linprog(np.zeros(a.shape[1]), -a, -np.ones(len(a)), bounds=(None, None)).status == 0


@pytest.mark.parametrize(("inputs", "separable"), [(2, 14), (3, 104)])
def test_boolean_functions(inputs, separable):
    corners = np.array(list(product([0.0, 1.0], repeat=inputs)))
    answers = [
        Search().decide(corners, np.array(outputs), True).separable
        for outputs in product([False, True], repeat=2**inputs)
    ]
    assert (answers.count(True), answers.count(None)) == (separable, 0)


def test_and_has_bound_51():
    (verdict,) = verdicts(built_in("and"))
    assert (verdict.margin, verdict.bound) == (pytest.approx(17**-0.5), 51)


@given(
    st.lists(st.tuples(st.tuples(*[st.integers(-9, 9)] * 2), st.booleans()), min_size=1, max_size=9),
    st.booleans(),
    st.sampled_from([1, 0.1, 1e-7, 1e9]),
)
def test_it_agrees_with_a_linear_program_and_its_witnesses_suffice(points, bias, unit):
    x, positive = np.array([p for p, _ in points], float), np.array([label for _, label in points])
    verdict = Search().decide(x * unit, positive, bias)
    assert verdict.separable == by_linear_program(x, positive, bias)
    if not verdict.separable:
        rows = list(verdict.witnesses)
        assert len(rows) <= 4
        assert not by_linear_program(x[rows], positive[rows], bias)


def test_the_margin_is_that_of_a_quadratic_program():
    problem = built_in(points=400, seed=5).problem
    a = signed(problem.x, problem.y == 1)
    limits = {"type": "ineq", "fun": lambda w: a @ w - 1, "jac": lambda w: a}
    best = minimize(lambda w: w @ w / 1e4, np.zeros(3), constraints=limits, method="SLSQP", tol=1e-12).x
    assert Search().decide(problem.x, problem.y == 1, True).margin == pytest.approx(1 / np.linalg.norm(best), rel=1e-5)


@pytest.mark.parametrize("x", [[10, 11], [1e6, 1e6 + 1], [1.7e12, 1.7e12 + 1], [0, 1e-30], [-1e7, 0, 1, 1e7]])
def test_a_small_gap_is_still_a_gap(x):
    assert Search().decide(np.array(x, float)[:, None], np.arange(len(x)) >= len(x) / 2, True).separable


def test_a_gap_lost_in_rounding_is_not_called_inseparable():
    assert Search().decide(np.array([[-1e15], [0], [1], [1e15]]), np.arange(4) >= 2, True).separable is not False


def test_many_points_and_many_inputs():
    assert verdicts(built_in(points=300_000))[0].margin > 0
    x, y = noisy(60, 3000)
    assert Search().decide(x, y == 1, True).margin > 0
    x, y = noisy(5000, 50)
    assert Search().decide(x, y == 1, True).separable is False


def test_too_large_or_unwanted_is_undecided(monkeypatch):
    monkeypatch.setattr(separability, "MAX_WORK", 1e7)
    x, y = noisy(3000, 600)
    assert Search().decide(x, y == 1, True).separable is None
    assert Search(wanted=lambda: False).decide(x[:9], y[:9] == 1, True).separable is None


@pytest.mark.parametrize(
    ("name", "settings", "features"),
    [("xor", {}, "products"), ("circles", {}, "squares"), ("spiral", {}, "random:200"), ("and", {"bias": False}, "")],
)
def test_advice_names_what_helps(name, settings, features):
    run = built_in(name, **settings)
    better = advice(run.problem, run.settings, 0)
    assert (better.text("features"), better.bias) == (features, True)


def test_nothing_is_advised_for_noise():
    run = built_in(noise=0.1)
    assert advice(run.problem, run.settings, 0) is None


@pytest.mark.parametrize("seed", range(10))
def test_rounding_never_proves_separable_points_inseparable(seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, (60, 2))
    x[seed, 0] = 1e20
    assert Search().decide(x, x[:, 1] > 0, True).separable is not False
    begun, took = 1.7e15 + rng.integers(0, 10**12, 60), rng.integers(1, 100, 60)
    assert Search().decide(np.c_[begun, begun + took], took > 50, True).separable is not False


@pytest.mark.parametrize(("rows", "inputs", "separable"), [(400, 2000, True), (2000, 784, False)])
def test_wide_data_is_decided(rows, inputs, separable):
    """Cover's theorem: random labels can be split while there are under twice as many points as inputs."""
    rng = np.random.default_rng(0)
    assert Search().decide(rng.normal(size=(rows, inputs)), rng.random(rows) < 0.5, True).separable is separable
