"""Where a student's table of updates first goes wrong, and why."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_tui.model.analysis.trace import Row, Tracer, bias_places, start_values
from perceptron_tui.model.homework import slips
from perceptron_tui.model.homework.answer_sheet import Answer, Rows, Table, Values
from perceptron_tui.model.learning.state import Moment, State
from perceptron_tui.model.learning.trainer import Limits
from perceptron_tui.model.runs.run import Run


class Mark(NamedTuple):
    first_wrong: int | None = None
    """The row, from 1. It is one past the last for a table that stops too soon."""
    explained_by: str | None = None
    wrong_rows: tuple[int, ...] = ()
    """Those that do not follow from the row before them."""
    rows: int = 0
    given: Values | None = None
    expected: Row | None = None
    """These two are for the first wrong row, where there is one."""
    follows_on: bool = False
    """Each row was judged from the student's own row before it."""

    @property
    def right(self) -> bool:
        return self.first_wrong is None


class Marker:
    """Marks any number of answers to one problem. What they share is worked out once."""

    def __init__(self, run: Run, limits: Limits) -> None:
        self._run, self._limits = run, limits
        self._key = Table.of(run, limits)
        self._other_forms = [
            Table.of(run, limits, every_point=True),
            Table(_without_repeats(Tracer(run).ahead(limits))),
        ]
        self._start = start_values(run)
        self._bias_places = bias_places(run)
        self._can_follow = run.learner.is_plain and run.state.learners == 1
        self._slips = slips.Slips(run, limits)
        self._next_update = lru_cache(maxsize=4096)(self._update_after)

    def mark(self, rows: Rows) -> Mark:
        answer = Answer.of(rows, len(self._start), self._bias_places)
        keys = self._key, *self._other_forms
        if answer.fits(0, self._start) and not any(map(answer.agreeing, keys)) and not self._slips.giving_all(answer):
            answer = answer.without_first()  # it begins with the start
        if any(map(answer.is_all_of, keys)):
            return Mark(rows=len(answer))
        wrong, expected = self._wrong_rows(answer)
        if not wrong:
            return Mark(rows=len(answer))
        given = answer.values[wrong[0] - 1] if wrong[0] <= len(answer) else None
        slip = self._slips.explain(answer, wrong[0])
        return Mark(wrong[0], slip, wrong, len(answer), given, expected, self._can_follow)

    def _wrong_rows(self, answer: Answer) -> tuple[tuple[int, ...], Row | None]:
        """And what the first of them should have been."""
        if self._can_follow:
            faults = list(self._faults_row_by_row(answer))
            return tuple(number for number, _ in faults), faults[0][1] if faults else None
        right = answer.agreeing(self._key)
        return (right + 1,), self._key.row(right)

    def _faults_row_by_row(self, answer: Answer) -> Iterator[tuple[int, Row | None]]:
        """After a slip, or a row that was rounded, it goes on from the student's own weights."""
        state, own = self._run.state, None
        for place in range(len(answer)):
            row, after = self._next_update(_Key.of(state))
            if own and not (row and answer.fits(place, row.values)):
                from_rounded, after_rounded = self._next_update(_Key.of(own))
                if from_rounded and answer.fits(place, from_rounded.values):
                    row, after = from_rounded, after_rounded
            if not row:
                yield place + 1, None
                return
            weights = self._run.problem.pipeline.to_training_units(np.array([answer.values[place]]))
            state = after
            own = after.with_weights(weights)
            if not answer.fits(place, row.values):
                yield place + 1, row
                state = own
        row = self._next_update(_Key.of(state))[0]
        if row and (not own or self._next_update(_Key.of(own))[0]):
            yield len(answer) + 1, row

    def _update_after(self, key: "_Key") -> tuple[Row | None, State]:
        start, limits = self._run.state, self._limits
        state = start.with_numbers(np.frombuffer(key.numbers), key.moment)
        updates_left = min(limits.updates - (state.updates - start.updates), 1)
        tracer = Tracer(self._run)
        tracer.state = state
        rest = limits._replace(epochs=limits.epochs - (state.epoch - start.epoch), updates=updates_left)
        return next(tracer.ahead(rest), None), tracer.state


class _Key(NamedTuple):
    numbers: bytes
    moment: Moment

    @classmethod
    def of(cls, state: State) -> "_Key":
        return cls(state.table.tobytes(), state.moment)


def _without_repeats(rows: Iterator[Row]) -> Iterator[Row]:
    """One row for a whole batch."""
    last = None
    for row in rows:
        if row.values != last:
            yield row
        last = row.values
