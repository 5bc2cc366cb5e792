"""What the screen and the commands both say about a run."""

from collections.abc import Sequence
from functools import lru_cache

from rich.cells import cell_len

from perceptron_tui.model.analysis import outcome
from perceptron_tui.model.analysis.separability import Verdict
from perceptron_tui.model.arrays import Indices
from perceptron_tui.model.data.problem import Problem
from perceptron_tui.model.learning.state import TOGETHER
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.runs.start import learner_name
from perceptron_tui.model.settings import (
    DEFAULTS,
    FAMILY_SETTINGS,
    NETWORK_DEFAULTS,
    TEXTBOOK,
    Settings,
    other_rules_settings,
)
from perceptron_tui.model.words import abridged, counted, rounded

SHORT = {"scale standard": "scaled", "order shuffle": "shuffled", "bias off": "no bias", "init zeros": "zero start"}
CONFUSION_CORNER = "true \\ guess"
NEED_NO_NAME = ("rule", "order", "features", "units", "multiclass")


def input_names(run: Run) -> tuple[str, ...]:
    """On the screen. The built-in x and y are x1 and x2 there, since x is a mark."""
    is_ours = run.data.inputs == ("x", "y") and run.data.schema is None
    return ("x1", "x2") if is_ours else run.data.inputs


def feature_names(run: Run) -> tuple[str, ...]:
    inputs = input_names(run)
    return run.problem.names if inputs is run.data.inputs else run.problem.pipeline.names(inputs)


def weight_names(run: Run, layer: int) -> tuple[str, ...]:
    """What a unit of this layer has weights for, besides its bias."""
    if run.learner.weighs == "point":
        return _point_names(run.problem)
    if layer == 0:
        return feature_names(run)
    return tuple(unit_name(run, layer - 1, index) for index in range(run.settings.hidden[layer - 1]))


@lru_cache(maxsize=1)
def _point_names(problem: Problem) -> tuple[str, ...]:
    return tuple(f"#{problem.number(index)}" for index in range(len(problem.y)))


def unit_name(run: Run, layer: int, index: int) -> str:
    """h2.3 is the third unit of the second hidden layer. An output goes by its class."""
    hidden = run.settings.hidden
    if layer < len(hidden):
        return f"h{index + 1}" if len(hidden) == 1 else f"h{layer + 1}.{index + 1}"
    return run.data.classes[index] if run.problem.units > 1 else "out"


def mistake_words(run: Run, counts: Indices, most: int = 12) -> str:
    """Of every point if they are few, and else of those with the most."""
    indices = range(len(counts)) if len(counts) <= most else (-counts).argsort(kind="stable")[:most].tolist()
    each = ", ".join(f"#{run.problem.number(index)}: {counts[index]}" for index in indices)
    return f"{'mistakes' if len(counts) <= most else 'most mistakes'} {each}"


def unusual(run: Run) -> list[str]:
    """The settings that are not the usual ones, bar rate and seed, in few words."""
    settings, said = run.settings, []
    usual = dict(DEFAULTS)
    if all(getattr(settings, name) == value for name, value in TEXTBOOK.items() if name not in ("rate", "rule")):
        usual |= TEXTBOOK
        said.append("textbook")
    unsaid = {"rate", "seed", "points"} | run.problem.setup.source.idle | other_rules_settings(settings.rule)
    if settings.rule in run.rule.parameters:
        unsaid.add("rule")  # "margin 0.1" says it
    if settings.hidden:
        usual |= NETWORK_DEFAULTS
    unsaid |= {"rule"} if settings.hidden else {"units"}
    if settings.kernel:
        unsaid.add("init")
    for name, value in sorted(usual.items(), key=lambda item: item[0] not in FAMILY_SETTINGS):
        if name not in unsaid and (getattr(settings, name) != value or name in run.rule.parameters):
            said.append(_phrase(settings, name))
    if run.problem.setup.edits:
        said.append("edited")
    return said


def _phrase(settings: Settings, name: str) -> str:
    if name == "init" and isinstance(settings.init, tuple):
        return "own start"
    if name == "balance":
        return "balanced"
    if name == "target":  # which on the screen is a point's class
        return f"true line {settings.target}"
    phrase = f"{name} {settings.text(name)}"
    return SHORT.get(phrase, settings.text(name) if name in NEED_NO_NAME else phrase)


def verdict_words(run: Run, unit: int, verdict: Verdict, terse: bool = False) -> list[str]:
    """The answer, and what it rests on."""
    if run.settings.kernel not in ("", "linear"):
        cut = "curve" if terse else "boundary of this kernel"
    elif run.settings.features:
        cut = "curve" if terse else "boundary with these features"
    else:
        cut = "line" if len(run.data.inputs) <= 2 else "plane"
    if not run.settings.bias:
        cut += " through 0"
    if unit == TOGETHER:
        cut = f"{cut} for each class"
        what = "them all"
    elif run.problem.units > 1:
        what = f"{run.data.classes[unit]} {'off' if terse else 'from the rest'}"
    else:
        what = "them" if terse or run.settings.features else "these points"

    answer = {None: "undecided whether a", False: "no", True: "a"}[verdict.separable]
    return [f"{answer} {cut} can split {what}", *_reservations(run, terse)]


def bound_words(run: Run, unit: int, verdict: Verdict) -> list[str]:
    """The margin that the bound is made from, which counts the bias as an input, and the updates beside the bound."""
    if not (verdict.margin and verdict.bound):
        return []
    made = run.state.updates_of(unit)
    bound = f"{counted(made, 'update')}, bound {rounded(verdict.bound)}"
    if made > verdict.bound:
        bound += " from a zero start" if run.learner.keeps_bound else " for classic"
    return [f"margin {rounded(verdict.margin)}{' with the bias as an input' if run.settings.bias else ''}", bound]


def _reservations(run: Run, terse: bool) -> list[str]:
    """Which rows the verdict covers, if not all, and what was made up for them."""
    problem, data, words = run.problem, run.data, []
    left_out = data.skipped + (0 if problem.setup.held else len(problem.test_y))
    if left_out:
        words.append(f"only {len(problem.y):,} of {counted(len(problem.y) + left_out, 'row')}")
    if data.filled:
        words.append(f"{counted(data.filled, 'cell')} filled")
    if words and data.gaps and not terse:
        words[-1] += f" (gaps in {abridged(data.gap_columns)})"
    return words


def advice_words(now: Settings, better: Settings) -> str:
    changes = []
    if not now.bias:
        changes.append("a bias")
    if better.features != now.features:
        changes.append(f"features {better.text('features')}")
    return f"try {' and '.join(changes)}"


def divergence(run: Run) -> str:
    loss = rounded(run.counts.loss[-1, TOGETHER])
    cause = f"rate {run.settings.rate:g} is too high for this data"
    return f"{learner_name(run.settings)} is diverging: {cause} (the loss is up to {loss})"


def trouble(run: Run) -> str:
    """What keeps it from learning, and what to try; if anything does."""
    if outcome.is_diverging(run):
        return divergence(run)
    if not run.settings.hidden or not run.epoch or not run.counts.wrong[-1, TOGETHER]:
        return ""
    penalties = [f"{name} {run.settings.text(name)}" for name in ("l2", "l1") if getattr(run.settings, name)]
    if outcome.has_twins(run) and not penalties:
        return "the hidden units started alike, so they learn alike: try init random"
    if dead := [unit_name(run, *unit) for unit in outcome.dead_units(run)]:
        remedy = f"less than {penalties[0]}" if penalties else "a lower rate, scaled inputs, or another start"
        are = "is" if len(dead) == 1 else "are"
        return f"{abridged(dead)} {are} dead, with one output for all points: try {remedy}"
    if run.state.stalled and penalties:
        return f"it has stalled, as {' and '.join(penalties)} holds the weights down: try a smaller penalty"
    if run.state.stalled:
        return "it has stalled, as the loss no longer falls: try more units, another start, or another rate"
    return ""


def heading(run: Run) -> list[str]:
    """The data, and the settings."""
    settings = run.settings
    points = len(run.data.y) if settings.test else len(run.problem.y)
    about = f"{run.data.name}: {run.data.note or counted(points, 'point')}"
    return [about, ", ".join([f"rate {settings.text('rate')}", f"seed {settings.seed}", *unusual(run)])]


def confusion_lines(run: Run, matrix: Indices) -> list[str]:
    """Rows are true classes, and columns guesses."""
    names = [name[:15] for name in run.data.classes]
    recalls = [f"{row[label] / row.sum():.1%}" if row.any() else "-" for label, row in enumerate(matrix)]
    rows = [[name, *map(str, counts), recall] for name, counts, recall in zip(names, matrix, recalls, strict=True)]
    return aligned([[CONFUSION_CORNER, *names, "recall"], *rows])


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The first column to the left, and the others to the right."""
    widths = column_widths(rows)
    lines = []
    for first, *others in rows:
        left = first + " " * (widths[0] - cell_len(first))
        lines.append("  ".join([left, *map(flush_right, others, widths[1:])]).rstrip())
    return lines


def column_widths(rows: Sequence[Sequence[str]]) -> list[int]:
    """In a terminal's cells, of which a letter may take two or none."""
    return [max(map(cell_len, column)) for column in zip(*rows, strict=True)]


def flush_right(text: str, room: int) -> str:
    if text.isascii():
        return text.rjust(room)
    return " " * (room - cell_len(text)) + text
