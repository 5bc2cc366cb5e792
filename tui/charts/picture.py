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
    chart: Chart | None = None
