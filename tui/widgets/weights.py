"""The Weights pane: a row for each input, and the line's equation."""

import math
from typing import ClassVar

import numpy as np
from textual.binding import BindingType

from perceptron_tui.model.analysis import importance
from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.words import rounded, signed
from perceptron_tui.tui import keys
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.reports.wording import unit_name
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import Line, Phrase, fit, fit_name, hint, padded, width
from perceptron_tui.tui.widgets.pane import Pane
from perceptron_tui.tui.widgets.table import Rows, Table

COLUMN = 8
BAR = 5


class WeightsPane(Table, Pane, can_focus=True, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.SCROLL]

    def __init__(self) -> None:
        super().__init__(id="Weights")

    def show(self, scene: Scene) -> None:
        self.virtual_size = self.virtual_size.with_height(len(scene.weight_names) + scene.run.settings.bias + 1)
        super().show(scene)

    def draw(self, scene: Scene) -> None:
        self.set_rows(_rows(scene, self.scrollable_content_region.width))
        self._label(scene)

    def action_move(self, by: int) -> None:
        self.scroll_by(by)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if self.scene:
            self._label(self.scene)

    def _label(self, scene: Scene) -> None:
        run, seen = scene.run, self.in_sight
        heading, caption = [], []
        if run.problem.units > 1:
            name = fit(scene.sides[1], max(self.outer_size.width - 32, 6))
            heading = [hint(f"class {name} · C", "C", scene.side_inks[1])]
        if chosen := scene.view.hidden_unit:
            heading = [hint(f"{unit_name(run, *chosen)} · h", "h")]
        elif run.settings.hidden and not heading:
            heading = [hint("output · h", "h", Ink.FAINT)]
        if len(seen) < self.rows.count:
            caption = [Phrase(f"{seen.start + 1}-{seen.stop} of {self.rows.count}"), Phrase("↑ ↓ scroll", Ink.FAINT)]
        elif len(run.problem.names) <= 2 and not run.settings.features and run.learner.is_linear:
            names = scene.input_names
            caption = [Phrase(equation(names, *scene.answer.line(0, len(names) - 1, run.problem.mean)), Ink.STRONG)]
        self.label(heading, caption)


def wanted_width(scene: Scene) -> int:
    """With its border. The more columns there are, the less is left for names and bars."""
    columns = 2 + (scene.working is not None) + (_is_scaled(scene) or scene.alphas is not None)
    name_room, bar_room = (12, BAR + 1) if columns < 4 else (8, 0)
    return 3 + _name_room(scene, name_room) + COLUMN * columns + bar_room


def _name_room(scene: Scene, most: int) -> int:
    longest = max(map(width, scene.weight_names[:200]), default=0)  # a kernel on no points has none
    return min(max(longest, 5), most)


def _is_scaled(scene: Scene) -> bool:
    """Are its weights others in training units?"""
    run, chosen = scene.run, scene.view.hidden_unit
    is_first_layer = chosen[0] == 0 if chosen else run.learner.is_linear
    return run.settings.scale != "none" and is_first_layer


def _columns(scene: Scene) -> dict[str, Floats]:
    """In order of importance."""
    run, columns = scene.run, {}
    answer = scene.listed(run.reported)
    if (counts := run.learner.point_counts(run.state)) is not None:  # the bias has been in every update
        columns["count"] = np.append(counts[scene.unit], counts[scene.unit].sum())
    if scene.working:
        columns |= {"kept": answer.rows(), "working": scene.working.rows()}
    else:
        columns["weight"] = answer.rows()
    if _is_scaled(scene):
        columns["scaled"] = answer.rows(scaled=True)
    return columns | {"change": scene.change.rows()}


def _bar_sizes(scene: Scene) -> Floats:
    """A table's columns have units of their own, so there the bars are the inputs' effects, and the bias has none."""
    run = scene.run
    unit = scene.listed(run.reported)
    if not (run.learner.is_linear and (run.problem.setup.source.is_table or _is_scaled(scene))):
        return unit.rows(scaled=True)
    return np.append(importance.effects(run.problem, unit.own), 0.0)[: len(unit.rows())]


def _rows(scene: Scene, room: int) -> Rows:
    names = (*scene.weight_names, "bias")
    sizes = _bar_sizes(scene)
    fitting = max((room - 1 - _name_room(scene, 8)) // COLUMN, 1)
    columns = dict(list(_columns(scene).items())[:fitting])
    name_room = _name_room(scene, max(room - COLUMN * len(columns) - 4, 5))
    bar_room = min(room - 2 - name_room - COLUMN * len(columns), 25)
    largest = float(np.abs(sizes).max(initial=0)) or 1.0
    inks = scene.sign_inks if scene.view.hidden_unit else scene.side_inks

    def row(index: int) -> Line:
        line = [Phrase(" " + padded(fit_name(names[index], name_room), name_room))]
        for head, values in columns.items():
            text = signed(values[index]) if head != "count" else f"{values[index]:.0f}"
            line.append(Phrase(text.rjust(COLUMN), Ink.FAINT if head == "change" or text == "0" else Ink.PLAIN))
        return line + _bar(sizes[index] / largest, bar_room, inks)

    heading = f" {scene.run.learner.weighs}".ljust(1 + name_room)
    heading += "".join(head.rjust(COLUMN) for head in columns)
    return Rows(len(sizes), row, [Phrase(heading, Ink.FAINT)])


def _bar(share: float, room: int, inks: tuple[Ink, Ink]) -> Line:
    """To the left of its axis if it is negative, and to the right if positive."""
    reach = (room - 1) // 2
    if reach < 1:
        return []
    cells, half = divmod(math.ceil(2 * reach * abs(share) - 0.05), 2)
    left = "▗" * half + "▄" * cells if share < 0 else ""
    right = "▄" * cells + "▖" * half if share > 0 else ""
    return [Phrase(left.rjust(reach + 1), inks[0]), Phrase("│", Ink.FAINT), Phrase(right, inks[1])]


def equation(names: tuple[str, ...], a: float, b: float, c: float) -> str:
    """ax + by + c = 0, solved for whichever input has a weight to divide by."""
    x, y = fit(names[0], 8), fit(names[-1], 8)
    if abs(b) > 1e-100 * max(abs(a), abs(c)):
        slope = f"{rounded(-a / b)}{'' if len(x) == 1 else ' '}{x}"
        if a == 0:
            return f"{y} = {rounded(-c / b)}"
        if c == 0:
            return f"{y} = {slope}"
        return f"{y} = {slope} {'-' if c / b > 0 else '+'} {rounded(abs(c / b))}"
    return f"{x} = {rounded(-c / a)}" if abs(a) > 1e-100 * abs(c) else "no line: weights are 0"
