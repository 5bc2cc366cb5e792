"""Labelled points, wherever they came from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from perceptron_tui.model.arrays import Floats, Labels
from perceptron_tui.model.data.curve import Curve


@dataclass(frozen=True, eq=False)
class Dataset:
    """Raw rows `x` (C order, finite) and for each its class `y`, an index into `classes`.

    With two classes, `classes` is (negative, positive).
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
