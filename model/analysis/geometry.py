"""Where a boundary lies in a picture, and the round numbers that frame the picture."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from perceptron_tui.model.arrays import Flags, Floats, Indices


@dataclass(frozen=True)
class Span:
    """The extent of one axis."""

    low: float
    high: float

    @classmethod
    def around(cls, low: float, high: float) -> "Span":
        """A round span that holds `low` to `high`."""
        if not high - low > 1e-12 * max(abs(low), abs(high), 1e-280):
            room = max(abs(low) / 2, 1.0)
            return cls.around(low - room, high + room)
        step = round_step((high - low) / 12)
        return cls(math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step)

    @property
    def width(self) -> float:
        return self.high - self.low

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2

    def side(self, value: float) -> int:
        """-1 if the value is below it, 1 if above, and 0 if within."""
        slack = 1e-9 * self.width
        return int(value > self.high + slack) - int(value < self.low - slack)

    def holds(self, values: Floats) -> Flags:
        slack = 1e-9 * self.width
        return (values >= self.low - slack) & (values <= self.high + slack)

    def scaled(self, factor: float, middle: float | None = None) -> "Span":
        """So many times as wide, about its own middle or another; but never too narrow for its digits."""
        middle = self.middle if middle is None else middle
        half = max(self.width * factor / 2, 1e-13 * abs(middle))
        return Span(middle - half, middle + half)

    def reaching(self, value: float) -> "Span":
        return Span.around(min(self.low, value), max(self.high, value)) if self.side(value) else self

    def ticks(self, most: int, least_step: float = 0.0) -> dict[float, str]:
        """About `most` round places at most, with their labels."""
        step = round_step(max(self.width / max(most - 1, 1), least_step))
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        if last <= first and most < 12 and step > least_step:
            return self.ticks(most + 1, least_step)
        reach = max(abs(self.low), abs(self.high))
        digits = max(math.floor(math.log10(reach)) - math.floor(math.log10(step)) + 1, 1)
        if 1 <= reach < 1e6:
            digits = max(digits, 6)  # 20000 reads better than 2e4
        places = [number * step for number in range(first, last + 1)]
        return {place: f"{place:.{digits}g}".replace("e+0", "e").replace("e+", "e") for place in places}

    def spaced(self, count: int) -> Floats:
        return np.linspace(self.low, self.high, count)


def round_step(least: float) -> float:
    """The smallest of ... 0.5, 1, 2, 5, 10 ... that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(digit * power for digit in (1, 2, 5, 10) if digit * power >= least * (1 - 1e-9))


def clip_line(a: float, b: float, c: float, across: Span, up: Span) -> list[tuple[float, float]]:
    """The two ends of ax + by + c = 0 inside the box, or none. It finds where the sum changes sign along the sides."""
    corners = [(across.low, up.low), (across.high, up.low), (across.high, up.high), (across.low, up.high)]
    sums = [a * x + b * y + c for x, y in corners]
    found = []
    if a == b == 0:
        return []
    for i in range(4):
        x0, y0 = corners[i - 1]
        x1, y1 = corners[i]
        s0 = sums[i - 1]
        s1 = sums[i]
        if s0 == 0:
            found.append((x0, y0))
        elif s1 != 0 and (s0 < 0) != (s1 < 0):
            share = s0 / (s0 - s1)
            found.append((x0 + share * (x1 - x0), y0 + share * (y1 - y0)))
    return [found[0], found[-1]] if found else []


def outside(xs: Floats, ys: Floats, across: Span, up: Span) -> Indices:
    """Which points are not in the box."""
    return np.flatnonzero(~(across.holds(xs) & up.holds(ys)))


def clip_path(points: Floats) -> list[Floats]:
    """The pieces of a path of (x, y) rows that lie in the square from 0 to 1."""
    if ((points >= -1e-9) & (points <= 1 + 1e-9)).all():
        return [points.clip(0, 1)]
    starts = points[:-1]
    steps = np.diff(points, axis=0)
    safe_steps = np.where(abs(steps) > 1e-100, steps, 1e-100)
    crossings = np.sort([-starts / safe_steps, (1 - starts) / safe_steps], axis=0)
    enters = np.maximum(crossings[0].max(axis=1), 0)
    leaves = np.minimum(crossings[1].min(axis=1), 1)
    pieces: list[list[Floats]] = []
    for i in np.flatnonzero(enters <= leaves):
        if not pieces or enters[i] > 0:
            pieces.append([starts[i] + enters[i] * steps[i]])
        pieces[-1].append(starts[i] + leaves[i] * steps[i])
    return [np.clip(piece, 0, 1) for piece in pieces]


class Direction(NamedTuple):
    arrow: str
    words: str


DIRECTIONS = (
    Direction("→", "to the right"),
    Direction("↗", "above right"),
    Direction("↑", "above"),
    Direction("↖", "above left"),
    Direction("←", "to the left"),
    Direction("↙", "below left"),
    Direction("↓", "below"),
    Direction("↘", "below right"),
)


def direction(right: float, up: float) -> Direction:
    """The nearest of eight."""
    return DIRECTIONS[round(math.atan2(up, right) / (math.pi / 4)) % 8]


def stretch(grid: Floats, rows: int, columns: int) -> Floats:
    """A grid of values at a finer size, by straight-line interpolation."""
    for size in rows, columns:
        places = np.linspace(0, len(grid) - 1, size)
        below = np.minimum(places.astype(int), len(grid) - 2)
        grid = (grid[below] + (grid[below + 1] - grid[below]) * (places - below)[:, None]).T
    return grid


def sides(sums: Floats) -> Indices:
    """From [perceptron, row, column]: 0 or 1 for the sign of one sum, or which of several is highest; -1 for a tie."""
    if len(sums) == 1:
        return np.where(sums[0] == 0, -1, sums[0] > 0)
    return np.where((sums == sums[0]).all(axis=0), -1, sums.argmax(axis=0))


def lead(sums: Floats) -> Floats:
    """How far one sum is from 0, or the highest of several from the next."""
    found: Floats = abs(sums[0]) if len(sums) == 1 else np.diff(np.sort(sums, axis=0)[-2:], axis=0)[0]
    return found


def contour(sums: Floats, across: Span, up: Span) -> tuple[Floats, Floats]:
    """The places on such a grid (row 0 at the bottom) that are nearest to where the side changes."""
    if len(sums) == 1:
        regions = sums[0] > 0
        size = abs(sums[0])
    else:
        regions = sums.argmax(axis=0)
        size = np.zeros(sums.shape[1:])
    edge = np.zeros(regions.shape, bool)
    for turn in np.asarray, np.transpose:
        side = turn(regions)
        value = turn(size)
        marks = turn(edge)
        changes, first_nearer = side[:-1] != side[1:], value[:-1] <= value[1:]
        marks[:-1] |= changes & first_nearer
        marks[1:] |= changes & ~first_nearer
    rows, columns = np.nonzero(edge)
    return across.spaced(edge.shape[1])[columns], up.spaced(edge.shape[0])[rows]


def dotted(curve: Callable[[Floats], Floats], across: Span, up: Span, columns: int, rows: int) -> tuple[Floats, Floats]:
    """Evenly spaced dots along what shows of a curve, on a picture of so many dots' width and height."""
    xs = across.spaced(16 * columns)
    ys = curve(xs)
    seen = (up.low <= ys) & (ys <= up.high)
    xs, ys = xs[seen], ys[seen]
    steps_across = np.diff(xs, prepend=xs[:1]) * columns / across.width
    steps_up = np.diff(ys, prepend=ys[:1]) * rows / up.width
    steps = np.hypot(steps_across, steps_up)
    chosen = np.unique(np.cumsum(steps) // 4, return_index=True)[1]
    return xs[chosen], ys[chosen]
