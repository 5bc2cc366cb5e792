"""A lesson file gives a lesson, or one line that says where it is wrong."""

import contextlib
from importlib import resources

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_tui.model import InputError
from perceptron_tui.model.lessons.from_toml import PART_KEYS, read_lesson
from perceptron_tui.model.lessons.lesson import Question
from perceptron_tui.model.settings import OPTIONS

HEAD = 'title = "T"\ndata = "and"\n'
PART = '[[parts]]\ntext = "Go."\n'
FILES = [
    file.read_text("utf-8")
    for file in resources.files("perceptron_tui.model.lessons").iterdir()
    if file.name.endswith(".toml")
]
VALUES = st.sampled_from(
    [
        "1",
        "-1",
        "0.5",
        "nan",
        "inf",
        "1e400",
        "9" * 400,
        "true",
        '""',
        '"x"',
        "[]",
        "[1]",
        '["a"]',
        "[[1]]",
        "[{}]",
        "{}",
        "{a=1}",
        "2020-01-01",
    ]
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "[[parts]\n", "not TOML: .* line 3"),
        ('data = "and"\n' + PART, "title is missing"),
        (HEAD, "parts is missing"),
        (HEAD + "settings = { rate = -1 }\n" + PART, "settings: rate must be a number above 0"),
        (
            HEAD + PART + PART + "goal = { epoch = 1 }",
            r"part 2 \(line 5\): goal: 'epoch' is not one of converged, epochs",
        ),
        (HEAD + PART + "goal = \"__import__('os')\"", "goal must be a table"),
        (HEAD + PART + 'question = "?"', "part 1 .*answer must be a number"),
        (HEAD + PART + 'question = "?"\nanswer = "c"\nchoices = ["a", "b"]', "not among the choices"),
        (HEAD + PART + 'settings = { kernel = "linear", l2 = 1 }', "part 1 .*l2 shrinks"),
        (HEAD + PART + 'show = ["all"]', "show: 'all' is not one of best line"),
    ],
)
def test_a_mistake_says_where(text, message):
    with pytest.raises(InputError, match=f"^a.toml: .*{message}") as raised:
        read_lesson(text, "a.toml")
    assert "\n" not in str(raised.value)


@given(
    st.sampled_from(["{}", "settings.{}", "columns.{}", "goal.{}"]),
    st.sampled_from([*PART_KEYS, *OPTIONS, "epochs", "label"]),
    VALUES,
    st.booleans(),
)
def test_any_value_anywhere(place, key, value, in_part):
    line = f"{place.format(key)} = {value}\n"
    with contextlib.suppress(InputError):
        assert read_lesson(HEAD + PART + line if in_part else HEAD + line + PART, "a").title == "T"


@given(st.sampled_from(FILES), st.integers(0, 2000), st.integers(0, 30), st.text('"[]{}=,\n1a ', max_size=3))
def test_any_damage(text, start, length, put):
    with contextlib.suppress(InputError):
        assert read_lesson(text[:start] + put + text[start + length :], "a").parts


@pytest.mark.parametrize(("answer", "typed"), [("se\u0301parable", "Séparable"), ("it can’t", "it can't")])
def test_an_answer_counts_however_its_letters_are_stored(answer, typed):
    assert Question("?", answer).is_right(typed)
    assert Question("?", answer, (answer, "no")).is_right(typed)
    assert not Question("?", answer).is_right("no")
