"""The Errors pane: each epoch's counts, as a chart and as exact numbers."""

from functools import lru_cache

import numpy as np

from perceptron_tui.model import loop
from perceptron_tui.model.dataset import Floats
from perceptron_tui.model.geometry import Span, round_step
from perceptron_tui.model.history import Log
from perceptron_tui.model.run import Run
from perceptron_tui.tui import reports
from perceptron_tui.tui.canvas import Canvas, Words
from perceptron_tui.tui.plot import DOTS, Chart
from perceptron_tui.tui.scene import Scene
from perceptron_tui.tui.stylesheet import Ink
from perceptron_tui.tui.words import brief

SERIES = {
    loop.UPDATES: ("updates", "•", Ink.NEGATIVE),
    loop.LOSS: ("loss", "*", Ink.NEGATIVE),
    loop.TEST_WRONG: ("test", "+", Ink.POSITIVE),
    loop.WRONG: ("wrong", DOTS, Ink.LEARNED),
}
TABLE_ORDER = (loop.UPDATES, loop.WRONG, loop.TEST_WRONG, loop.LOSS)


def _columns(run: Run) -> tuple[int, ...]:
    """Adaline updates on every point, so its loss is drawn in place of that count."""
    first = loop.LOSS if run.settings.rule == "adaline" else loop.UPDATES
    return (first, *[loop.TEST_WRONG] * bool(len(run.problem.test_y)), loop.WRONG)


@lru_cache(maxsize=8)
def _last_change(log: Log, unit: int, columns: tuple[int, ...]) -> int:
    """The epoch from which these counts stay as they are. It searches from the end, in growing steps."""
    rows, end, step = log.rows[:, unit], log.length, 64
    while end > 0:
        start = max(end - step, 0)
        differs = np.flatnonzero(np.logical_or.reduce([rows[start:end, c] != rows[-1, c] for c in columns]))
        if len(differs):
            return start + int(differs[-1]) + 2
        end, step = start, step * 8
    return 1


@lru_cache(maxsize=16)
def _curve(log: Log, unit: int, column: int, epochs: int, places: int) -> tuple[Floats, Floats]:
    """At most about `places` points, which keep every peak and trough."""
    values = log.rows[:epochs, unit, column]
    if len(values) <= places:
        return np.arange(1.0, len(values) + 1), values
    starts = np.linspace(0, len(values), places // 2, endpoint=False).astype(int)
    extremes = np.column_stack([np.maximum.reduceat(values, starts), np.minimum.reduceat(values, starts)])
    return np.r_[np.repeat(starts + 1.0, 2), len(values)], np.r_[extremes.ravel(), values[-1]]


def draw(box: Canvas, inside: Canvas, scene: Scene) -> None:
    run = scene.run
    if inside.width >= 100:
        chart, table = inside.part(0, 0, inside.width - 44), inside.part(inside.width - 42, 0)
    else:
        rows = max(inside.height // 3, 2 + (inside.height >= 8))
        rows = rows if inside.height > rows else inside.height
        chart, table = inside.part(0, 0, height=inside.height - rows), inside.part(0, inside.height - rows)
    if not run.history.counts.length and not scene.pinned:
        inside.put(1, inside.height // 2 - 1, "Nothing yet.", Ink.FAINT)
        inside.say(1, inside.height // 2, [("t", Ink.FOCUS), (" trains one epoch.", Ink.FAINT)])
        return
    box.heading(_chart(chart, scene), after=10)
    _table(table, scene)

    words: list[Words] = [
        (f"{'⠒' if mark == DOTS else mark} {name}", ink) for name, mark, ink in map(SERIES.__getitem__, _columns(run))
    ]
    if scene.view.chosen_epoch is not None:
        words = [("Enter goes there", Ink.FOCUS)]
    elif scene.pinned:
        words = [(f"~ pinned: {_difference(scene.pinned, run)}", Ink.GHOST), *words]
    box.caption(words)


def _difference(pinned: Run, run: Run) -> str:
    names = [name for name in vars(run.settings) if getattr(run.settings, name) != getattr(pinned.settings, name)]
    said = [f"{name} {pinned.settings.text(name)[:12] or 'none'}" for name in names]
    return ", ".join(said or reports.unusual(pinned)[:1] or [f"rate {pinned.settings.text('rate')}"])


def _chart(canvas: Canvas, scene: Scene) -> str:
    """Gives a remark on what the chart leaves out or rescales."""
    run, unit, columns = scene.run, scene.unit, _columns(scene.run)
    shown = [(run.history.counts, column, *SERIES[column][1:]) for column in columns]
    if scene.pinned:
        shown.insert(0, (scene.pinned.history.counts, loop.WRONG, "~", Ink.GHOST))
    logs = {log for log, *_ in shown if log.length}
    longest = max((log.length for log in logs), default=0)
    lively = max((_last_change(log, unit, columns) for log in logs), default=0)
    end = int(Span.around(0, max(min(longest, lively + lively // 4 + 1), 10)).high)
    remark = f"flat to {longest}" if longest > end else ""

    curves = [
        (*_curve(log, unit, c, min(end, log.length), canvas.width * (1 + (m == DOTS)) + 2), c, m, ink)
        for log, c, m, ink in shown
    ]
    top = Span.around(0, max(4.0, *(ys.max(initial=0) for _, ys, c, *_ in curves if c != loop.LOSS))).high
    across, up = Span(0, end), Span(0, top)
    y_ticks = up.ticks(min(canvas.height // 2, 9), 1) if canvas.height > 9 else {0.0: "0", top: brief(top)}
    if not canvas.cells.size:
        return ""
    # With no room for axes, the shape alone.
    chart = Chart.framed(canvas, across, up, across.ticks(canvas.width // 8, 1), y_ticks) or Chart(canvas, across, up)

    changes = [change.epoch for change in run.history.rates[1:]]
    if run.history.rates and run.history.rates[-1].rate != run.settings.rate:
        changes.append(run.epoch)
    uprights = [(epoch, "│", Ink.FAINT, "r") for epoch in changes[-20:]]
    uprights += [(run.epoch, "│", Ink.FOCUS, "@")] * (run.epoch < run.history.counts.length)
    for epoch, stroke, ink, _ in uprights:
        chart.draw([epoch, epoch], [0, top], ink, stroke)
    for xs, ys, column, marker, ink in curves:
        if column == loop.LOSS and len(ys):
            scale = round_step(max(float(ys.max()), 1e-30))
            ys, remark = ys * (top / scale), f"top: loss {brief(scale)}"
        chart.draw(xs, ys, ink, marker)
    for epoch, _, ink, label in uprights:
        chart.area.put(chart.cell(epoch, top)[0], 0, label, ink)
    return remark or "r: rate changed" * bool(changes)


def _table(canvas: Canvas, scene: Scene) -> None:
    run, view = scene.run, scene.view
    counts, shown = run.history.counts.rows[:, scene.unit], max(canvas.height - 1, 0)
    columns = [
        column for column in TABLE_ORDER if column in _columns(run) or (column == loop.UPDATES and canvas.width > 40)
    ]
    room = min((canvas.width - 2) // (len(columns) + 1), 10)
    sizes = [room + (column == loop.UPDATES and room < 8) * (8 - room) for column in columns]

    x = canvas.put(1, 0, "epoch".rjust(max(room - 1, 5)), Ink.FAINT)
    for column, size in zip(columns, sizes, strict=True):
        x = canvas.put(x, 0, SERIES[column][0].rjust(size), SERIES[column][2])
    at = run.epoch if view.chosen_epoch is None else view.chosen_epoch
    first = max(min(at - shown // 2, len(counts) - shown + 1), int(at > 0))
    view.epoch_rows = canvas.part(0, 1), first
    for y, epoch in enumerate(range(first, min(first + shown, len(counts) + 1)), 1):
        values = (
            [brief(counts[epoch - 1, c], 4) if c == loop.LOSS else f"{counts[epoch - 1, c]:.0f}" for c in columns]
            if epoch
            else ["start"]
        )
        text = str(epoch).rjust(max(room - 1, 5)) + "".join(
            f" {value}".rjust(size) for value, size in zip(values, sizes, strict=False)
        )
        ink = Ink.CHOSEN if epoch == view.chosen_epoch else Ink.FAINT if epoch > run.epoch else Ink.PLAIN
        canvas.put(0, y, ("▸" if epoch == run.epoch < len(counts) else " ") + text, ink)
