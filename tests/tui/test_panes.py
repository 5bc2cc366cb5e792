"""What the panes show."""

import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyboard import App
from perceptron_tui.model.analysis.outcome import confusion
from perceptron_tui.tui.step.arithmetic import Sum
from runs import noisy


def places(app, marks):
    """Where these characters stand in the scatter, in the data's units."""
    chart, lines = app.scatter, app.plotted.split("\n")
    found = [chart.centres(m.start(), y) for y, line in enumerate(lines) for m in re.finditer(f"[{marks}]", line)]
    return np.array(found).reshape(-1, 2)


@pytest.mark.parametrize(
    ("init", "equation"),
    [("2,0,-1", "x1 = 0.5"), ("0,4,1", "x2 = -0.25"), ("-1,2,-0.5", "x2 = 0.5 x1 + 0.25"), ("3,1,0", "x2 = -3 x1")],
)
def test_the_line_is_where_the_weights_say(init, equation):
    app = App(f"empty --init {init} --ascii", (120, 40)).press("c")
    a, b, c = map(float, init.split(","))
    line = places(app, "*")
    assert len(line) > 20
    assert abs(line @ [a, b] + c).max() / np.hypot(a, b) < 0.08
    assert f" {equation} " in app.pane("Weights")


def test_the_distance_view_says_why_untrained_points_stand_in_one_column():
    app = App("iris")
    assert "no line" in app.pane("Points")
    assert "no line" not in app.press("t").pane("Points")


@pytest.mark.parametrize(("init", "words"), [("0,0,0", "no line"), ("0,0,1", "no line"), ("1,1,5", "out of view")])
def test_a_line_that_is_not_there(init, words):
    app = App(f"blobs --init {init} --ascii")
    assert not len(places(app, "*"))
    assert words in app.pane("Points")


def test_weights_that_cancel_on_paper_draw_no_line():
    Path("sum.csv").write_text("0.3,0.3,0\n0.1,0.1,1\n")
    app = App("sum.csv --textbook --no-bias").press("tt")
    assert app.press("t").run.state.weights.any()
    assert app.run.weights.tolist() == [[0, 0, 0]]
    assert "no line" in app.pane("Points")


def test_shape_tells_class_and_error_and_y_points_up():
    app = App("and --init 0,1,-0.5", (120, 40))
    assert places(app, "o").round().tolist() == [[1, 1]]
    assert places(app, "X").round().tolist() == [[0, 1]]
    assert places(app, "x").round().tolist() == [[0, 0], [1, 0]]


def test_a_curved_boundary_and_its_features():
    app = App("circles --features squares --init 0,0,-1,-1,0.3", (120, 40))
    assert np.hypot(*places(app, "\u2801-\u28ff").T) == pytest.approx(0.3**0.5, abs=0.06)
    assert "x1^2" in app.pane("Weights")


def test_a_crowded_cell_tells_its_mix():
    crowds = {0: "0" * 9, 1: "0" * 8 + "1", 2: "01" * 4, 3: "1" * 8 + "0", 4: "1" * 9}
    Path("binned.csv").write_text("".join(f"{x},0,{label}\n" for x, labels in crowds.items() for label in labels))
    for init, marks in ("0,0,-1", "xẍ#ÖO"), ("0,0,1", "XẌ#öo"):
        app = App(f"binned.csv --init {init}")
        assert re.sub(r"[\s()\[\]▸◂▾▴]", "", app.plotted) == marks


def test_the_axes_hold_still():
    for line in "--noise 0.2", "iris":
        app = App(line)
        axes = {
            re.sub(r"┤.*│", "", "".join(re.findall(r".*┤|.*┬.*\n.*", app.press("t").pane("Points")))) for _ in range(9)
        }
        assert len(axes) == 1


def test_many_inputs():
    x, y = noisy(100, 60)
    np.savetxt("wide.csv", np.c_[x, y], delimiter=",", fmt="%.4g")
    app = App("wide.csv --seed 1").press("t")
    assert "scaled" in app.text and "shuffled" in app.text
    assert "distance" in app.pane("Points")
    for row in app.pane("Points").split("\n")[1:-3]:
        left, right = (
            row[1:-1].partition("┤" if "┤" in row else "│")[2].split("│")
            if row.count("│") > 2 + ("┤" not in row)
            else ("", "")
        )
        assert not re.search("[oX]", left) and not re.search("[xO]", right)
    assert re.search(r"x60 .*\n.*bias", app.press("<tab><end>").pane("Weights"))
    assert re.search("↑ x1  → x2.*slice: others at their means", app.press("x").pane("Points"), re.S)
    assert "more)" in app.pane("Step")


def test_the_distance_view_shows_where_a_mistake_was_before_its_update():
    points = App("--lesson 2", (120, 50)).press("vs").pane("Points")
    assert re.search(r"\(  x  \) *│ *:", points)


def test_a_step_shows_its_arithmetic_and_both_lines():
    app = App("--lesson 2", (120, 50)).press("s")
    assert "#1: 12×0.5 + 4×(-1) = 2 → guess +1, target -1" in app.pane("Step")
    assert re.search(r"error -2.*\(0.5, -1\) → \(0.26, -1.08\)", app.pane("Step"))
    assert re.search(r"Σ 2 │─→│ sign │─→ guess \+1", app.pane("Step"))
    app = App("--lesson 2 --ascii", (120, 50)).press("s")
    assert abs(places(app, ":") @ [0.5, -1]).max() < 0.4
    assert abs(places(app, "*") @ [0.26, -1.08]).max() < 0.4


@pytest.mark.parametrize("line", ["--seed 1", "iris --seed 1", "xor --features products --seed 1"])
def test_the_sum_fits_on_one_line_at_80_columns_and_adds_up(line):
    app = App(line)
    for _ in range(150):
        terms, total = re.search(r"#\d+: (.*) = (\S+) ", app.press("s").pane("Step")).groups()
        assert eval(re.sub(r"\(\d+ more\)", "", terms).replace("×", "*")) == pytest.approx(float(total), rel=0.006)


@given(
    st.lists(st.tuples(*[st.floats(-1e6, 1e6).map(lambda v: round(v, 7))] * 2), min_size=1, max_size=9),
    st.integers(2, 9),
)
def test_any_written_sum_adds_up_by_hand(terms, most):
    inputs, weights = np.array(terms).T
    written = Sum.of(inputs, weights, total := float(inputs @ weights)).folded(most)
    assert written.total == Sum.of(inputs, weights, total).total
    by_hand = float(written.rest) + sum(float(x) * float(w) for _, x, w in written.terms)
    assert float(written.total) == pytest.approx(by_hand, rel=0.006, abs=1e-12 * abs(inputs * weights).sum())
    assert float(written.total) == pytest.approx(total, rel=0.016)


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("pocket", "pocket"),
        ("averaged", "mean of the working weights"),
        ("margin --margin 5", "within margin 5"),
        ("adaline", "error +1 - sum = 0.5"),
        ("logistic", "sigmoid 0.622: error 0.378"),
    ],
)
def test_each_rule_shows_its_own_arithmetic(rule, words):
    app = App(f"nand --init 0,0,0.5 --rule {rule}").press("s")
    assert words in app.pane("Step")
    assert ("working" in app.pane("Weights")) == (rule in ("pocket", "averaged"))


def test_the_verdict():
    assert "a line can split these points · from zero, in at most 51 updates" in App("and --textbook").text
    app = App("xor --seed 1")
    assert "no line can split them · try features products · or } for a network" in app.text
    assert len(places(app, r"\]")) >= 3
    assert "can split" in app.set(features="products").text.replace("no line can split", "")


def test_divergence_and_overflow_are_said():
    app = App("--rule adaline --rate 0.9 --seed 1")
    assert "loss" in app.press("t").pane("Errors")
    assert re.search("diverg", App("iris --rule adaline --rate 0.5").press("ttt").text)
    assert "overflowed" in App("--rate 1e308").press("t").text


def test_a_flat_tail_does_not_squash_the_curve():
    errors = App(size=(120, 40)).press("TTT").pane("Errors")
    assert "flat to 300" in errors
    assert re.search(r"\n│ +0 .* 20│", errors)


def test_classes_and_held_out_rows():
    app = App("iris --test 0.2 --seed 1", (120, 40)).press("T")
    assert f"{app.run.judge().total} of 120 wrong" in app.top
    assert "o setosa  x versicolor  s virginica" in app.text
    assert "class versicolor" in app.press("CC").text
    assert "+ test" in app.pane("Errors")
    assert "weight path" in app.press("v").text
    assert re.search(r"setosa +{} +{} +{}".format(*confusion(app.run)[0]), app.press("v").text)


def test_below_80_by_24_one_pane_shows_at_a_time():
    app = App(size=(60, 20))
    assert [re.findall(r"╭─ (\w+)", app.press("<tab>").text) for _ in range(4)] == [
        ["Weights"],
        ["Errors"],
        ["Step"],
        ["Points"],
    ]
    assert re.findall(r"╭─ (\w+)", App().press("z").text) == ["Points"]


def test_users_text_stays_text():
    Path("odd.csv").write_text("a[/b],len [cm],\x1b[31mr,漢字,class\n1,2,3,4,[b]\n2,1,5,3,=1+1\n", encoding="utf-8")
    text = App("odd.csv", (160, 50)).text
    assert all(name in text for name in ("a[/b]", "len [cm]", "漢字", "[b]", "=1+1"))
    assert "\x1b" not in text
