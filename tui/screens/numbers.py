"""Typing weights, a point, or an epoch."""

from collections.abc import Sequence

from perceptron_tui.model.analysis.outcome import digits_needed
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.options import numbers, whole_number
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.words import abridged, rounded
from perceptron_tui.tui.reports.wording import input_names, weight_names
from perceptron_tui.tui.screens.form import Field, Form, Texts


def weights_dialog(run: Run, layer: int, unit: int) -> Form[Run]:
    if run.settings.kernel:
        raise InputError("a kernel has counts that start at zero, and no weights to type")
    names = (*weight_names(run, layer), "bias") if run.settings.bias else weight_names(run, layer)
    digits = digits_needed(run)
    text = ", ".join(rounded(weight, digits) for weight in run.fitted.unit(layer, unit).rows().tolist())
    about = f"For {abridged(names)}, in the data's own units. A new run starts from them."

    def read(texts: Texts) -> Run:
        if texts["weights"] == text:
            return run
        return run.with_weights(unit, _one_each(texts["weights"], names), layer)

    return Form("Type weights", [Field("weights", text, about)], read)


def point_dialog(run: Run, cursor: tuple[float, ...]) -> Form[tuple[float, ...]]:
    text = ", ".join(rounded(value, 12) for value in cursor)
    about = f"{abridged(input_names(run))}. The cursor goes there; then o or x adds a point."

    def read(texts: Texts) -> tuple[float, ...]:
        return _one_each(texts["point"], input_names(run))

    return Form("Exact coordinates", [Field("point", text, about)], read)


def epoch_dialog(run: Run) -> Form[int]:
    last = run.history.epochs
    field = Field("epoch", str(run.epoch), f"From 0 to {last}.")
    return Form("Go to an epoch", [field], lambda texts: whole_number(0, last)(texts["epoch"]))


def _one_each(text: str, names: Sequence[str]) -> tuple[float, ...]:
    found = numbers(text)
    if len(found) != len(names):
        raise InputError(f"needs {len(names)} numbers ({abridged(names)}), not {len(found)}")
    return found
