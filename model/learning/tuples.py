"""The values that the kernel is given, as named tuples, which numba understands."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from perceptron_tui.model.learning.columns import TALLY_WIDTH

if TYPE_CHECKING:
    from perceptron_tui.model.arrays import Floats, Labels


class Knobs(NamedTuple):
    """The settings that a rule needs, as numbers."""

    rate: float
    margin: float
    negative_target: int
    """-1 or 0. The positive class's target is always 1."""
    bias_input: float
    """1, or 0 for no bias."""
    tie_is_positive: bool
    tie_is_mistake: bool
    mass: float
    """At least the sum of |x|² over all the points, the bias's input included."""
    near: float = float("inf")
    """A sum larger than this cannot be a tie; see `sums.with_near`."""


class Points(NamedTuple):
    x: Floats
    y: Labels


class Tables(NamedTuple):
    """The state that training changes: four tables end to end, each with a row for each perceptron (see `Unit`)."""

    flat: Floats
    units: int
    size: int
    """Of a row of weights."""


class Unit(NamedTuple):
    """One perceptron's rows of the state."""

    w: Floats
    kept: Floats
    """What its rule's answer needs besides `w`."""
    epoch_start: Floats
    """The weights as the latest epoch began."""
    tally: Floats
    positive: int
    """The class that it learns to tell from the rest."""


def unit_of(tables: Tables, k: int) -> Unit:
    flat, units, size = tables
    weights = k * size
    kept = weights + units * size
    epoch_start = kept + units * size
    tally = 3 * units * size + k * TALLY_WIDTH
    return Unit(
        flat[weights : weights + size],
        flat[kept : kept + size],
        flat[epoch_start : epoch_start + size],
        flat[tally : tally + TALLY_WIDTH],
        1 if units == 1 else k,
    )
