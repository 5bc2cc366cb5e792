"""Labelled points, wherever they came from."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from perceptron_tui.model.arrays import Floats, Indices, Labels
from perceptron_tui.model.data.curve import Curve


@dataclass(frozen=True, eq=False)
class Dataset:
    """Raw rows `x` (C order) and for each its class `y`, an index into `classes`.

    With two classes, `classes` is (negative, positive). `x` is finite, but for NaN in a cell that is to be filled.
    """

    name: str
    inputs: tuple[str, ...]
    classes: tuple[str, ...]
    x: Floats
    y: Labels
    label: str = "label"
    skipped: int = 0
    note: str = ""
    """One line that says what was read from a table, and what was decided."""
    schema: Mapping[str, Any] | None = None
    """How a table's columns became the inputs, as JSON values, so that further rows are read alike."""
    target: Curve | None = None
    """The curve that labelled generated points."""
    gaps: Mapping[str, int] = field(default_factory=dict)
    """How many cells each column of the table lacked."""
    filled: int = 0
    """How many of those are in the rows that were kept."""
    unused_rows: Indices = field(default_factory=lambda: np.zeros(0, np.intp))
    """The table's rows that are not here, counted from 0."""
    decisions: Mapping[str, Any] = field(default_factory=dict)
    """What was guessed about its file, so that the same rows can be read from it again."""

    @property
    def gap_columns(self) -> list[str]:
        """Those with the most gaps first."""
        return sorted(self.gaps, key=lambda name: -self.gaps[name])

    @property
    def rival_labels(self) -> list[str]:
        """The other columns that could be the label, where it was taken only for being last."""
        return list(self.decisions.get("rival labels", ()))

    @property
    def image_side(self) -> int:
        """If the inputs could be a square of pixels, its side: there are at least 16, named alike but for numbers."""
        side = math.isqrt(len(self.inputs))
        is_square = side >= 4 and side * side == len(self.inputs)
        return side if is_square and len({re.sub(r"\d+", "", name) for name in self.inputs}) == 1 else 0

    def number(self, row: int) -> int:
        """As the table's rows are counted, from 1. Added points follow its last."""
        rows_before = self.unused_rows - np.arange(len(self.unused_rows))
        return row + int(np.searchsorted(rows_before, row, side="right")) + 1
