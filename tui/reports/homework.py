"""A problem as a sheet to hand out, and a mark in words."""

from collections.abc import Iterator
from typing import Any

from perceptron_tui.model.analysis.trace import start_values
from perceptron_tui.model.homework.marking import Mark
from perceptron_tui.model.learning.trainer import Limits
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.words import counted
from perceptron_tui.tui.reports.trace import Columns, markdown_row, short
from perceptron_tui.tui.reports.wording import unusual

MOST_BLANK_ROWS = 25


def mark_words(run: Run, mark: Mark) -> str:
    if mark.first_wrong is None:
        return f"right ({counted(mark.rows, 'row')})"
    columns = Columns(run)
    expected = mark.expected
    should = f"point {expected.point} gives ({', '.join(columns.values(expected.values))})" if expected else ""
    if mark.given is None:
        words = f"stops after {counted(mark.rows, 'row')}, but then {should}"
    elif expected is None:
        words = f"row {mark.first_wrong} is one too many, as training has ended"
    else:
        words = f"row {mark.first_wrong} is ({', '.join(map(short, mark.given))}), but {should}"
    later = [row for row in mark.wrong_rows[1:] if row <= mark.rows]
    if mark.explained_by:
        return f"{words}; these numbers come from {mark.explained_by}"
    if later:
        return f"{words}; also wrong: row {', '.join(map(str, later[:8]))}{'…' if later[8:] else ''}"
    if mark.follows_on and expected and mark.first_wrong < mark.rows:
        words += "; the later rows follow rightly from it"
    return words + (", but stop too soon" if mark.wrong_rows[1:] else "")


def mark_json(file: str, mark: Mark | None, error: str = "") -> dict[str, Any]:
    """An answer that could not be read has no mark."""
    found = mark or Mark()
    return {
        "file": file,
        "right": mark is not None and mark.right,
        "first_wrong": found.first_wrong,
        "explained_by": found.explained_by,
        "wrong_rows": found.wrong_rows,
        "error": error or None,
    }


def sheet(run: Run, name: str, limits: Limits, most_updates: int) -> Iterator[str]:
    """In Markdown. Its empty table has as many rows for every problem, so as to give nothing away."""
    data = run.data
    columns = Columns(run)
    yield from (f"# Problem {name}", "", "Name:", "", markdown_row(["point", *data.inputs, "class"]))
    yield "|" + "---:|" * (len(data.inputs) + 2)
    for number, (inputs, label) in enumerate(zip(data.x.tolist(), data.y.tolist(), strict=True), 1):
        yield markdown_row([str(number), *map(short, inputs), data.classes[label]])
    yield ""
    yield from (f"- {sentence}" for sentence in _instructions(run, limits))
    yield from ("", markdown_row(columns.headings), "|" + "---:|" * len(columns.headings))
    for _ in range(min(most_updates, MOST_BLANK_ROWS)):
        yield "|" + "   |" * len(columns.headings)
    yield ""
    weights = ", ".join(columns.headings[columns.headings.index("target") + 1 :])
    yield f"Hand in a text file named after you, with a line for each update: {weights}."


def _instructions(run: Run, limits: Limits) -> Iterator[str]:
    settings, hyper = run.settings, run.learner.hyper
    start = Columns(run).values(start_values(run))
    about_bias = ", with the bias last" if settings.bias else ". There is no bias"
    yield f"Start from the weights ({', '.join(start)}){about_bias}."
    if settings.order == "given":
        yield "Take the points in order, again and again."
    else:
        yield f"The order is {settings.order}."
    if run.learner.is_plain and run.state.learners == 1 and run.rule.keeps_bound and settings.scale == "none":
        tie = "counts as wrong" if hyper.tie_is_mistake else f"gives {run.data.classes[hyper.tie_is_positive]}"
        step = short(settings.rate * (1 - hyper.negative_target))
        bias = f", and {step} × class to the bias" if settings.bias else ""
        yield f"The sum is each input times its weight, added up{', plus the bias' if settings.bias else ''}."
        yield f"The guess is 1 if the sum is above 0, and -1 if it is below. A sum of 0 {tie}."
        yield f"After a wrong guess, add {step} × class × input to each weight{bias}."
    else:
        yield f"The rule is {settings.rule}, at rate {settings.text('rate')}: {', '.join(unusual(run))}."
    if settings.features:
        yield f"The inputs, with their features, are {', '.join(run.problem.names)}."
    if limits.until_converged:
        ending = "until a whole pass makes no update"
    else:
        ending = f"for {counted(limits.epochs, 'epoch')}"
    yield f"Go on {ending}, and write a row for each update."
