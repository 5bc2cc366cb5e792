"""Small drawn digits: ten shapes of five pixels by seven, moved about a square of eight and smudged."""

import numpy as np

from perceptron_tui.model.arrays import Floats, Labels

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
