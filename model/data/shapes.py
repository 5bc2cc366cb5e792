"""The shapes of generated points. Each makes its points from uniform random numbers alone."""

import math
from typing import NamedTuple

import numpy as np

from perceptron_tui.model import streams
from perceptron_tui.model.arrays import Floats, Labels
from perceptron_tui.model.settings import Settings
from perceptron_tui.model.streams import Stream

BLOB_SPREAD = 0.15
HAYKIN_RADIUS, HAYKIN_WIDTH = 10, 6
SIDE = 8
SHAPES = """
    .###. ..#.. .###. ####. #..#. ##### ..##. ##### .###. .###.
    #...# .##.. #...# ....# #..#. #.... .#... ....# #...# #...#
    #...# #.#.. ....# ....# #..#. ####. #.... ...#. #...# #...#
    #...# ..#.. ...#. .###. ##### ....# ####. ...#. .###. .####
    #...# ..#.. ..#.. ....# ...#. ....# #...# ..#.. #...# ....#
    #...# ..#.. .#... ....# ...#. #...# #...# ..#.. #...# ...#.
    .###. ##### ##### ####. ...#. .###. .###. ..#.. .###. .##..
"""
INPUTS = tuple(f"pixel{number}" for number in range(1, SIDE * SIDE + 1))
DRAWS = SIDE * SIDE + 2
"""Uniform numbers for each image."""


class Draw(NamedTuple):
    """What a shape is asked for: a point for each of these labels."""

    labels: Labels
    settings: Settings
    stream: Stream

    def uniform(self, each: int) -> Floats:
        """So many rows, each with a number from 0 to 1 for each point."""
        count = len(self.labels)
        return streams.uniform(self.settings.seed, self.stream, each * count).reshape(count, each).T

    @property
    def sides(self) -> Floats:
        """Of two classes: +1 and -1."""
        return np.where(self.labels, 1.0, -1.0)


def blobs(draw: Draw) -> Floats:
    """Round clouds in a ring. The gap is between neighbours' edges, taken as three spreads from their centres."""
    settings = draw.settings
    classes = draw.settings.classes or 2
    u = draw.uniform(2 * settings.inputs - 1)
    noise = [streams.normal(u[0], u[1]), streams.normal(u[0], u[1] - 0.25)]
    noise += [streams.normal(u[row], u[row + 1]) for row in range(3, len(u), 2)]
    nearness = math.sin(math.pi / classes)
    spread = BLOB_SPREAD * nearness
    radius = 0.5 if settings.gap is None else max(6 * spread + settings.gap, 0) / (2 * nearness)

    angle = 2 * math.pi * streams.uniform(settings.seed, Stream.TARGET, 1)[0]
    if classes == 2:
        centres = np.outer([-radius, radius], [math.cos(angle), math.sin(angle)])
    else:
        angles = angle + 2 * np.pi * np.arange(classes) / classes
        centres = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    x = spread * np.column_stack(noise)
    x[:, :2] += centres[draw.labels]
    return x.clip(-1, 1) if settings.gap is None else x


def circles(draw: Draw) -> Floats:
    u = draw.uniform(3)
    gap = draw.settings.gap
    ring = 0.7 if gap is None else max(0.4 + gap, 0)
    radius = np.where(draw.labels, 0.4 * np.sqrt(u[0]), ring + 0.25 * u[0])
    angle = 2 * np.pi * u[1]
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def moons(draw: Draw) -> Floats:
    """With a gap, they are Haykin's double moon, in his units."""
    u = draw.uniform(3)
    side = draw.sides
    gap = draw.settings.gap
    angle = np.pi * u[1]
    if gap is None:
        radius = 0.88 + 0.24 * u[0]
        return np.column_stack([side * 0.6 * (radius * np.cos(angle) - 0.5), side * (radius * np.sin(angle) - 0.25)])
    radius = HAYKIN_RADIUS + HAYKIN_WIDTH * (u[0] - 0.5)
    is_lower = side < 0
    across = radius * np.cos(angle) + HAYKIN_RADIUS * is_lower
    up = side * radius * np.sin(angle) - gap * is_lower
    return np.column_stack([across, up])


def spiral(draw: Draw) -> Floats:
    u = draw.uniform(3)
    radius, angle = 0.12 + 0.8 * u[0], 3 * np.pi * u[0] + np.pi * draw.labels
    return np.column_stack([radius * np.cos(angle) + 0.08 * (u[1] - 0.5), radius * np.sin(angle) + 0.08 * (u[2] - 0.5)])


def quadrants(draw: Draw) -> Floats:
    """Positive where just one input is, as in XOR."""
    u = draw.uniform(3)
    gap = 0.1 if draw.settings.gap is None else draw.settings.gap
    across = np.where(u[2] < 0.5, -1.0, 1.0)
    sizes = gap / 2 + 0.95 * u[:2]
    return np.column_stack([across * sizes[0], -across * draw.sides * sizes[1]])


def drawn_digits(draw: Draw) -> Floats:
    return drawn(draw.uniform(DRAWS), draw.labels)


def drawn(u: Floats, labels: Labels) -> Floats:
    """A row of pixels from 0 to 1 for each label, from `DRAWS` rows of uniform numbers."""
    rows = [line.split() for line in SHAPES.strip().splitlines()]
    shapes = np.array([[[pixel == "#" for pixel in row[digit]] for row in rows] for digit in range(10)])
    images = np.zeros((len(labels), SIDE, SIDE))
    for down in 0, 1:
        for right in 1, 2:
            chosen = ((u[0] < 0.2) == down) & ((u[1] < 0.2) == right - 1)
            images[chosen, down : down + 7, right : right + 5] = shapes[labels[chosen]]
    smudges = 0.5 * u[2:].T ** 4
    pixels: Floats = abs(images.reshape(len(labels), -1) - smudges).round(2)
    return pixels
