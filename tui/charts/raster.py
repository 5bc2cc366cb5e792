"""A grid of characters and inks for a chart's layers to be laid on."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.tui.text import Ink, Line, Phrase

Cells = NDArray[np.uint32]
"""Each is the code point of a narrow character, with its ink from bit INK on."""
INK, CODE, SPACE = 24, 0x1F_FFFF, 32


@dataclass(frozen=True, eq=False)
class Raster:
    """Whatever falls outside it is cut off."""

    cells: Cells
    left: int = 0
    """Where it begins in the raster that it is a part of."""

    @classmethod
    def blank(cls, width: int, height: int) -> "Raster":
        return cls(np.full((max(height, 0), max(width, 0)), SPACE, np.uint32))

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    @property
    def height(self) -> int:
        return int(self.cells.shape[0])

    def part(self, left: int, height: int) -> "Raster":
        """The top right of it."""
        return Raster(self.cells[:height, left:], self.left + left)

    def put(self, x: int, y: int, text: str, ink: Ink) -> None:
        if 0 <= y < self.height and 0 <= x < self.width:
            codes = [ord(character) | ink << INK for character in text[: self.width - x]]
            self.cells[y, x : x + len(codes)] = codes

    def lay(self, codes: Cells, inks: Any) -> None:
        """A layer of the same size, whose spaces are clear. `inks` is one for all, or one for each cell."""
        np.copyto(self.cells, codes | np.asarray(inks, np.uint32) << INK, where=codes != SPACE)

    def highlight(self, x: int, y: int) -> None:
        self.cells[y, x] = self.cells[y, x] & CODE | Ink.CHOSEN << INK

    def lines(self) -> list[Line]:
        """In as few phrases as may be: a space takes the ink of what came before, unless that would show."""
        if not self.cells.size:
            return [[] for _ in range(self.height)]
        inks = (self.cells >> INK).ravel()
        inked = self.cells.ravel() != SPACE
        inked[1:] |= inks[:-1] == Ink.CHOSEN
        inked[:: self.width] = True
        places = np.flatnonzero(inked)
        inks = inks[places]
        changes = (np.diff(inks, prepend=inks[:1]) != 0) | (places % self.width == 0)

        text = (self.cells & CODE).tobytes().decode("utf-32-le")
        lines: list[Line] = [[] for _ in range(self.height)]
        spans = pairwise([*places[changes].tolist(), len(text)])
        for (start, end), ink in zip(spans, inks[changes].tolist(), strict=True):
            lines[start // self.width].append(Phrase(text[start:end], ink))
        return lines
