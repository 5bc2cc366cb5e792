"""The report on a trained run."""

from dataclasses import asdict
from typing import Any

import numpy as np

from perceptron_tui.model.analysis import separability
from perceptron_tui.model.analysis.separability import Verdict
from perceptron_tui.model.learning.counts import TOGETHER
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.words import counted, rounded
from perceptron_tui.tui.reports.wording import advice_words, aligned, confusion_lines, heading, verdict_words

LISTED_WEIGHTS = 12
LISTED_WITNESSES = 8


def history(run: Run, unit: int) -> dict[str, list[float]]:
    """Each epoch's counts by name, for one perceptron or for all `TOGETHER`."""
    counts = run.counts
    series = {"updates": counts.updates, "wrong": counts.wrong}
    if len(run.problem.test_y):
        series["test_wrong"] = counts.test_wrong
    found = {name: values[:, unit].astype(int).tolist() for name, values in series.items()}
    if run.rule.loss:
        found["loss"] = counts.loss[:, unit].tolist()
    return found


def weight_table(run: Run) -> tuple[list[str], list[tuple[str, list[float]]]]:
    """The headings, and for each input and the bias its weight in every perceptron."""
    heads = ["input", *(run.data.classes if run.problem.units > 1 else ["weight"])]
    return heads, list(zip((*run.problem.names, "bias"), run.weights.T.tolist(), strict=True))


def as_json(run: Run, verdicts: list[Verdict]) -> dict[str, Any]:
    problem, judged = run.problem, run.judge()

    def progress(unit: int, updates: int, wrong: int, converged: bool) -> dict[str, Any]:
        counts = {"epochs": run.epoch, "updates": updates, "wrong": int(wrong)}
        return counts | {"converged": converged, "history": history(run, unit)}

    def perceptron(unit: int) -> dict[str, Any]:
        *weights, bias = run.weights[unit].tolist()
        verdict = asdict(verdicts[unit])
        verdict["witnesses"] = [problem.row(index) + 1 for index in verdict["witnesses"]]
        counts = progress(unit, run.state.updates_of(unit), judged.each[unit], run.state.has_converged(unit))
        return {"weights": weights, "bias": bias} | counts | verdict

    tested, data = len(problem.test_y), run.data
    report = {
        "rows": len(problem.y) + (0 if problem.setup.held else tested),
        "skipped_rows": data.skipped,
        "label": data.label,
        "features": problem.names,
        "classes": data.classes,
        "seed": run.settings.seed,
    }
    if problem.units == 1:
        report |= perceptron(0)
    else:
        report |= progress(TOGETHER, run.state.updates, judged.total, run.converged)
        report["separable"] = separability.overall(verdicts)
        report["per_class"] = [{"class": name} | perceptron(unit) for unit, name in enumerate(data.classes)]
    if tested:
        matrix = run.confusion()
        report |= {"train_rows": len(problem.y), "test_rows": tested, "test_wrong": int(tested - np.trace(matrix))}
        report["confusion"] = matrix.tolist()
    return report


def as_lines(run: Run, verdicts: list[Verdict]) -> list[str]:
    lines = [*heading(run), _outcome(run)]
    lines += [_verdict(run, unit, verdict) for unit, verdict in enumerate(verdicts)]
    lines += ["", *_weights(run)]
    if tested := len(run.problem.test_y):
        matrix = run.confusion()
        lines += ["", f"held out: {tested - np.trace(matrix)} of {tested} wrong", *confusion_lines(run, matrix)]
    return lines


def _outcome(run: Run) -> str:
    outcome = "converged" if run.converged else "not converged"
    work = f"{counted(run.epoch, 'epoch')} and {counted(run.state.updates, 'update')}"
    line = f"{outcome} after {work}; {run.judge().total} of {len(run.problem.y)} wrong"
    if run.rule.loss and run.epoch:
        line += f"; loss {rounded(run.counts.loss[-1, TOGETHER], 6)}"
    return line


def _verdict(run: Run, unit: int, verdict: Verdict) -> str:
    problem, words = run.problem, verdict_words(run, unit, verdict)
    if 0 < len(verdict.witnesses) <= LISTED_WITNESSES:
        words.append(f"points {', '.join(str(problem.row(i) + 1) for i in verdict.witnesses)} prove it")
    if verdict.separable is False and problem.units == 1:
        better = separability.advice(problem, run.settings, unit)
        if better:
            words.append(advice_words(run.settings, better))
    return "; ".join(words)


def _weights(run: Run) -> list[str]:
    heads, table = weight_table(run)
    rows = [[name, *(rounded(weight, 6) for weight in weights)] for name, weights in table]
    more = len(rows) - LISTED_WEIGHTS
    if more > 2:
        rows[LISTED_WEIGHTS - 1 : -1] = [[f"({more} more with --json)", *[""] * run.problem.units]]
    return aligned([heads, *rows])
