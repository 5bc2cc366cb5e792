import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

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


def test_no_points_and_one_class_are_accepted():
    assert Perceptron(epochs=2).fit(np.zeros((0, 2)), []).updates_ == [0, 0]
    assert Perceptron(rate=1).fit(X, [1] * 4).score(X, [1] * 4) == 1


def test_the_seed_is_random_unless_given():
    first = Perceptron(epochs=0).fit(X, AND)
    assert first.coef_.tolist() != Perceptron(epochs=0).fit(X, AND).coef_.tolist()
    assert first.coef_.tolist() == Perceptron(epochs=0, seed=first.seed_).fit(X, AND).coef_.tolist()


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (lambda: Perceptron().fit([[1, np.nan]], [1]), r"X\[0, 1\] is nan"),
        (lambda: Perceptron().fit(X, AND).predict([[np.inf, 0]]), r"X\[0, 0\] is inf"),
        (lambda: Perceptron().fit([1, 2], [0, 1]), "a row for each point"),
        (lambda: Perceptron().fit(X, [0, 1]), "each of the 4 rows"),
        (lambda: Perceptron().fit(X, [0, 1, np.nan, 0]), "missing labels"),
        (lambda: Perceptron().fit(np.eye(101), range(101)), "over the limit of 100"),
        (lambda: Perceptron().fit(X, AND).predict([[1]]), "1 columns"),
        (lambda: Perceptron().predict(X), "not fitted"),
        (lambda: Perceptron(rate=0).fit(X, AND), "rate must be a number above 0"),
        (lambda: Perceptron(epochs=1.5).fit(X, AND), "epochs must be a whole number"),
        (lambda: Perceptron(rate=1e308).fit(X, AND), "overflowed"),
        (lambda: Perceptron(speed=1), "no 'speed'"),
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


def test_it_pickles_and_leaves_its_input_alone():
    x, y = load_iris(return_X_y=True)
    x.flags.writeable = y.flags.writeable = False
    model = Perceptron(scale="standard", features="squares,products,sines,random:3").fit(x, y)
    assert (pickle.loads(pickle.dumps(model)).predict(x) == model.predict(x)).all()


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("from perceptron_tui.model import *", "textual plotext rich numba scipy"),
        ("from perceptron_tui.app import main; main(['train', '--seed', '7', '--json'])", "textual plotext rich numba"),
        ("from perceptron_tui.app import main; main(['--version'])", "numpy textual"),
        ("import perceptron_tui.tui.launch, perceptron_tui.tui.app", "numba scipy pyarrow"),
    ],
)
def test_what_is_not_imported(code, absent):
    check = f"{code}\nimport sys\nassert not sys.modules.keys() & {set(absent.split())}"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
