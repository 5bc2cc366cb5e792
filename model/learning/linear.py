"""The linear family: each perceptron has a weight for each input, and then a bias.

Two classes need one perceptron; more need one each. `State` is how they are laid out for training, and `Linear` is
one of them as the screen sees it.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from perceptron_tui.model.arrays import Flags, Floats, Indices, Labels
from perceptron_tui.model.learning import columns, compiled
from perceptron_tui.model.learning.answers import Answer
from perceptron_tui.model.learning.judging import Outputs
from perceptron_tui.model.learning.plain import plain
from perceptron_tui.model.learning.tuples import Knobs, Points, Tables, unit_of


class State(NamedTuple):
    """All that training needs to go on. Nothing changes a state once it has been handed out."""

    tables: Tables
    epoch: int
    """Epochs finished."""
    place: int
    """Points taken in the next."""

    @classmethod
    def of(cls, flat: Floats, units: int, epoch: int = 0, place: int = 0) -> "State":
        size = (len(flat) // units - columns.TALLY_WIDTH) // 3
        return cls(Tables(flat, units, size), epoch, place)

    @classmethod
    def start(cls, weights: Floats, answer: Answer) -> "State":
        units, size = weights.shape
        flat = np.zeros(3 * weights.size + units * columns.TALLY_WIDTH)
        tables = flat[: 3 * weights.size].reshape(3, units, size)
        tables[:] = weights
        if not answer.starts_as_weights:
            tables[1] = 0
        return cls(Tables(flat, units, size), 0, 0)

    @staticmethod
    def weights_in(flats: Floats, unit: int, size: int) -> Floats:
        """One perceptron's `size` working weights in each of many flat states."""
        return flats[:, unit * size : (unit + 1) * size]

    @property
    def flat(self) -> Floats:
        return self.tables.flat

    @property
    def weights(self) -> Floats:
        """The working weights, in training units."""
        flat, units, size = self.tables
        return flat[: units * size].reshape(units, size)

    @property
    def epoch_start(self) -> Floats:
        """The working weights as the latest epoch began."""
        return np.array([unit_of(self.tables, unit).epoch_start for unit in range(self.units)])

    @property
    def units(self) -> int:
        return self.tables.units

    @property
    def position(self) -> tuple[int, int]:
        return self.epoch, self.place

    @property
    def converged(self) -> bool:
        return all(self._tallies(columns.CONVERGED))

    @property
    def updates(self) -> int:
        return int(sum(self._tallies(columns.ALL_UPDATES)))

    def has_converged(self, unit: int) -> bool:
        return bool(self._tallies(columns.CONVERGED)[unit])

    def updates_of(self, unit: int) -> int:
        return int(self._tallies(columns.ALL_UPDATES)[unit])

    def steps_of(self, unit: int) -> int:
        return int(self._tallies(columns.STEPS)[unit])

    def _tallies(self, column: int) -> list[float]:
        flat, units, size = self.tables
        values: list[float] = flat[3 * units * size + column :: columns.TALLY_WIDTH].tolist()
        return values

    def on_other_points(self) -> "State":
        """A copy that has not converged, whatever it had done on the points so far."""
        tables = self.tables._replace(flat=np.array(self.flat))
        for unit in range(self.units):
            unit_of(tables, unit).tally[columns.CONVERGED] = 0
        return self._replace(tables=tables)

    def answer(self, answer: Answer) -> Floats:
        """The weights that a rule with this kind of answer reports."""
        if not answer.is_kept_apart:
            return self.weights
        weights = np.empty_like(self.weights)
        for unit in range(self.units):
            plain(answer.write)(unit_of(self.tables, unit), weights[unit])
        return weights


class Judgement(NamedTuple):
    guesses: Labels
    wrong: Flags
    total: int
    each: Indices
    """How many each perceptron gets wrong by itself."""


def mass(x: Floats) -> float:
    """The sum of every square, and 1 for each row's bias; not finite if a value is not."""
    return float(np.vdot(x, x)) + len(x)


def judge(x: Floats, y: Labels | None, weights: Floats, knobs: Knobs) -> Judgement:
    """Each point's guessed class and, given the true ones, whether it is wrong. `knobs.mass` must cover `x`."""
    guesses = np.zeros(len(x), np.int8)
    outputs = Outputs(guesses, np.zeros(len(x), np.bool_), np.zeros(0 if y is None else len(weights), np.intp))
    kernel = compiled.judge_for(len(x) * len(weights) * compiled.work_per_point(x.shape[1]))
    points = compiled.packed(Points(x, guesses if y is None else y))
    total = kernel(points, np.ascontiguousarray(weights, np.float64), knobs, outputs)
    return Judgement(guesses, outputs.wrong, total, outputs.each)


class Terms(NamedTuple):
    """What is multiplied in one sum, with the bias's input and weight last if there is one."""

    inputs: Floats
    weights: Floats


@dataclass(frozen=True, eq=False)
class Linear:
    """One perceptron. Points are given to it in training units."""

    scaled: Floats
    """Its weights in training units."""
    own: Floats
    """Its weights in the data's own units."""
    has_bias: bool

    @property
    def has_boundary(self) -> bool:
        return bool(self.scaled[:-1].any())

    def sums(self, x: Floats) -> Floats:
        sums: Floats = x @ self.scaled[:-1] + self.scaled[-1]
        return sums

    def distances(self, x: Floats) -> Floats:
        """From the boundary, above 0 on its positive side."""
        length = float(np.linalg.norm(self.scaled[:-1])) or 1.0
        return self.sums(x) / length

    def rows(self, scaled: bool = False) -> Floats:
        """For the weight table: a weight for each input, then the bias if there is one."""
        weights = self.scaled if scaled else self.own
        return weights if self.has_bias else weights[:-1]

    def terms(self, point: Floats) -> Terms:
        return Terms(np.append(point, 1.0) if self.has_bias else point, self.rows(scaled=True))

    def line(self, across: int, up: int, held: Floats) -> tuple[float, float, float]:
        """(a, b, c) for the sum ax + by + c over two raw inputs, with the others as in `held`. It knows no features."""
        others = held.copy()
        others[[across, up]] = 0
        b = float(self.own[up]) if up != across else 0.0
        return float(self.own[across]), b, float(self.own[:-1] @ others + self.own[-1])
