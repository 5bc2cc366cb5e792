"""The built-in data sets."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.model import streams
from perceptron_tui.model.arrays import Floats, Labels
from perceptron_tui.model.data import iris
from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.curve import Curve
from perceptron_tui.model.data.dataset import Dataset
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.settings import Settings
from perceptron_tui.model.streams import Stream

SIGNS = ("-1", "+1")
Shape = Callable[[Floats, NDArray[np.bool_], int], tuple[Floats, Floats]]
"""From three uniform numbers for each point, their classes and the seed, to their x and y."""


def _blobs(u: Floats, positive: NDArray[np.bool_], seed: int) -> tuple[Floats, Floats]:
    angle, reach = 2 * math.pi * streams.uniform(seed, Stream.TARGET, 1)[0], np.where(positive, 0.5, -0.5)
    across, up = 0.15 * streams.normal(u[0], u[1]), 0.15 * streams.normal(u[0], u[1] - 0.25)
    return reach * math.cos(angle) + across, reach * math.sin(angle) + up


def _circles(u: Floats, positive: NDArray[np.bool_], seed: int) -> tuple[Floats, Floats]:
    radius, angle = np.where(positive, 0.4 * np.sqrt(u[0]), 0.7 + 0.25 * u[0]), 2 * np.pi * u[1]
    return radius * np.cos(angle), radius * np.sin(angle)


def _moons(u: Floats, positive: NDArray[np.bool_], seed: int) -> tuple[Floats, Floats]:
    radius, angle, side = 0.88 + 0.24 * u[0], np.pi * u[1], np.where(positive, 1, -1)
    return side * 0.6 * (radius * np.cos(angle) - 0.5), side * (radius * np.sin(angle) - 0.25)


def _spiral(u: Floats, positive: NDArray[np.bool_], seed: int) -> tuple[Floats, Floats]:
    radius, angle = 0.12 + 0.8 * u[0], 3 * np.pi * u[0] + np.pi * positive
    return radius * np.cos(angle) + 0.08 * (u[1] - 0.5), radius * np.sin(angle) + 0.08 * (u[2] - 0.5)


@dataclass(frozen=True)
class Example:
    """Random points have `takes`, and all but `line` a `shape`; a truth table has `outputs`; a table has `csv`."""

    about: str
    takes: tuple[str, ...] = ()
    shape: Shape | None = None
    outputs: tuple[int, ...] = ()
    csv: str = ""


EXAMPLES = {
    "line": Example("random points, split by a target line", ("points", "noise", "target")),
    "blobs": Example("two clouds", ("points", "noise"), _blobs),
    "and": Example("the truth table of AND", outputs=(0, 0, 0, 1)),
    "or": Example("the truth table of OR", outputs=(0, 1, 1, 1)),
    "nand": Example("the truth table of NAND", outputs=(1, 1, 1, 0)),
    "xor": Example("four points that no line splits", outputs=(0, 1, 1, 0)),
    "circles": Example("a disc inside a ring", ("points", "noise"), _circles),
    "moons": Example("two interlocking arcs", ("points", "noise"), _moons),
    "spiral": Example("two winding arms", ("points", "noise"), _spiral),
    "iris": Example("Fisher's 150 flowers of three species", csv=iris.CSV),
    "empty": Example("no points: add your own"),
}


def example(name: str, settings: Settings, choices: Choices | None = None) -> Dataset:
    if name not in EXAMPLES:
        raise InputError(f"there is no built-in {name!r}; there are {', '.join(EXAMPLES)}")
    entry = EXAMPLES[name]
    if entry.csv:
        from perceptron_tui.model.data.table import make_dataset, parse_table

        return make_dataset(replace(parse_table(entry.csv.encode(), name), read_as=()), choices or Choices())
    if entry.outputs:
        corners = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
        return Dataset(name, ("x", "y"), ("0", "1"), corners, np.array(entry.outputs, np.int8))
    if not entry.takes:
        return Dataset(name, ("x", "y"), SIGNS, np.zeros((0, 2)), np.zeros(0, np.int8))

    x, y = _points(entry, settings.seed, Stream.POINTS, settings.points)
    target = None
    if y is None:
        target, y = _given_target(x, settings) if settings.target else _random_target(x, settings.seed)
    if _flip(y, settings, Stream.NOISE) and not _has_both(y):
        raise InputError(f"noise {settings.noise:g} leaves only one class; try more points or another seed")
    return Dataset(name, ("x", "y"), SIGNS, x, y, target=target)


def fresh_points(data: Dataset, settings: Settings, count: int) -> tuple[Floats, Labels]:
    """More points from the same source as the generated `data`, with the same share of noise."""
    x, y = _points(EXAMPLES[data.name], settings.seed, Stream.FRESH_POINTS, count)
    if y is None:
        assert data.target
        y = _above(data.target, x)
    _flip(y, settings, Stream.FRESH_NOISE)
    return x, y


def _points(entry: Example, seed: int, stream: Stream, count: int) -> tuple[Floats, Labels | None]:
    if entry.shape is None:
        x = streams.uniform(seed, stream, 2 * count).reshape(count, 2)
        x *= 2
        x -= 1
        return x, None
    positive = np.arange(count) % 2 == 0
    u = streams.uniform(seed, stream, 3 * count).reshape(count, 3).T
    return np.column_stack(entry.shape(u, positive, seed)).clip(-1, 1), positive.view(np.int8)


def _above(target: Curve, x: Floats) -> Labels:
    return (x[:, 1] > target(x[:, 0])).view(np.int8)


def _has_both(y: Labels) -> bool:
    return bool(0 < np.count_nonzero(y) < len(y))


def _given_target(x: Floats, settings: Settings) -> tuple[Curve, Labels]:
    target = Curve.parse(settings.target)
    gaps = x[np.isnan(target(x[:, 0])), 0]
    if len(gaps):
        raise InputError(f"the target {target.text!r} has no value at x = {gaps[0]:.3g}; it needs one from -1 to 1")
    if not _has_both(y := _above(target, x)):
        raise InputError(
            f"the target {target.text!r} leaves only one class; it must pass among the points, from -1 to 1"
        )
    return target, y


def _random_target(x: Floats, seed: int) -> tuple[Curve, Labels]:
    for attempt in range(100_000):
        x0, y0, x1, y1 = (2 * u - 1 for u in streams.uniform(seed, Stream.TARGET, 4, skip=4 * attempt).tolist())
        slope = (y1 - y0) / (x1 - x0)
        target = Curve.line(slope, y0 - slope * x0)
        if _has_both(y := _above(target, x)):
            return target, y
    raise InputError("no random line splits these points; try another seed")


def _flip(y: Labels, settings: Settings, stream: Stream) -> int:
    if count := round(settings.noise * len(y)):
        y[streams.lowest(streams.uniform(settings.seed, stream, len(y)), count)] ^= 1
    return count
