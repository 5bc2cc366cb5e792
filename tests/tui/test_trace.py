"""Typed points, and the table of updates: as a command, from Python and in the app."""

import contextlib
import csv
import io
import json
import os
import re
import shutil
import subprocess
import tracemalloc
from collections import deque
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyboard import App
from perceptron_tui.model import InputError, Perceptron, Run, Settings, Setup, trace
from perceptron_tui.model.data.typed_points import typed_points
from perceptron_tui.model.learning.rules import RULES
from perceptron_tui.model.settings import TEXTBOOK
from perceptron_tui.tui.reports.trace import as_text
from pty_driver import PROGRAM
from runs import built_in, compiled, on_points

CASES = json.loads((Path(__file__).parent / "cases/rules.json").read_text())
LI_HANG = "'(3,3):+1 (4,3):+1 (1,1):-1' --textbook"


def part_of(found, expected):
    if isinstance(expected, dict):
        return {key: part_of(found[key], value) for key, value in expected.items()}
    return [part_of(*pair) for pair in zip(found, expected, strict=True)] if isinstance(expected, list) else found


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_worked_cases(case, command):
    Path("case.csv").write_text(case["csv"])
    assert part_of(command.json(f"{case['command']} case.csv {case['options']}"), case["expect"]) == case["expect"]


@pytest.mark.parametrize(
    ("text", "x", "classes", "y"),
    [
        ("(3,3):+1 (1,1):-1", [[3, 3], [1, 1]], ("-1", "+1"), [1, 0]),
        ("( 1/2 , −2 ): 1; [0 1e1] = +1,(1,1) -> 0", [[0.5, -2], [0, 10], [1, 1]], ("0", "1"), [1, 1, 0]),
        ("(2):cat (1):Ant (3):CAT (4):bee", [[2], [1], [3], [4]], ("Ant", "bee", "cat"), [2, 0, 2, 1]),
        ("(1,2):+1", [[1, 2]], ("-1", "+1"), [1]),
        ("(1,2):-1", [[1, 2]], ("-1", "+1"), [0]),
        ("(1,2):0", [[1, 2]], ("0", "1"), [0]),
        ("(1,2):A", [[1, 2]], ("not A", "A"), [1]),
    ],
)
def test_typed_points(text, x, classes, y):
    data = typed_points(text)
    assert (data.x.tolist(), data.classes, data.y.tolist()) == (x, classes, y)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(1,2):1 (3):0", "point 2 has 1 inputs"),
        ("(1,2):1 (3,4)", "point 2 is '(3,4)'"),
        ("(1,x):1", "'x' is not a number"),
    ],
)
def test_badly_typed_points(text, cause, command):
    assert cause in command.refusal(f"trace '{text}'")


@given(st.text("(),:1-/.e a;[]", max_size=24))
def test_any_typing_gives_points_or_a_message(text):
    with contextlib.suppress(InputError):
        data = typed_points(text)
        assert len(data.x) == len(data.y) == text.count("(") + text.count("[")


def test_typed_points_in_the_app_and_saved(command):
    app = App().press("d(3,3):+1 (1,1):-1<enter>tS<enter>Ecommand<enter>")
    assert (app.run.data.x.tolist(), app.run.settings.rule) == ([[3, 3], [1, 1]], "classic")
    assert "train '(3,3):+1 (1,1):-1'" in app.text
    assert command.json("train typed_points.run.json")["wrong"] == 0


TENTHS = st.integers(-30, 30).map(lambda n: Fraction(n, 10))


@given(
    st.lists(st.tuples(TENTHS, TENTHS, st.booleans()), min_size=1, max_size=6), st.sampled_from(["0.1", "0.3", "0.07"])
)
def test_every_number_is_the_one_on_paper(points, rate):
    w, expected = [Fraction(0)] * 3, []
    for epoch in range(1, 31):
        for number, (a, b, positive) in enumerate(points, 1):
            total, y = w[0] * a + w[1] * b + w[2], 1 if positive else -1
            if y * total <= 0:
                w = [weight + Fraction(rate) * y * x for weight, x in zip(w, (a, b, 1), strict=True)]
                expected.append((epoch, number, float(total), tuple(map(float, w))))
    run = on_points([point[:2] for point in points], [point[2] for point in points], **TEXTBOOK | {"rate": rate})
    assert [(row.epoch, row.point, row.sum, row.values) for row in trace(run, 30)] == expected


@pytest.mark.parametrize(
    "options",
    [
        *(f"--rule {rule}" for rule in RULES),
        "--rule classic --order random-mistake",
        "--rule classic --multiclass argmax",
        "--rule classic --batch 7 --l2 0.1",
    ],
)
def test_every_rule_with_several_classes_ends_where_train_does(options, command):
    line = f"iris --seed 1 --epochs 2 --test 0.1 {options}"
    traced = command.json(f"trace {line}")
    working = command.json(f"train {re.sub('pocket|averaged|steady', 'classic', line)}")
    last = {step.get("class"): step["weights"] for step in traced["steps"]}
    for place, each in enumerate(working["per_class"]):
        assert (last[None][place] if "argmax" in options else last[each["class"]]) == pytest.approx(each["weights"])
    assert len(traced["mistakes"]) == 150
    if "batch" not in options:
        assert len(traced["steps"]) == working["updates"]


def test_a_network_and_a_kernel(command):
    steps = command.json("trace xor --hidden 2 --seed 1 --epochs 2")["steps"]
    layers = command.json("train xor --hidden 2 --seed 1 --epochs 2")["layers"]
    assert (len(steps), steps[-1]["layers"][1]["weights"][0]) == (8, pytest.approx(layers[1]["weights"][0]))
    assert command(f"trace {LI_HANG} --kernel linear --format csv").endswith("5,3,2,+1,-1,2,0,5,-3\n")


def test_every_point(command):
    steps = command.json(f"trace {LI_HANG} --every-point")["steps"]
    assert [step["point"] for step in steps] == [1, 2, 3] * 6
    assert (steps[1]["sum"], steps[1]["guess"], steps[1]["target"], steps[1]["weights"]) == (22, 1, 1, [3, 3])


def test_the_formats_keep_users_text_as_text(command):
    Path("odd.csv").write_text('a,b,class\n1,2,"=1,|é"\n2,1,漢_%&\\\n', encoding="utf-8")
    rows = list(csv.reader(io.StringIO(command("trace odd.csv --textbook --format csv"))))
    assert {row[4] for row in rows[1:]} == {"'=1,|é", "漢_%&\\"}
    markdown = command("trace odd.csv --textbook --format markdown").splitlines()
    assert {len(re.findall(r"(?<!\\)\||\\\\ \|", line)) for line in markdown} == {10}
    latex = command("trace odd.csv --textbook --format latex")
    assert r"U+6F22\_\%\&\textbackslash{}" in latex
    if shutil.which("pdflatex"):
        Path("a.tex").write_text(latex)
        subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], check=True, stdin=subprocess.DEVNULL)


@pytest.mark.parametrize("words", [["points"], ["trace", "--format", "csv"], ["trace", "--format", "markdown"]])
def test_output_for_other_programs_is_utf_8_in_any_locale(words):
    Path("a.csv").write_text("a,b,class\n1,2,Meë\n2,1,漢字\n", encoding="utf-8")
    command = [PROGRAM, *words, "a.csv", "--textbook"]
    out = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"}).decode()
    assert "Meë" in out
    assert "漢字" in out


def test_it_streams():
    def peak(updates):
        tracemalloc.start()
        run = built_in("xor", **TEXTBOOK)
        assert deque(enumerate(as_text(run, trace(run, 10**9, updates))), 1)[0][0] == updates
        found = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return found

    with compiled():
        peak(10)  # so that compiling is not counted
    peak(9_000)  # nor the tuples that Python keeps for reuse, of which there are up to 2,000 of each length
    assert peak(30_000) < 1.2 * peak(6_000)


def test_from_python():
    run = Run.start(Setup.typed("(3,3):+1 (4,3):+1 (1,1):-1"), Settings(**TEXTBOOK))
    rows = list(Perceptron(textbook=True).trace([[3, 3], [4, 3], [1, 1]], [1, 1, -1]))
    assert [(row.weights, row.bias) for row in rows] == [(row.weights, row.bias) for row in trace(run)]
    assert (len(rows), rows[-1].weights, rows[-1].bias, rows[-1].target) == (7, (1, 1), -3, "-1")


def test_the_table_in_the_app_goes_to_an_update_and_keeps_the_later_ones(command):
    app = App(LI_HANG).press("Ta")
    assert "mistakes #1: 2, #2: 0, #3: 5" in app.text
    assert "7 of 7" in app.text
    assert app.click_on(r"3 +3 +1 +\+1").run.weights.tolist() == [[0, 0, -2]]
    assert "4 of 7" in app.text
    assert "#3: 1×1 + 1×1 + 1×(-1) = 1" in app.text
    assert app.press("<down>").run.weights.tolist() == [[3, 3, -1]]
    app.press("<end>E<enter>mine.md<enter>")
    assert Path("mine.md").read_text() == command(f"trace {LI_HANG} --format markdown")


def test_the_table_follows_a_change_of_rate_in_mid_epoch():
    app = App("and --textbook").press("tm+mmma")
    end = app.run.weights.tolist()
    assert app.press("<home>").run.weights.tolist() == [[0, 0, -1]]
    assert app.press("<end>").run.weights.tolist() == end
    assert "6 of 6" in app.text


def test_the_quiz():
    app = App(LI_HANG).press("Q")
    assert "3×0 + 3×0 + 1×0 = ?" in app.text
    assert "Right: tie" in app.press("tie<enter>").text
    assert "Quiz: 2 of 2 right" in app.press("3 3 1<enter>").text
    assert "No: 4×3 + 3×3 + 1×1 = 22, so the guess +1" in app.press("-1<enter>").text
    assert "Quiz: 3 of 4 right" in app.press("<enter>").text
    assert "there are 3 weights" in app.press("1<enter>2,2<enter>").text
    assert "1 + 1×(-1)×1 = 0" in app.press("<ctrl+u>2,2,2<enter>").text
    assert "quiz: 4 of 6 right" in app.press("<escape>").text
    assert app.run.weights.tolist() == [[2, 2, 0]]


def test_generated_points_are_exported_whole(command):
    line = "moons --gap -4 --points 300 --seed 2"
    Path("moons.csv").write_text(command(f"points {line}"))
    App(line).press("Epoints<enter>again.csv<enter>")
    assert Path("again.csv").read_text() == Path("moons.csv").read_text()
    options = "--textbook --epochs 3"
    assert command.json(f"train moons.csv {options}")["weights"] == command.json(f"train {line} {options}")["weights"]


def test_haykins_experiment(command):
    found = command.json("trials moons --gap -4 --points 1000 --rule pocket --epochs 50 --runs 5 --seed 1")
    assert 0.07 < found["test_error"]["mean"] < 0.11


def test_a_narrow_table_of_many_classes_shows_whole_columns_and_offers_the_rest():
    app = App("iris --seed 1 --init random").press("ta")
    text = app.pane("Updates")
    assert re.search(r"class +sum guess target", text)
    assert re.search(r"16 +virginica +0\.889 +yes +no\b", text)
    assert "z more columns" in text
    assert "w1" in app.press("z").text
