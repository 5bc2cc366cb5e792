"""The forms that change a run: its settings, its weights, a point, or the epoch."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from perceptron_tui.model.analysis.outcome import digits_needed
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.rules import RULES
from perceptron_tui.model.options import numbers, whole_number
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import (
    FAMILY_SETTINGS,
    OPTIONS,
    SHAPE_SETTINGS,
    TEXTBOOK,
    Settings,
    other_rules_settings,
    textbook,
)
from perceptron_tui.model.words import abridged, rounded
from perceptron_tui.tui.reports.wording import input_names, weight_names
from perceptron_tui.tui.screens.form import Field, Form, Texts

GROUP_STARTS = {
    "rate": "Learning",
    "features": "Weights",
    "activation": "Conventions",
    "scale": "Data",
    "hidden": "Family",
    "batch": "Updates",
    "inputs": "Points",
}
"""Each group runs from this setting to the next group's."""
MORE = (*FAMILY_SETTINGS, *SHAPE_SETTINGS)
"""These have a dialog of their own, so that the usual one stays short."""
SUGGESTIONS = {
    "features": ("none", "products", "squares", "squares,products", "sines", "random:200"),
    "hidden": ("none", "2", "4", "8,8"),
    "kernel": ("none", "linear", "poly:2", "poly:3", "rbf:1", "rbf:10"),
    "batch": ("1", "10", "all"),
    "init": ("random", "zeros"),
}


class Chosen(NamedTuple):
    run: Run
    changes: dict[str, Any]


class OptionsDialog(Form[Chosen]):
    def __init__(self, run: Run) -> None:
        self._run = run
        fields = [field for field in _fields(run) if field.name not in MORE]
        super().__init__("Options", [*fields, _textbook_field()], self._chosen)

    @property
    def _rule(self) -> str:
        rule = self.entries["rule"].value
        return rule if isinstance(rule, str) else self._run.settings.rule

    def applies(self, name: str) -> bool:
        if name == "activation":
            return RULES[self._rule].negative_target is None
        if name == "rule":
            return not self._run.settings.hidden
        return name not in other_rules_settings(self._rule)

    def help_for(self, name: str) -> str:
        text = super().help_for(name)
        if name == "rule":
            return text.replace(OPTIONS[name].help, f"{self._rule} {RULES[self._rule].about}")
        return text

    def _chosen(self, texts: Texts) -> Chosen:
        changes: dict[str, Any] = textbook(vars(self._run.settings)) if texts["textbook"] == "on" else {}
        changes |= {name: text for name, text in texts.items() if name in OPTIONS and text != self.fields[name].text}
        return Chosen(self._run.changed(**changes), changes)


def more_options_dialog(run: Run) -> Form[Chosen]:
    fields = [field for field in _fields(run) if field.name in MORE]

    def chosen(texts: Texts) -> Chosen:
        changes = {field.name: texts[field.name] for field in fields if texts[field.name] != field.text}
        return Chosen(run.changed(**changes), changes)

    return Form("More options", fields, chosen)


def _fields(run: Run) -> list[Field]:
    source, fields, group = run.problem.setup.source, [], ""
    for name, option in OPTIONS.items():
        group = GROUP_STARTS.get(name, group)
        if name in source.idle or (name == "test" and run.problem.setup.held):
            continue
        text = run.settings.text(name)
        if name in ("features", "hidden", "kernel") and not text:
            text = "none"
        fields.append(Field(name, text, option.help, option.choices, SUGGESTIONS.get(name, ()), option.read, group))
    return fields


def _textbook_field() -> Field:
    book = Settings(**TEXTBOOK)
    about = "on sets " + ", ".join(f"{name} {book.text(name)}" for name in TEXTBOOK)
    return Field("textbook", "off", about, ("off", "on"), check=OPTIONS["bias"].read, group="Preset")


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
