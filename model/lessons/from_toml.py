"""A lesson from its file. That is only ever data, and a mistake in it gets one line that says where."""

import math
import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import resources
from typing import Any

from perceptron_tui.model import settings
from perceptron_tui.model.data.choices import CHOICES, Choices
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.lessons.lesson import GOALS, SHOWN, Lesson, Part, Question
from perceptron_tui.model.runs.start import settings_after
from perceptron_tui.model.words import printable

MOST_CHARACTERS = 1_000_000
LONGEST_TEXT = 600
PART_KEYS = ("text", "question", "answer", "choices", "hint", "within", "goal", "settings", "free", "show")
Table = dict[str, Any]


@cache
def built_in() -> dict[str, Lesson]:
    """In their order, by the names under which they are remembered as finished."""
    files = sorted((file.name, file) for file in resources.files(__package__).iterdir() if file.name.endswith(".toml"))
    lessons = {}
    for name, file in files:
        without_number = name.removesuffix(".toml").partition("-")[2]
        lessons[without_number] = read_lesson(file.read_text("utf-8"), name)
    return lessons


def read_lesson(text: str, name: str) -> Lesson:
    with _at(name):
        if len(text) > MOST_CHARACTERS:
            raise InputError(f"it is over the limit of {MOST_CHARACTERS:,} characters")
        try:
            table = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"it is not TOML: {error}") from None
        _check_keys(table, ("title", "data", "textbook", "ending", "settings", "columns", "parts"))
        with _at("settings"):
            given = _settings(table)
            if _value(table, "textbook", bool, False):
                given = settings.textbook(given) | given
            now = settings.Settings(**settings.with_defaults({}, given))
        with _at("columns"):
            columns = _value(table, "columns", dict, {})
            _check_keys(columns, CHOICES.keys() - {"labels"})
            choices = Choices.from_texts({key: str(value) for key, value in columns.items()})

        parts = []
        lines = _lines_of_parts(text)
        for number, entry in enumerate(_value(table, "parts", list), 1):
            with _at(f"part {number} (line {lines[number - 1]})" if number <= len(lines) else f"part {number}"):
                parts.append(_part(entry))
                now = settings_after(now, parts[-1].settings)
        if not parts:
            raise InputError("it needs at least one [[parts]]")
        ending = _text(table, "ending", "That is the end of this lesson.")
        title = _text(table, "title")
        return Lesson(title, _value(table, "data", str), {"seed": 0} | given, choices, tuple(parts), ending)


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(printable(f"{place}: {error}")[:400]) from None


def _lines_of_parts(text: str) -> list[int]:
    return [number for number, line in enumerate(text.split("\n"), 1) if re.match(r"\s*\[\[\s*parts\s*\]\]", line)]


def _part(table: Any) -> Part:
    if not isinstance(table, dict):
        raise InputError("each part begins with [[parts]]")
    _check_keys(table, PART_KEYS)
    with _at("goal"):
        goal = _value(table, "goal", dict, {})
        _check_keys(goal, GOALS)
        for name in goal:
            if _value(goal, name, bool if name == "converged" else int) < 0:
                raise InputError(f"{name} cannot be negative")
    with _at("settings"):
        changes = _settings(table)
    free, show = _words(table, "free"), _words(table, "show")
    with _at("free"):
        _check_keys(free, settings.OPTIONS)
    with _at("show"):
        _check_keys(show, SHOWN)
    if table.keys() & {"question", "answer", "choices", "hint", "within"}:
        return Part(_text(table, "text", ""), _question(table), goal, changes, free, show)
    return Part(_text(table, "text"), None, goal, changes, free, show)


def _question(table: Table) -> Question:
    text = _text(table, "question")
    choices = _words(table, "choices")
    answer = table.get("answer")
    within = table.get("within", 0)
    if not (_is_number(within) and within >= 0):
        raise InputError("within must be a number, 0 or more")
    if choices or isinstance(answer, str):
        words = _text(table, "answer")
        if choices and words not in choices:
            raise InputError(f"answer {words!r} is not among the choices")
        return Question(text, words, choices, _text(table, "hint", ""))
    numbers: list[Any] = answer if isinstance(answer, list) else [answer]
    if not numbers or not all(map(_is_number, numbers)):
        raise InputError("answer must be a number, a list of numbers, or text in quotes")
    return Question(text, tuple(map(float, numbers)), (), _text(table, "hint", ""), float(within))


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e100 and not math.isnan(value)


def _settings(table: Table) -> Table:
    given = _value(table, "settings", dict, {})
    _check_keys(given, settings.OPTIONS)
    for name, value in given.items():
        kinds = (str, list) if name == "features" else (str, list, int, float)
        if not isinstance(value, kinds):
            raise InputError(f"{name} cannot be {value!r}")
    return {name: settings.read(name, value) for name, value in given.items()}


def _check_keys(keys: Collection[str], allowed: Collection[str]) -> None:
    if unknown := [key for key in keys if key not in allowed]:
        raise InputError(f"{unknown[0][:30]!r} is not one of {', '.join(sorted(allowed))}")


def _value(table: Table, key: str, kind: type, default: Any = None) -> Any:
    value = table.get(key, default)
    if value is None:
        raise InputError(f"{key} is missing")
    if type(value) is not kind:
        wanted = {str: "text in quotes", bool: "true or false", int: "a whole number", list: "a list", dict: "a table"}
        raise InputError(f"{key} must be {wanted[kind]}")
    return value


def _text(table: Table, key: str, default: str | None = None) -> str:
    text = " ".join(printable(_value(table, key, str, default), " ").split())
    if len(text) > LONGEST_TEXT:
        raise InputError(f"{key} is over {LONGEST_TEXT} characters, which is all that a small screen has room for")
    return text


def _words(table: Table, key: str) -> tuple[str, ...]:
    return tuple(_text({key: word}, key) for word in _value(table, key, list, []))
