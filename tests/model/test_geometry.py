import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_tui.model.analysis.geometry import Span, clip_line, contour, stretch

UNIT = Span(-1.0, 1.0)
VALUES = st.floats(-1e100, 1e100)


@pytest.mark.parametrize(
    ("weights", "ends"),
    [
        ((2, 0, -1), {(0.5, -1), (0.5, 1)}),
        ((0, 4, 1), {(-1, -0.25), (1, -0.25)}),
        ((1, -1, 0), {(-1, -1), (1, 1)}),
        ((1, 0, -1), {(1, -1), (1, 1)}),
        ((1, 1, 5), set()),
        ((0, 0, 0), set()),
        ((0, 0, 1), set()),
    ],
)
def test_lines_that_are_vertical_flat_out_of_view_or_absent(weights, ends):
    assert set(clip_line(*weights, UNIT, UNIT)) == ends


@given(VALUES, VALUES, VALUES)
def test_the_ends_lie_on_the_line_and_in_the_box(a, b, c):
    for x, y in clip_line(a, b, c, UNIT, UNIT):
        assert max(abs(x), abs(y)) == 1
        assert abs(a * x + b * y + c) <= 1e-12 * (abs(a) + abs(b) + abs(c)) + 1e-300


@given(VALUES, VALUES, st.integers(0, 11))
def test_a_span_holds_its_values_and_has_distinct_ticks(a, b, most):
    span = Span.around(min(a, b), max(a, b))
    assert span.low - 1e-3 * span.width <= min(a, b) <= max(a, b) <= span.high + 1e-3 * span.width
    ticks = span.ticks(most)
    assert 2 <= len(set(ticks.values())) == len(ticks)
    assert all(abs(float(label) - place) <= 1e-3 * span.width for place, label in ticks.items())


def test_ticks_are_round():
    assert list(UNIT.ticks(5).values()) == ["-1", "-0.5", "0", "0.5", "1"]
    assert list(Span.around(2700, 6300).ticks(5).values()) == ["3000", "4000", "5000", "6000"]


def test_a_contour_follows_a_circle():
    xs, ys = np.meshgrid(UNIT.spaced(30), UNIT.spaced(30))
    x, y = contour(stretch((xs - 0.2) ** 2 + ys**2 - 0.25, 120, 160)[None], UNIT, UNIT)
    assert len(x) > 100
    assert np.hypot(x - 0.2, y) == pytest.approx(0.5, abs=0.015)
