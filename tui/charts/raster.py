"""A grid of characters, inks and shades for a chart's layers to be laid on."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.tui.colours import PAINT, Ink
from perceptron_tui.tui.text import Line, Phrase, width

Cells = NDArray[np.uint32]
"""Each is the code point of a narrow character, with its ink from bit INK on."""
INK, CODE, SPACE = 24, 0x1F_FFFF, 32
FILLER = 0x10_0000
"""A code point for private use, as are those after it, which stand for names."""


@dataclass(frozen=True, eq=False)
class Raster:
    """Whatever falls outside it is cut off."""

    cells: Cells
    shades: NDArray[np.uint8]
    left: int = 0
    """Where it begins in the raster that it is a part of."""
    names: dict[int, str] = field(default_factory=lambda: {FILLER: ""})
    """What each private code point becomes in the end."""

    @classmethod
    def blank(cls, width: int, height: int) -> "Raster":
        shape = max(height, 0), max(width, 0)
        return cls(np.full(shape, SPACE, np.uint32), np.zeros(shape, np.uint8))

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    @property
    def height(self) -> int:
        return int(self.cells.shape[0])

    def part(self, left: int, top: int, width: int, height: int) -> "Raster":
        window = slice(top, top + height), slice(left, left + width)
        return Raster(self.cells[window], self.shades[window], self.left + left, self.names)

    def holds(self, x: int, y: int) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height

    def stand_in(self, name: str) -> str:
        """Narrow characters that take the room of a user's name, whose own may be two cells wide or none."""
        if name.isascii():
            return name
        code = FILLER + len(self.names)
        self.names[code] = name
        return chr(code) + chr(FILLER) * (width(name) - 1) if width(name) else ""

    def put(self, x: int, y: int, text: str, ink: int) -> None:
        for column, character in enumerate(text, x):
            if self.holds(column, y):
                self.cells[y, column] = ord(character) | ink << INK

    def lay(self, codes: Cells, inks: Any) -> None:
        """A layer of the same size, whose spaces are clear. `inks` is one for all, or one for each cell."""
        np.copyto(self.cells, codes | np.asarray(inks, np.uint32) << INK, where=codes != SPACE)

    def highlight(self, x: int, y: int) -> None:
        self.cells[y, x] = self.cells[y, x] & CODE | Ink.CHOSEN << INK

    def lines(self) -> list[Line]:
        """In as few phrases as may be: an empty cell takes the ink of what came before, unless that would show."""
        if not self.cells.size:
            return [[] for _ in range(self.height)]
        inks, shades = (self.cells >> INK).ravel(), self.shades.ravel()
        is_solid = (inks == Ink.CHOSEN) | ((inks >= Ink.BLUE_BLOCK) & (inks < PAINT))
        counts = self.cells.ravel() != SPACE
        counts[1:] |= is_solid[:-1] | (shades[1:] != shades[:-1])
        counts[:: self.width] = True
        places = np.flatnonzero(counts)
        styles = inks[places] << 8 | shades[places]
        starts = places[(np.diff(styles, prepend=styles[:1]) != 0) | (places % self.width == 0)]

        text = (self.cells & CODE).tobytes().decode("utf-32-le")
        lines: list[Line] = [[] for _ in range(self.height)]
        spans = pairwise([*starts.tolist(), len(text)])
        for (start, end), ink, shade in zip(spans, inks[starts].tolist(), shades[starts].tolist(), strict=True):
            words = text[start:end].translate(self.names) if len(self.names) > 1 else text[start:end]
            lines[start // self.width].append(Phrase(words, ink, "", shade))
        return lines
