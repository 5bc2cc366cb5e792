"""A lesson: its data and settings, and the parts that the learner does in turn."""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.runs.start import settings_after
from perceptron_tui.model.settings import OPTIONS, Settings
from perceptron_tui.model.written import all_written, stand_for

GOALS: dict[str, Callable[[Run, int], bool]] = {
    "steps": lambda run, count: run.state.steps_of(0) >= count,
    "updates": lambda run, count: run.state.updates >= count,
    "epochs": lambda run, count: run.epoch >= count,
    "converged": lambda run, wanted: run.converged == wanted,
    "wrong_at_most": lambda run, count: run.judge().total <= count,
    "wrong_at_least": lambda run, count: run.judge().total >= count,
}
SHOWN = ("weights", "errors", "best line", "held out", "updates", "distance", "path", "gram", "hidden")
"""What a part may bring into view."""


@dataclass(frozen=True)
class Question:
    text: str
    answer: str | tuple[float, ...]
    choices: tuple[str, ...] = ()
    hint: str = ""
    within: float = 0.0

    def is_right(self, typed: str) -> bool:
        """Rounded numbers and fractions count, and so does the start of just one of the choices."""
        if isinstance(self.answer, tuple):
            return stand_for(all_written(typed), self.answer, self.within)
        words = _plain(typed)
        meant = [choice for choice in map(_plain, self.choices) if words and choice.startswith(words)]
        if self.choices and words not in meant and len(meant) != 1:
            raise InputError(f"the answer is one of: {', '.join(self.choices)}")
        return _plain(self.answer) == (meant[0] if len(meant) == 1 else words)


def _plain(words: str) -> str:
    """Less what an editor or a keyboard may change: how accents are stored, curly apostrophes, case and spaces."""
    words = unicodedata.normalize("NFKC", words).replace("’", "'").casefold()
    return " ".join(words.split()).removesuffix(".")


@dataclass(frozen=True)
class Part:
    """Its question comes first, and then its goal."""

    text: str
    question: Question | None = None
    goal: Mapping[str, int] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Those that the learner is to change."""
    free: tuple[str, ...] = ()
    """Those whose value is up to the learner."""
    show: tuple[str, ...] = ()

    @property
    def has_task(self) -> bool:
        return bool(self.goal or self.settings)

    def is_done(self, start: Run, run: Run) -> bool:
        """Only the run that the text describes counts, so that what it says next is true."""
        is_that_run = run.settings == self._wanted(start, run) and not self.difference(start, run)
        return is_that_run and all(GOALS[name](run, value) for name, value in self.goal.items())

    def difference(self, start: Run, run: Run) -> str:
        """How the run has strayed since the part's start, if it has."""
        if run.problem.setup.source != start.problem.setup.source:
            return "this is other data"
        if run.problem.setup.edits != start.problem.setup.edits:
            return "the points were edited"
        wanted = self._wanted(start, run)
        has_trained = run.state.moment > start.state.moment
        for name in sorted(OPTIONS, key=lambda name: name not in (*self.settings, "seed")):
            value = getattr(run.settings, name)
            is_unchanged = value == getattr(start.settings, name)
            if value != getattr(wanted, name) and (has_trained or not is_unchanged):
                now, needed = (each.text(name)[:16] or "none" for each in (run.settings, wanted))
                return f"{name} is {'still ' if is_unchanged else ''}{now}, but this part needs {needed}"
        if any(change.rate != run.settings.rate for change in run.history.rates):
            return "it has trained at another rate; r starts it again"
        return ""

    def _wanted(self, start: Run, run: Run) -> Settings:
        chosen = {name: getattr(run.settings, name) for name in self.free}
        try:
            return settings_after(start.settings, {**self.settings, **chosen})
        except InputError:  # what was left free does not go with the rest
            return start.settings


@dataclass(frozen=True)
class Lesson:
    title: str
    data: str
    """A built-in's name, typed points, or a file's path."""
    settings: Mapping[str, Any]
    choices: Choices
    parts: tuple[Part, ...]
    ending: str
