"""What a chart shows, in the data's own units. The screen and the figures both draw from this, and nothing else."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.model.analysis.geometry import Span
from perceptron_tui.model.arrays import Flags, Floats, Labels
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.state.scene import Mark
from perceptron_tui.tui.text import Line

Surface = Callable[[int, int], Floats]
"""The sums on a grid of so many rows and columns over the whole chart, as [perceptron, row from the bottom, column]."""
CONFIDENCES = (0.6, 1.7, 3.5)
"""The log odds of about 65, 85 and 97 in a hundred, at which a graded shade deepens."""
MOST_RINGED = 40
DOTS = "braille"
"""The finest line that a terminal can draw."""


class Room(NamedTuple):
    """About how many cells a chart has inside its axes. A cell is twice as tall as it is wide."""

    columns: int
    rows: int

    @property
    def aspect(self) -> float:
        return max(self.columns, 1) / max(2 * self.rows, 1)


class Axis(NamedTuple):
    span: Span
    label: str = ""
    ticks: dict[float, str] | None = None
    """None for round numbers."""
    counts: bool = False
    """It holds whole numbers only."""


class Look(NamedTuple):
    """How a line is drawn."""

    ink: Ink
    marker: str
    """DOTS, or the character that it is made of."""
    in_ascii: str
    dashes: str = "solid"
    """Or dashed, dotted or none, as matplotlib names them."""


class Curve(NamedTuple):
    name: str
    look: Look
    xs: Floats
    ys: Floats
    joined: bool = True


class Boundary(NamedTuple):
    """Where one sum is `level`; or, of several, where the highest changes."""

    name: str
    look: Look
    surface: Surface
    level: float = 0.0


class Arrow(NamedTuple):
    name: str
    look: Look
    start: tuple[float, float]
    end: tuple[float, float]
    label: str = ""
    """Beside its tip."""


class Regions(NamedTuple):
    surface: Surface
    inks: tuple[Ink, ...]
    """For one sum, where it is below and above 0. For several, where each is the highest."""
    is_graded: bool = False
    """The sums are log odds, and the shade deepens with them."""


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points and their classes. The same object comes again while they stay put, so it can be a cache's key."""

    xs: Floats
    ys: Floats
    labels: Labels
    marks: tuple[Mark, ...]
    """For each class."""
    sides: Labels | None = None
    """With an upright boundary at 0: whether each point is to its right, however near it is."""


class Ring(NamedTuple):
    """Round some of the cloud's points."""

    name: str
    points: tuple[int, ...]
    brackets: str
    ink: Ink


class Label(NamedTuple):
    """A character at one place."""

    name: str
    x: float
    y: float
    text: str
    ink: Ink


@dataclass
class Plot:
    """Later lines are drawn over earlier ones."""

    across: Axis
    up: Axis
    title: str = ""
    regions: Regions | None = None
    band: Surface | None = None
    """Shaded where its sum is between -1 and 1."""
    lines: list[Curve | Boundary] = field(default_factory=list)
    series: list[Curve] = field(default_factory=list)
    """Curves of which none may hide another."""
    arrows: list[Arrow] = field(default_factory=list)
    backdrop: Cloud | None = None
    """Points that are only there to compare with."""
    cloud: Cloud | None = None
    wrong: Flags | None = None
    rings: list[Ring] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    cursor: tuple[float, float] | None = None
    remarks: Line = field(default_factory=list)
    """What the legend must say before it names the lines."""


class Image(NamedTuple):
    title: str
    values: Floats
    """From -1 to 1, with the top row first."""
    inks: tuple[Ink, Ink]
    """For values below and above 0."""


def up_to_1(values: Floats) -> Floats:
    """As an image needs them. They are [row, column], or [row, column, image] for several."""
    shares: Floats = values / np.maximum(abs(values).max(axis=(0, 1)), 1e-300)
    return shares


class Matrix(NamedTuple):
    """A square table of numbers, whose rows and columns have the same names."""

    title: str
    corner: str
    """What the rows and the columns are."""
    names: Sequence[str]
    values: NDArray[Any]
    legend: Line


class Gallery(NamedTuple):
    """Images side by side, the most needed first."""

    title: str
    images: list[Image]
    legend: Line
