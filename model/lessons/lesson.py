"""A lesson: its data and settings, and the tasks that the learner does in turn."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.dataset import Dataset
from perceptron_tui.model.data.examples import SIGNS, example
from perceptron_tui.model.data.problem import Setup, Source
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import Settings

ANY = object()


@dataclass(frozen=True)
class Task:
    text: str
    reached: Callable[[Run], bool]
    changes: Mapping[str, Any] = field(default_factory=dict)
    """The settings that the learner is to have changed by now; ANY where the value is up to them."""


@dataclass(frozen=True)
class Lesson:
    title: str
    data: str | Mapping[tuple[float, float], int]
    """A built-in's name, or points with their classes."""
    settings: Mapping[str, Any]
    tasks: tuple[Task, ...]
    outcome: str
    choices: Choices = field(default_factory=Choices)

    def start(self) -> Run:
        settings = Settings(**self.settings)
        if isinstance(self.data, str):
            return Run.start(
                Setup(Source(self.data, self.choices), example(self.data, settings, self.choices)), settings
            )
        classes = np.array([label > 0 for label in self.data.values()], np.int8)
        data = Dataset("lesson", ("x", "y"), SIGNS, np.array(list(self.data), float), classes)
        return Run.start(Setup(Source("lesson"), data, from_save=True), settings)

    def is_done(self, task: Task, run: Run) -> bool:
        """Only the run that the text describes counts, so that what it says next is true."""
        changes = {name: getattr(run.settings, name) if to is ANY else to for name, to in task.changes.items()}
        return (
            run.problem.setup.source.data == (self.data if isinstance(self.data, str) else "lesson")
            and not run.problem.setup.edits
            and run.settings == replace(Settings(**self.settings), **changes)
            and all(change.rate == run.settings.rate for change in run.history.rates)
            and task.reached(run)
        )
