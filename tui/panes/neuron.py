"""A step drawn as the neuron: inputs, weighted links, sum, activation and output."""

from perceptron_tui.model.dataset import Floats
from perceptron_tui.tui.canvas import Canvas, fit_name, width
from perceptron_tui.tui.panes.arithmetic import Sum, digits_to_show
from perceptron_tui.tui.scene import Scene
from perceptron_tui.tui.stylesheet import Ink
from perceptron_tui.tui.words import brief


def draw(
    canvas: Canvas, scene: Scene, written: Sum, guess: str, error: float, before: Floats, after: Floats | None
) -> None:
    names, settings = (*scene.run.problem.names, "bias"), scene.run.settings
    rows = [(fit_name(names[i], 12), x, w, brief(float(x) * float(w), 4)) for i, x, w in written.terms]
    rows += [(f"{written.left_out} more", "", "", written.rest)] * bool(written.left_out)
    name_room, x_room, w_room, room = (
        max(least, *(width(row[i]) for row in rows)) for i, least in enumerate((4, 7, 7, 9))
    )
    middle = (len(rows) - 1) // 2

    joints = ["╮", *["┤"] * (len(rows) - 2), "╯"]
    joints[middle] = "─" if len(rows) == 1 else "┬" if middle == 0 else "┼"

    for y, (name, x, w, product) in enumerate(rows, 1):
        canvas.put(0, y, name, Ink.FAINT)
        end = canvas.put(name_room + 1, y, x.rjust(x_room))
        end = canvas.put(end, y, " ──× " if w else "     ", Ink.FAINT)
        end = canvas.put(end, y, w.rjust(w_room), Ink.NEGATIVE if w.startswith("-") else Ink.POSITIVE)
        end = canvas.put(end, y, " ──→" if w else "    ", Ink.FAINT)
        end = canvas.put(canvas.put(end, y, product.rjust(room)), y, f" ─{joints[y - 1]}", Ink.FAINT)
    heads = "input".rjust(name_room + 1 + x_room) + "weight".rjust(w_room + 5) + "product".rjust(room + 4)
    canvas.put(0, 0, heads, Ink.FAINT)
    canvas.say(end, middle + 1, [
        ("─→ ", Ink.FAINT), (f"(Σ {written.total})", Ink.STRONG), (" ─→ ", Ink.FAINT),
        (f"[{settings.activation}]", Ink.PLAIN), (" ─→ ", Ink.FAINT), (guess, Ink.STRONG),
    ])  # fmt: skip

    if after is None or not error:
        return
    digits, rate, updates = digits_to_show(before, after) + 1, settings.text("rate"), []
    for index, x, _ in written.terms:
        weight, by = brief(before[index], digits), brief(error, 4)
        updates.append(
            f"{weight} + {rate}×{by}×{x} = {brief(float(weight) + float(rate) * float(by) * float(x), digits)}"
        )
    if (start := end + 32) + max(map(width, updates)) <= canvas.width:
        canvas.put(start, 0, "weight + rate×error×input", Ink.FAINT)
        for y, update in enumerate(updates, 1):
            canvas.put(start, y, update)
