"""Argmax, kernels and hidden layers, in the app and the commands."""

import math
import re
from pathlib import Path

import numpy as np
import pytest

from keyboard import App, run_of
from perceptron_tui.model.analysis.verdict import verdicts
from perceptron_tui.tui.colours import Ink, shade_of
from runs import essence

WIDE = (160, 50)
FAMILIES = ["--multiclass argmax", "--batch 5 --l2 0.01 --balance", "--kernel rbf:2", "--hidden 3,2 --units relu"]


@pytest.mark.parametrize("options", FAMILIES)
def test_each_works_at_every_door(options, command):
    line = f"iris --seed 1 --test 0.2 {options}"
    report = command.json(f"train {line} --epochs 4 --save run.json --figure a.png")
    assert "held out" in command(f"train {line} --epochs 4")
    Path("iris.csv").write_text(command("points iris"))
    rows = [row.split(",") for row in command("predict run.json iris.csv --scores").splitlines()[1:]]
    assert sum(row[4] != row[-1] for row in rows) == report["wrong"] + report["test_wrong"]
    trials = command.json(f"trials {line} --epochs 4 --runs 1")
    assert (trials["updates"]["max"], trials["test_error"]["max"]) == (report["updates"], report["test_wrong"] / 30)

    app = App(line, WIDE).press("tssmttttg4<enter>")
    assert essence(app.run) == essence(run_of("run.json"))
    assert essence(app.press("ssuu").run) == essence(run_of("run.json"))
    for name in "weights", "history", "updates", "figure", "errors", "command":
        assert "saved iris" in app.press(f"E{name}<enter><enter>").text
    for _ in range(6):
        assert "epoch 4" in app.press("vC").top
    again = Path("iris.sh").read_text().removeprefix("perceptron-tui ")
    assert command.json(again)["history"] == report["history"]


def test_the_joint_verdict(command):
    strips = "'(-2):A (0):B (2):C' --textbook"
    assert command.json(f"train {strips}")["separable"] is False
    report = command.json(f"train {strips} --multiclass argmax")
    assert report["separable"] and report["updates"] <= report["bound"]
    report = command.json("train '(0):A (1):B (2):A (9):C' --multiclass argmax")
    assert (report["separable"], report["witnesses"]) == (False, [1, 2, 3])
    assert "a line for each class can split them all" in App(f"{strips} --multiclass argmax").text


@pytest.mark.parametrize(
    ("line", "separable"),
    [
        ("xor --kernel linear", False),
        ("xor --kernel poly:1", False),
        ("xor --kernel poly:2", True),
        ("spiral --kernel poly:2", False),
        ("spiral --kernel rbf:0.01", True),
        ("'(1,1):1 (0,0):0 (1,1):0' --kernel rbf:1", False),
    ],
)
def test_the_verdict_holds_in_the_kernels_space(line, separable):
    assert verdicts(run_of(f"{line} --seed 1"))[0].separable is separable


def test_the_margin_in_a_polynomials_space_is_that_of_the_gram_matrix():
    run = run_of("xor --kernel poly:2")
    signs = 2.0 * run.problem.y - 1
    shortest = signs @ np.linalg.solve(run.problem.x + 1, signs)  # all four points lie on the margin
    assert verdicts(run)[0].margin == pytest.approx(shortest**-0.5)


def test_a_kernel_on_the_screen():
    app = App("'(3,3):+1 (4,3):+1 (1,1):-1' --textbook --kernel linear", (120, 30)).press("T")
    assert re.findall(r"#(\d) +(\d) ", app.pane("Weights")) == [("1", "2"), ("2", "0"), ("3", "5")]
    assert app.plotted.count("{") == 2
    assert "18×2 + 6×(-5) + 1×(-3) = 3" in app.pane("Step")
    assert re.search(r"#2 +21 +25 +7", app.press("vv").pane("Points"))
    app.press("E<enter><enter>")
    assert Path("typed_points-gram.csv").read_text().split()[1:] == ["#1,18,21,6", "#2,21,25,7", "#3,6,7,2"]
    assert "its count 0 → 1" in app.press("rs").pane("Step")


def test_keys_add_and_remove_units_and_layers():
    app = App("circles --seed 1")
    assert "Network" not in app.text
    assert "} for a network" in app.text
    assert "Network" in app.press("}").text
    assert (app.run.settings.rate, app.run.settings.order) == (0.03, "shuffle")
    sizes = [app.press(key).run.settings.hidden for key in ")}(h({{"]
    assert sizes == [(5,), (5, 5), (5, 4), (5, 4), (4, 4), (4,), ()]
    assert "Network" not in app.text
    assert app.press("u").run.settings.hidden == (4,)


def test_choosing_a_unit_shows_its_weights_and_its_line():
    app = App("blobs --hidden 2 --init 1,0,-0.5,0,1,0.25,1,1,0 --ascii", WIDE).press("hh")
    assert re.search(r"h2 .*x2 +\+1.0000.*bias +\+0.2500", app.pane("Weights"), re.S)
    rows = [y for y, line in enumerate(app.plotted.split("\n")) if line.count("+") > 20]
    assert app.scatter.centres(0, np.array(rows))[1] == pytest.approx(-0.25, abs=0.07)
    assert app.click_on(r"(?<=   )h1    ").session.view.hidden_unit == (0, 1)  # a name is no tile
    assert app.press("<up>").session.view.hidden_unit == (0, 0)
    assert app.press("w2,0,0<enter>").run.fitted.layers[0].tolist() == [[2, 0, 0], [0, 1, 0.25]]


def test_the_shade_deepens_with_confidence():
    shades = App("blobs --hidden 1 --init 1,0,0,9,0", WIDE).scatter.area.shades[3].tolist()
    levels = [shade_of(Ink.ORANGE, level) for level in (3, 2, 1, 0)] + [shade_of(Ink.BLUE, level) for level in range(4)]
    assert list(dict.fromkeys(shades)) == levels


@pytest.mark.parametrize(
    "line", ["circles --hidden 40,3,9", "digits --hidden 30", "--inputs 50 --hidden 1,1,1,1,1,1,1,1"]
)
def test_the_network_stays_in_view_when_it_is_large(line):
    app = App(f"{line} --seed 1")
    for _ in range(45):
        chosen = app.press("h").session.view.hidden_unit
        assert chosen is None or chosen in [tile.unit for tile in app.app.main.panes["Network"]._diagram.tiles]


def by_hand(text):
    return eval(re.sub(r"\(\d+ more\)", "", text).replace("×", "*").replace("^", "**"))


@pytest.mark.parametrize(
    "line", ["xor --hidden 2", "circles --hidden 3,2 --units sigmoid", "iris --hidden 3 --units relu"]
)
@pytest.mark.parametrize("size", [(80, 24), WIDE])
def test_the_walk_forward_and_back_checks_by_hand(line, size):
    app = App(f"{line} --seed 2", size)
    activation = {"tanh": math.tanh, "relu": lambda z: max(z, 0), "sigmoid": lambda z: 1 / (1 + math.exp(-z))}
    for _ in range(12):
        step = app.press("s").pane("Step")
        forward = re.findall(r"→ h[\d.]+: (.*?) = (\S+); (\w+) → (\S+)", step)
        backward = re.findall(r"← h([\d.]+): error = (.*?) = (\S+)", step)
        assert forward and len(backward) == len(forward)
        for terms, total, name, output in forward:
            assert by_hand(terms) == pytest.approx(float(total), rel=0.01)
            assert activation[name](float(total)) == pytest.approx(float(output), rel=0.02)
        layers = [app.run.learner.layers(weights) for weights in (app.run.taken.before, app.run.taken.after)]
        for name, terms, error in backward:
            *layer, unit = (int(part) - 1 for part in name.split("."))
            moved = layers[1][sum(layer)][unit, -1] - layers[0][sum(layer)][unit, -1]
            assert by_hand(terms) == pytest.approx(float(error), rel=0.03)
            assert moved / 0.03 == pytest.approx(float(error), rel=0.01)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--hidden 3 --init zeros --epochs 2", "started alike"),
        ("--hidden 2 --units relu --init 0,0,-1,1,1,0,1,1,0 --epochs 2", "h1 is dead"),
        ("--hidden 1", "it has stalled"),
    ],
)
def test_trouble_is_named(options, words, command):
    command(f"train circles --seed 1 {options}")
    assert words in command.err and "try" in command.err


def test_overflow_and_mixes_get_one_line(command):
    assert "lower the rate" in command.refusal("train circles --hidden 4,4 --units relu --rate 1e80 --seed 1")
    assert "needs --hidden" in command.refusal("train --units relu")
    assert "not adaline" in command.refusal("train --hidden 4 --rule adaline")
    assert command.json("train xor --textbook --hidden 4 --seed 1 --epochs 1")["layers"][1]["bias"] != [0]


def test_errors_has_both_losses_and_trials_vary_the_layers(command):
    assert re.search(
        "• loss.*° test loss|° test loss.*• loss",
        App("moons --hidden 4 --test 0.2", WIDE).press("ttt").pane("Errors"),
        re.S,
    )
    found = command.json("trials xor --vary hidden=none/4/4,4 --runs 2 --seed 1")["results"]
    assert [(each["value"], each["converged_runs"]) for each in found] == [("none", 0), ("4", 2), ("4,4", 2)]


def test_a_right_point_that_ends_a_batch_says_why_the_weights_moved():
    app = App("--seed 7 --batch 4")
    before = app.run.state.table.tolist()
    assert "right, so error 0, but its batch of 4 had mistakes" in app.press("m").pane("Step")
    assert app.run.state.table.tolist() != before
    assert "1 of a batch of 4" in app.press("s").pane("Step")


def test_crowded_outputs_go_by_their_classes_and_not_their_places():
    text = App("digits --hidden 16 --seed 1").pane("Network")
    assert "6 of 10" in text
    assert re.findall(r"(\d)[ ▀▄█]{5}│", text) == list("012345")


@pytest.mark.parametrize("bias", ["", "--no-bias"])
@pytest.mark.parametrize("options", [*FAMILIES, "--kernel poly:2 --scale standard"])
def test_each_can_have_no_points(options, bias):
    app = App(f"empty --seed 1 {options} {bias}", WIDE)
    for _ in range(2):  # from the start, and once the last point is deleted
        for key in "tsmTvvvvMMaahp":
            assert "0 of 0 wrong" in app.press(key).top
        assert "of 1 wrong" in app.press("cot").top
        assert "0 of 0 wrong" in app.press(".D<escape>").top
        app.resize(80, 24)
