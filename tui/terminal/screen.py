"""A screen that is laid out and rendered when the app says so, once for each frame."""

from typing import TypeVar

from textual import events
from textual.screen import Screen

Result = TypeVar("Result")


class FrameScreen(Screen[Result], inherit_bindings=False):
    """Textual renders after each step of a layout, which for a dialog opening is over ten times."""

    wants_render = False

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # its widgets were styled as they were mounted, a moment ago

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
            self.app.screen._set_dirty(*regions)
            self.app.screen._compositor._dirty_regions.update(regions)
            regions.clear()
            self.app.screen._compositor_refresh()
