"""The report on a trained run."""

from dataclasses import asdict
from typing import Any

import numpy as np

from perceptron_tui.model.analysis import outcome, separability
from perceptron_tui.model.analysis.separability import Verdict
from perceptron_tui.model.analysis.verdict import subjects
from perceptron_tui.model.arrays import Flags, Labels
from perceptron_tui.model.learning.evaluate import scores
from perceptron_tui.model.learning.learner import layer_fields
from perceptron_tui.model.learning.state import TOGETHER
from perceptron_tui.model.limits import MAX_RESCANNED
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import Settings
from perceptron_tui.model.words import abridged, counted, rounded
from perceptron_tui.tui.reports import weights
from perceptron_tui.tui.reports.wording import (
    advice_words,
    aligned,
    bound_words,
    confusion_lines,
    heading,
    verdict_words,
)

LISTED_WITNESSES = 8
STOPPED = {
    "converged": "converged",
    "none wrong": "none wrong",
    "stalled": "stalled",
    "validation": "stopped by validation",
    "limit": "not converged",
}
"""Why training stopped, in JSON and in the report."""


def history(run: Run, unit: int) -> dict[str, list[float]]:
    """Each epoch's counts by name, for one perceptron or for all `TOGETHER`."""
    counts = run.counts
    series = {"updates": counts.updates, "wrong": counts.wrong}
    if len(run.problem.test_y):
        series["test_wrong"] = counts["test_wrong"]
    found = {name: values[:, unit].astype(int).tolist() for name, values in series.items()}
    if run.rule.loss:
        found["loss"] = counts.loss[:, unit].tolist()
    if "test_loss" in counts.names and len(run.problem.test_y):
        found["test_loss"] = counts["test_loss"][:, unit].tolist()
    return found


def as_json(run: Run, verdicts: list[Verdict], stopped: str) -> dict[str, Any]:
    problem = run.problem
    judged = run.judge()
    outputs = weights.output_fields(run)

    def progress(unit: int, updates: int, wrong: int, converged: bool) -> dict[str, Any]:
        counts = {"epochs": run.epoch, "updates": updates, "wrong": int(wrong)}
        return counts | {"converged": converged, "history": history(run, unit)}

    def learner(unit: int, wrong: int) -> dict[str, Any]:
        verdict = asdict(verdicts[unit])
        verdict["witnesses"] = [problem.number(index) for index in verdict["witnesses"]]
        return progress(unit, run.state.updates_of(unit), wrong, run.state.has_converged(unit)) | verdict

    tested = len(problem.test_y)
    data = run.data
    report = {
        "data": data.name,
        "rows": len(problem.y) + (0 if problem.setup.held else tested),
        "skipped_rows": data.skipped,
        "filled_cells": data.filled,
        "gaps": data.gaps,
        "label": data.label,
        "features": problem.names,
        "classes": data.classes,
        "class_sizes": outcome.class_sizes(problem.y, len(data.classes)).tolist(),
        "recall": outcome.recalls(problem.y, judged.wrong, len(data.classes)),
        "baseline_wrong": outcome.baseline_wrong(run, problem.y),
        "stopped": stopped,
        "converged_epoch": outcome.converged_epoch(run),
        "seed": run.settings.seed,
    }
    if run.settings.hidden:
        report["layers"] = layer_fields(run.fitted.own_layers)
    if run.state.learners > 1:
        report |= progress(TOGETHER, run.state.updates, judged.total, run.converged)
        report["separable"] = separability.overall(verdicts)
        each = scores(run.learner, run.reported[None], problem.points).wrong[0]
        outputs = [fields | learner(unit, each[unit]) for unit, fields in enumerate(outputs)]
    else:
        report |= learner(0, judged.total)
    if problem.units == 1:
        report |= outputs[0]
    elif not run.settings.hidden:
        report["per_class"] = [{"class": name} | fields for name, fields in zip(data.classes, outputs, strict=True)]
    if tested:
        matrix = outcome.confusion(run)
        report |= {"train_rows": len(problem.y), "test_rows": tested, "test_wrong": int(tested - np.trace(matrix))}
        report["confusion"] = matrix.tolist()
        report["test_baseline_wrong"] = outcome.baseline_wrong(run, problem.test_y)
        report["test_recall"] = outcome.recalls(problem.test_y, run.judge(held_out=True).wrong, len(data.classes))
    return report


def as_lines(run: Run, verdicts: list[Verdict], better: Settings | None, stopped: str) -> list[str]:
    judged = run.judge()
    lines = [*heading(run), _outcome(run, judged.total, stopped), _baseline(run, run.problem.y), *remarks(run)]
    lines += [_verdict(run, unit, verdict, better) for unit, verdict in zip(subjects(run), verdicts, strict=True)]
    lines += ["", *weights.as_lines(run), "", *_classes(run, judged.wrong)]
    if tested := len(run.problem.test_y):
        matrix = outcome.confusion(run)
        lines += [
            "",
            f"held out: {_share_wrong(tested - np.trace(matrix), tested)}; {_baseline(run, run.problem.test_y)}",
        ]
        lines += confusion_lines(run, matrix)
    return lines


def remarks(run: Run) -> list[str]:
    """Where another option would do better."""
    return list(filter(None, [_better_epoch_words(run), _overlooked_words(run)]))


def _share_wrong(wrong: int, count: int) -> str:
    return f"{wrong} of {count} wrong ({wrong / count:.1%})"


def _outcome(run: Run, wrong: int, stopped: str) -> str:
    epochs = outcome.converged_epoch(run)
    updates = int(run.counts.updates[:epochs, TOGETHER].sum()) if epochs else run.state.updates
    line = f"{STOPPED[stopped]} after {counted(epochs or run.epoch, 'epoch')} and {counted(updates, 'update')}"
    if run.learner.hyper.batch > 1:
        line += " (counted by point, not by batch)"
    if epochs and epochs < run.epoch:
        line += f", and ran on to epoch {run.epoch:,}"
    line += f"; {_share_wrong(wrong, len(run.problem.y))}"
    if run.rule.loss and run.epoch:
        line += f"; loss {rounded(run.counts.loss[-1, TOGETHER], 6)}"
    return line


def _baseline(run: Run, y: Labels) -> str:
    commonest = run.data.classes[outcome.commonest_class(run)]
    return f"always guessing {commonest} gets {_share_wrong(outcome.baseline_wrong(run, y), len(y))}"


def _overlooked_words(run: Run) -> str:
    names = [run.data.classes[label] for label in outcome.overlooked_classes(run)]
    if not names or not run.epoch or run.settings.balance:
        return ""
    which = f"the class {names[0]} is" if len(names) == 1 else f"the classes {abridged(names)} are"
    return f"{which} hardly ever guessed: --balance makes all the classes count alike"


def _better_epoch_words(run: Run) -> str:
    """For a rule that goes from mistake to mistake, and answers with wherever it happens to stop."""
    better = None if run.rule.loss or run.rule.reported.is_kept_apart else outcome.better_epoch(run)
    if not better:
        return ""
    remedy = "--rule pocket keeps the best weights, and --rule steady their mean"
    if len(run.problem.y) > MAX_RESCANNED or not run.learner.is_linear or run.learner.learns_classes_together:
        remedy = "--rule steady keeps the mean of the weights"
    return f"its best epoch, {better[0]}, left only {better[1]} wrong: {remedy}"


def _classes(run: Run, wrong: Flags) -> list[str]:
    problem = run.problem
    count = len(run.data.classes)
    sizes = outcome.class_sizes(problem.y, count)
    recalls = outcome.recalls(problem.y, wrong, count)
    rows = [
        [name, str(size), f"{size / len(problem.y):.1%}", "-" if recall is None else f"{recall:.1%}"]
        for name, size, recall in zip(run.data.classes, sizes, recalls, strict=True)
    ]
    return aligned([["class", "rows", "share", "recall"], *rows])


def _verdict(run: Run, unit: int, verdict: Verdict, better: Settings | None) -> str:
    words = verdict_words(run, unit, verdict)
    if not run.settings.hidden:
        words += bound_words(run, unit, verdict)
    if 0 < len(verdict.witnesses) <= LISTED_WITNESSES:
        words.append(f"points {', '.join(str(run.problem.number(i)) for i in verdict.witnesses)} prove it")
    if better:
        words.append(advice_words(run.settings, better))
    return "; ".join(words)
