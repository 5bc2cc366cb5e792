"""Batches, penalties, argmax and kernels, against exact fractions and scikit-learn."""

import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import SGDClassifier
from sklearn.metrics.pairwise import rbf_kernel

from perceptron_tui.model import InputError, Perceptron, Settings
from perceptron_tui.model.runs import saved
from perceptron_tui.model.settings import TEXTBOOK
from runs import built_in, compiled, essence, noisy, on_points, uncompiled

TENTHS = st.integers(-9, 9).map(lambda n: Fraction(n, 10))
TIES = st.sampled_from(["mistake", "negative", "positive"])
EPOCHS = 4


def problems(classes):
    return st.lists(st.tuples(st.tuples(TENTHS, TENTHS), st.integers(0, classes - 1)), min_size=1, max_size=7).map(
        lambda rows: [*rows, ((Fraction(1), Fraction(0)), classes - 1)]
    )


def trained(rows, **chosen):
    run = on_points([x for x, _ in rows], [y for _, y in rows], **TEXTBOOK | chosen)
    with compiled():
        return run.train(EPOCHS)


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def error_of(total, label, tie):
    guess = total > 0 if total or tie == "negative" else tie == "positive" or not label
    return label - guess


@given(problems(2), st.integers(1, 9), TIES, st.booleans(), st.booleans())
def test_batches_in_exact_fractions(rows, size, tie, balance, averaged):
    w, seen, counts = np.array([Fraction(0)] * 3), [], [sum(y == k for _, y in rows) for k in (0, 1)]
    worth = [Fraction(len(rows), sum(map(bool, counts)) * max(count, 1)) if balance else 1 for count in counts]
    for _ in range(EPOCHS):
        for first in range(0, len(rows), size):
            batch = rows[first : first + size]
            seen += [w] * (len(batch) - 1)
            w = w + sum(worth[y] * error_of(dot(w, (*x, 1)), y, tie) * np.array([*x, 1]) for x, y in batch)
            seen.append(w)
    run = trained(rows, batch=size, tie=tie, balance=balance, rule="averaged" if averaged else "classic")
    assert run.weights[0] == pytest.approx((sum(seen) / len(seen) if averaged else w).astype(float), abs=1e-12)


@given(problems(4), TIES, st.integers(1, 3))
def test_argmax_in_exact_fractions(rows, tie, size):
    w, mistakes = np.full((4, 3), Fraction(0)), 0
    for _ in range(EPOCHS):
        for first in range(0, len(rows), size):
            before = w.copy()
            for x, y in rows[first : first + size]:
                sums = [dot(row, (*x, 1)) for row in before]
                rival = max((k for k in range(4) if k != y), key=sums.__getitem__)
                if sums[rival] >= sums[y] if tie == "mistake" else sums.index(max(sums)) != y:
                    w[y] += (*x, 1)
                    w[rival] -= (*x, 1)
                    mistakes += 1
    run = trained(rows, multiclass="argmax", tie=tie, batch=size)
    assert run.weights == pytest.approx(w.astype(float), abs=1e-12)
    assert run.state.updates == mistakes
    assert run.counts.wrong[-1, 0] == run.judge().total


@given(problems(2), st.integers(1, 3), TIES, st.booleans())
def test_polynomial_kernels_in_exact_fractions(rows, degree, tie, bias):
    alphas = [0] * len(rows)

    def total(x):
        return sum(a * (2 * y - 1) * ((1 + dot(z, x)) ** degree + bias) for a, (z, y) in zip(alphas, rows, strict=True))

    for _ in range(EPOCHS):
        for i, (x, y) in enumerate(rows):
            alphas[i] += error_of(total(x), y, tie) != 0
    run = trained(rows, kernel=f"poly:{degree}", tie=tie, bias=bias)
    assert run.state["alphas"][0].tolist() == alphas
    assert run.judge().total == run.counts.wrong[-1, 0] == sum(error_of(total(x), y, tie) != 0 for x, y in rows)


@given(problems(3), st.integers(1, 2), TIES)
def test_a_tie_between_the_classes_of_a_kernel_is_one_everywhere(rows, degree, tie):
    run = trained(rows, kernel=f"poly:{degree}", tie=tie, rate=0.1)
    signs = np.array([[1 if y == k else -1 for _, y in rows] for k in range(3)])
    gram = np.array([[(1 + dot(z, x)) ** degree + 1 for z, _ in rows] for x, _ in rows])
    sums = (gram @ (signs * run.state["alphas"].astype(int)).T).tolist()
    guesses = [row.index(max(row)) for row in sums]
    shared = [row.count(max(row)) > 1 and tie == "mistake" for row in sums]
    wrong = sum(guess != y or is_shared for guess, (_, y), is_shared in zip(guesses, rows, shared, strict=True))
    assert run.predict(run.problem.raw).tolist() == guesses
    assert run.judge().total == run.counts.wrong[-1, -1] == wrong


@pytest.mark.parametrize("rule", ["classic", "steady"])
@pytest.mark.parametrize("classes", [2, 3])
def test_the_linear_kernel_is_the_classic_rule_from_zeros(rule, classes):
    x, y = noisy(80, 3, classes)
    plain, dual = (Perceptron(9, rule=rule, init="zeros", seed=1, kernel=k).fit(x * 5 + 2, y) for k in (None, "linear"))
    assert dual.updates_ == plain.updates_
    assert (dual.coef_, dual.intercept_) == (pytest.approx(plain.coef_), pytest.approx(plain.intercept_))
    assert dual.alphas_.sum() == sum(plain.updates_)


def test_rbf_against_scikit_learns_kernel():
    x, y = noisy(60, 3)
    gram, coefficients = rbf_kernel(x, gamma=2) + 1, np.zeros(60)
    for i in list(range(60)) * 5:
        if (2 * y[i] - 1) * (gram[i] @ coefficients) <= 0:
            coefficients[i] += 2 * y[i] - 1
    model = pickle.loads(pickle.dumps(Perceptron(5, textbook=True, kernel="rbf:2").fit(x, y)))
    assert model.dual_coef_[0].tolist() == coefficients.tolist()
    assert model.decision_function(x / 2) == pytest.approx((rbf_kernel(x / 2, x, gamma=2) + 1) @ coefficients)


@pytest.mark.parametrize(("rule", "loss"), [("classic", "perceptron"), ("logistic", "log_loss")])
def test_l2_and_balance_against_scikit_learn(rule, loss):
    x, y = noisy(90, 4)
    y[:30] = 1
    theirs = SGDClassifier(
        loss,
        alpha=0.05,
        learning_rate="constant",
        eta0=0.1,
        shuffle=False,
        max_iter=6,
        tol=None,
        class_weight="balanced",
    ).fit(x, y)
    ours = Perceptron(6, textbook=True, rule=rule, rate=0.1, l2=0.05, balance=True).fit(x, y)
    assert (ours.coef_, ours.intercept_) == (pytest.approx(theirs.coef_), pytest.approx(theirs.intercept_))


@given(problems(2), st.integers(1, 3), TIES, st.sampled_from(["0.5", "0.9"]), st.booleans())
def test_momentum_in_exact_fractions(rows, size, tie, momentum, averaged):
    w, velocity, seen = np.array([Fraction(0)] * 3), 0, []
    for _ in range(2):
        for first in range(0, len(rows), size):
            batch = rows[first : first + size]
            update = sum(error_of(dot(w, (*x, 1)), y, tie) * np.array([*x, 1]) for x, y in batch)
            velocity = Fraction(momentum) * velocity + update
            seen += [w] * (len(batch) - 1) + [w := w + velocity]
    chosen = {"batch": size, "tie": tie, "momentum": momentum, "rule": "averaged" if averaged else "classic"}
    run = on_points([x for x, _ in rows], [y for _, y in rows], **TEXTBOOK | chosen).train(2)
    assert run.weights[0] == pytest.approx((sum(seen) / len(seen) if averaged else w).astype(float), abs=1e-11)


def test_momentum_can_carry_the_weights_past_a_clean_epoch():
    run = on_points([[1], [2]], [0, 1], **TEXTBOOK | {"momentum": 0.9})
    for _ in range(60):
        run = run.train(1)
        assert run.converged == (run.counts.updates[-1, 0] == run.judge().total == 0)


def test_l1_stops_at_zero_and_spares_the_bias():
    run = on_points([[1, 1], [2, 2]], [1, 1], **TEXTBOOK | {"init": "2,-0.25,5", "l1": 0.2})
    assert run.step().weights.tolist() == [[1.8, pytest.approx(-0.05), 5]]
    assert run.train(1).weights.tolist() == [[1.6, 0, 5]]
    assert run.changed(rule="averaged").train(1).weights[0] == pytest.approx([1.7, -0.025, 5])


def test_softmax_follows_its_gradient():
    x, y = noisy(40, 3, classes=4)
    w, with_one = np.zeros((4, 4)), np.c_[x, np.ones(40)]
    for _ in range(5):
        shares = np.exp(with_one @ w.T)
        w += 0.1 * (np.eye(4)[y] - shares / shares.sum(axis=1, keepdims=True)).T @ with_one
    run = on_points(x, y, rule="logistic", multiclass="argmax", batch="all", init="zeros", rate=0.1).train(5)
    assert run.weights == pytest.approx(w)


VARIANTS = [
    {"batch": 7, "l2": 0.1, "rule": "steady", "order": "shuffle"},
    {"batch": "all", "rule": "pocket", "balance": True},
    {"multiclass": "argmax", "rule": "steady", "order": "shuffle"},
    {"kernel": "rbf:3", "rule": "steady", "order": "shuffle"},
    {"hidden": (5, 3), "order": "shuffle", "batch": 4, "rate": 0.03},
    {"momentum": 0.8, "rule": "steady", "batch": 3},
    {"momentum": 0.8, "multiclass": "argmax", "rule": "logistic", "l2": 0.1},
    {"momentum": 0.8, "hidden": 3, "order": "shuffle"},
    {"hidden": (40, 40), "batch": 135, "rate": 0.001},
]


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_steps_replays_saves_and_plain_python_agree_to_the_bit(variant):
    start = built_in("blobs", classes=3, points=160, test=0.1, noise=0.1, seed=1, **variant)
    with compiled():
        whole, stepped = start.train(3), start
    assert start.learner.loop().is_compiled
    for _ in range(144 + 30):
        stepped = stepped.step()
    assert essence(saved.loads(saved.dumps(stepped), "run").train(2)) == essence(whole)
    assert essence(whole.train(2).at(3)) == essence(whole)
    assert (
        whole.counts.wrong[-1, -1] == whole.judge().total == (whole.predict(whole.problem.raw) != whole.problem.y).sum()
    )
    assert whole.counts["test_wrong"][-1, -1] == whole.judge(held_out=True).total

    with uncompiled():
        assert essence(start.train(3)) == essence(whole)


@pytest.mark.parametrize(
    ("mix", "cause"),
    [
        ({"kernel": "linear", "hidden": 4}, "choose one"),
        ({"kernel": "rbf:1", "l2": 1}, "l2 shrinks"),
        ({"kernel": "rbf:1", "init": "1,2,3"}, "start at zero"),
        ({"kernel": "rbf:1", "momentum": 0.5}, "momentum carries"),
        ({"momentum": 1}, "from 0 to below 1"),
        ({"kernel": "rbf"}, "rbf:G"),
        ({"kernel": "poly:1.5"}, "whole D"),
        ({"multiclass": "argmax", "rule": "adaline"}, "needs one of the rules"),
        ({"batch": 5, "order": "random-mistake"}, "one point at a time"),
        ({"hidden": "4," * 9}, "at most 8 layers"),
        ({"hidden": "4,0"}, "from 1 to 1,024"),
    ],
)
def test_a_mix_that_makes_no_sense(mix, cause):
    with pytest.raises(InputError, match=cause):
        Settings(**mix)


def test_limits():
    with pytest.raises(InputError, match="at most 5,000 training rows"):
        built_in(points=5001, kernel="linear")
    with pytest.raises(InputError, match="over the limit of 1,000,000"):
        built_in(hidden="1024,1024")


@settings(max_examples=10)
@given(st.integers(0, 100))
def test_argmax_converges_where_each_against_the_rest_cannot(seed):
    x = np.random.default_rng(seed).uniform(-0.2, 0.2, (30, 1)) + np.arange(30)[:, None] % 3
    assert Perceptron(2000, multiclass="argmax", seed=seed).fit(x, np.arange(30) % 3).converged_
    assert not Perceptron(200, seed=seed).fit(x, np.arange(30) % 3).converged_
