"""The Textual app. It only wires things together: the session, the main screen, the themes, and which keys wait."""

import asyncio
from collections import deque
from collections.abc import Mapping
from typing import ClassVar

from textual import events
from textual.actions import ActionParseResult
from textual.binding import Binding, BindingType
from textual.dom import DOMNode
from textual.screen import Screen

from perceptron_tui.tui import PROGRAM, keys
from perceptron_tui.tui.screens.main import MainScreen
from perceptron_tui.tui.state.session import Session
from perceptron_tui.tui.terminal.app import Input, TerminalApp
from perceptron_tui.tui.terminal.capabilities import Capabilities
from perceptron_tui.tui.themes import THEMES, theme_for

LAST_KEYS = 0.5
"""Seconds that the keys pressed just before quitting get to finish."""
ALWAYS_QUIT = ("ctrl+c", "ctrl+q")
ACTIONS, CURSOR_ACTIONS = keys.actions_by_key(keys.MAIN), keys.actions_by_key(keys.CURSOR)


class PerceptronApp(TerminalApp):
    TITLE = PROGRAM
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False  # the main screen opens it, so that no dialog does
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(",".join(ALWAYS_QUIT), "quit", show=False, priority=True),
        Binding("ctrl+z", "suspend_process", show=False, priority=True),
        Binding("ctrl+l", "redraw", show=False, priority=True),
    ]
    main: MainScreen

    def __init__(self, session: Session, capabilities: Capabilities, theme: str = "auto") -> None:
        super().__init__(capabilities)
        self.session = session
        for each in THEMES.values():
            self.register_theme(each)
        self.theme = theme_for(theme, capabilities.colours)

    def get_default_screen(self) -> Screen[None]:
        self.main = MainScreen(self.session)
        return self.main

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, lambda theme: self.main.redraw_soon())

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        """On the main screen, each action clears the last one's message and is followed by a frame."""
        if self.screen is self.main:
            self.session.tell("")
            self.main.redraw_soon()
        with self.session.bad_input_told():
            return await super().run_action(action, default_namespace, namespaces)
        return True

    # Keys behind a job

    async def on_event(self, event: events.Event) -> None:
        if _key(event) in ALWAYS_QUIT:
            self._quit_soon()
        await super().on_event(event)

    def _quit_soon(self) -> None:
        """The key itself still waits its turn, and quits sooner if that comes."""
        asyncio.get_running_loop().call_later(LAST_KEYS, self.exit)

    def next_input(self, waiting: deque[Input]) -> Input | None:
        """While a job runs, input waits its turn; but Esc stops it, and what only looks goes ahead."""
        job = self.main.jobs.current
        if not job:
            return waiting.popleft()
        pressed = [_key(event) for event in waiting]
        if "escape" in pressed and job.is_slow:
            self.main.jobs.stop()
            for _ in range(pressed.index("escape") + 1):
                waiting.popleft()
            return waiting.popleft() if waiting else None
        event = self._overtaker(waiting)
        if _key(event) == "q":
            self._quit_soon()
            return None
        if event:
            waiting.remove(event)
        return event

    def _overtaker(self, waiting: deque[Input]) -> Input | None:
        """No key passes one that might open a dialog, which would take it for typing."""
        actions = ACTIONS | CURSOR_ACTIONS if self.session.view.cursor else ACTIONS
        blocked = False
        for event in waiting:
            action = actions.get(_key(event))
            if _key(event) in ("ctrl+z", "ctrl+l") or self._only_looks(event):
                return event
            if action in keys.ONLY_LOOK and not blocked:
                return event
            if action and action not in keys.KEEP_THE_KEYS:
                blocked = True
        return None

    def _only_looks(self, event: Input) -> bool:
        """The wheel; and a click on the footer, which just stands for its key."""
        if isinstance(event, events.MouseScrollDown | events.MouseScrollUp):
            return True
        return isinstance(event, events.MouseEvent) and event.y == self.size.height - 1

    def can_skip_layout(self, handled: Input, following: Input) -> bool:
        """A held training key."""
        key = _key(handled)
        return self.screen is self.main and key == _key(following) and ACTIONS.get(key) in keys.KEEP_THE_KEYS


def _key(event: events.Event | None) -> str:
    return event.key if isinstance(event, events.Key) else ""
