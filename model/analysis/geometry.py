"""Where a boundary lies in a picture, and the round numbers that frame the picture."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from perceptron_tui.model.arrays import Floats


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
        return {
            i * step: f"{i * step:.{digits}g}".replace("e+0", "e").replace("e+", "e") for i in range(first, last + 1)
        }

    def spaced(self, count: int) -> Floats:
        return np.linspace(self.low, self.high, count)


def round_step(least: float) -> float:
    """The smallest of ... 0.5, 1, 2, 5, 10 ... that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(digit * power for digit in (1, 2, 5, 10) if digit * power >= least * (1 - 1e-9))


def clip_line(a: float, b: float, c: float, across: Span, up: Span) -> list[tuple[float, float]]:
    """The two ends of ax + by + c = 0 inside the box, or none. It finds where the sum changes sign along the sides."""
    corners = [(across.low, up.low), (across.high, up.low), (across.high, up.high), (across.low, up.high)]
    sums, found = [a * x + b * y + c for x, y in corners], []
    if a == b == 0:
        return []
    for i in range(4):
        (x0, y0), (x1, y1), s0, s1 = corners[i - 1], corners[i], sums[i - 1], sums[i]
        if s0 == 0:
            found.append((x0, y0))
        elif s1 != 0 and (s0 < 0) != (s1 < 0):
            share = s0 / (s0 - s1)
            found.append((x0 + share * (x1 - x0), y0 + share * (y1 - y0)))
    return [found[0], found[-1]] if found else []


def stretch(grid: Floats, rows: int, columns: int) -> Floats:
    """A grid of values at a finer size, by straight-line interpolation."""
    for size in rows, columns:
        places = np.linspace(0, len(grid) - 1, size)
        below = np.minimum(places.astype(int), len(grid) - 2)
        grid = (grid[below] + (grid[below + 1] - grid[below]) * (places - below)[:, None]).T
    return grid


def contour(sums: Floats, across: Span, up: Span) -> tuple[Floats, Floats]:
    """The places on a grid of sums (row 0 at the bottom) that are nearest to where the sign changes."""
    positive, size, edge = sums > 0, abs(sums), np.zeros(sums.shape, bool)
    for turn in np.asarray, np.transpose:
        side, value, marks = turn(positive), turn(size), turn(edge)
        changes, first_nearer = side[:-1] != side[1:], value[:-1] <= value[1:]
        marks[:-1] |= changes & first_nearer
        marks[1:] |= changes & ~first_nearer
    rows, columns = np.nonzero(edge)
    return across.spaced(sums.shape[1])[columns], up.spaced(sums.shape[0])[rows]


def dotted(curve: Callable[[Floats], Floats], across: Span, up: Span, columns: int, rows: int) -> tuple[Floats, Floats]:
    """Evenly spaced dots along what shows of a curve, on a picture of so many dots' width and height."""
    xs = across.spaced(16 * columns)
    ys = curve(xs)
    seen = (up.low <= ys) & (ys <= up.high)
    xs, ys = xs[seen], ys[seen]
    steps = np.hypot(
        np.diff(xs, prepend=xs[:1]) * columns / across.width, np.diff(ys, prepend=ys[:1]) * rows / up.width
    )
    chosen = np.unique(np.cumsum(steps) // 4, return_index=True)[1]
    return xs[chosen], ys[chosen]
