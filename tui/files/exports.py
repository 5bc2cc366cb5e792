"""A run's points, history, weights and command line, and the screen, as text for other programs."""

import io
import os
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import chain
from typing import Any

from rich.color import Color
from rich.console import Console
from rich.segment import Segment, Segments
from rich.terminal_theme import SVG_EXPORT_THEME, TerminalTheme

from perceptron_tui.model.analysis.trace import rounded_as_on_paper
from perceptron_tui.model.analysis.update_log import between
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.state import TOGETHER
from perceptron_tui.model.progress import Progress, unwatched
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import DEFAULTS, Settings, other_rules_settings, with_defaults
from perceptron_tui.tui import PROGRAM
from perceptron_tui.tui.colours import COLOURS, PAPER, Ink
from perceptron_tui.tui.files.loading import content_if_unchanged
from perceptron_tui.tui.reports import training
from perceptron_tui.tui.reports.spreadsheet import cell, csv_line
from perceptron_tui.tui.reports.trace import ENDINGS, FORMATS, exact
from perceptron_tui.tui.reports.weights import weight_table
from perceptron_tui.tui.reports.wording import weight_names

MOST_GRAM_ROWS = 1000
SWITCHES = {"bias": "--no-bias", "balance": "--balance"}
Screen = Sequence[Iterable[Segment]]
PIECES = re.compile("[\u2800-\u28ff]| +|[^\u2800-\u28ff]+")
"""Viewers drop leading spaces and give braille a width of its own, so each of those is placed by itself."""


def _csv(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "".join(f"{csv_line(row)}\n" for row in chain([map(cell, heads)], rows))


def points_csv(run: Run, progress: Progress = unwatched) -> Iterator[str]:
    """The training points, with any edits; and then those held out from the same data."""
    problem, data = run.problem, run.data
    labels = [csv_line([cell(name)]) for name in data.classes]
    yield csv_line(map(cell, [*data.inputs, data.label]))
    parts = [(problem.raw, problem.y)]
    if not problem.setup.held:
        parts.append((problem.test_raw, problem.test_y))
    count = sum(len(y) for _, y in parts)
    for number, (row, label) in enumerate(chain(*(zip(x, y, strict=True) for x, y in parts))):
        progress(number / count)
        yield ",".join([*map(exact, row.tolist()), labels[label]])


def gram_csv(run: Run) -> str:
    """With the bias's 1 left out."""
    if len(run.problem.y) > MOST_GRAM_ROWS:
        raise InputError(f"the Gram matrix is exported for at most {MOST_GRAM_ROWS:,} points")
    names = weight_names(run, 0)
    rows = zip(names, rounded_as_on_paper(run.problem.x, abs(run.problem.x)).tolist(), strict=True)
    return _csv(["point", *names], ([name, *map(exact, row)] for name, row in rows))


def table_format(name: str) -> str:
    ending = os.path.splitext(name)[1].lower()
    if ending not in ENDINGS:
        raise InputError(f"the table's name must end in one of {', '.join(ENDINGS)}")
    return ENDINGS[ending]


def updates_table(run: Run, name: str, progress: Progress) -> Iterator[str]:
    """The lines from the start up to the run's position, in the format that the file's name asks for."""
    return FORMATS[table_format(name)](run, between(run, 0, run.state.moment, progress=progress))


def option_words(settings: Settings, usual: Mapping[str, Any], left_out: Set[str]) -> list[str]:
    """The options that give these settings, where they are not the defaults under `usual`."""
    usual = DEFAULTS | with_defaults(usual, {"hidden": settings.hidden}) | {"hidden": ()}
    left_out = left_out | other_rules_settings(settings.rule) | ({"rule"} if settings.hidden else {"units"})
    words = []
    for name, value in usual.items():
        if getattr(settings, name) != value and name not in left_out:
            words += [SWITCHES[name]] if name in SWITCHES else _option(name, settings.text(name))
    return words


def _option(name: str, value: str) -> list[str]:
    return [f"--{name}={value}"] if value.startswith("-") else [f"--{name}", value]


def history_csv(run: Run) -> str:
    columns = training.history(run, TOGETHER)
    if run.state.learners > 1:
        for unit, owner in enumerate(run.data.classes):
            columns |= {f"{name} {owner}": values for name, values in training.history(run, unit).items()}
    return _csv(["epoch", *columns], zip(range(1, run.epoch + 1), *columns.values(), strict=True))


def weights_csv(run: Run) -> str:
    heads, table = weight_table(run)
    return _csv(heads, ([cell(name), *weights] for name, weights in table))


def command_line(run: Run) -> str:
    source, settings = run.problem.setup.source, run.settings
    rates = [change.rate for change in run.history.rates if change.moment < run.state.moment]
    has_changed = not (source.built_in or source.is_typed) and content_if_unchanged(source.data, source.digest) is None
    for holds, why in (
        (bool(run.problem.setup.edits), "points were edited"),
        (len(rates) > 1, "the rate changed on the way"),
        (run.state.position > 0, "it stands in mid-epoch"),
        ("-" in source.paths, "its data came from a pipe"),
        (has_changed, "its data file has changed or gone"),
        (not source.built_in and "release" in run.data.decisions, "an earlier release read its data"),
    ):
        if holds:
            raise InputError(f"options cannot express this run, as {why}: save the run with S instead")

    settings = run.changed(rate=rates[0]).settings if rates else settings
    words = [PROGRAM, "train", source.data, *option_words(settings, {**source.defaults, "seed": None}, source.idle)]
    for name, value in (source.choices.given() | {"test": source.test, "epochs": str(run.epoch)}).items():
        if name == "header":
            words.append("--header" if value == "yes" else "--no-header")
        elif value:
            words += _option(name, value)
    return shlex.join(words) + "\n"


def as_text(screen: Screen) -> str:
    return "".join("".join(segment.text for segment in line).rstrip() + "\n" for line in screen)


def as_svg(screen: Screen, light: bool = False) -> str:
    palette = "light" if light else "dark"
    paper, plain = (Color.parse(getattr(colour, palette)).get_truecolor() for colour in (PAPER, COLOURS[Ink.PLAIN]))
    theme = TerminalTheme(paper, plain, [SVG_EXPORT_THEME.ansi_colors[number] for number in range(8)])
    width = sum(segment.cell_length for segment in screen[0])
    console = Console(file=io.StringIO(), record=True, width=width, height=len(screen), color_system="truecolor")
    for line in screen:
        pieces = [Segment(piece, segment.style) for segment in line for piece in PIECES.findall(segment.text)]
        console.print(Segments([*pieces, Segment.line()]), end="")
    # Rich links to a web font; without it the picture needs no network.
    return re.sub(r"@font-face\s*\{.*?\}", "", console.export_svg(title=PROGRAM, theme=theme), count=2, flags=re.S)
