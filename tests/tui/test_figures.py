"""Figures for slides and reports, and the screen as SVG."""

import re
from pathlib import Path

import pytest
from matplotlib.image import imread

from keyboard import App
from perceptron_tui.tui.charts import figure
from perceptron_tui.tui.charts.views import VIEWS
from perceptron_tui.tui.state.scene import Scene


def texts(name):
    return re.findall(r">([^<>]+)</text>", Path(name).read_text(encoding="utf-8"))


def test_each_format(command):
    for name, start in ("a.svg", b"<?xml"), ("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"):
        assert command.json(f"train and --textbook --figure {name}")["wrong"] == 0
        assert Path(name).read_bytes().startswith(start)
    assert {"and: epoch 9, 0 of 4 wrong", "x1", "x2", "learned"} <= set(texts("a.svg"))


def test_the_regions_are_on_their_sides(command):
    command("train blobs --init 0,1,0 --epochs 0 --figure a.png")
    pixels = imread("a.png")
    height, width = pixels.shape[:2]
    (red, _, blue, _), (low_red, _, low_blue, _) = pixels[height // 8, width // 6], pixels[height * 4 // 5, width // 6]
    assert blue > red + 0.1 and low_red > low_blue + 0.1


@pytest.mark.parametrize(
    "line", ["iris", "digits", "blobs --classes 5", "circles --features squares", "xor --textbook"]
)
def test_any_data(command, line):
    classes = command.json(f"train {line} --epochs 3 --figure a.svg")["classes"]
    assert all(any(name in text for text in texts("a.svg")) for name in classes)


def test_users_text_stays_text(command):
    Path("odd.csv").write_text("$\\bad{$,漢字,class\n1,2,_a\n2,1,<b>\n", encoding="utf-8")
    command("train odd.csv --figure a.svg")
    assert {"$\\bad{$", "漢字", "_a", "&lt;b&gt;"} <= set(texts("a.svg"))
    assert "Warning" not in command.err


def test_refusals_come_before_training(command, monkeypatch):
    assert ".svg, .png or .pdf" in command.refusal("train --figure a.jpg")
    assert "no folder" in command.refusal("train --figure nowhere/a.svg")
    monkeypatch.setattr(figure, "find_spec", lambda name: None)
    assert "pip install 'perceptron-tui[figures]'" in command.refusal("train --figure a.svg")
    assert "[figures]" in App(size=(120, 40)).press("Efigure<enter><enter>").text


def test_the_app_draws_what_is_on_the_screen():
    app = App("--points 10 --seed 2 --textbook --test 0.2").press("tMpt")
    app.press("Efigure<enter>a.svg<enter>").press("Eerrors<enter>b.svg<enter>")
    assert {"best", "margin", "pinned", "hold the best line"} <= set(texts("a.svg"))
    assert {"epoch", "wrong", "updates", "test"} <= set(texts("b.svg"))
    app.press("vvEfigure<enter>c.svg<enter>")
    assert "weight path" in texts("c.svg")


@pytest.mark.parametrize(("theme", "paper"), [("light", "#ffffff"), ("dark", "#121212"), ("auto", "#121212")])
def test_the_screens_svg_follows_the_theme(theme, paper):
    App(f"--theme {theme}").press("Esvg<enter>a.svg<enter>")
    assert re.search(r'<rect fill="(#\w+)" stroke', Path("a.svg").read_text(encoding="utf-8"))[1] == paper


@pytest.mark.parametrize(
    ("line", "keys", "shown"),
    [
        ("iris --test 0.2 --seed 1", "Tvv", ["confusion matrix", "versicolor", "guess"]),
        ("xor --kernel poly:2", "vv", ["Gram matrix", "#4", ">9<"]),
    ],
)
def test_a_matrix_is_exported_as_itself(line, keys, shown):
    app = App(line).press(keys)
    assert shown[0] in app.text
    drawn = figure.draw(VIEWS[app.app.session.view.chart], Scene(app.run, app.app.session.view), "svg").decode()
    assert all(words in drawn for words in shown)
