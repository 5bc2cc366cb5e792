"""How the run is being looked at. Nothing here changes it."""

from dataclasses import dataclass

from perceptron_tui.model.runs.run import Run

PANES = ("Points", "Weights", "Errors", "Step")


@dataclass
class View:
    pane: str = "Points"
    """The one that has the keys."""
    zoomed: bool = False
    chart: str = "scatter"
    axes: tuple[int, int] = (0, 1)
    unit: int = 0
    """The perceptron that the panes follow."""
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
            self.chart = "distance" if len(run.data.inputs) > 2 else "scatter"
            self.axes, self.unit, self.cursor = _first_axes(run), 0, None
        if self.chart not in _charts(run):
            self.chart = "scatter"

    def go_to_pane(self, name: str) -> None:
        if name != self.pane:
            self.pane, self.cursor = name, None

    def next_pane(self, by: int) -> None:
        self.go_to_pane(PANES[(PANES.index(self.pane) + by) % len(PANES)])

    def next_chart(self, run: Run) -> None:
        charts = _charts(run)
        self.chart = charts[(charts.index(self.chart) + 1) % len(charts)]
        self.pane, self.cursor = "Points", None

    def next_input(self, axis: int, count: int) -> None:
        """Along axis 0, across, or 1, up. Where it meets the other axis's input, it swaps with it or passes it."""
        axes = list(self.axes)
        axes[axis] = (axes[axis] + 1) % count
        if axes[0] == axes[1] and count > 1:
            if count == 2 or self.chart == "distance":
                axes[1 - axis] = self.axes[axis]
            else:
                axes[axis] = (axes[axis] + 1) % count
        self.axes = axes[0], axes[1]
        if self.chart == "confusion" or (self.chart == "distance" and axis == 0):
            self.chart = "scatter"

    def put_cursor(self, point: tuple[float, ...] | None) -> None:
        self.cursor, self.chart, self.pane = point, "scatter", "Points"


def middle_of(run: Run) -> tuple[float, ...]:
    """Where the cursor starts."""
    problem = run.problem
    return tuple(problem.mean.tolist()) if problem.setup.source.is_table else (0.0,) * len(run.data.inputs)


def _charts(run: Run) -> list[str]:
    charts = ["scatter", "distance", "path"]
    if len(run.problem.test_y):
        charts.append("confusion")
    return charts


def _first_axes(run: Run) -> tuple[int, int]:
    """The first two inputs; but of many, not those of only two values, on which the points would pile up."""
    sample = run.problem.raw[:: len(run.problem.raw) // 200 + 1, :100]
    inputs = list(range(sample.shape[1]))
    if len(inputs) > 2:
        inputs.sort(key=lambda column: len(set(sample[:, column].tolist())) <= 2)
    return inputs[0], inputs[min(1, len(inputs) - 1)]
