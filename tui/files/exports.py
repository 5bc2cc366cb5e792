"""A run's history, weights and command line as text for other programs."""

import csv
import io
import shlex
from collections.abc import Iterable, Sequence

from perceptron_tui.model.data.choices import EDITION
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.counts import TOGETHER
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import DEFAULTS, other_rules_settings
from perceptron_tui.tui import PROGRAM
from perceptron_tui.tui.files.loading import content_if_unchanged
from perceptron_tui.tui.files.spreadsheet import cell
from perceptron_tui.tui.reports import training


def _csv(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(cell, heads))
    writer.writerows(rows)
    return out.getvalue()


def history_csv(run: Run) -> str:
    columns = training.history(run, TOGETHER)
    if run.problem.units > 1:
        for unit, owner in enumerate(run.data.classes):
            columns |= {f"{name} {owner}": values for name, values in training.history(run, unit).items()}
    return _csv(["epoch", *columns], zip(range(1, run.epoch + 1), *columns.values(), strict=True))


def weights_csv(run: Run) -> str:
    heads, table = training.weight_table(run)
    return _csv(heads, ([cell(name), *weights] for name, weights in table))


def command_line(run: Run) -> str:
    source, settings = run.problem.setup.source, run.settings
    rates = [change.rate for change in run.history.rates if change.position < run.state.position]
    has_changed = not source.built_in and content_if_unchanged(source.data, source.digest) is None
    for holds, why in (
        (bool(run.problem.setup.edits), "points were edited"),
        (len(rates) > 1, "the rate changed on the way"),
        (run.state.place > 0, "it stands in mid-epoch"),
        ("-" in source.paths, "its data came from a pipe"),
        (has_changed, "its data file has changed or gone"),
        (not source.built_in and source.choices.edition != EDITION, "an earlier release read its data"),
    ):
        if holds:
            raise InputError(f"options cannot express this run, as {why}: save the run with S instead")

    settings = run.changed(rate=rates[0]).settings if rates else settings
    usual = {**DEFAULTS, **source.defaults, "seed": None}
    idle = source.idle | {"bias"} | other_rules_settings(settings.rule)
    options = {n: settings.text(n) for n, value in usual.items() if getattr(settings, n) != value and n not in idle}
    options |= {name: value for name, value in (source.choices.given() | {"test": source.test}).items() if value}
    words = [PROGRAM, "train", source.data]
    if not settings.bias:
        words.append("--no-bias")
    for name, value in (options | {"epochs": str(run.epoch)}).items():
        if name == "header":
            words.append("--header" if value == "yes" else "--no-header")
            continue
        words += [f"--{name}={value}"] if value.startswith("-") else [f"--{name}", value]
    return shlex.join(words) + "\n"
