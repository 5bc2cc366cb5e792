"""How the run is being looked at. Nothing here changes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from perceptron_tui.model.analysis.geometry import Span
from perceptron_tui.model.analysis.outcome import Place
from perceptron_tui.model.learning.state import Moment
from perceptron_tui.model.runs.run import Run

MOST_ZOOM = 2.0**20
PAN = 1 / 8
"""Of what is in sight, for one press of a key."""


class Window(NamedTuple):
    """`x` and `y` are its middle, as shares of the chart's usual spans."""

    zoom: float = 1.0
    x: float = 0.5
    y: float = 0.5
    whole: bool = False
    """The usual spans take in even the far points."""

    @property
    def has_moved(self) -> bool:
        return self[:3] != Window()[:3]

    def across(self, usual: Span) -> Span:
        return usual.scaled(1 / self.zoom, usual.low + self.x * usual.width) if self.has_moved else usual

    def up(self, usual: Span) -> Span:
        return usual.scaled(1 / self.zoom, usual.low + self.y * usual.width) if self.has_moved else usual

    def within(self, usual: Span, least: float) -> Span:
        """Across, but never past the usual ends, nor narrower than `least`."""
        wanted = self.across(usual)
        width = min(max(wanted.width, least), usual.width)
        low = min(max(wanted.middle - width / 2, usual.low), usual.high - width)
        return Span(low, low + width)

    def zoomed(self, factor: float, x: float = 0.5, y: float = 0.5) -> "Window":
        """The place at these shares of what is in sight stays where it is."""
        zoom = min(max(self.zoom * factor, 1 / MOST_ZOOM), MOST_ZOOM)
        shift = 1 / self.zoom - 1 / zoom
        return self._replace(zoom=zoom, x=self.x + (x - 0.5) * shift, y=self.y + (y - 0.5) * shift)

    def panned(self, right: int, up: int) -> "Window":
        return self._replace(x=self.x + right * PAN / self.zoom, y=self.y + up * PAN / self.zoom)

    def kept_inside(self) -> "Window":
        zoom = max(self.zoom, 1.0)
        return self._replace(zoom=zoom, x=min(max(self.x, 0.5 / zoom), 1 - 0.5 / zoom), y=0.5)

    def reset(self) -> "Window":
        """Back to the usual; and from there, to the whole."""
        return Window(whole=self == Window())


@dataclass
class View:
    pane: str = "Points"
    """The one that has the keys."""
    zoomed: bool = False
    chart: str = "scatter"
    axes: tuple[int, int] = (0, 1)
    unit: int = 0
    """The perceptron that the panes follow."""
    picked: bool = False
    """Of over two classes, Points shows that one against the rest."""
    beside: str = ""
    """The pane beside Points, if there is one: Updates or Network."""
    hidden_unit: Place | None = None
    reach: Moment = (0, 0)
    """The furthest that the present history has come."""
    held_out: bool = False
    """Points shows the held-out rows."""
    best_line: bool = False
    window: Window = field(default_factory=Window)
    epochs_window: Window = field(default_factory=Window)
    cursor: tuple[float, ...] | None = None
    """A raw row."""
    pinned: Run | None = None

    @classmethod
    def of(cls, run: Run) -> "View":
        view = cls()
        view.follow(run, None)
        return view

    def follow(self, run: Run, before: Run | None) -> None:
        """Start afresh for data of another shape."""
        if not before or (before.data.inputs, before.data.classes) != (run.data.inputs, run.data.classes):
            self.chart = _first_chart(run)
            self.axes = _first_axes(run)
            self.unit, self.picked, self.cursor = 0, False, None
        if not before or before.data.name != run.data.name or before.data.inputs != run.data.inputs:
            self.window = self.epochs_window = Window()
        if not len(run.problem.test_y):
            self.held_out = False
        if self.chart not in _charts(run):
            self.chart = _first_chart(run)
        is_same_history = before is not None and before.history is run.history
        self.reach = max(self.reach if is_same_history else (run.history.epochs, 0), run.state.moment)

        hidden = run.settings.hidden
        had_hidden = before is not None and before.settings.hidden
        if hidden and not had_hidden:
            self.show_beside("Network")
        if not hidden and self.beside == "Network":
            self.show_beside("")
        if self.hidden_unit and self.hidden_unit not in _hidden_units(run):
            self.hidden_unit = None

    def show_beside(self, name: str) -> None:
        """The table of updates takes the keys, so that the arrows go through it."""
        if self.pane == self.beside or name == "Updates":
            self.go_to_pane(name if name == "Updates" else "Points")
        self.beside = name

    def listed_unit(self, run: Run) -> Place:
        """The one that Weights lists: the chosen hidden unit, or else the output that is followed."""
        return self.hidden_unit or (len(run.settings.hidden), self.unit)

    def next_hidden_unit(self, run: Run) -> None:
        """Each in turn, and then none."""
        units = [*_hidden_units(run), None]
        self.hidden_unit = units[(units.index(self.hidden_unit) + 1) % len(units)]

    def bring_up(self, names: Sequence[str], run: Run) -> None:
        """What a part of a lesson wants to be seen."""
        self.best_line = "best line" in names
        self.held_out = "held out" in names and bool(len(run.problem.test_y))
        self.chart = next((name for name in names if name in _charts(run)), _first_chart(run))
        if "updates" in names:
            self.show_beside("Updates")
        elif run.settings.hidden and "weights" not in names and "errors" not in names:
            self.show_beside("Network")
        else:
            self.show_beside("")

    def go_to_pane(self, name: str) -> None:
        if name != self.pane:
            self.pane, self.cursor = name, None

    def next_pane(self, by: int) -> None:
        panes = [name for name in ("Points", self.beside, "Weights", "Errors", "Step") if name]
        self.go_to_pane(panes[(panes.index(self.pane) + by) % len(panes)])

    def next_chart(self, run: Run) -> None:
        charts = _charts(run)
        self.chart = charts[(charts.index(self.chart) + 1) % len(charts)]
        self.pane = "Points"
        self.cursor = None
        self.window = Window()

    def next_class(self, count: int) -> None:
        """Each in turn, and then all together."""
        if self.picked:
            self.unit = (self.unit + 1) % count
        self.picked = not self.picked or self.unit > 0

    def next_input(self, axis: int, count: int) -> None:
        """Along axis 0, across, or 1, up. Where it meets the other axis's input, it swaps with it or passes it."""
        axes = list(self.axes)
        axes[axis] = (axes[axis] + 1) % count
        if axes[0] == axes[1] and count > 1:
            if count == 2 or self.chart == "distance":
                axes[1 - axis] = self.axes[axis]
            else:
                axes[axis] = (axes[axis] + 1) % count
        self.axes = (axes[0], axes[1])
        self.window = Window()
        if self.chart not in ("scatter", "distance", "path") or (self.chart == "distance" and axis == 0):
            self.chart = "scatter"

    def move_window(self, move: Callable[[Window], Window]) -> None:
        """That of Errors, if it has the keys; or else that of Points."""
        if self.pane == "Errors":
            self.epochs_window = move(self.epochs_window).kept_inside()
        else:
            self.window = move(self.window)

    def put_cursor(self, point: tuple[float, ...] | None) -> None:
        if self.chart != "scatter":
            self.window = Window()
        self.cursor = point
        self.chart = "scatter"
        self.pane = "Points"
        self.held_out = False


def middle_of(run: Run) -> tuple[float, ...]:
    """Where the cursor starts."""
    problem = run.problem
    return tuple(problem.mean.tolist()) if problem.setup.source.is_table else (0.0,) * len(run.data.inputs)


def _charts(run: Run) -> list[str]:
    charts = ["scatter", "distance"]
    if run.settings.hidden[-1:] == (2,):
        charts.insert(1, "hidden")
    charts += run.learner.views
    if run.data.image_side and run.learner.weighs == "input":
        charts.append("pixels")
    if len(run.problem.test_y):
        charts.append("confusion")
    return charts


def _hidden_units(run: Run) -> list[Place]:
    return [(layer, unit) for layer, size in enumerate(run.settings.hidden) for unit in range(size)]


def _first_chart(run: Run) -> str:
    if "pixels" in _charts(run) and "pixel" in run.data.inputs[0].lower():
        return "pixels"
    return "distance" if len(run.data.inputs) > 2 else "scatter"


def _first_axes(run: Run) -> tuple[int, int]:
    """The first two inputs; but of many, not those of only two values, on which the points would pile up."""
    sample = run.problem.raw[:: len(run.problem.raw) // 200 + 1, :100]
    inputs = list(range(sample.shape[1]))
    if len(inputs) > 2:
        inputs.sort(key=lambda column: len(set(sample[:, column].tolist())) <= 2)
    return inputs[0], inputs[min(1, len(inputs) - 1)]
