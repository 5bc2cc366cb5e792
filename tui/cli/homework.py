"""`trace`, `check`, `exercise` and `points`."""

import io
import json
import os
import shlex
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from perceptron_tui.model.analysis import outcome
from perceptron_tui.model.analysis.trace import Tracer, start_values
from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.homework.answer_sheet import read_answer
from perceptron_tui.model.homework.exercises import exercises
from perceptron_tui.model.homework.marking import Marker
from perceptron_tui.model.learning.trainer import NO_LIMIT, Limits
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import TEXTBOOK, textbook
from perceptron_tui.model.words import abridged, counted, printable
from perceptron_tui.tui import PROGRAM
from perceptron_tui.tui.cli.arguments import EXERCISE_POINTS, NOT_FOR_EXERCISES
from perceptron_tui.tui.cli.opening import open_run
from perceptron_tui.tui.cli.progress import Meter, note
from perceptron_tui.tui.files import exports, storage
from perceptron_tui.tui.files.reading import read_bytes
from perceptron_tui.tui.files.request import Request
from perceptron_tui.tui.reports import homework, wording
from perceptron_tui.tui.reports import trace as tables

MOST_ANSWER_BYTES = 1 << 24


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        sys.stdout.write(f"{line}\n")


def _print_file(lines: Iterable[str]) -> None:
    """For another program to read, so in UTF-8 whatever the terminal can show."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    _print(lines)


def trace(request: Request, limits: Limits, form: str, every_point: bool) -> None:
    run = open_run(request)
    tracer = Tracer(run, every_point)
    rows = tracer.ahead(limits)
    start = tables.Columns(run).values(start_values(run))
    heading = [*wording.heading(run), f"start: ({abridged(start)})"]
    if run.rule.reported.is_kept_apart:
        heading[-1] += f"; these are the working weights, and {run.settings.rule} {run.rule.about}"
    if form != "text":
        if run.data.note or _depends_on_seed(run):
            note("; ".join(heading))
        _print_file(tables.as_json(run, tracer, rows) if form == "json" else tables.FORMATS[form](run, rows))
        return
    _print([*map(printable, heading), ""])
    _print(tables.as_text(run, rows))
    state = tracer.state
    ending = "converged" if state.converged else "not converged"
    if run.rule.loss and (state.converged or state.stalled):  # only its history tells how
        ending = outcome.ending(run.train(state.epoch - run.epoch))
    _print(["", f"{ending} after {counted(state.epoch, 'epoch')} and {counted(state.updates, 'update')}"])
    print(wording.mistake_words(run, tracer.mistakes))


def points(request: Request) -> None:
    _print_file(exports.points_csv(open_run(request)))


def _depends_on_seed(run: Run) -> bool:
    settings = run.settings
    is_drawn = run.problem.setup.source.takes or settings.test or "random" in settings.text("features")
    return bool(is_drawn or settings.init == "random" or settings.order != "given")


def _as_textbook(request: Request) -> Request:
    return replace(request, given=textbook(request.given) | dict(request.given))


def check(request: Request, limits: Limits, files: Sequence[str], as_json: bool) -> bool:
    """Are they all right?"""
    run = open_run(request)
    if _depends_on_seed(run) and "seed" not in request.given and not run.problem.setup.from_save:
        run = run.changed(**_as_textbook(request).given)
        if _depends_on_seed(run):
            raise InputError("this problem has something random in it, so marking it needs its --seed")
        note("marking by --textbook, as a random start or order would need its --seed")
    marker = Marker(run, limits)
    names = tables.value_names(run)
    found = []
    for file in files:
        try:
            mark = marker.mark(read_answer(_text_of(file), names))
        except InputError as error:
            cause = str(error).removeprefix(f"{printable(file)}: ")
            found.append(homework.mark_json(file, None, cause))
            words = f"unreadable: {cause}"
        else:
            found.append(homework.mark_json(file, mark))
            words = homework.mark_words(run, mark)
        if not as_json:
            print(printable(f"{file}: {words}"))
    right = sum(each["right"] for each in found)
    if as_json:
        print(json.dumps({"answers": found}))
    elif len(files) > 1:
        note(f"{right} of {len(files)} right")
    return right == len(files)


def _text_of(file: str) -> str:
    if os.path.isfile(file) and os.path.getsize(file) > MOST_ANSWER_BYTES:
        raise InputError(f"it is over the limit of {MOST_ANSWER_BYTES:,} bytes")
    content = read_bytes(file)
    if content.isascii() and b"\0" not in content:  # which spares loading the readers of data files
        return content.decode().replace("\r\n", "\n").replace("\r", "\n")

    from perceptron_tui.model.data.table import formats, parse_table, workbook
    from perceptron_tui.model.data.table.table import Decisions

    if not workbook.is_workbook(content):
        return formats.as_utf8(content, Choices(), Decisions())[0].decode()
    table = parse_table(content, file)
    return "\n".join(" | ".join(row) for row in [table.header, *table.preview(len(table))])


def exercise(request: Request, limits: Limits, out: str, count: int, updates: range) -> None:
    if misplaced := request.given.keys() & NOT_FOR_EXERCISES:
        raise InputError(f"--{min(misplaced)} does not apply to an exercise")
    settings = _as_textbook(request).settings({"points": EXERCISE_POINTS})
    names = [str(number).zfill(max(len(str(count)), 3)) for number in range(1, count + 1)]
    folder = Path(os.path.expanduser(out))
    for path in (folder / f"{name}{ending}" for name in names for ending in (".csv", "-key.csv", "-sheet.md")):
        if os.path.lexists(path):
            raise InputError(f"{path} already exists, and is never replaced; choose another folder")

    files: dict[str, Iterable[str]] = {}
    with Meter("making problems") as progress:
        for name, run in zip(names, islice(exercises(settings, updates, limits), count), strict=True):
            files[f"{name}.csv"] = exports.points_csv(run)
            files[f"{name}-key.csv"] = tables.as_csv(run, Tracer(run).ahead(limits))
            files[f"{name}-sheet.md"] = homework.sheet(run, name, limits, updates.stop - 1)
            progress(len(files) / 3 / count)
    storage.write_new(folder, {name: "".join(f"{line}\n" for line in lines) for name, lines in files.items()})
    print(f"wrote {counted(count, 'problem')} to {printable(out)}, with keys and sheets; seed {settings.seed}")
    print(f"to mark one: {_check_command(run, str(folder / f'{names[0]}.csv'), limits)}")


def _check_command(run: Run, problem: str, limits: Limits) -> str:
    words = [PROGRAM, "check", problem, "ANSWER...", "--textbook"]
    words += exports.option_words(run.settings, TEXTBOOK, {"points", "inputs", "classes", "seed"})
    if _depends_on_seed(run):
        words += ["--seed", str(run.settings.seed)]
    if not limits.until_converged:
        words += ["--epochs", str(limits.epochs)]
    if limits.updates != NO_LIMIT:
        words += ["--max-updates", str(limits.updates)]
    return printable(shlex.join(words))
