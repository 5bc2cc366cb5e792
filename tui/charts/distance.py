"""Each point's distance from the boundary. With any number of inputs, each point here is in the region of its guess."""

import math
from functools import lru_cache

import numpy as np

from perceptron_tui.model.analysis.geometry import Span
from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.data.problem import Problem
from perceptron_tui.model.learning.evaluate import fires
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.words import rounded
from perceptron_tui.tui.charts import scatter, section
from perceptron_tui.tui.charts.description import Axis, Cloud, Curve, Label, Look, Plot, Regions, Room
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import fit

DEPTH = 400
"""The axis is straight out to its reach over this, and logarithmic beyond. So it can hold still, yet show detail."""
END = math.asinh(DEPTH)
BOUNDARY = Look(Ink.STRONG, "│", "|")
NETWORK_REACH = 50.0


def describe(scene: Scene, room: Room) -> Plot:
    problem = scene.run.problem
    view = scene.view
    axis = scene.view.axes[1]
    up = Axis(view.window.up(section.span_of(problem, axis, view.window.whole)), scene.input_names[axis])
    plot = _by_guess(scene, room, up) if scene.shows_all_classes else _by_side(scene, room, up)
    plot.wrong = scene.wrong_in_view
    plot.rings = scatter.rings(scene)
    plot.remarks = scatter.remarks(scene)
    if not scene.run.reported.any():  # every point ties, so they stand in one column
        plot.across, plot.title = plot.across._replace(label=""), "no line"
    elif len(problem.data.inputs) > 2:
        plot.title = f"{len(problem.data.inputs)} inputs"
    return plot


def _by_side(scene: Scene, room: Room, up: Axis) -> Plot:
    """One perceptron: the boundary is upright, with the positive side to its right."""
    run = scene.run
    axis = scene.view.axes[1]
    span = scene.view.window.across(Span(-END, END))
    ticks = _ticks(run, 3 if room.columns > 85 else 2)
    plot = Plot(Axis(span, run.learner.distance_name, ticks), up)
    raw, x, labels = scene.points_in_view
    sums = np.concatenate([scene.answer.sums(band) for band in run.learner.bands(x)])
    places = _places(run, sums / _length(scene, run.reported))
    plot.cloud = Cloud(places, raw[:, axis], labels, scene.marks, scene.evaluation_in_view.guesses)
    plot.regions = Regions(lambda rows, columns: np.tile(span.spaced(columns), (1, rows, 1)), scene.region_inks)
    plot.lines.append(_upright("boundary", 0.0, up.span))
    if scene.view.held_out or run.learner.sums_each_class:
        return plot
    if run.taken and scene.before and scene.point is not None:
        # Here the line stays and the points move, so it is the point that is shown before its update.
        place = abs(float(_places(run, scene.before.sums(x[[scene.point]]) / _length(scene, run.taken.before))[0]))
        side = 1 if fires(run.taken.sums[scene.unit], run.learner.hyper) else -1
        place = side * max(place, 1.5 * span.width / max(room.columns, 1))
        plot.labels.append(Label("before", place, raw[scene.point, axis], ":", Ink.GHOST))
    return plot


def _length(scene: Scene, weights: Floats) -> float:
    return float(scene.run.learner.lengths(weights, scene.run.problem.x)[scene.unit]) or 1.0


def _by_guess(scene: Scene, room: Room, up: Axis) -> Plot:
    """A strip for each class. The further right a point is in its strip, the further it is from the next region."""
    count = len(scene.marks)
    raw, x, labels = scene.points_in_view
    span = scene.view.window.across(Span(0, count))
    name_room = max(int(room.columns / span.width) - 1, 1)
    ticks = {strip + 0.5: fit(mark.name, name_room) for strip, mark in enumerate(scene.marks)}
    plot = Plot(Axis(span, "guess, and distance", ticks), up)
    depths = _places(scene.run, _distances_to_next_region(scene.run, x)) / END
    edge = min(1.1 * span.width / max(room.columns, 1), 0.5)
    places = scene.evaluation_in_view.guesses + edge + depths * (1 - 2 * edge)
    plot.cloud = Cloud(places, raw[:, scene.view.axes[1]], labels, scene.marks)

    def nearness(rows: int, columns: int) -> Floats:
        to_middles = -abs(span.spaced(columns) - 0.5 - np.arange(count)[:, None, None])
        return np.repeat(to_middles, rows, axis=1)

    plot.regions = Regions(nearness, scene.region_inks)
    if name_room > 4 or not scene.screen.shaded:
        plot.lines += [_upright("", strip, up.span) for strip in range(1, count)]
    return plot


def _distances_to_next_region(run: Run, x: Floats) -> Floats:
    """To where the second highest sum would equal the highest."""
    slopes = run.fitted.layers[-1][:, :-1]
    if run.learner.is_linear:
        gaps = np.array([np.linalg.norm(slopes - row, axis=1) for row in slopes])
    else:  # only roughly, by the lengths of the two
        lengths = run.learner.lengths(run.reported, run.problem.x)
        gaps = (lengths + lengths[:, None]) / 2
    gaps[gaps == 0] = np.inf
    distances, rows_at_once = np.empty(len(x)), run.learner.band
    for start in range(0, len(x), rows_at_once):
        sums = run.learner.sums(run.reported, x[start : start + rows_at_once]).T
        rows = np.arange(len(sums))
        first = sums.argmax(axis=1)
        highest = sums[rows, first]
        sums[rows, first] = -np.inf
        second = sums.argmax(axis=1)
        distances[start : start + rows_at_once] = (highest - sums[rows, second]) / gaps[first, second]
    return distances


def _upright(name: str, x: float, up: Span) -> Curve:
    return Curve(name, BOUNDARY, np.array([x, x]), np.array([up.low, up.high]))


def _reach(run: Run) -> float:
    return NETWORK_REACH if run.learner.distance_name == "sum" else _longest_point(run.problem)


@lru_cache(maxsize=2)
def _longest_point(problem: Problem) -> float:
    squares = problem.x.diagonal() if problem.pipeline.kernel else np.einsum("ij,ij->i", problem.x, problem.x)
    longest = float(squares.max(initial=0))
    return max(math.sqrt(longest), 1e-100) if longest else 1.0


def _places(run: Run, distances: Floats) -> Floats:
    lengths = (distances / (_reach(run) / DEPTH)).clip(-0.99 * DEPTH, 0.99 * DEPTH)
    places: Floats = np.arcsinh(lengths.astype(np.float32))
    return places


def _ticks(run: Run, count: int) -> dict[float, str]:
    """0, and so many powers of ten on each side."""
    reach = _reach(run)
    top = math.floor(math.log10(reach))
    powers = [10.0**power for power in range(top, top - count, -1)]
    distances = sorted([0.0, *powers, *(-power for power in powers)])
    return {math.asinh(distance * DEPTH / reach): rounded(distance) for distance in distances}
