"""Editing in fields, paths, and the options."""

import re
from pathlib import Path

import pytest
from textual import events

from keyboard import App

ROWS = "a,b,class\n1,2,x\n2,1,y\n"


@pytest.mark.parametrize(
    ("pressed", "text"),
    [
        ("1 2 -0.5<ctrl+w>", "1 2 "),
        ("1,2,-0.5<ctrl+w>3", "1,2,3"),
        ("10 20 30<ctrl+left><ctrl+left><ctrl+k>", "10 "),
        ("10 20 30<ctrl+a><ctrl+right>5<ctrl+e>0", "10 520 300"),
        ("10 20 30<alt+left><ctrl+u>", "30"),
        ("10 20 30<home><alt+d>", "20 30"),
        ("10 20<alt+backspace>", "10 "),
        ("12<ctrl+b><ctrl+b><ctrl+d><ctrl+f>3", "23"),
        ("<right>9", "1, 2, 39"),
    ],
)
def test_a_field_edits_as_a_shell_does(pressed, text):
    assert App("--init 1,2,3").press("w" + pressed).dialog.entries["weights"].value == text


def test_alt_and_a_key_does_nothing():
    app = App().press("t")
    run, text = app.run, app.text
    assert app.send(events.Key("alt+r", "r")).text == text
    assert app.press("w1").send(events.Key("alt+r", "r")).dialog.entries["weights"].value == "1"
    assert app.run is run


def test_a_path_completes_with_tab():
    Path("my data").mkdir()
    for name in "first-a.csv", "first-b.csv":
        Path("my data", name).write_text(ROWS)
    app = App().press("dmy<tab>")
    assert app.dialog.entry.value == "my data/"
    assert app.press("<tab>").dialog.entry.value == "my data/first-"
    assert app.press("b<tab><enter><enter>").top.startswith(" first-b.csv ")
    assert app.press("dspi<tab>").dialog.entry.value == "spiral"
    app.press("<escape>Sm<tab>run.json<enter>")
    assert Path("my data/run.json").exists()


@pytest.mark.parametrize(
    "typed", ["it's (1).csv", '"it\'s (1).csv"', "'it'\\''s (1).csv' ", "it\\'s\\ \\(1\\).csv ", "~/it"]
)
def test_a_path_may_be_quoted_or_escaped(typed):
    Path("it's (1).csv").write_text(ROWS)
    assert App().press("d").paste(typed).press("<enter><enter>").run.data.name == "it's (1).csv"


@pytest.mark.parametrize("typed", ["my run.json", "'my run.json'", "my\\ run.json"])
def test_so_may_the_path_of_a_save(typed):
    App().press("S").paste(typed).press("<enter>")
    assert [path.name for path in Path().glob("*.json")] == ["my run.json"]


def test_the_options_are_grouped_and_hide_what_does_not_apply():
    app = App().press("o")
    assert re.findall(r"│ ([A-Z]\w+) +\w", app.text) == ["Learning", "Weights", "Conventions", "Data", "Preset"]
    assert not re.search(r"margin +0\.1", app.text)
    assert "classic, pocket, averaged, steady, margin" in app.press("<down>").text
    assert re.search(r"margin +0\.1", app.press("m").text)
    assert app.press("<down>2<enter>").run.settings.margin == 2
    assert not re.search(r"  (points|noise|target) +[│\d]", App("iris").press("o").text)


@pytest.mark.parametrize("pressed", ["<right><right>", "averaged", "av", " <down><down><enter>", " ave<enter>"])
def test_ways_to_make_a_choice(pressed):
    assert App().press(f"o<down>{pressed}<enter>").run.settings.rule == "averaged"


def test_a_choice_that_is_not_offered_is_refused():
    app = App().press("o<down>pocked<enter>")
    assert "not 'pocked'" in " ".join(app.text.replace("│", "").split())
    assert app.run.settings.rule == "classic"


def test_every_field_can_be_reached_on_a_small_screen():
    app = App(size=(40, 12)).press("o<up>")
    assert "textbook" in app.text
    assert app.press("<right><enter>").run.settings.tie == "mistake"


def test_markup_in_a_name_stays_text_in_every_dialog():
    name = "[b]a[%b].csv"
    Path(name).write_text("a[/b],len [cm],class\n1,2,[i]\n2,1,[Kg]\n")
    app = App(size=(120, 40)).press("d[")
    assert name in app.text
    assert all(words in app.press("<enter>" if "a[/b]" not in app.text else "").text for words in ("a[/b]", "[Kg]"))
    assert "[/x]" in app.press("[/x]<enter>").text
    assert "len [cm]" in app.press("<ctrl+u><enter>w").text
    assert name in app.press("<escape>d").text
    assert "[/y]" in app.press("<escape>S[/y]<enter>").text


def test_the_theme_can_be_changed_from_the_palette():
    app = App().press("t:light<enter>")
    assert app.picture != App().press("t").picture
    assert {pen.background for pen in app.rows[0].pens + app.rows[-1].pens} == {"48;5;231"}
