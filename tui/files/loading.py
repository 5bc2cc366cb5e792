"""From a request to a run: built-in data, a file, or a saved run."""

import hashlib
import os
import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.examples import EXAMPLES, example
from perceptron_tui.model.data.problem import Setup, Source
from perceptron_tui.model.errors import InputError, LabelQuestion
from perceptron_tui.model.learning import compiled
from perceptron_tui.model.progress import Progress, unwatched
from perceptron_tui.model.runs import saved
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import Settings
from perceptron_tui.tui.files.reading import name_of, read_bytes
from perceptron_tui.tui.files.request import Request

if TYPE_CHECKING:
    from perceptron_tui.model.data.table import Table

LARGE_BYTES = 3_000_000
"""A file this large will need the compiled loop, which can load while its columns are converted."""


@dataclass(frozen=True)
class File:
    """A file that has been read, but whose columns are still to be given their parts."""

    path: str
    table: "Table"
    digest: str


class OpenQuestion(LabelQuestion):
    """Carries the file, since a pipe cannot be read again once the label is known."""

    def __init__(self, question: LabelQuestion, file: File) -> None:
        super().__init__(str(question), question.candidates)
        self.file = file


def read_file(path: str, progress: Progress = unwatched) -> File | Run:
    if path in EXAMPLES and EXAMPLES[path].csv:
        return File(path, _parse(EXAMPLES[path].csv.encode(), path, progress), "")
    path = os.path.expanduser(path)
    content, name = read_bytes(path, lambda share: progress(0.2 * share)), name_of(path)
    if re.match(rb'(\xef\xbb\xbf)?\s*\{\s*("|$)', content[:200]):
        return saved.loads(content, name, fetch)

    again = os.path.realpath(path) if path != "-" and os.path.isfile(path) else "-"
    table = _parse(content, name, lambda share: progress(0.2 + 0.8 * share))
    if len(content) > LARGE_BYTES:
        compiled.load_in_background()
    return File(again, table, hashlib.sha256(content).hexdigest())


def _parse(content: bytes, name: str, progress: Progress) -> "Table":
    from perceptron_tui.model.data.table import parse_table

    return parse_table(content, name, progress)


def read_data(path: str, progress: Progress = unwatched) -> File:
    if isinstance(file := read_file(path, progress), Run):
        raise InputError(f"{path} is a saved run, where a data file is needed")
    return file


def open_run(request: Request, progress: Progress = unwatched, file: File | None = None) -> Run:
    name = request.data or "line"
    if name.lower() in EXAMPLES and (name in EXAMPLES or not os.path.exists(name)):
        source = Source(name.lower(), request.choices)
    else:
        if not file and name.isalpha() and not os.path.exists(name):
            raise InputError(f"{name}: no such file, nor one of the built-in {', '.join(EXAMPLES)}")
        if isinstance(found := file or read_file(name, progress), Run):
            return _continued(found, request)
        file, source = found, Source(found.path, request.choices, found.digest)

    if misplaced := request.given.keys() & source.idle:
        setting = min(misplaced)
        takers = ", ".join(other for other, entry in EXAMPLES.items() if setting in entry.takes)
        raise InputError(f"--{setting} applies to {takers}; not to {name}")
    if not source.is_table and request.choices != Choices():
        raise InputError(f"--{_first_choice(request.choices)} applies to files and iris; not to {name}")
    settings = request.settings(source.is_table)
    test = read_data(request.test_file, progress) if request.test_file else None
    return Run.start(_setup(source, settings, file, test, progress), settings)


def _setup(source: Source, settings: Settings, file: File | None, test: File | None, progress: Progress) -> Setup:
    if file:
        from perceptron_tui.model.data.table import make_dataset

        try:
            data = make_dataset(file.table, source.choices, progress)
        except LabelQuestion as question:
            raise OpenQuestion(question, file) from None
    else:
        data = example(source.data, settings, source.choices)
    if not test:
        return Setup(source, data)

    from perceptron_tui.model.data.table import match_dataset

    return Setup(replace(source, test=test.path, test_digest=test.digest), data, match_dataset(test.table, data))


def fetch(source: Source, settings: Settings) -> Setup:
    """The rows of a run that was kept without them."""
    file = None if source.built_in else _unchanged(source.data, source.digest)
    test = _unchanged(source.test, source.test_digest) if source.test else None
    return _setup(source, settings, file, test, unwatched)


def _unchanged(path: str, digest: str) -> File:
    if path == "-":
        raise InputError("the run's data came from a pipe, and was too large to keep; next time, save it with S")
    if not os.path.isfile(path):
        raise InputError(f"the run's data file is missing: {path}")
    try:
        if (file := read_data(path)).digest == digest:
            return file
    except InputError as error:
        raise InputError(f"the run's data file {path} has changed or cannot be read: {error}") from None
    raise InputError(f"the run's data file has changed since: {path}")


def _continued(run: Run, request: Request) -> Run:
    extra = [name for name in request.given if name != "rate"]
    if request.test_file:
        extra.append("test")
    if flag := (extra[0].replace("bias", "no-bias") if extra else _first_choice(request.choices)):
        raise InputError(f"a saved run keeps its own settings and takes only --rate, not --{flag}")
    return run.changed(**request.given)


def _first_choice(choices: Choices) -> str:
    return next((name for name, value in vars(choices).items() if value), "")
