"""Everything that can be pressed can be clicked."""

import re
from pathlib import Path

import pytest

from keyboard import App
from runs import essence


@pytest.mark.parametrize(("word", "key"), [("Train", "t"), ("×100", "T"), ("Step", "s"), ("Undo", "u"), ("Reset", "r")])
def test_the_footer(word, key):
    clicked, pressed = App().press("t").click_on(word), App().press("t" + key)
    assert essence(clicked.run) == essence(pressed.run) != essence(App().press("t").run)


def test_the_footer_follows_what_is_going_on():
    app = App("--noise 0.1").click_on("Play")
    assert "playing 10 epochs/s" in app.text
    assert "playing 100 epochs/s" in app.click_on("Faster").text
    assert not app.click_on("Pause").session.player.playing
    assert app.press("c").click_on("Add o").top.endswith("of 151 wrong")
    assert app.click_on("Done").session.view.cursor is None
    assert app.click_on("Quit").has_quit


def test_a_click_puts_the_cursor_there_or_goes_to_an_epoch():
    app = App().press("ttt").click(47, 2)
    assert app.session.view.cursor == pytest.approx((0.95, 0.95), abs=0.06)
    assert "epoch 2 " in app.click_on(r"(?<=││ {7})2(?= +\d+ +\d+ )").top
    assert (app.session.view.pane, app.session.view.cursor) == ("Errors", None)


def test_the_wheel_and_the_scrollbar_scroll_the_pane_under_them():
    app = App("--features random:40")
    x, y, width, height = app.app.main.weights.region
    assert "1-4 of 43" in app.pane("Weights")
    assert "3-6 of 43" in app.wheel(x + 5, y + 2).pane("Weights")
    assert "8-11 of 43" in app.click(x + width - 2, y + height - 2).pane("Weights")


def test_the_options_by_mouse_alone():
    app = App().click_on("Help").click_on("options: rule").click_on("classic").click_on(r"(?<=│)pocket|pocket +│")
    assert "pocket" in app.click_on("noise").press("0.2").click_on("Apply").top
    assert app.run.settings.noise == 0.2
    run = app.run
    assert app.press("o0.5").click_on("Cancel").run is run
    assert app.dialog is None


def test_lists_and_questions():
    assert App().press("d").click_on("spiral").top.startswith(" spiral ")
    assert "Lesson 7" in App().press("L").click_on("7 +XOR").text
    assert "epoch 100 " in App().press(":").click_on("train 100 epochs").top
    app = App().press("Sa.json<enter>tSa.json<enter>")
    first = Path("a.json").read_bytes()
    assert "Save the run" in app.click_on("Keep it").text
    assert Path("a.json").read_bytes() == first
    assert "saved a.json" in app.click_on("Apply").click_on("Replace it(?!\\?)").text
    assert Path("a.json").read_bytes() != first


def test_hints_that_name_a_key():
    assert "epoch 1 " in App().click_on("trains one epoch").top
    assert App().click_on("takes this point").run.state.position == 1
    assert "class versi" in App("iris").click_on("class setosa").click_on("class setosa").text
    assert "Lesson 3" in App("--lesson 2").press("<enter>0.26,-1.08<enter>ss").click_on("N next lesson").text


def test_a_trial_and_its_column():
    app = App().press("Xo5<down>rate=0.01,0.1<enter>").wait().click_on(r"rate=0\.1")
    seed = re.search(r" (\d+) +\d+ +\d+ +0\.\d{3} ", app.text)[1]
    assert f"rate 0.1 · seed {seed}" in app.click_on(rf" {seed} +\d+ +\d+ +0\.\d{{3}} ").top
