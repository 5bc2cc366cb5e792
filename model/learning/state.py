"""How far training has come. Each learner has a row of weights, which its family lays out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning import columns
from perceptron_tui.model.learning.answers import Answer
from perceptron_tui.model.learning.plain import plain
from perceptron_tui.model.learning.tuples import Tables, unit_of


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
        return bool(self._tallies(columns.CONVERGED)[unit % self.units])

    def updates_of(self, unit: int) -> int:
        return int(self._tallies(columns.ALL_UPDATES)[unit % self.units])

    def steps_of(self, unit: int) -> int:
        return int(self._tallies(columns.STEPS)[unit % self.units])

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

    def _tables(self) -> list[Floats]:
        """Each with a row for each learner."""
        flat, units, size = self.tables
        return [table.reshape(units, -1) for table in np.split(flat, [units * size * count for count in (1, 2, 3)])]

    def of_units(self, first: int, end: int) -> "State":
        flat = np.concatenate([table[first:end].ravel() for table in self._tables()])
        return State.of(flat, end - first, *self.position)

    @classmethod
    def joined(cls, states: Sequence["State"]) -> "State":
        """From states at one position."""
        parts = (part.ravel() for tables in zip(*map(cls._tables, states), strict=True) for part in tables)
        return cls.of(np.concatenate(list(parts)), sum(state.units for state in states), *states[0].position)

    def with_weights(self, weights: Floats) -> "State":
        other = self.on_other_points()
        other.weights[:] = weights
        return other

    def answer(self, answer: Answer) -> Floats:
        """The weights that a rule with this kind of answer reports."""
        if not answer.is_kept_apart:
            return self.weights
        weights = np.empty_like(self.weights)
        for unit in range(self.units):
            plain(answer.write)(unit_of(self.tables, unit), weights[unit])
        return weights
