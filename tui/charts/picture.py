"""What a chart gives to the pane that shows it."""

from dataclasses import dataclass, field

from perceptron_tui.tui.charts.plot import Chart
from perceptron_tui.tui.text import Line


@dataclass
class Picture:
    lines: list[Line]
    heading: Line = field(default_factory=list)
    """For the top border."""
    legend: Line = field(default_factory=list)
    """For the bottom border, the most needed first."""
    scatter: Chart | None = None
    """Its axes, if a place in it is a place in the data."""
    top: int = 0
    """The line on which those begin."""
