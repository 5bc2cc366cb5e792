"""How the run is being looked at. Nothing here changes it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from perceptron_tui.model.run import Run

if TYPE_CHECKING:
    from perceptron_tui.tui.canvas import Canvas
    from perceptron_tui.tui.plot import Chart

PANES = ("Points", "Weights", "Errors", "Step")


@dataclass
class View:
    focus: str = "Points"
    zoomed: bool = False
    chart: str = "scatter"
    axes: tuple[int, int] = (0, 1)
    unit: int = 0
    """The perceptron that the panes follow."""
    cursor: tuple[float, ...] | None = None
    """A raw row."""
    pinned: Run | None = None
    first_weight: int = 0
    first_class: int = 0
    chosen_epoch: int | None = None
    """The row picked in Errors, if it is not the run's own."""

    # Where the last frame put things, for the mouse and for the size of a cursor's step.
    boxes: dict[str, "Canvas"] = field(default_factory=dict)
    scatter: "Chart | None" = None
    epoch_rows: "tuple[Canvas, int] | None" = None

    def suit(self, run: Run, before: Run | None) -> None:
        """Start afresh for data of another shape."""
        if not before or (before.data.inputs, before.data.classes) != (run.data.inputs, run.data.classes):
            inputs = len(run.data.inputs)
            self.chart, self.axes = "distance" if inputs > 2 else "scatter", _first_axes(run)
            self.unit, self.cursor, self.first_weight, self.first_class = 0, None, 0, 0
        if self.chart == "confusion" and not len(run.problem.test_y):
            self.chart = "scatter"
        self.chosen_epoch = None


def _first_axes(run: Run) -> tuple[int, int]:
    """The first two inputs; but of many, not those of only two values, on which the points would pile up."""
    sample = run.problem.raw[:: len(run.problem.raw) // 200 + 1, :100]
    inputs = list(range(sample.shape[1]))
    if len(inputs) > 2:
        inputs.sort(key=lambda column: len(set(sample[:, column].tolist())) <= 2)
    return inputs[0], inputs[min(1, len(inputs) - 1)]
