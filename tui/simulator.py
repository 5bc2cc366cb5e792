"""The Textual app: it carries keys to the session, and the session's frames to the terminal."""

import asyncio
import math
import time
from collections.abc import Callable
from functools import partial

from textual import events
from textual.app import App, ComposeResult
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from perceptron_tui.tui import cursor, frames, screen, terminal
from perceptron_tui.tui.canvas import Cells
from perceptron_tui.tui.session import PATIENCE, Session

FRAME = 1 / 60
BREATH = 0.001
"""Between turns of work. A key passes through the event loop several times, and must not wait a turn at each."""
BYTES_PER_SECOND = 22_000
"""Frames that nobody asked for keep under this. A slow link buffers out of our sight, and would lag behind a pause."""


class Board(Widget):
    """Shows the session's frame. Textual paints it whole; between those times only changed cells are sent."""

    DEFAULT_CSS = "Board { width: 100%; height: 100%; }"
    ALLOW_SELECT = False

    def __init__(self, session: Session, painted: Callable[[], None]) -> None:
        super().__init__()
        self.session, self.painted = session, painted
        self.shown: Cells | None = None

    def compose_frame(self) -> Cells:
        session = self.session
        session.size, session.changed = (self.size.width, self.size.height), False
        cells = screen.compose(session).cells
        return frames.in_ascii(cells) if session.look.ascii else cells

    def render_lines(self, crop: Region) -> list[Strip]:
        if self.shown is None or self.shown.shape != self.size[::-1]:
            self.shown = self.compose_frame()
            self.painted()
        return [frames.strip(self.shown[y], self.session.look).crop(*crop.column_span) for y in crop.line_range]


class Simulator(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    CSS = "Screen { overflow: hidden; }"

    def __init__(self, session: Session, on_first_frame: Callable[[], None] = lambda: None) -> None:
        super().__init__(driver_class=terminal.driver_class(), ansi_color=True)
        self.session, self.board = session, Board(session, self._painted)
        self._on_first_frame: Callable[[], None] | None = on_first_frame
        self._turn: asyncio.TimerHandle | None = None
        self._drawn_at = self._paced_until = 0.0
        self._asked = False
        self.crash: Exception | None = None

    def compose(self) -> ComposeResult:
        yield self.board

    def _painted(self) -> None:
        if self._on_first_frame:
            self.call_after_refresh(self._on_first_frame)
            self._on_first_frame = None
        self.wake()

    async def on_event(self, event: events.Event) -> None:
        session = self.session
        if isinstance(event, events.Key):
            self._press(event)
        elif isinstance(event, events.Paste):
            session.paste(event.text)
        elif isinstance(event, events.MouseDown):
            session.in_turn(partial(cursor.click, session, event.x, event.y))
        elif isinstance(event, events.MouseScrollDown | events.MouseScrollUp):
            cursor.wheel(session, event.x, event.y, 1 if isinstance(event, events.MouseScrollDown) else -1)
        elif not isinstance(event, events.MouseEvent | events.AppFocus | events.AppBlur):
            await super().on_event(event)
            if isinstance(event, events.Resize):
                self.board.refresh()  # the terminal may have lost text, even if it is back at the same size
            return
        self._asked = True
        self.wake()

    def _press(self, event: events.Key) -> None:
        session, key = self.session, event.key
        if session.quitting:
            return
        if key == "ctrl+z":
            terminal.suspend(self)
        elif key == "ctrl+l":
            self.board.refresh()
        else:
            session.press(event.character if event.is_printable and event.character else key)

    def wake(self, after: float = 0.0) -> None:
        if self._turn:
            self._turn.cancel()
        self._turn = asyncio.get_running_loop().call_later(after, self._take_turn)

    def _take_turn(self) -> None:
        try:
            if self.session.quitting:
                self.exit()
                return
            busy = self.session.work()
            if (wait := min(busy, self._draw(busy))) < math.inf:
                self.wake(max(wait, BREATH))
        except Exception as error:  # the event loop would only log it, and leave a dead screen
            self.crash = error
            self.exit()

    def _draw(self, busy: float) -> float:
        """At most once a frame, and never into a backlog. Gives the seconds until it is worth trying again."""
        session, board, now = self.session, self.board, time.monotonic()
        if not session.changed or board.shown is None or board.shown.shape != board.size[::-1]:
            return math.inf
        unasked = busy < math.inf and (session.job or not self._asked)
        due = max(self._drawn_at + FRAME, self._paced_until if unasked else 0.0)
        if session.job:
            due = max(due, session.job.began + PATIENCE)
        if now < due or terminal.backlog():
            return max(due - now, FRAME if now >= due else 0.0)

        before, board.shown = board.shown, board.compose_frame()
        update = frames.changes(before, board.shown, session.look)
        if update and not terminal.write(update):
            board.refresh()
        self._drawn_at, self._asked = now, False
        # Training keeps most of the time, however dear a frame is.
        self._paced_until = now + max(len(update.encode()) / BYTES_PER_SECOND, 4 * (time.monotonic() - now), 2 * FRAME)
        return math.inf
