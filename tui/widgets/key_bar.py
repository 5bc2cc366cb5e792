"""Textual's footer, made again only when its keys are others."""

from typing import Any

from textual.screen import Screen
from textual.widgets import Footer


class KeyBar(Footer):
    def __init__(self) -> None:
        super().__init__(show_command_palette=False)
        self._keys: list[tuple[str, str]] = []

    def bindings_changed(self, screen: Screen[Any]) -> None:
        """The focus moving, or a dialog closing, seldom changes them; and making the widgets is slow."""
        shown = [active.binding for active in screen.active_bindings.values() if active.binding.show]
        keys = [(binding.key, binding.description) for binding in shown]
        if keys != self._keys:
            self._keys = keys
            self.mutate_reactive(Footer.compact)  # or Textual would keep each old key for ever, as a watcher of it
            super().bindings_changed(screen)
