import contextlib
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris

from perceptron_tui.model import InputError, Settings, example, streams
from perceptron_tui.model.analysis.best_line import best_line
from perceptron_tui.model.analysis.separability import Search
from perceptron_tui.model.data.curve import Curve
from perceptron_tui.model.settings import OPTIONS, next_rate
from runs import built_in, shuffled


def test_the_stream_is_splitmix64(monkeypatch):
    """The published first outputs for the seed 1234567."""
    monkeypatch.setattr(streams, "key", lambda *_: 1234567)
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    for count in 3, 100:
        assert streams.uniform(0, streams.Stream.POINTS, count)[:3].tolist() == [(n >> 11) / 2**53 for n in published]


def test_the_random_streams_are_pinned():
    """A teacher's seed, and every kept run, depends on these."""
    run = built_in(seed=7, noise=0.1, order="shuffle", test=0.2, features="random:2")
    order = shuffled(8, run.learner.key, 3)
    found = {
        "point": run.data.x[0].round(12).tolist(),
        "target": run.data.target(np.array([0.0, 1.0])).round(12).tolist(),
        "start": run.weights[0, :2].round(12).tolist(),
        "order": order,
        "updates": run.train(3).counts.updates[:, 0].tolist(),
        "others": [
            example(n, Settings(seed=7)).x[1, 0].round(12).item() for n in ("blobs", "circles", "moons", "spiral")
        ],
    }
    assert found == {
        "point": [0.218789049136, -0.181641002791],
        "target": [1.748994887561, 5.731045684794],
        "start": [-0.254599004941, -0.100985089322],
        "order": [4, 7, 2, 0, 5, 1, 6, 3],
        "updates": [41.0, 42.0, 26.0],
        "others": [-0.315335892907, -0.720770608517, 0.33047983289, 0.117497073735],
    }


@given(st.integers(0, 2**63 - 1), st.integers(2, 30))
def test_the_default_example_has_both_classes_either_side_of_its_target(seed, points):
    data = example("line", Settings(seed=seed, points=points))
    assert set(data.y.tolist()) == {0, 1}
    assert abs(data.x).max() <= 1
    assert (data.y == (data.x[:, 1] > data.target(data.x[:, 0]))).all()
    assert Curve.parse(data.target.text)(data.x[:, 0]).tolist() == data.target(data.x[:, 0]).tolist()


def test_each_stream_is_its_own():
    plain, other = built_in(), built_in(noise=0.2, order="shuffle")
    assert (plain.data.x == other.data.x).all()
    assert (plain.data.y != other.data.y).sum() == 30
    assert plain.weights.tolist() == other.weights.tolist() == built_in(points=9).weights.tolist()


def test_iris_is_fishers():
    data, theirs = example("iris", Settings()), load_iris()
    assert (data.x.tolist(), data.y.tolist()) == (theirs.data.tolist(), theirs.target.tolist())


@pytest.mark.parametrize(
    ("text", "at_half"),
    [
        ("2x+1.5", 2.5), ("y = -0.5*x", -0.25), ("x^2-0.5", -0.25), ("sin(3x)/2", math.sin(1.5) / 2), ("0.2", 0.2),
        ("-x^2", -0.25), ("2^-x", 2**-0.5), ("2^3^2", 512), ("1-2-3", -4), ("8/2/2", 2), ("2(x+1)(x-1)", -1.5),
        ("Y=X**2", 0.25), ("1e-1x", 0.05), ("2exp(x)", 2 * math.exp(0.5)), ("xsin(pi x)", 0.5), ("x² − 1", -0.75),
    ],
)  # fmt: skip
def test_targets(text, at_half):
    assert Curve.parse(text)(np.array([0.5])).tolist() == [pytest.approx(at_half)]


@pytest.mark.parametrize("text", ["", "2x+", "(x", "x)", "x = 0.3", "__import__('os')", "1 2", "x.real", "(" * 199])
def test_what_is_no_target(text):
    with pytest.raises(InputError, match="the target"):
        Curve.parse(text)


@given(st.one_of(st.text(), st.text("x0123456789.e+-*/^() sincoqrtp=y", max_size=250)))
def test_any_text_is_a_curve_or_a_clear_error(text):
    with contextlib.suppress(InputError):
        assert Curve.parse(text)(np.linspace(-1, 1, 5)).shape == (5,)


@given(
    st.recursive(
        st.sampled_from(["x", "2", "0.5", "3"]),
        lambda inner: st.one_of(
            st.tuples(inner, st.sampled_from("+-*/"), inner).map("".join),
            *(inner.map(form.format) for form in ("({})", "sin({})", "-{}", "({})^2")),
        ),
        max_leaves=8,
    )
)
def test_targets_mean_what_python_would(text):
    with contextlib.suppress(ZeroDivisionError):
        expected = eval(text.replace("^", "**"), {"x": 0.7, "sin": math.sin})
        assert Curve.parse(text)(np.array([0.7]))[0] == pytest.approx(expected)


@given(st.sampled_from(list(OPTIONS)), st.one_of(st.text(), st.floats().map(str), st.integers().map(str)))
def test_a_setting_is_refused_or_can_be_typed_again(name, text):
    with contextlib.suppress(InputError):
        settings = Settings(**{name: text})
        assert Settings(**{name: settings.text(name)}) == settings


def test_the_rate_goes_through_1_2_5():
    assert [next_rate(rate, True) for rate in (0.005, 0.01, 0.02, 0.03)] == [0.01, 0.02, 0.05, 0.05]
    assert [next_rate(rate, False) for rate in (1, 0.03, 1e-9)] == [0.5, 0.02, 1e-9]


@pytest.mark.parametrize("settings", [{}, {"target": "3x"}, {"inputs": 10}])
def test_a_gap_is_room_between_the_classes(settings):
    data = example("line", Settings(gap=0.3, points=2000, seed=1, **settings))
    assert 0.3 <= 2 * best_line(data.x, data.y == 1, bias=True).margin < 0.33
    data = example("line", Settings(gap=-0.3, points=2000, seed=1, **settings))
    assert Search().decide(data.x, data.y == 1, bias=True).separable is False


def test_haykins_moons():
    data = example("moons", Settings(gap=-4, points=4000, seed=1))
    radii = np.hypot(*(data.x - np.where(data.y[:, None], [0, 0], [10, 4])).T)
    assert (radii.min(), radii.max()) == pytest.approx((7, 13), abs=0.01)
    assert (data.x[data.y == 1, 1].min(), data.x[data.y == 0, 1].max()) == pytest.approx((0, 4), abs=0.05)


def test_more_classes_and_inputs():
    clean, noisy = (example("blobs", Settings(classes=30, inputs=5, points=300, noise=p)) for p in (0, 0.2))
    assert (clean.x.shape, set(np.bincount(clean.y)), len(set(clean.classes))) == ((300, 5), {10}, 30)
    assert (clean.y != noisy.y).sum() == 60
    assert len(set((noisy.y - clean.y) % 30)) > 15


def test_quadrants_are_xor():
    data = example("quadrants", Settings())
    assert (((data.x[:, 0] > 0) != (data.x[:, 1] > 0)) == data.y).all()


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("digits", {"classes": 11}, "at most 10"),
        ("digits", {"points": 5}, "one for each class"),
        ("line", {"inputs": 3, "target": "x"}, "two inputs"),
        ("line", {"inputs": 5000, "points": 10**6}, "over the limit"),
    ],
)
def test_shapes_that_cannot_be(name, settings, cause):
    with pytest.raises(InputError, match=cause):
        example(name, Settings(**settings))
