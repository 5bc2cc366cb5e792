"""The arithmetic, against answers from elsewhere."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron as TheirPerceptron
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import log_loss

from perceptron_tui.model import Perceptron
from perceptron_tui.model.learning import rules
from perceptron_tui.model.learning.evaluate import evaluate
from perceptron_tui.model.learning.learner import Points
from perceptron_tui.model.learning.rules import RULES
from perceptron_tui.model.learning.trainer import Limits, Trainer
from perceptron_tui.model.settings import TEXTBOOK
from runs import built_in, compiled, essence, noisy, on_points, shuffled, uncompiled

WORKED = json.loads(Path(__file__).with_name("worked.json").read_text())
ORDERS = ("given", "shuffle", "random-mistake")


@pytest.mark.parametrize("case", WORKED, ids=lambda case: case["name"])
def test_worked_examples(case, command):
    Path("case.csv").write_text(case["csv"])
    found = command.json(f"train case.csv {case['options']}")
    for name, value in case["expect"].items():
        assert found[name] == (pytest.approx(value, abs=1e-12) if name in ("weights", "bias") else value)


def test_a_first_guess():
    step = on_points([[12, 4]], [1], init="0.5,-1", bias=False).step().taken
    assert (step.points, step.sums, step.errors) == ([0], [2], [0])
    assert Perceptron(epochs=0, init=[0.5, -1], use_bias=False).fit([[0, 0], [1, 1]], [-1, 1]).predict([[12, 4]]) == 1


def on_paper(rows, labels, start, rate, rule, activation, tie, bias, margin, epochs):
    """The manual's formulas in exact fractions."""
    rows = [[*row, Fraction(bias)] for row in rows]
    w, visited, history = [*start[:-1], start[-1] * bias], [], []

    def total(w, row):
        return sum(a * b for a, b in zip(w, row, strict=True))

    def wrong(w, row, label):
        s = total(w, row)
        return (s > 0) != label if s else tie == "mistake" or (tie == "positive") != label

    def count(w):
        return sum(wrong(w, *point) for point in zip(rows, labels, strict=True))

    pocket = w
    for _ in range(epochs):
        updates = 0
        for row, label in zip(rows, labels, strict=True):
            y = 1 if label else -1
            if y * total(w, row) <= margin if rule == "margin" else wrong(w, row, label):
                w = [a + rate * y * (2 if activation == "sign" else 1) * b for a, b in zip(w, row, strict=True)]
                updates += 1
                pocket = w if count(w) < count(pocket) else pocket
            visited.append(w)
        answer = {"pocket": pocket, "averaged": [sum(c) / len(visited) for c in zip(*visited, strict=True)]}.get(
            rule, w
        )
        history.append([updates, count(answer)])
    return answer, history


TENTHS = st.integers(-12, 12).map(lambda n: Fraction(n, 10))


@settings(max_examples=400)
@given(
    points=st.lists(st.tuples(st.tuples(TENTHS, TENTHS), st.booleans()), min_size=1, max_size=6),
    start=st.one_of(st.just((0, 0, 0)), st.tuples(TENTHS, TENTHS, TENTHS)),
    rate=st.sampled_from(["0.1", "0.3", "0.005", "1", "0.7"]),
    rule=st.sampled_from(["classic", "pocket", "averaged", "margin"]),
    activation=st.sampled_from(["sign", "step"]),
    tie=st.sampled_from(["negative", "positive", "mistake"]),
    bias=st.booleans(),
    margin=st.sampled_from(["0", "0.1", "0.3"]),
)
def test_small_decimal_problems_go_as_on_paper(points, start, rate, rule, activation, tie, bias, margin):
    rows, labels = zip(*points, strict=True)
    weights, history = on_paper(rows, labels, start, Fraction(rate), rule, activation, tie, bias, Fraction(margin), 12)
    init = [float(w) for w in start[: 2 + bias]]
    options = {"rate": rate, "rule": rule, "activation": activation, "tie": tie, "bias": bias, "margin": margin}
    run = on_points(rows, labels, init=init, **options).train(12)
    assert run.counts.table[:, 0, :2].tolist() == history
    assert run.weights[0] == pytest.approx([float(w) for w in weights], abs=1e-9)
    assert run.judge().total == history[-1][1]


@pytest.mark.parametrize(("rows", "inputs", "classes"), [(150, 2, 2), (300, 1, 2), (500, 40, 2), (3000, 30, 4)])
def test_the_weights_are_scikit_learns(rows, inputs, classes):
    x, y = noisy(rows, inputs, classes)
    ours = Perceptron(epochs=7, textbook=True).fit(x, y)
    theirs = TheirPerceptron(max_iter=7, shuffle=False, tol=None).fit(x, y)
    assert ours.coef_ == pytest.approx(theirs.coef_)
    assert ours.intercept_ == pytest.approx(theirs.intercept_)
    assert (ours.predict(x) == theirs.predict(x)).all()
    assert ours.decision_function(x) == pytest.approx(theirs.decision_function(x))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"rule": "averaged"}, {"loss": "perceptron", "average": True}),
        ({"rule": "margin", "margin": 1}, {"loss": "hinge"}),
        ({"rule": "adaline"}, {"loss": "squared_error"}),
        ({"rule": "logistic"}, {"loss": "log_loss"}),
    ],
)
def test_the_other_rules_are_scikit_learns(ours, theirs):
    x, y = noisy(200, 5)
    model = Perceptron(epochs=9, textbook=True, rate=0.03, **ours).fit(x, y)
    common = {"penalty": None, "learning_rate": "constant", "eta0": 0.03, "shuffle": False, "tol": None, "max_iter": 9}
    peer = SGDClassifier(**common, **theirs).fit(x, y)
    assert model.coef_ == pytest.approx(peer.coef_)
    assert model.intercept_ == pytest.approx(peer.intercept_.ravel())


@pytest.mark.parametrize(("inputs", "classes", "rate"), [(2, 2, 0.5), (30, 4, 0.05), (3, 2, 40)])
def test_logistic_is_scikit_learns_to_the_last_digits(inputs, classes, rate):
    x, y = noisy(120, inputs, classes)
    run = on_points(x, y, rule="logistic", init="zeros", rate=rate).train(4)
    peer = SGDClassifier(
        "log_loss", penalty=None, learning_rate="constant", eta0=rate, shuffle=False, tol=None, max_iter=4
    )
    peer.fit(x, y)
    assert run.weights == pytest.approx(np.c_[peer.coef_, peer.intercept_], rel=1e-9 if rate < 1 else 1e-6)
    if classes == 2 and rate < 1:
        assert run.counts.loss[-1, 0] == pytest.approx(log_loss(y, peer.predict_proba(x)))


def test_logistic_converges_when_nothing_is_wrong_or_the_loss_is_still():
    split = built_in("and", rule="logistic", rate=1).train(1000, until_converged=True)
    assert split.converged
    assert split.counts.wrong[:, 0].tolist().index(0) == split.epoch - 1
    mixed = built_in(rule="logistic", noise=0.2).train(5000, until_converged=True)
    *_, before, last = mixed.counts.loss[:, 0]
    assert (mixed.converged, mixed.judge().total > 0) == (True, True)
    assert abs(last - before) < 1e-6 * last


@pytest.mark.parametrize("way", [compiled, uncompiled])
def test_logistic_survives_huge_sums(way):
    with way():
        run = on_points([[1e6], [-1e6]], [0, 1], rule="logistic", init="1,0", rate=1).train(1)
    assert run.weights.tolist() == [[1 - 1e6, -1]]
    assert run.counts.loss.tolist() == [[0]]


def test_adaline_tends_to_least_squares():
    x, y = noisy(100, 3)
    best = np.linalg.lstsq(np.c_[x, np.ones(100)], 2.0 * y - 1)[0]
    gaps = [
        abs(on_points(x, y, rule="adaline", rate=r).train(8000).weights[0] - best).max() for r in (1e-2, 1e-3, 1e-4)
    ]
    assert gaps == sorted(gaps, reverse=True)
    assert gaps[-1] < 1e-3


def test_adaline_converges_when_the_loss_stops_moving():
    run = built_in(rule="adaline").train(1000, until_converged=True)
    mark, *later, c = run.counts.loss[-51:, 0]
    assert run.converged
    assert min(*later, c) >= (1 - 1e-4) * mark
    assert not run.at(run.epoch - 1).converged
    assert set(run.counts.updates[:, 0]) == {150}
    assert c == pytest.approx(
        np.mean((2.0 * run.problem.y - 1 - run.problem.x @ run.weights[0, :2] - run.weights[0, 2]) ** 2)
    )


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("inputs", [2, 40])
def test_plain_python_and_compiled_code_agree_to_the_bit(inputs, rule, order):
    run = on_points(*noisy(12, inputs, 3), rule=rule, order=order)
    with compiled():
        expected = essence(run.train(3))
    assert run.learner.loop().is_compiled
    with uncompiled():
        assert essence(run.train(3)) == expected


def test_the_function_in_a_rules_entry_is_the_one_that_trains(monkeypatch):
    seen = []

    def spy(total, target, hyper):
        seen.append(target)
        return rules.threshold(total, target, hyper)

    monkeypatch.setitem(RULES, "classic", rules.Rule(spy, "watches"))
    with uncompiled():
        run = built_in("and", **TEXTBOOK).train(9)
    assert seen == [0, 0, 0, 1] * 9
    assert run.weights.tolist() == [[3, 2, -4]]


@pytest.mark.parametrize("layout", [np.asfortranarray, np.float32, lambda x: np.repeat(x, 2, axis=1)[:, ::2]])
def test_rows_in_any_layout_train_and_are_judged_alike(layout):
    x, y = noisy(50, 3)
    x = (x * 64).round()
    plain, odd = Points.of(x, y.astype(np.int8)), Points.of(layout(x), y)
    run = on_points(x, y)
    with compiled():
        ends = [
            Trainer(run.learner, points).advance(run.state, Limits(5)).state.table.tolist() for points in (plain, odd)
        ]
    assert ends[0] == ends[1]
    assert evaluate(run.learner, run.reported, odd).wrong.tolist() == run.judge().wrong.tolist()


def test_every_shuffle_is_as_likely():
    seen = {}
    for epoch in range(12_000):
        order = shuffled(4, 12345, epoch)
        seen[tuple(order)] = seen.get(tuple(order), 0) + 1
    assert len(seen) == 24
    assert sum((count - 500) ** 2 / 500 for count in seen.values()) < 50  # chi-squared, 23 degrees: p = 0.001


def test_random_mistake_takes_only_wrong_points_and_ends_early():
    run = built_in(order="random-mistake", rate=1, init="zeros", points=40)
    while run.judge().total:
        wrong, run = run.judge().wrong, run.step()
        assert wrong[run.taken.point(0)]
    assert run.train(2).converged
    assert run.train(2).state.updates == run.state.updates
