"""An App for far terminals: input is handled strictly in order, and each frame is sent once, whole and small.

Textual passes a key from widget to widget by messages, so a key typed ahead can arrive before the dialog that it is
meant for. Here one loop hands over an event, waits until all that it set going has come to rest, and only then hands
over the next. When none is left, it draws.
"""

import asyncio
import sys
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from rich.console import RenderableType
from textual import constants, events
from textual._compositor import ChopsUpdate, LayoutUpdate
from textual.app import App
from textual.css.query import NoMatches
from textual.driver import Driver
from textual.screen import Screen
from textual.strip import Strip

from perceptron_tui.model.words import printable
from perceptron_tui.tui.terminal.capabilities import Capabilities
from perceptron_tui.tui.terminal.cells import CellDiff
from perceptron_tui.tui.terminal.screen import FrameScreen
from perceptron_tui.tui.terminal.styles import RememberingStylesheet

Input = events.InputEvent | events.Paste
Callback = Callable[[], None]

FRAME = 1 / 60
LONGEST_UNSEEN = 0.05
"""Seconds for which a flood of keys may keep the screen from being sent."""
BYTES_PER_SECOND = 22_000
"""Frames that nobody asked for keep under this. A slow link buffers out of our sight, and would lag behind a pause."""
LONGEST_PASTE = 200_000
WRITE_SIZE = 8192
"""The Windows console loses text that comes in larger pieces."""


class TerminalApp(App[None], inherit_bindings=False):
    ALLOW_SELECT = False

    def __init__(self, capabilities: Capabilities) -> None:
        super().__init__(driver_class=_driver_class(), ansi_color=True)
        self.stylesheet = RememberingStylesheet(variables=self.get_css_variables())
        self.capabilities = capabilities
        self.animation_level = "none"
        self.at_rest = asyncio.Event()
        """Set while no input can be handled and nothing is to be drawn."""
        self._cells = CellDiff(capabilities)
        self._waiting: deque[Input] = deque()
        self._before_frame: dict[Callback, None] = {}
        self._after_frame: dict[Callback, None] = {}
        self._woken = asyncio.Event()
        self._sent_at = self._paced_until = 0.0
        self._paced: dict[Callback, asyncio.TimerHandle] = {}

    # For the app

    def next_input(self, waiting: deque[Input]) -> Input | None:
        """Take the event to handle now. An app that is busy may pick another than the first, or none."""
        return waiting.popleft()

    def can_skip_layout(self, handled: Input, following: Input) -> bool:
        """Widgets are brought up to date between two events, unless the second is sure not to look at them."""
        return False

    def draw_soon(self, update: Callback) -> None:
        """Call `update` once before the next frame, however often it is asked for."""
        if timer := self._paced.pop(update, None):
            timer.cancel()
        self._before_frame[update] = None
        self.wake()

    def draw_when_due(self, update: Callback) -> None:
        """Likewise, for a frame that no key asked for: it waits until the link and the processor can spare it."""
        if update not in self._paced:
            wait = self._paced_until - time.monotonic()
            self._paced[update] = asyncio.get_running_loop().call_later(wait, self.draw_soon, update)

    def after_frame(self, task: Callback) -> None:
        self._after_frame[task] = None

    async def let_input_in(self, seconds: float = 0.0) -> None:
        """Between turns of long work. A key goes round the event loop many times, and must not wait a turn at each."""
        await asyncio.sleep(max(seconds, 0.001))
        await self.at_rest.wait()

    def wake(self) -> None:
        self.at_rest.clear()
        self._woken.set()

    def screen_lines(self) -> list[Strip]:
        return self.screen._compositor.render_strips()

    def action_redraw(self) -> None:
        self._cells.forget()
        self.wake()

    def action_suspend_process(self) -> None:
        getattr(self._driver, "stop_process", super().action_suspend_process)()

    def simulate_key(self, key: str) -> None:
        """It stands for the click or command being handled, so it goes before any keys typed since."""
        self._waiting.appendleft(events.Key(key, None))
        self.wake()

    def delay_update(self, delay: float = 0.05) -> None:
        """No frame is sent half made, so there is no flicker to hide."""

    def _handle_exception(self, error: Exception) -> None:
        """From `exit` on, Textual mounts nothing; but a widget that was half made still looks for its parts."""
        if not (self._exit and isinstance(error, NoMatches)):
            super()._handle_exception(error)

    # Input

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, Input) and not event.is_forwarded:
            self._waiting.append(_tidied(event))
            self.wake()
        elif not isinstance(event, events.AppFocus | events.AppBlur):
            if isinstance(event, events.Resize):
                self.action_redraw()  # the terminal may have lost text, even if it is back at the same size
            await super().on_event(event)

    def on_ready(self) -> None:
        self.run_worker(self._serve(), group="terminal")

    async def _serve(self) -> None:
        while True:
            began = time.monotonic()
            while self._waiting and not self._exit and (event := self.next_input(self._waiting)):
                await super().on_event(event)
                await self._settle()
                if self._waiting and time.monotonic() > max(began, self._sent_at) + LONGEST_UNSEEN:
                    await self._draw()
                elif self._waiting and not self.can_skip_layout(event, self._waiting[0]):
                    await self._lay_out()

            count = len(self._waiting)
            self._woken.clear()
            await self._draw()
            if len(self._waiting) == count and not self._woken.is_set():
                self.at_rest.set()
                await self._woken.wait()

    async def _settle(self) -> None:
        """Until the event loop has nothing else to run."""
        ready = asyncio.get_running_loop()._ready  # type: ignore[attr-defined]
        give_up = time.monotonic() + 2
        while ready and time.monotonic() < give_up:
            await asyncio.sleep(0)

    # Output

    @property
    def _visible_screens(self) -> list[FrameScreen[Any]]:
        return [screen for screen in self.screen_stack if isinstance(screen, FrameScreen) and screen.is_current]

    async def _lay_out(self) -> None:
        """Bring the widgets up to date. A layout may resize one, which may mount another, and so on."""
        for _ in range(10):
            updates, self._before_frame = self._before_frame, {}
            if self._exit or not self.is_running:
                return
            for update in updates:
                update()
            self.animator()  # even with animation off, Textual leaves some scrolling to its next tick
            await self._settle()
            stale = [screen for screen in self._visible_screens if screen.wants_layout]
            if not stale and not self._before_frame and not self.animator._animations:
                return
            for screen in stale:
                screen.lay_out()

    async def _draw(self) -> None:
        began = time.monotonic()
        await self._lay_out()
        if not self._exit:
            for screen in self._visible_screens:
                if screen.wants_render:
                    screen.render_now()
            self._send(began)

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        if self.at_rest.is_set():
            self.wake()
        if not isinstance(renderable, LayoutUpdate | ChopsUpdate):
            return
        self._cells.resize(screen._compositor.size)
        if isinstance(renderable, LayoutUpdate):
            for y, strips in enumerate(renderable.strips):
                self._cells.put(0, y, Strip.join(strips))
        else:
            for y, left, right in renderable.spans:
                for end, (x, strip) in zip(renderable.chop_ends[y], renderable.chops[y].items(), strict=False):
                    if strip is not None and x < right and end > left:
                        self._cells.put(x, y, strip if end <= right else strip.crop(0, right - x))

    def _send(self, began: float) -> None:
        """Never into a backlog: a slow link skips frames rather than queue them."""
        driver = self._driver
        if driver is None or self._exit or not getattr(driver, "has_screen", True):
            return
        if getattr(driver, "backlog", False):
            asyncio.get_running_loop().call_later(FRAME, self.wake)
            return
        if text := self._cells.changes():
            for start in range(0, len(text), WRITE_SIZE):
                driver.write(text[start : start + WRITE_SIZE])
            driver.flush()
        self._sent_at = now = time.monotonic()
        # Long work keeps most of the time, however dear a frame is.
        wait = max(len(text.encode()) / BYTES_PER_SECOND, 4 * (now - began), 2 * FRAME)
        self._paced_until = max(self._paced_until, now + wait)
        tasks, self._after_frame = self._after_frame, {}
        for task in tasks:
            task()


def _tidied(event: Input) -> Input:
    """A paste becomes one harmless line, and Alt+key types nothing."""
    if isinstance(event, events.Paste):
        return events.Paste(printable(event.text[:LONGEST_PASTE].replace("\r\n", " "), " ").strip())
    if isinstance(event, events.Key) and event.key.startswith("alt+"):
        return events.Key(event.key, None)
    return event


def _driver_class() -> type[Driver] | None:
    """None leaves it to Textual: on Windows, and where TEXTUAL_DRIVER names one, as `textual serve` does."""
    if sys.platform == "win32" or constants.DRIVER:
        return None
    from perceptron_tui.tui.terminal.driver import PosixDriver

    return PosixDriver
