"""The report on a set of trials."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from perceptron_tui.model.analysis import trials
from perceptron_tui.model.analysis.trials import Trial
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.words import counted, rounded
from perceptron_tui.tui.reports.wording import aligned, heading

Results = Mapping[str, Sequence[Trial]]
"""By the label of each variation. Where nothing varies, the one label is empty."""
ROW_NAMES = ("", "runs", "not converged", "updates mean", "  median", "  max", "epochs mean", "test error")
LONGEST_BAR = 40


def as_json(results: Results, seed: int) -> dict[str, Any]:
    if "" in results:
        return trials.summary(results[""]) | {"seed": seed}
    each = [{"value": label.partition("=")[2]} | trials.summary(done) for label, done in results.items()]
    return {"vary": next(iter(results)).partition("=")[0], "seed": seed, "results": each}


def table(results: Results) -> list[str]:
    """The variations side by side, under their labels if they have any."""
    rows = list(zip(ROW_NAMES, *(_column(label, done) for label, done in results.items()), strict=True))
    return aligned(rows[1:] if "" in results else rows)


def _column(label: str, done: Sequence[Trial]) -> list[str]:
    found = trials.summary(done)
    figures = [("updates", "mean"), ("updates", "median"), ("updates", "max"), ("epochs", "mean")]
    cells = [label, str(len(done)), str(len(done) - found["converged_runs"] - found["one_class_runs"])]
    cells += [rounded(found[name][figure], 4) if found[name] else "-" for name, figure in figures]
    cells.append(f"{found['test_error']['mean']:.4f}" if found["test_error"] else "-")
    return cells


def histogram_end(results: Results) -> int:
    """For all the variations together, so that their histograms can share an axis."""
    return max(trials.histogram_end([trial.updates for trial in done if trial.converged]) for done in results.values())


def as_lines(run: Run, results: Results) -> list[str]:
    lines = [*heading(run), "", *table(results)]
    for label, done in results.items():
        if overflowed := sum(trial.overflowed for trial in done):
            lines += ["", f"the weights overflowed in {counted(overflowed, 'run')} {label}".strip()]
        if unused := sum(trial.one_class for trial in done):
            lines += ["", f"{counted(unused, 'run')} drew only one class, and had nothing to learn {label}".strip()]
        width, counts, beyond = trials.histogram(done, histogram_end(results), 12)
        if any(counts):
            lines += ["", f"updates to convergence {label}".strip(), *_bars(width, counts, beyond)]
        if (slowest := trials.summary(done)["slowest_seed"]) is not None:
            lines.append(f"slowest: --seed {slowest}")
    return lines


def _bars(width: int, counts: list[int], beyond: int) -> list[str]:
    names = [f"{i * width}-{(i + 1) * width - 1}" if width > 1 else str(i) for i in range(len(counts))]
    if beyond:
        names, counts = [*names, f"{len(counts) * width} or more"], [*counts, beyond]
    rows = aligned([[name, str(count)] for name, count in zip(names, counts, strict=True)])
    bars = ["#" * math.ceil(LONGEST_BAR * count / max(counts)) for count in counts]
    return [f"{row} {bar}".rstrip() for row, bar in zip(rows, bars, strict=True)]
