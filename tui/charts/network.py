"""A network drawn in characters: each unit as a tile of what it responds to, joined by links for the weights."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from perceptron_tui.model.analysis.geometry import Span
from perceptron_tui.model.analysis.outcome import Place
from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning.activations import ACTIVATIONS
from perceptron_tui.model.learning.neuron import Hidden
from perceptron_tui.tui.charts import section, tiles
from perceptron_tui.tui.charts.description import Image, up_to_1
from perceptron_tui.tui.charts.plot import Chart
from perceptron_tui.tui.charts.raster import Raster
from perceptron_tui.tui.charts.section import Section, grid
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.reports.wording import unit_name
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import Line, fit

INPUTS = -1
"""In place of a layer's number."""
MOST_INPUTS = 6
"""More are left out, since all but two would be flat tiles."""
LEAST_GAP = 4
MOST_LINKS = 12
"""Between two layers. They are the strongest; or, beside the chosen unit, all of its own."""
STRONG = 0.5
"""Of a layer's largest weight."""


class Tile(NamedTuple):
    unit: Place
    x: int
    y: int
    has_room: bool
    """For a row beneath it."""


@dataclass(frozen=True)
class Diagram:
    lines: list[Line]
    tiles: list[Tile]
    rows: int = 0
    """Of a tile, which is twice as many cells wide."""

    def unit_at(self, x: int, y: int) -> Place | None:
        inside = (t.unit for t in self.tiles if 0 <= x - t.x < 2 * self.rows and 0 <= y - t.y < self.rows)
        return next(inside, None)


def draw(scene: Scene, width: int, height: int) -> Diagram:
    """Where not every layer or unit fits, those around the chosen one are drawn."""
    run = scene.run
    chosen = scene.view.hidden_unit or (0, 0)
    sizes = dict(enumerate(run.learner.sizes, INPUTS))
    if sizes[INPUTS] > MOST_INPUTS:
        del sizes[INPUTS]
    first = min(sizes)
    rows = _tile_rows(len(sizes), max(run.settings.hidden), width, height)
    most_layers = (width - 2 + LEAST_GAP) // (2 * rows + LEAST_GAP)
    layers = [place + first for place in _around(chosen[0] - first, len(sizes), most_layers)]
    if not layers or height <= rows:
        return Diagram([], [])

    raster = Raster.blank(width, height)
    columns = []
    for number, layer in enumerate(layers):
        x = 2 + number * (width - 3 - 2 * rows) // max(len(layers) - 1, 1)
        units = _around(chosen[1] if layer == chosen[0] else 0, sizes[layer], (height - 1) // rows)
        pitch = min((height - 1) // len(units), 2 * rows + 1)
        top = 1 + (height - 1 - pitch * (len(units) - 1) - min(pitch, rows + 1)) // 2
        columns.append([Tile((layer, unit), x, top + place * pitch, pitch > rows) for place, unit in enumerate(units)])
        title = _title(scene, layer, units, sizes[layer])
        raster.put(min(x, width - len(title)), 0, title, Ink.FAINT)

    _draw_links(raster, scene, columns, rows)
    responses = _responses(scene, 2 * rows)
    drawn = [tile for column in columns for tile in column]
    for tile in drawn:
        _draw_tile(raster, scene, tile, _image(scene, tile.unit, responses[tile.unit[0]][:, :, tile.unit[1]]), rows)
    return Diagram(raster.lines(), drawn, rows)


def _tile_rows(layers: int, units: int, width: int, height: int) -> int:
    return max(min((height - 1) // units, ((width - 2 + LEAST_GAP) // layers - LEAST_GAP - 1) // 2, 6), 2)


def _around(chosen: int, count: int, most: int) -> range:
    first = min(max(chosen - most // 2, 0), max(count - most, 0))
    return range(first, min(first + max(most, 0), count))


def _title(scene: Scene, layer: int, units: range, count: int) -> str:
    if layer == len(scene.run.settings.hidden):
        return "out" if len(units) == count else f"{len(units)} of {count}"
    if len(units) < count:
        return f"{units.start + 1}-{units.stop}/{count}"
    return "inputs" if layer == INPUTS else f"layer {layer + 1}"


def _responses(scene: Scene, side: int) -> dict[int, Floats]:
    """For each layer, [row, column, unit] from -1 to 1. The first layer over pixels shows its weights instead."""
    run = scene.run
    across, up = (section.span_of(run.problem, axis) for axis in scene.view.axes)
    x = grid(Section(run.problem, scene.view.axes, across, up), side, side)[::-1]
    found = {INPUTS: up_to_1(x)}
    *hidden, top = run.fitted.layers
    for number, layer in enumerate(hidden):
        x = Hidden((layer,), run.settings.units).outputs(x)
        resting = ACTIVATIONS[run.settings.units].resting
        found[number] = (x - resting) / np.maximum((x - resting).max(axis=(0, 1)), 1 - resting)
    sums = x @ top[:, :-1].T + top[:, -1]
    if len(top) > 1:
        sums -= sums.mean(axis=2, keepdims=True)
    found[len(hidden)] = np.tanh(sums / 2)
    if pixels := run.data.image_side:
        found[0] = up_to_1(hidden[0][:, : pixels * pixels].T.reshape(pixels, pixels, -1))
    return found


def _draw_tile(raster: Raster, scene: Scene, tile: Tile, image: Image, rows: int) -> None:
    """Its name stands beneath it if there is a row for that, and else its number or its class, to its left."""
    tiles.paint(raster.part(tile.x, tile.y, 2 * rows, rows), image, scene.screen, gap_below=not tile.has_room)
    ink = Ink.CHOSEN if tile.unit == scene.view.hidden_unit else Ink.FAINT
    if tile.has_room:
        raster.put(tile.x, tile.y + rows, raster.stand_in(fit(image.title, 2 * rows + 1)), ink)
    else:
        layer, index = tile.unit
        is_output = layer == len(scene.run.settings.hidden)
        label = raster.stand_in(fit(image.title, LEAST_GAP - 1)) if is_output else str(index + 1)
        raster.put(tile.x - len(label), tile.y, label, ink)


def _image(scene: Scene, unit: Place, values: Floats) -> Image:
    layer, index = unit
    title = scene.input_features[index] if layer == INPUTS else unit_name(scene.run, layer, index)
    if layer == len(scene.run.settings.hidden) and scene.run.problem.units > 1:
        return Image(title, values, (Ink.GREY, scene.marks[index].ink))
    return Image(title, values, scene.sign_inks)


def _draw_links(raster: Raster, scene: Scene, columns: list[list[Tile]], rows: int) -> None:
    """A strong link is a line, and a weak one is dotted. Where it arrives, a strong one has its sign."""
    chosen, layers = scene.view.hidden_unit, scene.run.fitted.layers
    chart = Chart(raster, Span(0, raster.width), Span(0, raster.height))
    dots: dict[bool, list[Floats]] = {False: [], True: []}
    signs = []
    for left, right in pairwise(columns):
        weights = layers[right[0].unit[0]]
        largest = float(abs(weights[:, :-1]).max()) or 1.0
        links = [(a, b, float(weights[b.unit[1], a.unit[1]]) / largest) for a in left for b in right]
        own = [link for link in links if chosen in (link[0].unit, link[1].unit)]
        for a, b, share in own or sorted(links, key=lambda link: -abs(link[2]))[:MOST_LINKS]:
            start = np.array([a.x + 2 * rows + 0.25, raster.height - a.y - rows / 2])
            end = np.array([b.x - 0.25 - (not b.has_room), raster.height - b.y - rows / 2])
            count = int(max(abs(end - start) * (2, 4)) / (1 if abs(share) >= STRONG else 3)) + 2
            if share:
                dots[share > 0].append(np.linspace(start, end, count))
            if abs(share) >= STRONG and (own or not scene.screen.shaded):
                along = 0.8 if a.unit == chosen else 0.2
                column, row = chart.cell(*(start + along * (end - start)))
                signs.append((column, row, share > 0))
    for is_positive, parts in dots.items():
        if parts:
            xs, ys = np.concatenate(parts).T
            raster.lay(chart.layer(xs, ys), scene.sign_inks[is_positive])
    for column, row, is_positive in signs:
        raster.put(column, row, "+" if is_positive else "-", scene.sign_inks[is_positive])
