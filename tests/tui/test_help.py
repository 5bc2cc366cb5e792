"""`--help`, for the app and for each command."""

import inspect
import re
from dataclasses import replace

import pytest

from perceptron_tui.app import main
from perceptron_tui.model.data.choices import CHOICES, About
from perceptron_tui.model.data.examples import EXAMPLES
from perceptron_tui.model.settings import OPTIONS, TABLE_DEFAULTS
from perceptron_tui.tui.cli import arguments
from perceptron_tui.tui.cli.arguments import COMMANDS, LONGER_HELP, parser_for

ALL = ["", *COMMANDS]


def words_of(name):
    return " ".join(parser_for(name).format_help().split())


@pytest.mark.parametrize("name", ALL)
def test_help_is_plain_text_that_fits_a_terminal(name, capfd, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    with pytest.raises(SystemExit, match="0"):
        main([*name.split(), "--help"])
    text, errors = capfd.readouterr()
    assert text.startswith(f"usage: perceptron-tui {name}")
    assert text.isascii()
    assert not errors
    assert not re.search(r"[{}]|%%|%\(|object at|None|SUPPRESS", text)
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize("name", ALL)
def test_every_argument_is_explained_word_for_word(name):
    shown = words_of(name).replace(" ", "")
    for action in parser_for(name)._actions:
        if "SUPPRESS" not in action.help:
            assert len(action.help.partition("(default")[0].split()) >= 3, action.dest
            assert action.help.replace("%%", "%").replace(" ", "") in shown


@pytest.mark.parametrize("text", ["# or % are", "up to 5%", "%s %d", "%(prog)s", "100%% sure"])
def test_any_help_may_hold_a_percent_sign(text, monkeypatch):
    monkeypatch.setitem(CHOICES, "comments", About("X", f"choice {text}"))
    monkeypatch.setitem(OPTIONS, "rate", replace(OPTIONS["rate"], help=f"value {text}"))
    monkeypatch.setitem(OPTIONS, "balance", replace(OPTIONS["balance"], help=f"switch {text}"))
    assert all(f"{kind} {text}" in words_of("train") for kind in ("choice", "value", "switch"))


def test_no_argument_is_added_past_the_escaping():
    assert inspect.getsource(arguments).count("add_argument(") == 1


def test_longer_help_is_for_options_that_exist():
    assert LONGER_HELP.keys() <= {*OPTIONS, *CHOICES}


def test_help_names_every_built_in():
    assert set(EXAMPLES) <= set(re.findall(r"\w+", arguments.DATA_HELP.partition("built-in")[2]))


@pytest.mark.parametrize("name", ["train", "trials", "trace", "check", "exercise"])
def test_help_says_what_counts_as_an_update(name):
    assert "counts as one, also within a batch, and training stops after the batch that reaches" in words_of(name)


def test_updates_are_counted_as_help_says(command):
    found = command.json("train and --textbook --batch all --max-updates 1")
    assert (found["updates"], found["epochs"]) == (4, 1)


@pytest.mark.parametrize(
    ("pattern", "line"),
    [
        (r"iris default to (.*?)\. ", "train iris"),
        (r"the defaults are (.*?)\. ", "train xor --hidden 3"),
        (r"short for (.*?--scale \w+)", "train iris --textbook"),
    ],
)
def test_the_defaults_in_help_are_the_ones_that_are_used(pattern, line, command):
    options = re.search(pattern, words_of("train"))[1]
    assert len(options.split()) >= 2 * min(len(TABLE_DEFAULTS), 3)
    spelled_out = f"{line.removesuffix(' --textbook')} {options}"
    assert command.json(f"{spelled_out} --seed 1 --epochs 3") == command.json(f"{line} --seed 1 --epochs 3")


def test_exercise_shows_its_own_defaults_and_only_options_that_it_takes(command):
    text = words_of("exercise")
    assert all(f"(default: {value})" in text for value in ("zeros", "step", "mistake", "5"))
    assert "0.005" not in text
    for flag in "--noise", "--target", "--gap", "--test":
        assert flag not in text
        assert flag in words_of("train")
        assert "does not apply" in command.refusal(f"exercise --out out {flag} 0.1")


def test_check_offers_no_default_for_the_data_that_it_needs():
    assert "piped in" in words_of("train")
    assert "piped in" not in words_of("check")
