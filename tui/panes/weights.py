"""The Weights pane: a row for each input, and the line's equation."""

import numpy as np

from perceptron_tui.model.dataset import Floats
from perceptron_tui.tui import canvas
from perceptron_tui.tui.canvas import Canvas, fit, fit_name
from perceptron_tui.tui.scene import Scene
from perceptron_tui.tui.stylesheet import Ink
from perceptron_tui.tui.words import brief, signed

COLUMN = 8
BAR = 4


def _columns(scene: Scene) -> dict[str, Floats]:
    """In order of importance. `change` is by the last single step, or else since the latest epoch began."""
    run, unit = scene.run, scene.unit
    columns = {"kept" if scene.keeps_weights else "weight": run.weights[unit]}
    if scene.keeps_weights:
        columns["working"] = scene.working
    if run.settings.scale != "none":
        columns["scaled"] = run.tidied(run.reported[unit])
    before = run.taken.before if run.taken else run.state.opening
    return columns | {"change": run.in_data_units(run.state.weights - before)[unit]}


def _name_room(scene: Scene, most: int) -> int:
    return min(max(5, *map(canvas.width, scene.run.problem.names[:200])), most)


def width(scene: Scene) -> int:
    """What the pane would like."""
    columns = 2 + scene.keeps_weights + (scene.run.settings.scale != "none")
    return (
        3
        + _name_room(scene, 12 if columns < 4 else 8)
        + COLUMN * columns
        + (BAR + 2 if columns < 3 else 3 * (columns < 4))
    )


def draw(box: Canvas, inside: Canvas, scene: Scene) -> None:
    run, view = scene.run, scene.view
    names = (*run.problem.names, *["bias"] * run.settings.bias)
    columns = dict(list(_columns(scene).items())[: max((inside.width - 1 - _name_room(scene, 8)) // COLUMN, 1)])
    room = _name_room(scene, max(inside.width - COLUMN * len(columns) - 4, 5))
    shown = max(inside.height - 1, 1)
    first = view.first_weight = max(min(view.first_weight, len(names) - shown), 0)

    inside.put(1, 0, "input".ljust(room) + "".join(head.rjust(COLUMN) for head in columns), Ink.FAINT)
    sizes = run.tidied(run.reported[scene.unit])
    bar_at, largest = 2 + room + COLUMN * len(columns), float(np.abs(sizes).max()) or 1.0
    for y, index in enumerate(range(first, min(first + shown, len(names))), 1):
        inside.put(1, y, fit_name(names[index], room))
        for place, (head, values) in enumerate(columns.items(), 1):
            inside.put_right(
                1 + room + COLUMN * place, y, signed(values[index]), Ink.FAINT if head == "change" else Ink.PLAIN
            )
        halves = round(2 * max(inside.width - bar_at - (inside.width - bar_at > BAR), 0) * abs(sizes[index]) / largest)
        inside.put(
            bar_at, y, "█" * (halves // 2) + "▌" * (halves % 2), Ink.POSITIVE if sizes[index] > 0 else Ink.NEGATIVE
        )

    if run.problem.units > 1:
        box.heading(f"class {fit(scene.sides[1], max(box.width - 32, 6))} · C next", Ink.POSITIVE)
    if len(names) > shown:
        box.caption([(f"{first + 1}-{first + shown} of {len(names)}", Ink.PLAIN), ("↑ ↓ scroll", Ink.FAINT)])
    elif len(run.problem.names) <= 2 and not run.settings.features:
        box.caption([(equation(run.data.inputs, run.weights[scene.unit].tolist()), Ink.LEARNED)])


def equation(names: tuple[str, ...], weights: list[float]) -> str:
    """Solved for whichever input has a weight to divide by."""
    x, y = (fit(name, 8) for name in (names * 2)[:2])
    a, b, c = weights if len(names) == 2 else (weights[0], 0.0, weights[1])
    if abs(b) > 1e-100 * max(abs(a), abs(c)):
        slope = f"{brief(-a / b)}{'' if len(x) == 1 else ' '}{x}"
        if a == 0 or c == 0:
            return f"{y} = {slope if a else brief(-c / b)}"
        return f"{y} = {slope} {'-' if c / b > 0 else '+'} {brief(abs(c / b))}"
    return f"{x} = {brief(-c / a)}" if abs(a) > 1e-100 * abs(c) else "no line: weights are 0"
