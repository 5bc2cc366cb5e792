"""Finding a lesson and its data, and remembering which of the built-in ones are finished."""

import contextlib
import os
from typing import NamedTuple

from perceptron_tui.model.data.examples import EXAMPLES
from perceptron_tui.model.data.typed_points import is_typed
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.lessons.from_toml import built_in, read_lesson
from perceptron_tui.model.lessons.lesson import Lesson
from perceptron_tui.model.runs.run import Run
from perceptron_tui.tui.files import autosave, loading
from perceptron_tui.tui.files.reading import name_of, read_bytes
from perceptron_tui.tui.files.request import Request


class Opened(NamedTuple):
    lesson: Lesson
    run: Run
    number: int = 0
    """Of a built-in lesson, from 1."""


def open_lesson(name: str) -> Opened:
    """By its number, or its file's path."""
    lessons = list(built_in().values())
    number = 0
    folder = ""
    if name.isascii() and name.isdecimal():
        number = int(name[:9])
        if not 1 <= number <= len(lessons):
            raise InputError(f"there is no lesson {number}; they go from 1 to {len(lessons)}")
        lesson = lessons[number - 1]
    else:
        path = os.path.abspath(os.path.expanduser(name))
        lesson = read_lesson(_text_of(path), name_of(path))
        folder = os.path.dirname(path)
    data = lesson.data if lesson.data in EXAMPLES or is_typed(lesson.data) else os.path.join(folder, lesson.data)
    try:
        return Opened(lesson, loading.open_run(Request(data, lesson.settings, lesson.choices)), number)
    except InputError as error:
        raise InputError(f"{name_of(name)}: data: {error}") from None


def _text_of(path: str) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{name_of(path)}: TOML must be saved as UTF-8") from None


def remember_finished(number: int) -> None:
    """An empty file for each, so that apps that run at once lose nothing of each other's."""
    with contextlib.suppress(OSError):
        autosave.state_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        (autosave.state_folder() / f"finished-{list(built_in())[number - 1]}").touch(0o600)


def finished() -> list[bool]:
    return [os.path.exists(autosave.state_folder() / f"finished-{name}") for name in built_in()]
