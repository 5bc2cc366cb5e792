"""`sample_weight` and `predict_proba`, against scikit-learn's own learners and inside its tools."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import clone
from sklearn.datasets import load_iris, make_moons
from sklearn.ensemble import AdaBoostClassifier, VotingClassifier
from sklearn.exceptions import NotFittedError, UnsetMetadataPassedError
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.class_weight import compute_sample_weight

from perceptron_tui.model import InputError, Perceptron, Settings
from perceptron_tui.model.learning.evaluate import scores
from perceptron_tui.model.learning.learner import Points
from perceptron_tui.model.runs.start import learner_of
from runs import compiled, uncompiled

X, AND = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1]
PLAIN = {"scale": "none", "order": "given", "init": "zeros", "activation": "step", "tie": "mistake"}
LOOPS = [
    {"rule": "classic"},
    {"rule": "logistic", "l2": 0.1, "l1": 0.01, "momentum": 0.5},
    {"rule": "classic", "multiclass": "argmax"},
    {"rule": "logistic", "multiclass": "argmax"},
    {"rule": "classic", "kernel": "rbf:1"},
    {"hidden": 3, "init": "random"},
]
OTHERS = [{"rule": "pocket"}, {"rule": "steady", "balance": True}, {"order": "random-mistake"}, {"batch": 7}]


def overlapping(classes, rows=60):
    """With classes of unequal size, and a weight for each row."""
    rng = np.random.default_rng(classes)
    x = rng.normal(size=(rows, 3))
    y = (x @ rng.normal(size=(3, classes)) + rng.gumbel(size=(rows, classes)) + np.arange(classes)).argmax(axis=1)
    return x, y, rng.uniform(0.1, 3, rows)


def sgd(loss, **options):
    options = {"penalty": None, **options}
    return SGDClassifier(loss, learning_rate="constant", eta0=0.05, max_iter=5, tol=None, shuffle=False, **options)


def assert_same_weights(ours, theirs):
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=1e-12)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-12)


# Sample weights


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("rule", "loss"), [("classic", "perceptron"), ("logistic", "log_loss"), ("adaline", "squared_error")]
)
@pytest.mark.parametrize("l2", [0, 0.1])
def test_weighted_updates_are_sgd_classifiers(classes, rule, loss, l2):
    x, y, weights = overlapping(classes)
    ours, theirs = Perceptron(5, rule=rule, rate=0.05, l2=l2, **PLAIN), sgd(loss, penalty="l2", alpha=l2)
    assert_same_weights(ours.fit(x, y, weights), theirs.fit(x, y, sample_weight=weights))
    ours, theirs = clone(ours), clone(theirs)
    for part, given in (slice(30), weights[:30]), (slice(30, 40), None), (slice(40, 41), [9]):
        for model in ours, theirs:
            model.partial_fit(x[part], y[part], classes=np.arange(classes), sample_weight=given)
        assert_same_weights(ours, theirs)


@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
@pytest.mark.parametrize("classes", [2, 3])
def test_a_weighted_network_and_its_probabilities_are_mlp_classifiers(classes):
    """That divides a batch's update by the sum of its weights."""
    x, y, weights = overlapping(classes)
    ours = Perceptron(0, hidden=4, batch="all", rate=0.5 / weights.sum(), scale="none", seed=1).fit(x, y)
    theirs = MLPClassifier((4,), "tanh", solver="sgd", alpha=0, momentum=0, learning_rate_init=0.5)
    theirs.partial_fit(x, y, classes=range(classes))  # which makes the arrays that are overwritten next
    for layer, coef, intercept in zip(ours.layers_, theirs.coefs_, theirs.intercepts_, strict=True):
        coef[:], intercept[:] = layer["weights"].T, layer["bias"]
    for _ in range(10):
        theirs.partial_fit(x, y, sample_weight=weights)
    ours.set_params(epochs=10).fit(x, y, weights)
    np.testing.assert_allclose(ours.predict_proba(x), theirs.predict_proba(x), atol=1e-12)


@pytest.mark.parametrize("options", LOOPS)
def test_in_one_batch_a_whole_weight_is_so_many_copies_of_the_row(options):
    x, y, _ = overlapping(3)
    copies = np.arange(len(y)) % 4
    model = Perceptron(5, batch="all", seed=1, **PLAIN | options | {"l1": 0, "l2": 0})
    repeated = model.fit(x.repeat(copies, axis=0), y.repeat(copies)).decision_function(x)
    np.testing.assert_allclose(model.fit(x, y, copies).decision_function(x), repeated, atol=1e-12)
    assert not np.allclose(model.fit(x, y).decision_function(x), repeated)


@pytest.mark.parametrize("options", LOOPS + OTHERS)
def test_a_row_of_weight_0_is_as_if_it_were_not_there(options):
    x, y, weights = overlapping(3)
    used = np.arange(len(y)) % 3 > 0
    x[~used] *= 1000
    with_zeros = Perceptron(5, seed=1, **options).fit(x, y, weights * used)
    without = Perceptron(5, seed=1, **options).fit(x[used], y[used], weights[used])
    assert with_zeros.updates_ == without.updates_
    assert (with_zeros.decision_function(x) == without.decision_function(x)).all()


@pytest.mark.parametrize("options", [*LOOPS, {"rule": "pocket"}])
def test_compiled_loops_give_the_same_bits(options):
    x, y, weights = overlapping(3)
    found = []
    for way in compiled, uncompiled:
        with way():
            found.append(Perceptron(3, seed=1, **options).fit(x, y, weights).decision_function(x).tolist())
    assert found[0] == found[1]


@pytest.mark.parametrize(("weight", "converges"), [(0, True), (1e-9, False)])
def test_a_contradiction_of_weight_0_lets_it_converge(weight, converges):
    x, y, weights = [*X, [1, 1]], [*AND, 0], [1, 1, 1, 1, weight]
    model = Perceptron(20, textbook=True).fit(x, y, weights)
    assert (model.converged_, model.updates_[-1] == 0) == (converges, converges)
    model.partial_fit(x, y, sample_weight=weights)
    assert (model.converged_, model.updates_[-1] == 0) == (converges, converges)


def test_a_kernel_keeps_a_column_for_a_row_of_weight_0():
    model = Perceptron(20, textbook=True, kernel="linear")
    alphas, coefficients = model.fit(X, AND).alphas_[0].tolist(), model.dual_coef_[0].tolist()
    model.fit([[5, 5], *X], [0, *AND], [0, 2, 2, 2, 2])
    assert model.alphas_.tolist() == [[0, *alphas]]
    assert (model.dual_coef_ / 2).tolist() == [[0, *coefficients]]
    assert model.fit(X, AND).alphas_.tolist() == [alphas]


def test_a_class_of_weight_0_is_still_a_class():
    x, y = load_iris(return_X_y=True)
    model = Perceptron(rule="logistic", seed=1).fit(x, y, y > 0)
    assert model.classes_.tolist() == [0, 1, 2]
    assert model.predict_proba(x).shape == (150, 3)
    assert model.score(x, y, y > 0) > 0.9


@pytest.mark.parametrize("size", [1e-30, 1 / 60, 1, 1e30])
@pytest.mark.parametrize("options", [{}, {"rule": "pocket"}, {"multiclass": "argmax"}, {"kernel": "poly:2"}])
def test_from_zeros_the_size_of_equal_weights_changes_no_guess(size, options):
    x, y, _ = overlapping(3)
    plain, weighted = (Perceptron(3, init="zeros", seed=1, **options).fit(x, y, given) for given in (None, size))
    assert weighted.updates_ == plain.updates_
    assert (weighted.predict(x) == plain.predict(x)).all()


@pytest.mark.parametrize(("weights", "guess"), [(None, 0), ([1, 1, 1.5, 1], 0), ([1, 1, 2.5, 1], 1)])
def test_the_pocket_keeps_the_least_weight_of_mistakes(weights, guess):
    model = Perceptron(rule="pocket", seed=1).fit([[0], [0], [0], [1]], [0, 0, 1, 1], weights)
    assert model.predict([[0], [1]]).tolist() == [guess, 1]


def test_the_loss_is_a_weighted_mean():
    x, y, weights = overlapping(2)
    learner, points = learner_of(Settings(rule="logistic"), x, 2).weighted(Points.of(x, y.astype(np.int8)), weights)
    expected = log_loss(y, 1 / (1 + np.exp(-x.sum(axis=1))), sample_weight=weights)
    assert scores(learner, np.array([[[1.0, 1, 1, 0]]]), points).loss.item() == pytest.approx(expected)


@pytest.mark.parametrize("method", ["fit", "partial_fit", "score"])
@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, 1], "each of the 4 rows"),
        ([2], "each of the 4 rows"),
        (np.ones((4, 2)), "each of the 4 rows"),
        ([1, -1, 1, 1], r"sample_weight\[1\] is -1"),
        ([1, 1, np.nan, 1], r"sample_weight\[2\] is nan"),
        ([1, 1, 1, np.inf], r"sample_weight\[3\] is inf"),
        ([0, 0, 0, 0], "zero for every row"),
        ("balanced", "must be numbers"),
    ],
)
def test_bad_weights_name_their_cause(method, weights, message):
    with pytest.raises(InputError, match=message):
        getattr(Perceptron(1).fit(X, AND), method)(X, AND, sample_weight=weights)


# Where the manual says that it is like scikit-learn, and where not


def test_balance_is_sgd_classifiers_only_for_two_classes():
    ours, theirs = Perceptron(5, rule="logistic", rate=0.05, balance=True, **PLAIN), sgd("log_loss")
    balanced = sgd("log_loss", class_weight="balanced")
    x, y, weights = overlapping(2)
    assert_same_weights(ours.fit(x, y, weights), balanced.fit(x, y, sample_weight=weights))
    x, y, _ = overlapping(3)
    assert not np.allclose(ours.fit(x, y).coef_, balanced.fit(x, y).coef_, atol=0.01)
    assert_same_weights(ours, theirs.fit(x, y, sample_weight=compute_sample_weight("balanced", y)))


def test_l1_leaves_fewer_zeros_than_sgd_classifier():
    x, y, _ = overlapping(2)
    x = np.hstack([x, np.random.default_rng(0).normal(size=(len(y), 20))])
    ours = Perceptron(5, rule="logistic", rate=0.05, l1=0.1, **PLAIN).fit(x, y)
    assert np.count_nonzero(ours.coef_) > np.count_nonzero(sgd("log_loss", penalty="l1", alpha=0.1).fit(x, y).coef_)


# Probabilities


@pytest.mark.parametrize("classes", [2, 3])
def test_probabilities_are_sgd_classifiers(classes):
    x, y, _ = overlapping(classes)
    ours = Perceptron(5, rule="logistic", rate=0.05, **PLAIN).fit(x, y)
    np.testing.assert_allclose(ours.predict_proba(x), sgd("log_loss").fit(x, y).predict_proba(x), atol=1e-12)


def test_softmax_reaches_weighted_logistic_regression():
    x, y, weights = overlapping(3)
    ours = Perceptron(1000, rule="logistic", multiclass="argmax", batch="all", rate=0.02, seed=1).fit(x, y, weights)
    theirs = LogisticRegression(C=np.inf, tol=1e-10).fit(x, y, weights)
    np.testing.assert_allclose(ours.predict_proba(x), theirs.predict_proba(x), atol=1e-4)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("options", [{}, {"multiclass": "argmax"}, {"kernel": "rbf:1"}, {"hidden": 3}])
def test_probabilities_add_up_to_1_and_agree_with_predict(classes, options):
    x, y, _ = overlapping(classes)
    model = Perceptron(5, rule="logistic", seed=1, **options).fit(x, np.array(["z", "a", "m"])[y])
    assert (model.classes_[model.predict_proba(x).argmax(axis=1)] == model.predict(x)).all()
    np.testing.assert_allclose(model.predict_proba(x * 1e12).sum(axis=1), 1)
    assert model.predict_proba(x[:0]).shape == (0, classes)
    assert (pickle.loads(pickle.dumps(model.predict_proba))(x) == model.predict_proba(x)).all()
    with pytest.raises(InputError, match=r"X\[0, 1\] is nan"):
        model.predict_proba([[0, np.nan, 0]])


def test_a_point_far_from_every_class_goes_to_the_nearest():
    model = Perceptron(0, rule="logistic", init=[-3, 0, -1, 0, -2, 0]).fit([[0], [1], [2]], [0, 1, 2])
    assert model.predict_proba([[1e4]]).tolist() == [[0, 1, 0]]


def test_a_lone_class_is_certain():
    assert Perceptron(rule="logistic").fit(X, [1] * 4).predict_proba(X).tolist() == [[1]] * 4


@pytest.mark.parametrize(
    ("options", "has"),
    [
        *(({"rule": rule}, False) for rule in (None, "classic", "pocket", "averaged", "steady", "margin", "adaline")),
        ({"multiclass": "argmax"}, False),
        ({"hidden": ()}, False),
        ({"rule": "Logistic"}, True),
        ({"rule": "logistic", "textbook": True}, True),
        ({"hidden": (2, 2), "textbook": True}, True),
    ],
)
def test_only_a_model_with_probabilities_has_the_method(options, has):
    model = Perceptron(1, **options)
    assert hasattr(model, "predict_proba") == hasattr(model.fit(X, AND), "predict_proba") == has


def test_asking_for_probabilities_that_are_not_there():
    assert not hasattr(Perceptron(rule="nonsense"), "predict_proba")
    with pytest.raises(AttributeError, match="needs rule='logistic' or hidden"):
        Perceptron().fit(X, AND).set_params(rule="logistic").predict_proba(X)
    with pytest.raises(NotFittedError):
        Perceptron(rule="logistic").predict_proba(X)


# Inside scikit-learn's tools


@pytest.mark.parametrize("classes", [2, 3])
def test_log_loss_scoring_and_soft_voting(classes):
    x, y, _ = overlapping(classes, rows=200)
    ours = Perceptron(rule="logistic", seed=1)
    voting = VotingClassifier([("flat", ours), ("network", Perceptron(5, hidden=3, seed=1))], voting="soft")
    peer = cross_val_score(LogisticRegression(), x, y, scoring="neg_log_loss").mean()
    for model in ours, voting:
        assert cross_val_score(model, x, y, scoring="neg_log_loss").mean() > peer - 0.05


def boosted(model, x, y):
    return AdaBoostClassifier(model, n_estimators=30, random_state=0).fit(x, y).score(x, y)


@pytest.mark.parametrize("options", [{"init": "zeros"}, {"rule": "logistic", "rate": 0.005 * 150}])
def test_adaboost_does_about_as_well_as_with_sgd_classifier(options):
    x, y = load_iris(return_X_y=True)
    x = StandardScaler().fit_transform(x)
    assert boosted(Perceptron(**options), x, y) > boosted(SGDClassifier("log_loss"), x, y) - 0.04


def test_adaboost_makes_a_curve_from_pockets():
    x, y = make_moons(200, noise=0.1, random_state=0)
    pocket = Perceptron(5, rule="pocket", init="zeros", random_state=0)
    assert pocket.fit(x, y).score(x, y) < 0.92 < 0.99 < boosted(pocket, x, y)


def test_metadata_routing():
    x, y, weights = overlapping(2)
    direct = Perceptron(5, seed=1, scale="none").fit(StandardScaler().fit_transform(x), y, weights)
    with sklearn.config_context(enable_metadata_routing=True):
        scaler, model = StandardScaler().set_fit_request(sample_weight=False), clone(direct)
        pipeline = make_pipeline(scaler, model).fit(x, y)
        assert pipeline.score(x, y) == model.score(scaler.transform(x), y)
        with pytest.raises(UnsetMetadataPassedError, match=r"Perceptron\.set_fit_request"):
            pipeline.fit(x, y, sample_weight=weights)

        model.set_fit_request(sample_weight=True).set_score_request(sample_weight=True)
        search = GridSearchCV(pickle.loads(pickle.dumps(pipeline)), {"perceptron__epochs": [5]})
        best = search.fit(x, y, sample_weight=weights).best_estimator_
        assert_same_weights(best[-1], direct)
        assert best.score(x, y, sample_weight=weights) == direct.score(scaler.transform(x), y, weights)
        assert model.set_partial_fit_request(sample_weight="w").get_metadata_routing().consumes("partial_fit", ["w"])


def test_scikit_learn_is_not_needed():
    code = f"""
import sys
sys.modules["sklearn"] = None
from perceptron_tui.model import Perceptron
Perceptron(2, rule="logistic").fit({X}, {AND}, [1, 2, 0, 1]).predict_proba({X})"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


# DataFrames


@pytest.mark.parametrize("name", ["height", 7])
@pytest.mark.parametrize(
    "column",
    [
        [1, 2, np.nan, 4],
        [1, 2, np.inf, 4],
        [1, 2, "tall", 4],
        [1, 2, 3j, 4],
        pd.array([1, 2, None, 4], "Int64"),
        pd.Categorical(list("abab")),
        pd.date_range("2020-01-01", periods=4),
    ],
)
def test_an_error_about_a_data_frame_names_the_column(name, column):
    good = pd.DataFrame({"age": [1, 2, 3, 4], name: [1, 2, 3, 4], "width": [0.5, 1, 2, 3]})
    bad = good.copy()
    bad[name] = column
    model = Perceptron(1, rule="logistic").fit(good, AND)
    for method in model.fit, model.partial_fit, model.score, model.trace:
        with pytest.raises(InputError, match=f"in column {name!r}"):
            method(bad, AND)
    for method in model.predict, model.predict_proba, model.decision_function:
        with pytest.raises(InputError, match=f"in column {name!r}"):
            method(bad)
