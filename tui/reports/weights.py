"""A run's weights, for people and for programs. They are in the data's own units."""

from collections.abc import Sequence
from typing import Any

from perceptron_tui.model.analysis import importance, outcome
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.words import abridged, rounded
from perceptron_tui.tui.reports.wording import aligned, unit_name, weight_names

LISTED_WEIGHTS = 12


def by_number(run: Run, counts: Sequence[float]) -> list[float]:
    """A value for each row of the data, with 0 for those that were not trained on."""
    numbers = [run.problem.number(index) for index in range(len(counts))]
    found: list[float] = [0] * max(len(run.data.y) + len(run.data.unused_rows), *numbers)
    for number, count in zip(numbers, counts, strict=True):
        found[number - 1] = count
    return found


def output_fields(run: Run) -> list[dict[str, Any]]:
    """For each output, whichever of these it has."""
    counts, for_inputs = run.learner.point_counts(run.state), run.fitted.input_weights
    found: list[dict[str, Any]] = [{} for _ in range(run.problem.units)]
    for unit, fields in enumerate(found):
        if counts is not None:
            fields["alphas"] = by_number(run, counts[unit].astype(int).tolist())
            fields["coefficients"] = by_number(run, run.weights[unit, :-1].tolist())
            fields["bias"] = float(run.weights[unit, -1])
        if for_inputs is not None:
            fields |= {"weights": for_inputs[unit, :-1].tolist(), "bias": float(for_inputs[unit, -1])}
        if run.learner.is_linear:
            fields["effects"] = importance.effects(run.problem, run.weights[unit]).tolist()
    return found


def weight_table(run: Run) -> tuple[list[str], list[tuple[str, list[float]]]]:
    """The headings, and for each input and the bias its weight in every perceptron. A network has one long column."""
    if run.settings.hidden:
        rows = [
            (f"{name} to {unit_name(run, layer, unit)}", [weight])
            for layer, weights in enumerate(run.fitted.own_layers)
            for unit, row in enumerate(weights.tolist())
            for name, weight in zip((*_names(run, layer), "bias"), row, strict=True)
        ]
        return ["link", "weight"], rows
    heads = [run.learner.weighs, *(run.data.classes if run.problem.units > 1 else ["weight"])]
    return heads, list(zip((*_names(run, 0), "bias"), run.weights.T.tolist(), strict=True))


def _names(run: Run, layer: int) -> tuple[str, ...]:
    return weight_names(run, layer) if layer or run.learner.weighs == "point" else run.problem.names


def as_lines(run: Run) -> list[str]:
    if run.settings.hidden:
        rows = [
            [unit_name(run, layer, unit), abridged([rounded(weight, 4) for weight in row[:-1]]), rounded(row[-1], 4)]
            for layer, weights in enumerate(run.fitted.own_layers)
            for unit, row in enumerate(weights.tolist())
        ]
        return aligned([["unit", "weights", "bias"], *_shortened(rows)])
    if (alphas := run.learner.point_counts(run.state)) is not None:
        heads, table = weight_table(run)
        counts = [*(f"{count:.0f}" for count in alphas.sum(axis=0)), ""]
        rows = [[name, count, *(rounded(w, 6) for w in row)] for (name, row), count in zip(table, counts, strict=True)]
        return aligned([[heads[0], "updates", *heads[1:]], *_shortened([row for row in rows if row[1] != "0"])])
    return _flat_lines(run)


def _flat_lines(run: Run) -> list[str]:
    """In the data's own units; and each input's effect, by which they can be compared."""
    heads, table = weight_table(run)
    digits = outcome.digits_needed(run)
    weights = [[name, *(rounded(weight, digits) for weight in row)] for name, row in table]
    effects = [
        [rounded(effect) for effect in row]
        for row in zip(*(importance.effects(run.problem, w) for w in run.weights), strict=True)
    ]
    if run.problem.units == 1:
        rows = [own + comparable for own, comparable in zip(weights, [*effects, [""]], strict=True)]
        return aligned([[*heads, "effect"], *_shortened(rows)])
    comparable = [[name, *row] for name, row in zip(run.problem.names, effects, strict=True)]
    second = aligned([["effect", *heads[1:]], *_shortened(comparable)])
    return [*aligned([heads, *_shortened(weights)]), "", *second]


def _shortened(rows: list[list[str]]) -> list[list[str]]:
    more = len(rows) - LISTED_WEIGHTS
    if more <= 2:
        return rows
    return [*rows[: LISTED_WEIGHTS - 1], [f"({more} more with --json)", *[""] * (len(rows[0]) - 1)], rows[-1]]
