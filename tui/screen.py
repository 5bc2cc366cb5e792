"""One whole frame: the top row, the panes in their places, the footer, and any dialog."""

import time

from perceptron_tui.tui import bindings, reports
from perceptron_tui.tui.canvas import Canvas, Words, fit, joined, width, wrap
from perceptron_tui.tui.panes import errors, points, step, weights
from perceptron_tui.tui.scene import Scene
from perceptron_tui.tui.session import PATIENCE, Session
from perceptron_tui.tui.stylesheet import Ink

DRAW = {"Points": points.draw, "Weights": weights.draw, "Errors": errors.draw, "Step": step.draw}
ALL_PANES = (80, 24)
"""On a smaller screen, one pane is shown at a time."""


def compose(session: Session, with_dialog: bool = True) -> Canvas:
    canvas, view = Canvas.blank(*session.size), session.view
    scene = Scene.of(session)
    left_out = _top_row(canvas, scene)
    body = canvas.part(0, 1, height=canvas.height - 2)
    if session.course:
        body = session.course.draw(body)

    text, ink = session.message
    if not text and session.run.diverging:
        text, ink = reports.divergence(session.run), Ink.BAD
    lines = wrap(text, canvas.width - 4)[: max(body.height // 4, 1)] if text else []
    alone = view.zoomed or canvas.width < ALL_PANES[0] or canvas.height < ALL_PANES[1]
    if alone:
        view.boxes = {view.focus: body.part(0, 0, height=body.height - len(lines))}
        message = body.part(2, body.height - len(lines))
    else:
        view.boxes = _arrange(body, scene, len(lines))
        message = view.boxes["Step"].part(2, view.boxes["Step"].height - 1 - len(lines), canvas.width - 4, len(lines))

    view.scatter = view.epoch_rows = None
    for name, box in view.boxes.items():
        DRAW[name](box, box.box(name, focused=name == view.focus and not alone), scene)
    view.boxes.get("Step", Canvas.blank(0, 0)).heading(" · ".join(left_out), after=10)
    for row, line in enumerate(lines):
        message.put(0, row, line.ljust(message.width), ink)
    if canvas.height > 1:
        _footer(canvas.part(0, canvas.height - 1), session, alone)
    if session.dialog and with_dialog:
        session.dialog.draw(canvas.part(0, 1, height=canvas.height - 2) if canvas.height > 8 else canvas)
    canvas.mend()
    return canvas


def _arrange(body: Canvas, scene: Scene, message_lines: int) -> dict[str, Canvas]:
    step_height = max(step.height(scene, body), 3 + message_lines)
    upper = body.height - step_height
    side = max(weights.width(scene), min(body.width * 3 // 8, 64))
    side = min(side, body.width // 2)
    table = min(len(scene.run.problem.names) + 4, max(upper * 2 // 5, 6))
    return {
        "Points": body.part(0, 0, body.width - side, upper),
        "Weights": body.part(body.width - side, 0, side, table),
        "Errors": body.part(body.width - side, table, side, upper - table),
        "Step": body.part(0, upper),
    }


def _top_row(canvas: Canvas, scene: Scene) -> list[str]:
    """Gives the settings that found no room."""
    run, room = scene.run, canvas.width - 1
    counts = f"epoch {run.epoch} · {scene.wrong} of {len(run.problem.y)} wrong"
    words: list[Words] = [(counts, Ink.STRONG), *[(" · ", Ink.STRONG), ("converged", Ink.GOOD)] * run.converged]
    start = max(room - sum(width(text) for text, _ in words), 0)
    canvas.say(start, 0, words)

    basics = [f"rate {run.settings.text('rate')}", f"seed {run.settings.seed}"]
    name = fit(run.data.name, max(start - 3 - sum(len(part) + 3 for part in basics), 6))
    text, left_out = joined([name, *basics, *reports.unusual(run)], start - 3)
    canvas.put(1, 0, text)
    return left_out


def _footer(row: Canvas, session: Session, alone: bool) -> None:
    keys = [(binding.label, binding.footer) for binding in bindings.footer(session)]
    status = ""
    if session.job and time.monotonic() - session.job.began > PATIENCE:
        status, keys = session.job.progress(), [("Esc", "Stop"), keys[-1]]
    elif session.player.playing:
        status = f"playing {session.player.speed.name}"
        keys = [("space", "Pause"), ("<", "Slower"), (">", "Faster"), *keys[-2:]]
    elif alone and not session.view.cursor:
        keys[1:1] = [("z", "Unzoom")] * session.view.zoomed + [("Tab", "Pane")]

    x = row.put(1, 0, f"{status}  ", Ink.GOOD) if status else 1
    while len(keys) > 3 and x + sum(len(key) + len(word) + 3 for key, word in keys) - 2 > row.width:
        del keys[-3]
    for key, word in keys:
        inks = (Ink.FAINT, Ink.FAINT) if session.dialog and not status else (Ink.FOCUS, Ink.PLAIN)
        x = row.put(row.put(x, 0, key, inks[0]) + 1, 0, word, inks[1]) + 2
