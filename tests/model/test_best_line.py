"""The best line, against scikit-learn's support vector machine and by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC

from perceptron_tui.model.analysis.best_line import best_line


def test_li_hangs_example():
    best = best_line(np.array([[3.0, 3], [4, 3], [1, 1]]), np.array([True, True, False]), bias=True)
    assert best.weights == pytest.approx([0.5, 0.5, -2])
    assert (best.margin, best.support) == (pytest.approx(2**0.5), (0, 2))


def test_through_the_origin():
    best = best_line(np.array([[3.0, 4], [-30, -10]]), np.array([True, False]), bias=False)
    assert (best.margin, best.support) == (pytest.approx(5), (0,))
    assert best.weights == pytest.approx([3 / 25, 4 / 25, 0])


@given(st.integers(0, 10**6), st.integers(1, 6), st.integers(4, 200))
def test_it_is_the_hard_margin_machine(seed, inputs, count):
    rng = np.random.default_rng(seed)
    x, normal = rng.uniform(-1, 1, (count, inputs)), rng.normal(size=inputs)
    positive = x @ normal > np.median(x @ normal)
    x[positive] += 0.1 * normal / np.linalg.norm(normal)
    machine, best = SVC(kernel="linear", C=1e6, tol=1e-8).fit(x, positive), best_line(x, positive, bias=True)
    assert best.margin == pytest.approx(1 / np.linalg.norm(machine.coef_), rel=1e-3)
    assert set(machine.support_) <= set(best.support)
