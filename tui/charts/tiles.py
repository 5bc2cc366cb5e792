"""A gallery of images, drawn in characters. A pixel is two cells wide, so that it is square."""

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.tui.charts.description import Gallery, Image
from perceptron_tui.tui.charts.plot import Picture
from perceptron_tui.tui.charts.raster import SPACE, Raster
from perceptron_tui.tui.colours import LEVELS, NEUTRAL, PAINT, Ink, shade_of
from perceptron_tui.tui.state.scene import Screen
from perceptron_tui.tui.text import Line, Phrase, padded

GAP = 2
TEXTURES = "==-- ░▒▓█"
"""From -1 to 1, where there are no colours to shade in."""


def draw(gallery: Gallery, width: int, height: int, screen: Screen) -> Picture:
    heading = [Phrase(gallery.title, Ink.FAINT)]
    images = gallery.images
    rows = _tile_rows(len(images[0].values), len(images), width, height)
    if rows < 2:
        return Picture([], heading)
    across, down = _grid(rows, width, height)
    lines: list[Line] = []
    for first in range(0, min(len(images), across * down), across):
        shelf = images[first : first + across]
        raster = Raster.blank(width, rows)
        for place, image in enumerate(shelf):
            paint(raster.part(1 + place * (2 * rows + GAP), 0, 2 * rows, rows), image, screen)
        titles = [Phrase(padded(image.title, 2 * rows + GAP), image.inks[1]) for image in shelf]
        lines += [[Phrase(" "), *titles], *raster.lines()]
    return Picture([*([] for _ in range((height - len(lines)) // 2)), *lines], heading, gallery.legend)


def _grid(rows: int, width: int, height: int) -> tuple[int, int]:
    """How many tiles of so many rows fit across and down, each under its title."""
    return (width - 1 + GAP) // (2 * rows + GAP), height // (rows + 1)


def _tile_rows(side: int, count: int, width: int, height: int) -> int:
    """Whole pixels, as large as lets all the images fit; and never too large for two side by side."""
    most = min(height - 1, (width - 1 - GAP) // 4)
    fitting = [rows for rows in range(side, most + 1, side) if np.prod(_grid(rows, width, height)) >= count]
    return max(fitting, default=min(side, most))


def paint(tile: Raster, image: Image, screen: Screen, gap_below: bool = False) -> None:
    """Where it can, it draws two pixels in a cell, one over the other; and then a gap takes only half a row."""
    if gap_below and tile.height > 2 and (screen.ascii or not screen.shaded):
        tile = tile.part(0, 0, tile.width, tile.height - 1)
    if not screen.shaded:
        values = _resized(image.values, tile.height, tile.width)
        places = np.rint((values + 1) * (len(TEXTURES) // 2)).astype(int)
        tile.cells[:] = SPACE
        tile.lay(np.array(list(map(ord, TEXTURES)), np.uint32)[places], np.where(values > 0, *image.inks[::-1]))
        return
    halves = 1 if screen.ascii else 2
    gap = gap_below and halves == 2
    values = _resized(image.values, halves * tile.height - gap, tile.width)
    levels = np.rint(abs(values) ** 0.8 * LEVELS).astype(int)
    shades = np.where(values > 0, shade_of(image.inks[1], 0), shade_of(image.inks[0], 0)) + levels - 1
    shades = np.pad(np.where(levels > 0, shades, NEUTRAL), ((0, int(gap)), (0, 0)))
    upper, lower = shades[::halves], shades[halves - 1 :: halves]
    tile.cells[:], tile.shades[:] = SPACE, lower
    tile.lay(np.where(upper != lower, np.uint32(ord("▀")), np.uint32(SPACE)), upper + PAINT)


def _resized(values: Floats, rows: int, columns: int) -> Floats:
    """Each cell is the mean of the pixels that it covers."""
    for size in rows, columns:
        starts = np.arange(size) * len(values) // size
        counts = np.maximum(np.diff(starts, append=len(values)), 1)
        values = (np.add.reduceat(values, starts) / counts[:, None]).T
    return values
