"""The usual ways to get a table of updates wrong, and the table that each of them gives."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from perceptron_tui.model.analysis.trace import Tracer
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.homework.answer_sheet import Answer, Table, Values
from perceptron_tui.model.learning.trainer import Keep, Limits, Trainer
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import NEGATIVE_TARGETS, OPTIONS
from perceptron_tui.model.words import rounded

MOST_STARTS = 20
"""Points that are tried as the first."""
FIRST_MISTAKES = 4
"""Points from which a first row is traced back to its start weights."""


class Slips:
    def __init__(self, run: Run, limits: Limits) -> None:
        self._run, self._limits = run, limits
        self._key = Table.of(run, limits)
        self._from_start = cache(self._table_from)

    def giving_all(self, answer: Answer) -> str | None:
        return next((name for name, given, table in self._candidates(answer) if given.is_all_of(table)), None)

    def explain(self, answer: Answer, first_wrong: int) -> str | None:
        """The slip that gives the whole answer; or else the one that gives most of it, past its first wrong row."""
        if name := self.giving_all(answer):
            return name
        best, most = None, first_wrong
        for name, given, table in self._candidates(answer):
            agreeing = given.agreeing(table)
            if agreeing > most or (not best and agreeing == len(given) == first_wrong):
                best, most = name, agreeing
        return best or (self._other_start(answer) if first_wrong == 1 else None)

    def _candidates(self, answer: Answer) -> Iterator[tuple[str, Answer, Table]]:
        """The simplest first."""
        for name, table in self._single_slips.items():
            yield name, answer, table
        yield "a flipped sign: the classes are swapped", answer.negated(), self._key
        if self._run.settings.bias:
            yield "the bias written first, not last", answer.with_first_column_last(), self._key
        for name, table in self._rarer_slips.items():
            yield name, answer, table

    @cached_property
    def _single_slips(self) -> dict[str, Table]:
        settings = self._run.settings
        changes: dict[str, dict[str, Any]] = {f"--tie {tie}": {"tie": tie} for tie in OPTIONS["tie"].choices}
        changes |= {f"--activation {name}": {"activation": name} for name in NEGATIVE_TARGETS}
        changes["--no-bias" if settings.bias else "a bias, where there is none"] = {"bias": not settings.bias}
        changes["--rate 1"] = {"rate": 1}
        return self._tables(changes) | {"a flipped sign: the update is subtracted": self._subtracting()}

    @cached_property
    def _rarer_slips(self) -> dict[str, Table]:
        tables = {}
        if self._run.settings.order == "given" and not self._run.settings.kernel:
            for first in range(1, min(len(self._run.problem.y), MOST_STARTS)):
                tables[f"starting at point {self._run.problem.number(first)}"] = self._starting_at(first)
        pairs = ((tie, name) for tie in OPTIONS["tie"].choices for name in NEGATIVE_TARGETS)
        changes = {f"--tie {tie} --activation {name}": {"tie": tie, "activation": name} for tie, name in pairs}
        return tables | self._tables({**changes, "--init zeros": {"init": "zeros"}})

    def _tables(self, changes: dict[str, dict[str, Any]]) -> dict[str, Table]:
        """For those that change anything."""
        runs = {name: self._run.changed(**change) for name, change in changes.items()}
        return {name: Table.of(run, self._limits) for name, run in runs.items() if run is not self._run}

    def _subtracting(self) -> Table:
        run = self._run
        trainer = Trainer(run.learner.at_rate(-run.settings.rate), run.problem.points)
        slices = trainer.slices(run.state, self._limits, Keep.POINTS)
        return Table(Tracer(run).rows(done for done in slices if done.finite))

    def _starting_at(self, first: int) -> Table:
        problem = self._run.problem
        turned = replace(problem, x=np.roll(problem.x, -first, axis=0), y=np.roll(problem.y, -first))
        return Table.of(replace(self._run, problem=turned), self._limits)

    def _other_start(self, answer: Answer) -> str | None:
        """Start weights that give all of it: its first row itself, or that row less an update."""
        run = self._run
        if not run.learner.is_plain or run.state.learners > 1 or len(answer) < 3 or run.settings.scale != "none":
            return None
        step = run.settings.rate * (1 - run.learner.hyper.negative_target)
        first = np.array(answer.values[0])
        starts = [(answer.values[0], answer.without_first())]
        for x, label in zip(run.problem.x[:FIRST_MISTAKES], run.problem.y, strict=False):
            update = (step if label else -step) * np.append(x, run.learner.hyper.bias_input)
            starts.append((tuple((first - update).round(10).tolist()), answer))
        for start, rest in starts:
            init = start if run.settings.bias else start[:-1]
            if (table := self._from_start(init)) and rest.is_all_of(table):
                return "--init " + ",".join(rounded(weight, 10) for weight in init)
        return None

    def _table_from(self, init: Values) -> Table | None:
        try:
            return Table.of(self._run.changed(init=init), self._limits)
        except InputError:
            return None
