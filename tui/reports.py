"""A run or a set of trials in words, and as JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from perceptron_tui.model import loop, separability, trials
from perceptron_tui.model.run import Run
from perceptron_tui.model.separability import Verdict
from perceptron_tui.model.settings import DEFAULTS, TEXTBOOK, Settings
from perceptron_tui.tui.words import brief, counted

Results = Mapping[str, Sequence[trials.Trial]]
SHORT = {"scale standard": "scaled", "order shuffle": "shuffled", "bias off": "no bias", "init zeros": "zero start"}
LISTED_WEIGHTS = 12


def unusual(run: Run) -> list[str]:
    """The settings that are not the usual ones, bar rate and seed, in few words."""
    settings, said = run.settings, []
    usual = dict(DEFAULTS, rate=settings.rate, seed=settings.seed, points=settings.points)
    usual |= {name: getattr(settings, name) for name in run.problem.setup.source.idle}
    usual["margin"] = None if settings.rule == "margin" else settings.margin
    if all(getattr(settings, name) == value for name, value in TEXTBOOK.items() if name != "rate"):
        usual, said = usual | TEXTBOOK | {"rate": settings.rate}, ["textbook"]
    for name, value in usual.items():
        if getattr(settings, name) != value and (name, settings.rule) != ("rule", "margin"):
            phrase = f"{name} {settings.text(name)}"
            if name == "init" and isinstance(settings.init, tuple):
                phrase = "own start"
            said.append(
                SHORT.get(phrase, phrase.removeprefix("rule ").removeprefix("order ").removeprefix("features "))
            )
    return said + ["edited"] * bool(run.problem.setup.edits)


def verdict_words(run: Run, unit: int, verdict: Verdict) -> list[str]:
    inputs, features = len(run.data.inputs), run.settings.features
    cut = "boundary with these features" if features else "line" if inputs <= 2 else "plane"
    cut += "" if run.settings.bias else " through 0"
    what = (
        f"{run.data.classes[unit]} from the rest" if run.problem.units > 1 else "them" if features else "these points"
    )
    if verdict.separable is None:
        return [f"undecided whether a {cut} can split {what}"]
    if not verdict.separable:
        return [f"no {cut} can split {what}"]
    words = [f"a {cut} can split {what}"]
    if verdict.margin and verdict.bound:
        made = int(run.state.tally[unit, loop.UPDATES_EVER])
        words += [f"margin {brief(verdict.margin)}", f"{counted(made, 'update')}, bound {brief(verdict.bound)}"]
        if made > verdict.bound:
            words[-1] += " from a zero start" if run.settings.rule not in ("margin", "adaline") else " for classic"
    return words


def advice_words(now: Settings, better: Settings) -> str:
    changes = ["a bias"] * (not now.bias) + [f"features {better.text('features')}"] * (better.features != now.features)
    return f"try {' and '.join(changes)}"


def divergence(run: Run) -> str:
    loss = brief(run.counts[-1, -1, loop.LOSS])
    return f"Adaline is diverging: rate {run.settings.rate:g} is too high for this data (the loss is up to {loss})"


def confusion_lines(run: Run, matrix: Any, first: int = 0) -> list[str]:
    """Rows are true classes, and columns guesses, both from class `first` on."""
    names, matrix = [name[:15] for name in run.data.classes[first:]], matrix[first:, first:]
    rows = [["true \\ guess", *names], *([name, *map(str, row)] for name, row in zip(names, matrix, strict=True))]
    return _aligned(rows)


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in rows]


def history(run: Run, row: int) -> dict[str, list[float]]:
    """Each epoch's counts by name, for one perceptron; or, with -1, for all together."""
    columns = {"updates": loop.UPDATES, "wrong": loop.WRONG}
    columns |= {"test_wrong": loop.TEST_WRONG} if len(run.problem.test_y) else {}
    found = {name: run.counts[:, row, column].astype(int).tolist() for name, column in columns.items()}
    return found | ({"loss": run.counts[:, row, loop.LOSS].tolist()} if run.settings.rule == "adaline" else {})


def weight_table(run: Run) -> tuple[list[str], list[tuple[str, list[float]]]]:
    """The headings, and for each input and the bias its weight in every perceptron."""
    heads = ["input", *(run.data.classes if run.problem.units > 1 else ["weight"])]
    return heads, list(zip((*run.problem.names, "bias"), run.weights.T.tolist(), strict=True))


def run_json(run: Run, verdicts: list[Verdict]) -> dict[str, Any]:
    problem, judged = run.problem, run.judge()

    def progress(row: int, updates: float, wrong: float, converged: bool) -> dict[str, Any]:
        counts = {"epochs": run.epoch, "updates": int(updates), "wrong": int(wrong)}
        return counts | {"converged": converged, "history": history(run, row)}

    def perceptron(unit: int) -> dict[str, Any]:
        *weights, bias = run.weights[unit].tolist()
        tally, verdict = run.state.tally[unit], asdict(verdicts[unit])
        verdict["witnesses"] = [problem.row(index) + 1 for index in verdict["witnesses"]]
        counts = progress(unit, tally[loop.UPDATES_EVER], judged.each[unit], bool(tally[loop.SETTLED]))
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
        report |= progress(-1, run.state.updates, judged.total, run.converged)
        report["separable"] = separability.overall(verdicts)
        report["per_class"] = [{"class": name} | perceptron(unit) for unit, name in enumerate(data.classes)]
    if tested:
        matrix = run.confusion()
        report |= {"train_rows": len(problem.y), "test_rows": tested, "test_wrong": int(tested - np.trace(matrix))}
        report["confusion"] = matrix.tolist()
    return report


def _heading(run: Run) -> list[str]:
    settings = run.settings
    points = len(run.data.y) if settings.test else len(run.problem.y)
    about = f"{run.data.name}: {run.data.note or counted(points, 'point')}"
    return [about, ", ".join([f"rate {settings.text('rate')}", f"seed {settings.seed}", *unusual(run)])]


def run_lines(run: Run, verdicts: list[Verdict]) -> list[str]:
    problem, tested = run.problem, len(run.problem.test_y)
    outcome = "converged" if run.converged else "not converged"
    work = f"{counted(run.epoch, 'epoch')} and {counted(run.state.updates, 'update')}"
    lines = [*_heading(run), f"{outcome} after {work}; {run.judge().total} of {len(problem.y)} wrong"]
    if run.settings.rule == "adaline" and run.epoch:
        lines[-1] += f"; loss {brief(run.counts[-1, -1, loop.LOSS], 6)}"
    for unit, verdict in enumerate(verdicts):
        words = verdict_words(run, unit, verdict)
        if 0 < len(verdict.witnesses) <= 8:
            words.append(f"points {', '.join(str(problem.row(i) + 1) for i in verdict.witnesses)} prove it")
        if (
            verdict.separable is False
            and problem.units == 1
            and (better := separability.advice(problem, run.settings, 0))
        ):
            words.append(advice_words(run.settings, better))
        lines.append("; ".join(words))

    heads, table = weight_table(run)
    rows = [[name, *(brief(w, 6) for w in weights)] for name, weights in table]
    if (more := len(rows) - LISTED_WEIGHTS) > 2:
        rows[LISTED_WEIGHTS - 1 : -1] = [[f"({more} more with --json)", *[""] * problem.units]]
    lines += ["", *_aligned([heads, *rows])]
    if tested:
        matrix = run.confusion()
        lines += ["", f"held out: {tested - np.trace(matrix)} of {tested} wrong", *confusion_lines(run, matrix)]
    return lines


def trials_json(results: Results, seed: int) -> dict[str, Any]:
    if "" in results:
        return trials.summary(results[""]) | {"seed": seed}
    each = [{"value": label.partition("=")[2]} | trials.summary(done) for label, done in results.items()]
    return {"vary": next(iter(results)).partition("=")[0], "seed": seed, "results": each}


def trials_table(results: Results) -> list[str]:
    """The variations side by side."""
    rows = [
        [""],
        ["runs"],
        ["not converged"],
        ["updates mean"],
        ["  median"],
        ["  max"],
        ["epochs mean"],
        ["test error"],
    ]
    for label, done in results.items():
        found = trials.summary(done)
        figures = [("updates", "mean"), ("updates", "median"), ("updates", "max"), ("epochs", "mean")]
        cells = [label, str(len(done)), str(len(done) - found["converged_runs"])]
        cells += [brief(found[name][figure], 4) if done else "-" for name, figure in figures]
        cells.append(f"{found['test_error']['mean']:.4f}" if found["test_error"] else "-")
        for row, cell in zip(rows, cells, strict=True):
            row.append(cell)
    return _aligned(rows["" in results :])


def trials_lines(run: Run, results: Results) -> list[str]:
    lines = [*_heading(run), "", *trials_table(results)]
    most = max((trial.updates for done in results.values() for trial in done if trial.converged), default=0)
    for label, done in results.items():
        width, counts = trials.histogram(done, most, 12)
        if overflowed := sum(trial.overflowed for trial in done):
            lines += ["", f"the weights overflowed in {counted(overflowed, 'run')} {label}".strip()]
        if any(counts):
            lines += ["", f"updates to convergence {label}".strip()]
            rows = [
                [f"{i * width}-{(i + 1) * width - 1}" if width > 1 else str(i), str(n)] for i, n in enumerate(counts)
            ]
            lines += [
                f"{row} {'#' * -(-40 * n // max(counts))}".rstrip()
                for row, n in zip(_aligned(rows), counts, strict=True)
            ]
        lines.append(f"slowest: --seed {trials.summary(done)['slowest_seed']}")
    return lines
