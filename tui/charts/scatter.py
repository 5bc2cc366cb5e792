"""The points on two of their inputs, with the regions and the boundary between them."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from perceptron_tui.model.analysis import geometry
from perceptron_tui.model.analysis.geometry import Span
from perceptron_tui.model.data.problem import Problem
from perceptron_tui.model.learning.neuron import Neuron
from perceptron_tui.tui.charts import section, vectors
from perceptron_tui.tui.charts.description import (
    DOTS,
    MOST_RINGED,
    Axis,
    Boundary,
    Cloud,
    Curve,
    Look,
    Plot,
    Regions,
    Ring,
    Room,
)
from perceptron_tui.tui.charts.section import Section
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.reports.wording import unit_name
from perceptron_tui.tui.state.scene import Mark, Scene
from perceptron_tui.tui.text import Phrase

LEARNED = Look(Ink.STRONG, DOTS, "*")
BEFORE = Look(Ink.GHOST, DOTS, ":", "dashed")
WORKING = Look(Ink.GHOST, "'", "'", "dotted")
PINNED = Look(Ink.GHOST, "~", "~", "dashdot")
UNIT = Look(Ink.FOCUS, DOTS, "+")
TRUE_LINE = Look(Ink.FAINT, DOTS, ".", "none")
BEST = Look(Ink.PLAIN, "=", "=", "dashed")
BAND_EDGE = Look(Ink.GHOST, DOTS, "-", "dotted")
LEVEL = Axis(Span(-1.0, 1.0), ticks={0.0: "-"})


def describe(scene: Scene, room: Room) -> Plot:
    run = scene.run
    view = scene.view
    a, b = scene.view.axes
    section, to_scale = _section(scene, room)
    names = scene.input_names
    plot = Plot(Axis(section.across, names[a]), Axis(section.up, names[b]) if a != b else LEVEL)
    if len(names) > 2:
        plot.title = f"2 of {len(names)} inputs"

    plot.cloud = _cloud(run.problem, view.axes, scene.marks, view.held_out)
    plot.wrong = scene.wrong_in_view
    plot.remarks = remarks(scene)
    if len(names) > 2:
        plot.remarks.append(Phrase("slice: others at their means", Ink.FAINT))
    if view.held_out:
        plot.backdrop = _cloud(run.problem, view.axes, scene.marks, held_out=False)
    plot.rings = rings(scene)
    if view.cursor:
        plot.cursor = view.cursor[a], view.cursor[b] if a != b else 0.0

    _add_other_lines(plot, section, scene, room)
    plot.regions = Regions(section.surface(scene.in_view), scene.region_inks, is_graded=bool(run.settings.hidden))
    name = "kept" if scene.working else "learned"
    if scene.shows_all_classes:
        plot.lines.append(Boundary(name, LEARNED, plot.regions.surface))
        return plot
    if section.is_curved:
        plot.lines.append(Boundary(name, LEARNED, plot.regions.surface))
    else:
        plot.lines.append(section.boundary(name, LEARNED, scene.answer))
    if absence := _absence(section, scene.answer, plot.regions, room):
        plot.remarks.append(Phrase(absence, Ink.STRONG))
    if len(names) == 2 and not section.is_curved:
        moved = scene.working if scene.working and scene.before else scene.answer
        update = "rate×error×input" if run.learner.is_plain else "the update"
        plot.arrows = vectors.arrows(section, room, moved, scene.before, to_scale, update)
    return plot


def _section(scene: Scene, room: Room) -> tuple[Section, bool]:
    """And whether it is drawn to scale."""
    problem = scene.run.problem
    view = scene.view
    a, b = scene.view.axes
    across = section.span_of(problem, a, view.window.whole)
    up = section.span_of(problem, b, view.window.whole) if a != b else LEVEL.span
    to_scale = a != b and section.is_drawn_to_scale(problem, across, up)
    if to_scale:
        across, up = section.to_scale(across, up, room.aspect)
    across = view.window.across(across)
    if a != b:
        up = view.window.up(up)
    if view.cursor:
        across = across.reaching(view.cursor[a])
        up = up.reaching(view.cursor[b] if a != b else 0.0)
    return Section(problem, (a, b), across, up, scene.run.learner.is_linear), to_scale


@lru_cache(maxsize=2)
def _cloud(problem: Problem, axes: tuple[int, int], marks: tuple[Mark, ...], held_out: bool) -> Cloud:
    raw, labels = (problem.test_raw, problem.test_y) if held_out else (problem.raw, problem.y)
    a, b = axes
    return Cloud(raw[:, a], raw[:, b] if a != b else np.zeros(len(raw)), labels, marks)


def remarks(scene: Scene) -> list[Phrase]:
    if not scene.view.held_out:
        return []
    return [Phrase(f"held out: {scene.evaluation_in_view.total} of {len(scene.wrong_in_view)} wrong", Ink.HELD)]


def rings(scene: Scene) -> list[Ring]:
    """From the inside out: round the point in Step, and round those that prove there is no line, or hold the best."""
    if scene.view.held_out:
        return []
    found = []
    if scene.point is not None:
        found.append(Ring("just taken" if scene.run.taken else "", (scene.point,), "()", Ink.FOCUS))
    if scene.alphas is not None and scene.alphas.any():
        found.append(Ring("carry the boundary", tuple(np.flatnonzero(scene.alphas).tolist()), "{}", Ink.PLAIN))
    is_meant = scene.run.learner.learns_classes_together or not scene.shows_all_classes
    witnesses = scene.assessment.verdict.witnesses if scene.assessment else ()
    if is_meant and not scene.run.settings.hidden and 0 < len(witnesses) <= MOST_RINGED:
        found.append(Ring("no line splits these", witnesses, "[]", Ink.PLAIN))
    if scene.best and len(scene.best.support) <= MOST_RINGED:
        found.append(Ring("hold the best line", scene.best.support, "{}", Ink.PLAIN))
    return found


def _add_other_lines(plot: Plot, section: Section, scene: Scene, room: Room) -> None:
    run, pinned = scene.run, scene.pinned
    if run.data.target and len(run.data.inputs) == 2:
        plot.lines.append(_true_line(section, room))
    if scene.best:
        best = run.perceptron(np.tile(scene.best.weights, (run.state.learners, 1)), 0)
        plot.band = section.surface([best])
        plot.lines += [section.boundary("margin", BAND_EDGE, best, 1), section.boundary("", BAND_EDGE, best, -1)]
        plot.lines.append(section.boundary("best", BEST, best))
    if pinned and pinned.data.inputs == run.data.inputs:
        its_section = replace(section, problem=pinned.problem, is_linear=pinned.learner.is_linear)
        if scene.shows_all_classes:
            plot.lines.append(Boundary("pinned", PINNED, its_section.surface(pinned.perceptrons)))
        else:
            plot.lines.append(its_section.boundary("pinned", PINNED, pinned.perceptrons[scene.unit]))
    if unit := scene.view.hidden_unit:
        plot.lines.append(section.boundary(unit_name(run, *unit), UNIT, run.fitted.unit(*unit)))
    if scene.shows_all_classes or run.settings.hidden:
        return
    if scene.working and (scene.working.scaled != scene.answer.scaled).any():
        plot.lines.append(section.boundary("working", WORKING, scene.working))
    if scene.before:
        plot.lines.append(section.boundary("before", BEFORE, scene.before))


@lru_cache(maxsize=2)
def _true_line(section: Section, room: Room) -> Curve:
    """The curve that labelled the points. It is dotted, so that its shape tells it from the learned line."""
    curve = section.problem.data.target
    columns = 2 * max(room.columns, 1)
    rows = 4 * max(room.rows, 1)
    assert curve
    if section.axes == (0, 1):
        xs, ys = geometry.dotted(curve, section.across, section.up, columns, rows)
    else:
        ys, xs = geometry.dotted(curve, section.up, section.across, rows, columns)
    return Curve("true line", TRUE_LINE, xs, ys, joined=False)


def _absence(section: Section, perceptron: Neuron, regions: Regions, room: Room) -> str:
    """Why no boundary is to be seen, if none is."""
    if not perceptron.has_boundary:
        return "no line"
    if section.is_curved:
        sums = regions.surface(4 * max(room.rows, 1), 2 * max(room.columns, 1))
        return "" if sums.min() <= 0 <= sums.max() else "no boundary in view"
    a, b, c = section.line(perceptron)
    if geometry.clip_line(a, b, c, section.across, section.up):
        return ""
    if a == b == 0:
        return "no line in this slice"
    toward = -1 if a * section.across.middle + b * section.up.middle + c > 0 else 1
    right = toward * a * section.across.width / room.aspect
    up = toward * b * section.up.width
    return f"line out of view, {geometry.direction(right, up).words}"
