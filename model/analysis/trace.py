"""The table of updates, a row at a time, with its numbers as they would be on paper."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from perceptron_tui.model.arrays import Floats, Indices
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning import compiled
from perceptron_tui.model.learning.counts import Traced
from perceptron_tui.model.learning.families import Dual
from perceptron_tui.model.learning.neuron import fires
from perceptron_tui.model.learning.plain import plain
from perceptron_tui.model.learning.rules import rival_of
from perceptron_tui.model.learning.state import State
from perceptron_tui.model.learning.trainer import NO_LIMIT, Keep, Limits, Slice, Trainer
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.runs.start import overflow_reason

POINTS_PER_ROW = 10
"""Where updates are closer than this, the rows take much of the time, and compiled code is not worth its memory."""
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
    place: int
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


def keep_for_updates(run: Run) -> Keep:
    """A rule with a loss counts every point as an update."""
    return Keep.EVERY_POINT if run.rule.loss else Keep.TRACE


class Tracer:
    """Turns the driver's trace into rows, and counts each point's mistakes on the way."""

    def __init__(self, run: Run, every_point: bool = False) -> None:
        self._run, self.state = run, run.state
        self._every_point = every_point
        self.mistakes: Indices = np.zeros(len(run.problem.y), np.intp)
        self._largest: Floats | float = 0.0

    def ahead(self, limits: Limits) -> Iterator[Row]:
        """Under a penalty every point moves the weights, and so gets a row."""
        every_point = self._every_point or self._run.settings.has_penalty
        return self.rows(self._slices(limits, Keep.EVERY_POINT if every_point else keep_for_updates(self._run)))

    def _slices(self, limits: Limits, keep: Keep) -> Iterator[Slice]:
        run, quiet_points = self._run, 0
        trainer = Trainer(run.method, run.problem.points)
        for done in trainer.slices(self.state, limits, keep):
            if not done.finite:
                raise InputError(overflow_reason(run.settings, done.state.epoch))
            yield done
            quiet_points += done.points * self.state.units - POINTS_PER_ROW * len(done.trace)
            compiled.prepare(run.method.code, quiet_points * trainer.work_per_point)

    def rows(self, slices: Iterable[Slice]) -> Iterator[Row]:
        """In a batch, each mistake has a row, with the weights that the whole batch led to."""
        batch = self._run.family.batch
        count = len(self._run.problem.y)
        waiting: dict[int, list[Row]] = {}
        for done in slices:
            self.state = done.state
            for row in self._rows_of(done):
                self.mistakes[row.point_index] += row.is_mistake
                if batch == 1 or self._every_point:
                    yield row
                    continue
                has_ended = (row.place + 1) % batch == 0 or row.place + 1 == count
                mistakes = waiting.setdefault(row.learner, [])
                if row.is_mistake or self._run.rule.loss or (has_ended and not mistakes):
                    mistakes.append(row)
                if has_ended:
                    yield from (each._replace(values=row.values) for each in waiting.pop(row.learner))

    def mistakes_in(self, done: Slice) -> Indices:
        """For each point."""
        traced = Traced(done.trace)
        indices = traced.wholes[traced.errors != 0, -1]
        if self._run.rule.loss:  # then every point has some error, and only its guess tells
            indices = np.array([row.point_index for row in self._rows_of(done) if row.is_mistake], np.intp)
        return np.bincount(indices, minlength=len(self.mistakes))

    def _rows_of(self, done: Slice) -> Iterator[Row]:
        run = self._run
        traced = Traced(done.trace)
        if not len(done.trace):
            return
        values = _values(run, traced.weights)
        self._largest = np.maximum(self._largest, abs(values).max(axis=0))
        values = on_paper(values, np.maximum(self._largest, run.settings.rate * run.problem.typical_input))
        sums = self._sums(traced, done.start)
        sums = on_paper(sums, np.maximum(abs(sums), abs(sums).mean()))
        columns = traced.wholes.tolist(), traced.errors.tolist(), sums.tolist(), values.tolist()
        for whole, error, row_sums, row_values in zip(*columns, strict=True):
            epoch, place, learner, index = whole
            guess, target, is_tie = self._judged(row_sums, learner, int(run.problem.y[index]))
            is_mistake = guess != target if run.rule.loss else error != 0
            point = run.problem.number(index)
            yield Row(
                epoch + 1, point, tuple(row_sums), guess, target, tuple(row_values),
                learner, index, place, is_tie, is_mistake,
            )  # fmt: skip

    def _sums(self, traced: Traced, start: State) -> Floats:
        """The driver keeps one sum. The others come from the weights of the row before."""
        family, x = self._run.family, self._run.problem.x
        if not family.sums_each_class:
            return traced.totals[:, None]
        before = np.vstack([start.weights, traced.weights[:-1]])
        pairs = zip(traced.wholes[:, -1], before, strict=True)
        return np.concatenate([family.sums(x[index][None], weights[None]) for index, weights in pairs])

    def _judged(self, sums: list[float], learner: int, label: int) -> tuple[str, str, bool]:
        """The guess, the target, and whether the guess was a tie that counts as wrong."""
        run, knobs, classes = self._run, self._run.method.knobs, self._run.data.classes
        if len(sums) > 1:
            rival = plain(rival_of)(np.array(sums), label, knobs)
            is_tie = rival >= 0 and sums[rival] == sums[label] and knobs.tie_is_mistake
            return classes[label if rival < 0 else rival], classes[label], is_tie
        sides = run.problem.sides(learner)
        positive = label == run.problem.positive(learner)
        is_tie = sums[0] == 0 and knobs.tie_is_mistake
        guess = not positive if is_tie else fires(sums[0], knobs)
        return sides[guess], sides[positive], is_tie


def start_values(run: Run) -> tuple[float, ...]:
    """As `Row.values`, for the first learner as it stands."""
    values = _values(run, run.state.weights[:1])
    return tuple(on_paper(values, abs(values))[0].tolist())


def bias_places(run: Run) -> list[int]:
    """Where the biases are in `Row.values`."""
    family = run.family
    if isinstance(family, Dual):
        return [family.inputs]
    places = np.arange(float(family.size))[None]
    return [int(place) for layer in family.layers(places) for place in layer[:, -1]]


def _values(run: Run, weights: Floats) -> Floats:
    """`Row.values` for each row of a learner's weights."""
    family = run.family
    if isinstance(family, Dual):
        return np.column_stack([family.alphas(weights), weights[:, -1]])
    values = weights.copy()
    end = family.layer_starts[1]
    first_layer = weights[:, :end].reshape(-1, family.inputs + 1)
    values[:, :end] = run.problem.pipeline.to_data_units(first_layer).reshape(len(weights), -1)
    return values


def on_paper(values: Floats, largest: Floats) -> Floats:
    """0.3, and never 0.30000000000000004"""
    decimals = np.clip(PAPER_DIGITS - np.ceil(np.log10(np.maximum(largest, 1e-300))), 0, 23)
    scale = 10.0**decimals
    return np.where(decimals < 23, np.rint(values * scale) / scale, values) + 0.0
