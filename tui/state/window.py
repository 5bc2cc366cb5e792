"""Which part of a chart is in sight."""

from typing import NamedTuple

from perceptron_tui.model.analysis.geometry import Span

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
