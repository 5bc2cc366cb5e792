"""What the driver records, by name."""

from dataclasses import dataclass

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning import columns

TOGETHER = -1
"""In place of a perceptron's number: all of them together."""


@dataclass(slots=True)
class Counts:
    """Each epoch's figures. Every series is indexed [epoch, perceptron]."""

    table: Floats

    @staticmethod
    def shape(units: int) -> tuple[int, int]:
        """Of one epoch. Several perceptrons are followed by a row for all together."""
        return (units + 1 if units > 1 else 1), columns.COUNTS_WIDTH

    @classmethod
    def zeros(cls, epochs: int, units: int) -> "Counts":
        return cls(np.zeros((epochs, *cls.shape(units))))

    def __len__(self) -> int:
        return len(self.table)

    @property
    def updates(self) -> Floats:
        """Made during the epoch."""
        return self.table[:, :, columns.UPDATES]

    @property
    def wrong(self) -> Floats:
        """After the epoch."""
        return self.table[:, :, columns.WRONG]

    @property
    def test_wrong(self) -> Floats:
        return self.table[:, :, columns.TEST_WRONG]

    @property
    def loss(self) -> Floats:
        return self.table[:, :, columns.LOSS]


@dataclass(frozen=True, eq=False)
class Step:
    """One point taken by every perceptron. The weights are in training units."""

    before: Floats
    after: Floats
    table: Floats

    @staticmethod
    def shape(units: int) -> tuple[int, int]:
        return units, columns.STEP_WIDTH

    def point(self, unit: int) -> int | None:
        """None if it found no point to take."""
        index = int(self.table[unit, columns.POINT])
        return index if index >= 0 else None

    def total(self, unit: int) -> float:
        return float(self.table[unit, columns.SUM])

    def error(self, unit: int) -> float:
        return float(self.table[unit, columns.ERROR])

    def moved(self, unit: int) -> bool:
        return bool((self.before[unit] != self.after[unit]).any())
