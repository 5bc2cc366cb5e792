"""The trials screen: the present set-up over many seeds."""

import math
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from perceptron_tui.model import compiled, trials
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.geometry import Span
from perceptron_tui.model.limits import MAX_EPOCHS, MAX_RUNS
from perceptron_tui.model.settings import whole
from perceptron_tui.model.trials import Limits, Trial
from perceptron_tui.tui import reports
from perceptron_tui.tui.canvas import Canvas, fit
from perceptron_tui.tui.dialogs.dialog import MOVES, Dialog, window
from perceptron_tui.tui.dialogs.form import Field, Form
from perceptron_tui.tui.plot import Chart
from perceptron_tui.tui.stylesheet import Ink

if TYPE_CHECKING:
    from perceptron_tui.tui.session import Session

VARIED = (
    "",
    "rate=0.001,0.01,0.1",
    "rule=classic,pocket,averaged",
    "order=given,shuffle",
    "points=10,100",
    "noise=0,0.1",
)
LIST_WIDTH = 34


class Trials(Dialog):
    def __init__(self, session: "Session", runs: int, vary: str, limits: Limits) -> None:
        self.setup, self.base = session.run.problem.setup, session.run.settings
        self.variations = trials.variations(vary, self.setup, self.base)
        super().__init__(session, "Trials")
        self.runs, self.vary, self.limits = runs, vary, limits
        self.results: dict[str, list[Trial]] = {label: [] for label in self.variations}
        self.pending: Iterator[None] | None = self._run_all()
        self.column = self.chosen = 0
        self.status = ""

    def _run_all(self) -> Iterator[None]:
        for label, settings in self.variations.items():
            for trial in trials.trials(self.setup, self.base, settings, self.runs, self.limits):
                if trial:
                    self.results[label].append(trial)
                yield

    def work(self, end: float) -> float:
        if self.pending and not compiled.ready():
            compiled.load_in_background()
            return 0.05
        try:
            while self.pending and time.monotonic() < end:
                self.session.changed = True
                next(self.pending)
        except (StopIteration, InputError) as stop:
            self.pending, self.status = None, str(stop)
        return 0.0 if self.pending else math.inf

    def cancel(self) -> None:
        if self.pending:
            self.pending, self.status = None, "cancelled"
        else:
            self.close()

    @property
    def label(self) -> str:
        return list(self.results)[self.column]

    def _slowest_first(self) -> list[Trial]:
        return sorted(self.results[self.label], key=lambda trial: trial.updates, reverse=True)

    def take(self, key: str) -> None:
        count = len(self.results[self.label])
        if key in ("left", "right"):
            self.column, self.chosen = (self.column + (1 if key == "right" else -1)) % len(self.results), 0
        elif key == "o":
            self._set_up()
        elif key == "q":
            self.close()
        elif key == "enter" and count:
            self._open(self._slowest_first()[self.chosen])
        else:
            by = (MOVES | {"j": 1, "k": -1, "home": -count, "end": count}).get(key, 0)
            self.chosen = max(min(self.chosen + by, count - 1), 0)

    def _open(self, trial: Trial) -> None:
        self.close()
        start = trials.trial_start(self.setup, self.base, self.variations[self.label], trial.seed)
        self.session.start(start.slices(self.limits.epochs, until_converged=True), lambda: "training the trial")
        self.session.tell(f"the trial with seed {trial.seed}: r goes to its start, u back to your run")

    def _set_up(self) -> None:
        def submit(texts: dict[str, str]) -> None:
            Trials(self.session, int(texts["runs"]), texts["vary"], Limits(int(texts["max epochs"])))

        fields = [
            Field("runs", str(self.runs), "how many seeds", check=whole(1, MAX_RUNS)),
            Field("vary", self.vary, "one setting and its values, to set side by side", VARIED),
            Field("max epochs", str(self.limits.epochs), "a trial gives up here", check=whole(1, MAX_EPOCHS)),
        ]
        Form(self.session, "Set up trials", fields, submit)

    def draw(self, canvas: Canvas) -> None:
        keys = "o runs, vary · " + "← → column · " * (len(self.results) > 1) + "↑ ↓ Enter open a trial · Esc "
        inside = self.frame(canvas, canvas.width, canvas.height, keys + ("cancels" if self.pending else "closes"))
        done, wanted = sum(map(len, self.results.values())), self.runs * len(self.results)
        about = f"{self.setup.data.name} · seeds from {self.base.seed} · {done} of {wanted} done"
        end = inside.put(0, 0, about + "…" * bool(self.pending), Ink.GOOD if self.pending else Ink.STRONG)
        inside.put(end + 2, 0, fit(self.status, inside.width - end - 2), Ink.BAD)
        table = reports.trials_table(self.results)
        for y, line in enumerate(table, 1):
            inside.put(0, y, line)
        if self.label:
            inside.highlight(f"{table[0]} ".index(f" {self.label} ") + 1, 1, len(self.label))
        below = inside.part(0, len(table) + 2)
        self._draw_histogram(below.part(0, 0, below.width - LIST_WIDTH - 2))
        self._draw_list(below.part(below.width - LIST_WIDTH, 0))

    def _draw_histogram(self, canvas: Canvas) -> None:
        most = max((trial.updates for done in self.results.values() for trial in done if trial.converged), default=0)
        size, counts = trials.histogram(self.results[self.label], most, max(min(canvas.width // 2 - 3, 30), 1))
        canvas.put(0, 0, "runs by updates to convergence" if any(counts) else "no run has converged", Ink.FAINT)
        across, up = Span(0, size * len(counts)), Span.around(0, max(*counts, 4))
        ticks = across.ticks(canvas.width // 9, size), up.ticks(canvas.height // 3, 1)
        if any(counts) and (chart := Chart.framed(canvas.part(0, 1), across, up, *ticks)):
            xs = chart.centres(np.arange(chart.area.width), 0)[0]
            chart.columns(xs, np.array(counts, float)[(xs // size).astype(int)], Ink.POSITIVE)

    def _draw_list(self, canvas: Canvas) -> None:
        ranked = self._slowest_first()
        canvas.put(0, 0, f"{'seed':>7}{'updates':>9}{'epochs':>8}{'error':>8}", Ink.FAINT)
        for y, index in enumerate(window(self.chosen, len(ranked), canvas.height - 1), 1):
            trial = ranked[index]
            error = "-" if trial.test_error is None else f"{trial.test_error:.3f}"
            epochs = ">" * (not trial.converged) + str(trial.epochs)
            text = f"{trial.seed:>7} {trial.updates:>8} {epochs:>7}{error:>8} "
            canvas.put(0, y, text, Ink.CHOSEN if index == self.chosen else Ink.PLAIN)


def begin(session: "Session") -> None:
    if not len(session.run.problem.y):
        raise InputError("trials need points; press d to choose some")
    Trials(session, 100, "", Limits())
