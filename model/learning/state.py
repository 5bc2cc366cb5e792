"""How far training has come, and what it has recorded on the way."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_tui.model.arrays import Floats, Indices
from perceptron_tui.model.learning.updates import LearnerState, ReportedWeights

Moment = tuple[int, int]
"""The epochs that are finished, and the points that have been taken in the next."""
Columns = Mapping[str, slice]

COUNTS = ("updates", "steps", "pocket_wrong", "earlier_updates", "loss_mark", "level_epochs", "stalled", "converged")
"""Each learner's single numbers. The last five are as the latest finished epoch left them; see `epochs`."""
TOGETHER = -1
"""In place of a learner's number: all of them together."""


@lru_cache(maxsize=64)
def columns_for(**sizes: int) -> Columns:
    """Where arrays of these sizes lie in a learner's row, with its counts after them."""
    columns, start = {}, 0
    for name, size in (sizes | dict.fromkeys(COUNTS, 1)).items():
        columns[name] = slice(start, start + size)
        start += size
    return columns


@dataclass(slots=True, eq=False)
class Arrays:
    """Named arrays that lie side by side in one table, so that one copy takes them all.

    The table has a row for each learner. For several moments it is [moment, learner, column].
    """

    table: Floats
    columns: Columns

    def __getitem__(self, name: str) -> Floats:
        return self.table[..., self.columns[name]]

    def __setitem__(self, name: str, values: Floats | float) -> None:
        self.table[..., self.columns[name]] = values

    def count(self, name: str) -> Floats:
        """One of COUNTS, for each learner."""
        return self.table[..., self.columns[name].start]

    def part(self, *index: int | slice | Indices) -> "Arrays":
        return Arrays(self.table[index], self.columns)

    @property
    def weights(self) -> Floats:
        """The working weights, in training units."""
        return self.table[..., self.columns["weights"]]

    def reported(self, kind: ReportedWeights) -> Floats:
        if not kind.is_kept_apart:
            return self.weights
        return kind.of(self.weights, self["kept"], self["steps"], self["converged"])

    def for_loop(self, learner: int) -> LearnerState:
        row, columns = self.table[learner], self.columns
        return LearnerState._make([row[columns[name]] for name in LearnerState._fields[:-1]] + [row])


@dataclass(slots=True, eq=False)
class State(Arrays):
    """All that training needs to go on. Nothing changes a state once it has been handed out."""

    epoch: int = 0
    """Epochs finished."""
    position: int = 0
    """Points taken in the next."""

    @property
    def moment(self) -> Moment:
        return self.epoch, self.position

    @property
    def learners(self) -> int:
        return len(self.table)

    @property
    def converged(self) -> bool:
        return all(self.count("converged").tolist())

    @property
    def stalled(self) -> bool:
        """Has a network's loss stopped falling, with points still wrong?"""
        return bool(self.count("stalled")[0])

    @property
    def updates(self) -> int:
        return int(sum(self.count("updates").tolist()))

    # A lone learner answers for every output.

    def has_converged(self, output: int) -> bool:
        return bool(self.count("converged")[output % self.learners])

    def updates_of(self, output: int) -> int:
        return int(self.count("updates")[output % self.learners])

    def steps_of(self, output: int) -> int:
        return int(self.count("steps")[output % self.learners])

    def with_numbers(self, flat: Floats, moment: Moment) -> "State":
        """Another state of the same learners, from a copy of these numbers."""
        return State(flat.reshape(self.table.shape).copy(), self.columns, *moment)

    def with_weights(self, weights: Floats) -> "State":
        """A copy that has these weights, and has not converged."""
        other = self.with_numbers(self.table, self.moment)
        other["weights"] = weights
        other["converged"] = other["stalled"] = 0.0
        return other


@dataclass(slots=True)
class Counts:
    """Each epoch's figures. A series is indexed [epoch, learner]; several learners are followed by all together."""

    table: Floats

    NAMES = ("updates", "wrong", "loss", "test_wrong", "test_loss")
    """Only a network has the last."""

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, name: str) -> Floats:
        return self.table[:, :, self.NAMES.index(name)]

    @property
    def names(self) -> tuple[str, ...]:
        return self.NAMES[: self.table.shape[2]]

    @property
    def updates(self) -> Floats:
        """Made during the epoch."""
        return self["updates"]

    @property
    def wrong(self) -> Floats:
        """After the epoch."""
        return self["wrong"]

    @property
    def loss(self) -> Floats:
        return self["loss"]


class Step(NamedTuple):
    """One point taken by every learner. The weights are in training units."""

    before: Floats
    after: Floats
    points: list[int]
    """For each learner, the index of its point; or -1 if it found none to take."""
    sums: list[float]
    errors: list[float]
    """These two have a number for each output."""

    def point(self, output: int) -> int | None:
        index = self.points[output % len(self.points)]
        return index if index >= 0 else None

    def moved(self, output: int) -> bool:
        return bool(np.any((self.before != self.after)[output % len(self.points)]))
