import pickle
import subprocess
import sys

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from perceptron_tui.model import InputError, Perceptron

X, AND = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1]


@pytest.mark.parametrize("labels", [AND, [-1, -1, -1, 1], ["no", "no", "no", "yes"], [False, False, False, True]])
def test_any_two_labels(labels):
    model = Perceptron(epochs=10, textbook=True).fit(X, labels)
    assert (model.coef_.tolist(), model.intercept_.tolist()) == ([[3, 2]], [-4])
    assert model.updates_ == [2, 3, 3, 2, 2, 3, 2, 1, 0, 0]
    assert model.predict(X).tolist() == labels
    assert (model.score(X, labels), model.converged_) == (1, True)


def test_what_is_given_beside_textbook_wins():
    model = Perceptron(textbook=True, activation="sign", tie="negative").fit(X, AND)
    assert model.coef_.tolist() == [[4, 2]]


@pytest.mark.parametrize(("tie", "guess"), [("negative", 0), ("mistake", 0), ("positive", 1)])
def test_a_tie_in_predict(tie, guess):
    model = Perceptron(epochs=0, init=[0.1, 0.2, -0.3], tie=tie).fit(X, AND)
    assert model.predict([[1, 1]]).tolist() == [guess]


def test_one_class_is_accepted():
    assert Perceptron(rate=1).fit(X, [1] * 4).score(X, [1] * 4) == 1


def test_the_seed_is_random_unless_given():
    first = Perceptron(epochs=0, init="random").fit(X, AND)
    assert first.coef_.tolist() != Perceptron(epochs=0, init="random").fit(X, AND).coef_.tolist()
    assert first.coef_.tolist() == Perceptron(epochs=0, init="random", seed=first.seed_).fit(X, AND).coef_.tolist()


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (lambda: Perceptron().fit([[1, np.nan]], [1]), r"X\[0, 1\] is nan"),
        (lambda: Perceptron().fit(X, AND).predict([[np.inf, 0]]), r"X\[0, 0\] is inf"),
        (lambda: Perceptron().fit([1, 2], [0, 1]), "a row for each point"),
        (lambda: Perceptron().fit(X, [0, 1]), "each of the 4 rows"),
        (lambda: Perceptron().fit(X, [0, 1, np.nan, 0]), "missing labels"),
        (lambda: Perceptron().fit(np.eye(101), range(101)), "over the limit of 100"),
        (lambda: Perceptron().fit(X, AND).predict([[1]]), "1 features"),
        (lambda: Perceptron().fit(np.zeros((0, 2)), []), "no rows"),
        (lambda: Perceptron().partial_fit(X, AND), "classes must be passed"),
        (lambda: Perceptron().predict(X), "not fitted"),
        (lambda: Perceptron(rate=0).fit(X, AND), "rate must be a number above 0"),
        (lambda: Perceptron(epochs=1.5).fit(X, AND), "epochs must be a whole number"),
        (lambda: Perceptron(rate=1e308).fit(X, AND), "overflowed"),
        (lambda: Perceptron().set_params(speed=1), "no 'speed'"),
    ],
)
def test_bad_input_names_its_cause(job, message):
    with pytest.raises(InputError, match=message):
        job()


def test_it_works_inside_scikit_learn():
    x, y = load_iris(return_X_y=True)
    pipeline = make_pipeline(StandardScaler(), Perceptron(seed=1, order="shuffle", rule="averaged"))
    assert GridSearchCV(pipeline, {"perceptron__rate": [0.01, 0.1]}).fit(x, y).best_score_ > 0.85
    assert clone(Perceptron(textbook=True, rate=2)).get_params()["rate"] == 2


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("options", [{}, {"rule": "logistic"}, {"hidden": 4}])
def test_it_passes_scikit_learns_own_checks(options):
    reason = "as for SGDClassifier, one update of twice the size is not two updates in a shuffled order"
    expected = {f"check_sample_weight_equivalence_on_{kind}_data": reason for kind in ("dense", "sparse")}
    results = check_estimator(Perceptron(**options), expected_failed_checks=expected, on_fail=None)
    assert len(results) > 40
    assert [(each["check_name"], each["exception"]) for each in results if each["status"] == "failed"] == []


def overlapping(seed):
    """Columns of very different sizes, a rare class, and sorted rows."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(600, 6))
    y = x @ rng.normal(size=6) + rng.logistic(size=600) > 1
    return (x * 10.0 ** np.arange(6) + 50)[np.argsort(y)], np.sort(y)


@pytest.mark.parametrize(
    ("x", "y"), [load_wine(return_X_y=True), load_breast_cancer(return_X_y=True), *map(overlapping, range(3))]
)
def test_the_default_comes_near_logistic_regression_for_every_seed(x, y):
    peer = make_pipeline(StandardScaler(), LogisticRegression()).fit(x, y).score(x, y)
    assert min(Perceptron(seed=seed).fit(x, y).score(x, y) for seed in range(20)) >= peer - 0.025


def test_steady_is_averaged_until_it_has_converged_and_classic_from_then_on():
    def weights(rule, epochs):
        return Perceptron(epochs, textbook=True, rule=rule).fit(X, AND).coef_.tolist()

    assert weights("steady", 8) == weights("averaged", 8) != weights("classic", 8)
    assert weights("steady", 9) == weights("steady", 20) == [[3, 2]]


def test_columns_go_by_name():
    x, y = load_wine(return_X_y=True, as_frame=True)
    model = Perceptron(seed=1).fit(x, y)
    assert model.feature_names_in_.tolist() == x.columns.tolist()
    with pytest.raises(InputError, match="same order"):
        model.score(x[x.columns[::-1]], y)
    assert not hasattr(model.fit(pd.DataFrame(X), AND), "feature_names_in_")


def test_textbook_can_be_undone():
    undone = Perceptron(seed=1, textbook=True).set_params(textbook=False)
    assert undone.fit(X, AND).coef_.tolist() == Perceptron(seed=1).fit(X, AND).coef_.tolist()


def test_partial_fits_add_up_to_a_fit_even_from_a_read_only_file():
    joblib.dump(Perceptron(textbook=True).partial_fit(X, AND, classes=[0, 1]), "model")
    model = joblib.load("model", mmap_mode="r")
    assert model.predict(X).tolist() == [0, 1, 1, 1]
    for _ in range(8):
        model.partial_fit(sparse.csr_array(X[:2]), AND[:2]).partial_fit(X[2:], AND[2:])
    assert (model.coef_.tolist(), model.intercept_.tolist()) == ([[3, 2]], [-4])


def test_it_pickles_and_leaves_its_input_alone():
    x, y = load_iris(return_X_y=True)
    x.flags.writeable = y.flags.writeable = False
    model = Perceptron(scale="standard", features="squares,products,sines,random:3").fit(x, y)
    assert (pickle.loads(pickle.dumps(model)).predict(x) == model.predict(x)).all()


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("from perceptron_tui.model import *", "textual plotext rich numba scipy"),
        (
            "from perceptron_tui.app import main; main(['train', '--seed', '7', '--json'])",
            "textual plotext rich.console numba",
        ),
        ("from perceptron_tui.app import main; main(['--version'])", "numpy textual"),
        ("import perceptron_tui.tui.launch, perceptron_tui.tui.app", "numba scipy pyarrow"),
    ],
)
def test_what_is_not_imported(code, absent):
    check = f"{code}\nimport sys\nassert not sys.modules.keys() & {set(absent.split())}"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
