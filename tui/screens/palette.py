"""Textual's command palette, listing what the keys would do now, and the themes."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.command import CommandList, CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.widgets import Input, LoadingIndicator

from perceptron_tui.tui.screens.menu import is_paging_unseen
from perceptron_tui.tui.terminal.app import TerminalApp
from perceptron_tui.tui.terminal.screen import FrameScreen
from perceptron_tui.tui.themes import theme_for
from perceptron_tui.tui.widgets.key_bar import KeyBar

THEME_NAMES = {"auto": "the terminal's own background", "dark": "dark", "light": "light"}


class Commands(Provider):
    async def discover(self) -> Hits:
        for line, command in self._commands():
            yield DiscoveryHit(line, command)

    async def search(self, query: str) -> Hits:
        """Those that hold every word typed; first of all, the one whose key that is."""
        words = query.lower().split()
        found = [(line, run) for line, run in self._commands() if all(word in line.plain.lower() for word in words)]
        for line, command in found:
            yield Hit(1.0 if line.plain.split()[0] == query else 0.5, line, command)
        if not found:  # with no hit at all the old list stays a moment, and an Enter typed ahead would pick from it
            yield Hit(0, Content("nothing matches"), lambda: None)

    def _commands(self) -> Iterator[tuple[Content, Callable[[], None]]]:
        app = self.app
        seen = set()
        for key, (_, binding, _, about) in self.screen.active_bindings.items():
            if about and binding.id not in seen:
                seen.add(binding.id)
                yield _line(app.get_key_display(binding), about), partial(app.simulate_key, key)
        assert isinstance(app, TerminalApp)
        if app.theme != "basic":
            for name, about in THEME_NAMES.items():
                theme = theme_for(name, app.capabilities.colours)
                yield _line("", f"theme: {about}"), partial(setattr, app, "theme", theme)


def _line(key: str, about: str) -> Content:
    return Content.assemble((f"{key:>5}  ", "bold"), about)


class Palette(CommandPalette, FrameScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "escape", "Cancel", key_display="Esc")]

    def __init__(self) -> None:
        super().__init__([Commands], placeholder="type to find a command")

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield KeyBar()

    def on_mount(self) -> None:
        """Nothing blinks or spins, so that nothing is sent while it waits."""
        self.query_one(Input).cursor_blink = False
        self.call_later(setattr, self.query_one(LoadingIndicator), "auto_refresh", None)

    def _action_command_list(self, action: str) -> None:
        if not is_paging_unseen(self.query_one(CommandList), action):
            super()._action_command_list(action)
