"""From a request to a run: built-in data, a file, or a saved run."""

import contextlib
import hashlib
import os
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.examples import EXAMPLES, example
from perceptron_tui.model.data.problem import Setup, Source
from perceptron_tui.model.data.typed_points import is_typed, typed_points
from perceptron_tui.model.errors import InputError, LabelQuestion
from perceptron_tui.model.learning import jit
from perceptron_tui.model.progress import Progress, part_of, unwatched
from perceptron_tui.model.runs import saved
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import Settings
from perceptron_tui.tui.files import autosave
from perceptron_tui.tui.files.reading import name_of, read_bytes
from perceptron_tui.tui.files.request import Request

if TYPE_CHECKING:
    from perceptron_tui.model.data.table import Table

Decided = Mapping[str, Any]
LARGE_CELLS = 300_000
"""Training on a table this large will need numba, which can load while its columns are converted."""
MOST_PIPED_BYTES = 1 << 26
"""Up to this, what came through a pipe is held, so that it can be read another way."""


@dataclass(frozen=True)
class File:
    """A file that has been read, but whose columns are still to be given their parts."""

    path: str
    table: "Table"
    digest: str
    choices: Choices = field(default_factory=Choices)
    """Those that it was read by."""
    piped: bytes = b""

    def read_by(self, choices: Choices, progress: Progress) -> "File":
        if choices.for_further_rows() == self.choices.for_further_rows():
            return self
        if self.path != "-":
            return read_data(self.path, progress, choices)
        if not self.piped:
            raise InputError("the pipe cannot be read again; give that option on the command line")
        return _parsed(self.piped, "-", choices, progress)


class OpenQuestion(LabelQuestion):
    """Carries the file, since a pipe cannot be read again once the label is known."""

    def __init__(self, question: LabelQuestion, file: File) -> None:
        super().__init__(str(question), question.candidates)
        self.file = file


class UnreadableTable(InputError):
    """The file is there, and another separator, header or encoding may open it."""


def read_file(path: str, progress: Progress = unwatched, choices: Choices | None = None) -> File | Run:
    choices = choices or Choices()
    if path in EXAMPLES and EXAMPLES[path].csv:
        return replace(_parsed(EXAMPLES[path].csv.encode(), path, choices, progress), path=path, digest="", piped=b"")
    path = os.path.expanduser(path)
    content = read_bytes(path, part_of(progress, 0, 0.2))
    if saved.is_saved_run(content):
        return saved.loads(content, name_of(path), fetch)
    return _parsed(content, path, choices, part_of(progress, 0.2, 1))


def _parsed(content: bytes, path: str, choices: Choices, progress: Progress, decided: Decided | None = None) -> File:
    from perceptron_tui.model.data.table import parse_table

    try:
        with _rust_silenced(content, progress) as audible_progress:
            table = parse_table(content, name_of(path), audible_progress, choices, decided)
    except InputError as error:
        raise UnreadableTable(str(error)) from None
    digest = hashlib.sha256(content).hexdigest()
    if path != "-" and os.path.isfile(path):
        return File(os.path.realpath(path), table, digest, choices)
    return File("-", table, digest, choices, content if len(content) <= MOST_PIPED_BYTES else b"")


@contextlib.contextmanager
def _rust_silenced(content: bytes, progress: Progress) -> Iterator[Progress]:
    """calamine writes its own account of a bad cell straight to standard error, and so over the screen."""
    from perceptron_tui.model.data.table.workbook import is_workbook

    if not is_workbook(content) or sys.__stderr__ is None:
        yield progress
        return
    with open(os.devnull, "wb") as nowhere, open(os.dup(2), "wb") as stderr:

        def audibly(share: float) -> None:
            os.dup2(stderr.fileno(), 2)
            progress(share)
            os.dup2(nowhere.fileno(), 2)

        os.dup2(nowhere.fileno(), 2)
        try:
            yield audibly
        finally:
            os.dup2(stderr.fileno(), 2)


def read_data(path: str, progress: Progress = unwatched, choices: Choices | None = None) -> File:
    if isinstance(file := read_file(path, progress, choices), Run):
        raise InputError(f"{path} is a saved run, where a data file is needed")
    return file


def open_run(request: Request, progress: Progress = unwatched, file: File | None = None) -> Run:
    return _run_and_file(request, progress, file)[0]


def open_with_question(request: Request, progress: Progress) -> tuple[Run, OpenQuestion | None]:
    """For the app, which asks if the label was only a guess among several columns."""
    run, file = _run_and_file(request, progress, None)
    if not (file and run.data.rival_labels):
        return run, None
    return run, OpenQuestion(LabelQuestion(run.data.note, [run.data.label, *run.data.rival_labels]), file)


def _run_and_file(request: Request, progress: Progress, file: File | None) -> tuple[Run, File | None]:
    name = request.data or "line"
    choices = request.choices
    if name.lower() in EXAMPLES and (name in EXAMPLES or not os.path.exists(name)):
        source = Source(name.lower(), choices)
    elif is_typed(name) and not os.path.exists(name):
        source = Source(name, choices)
    else:
        if not file and name.isalpha() and not os.path.exists(name):
            raise InputError(f"{name}: no such file, nor one of the built-in {', '.join(EXAMPLES)}")
        found = file.read_by(choices, progress) if file else read_file(name, progress, choices)
        if isinstance(found, Run):
            return _continued(found, request), None
        file = found
        source = Source(found.path, choices, found.digest)

    if misplaced := request.given.keys() & source.idle:
        setting = min(misplaced)
        takers = ", ".join(other for other, entry in EXAMPLES.items() if setting in entry.takes)
        raise InputError(f"--{setting} applies to {takers}; not to {name}")
    if not source.is_table and choices.given():
        raise InputError(f"--{min(choices.given())} applies to files and iris; not to {name}")
    if source.built_in and choices.labels:
        raise InputError(f"--labels applies to files; not to {name}")
    settings = request.settings(source.defaults)
    labels = read_data(choices.labels, progress, _for_labels(choices)) if choices.labels else None
    test = read_data(request.test_file, progress, choices) if request.test_file else None
    return Run.start(_setup(source, settings, (file, labels, test), progress), settings), file


def _for_labels(choices: Choices) -> Choices:
    """The count of its rows shows whether it has a header."""
    return Choices(encoding=choices.encoding, comments=choices.comments)


def _setup(
    source: Source,
    settings: Settings,
    files: tuple[File | None, ...],
    progress: Progress,
    of_test: Decided | None = None,
) -> Setup:
    """`of_test` is what was decided before about the test rows that the data file itself holds."""
    file, labels, test = files
    test_table = None
    if file:
        from perceptron_tui.model.data.table import Decisions, make_dataset, with_labels

        table = file.table
        if len(table) * len(table.names) > LARGE_CELLS:
            jit.load_compiler_meanwhile()
        if labels:
            table = with_labels(table, labels.table)
            source = replace(source, choices=replace(source.choices, labels=labels.path), labels_digest=labels.digest)
        if table.test is not None and not test:
            table = replace(table, decisions=table.decisions.copy())
            if table.decisions.settle("uses its test rows", lambda: not settings.test) and table.test:
                test_table = replace(table.test, decisions=Decisions(dict(of_test or {})))
        try:
            data = make_dataset(table, source.choices, progress)
        except LabelQuestion as question:
            raise OpenQuestion(question, file) from None
    else:
        data = typed_points(source.data) if source.is_typed else example(source.data, settings, source.choices)
    if test:
        source = replace(source, test=test.path, test_digest=test.digest)
        test_table = replace(test.table.test or test.table, decisions=test.table.decisions)
    if test_table is None:
        return Setup(source, data)

    from perceptron_tui.model.data.table import match_dataset

    return Setup(source, data, match_dataset(test_table, data))


def fetch(source: Source, settings: Settings, decided: Decided) -> Setup:
    """The rows of a run that was kept without them."""
    choices = source.choices
    file = None if source.built_in else _unchanged(source.data, source.digest, choices, decided["data"])
    labels = None
    if choices.labels:
        labels = _unchanged(choices.labels, source.labels_digest, _for_labels(choices), decided["data"].get("labels"))
    test = _unchanged(source.test, source.test_digest, choices, decided["test_data"]) if source.test else None
    return _setup(source, settings, (file, labels, test), unwatched, decided["test_data"])


def _unchanged(path: str, digest: str, choices: Choices, decided: Decided | None) -> File:
    if path == "-":
        raise InputError("the run's data came from a pipe, and was too large to keep; next time, save it with S")
    if not os.path.isfile(path):
        raise InputError(f"the run's data file is missing: {path}")
    if (content := content_if_unchanged(path, digest)) is None:
        raise InputError(f"the run's data file has changed since: {path}")
    return _parsed(content, path, choices, unwatched, decided)


def content_if_unchanged(path: str, digest: str) -> bytes | None:
    if not (os.path.isabs(path) and os.path.isfile(path)):
        return None
    try:
        content = read_bytes(path)
    except InputError:
        return None
    return content if hashlib.sha256(content).hexdigest() == digest else None


def resume(request: Request, progress: Progress) -> tuple[Run, str]:
    """The newest kept run that opens, and why any newer one did not."""
    passed_over = []
    for path in autosave.kept_runs():
        try:
            run = read_file(str(path), progress)
        except InputError as error:
            passed_over.append(str(error))
            continue
        if isinstance(run, Run):
            remark = f"this is an earlier run, since the last did not open: {passed_over[0]}" if passed_over else ""
            return _continued(run, request), remark
    raise InputError(passed_over[0] if passed_over else "there is no run to resume yet")


def _continued(run: Run, request: Request) -> Run:
    extra = [name.replace("bias", "no-bias") for name in request.given if name != "rate"]
    if request.test_file:
        extra.append("test")
    extra += request.choices.given()
    if extra:
        raise InputError(f"a saved run keeps its own settings and takes only --rate, not --{extra[0]}")
    return run.changed(**request.given)
