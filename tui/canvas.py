"""A grid of characters and inks for panes to draw on. Text put here is only ever text: there is no markup."""

import textwrap
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len, get_character_cell_size

from perceptron_tui.tui.stylesheet import Ink
from perceptron_tui.tui.words import printable

Cells = NDArray[np.uint32]
"""Each is a code point, with its ink from bit INK on. A WIDE character is followed by a cell of code point 0."""
INK, CODE, WIDE, SPACE = 24, 0x1F_FFFF, 1 << 23, 32
Words = tuple[str, Ink]


@lru_cache(maxsize=4096)
def encode(text: str, ink: int) -> Cells:
    if text.isascii() and text.isprintable():
        return np.frombuffer(text.encode("utf-32-le"), np.uint32) | np.uint32(ink << INK)
    codes: list[int] = []
    for character in unicodedata.normalize("NFC", printable(text)):
        codes += ((), (ord(character),), (ord(character) | WIDE, 0))[get_character_cell_size(character)]
    return np.array(codes, np.uint32) | np.uint32(ink << INK)


def width(text: str) -> int:
    return len(encode(text, 0))


def fit(text: str, room: int) -> str:
    """Cut short, with an ellipsis, if it must be."""
    if width(text) <= room:
        return text
    text = text[: max(room - 1, 0)]
    while cell_len(text) >= room and text:
        text = text[:-1]
    return text + "…" * (room > 0)


def fit_name(text: str, room: int) -> str:
    """Cut in the middle, since names often differ only at the end."""
    if width(text) <= room or room < 4:
        return fit(text, room)
    tail = fit(text[::-1], room // 2 + 1)[-2::-1]
    return fit(text, room - width(tail)) + tail


def wrap(text: str, room: int) -> list[str]:
    return [
        line for part in text.split("\n") for line in textwrap.wrap(part, max(room, 1), break_on_hyphens=False) or [""]
    ]


def joined(parts: Iterable[str], room: int) -> tuple[str, list[str]]:
    """As many leading parts as fit, and those left over."""
    rest, text = list(parts), ""
    while rest and width(longer := f"{text} · {rest[0]}" if text else rest[0]) <= room:
        text, rest = longer, rest[1:]
    return text, rest


def text_of(cells: Cells) -> str:
    return (cells & CODE).tobytes().decode("utf-32-le").replace("\0", "")


class Canvas:
    """Whatever falls outside it is cut off."""

    def __init__(self, cells: Cells, left: int = 0, top: int = 0) -> None:
        self.cells, self.left, self.top = cells, left, top
        self.height: int = cells.shape[0]
        self.width: int = cells.shape[1]

    @classmethod
    def blank(cls, width: int, height: int) -> "Canvas":
        return cls(np.full((height, width), SPACE, np.uint32))

    @property
    def text(self) -> str:
        return "\n".join(text_of(row).rstrip() for row in self.cells)

    def part(self, x: int, y: int, width: int | None = None, height: int | None = None) -> "Canvas":
        x, y = max(x, 0), max(y, 0)
        right, bottom = (None if size is None else start + max(size, 0) for start, size in ((x, width), (y, height)))
        return Canvas(self.cells[y:bottom, x:right], self.left + x, self.top + y)

    def holds(self, x: int, y: int) -> bool:
        """Is this place on the screen inside?"""
        return 0 <= x - self.left < self.width and 0 <= y - self.top < self.height

    def put(self, x: int, y: int, text: str, ink: Ink = Ink.PLAIN) -> int:
        """Gives the column after the text."""
        codes = encode(text, ink)
        end = x + len(codes)
        if 0 <= y < self.height and x < self.width and end > 0:
            self.cells[y, max(x, 0) : end] = codes[max(-x, 0) : self.width - x]
        return end

    def put_right(self, end: int, y: int, text: str, ink: Ink = Ink.PLAIN) -> int:
        """Gives the column where the text starts."""
        self.put(start := end - width(text), y, text, ink)
        return start

    def say(self, x: int, y: int, words: Iterable[Words]) -> int:
        for text, ink in words:
            x = self.put(x, y, text, ink)
        return x

    def lay(self, codes: Cells, inks: Any) -> None:
        """A layer of the same size, whose spaces are clear. `inks` is one for all, or one for each cell."""
        np.copyto(self.cells, codes | np.asarray(inks, np.uint32) << INK, where=codes != SPACE)

    def highlight(self, x: int, y: int, length: int = 1) -> None:
        if 0 <= y < self.height and x >= 0:
            cells = self.cells[y, x : x + length]
            cells[:] = cells & (CODE | WIDE) | Ink.CHOSEN << INK

    def box(self, title: str, focused: bool = False, border: Ink = Ink.FAINT) -> "Canvas":
        """Clear it, draw a border, and give what is inside."""
        self.cells[:] = SPACE
        if self.width >= 2 and self.height >= 2:
            rule = "─" * (self.width - 2)
            self.cells[:, 0] = self.cells[:, -1] = encode("│", border)[0]
            self.put(0, 0, f"╭{rule}╮", border)
            self.put(0, self.height - 1, f"╰{rule}╯", border)
            self.put(2, 0, fit(f" {title} ", self.width - 3), Ink.CHOSEN if focused else Ink.STRONG)
        return self.part(1, 1, self.width - 2, self.height - 2)

    def heading(self, text: str, ink: Ink = Ink.FAINT, after: int = 13) -> None:
        """On the right of a box's top border."""
        if text and self.width - after > 6:
            self.put_right(self.width - 2, 0, f" {fit(text, self.width - after - 4)} ", ink)

    def caption(self, words: Iterable[Words]) -> list[Words]:
        """On a box's bottom border: as many as fit. Gives those left over."""
        x, rest = 2, list(words)
        while rest and (x == 2 or x + width(rest[0][0]) + 3 < self.width):
            text, ink = rest.pop(0)
            x = self.put(x, self.height - 1, f" {fit(text, self.width - 5)} ", ink)
        return rest

    def legend_above(self, words: Iterable[Words]) -> None:
        """On the right of a box's top border: as many as fit."""
        x = self.width - 2
        for text, ink in words:
            if x - width(text) > 14:
                x = self.put_right(x, 0, f" {text} ", ink)

    def mend(self) -> None:
        """Blank each half of a wide character that has lost its other half."""
        first, second = self.cells & WIDE != 0, self.cells & CODE == 0
        if first.any() or second.any():
            whole = first[:, :-1] & second[:, 1:]
            first[:, :-1] &= ~whole
            second[:, 1:] &= ~whole
            self.cells[first | second] = SPACE
