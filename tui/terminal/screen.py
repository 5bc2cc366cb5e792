"""A screen that is laid out and rendered when the app says so, once for each frame."""

import contextlib
from collections.abc import Sequence
from typing import TypeVar

from rich.style import Style
from textual import events
from textual.binding import BindingsMap
from textual.dom import DOMNode
from textual.errors import NoWidget
from textual.geometry import Region, Size
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import Widget

Result = TypeVar("Result")


class FrameScreen(Screen[Result], inherit_bindings=False):
    """Textual renders after each step of a layout, which for a dialog opening is over ten times."""

    wants_render = False
    _backdrop: Sequence[Strip] = ()
    _chain: tuple[Widget | None, list[tuple[DOMNode, BindingsMap]]] | None = None

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # its widgets were styled as they were mounted, a moment ago

    def _screen_resized(self, size: Size) -> None:
        """Each layout at a new size queues that size again, so two old ones would take turns for ever."""
        super()._screen_resized(self.app.size)

    @property
    def wants_layout(self) -> bool:
        changed = self._layout_required or self._scroll_required or self._repaint_required or self._dirty_widgets
        return bool(changed or self._callbacks)

    def lay_out(self) -> None:
        super()._on_timer_update()

    def _on_timer_update(self) -> None:
        self._update_timer.pause()
        self.app._display(self, None)  # the app takes this as a call for a frame

    def _compositor_refresh(self) -> None:
        self._dirty_widgets.clear()  # the compositor has noted their regions
        self.wants_render = True
        self.app._display(self, None)

    def render_now(self) -> None:
        self.wants_render = False
        if self is self.app.screen:
            super()._compositor_refresh()
        elif regions := self._compositor._dirty_regions:  # it shows around a dialog
            self._set_dirty(*regions)
            above = self.app.screen_stack[self.app.screen_stack.index(self) + 1]
            if isinstance(above, FrameScreen):
                above._backdrop = []
                above._compositor._dirty_regions.update(regions)
                above._compositor_refresh()
            regions.clear()

    # Around a dialog, the screen below shows as it is. Textual would pass it through Rich and tint it, slowly.

    def render_lines(self, crop: Region) -> list[Strip]:
        stack = self.app.screen_stack
        if self not in stack[1:]:
            return super().render_lines(crop)
        if len(self._backdrop) != self.size.height or self._backdrop[0].cell_length != self.size.width:
            self._backdrop = stack[stack.index(self) - 1]._compositor.render_strips()
        lines = [*self._backdrop, *[Strip([])] * self.size.height]  # in mid-resize it may be smaller
        return [lines[y].crop_extend(*crop.column_span, None) for y in crop.line_range]

    def get_style_at(self, x: int, y: int) -> Style:
        """Nothing in the backdrop can be clicked."""
        with contextlib.suppress(NoWidget):  # the window has grown, and is not laid out yet
            if self.get_widget_at(x, y)[0] is not self:
                return super().get_style_at(x, y)
        return Style.null()

    @property
    def _binding_chain(self) -> list[tuple[DOMNode, BindingsMap]]:
        """Textual copies and sifts every binding twice for each key; but they change only with the focus."""
        if self._chain is None or self._chain[0] is not self.focused:
            self._chain = self.focused, super()._binding_chain
        return self._chain[1]
