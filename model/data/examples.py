"""The built-in data sets."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import Any

import numpy as np

from perceptron_tui.model import streams
from perceptron_tui.model.arrays import Floats, Labels
from perceptron_tui.model.data import iris, shapes
from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.curve import Curve
from perceptron_tui.model.data.dataset import Dataset
from perceptron_tui.model.data.shapes import Draw
from perceptron_tui.model.errors import InputError, OneClass
from perceptron_tui.model.limits import check_size
from perceptron_tui.model.settings import TABLE_DEFAULTS, Settings
from perceptron_tui.model.streams import Stream

SIGNS = ("-1", "+1")
Shape = Callable[[Draw], Floats]
RANDOM = ("points", "noise")
"""The settings that all random points take."""


@dataclass(frozen=True)
class Example:
    """Random points have `takes`, and all but `line` a `shape`; a truth table has `outputs`; a table has `csv`."""

    about: str
    takes: tuple[str, ...] = ()
    shape: Shape | None = None
    outputs: tuple[int, ...] = ()
    csv: str = ""
    inputs: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    """Its own names for these, if it has any."""
    defaults: Mapping[str, Any] = field(default_factory=dict)


EXAMPLES = {
    "line": Example("random points, split by a hidden line", (*RANDOM, "target", "inputs", "gap")),
    "blobs": Example("two clouds, or more", (*RANDOM, "inputs", "gap", "classes"), shapes.blobs),
    "and": Example("the truth table of AND", outputs=(0, 0, 0, 1)),
    "or": Example("the truth table of OR", outputs=(0, 1, 1, 1)),
    "nand": Example("the truth table of NAND", outputs=(1, 1, 1, 0)),
    "xor": Example("four points that no line splits", outputs=(0, 1, 1, 0)),
    "circles": Example("a disc inside a ring", (*RANDOM, "gap"), shapes.circles),
    "moons": Example("two interlocking arcs", (*RANDOM, "gap"), shapes.moons),
    "spiral": Example("two winding arms", RANDOM, shapes.spiral),
    "iris": Example("Fisher's 150 flowers of three species", csv=iris.CSV, defaults=TABLE_DEFAULTS),
    "empty": Example("no points: add your own"),
    "quadrants": Example("XOR as a cloud of points", (*RANDOM, "gap"), shapes.quadrants),
    "digits": Example(
        "small drawn digits, 8 pixels by 8",
        (*RANDOM, "classes"),
        shapes.drawn_digits,
        inputs=shapes.INPUTS,
        classes=tuple("0123456789"),
        defaults={"init": "zeros", "order": "shuffle"},  # a random start would drown the weights' images
    ),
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

    inputs = _input_names(entry, settings)
    classes = _class_names(entry, settings)
    check_size(settings.points, len(inputs))
    target = None
    if entry.shape:
        x, y = _shaped(entry.shape, len(classes), settings, Stream.POINTS, settings.points)
    else:
        x = _in_the_box(settings, Stream.POINTS, settings.points)
        target = _target(x, settings)
        y = _split(x, target, settings)
    if _flip(y, len(classes), settings, Stream.NOISE) and not _has_two(y):
        raise OneClass(f"noise {settings.noise:g} leaves only one class; try more points or another seed")
    return Dataset(name, inputs, classes, x, y, target=target)


def fresh_points(data: Dataset, settings: Settings, count: int) -> tuple[Floats, Labels]:
    """More points from the same source as the generated `data`, with the same share of noise."""
    if shape := EXAMPLES[data.name].shape:
        x, y = _shaped(shape, len(data.classes), settings, Stream.FRESH_POINTS, count)
    else:
        x = _in_the_box(settings, Stream.FRESH_POINTS, count)
        y = _split(x, data.target, settings)
    _flip(y, len(data.classes), settings, Stream.FRESH_NOISE)
    return x, y


def numbered_inputs(count: int) -> tuple[str, ...]:
    return tuple(f"x{number}" for number in range(1, count + 1))


def class_letters(count: int) -> tuple[str, ...]:
    return tuple(ascii_uppercase[i % 26] + str(i // 26 or "") for i in range(count))


def _input_names(entry: Example, settings: Settings) -> tuple[str, ...]:
    if "inputs" in entry.takes and settings.inputs != 2:
        return numbered_inputs(settings.inputs)
    return entry.inputs or ("x", "y")


def _class_names(entry: Example, settings: Settings) -> tuple[str, ...]:
    count = settings.classes if "classes" in entry.takes else None
    if entry.classes and (count or 0) > len(entry.classes):
        raise InputError(f"classes can be at most {len(entry.classes)} here, not {count}")
    names = entry.classes[:count] or SIGNS
    if count and count > len(names):
        names = class_letters(count)
    if settings.points < len(names):
        raise InputError(f"points must be at least {len(names)}, one for each class")
    return names


def _shaped(shape: Shape, classes: int, settings: Settings, stream: Stream, count: int) -> tuple[Floats, Labels]:
    """The classes take turns; of two, the positive one first."""
    places = np.arange(count)
    y = (places % 2 == 0 if classes == 2 else places % classes).astype(np.int8)
    return shape(Draw(y, settings, stream)), y


def _split(x: Floats, target: Curve | None, settings: Settings) -> Labels:
    """The points' classes. With a gap, each class then steps back from the boundary, or over it."""
    if target:
        y = _above(target, x)
    else:
        normal, level = _random_plane(settings)
        y = (x @ normal > level).view(np.int8)
    if settings.gap:
        x += np.where(y, 0.5, -0.5)[:, None] * settings.gap * (_normals(target, x[:, 0]) if target else normal)
    return y


def _in_the_box(settings: Settings, stream: Stream, count: int) -> Floats:
    x = streams.uniform(settings.seed, stream, settings.inputs * count).reshape(count, settings.inputs)
    x *= 2
    x -= 1
    return x


def _above(target: Curve, x: Floats) -> Labels:
    return (x[:, 1] > target(x[:, 0])).view(np.int8)


def _normals(target: Curve, xs: Floats) -> Floats:
    """Of length 1, and pointing up."""
    slopes = np.nan_to_num((target(xs + 1e-6) - target(xs - 1e-6)) / 2e-6, posinf=0, neginf=0)
    normals: Floats = np.column_stack([-slopes, np.ones(len(xs))]) / np.hypot(slopes, 1)[:, None]
    return normals


def _has_two(y: Labels) -> bool:
    return bool((y != y[0]).any())


def _target(x: Floats, settings: Settings) -> Curve | None:
    """The curve that labels the points of `line`. Among more than two inputs it is a plane instead."""
    if settings.inputs != 2:
        if settings.target:
            raise InputError(f"target is a curve on two inputs, so inputs cannot be {settings.inputs}")
        return None
    return _given_target(x, settings.target) if settings.target else _random_target(x, settings.seed)


def _given_target(x: Floats, text: str) -> Curve:
    target = Curve.parse(text)
    gaps = x[np.isnan(target(x[:, 0])), 0]
    if len(gaps):
        raise InputError(f"the target {target.text!r} has no value at x = {gaps[0]:.3g}; it needs one from -1 to 1")
    if not _has_two(_above(target, x)):
        raise OneClass(f"the target {target.text!r} leaves only one class; it must pass among the points, from -1 to 1")
    return target


def _random_target(x: Floats, seed: int) -> Curve:
    for attempt in range(100_000):
        x0, y0, x1, y1 = (2 * u - 1 for u in streams.uniform(seed, Stream.TARGET, 4, skip=4 * attempt).tolist())
        slope = (y1 - y0) / (x1 - x0)
        target = Curve.line(slope, y0 - slope * x0)
        if _has_two(_above(target, x)):
            return target
    raise InputError("no random line splits these points; try another seed")


def _random_plane(settings: Settings) -> tuple[Floats, float]:
    """Its normal, of length 1, and how far along that it lies: half way between the first two points."""
    normal = streams.normal(*streams.uniform(settings.seed, Stream.TARGET, 2 * settings.inputs).reshape(2, -1))
    normal /= np.linalg.norm(normal)
    return normal, float((_in_the_box(settings, Stream.POINTS, 2) @ normal).mean())


def _flip(y: Labels, classes: int, settings: Settings, stream: Stream) -> int:
    """Each chosen label becomes another, which the last digits of its chance pick."""
    if count := round(settings.noise * len(y)):
        chances = streams.uniform(settings.seed, stream, len(y))
        chosen = streams.lowest(chances, count)
        y[chosen] = (y[chosen] + 1 + (chances[chosen] * 1e12).astype(int) % (classes - 1)) % classes
    return count
