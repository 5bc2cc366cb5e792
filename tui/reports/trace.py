"""The table of updates as text, CSV, Markdown, LaTeX or JSON. Each is made a line at a time."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from perceptron_tui.model.analysis.trace import Row, Tracer, bias_places
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.words import printable, rounded
from perceptron_tui.tui.reports import latex
from perceptron_tui.tui.reports.spreadsheet import cell, csv_line
from perceptron_tui.tui.reports.weights import by_number
from perceptron_tui.tui.reports.wording import column_widths, flush_right, unit_name

ROWS_MEASURED, CELLS_MEASURED = 500, 200_000
"""Text columns are as wide as the first rows need, up to so many rows or cells."""
MOST_INPUTS_SHOWN = 4
LONGEST_NUMBER = 10


def exact(value: float) -> str:
    return repr(value).removesuffix(".0")


def short(value: float) -> str:
    """In full if it could be written by hand, and else to six digits."""
    text = exact(value)
    return text if len(text) <= LONGEST_NUMBER and "e" not in text else rounded(value, 6)


def value_names(run: Run) -> list[str]:
    """Of `Row.values`."""
    layers = enumerate(run.learner.sizes[1:])
    units = [[unit_name(run, layer, unit) for unit in range(size)] for layer, size in layers]
    return run.learner.traced_names(units, map(run.problem.number, range(len(run.problem.y))))


class Columns:
    """The headings, and each row's cells. For people, a tie is named."""

    def __init__(
        self,
        run: Run,
        number: Callable[[float], str] = short,
        for_people: bool = True,
        with_inputs: bool = False,
        most_values: int | None = None,
    ) -> None:
        self._run, self._number, self._for_people = run, number, for_people
        self._has_inputs = with_inputs and len(run.data.inputs) <= MOST_INPUTS_SHOWN
        names = value_names(run)[:most_values]
        left_out = set() if run.settings.bias else set(bias_places(run))
        self._shown = [place for place in range(len(names)) if place not in left_out]
        sums = [f"sum {name}" for name in run.data.classes] if run.learner.sums_each_class else ["sum"]
        self.headings = ["epoch", "point"]
        if self._has_inputs:
            self.headings.append("inputs")
        if run.state.learners > 1:
            self.headings.append("class")
        self.headings += [*sums, "guess", "target", *(names[place] for place in self._shown)]

    def cells(self, row: Row) -> list[str]:
        run = self._run
        cells = [str(row.epoch), str(row.point)]
        if self._has_inputs:
            cells.append(f"({', '.join(map(short, run.problem.raw[row.point_index].tolist()))})")
        if run.state.learners > 1:
            cells.append(run.data.classes[row.learner])
        guess = "tie" if row.is_tie and self._for_people else row.guess
        return [*cells, *map(self._number, row.sums), guess, row.target, *self.values(row.values)]

    @property
    def rows_measured(self) -> int:
        return min(ROWS_MEASURED, CELLS_MEASURED // len(self.headings) + 1)

    def values(self, values: Sequence[float]) -> list[str]:
        return [self._number(values[place]) for place in self._shown]


def as_text(run: Run, rows: Iterable[Row]) -> Iterator[str]:
    columns = Columns(run, with_inputs=True)
    table = map(columns.cells, rows)
    first = [columns.headings, *islice(table, columns.rows_measured)]
    widths = column_widths(first)
    for cells in chain(first, table):
        yield printable("  ".join(map(flush_right, cells, widths)))


def as_csv(run: Run, rows: Iterable[Row]) -> Iterator[str]:
    columns = Columns(run, exact, for_people=False)
    names = {*run.data.classes, *(side for unit in range(run.problem.units) for side in run.problem.sides(unit))}
    quoted = {name: csv_line([cell(name)]) for name in names}
    yield csv_line(map(cell, columns.headings))
    for cells in map(columns.cells, rows):
        yield ",".join([quoted.get(text, text) for text in cells])


def markdown_row(cells: Iterable[str]) -> str:
    escaped = (re.sub(r"[\\`*_<>|\[\]$~&]", r"\\\g<0>", printable(text)) for text in cells)
    return f"| {' | '.join(escaped)} |"


def as_markdown(run: Run, rows: Iterable[Row]) -> Iterator[str]:
    columns = Columns(run, with_inputs=True)
    yield markdown_row(columns.headings)
    yield "|" + "---:|" * len(columns.headings)
    yield from map(markdown_row, map(columns.cells, rows))


def as_latex(run: Run, rows: Iterable[Row]) -> Iterator[str]:
    """A whole document, whose table may run over many pages."""
    columns = Columns(run, with_inputs=True)
    return latex.document(columns.headings, map(columns.cells, rows), columns.rows_measured)


FORMATS: dict[str, Callable[[Run, Iterable[Row]], Iterator[str]]] = {
    "text": as_text,
    "csv": as_csv,
    "markdown": as_markdown,
    "latex": as_latex,
}
ENDINGS = {".txt": "text", ".csv": "csv", ".md": "markdown", ".tex": "latex"}


def as_json(run: Run, tracer: Tracer, rows: Iterable[Row]) -> Iterator[str]:
    """One object, with a line for each step."""
    start = {
        "data": run.data.name,
        "features": run.problem.names,
        "classes": run.data.classes,
        "seed": run.settings.seed,
    }
    yield json.dumps(start)[:-1] + ', "steps": ['
    for number, row in enumerate(rows):
        yield ("," if number else "") + json.dumps(_step(run, row))
    end = {"mistakes": by_number(run, tracer.mistakes.tolist()), "converged": tracer.state.converged}
    yield "], " + json.dumps(end | {"epochs": tracer.state.epoch, "updates": tracer.state.updates})[1:]


def _step(run: Run, row: Row) -> dict[str, Any]:
    step: dict[str, Any] = {"epoch": row.epoch, "point": row.point, "sum": row.sum}
    if run.state.learners > 1:
        step["class"] = run.data.classes[row.learner]
    if len(row.sums) > 1:
        step["sums"] = row.sums
    step |= {"guess": _label(row.guess), "target": _label(row.target), "tie": row.is_tie}
    return step | run.learner.traced_fields(row.values)


def _label(name: str) -> int | str:
    """A whole number stays one."""
    return int(name) if re.fullmatch(r"[+-]?(0|[1-9][0-9]{0,14})", name) else name
