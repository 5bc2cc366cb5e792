"""The table of updates, a row at a time, with its numbers as they would be on paper."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from perceptron_tui.model.arrays import Floats, Indices
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.evaluate import fires, sums_and_errors
from perceptron_tui.model.learning.rules import rival_of
from perceptron_tui.model.learning.state import Arrays
from perceptron_tui.model.learning.trainer import NO_LIMIT, Keep, Limits, Slice, Trainer
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.runs.start import overflow_reason

ROWS_AT_ONCE = 64
"""A table is often read only at its start, so its rows are made a few at a time."""
PAPER_DIGITS = 11
"""Of the largest value that a column has had. What lies below them is the rounding of binary fractions."""


class Row(NamedTuple):
    epoch: int
    """From 1."""
    point: int
    """As the data's rows are numbered, from 1."""
    sums: tuple[float, ...]
    """One; or where the classes are learned together, one for each."""
    guess: str
    target: str
    values: tuple[float, ...]
    """The working weights after it in the data's own units, each unit's bias last. Or a kernel's counts and bias."""
    learner: int
    """Whose row it is, where each class has a perceptron of its own."""
    point_index: int
    """Among the training points."""
    position: int
    """In its epoch, from 0."""
    is_tie: bool
    is_mistake: bool

    @property
    def sum(self) -> float:
        return max(self.sums)

    @property
    def weights(self) -> tuple[float, ...]:
        return self.values[:-1]

    @property
    def bias(self) -> float:
        return self.values[-1]


def trace(run: Run, epochs: int = 1000, updates: int = NO_LIMIT, every_point: bool = False) -> Iterator[Row]:
    """What training would do from here, until it converges or reaches a limit."""
    return Tracer(run, every_point).ahead(Limits(epochs, updates))


class Tracer:
    """Turns the states after each point into rows, and counts each point's mistakes on the way.

    A row has only the first `most_values` of its values, since a network's thousands are slow to make and to keep.
    """

    def __init__(self, run: Run, every_point: bool = False, most_values: int | None = None) -> None:
        self._run, self.state = run, run.state
        self._every_point, self._most_values = every_point, most_values
        self.mistakes: Indices = np.zeros(len(run.problem.y), np.intp)
        self._largest: Floats | float = 0.0

    def ahead(self, limits: Limits) -> Iterator[Row]:
        """Where the weights drift, every point moves them, and so gets a row."""
        return self.rows(self._slices(limits), self._every_point or self._run.learner.hyper.drifts)

    def _slices(self, limits: Limits) -> Iterator[Slice]:
        run = self._run
        for done in Trainer(run.learner, run.problem.points).slices(self.state, limits, Keep.POINTS):
            if not done.finite:
                raise InputError(overflow_reason(run.settings, done.state.epoch))
            yield done

    def rows(self, slices: Iterable[Slice], every_point: bool = False) -> Iterator[Row]:
        """In a batch, each mistake has a row, with the weights that the whole batch led to."""
        batch = self._run.learner.hyper.batch
        count = len(self._run.problem.y)
        waiting: dict[int, list[Row]] = {}
        for done in slices:
            self.state = done.state
            for row in self._rows_of(done, every_point):
                self.mistakes[row.point_index] += row.is_mistake
                if batch == 1 or self._every_point:
                    yield row
                    continue
                has_ended = (row.position + 1) % batch == 0 or row.position + 1 == count
                mistakes = waiting.setdefault(row.learner, [])
                if row.is_mistake or self._run.rule.loss or (has_ended and not mistakes):
                    mistakes.append(row._replace(values=()))
                if has_ended:
                    yield from (each._replace(values=row.values) for each in waiting.pop(row.learner))

    def mistakes_in(self, done: Slice) -> Indices:
        """For each point."""
        if self._run.rule.loss or self._run.learner.hyper.batch > 1:  # then an update does not tell of a mistake
            indices = np.array([row.point_index for row in self._rows_of(done, False) if row.is_mistake], np.intp)
        else:
            indices = done.taken()[done.updated()]
        return np.bincount(indices, minlength=len(self.mistakes))

    def _rows_of(self, done: Slice, every_point: bool) -> Iterator[Row]:
        """For the points that made an update or had an error, or else for every point."""
        run, problem = self._run, self._run.problem
        taken, updated = done.taken(), done.updated()
        steps = np.argwhere(taken >= 0 if every_point or run.learner.hyper.batch > 1 else updated)
        before = done.before().weights
        for first in range(0, len(steps), ROWS_AT_ONCE):
            rows, copies = some = tuple(steps[first : first + ROWS_AT_ONCE].T)
            values = _values(run, done.copies.part(*some))[:, : self._most_values]
            self._largest = np.maximum(self._largest, abs(values).max(axis=0))
            values = rounded_as_on_paper(values, np.maximum(self._largest, run.settings.rate * problem.typical_input))
            sums, errors = sums_and_errors(run.learner, before[some], problem.points, taken[some], copies)
            sums = rounded_as_on_paper(sums, np.maximum(abs(sums), abs(sums).mean()))
            columns = (each.tolist() for each in (rows, copies, taken[some], updated[some], sums, values))
            for row, copy, index, has_update, row_sums, row_values, row_errors in zip(*columns, errors, strict=True):
                if not (every_point or has_update or any(row_errors) or run.rule.loss):
                    continue
                guess, target, is_tie = self._judged(row_sums, copy, int(problem.y[index]))
                yield Row(
                    epoch=done.start.epoch + 1,
                    point=problem.number(index),
                    sums=tuple(row_sums),
                    guess=guess,
                    target=target,
                    values=tuple(row_values),
                    learner=copy,
                    point_index=index,
                    position=done.start.position + row,
                    is_tie=is_tie,
                    is_mistake=guess != target if run.rule.loss else any(row_errors),
                )

    def _judged(self, sums: list[float], learner: int, label: int) -> tuple[str, str, bool]:
        """The guess, the target, and whether the guess was a tie that counts as wrong."""
        run, hyper, classes = self._run, self._run.learner.hyper, self._run.data.classes
        if len(sums) > 1:
            rival = rival_of(np.array(sums), label, hyper)
            is_tie = rival >= 0 and sums[rival] == sums[label] and hyper.tie_is_mistake
            return classes[label if rival < 0 else rival], classes[label], is_tie
        sides = run.problem.sides(learner)
        positive = label == run.problem.positive(learner)
        is_tie = sums[0] == 0 and hyper.tie_is_mistake
        guess = not positive if is_tie else fires(sums[0], hyper)
        return sides[guess], sides[positive], is_tie


def start_values(run: Run) -> tuple[float, ...]:
    """As `Row.values`, for the first learner as it stands."""
    values = _values(run, run.state.part(slice(1)))
    return tuple(rounded_as_on_paper(values, abs(values))[0].tolist())


def bias_places(run: Run) -> list[int]:
    """Where the biases are in `Row.values`."""
    places = np.arange(float(run.learner.size))[None]
    return [int(place) for layer in run.learner.layers(places) for place in layer[:, -1]]


def _values(run: Run, states: Arrays) -> Floats:
    """`Row.values` for each of some learners' states."""
    values = run.learner.traced(states).copy()
    width = run.learner.inputs + 1
    first_layer = values[:, : width * run.learner.sizes[1]]
    first_layer[:] = run.problem.pipeline.to_data_units(first_layer.reshape(-1, width)).reshape(len(values), -1)
    return values


def rounded_as_on_paper(values: Floats, largest: Floats) -> Floats:
    """0.3, and never 0.30000000000000004"""
    decimals = np.clip(PAPER_DIGITS - np.ceil(np.log10(np.maximum(largest, 1e-300))), 0, 23)
    scale = 10.0**decimals
    return np.where(decimals < 23, np.rint(values * scale) / scale, values) + 0.0
