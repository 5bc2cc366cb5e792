"""Every setting that applies to the data and the rule on screen."""

from typing import Any, NamedTuple

from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.rules import RULES
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import OPTIONS, SHAPE_SETTINGS, TEXTBOOK, Settings, other_rules_settings
from perceptron_tui.tui.screens.form import Field, Form, Texts

GROUP_STARTS = {
    "rate": "Learning",
    "features": "Weights",
    "activation": "Conventions",
    "scale": "Data",
    "inputs": "Points",
}
"""Each group runs from this setting to the next group's."""
MORE = SHAPE_SETTINGS
"""These have a dialog of their own, so that the usual one stays short."""
SUGGESTIONS = {
    "features": ("none", "products", "squares", "squares,products", "sines", "random:200"),
    "init": ("random", "zeros"),
}


class Chosen(NamedTuple):
    run: Run
    changes: dict[str, Any]


class OptionsDialog(Form[Chosen]):
    def __init__(self, run: Run) -> None:
        self._run = run
        super().__init__(
            "Options", [*(field for field in _fields(run) if field.name not in MORE), _textbook_field()], self._chosen
        )

    @property
    def _rule(self) -> str:
        rule = self.entries["rule"].value
        return rule if isinstance(rule, str) else self._run.settings.rule

    def applies(self, name: str) -> bool:
        if name == "activation":
            return RULES[self._rule].negative_target is None
        return name not in other_rules_settings(self._rule)

    def help_for(self, name: str) -> str:
        text = super().help_for(name)
        if name == "rule":
            return text.replace(OPTIONS[name].help, f"{self._rule} {RULES[self._rule].about}")
        return text

    def _chosen(self, texts: Texts) -> Chosen:
        changes: dict[str, Any] = dict(TEXTBOOK) if texts["textbook"] == "on" else {}
        changes |= {name: text for name, text in texts.items() if name in OPTIONS and text != self.fields[name].text}
        return Chosen(self._run.changed(**changes), changes)


def more_options_dialog(run: Run) -> Form[Chosen]:
    fields = [field for field in _fields(run) if field.name in MORE]
    if not fields:
        raise InputError(f"{run.data.name} has no more options")

    def chosen(texts: Texts) -> Chosen:
        changes = {field.name: texts[field.name] for field in fields if texts[field.name] != field.text}
        return Chosen(run.changed(**changes), changes)

    return Form("More options", fields, chosen)


def _fields(run: Run) -> list[Field]:
    source, fields, group = run.problem.setup.source, [], ""
    for name, option in OPTIONS.items():
        group = GROUP_STARTS.get(name, group)
        if name in source.idle or (name == "test" and source.test):
            continue
        text = run.settings.text(name)
        if name == "features" and not text:
            text = "none"
        fields.append(Field(name, text, option.help, option.choices, SUGGESTIONS.get(name, ()), option.read, group))
    return fields


def _textbook_field() -> Field:
    book = Settings(**TEXTBOOK)
    about = "on sets " + ", ".join(f"{name} {book.text(name)}" for name in TEXTBOOK)
    return Field("textbook", "off", about, ("off", "on"), check=OPTIONS["bias"].read, group="Preset")
