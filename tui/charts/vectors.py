"""The weight vector, and an update as the arrow from the old vector's tip to the new one's."""

import numpy as np

from perceptron_tui.model.analysis.geometry import clip_line
from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning.neuron import Neuron
from perceptron_tui.model.words import rounded
from perceptron_tui.tui.charts.description import DOTS, Arrow, Look, Room
from perceptron_tui.tui.charts.section import Section
from perceptron_tui.tui.colours import Ink

NEW = Look(Ink.STRONG, DOTS, ".")
OLD = Look(Ink.GHOST, DOTS, ".")
UPDATE = Look(Ink.FOCUS, DOTS, ".")
SHORTEST, USUAL, LONGEST = 0.18, 0.3, 0.6
"""As shares of the chart's height. An update is drawn large, to be seen."""


def arrows(
    section: Section, room: Room, now: Neuron, before: Neuron | None, to_scale: bool, update_name: str
) -> list[Arrow]:
    """They are at right angles to their lines on the screen, and all drawn at one scale.

    The work is done on the chart itself, as a box of height 1 and width `room.aspect`.
    """
    low = np.array([section.across.low, section.up.low])
    box = np.array([room.aspect, 1.0])
    unit = np.array([section.across.width, section.up.width]) / box
    vectors = np.array([section.line(each)[:2] for each in (now, before or now)]) * (unit / unit.max())
    largest = float(abs(vectors).max())
    if not 0 < largest < np.inf:
        return []
    vectors /= largest
    longest = float(np.hypot(*vectors.T).max())
    vectors /= longest
    true_length = largest * longest / float(unit[1])

    start = _start(section, now, (box, unit), vectors, to_scale)
    room_to_edge = _room_to_edge(start, vectors, box)
    length = min(LONGEST if before and to_scale else USUAL, room_to_edge)
    name = "w"
    if to_scale and SHORTEST <= true_length <= room_to_edge:
        length = true_length
    elif to_scale:
        factor = _round_down(length / true_length)
        length = true_length * factor
        name = "w" if factor == 1 else f"w×{rounded(factor)}"

    tail, new, old = (tuple((low + place * unit).tolist()) for place in (start, *(start + length * vectors)))
    found = [Arrow(f"{name}, the weights", NEW, tail, new, "w")] if vectors[0].any() else []
    if length * np.hypot(*(vectors[0] - vectors[1])) * room.rows < 0.5:
        return found  # no update, or one too small to see
    update = Arrow(update_name, UPDATE, old, new)
    return [Arrow("old w", OLD, tail, old), *found, update] if vectors[1].any() else [*found, update]


def _start(section: Section, now: Neuron, frame: tuple[Floats, Floats], vectors: Floats, to_scale: bool) -> Floats:
    """The first with room for the arrows: the origin, if they are to scale; a place on the line; the middle."""
    box, unit = frame
    low = np.array([section.across.low, section.up.low])
    starts = [-low / unit] if to_scale else []
    if ends := clip_line(*section.line(now), section.across, section.up):
        first, last = (np.array(ends) - low) / unit
        starts += [first + share * (last - first) for share in (0.5, 0.35, 0.65, 0.2, 0.8)]
    return next((start for start in starts if _room_to_edge(start, vectors, box) >= SHORTEST), box / 2)


def _room_to_edge(start: Floats, vectors: Floats, box: Floats) -> float:
    """How far the vectors can be stretched from `start` and stay in the box."""
    if not ((start >= 0) & (start <= box)).all():
        return 0.0
    ahead = np.where(vectors > 0, box - start, start)
    return 0.9 * float((ahead / np.maximum(abs(vectors), 1e-9))[abs(vectors) > 1e-9].min())


def _round_down(factor: float) -> float:
    """To one digit."""
    power = 10.0 ** np.floor(np.log10(factor))
    return float(factor // power * power)
