"""What the driver records, by name."""

from dataclasses import dataclass

import numpy as np

from perceptron_tui.model.arrays import Floats, Indices
from perceptron_tui.model.learning import columns

TOGETHER = -1
"""In place of a perceptron's number: all of them together."""


@dataclass(slots=True)
class Counts:
    """Each epoch's figures. Every series is indexed [epoch, perceptron]."""

    table: Floats

    @staticmethod
    def shape(units: int, has_test_loss: bool = False) -> tuple[int, int]:
        """Of one epoch. Several learners are followed by a row for all together."""
        return (units + 1 if units > 1 else 1), columns.COUNTS_WIDTH + has_test_loss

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

    @property
    def test_loss(self) -> Floats:
        return self.table[:, :, columns.TEST_LOSS]


@dataclass(frozen=True, eq=False)
class Step:
    """One point taken by every learner. The weights are in training units. A lone learner stands for every class."""

    before: Floats
    after: Floats
    table: Floats

    @staticmethod
    def shape(units: int) -> tuple[int, int]:
        return units, columns.STEP_WIDTH

    def point(self, unit: int) -> int | None:
        """None if it found no point to take."""
        index = int(self.table[unit % len(self.table), columns.POINT])
        return index if index >= 0 else None

    def total(self, unit: int) -> float:
        return float(self.table[unit % len(self.table), columns.SUM])

    def error(self, unit: int) -> float:
        return float(self.table[unit % len(self.table), columns.ERROR])

    def moved(self, unit: int) -> bool:
        return bool((self.before != self.after)[unit % len(self.table)].any())


@dataclass(slots=True)
class Traced:
    """The driver's trace: a row for each point that a learner took."""

    table: Floats

    @staticmethod
    def width(size: int) -> int:
        return columns.FIRST_WEIGHT + size

    @property
    def wholes(self) -> Indices:
        """In each row: the epochs finished, the place, the learner and the point."""
        return self.table[:, : columns.FIRST_OF_STEP + columns.POINT + 1].astype(np.intp)

    @property
    def totals(self) -> Floats:
        return self.table[:, columns.FIRST_OF_STEP + columns.SUM]

    @property
    def errors(self) -> Floats:
        return self.table[:, columns.FIRST_OF_STEP + columns.ERROR]

    @property
    def weights(self) -> Floats:
        """The learner's, after the point."""
        return self.table[:, columns.FIRST_WEIGHT :]
