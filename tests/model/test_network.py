"""Hidden layers, against scikit-learn's and against finite differences."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_info, threadpool_limits

from perceptron_tui.model import InputError, Perceptron
from perceptron_tui.model.runs import history
from perceptron_tui.model.settings import NETWORK_DEFAULTS
from runs import built_in, essence, noisy, on_points

THEIR_NAMES = {"tanh": "tanh", "relu": "relu", "sigmoid": "logistic"}


@pytest.mark.parametrize("units", THEIR_NAMES)
@pytest.mark.parametrize(
    ("classes", "hidden", "batch", "l2", "momentum"),
    [
        (2, (4, 2), 1, 0, 0),
        (3, (5,), 10, 0.01, 0),
        (4, (40, 20), 150, 0, 0),
        (2, (4, 2), 1, 0, 0.9),
        (3, (5,), 10, 0.01, 0.5),
    ],
)
def test_against_scikit_learn_from_the_same_start(units, classes, hidden, batch, l2, momentum):
    x, y = noisy(300, 12, classes)
    chosen = {
        "hidden": hidden,
        "units": units,
        "batch": batch,
        "l2": l2,
        "momentum": momentum,
        "rate": 0.002,
        "order": "given",
        "scale": "none",
    }
    theirs = MLPClassifier(
        hidden, THEIR_NAMES[units], solver="sgd", alpha=l2 * batch, batch_size=batch, shuffle=False, momentum=momentum
    ).set_params(learning_rate_init=0.002 * batch, nesterovs_momentum=False)
    theirs.partial_fit(x, y, classes=range(classes))
    start = Perceptron(0, seed=1, **chosen).fit(x, y).layers_
    theirs.coefs_, theirs.intercepts_ = (
        [each["weights"].T.copy() for each in start],
        [each["bias"].copy() for each in start],
    )
    del theirs._optimizer  # which has the velocity of the epoch that only set it up
    for _ in range(4):
        theirs.partial_fit(x, y)

    ours = Perceptron(4, seed=1, **chosen).fit(x, y)
    for layer, weights, bias in zip(ours.layers_, theirs.coefs_, theirs.intercepts_, strict=True):
        assert abs(layer["weights"] - weights.T).max() < 1e-12
        assert abs(layer["bias"] - bias).max() < 1e-12
    assert (ours.predict(x) == theirs.predict(x)).all()


def total_loss(run, weights):
    sums, y = run.learner.sums(weights, run.problem.x).T, run.problem.y
    sums = np.c_[np.zeros(len(y)), sums] if sums.shape[1] == 1 else sums
    return (np.logaddexp.reduce(sums, axis=1) - sums[np.arange(len(y)), y]).sum()


@settings(max_examples=40)
@given(
    st.lists(st.integers(1, 4), min_size=1, max_size=3),
    st.sampled_from(list(THEIR_NAMES)),
    st.integers(2, 4),
    st.integers(0, 999),
)
def test_an_update_is_the_gradient_by_finite_differences(hidden, units, classes, seed):
    run = on_points(
        noisy(6, 3, seed=seed)[0], np.arange(6) % classes, hidden=hidden, units=units, batch="all", rate=1, seed=seed
    )
    w, later = run.reported, run.train(1)
    slopes = [(total_loss(run, w + h) - total_loss(run, w - h)) / 2e-6 for h in 1e-6 * np.eye(w.size)]
    assert (w - later.reported)[0] == pytest.approx(slopes, abs=1e-6)
    assert later.counts.loss[-1, 0] == pytest.approx(total_loss(run, later.reported) / 6)


@pytest.mark.parametrize(
    ("name", "more"), [("xor", {"hidden": 4}), ("circles", {"hidden": 4}), ("spiral", {"hidden": "8,8", "points": 500})]
)
def test_the_defaults_solve_it_for_nine_seeds_of_ten(name, more):
    runs = [built_in(name, seed=seed, **NETWORK_DEFAULTS, **more) for seed in range(10)]
    assert sum(run.train(1000, until_converged=True).judge().total == 0 for run in runs) >= 9


def test_init_goes_layer_by_layer_in_the_datas_own_units():
    model = Perceptron(0, hidden=2, init=range(1, 10)).fit([[0, 5], [10, 7]], [0, 1])
    assert model.layers_[0]["weights"] == pytest.approx(np.array([[1, 2], [4, 5]]))
    assert [model.layers_[0]["bias"], model.layers_[1]["bias"]] == [pytest.approx([3, 6]), 9]
    assert model.decision_function([[-1, -1]]) == pytest.approx(8 * np.tanh(-3) + 9)
    with pytest.raises(InputError, match="init needs 9 weights"):
        Perceptron(hidden=2, init=[1, 2, 3]).fit([[0, 5], [10, 7]], [0, 1])
    with pytest.raises(InputError, match="logistic, not pocket"):
        Perceptron(hidden=2, rule="pocket").fit([[0, 5], [10, 7]], [0, 1])


def test_the_held_out_loss():
    run = built_in("moons", hidden=3, test=0.3, seed=1).train(2)
    sums = run.learner.sums(run.reported, run.problem.test_x)[0]
    assert run.counts["test_loss"][-1, 0] == pytest.approx(
        np.log1p(np.exp(-sums * (2 * run.problem.test_y - 1))).mean()
    )


def test_checkpoints_are_thinned_and_every_epoch_is_still_there(monkeypatch):
    start = built_in("moons", hidden=3, noise=0.1, points=30, seed=1)
    monkeypatch.setattr(history, "CHECKPOINT_BYTES", 5000)
    run = start
    for _ in range(300):
        run = run.train(100)
    assert run.history.checkpoints.rows.nbytes < 6000
    assert essence(run.at(7777)) == essence(start.train(7777))


def test_fitting_a_network_leaves_the_programs_threads_as_they_were():
    model, x, y = Perceptron(2, hidden=3, seed=1), [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    model.fit(x, y)
    with threadpool_limits(2, "blas"):
        before = threadpool_info()
        model.fit(x, y)
        assert threadpool_info() == before
