"""A finished grid as Textual's strips, or as the few bytes that turn the last frame into it."""

import unicodedata
from functools import cache
from itertools import pairwise

import numpy as np
from rich.color import ColorSystem
from rich.segment import Segment
from textual.strip import Strip

from perceptron_tui.tui.canvas import CODE, INK, SPACE, WIDE, Cells
from perceptron_tui.tui.stylesheet import Ink, Look, styles

ASCII = dict(
    zip(
        "─│╭╮╰╯┌┐└┘├┤┬┴┼×→←↑↓▸·•…█▌▐▁▂▃▄▅▆▇░öÖẍẌΣ≤≈−±◆",
        "-|+++++++++++++*><^v>|*~#||__==###:eEkKS<~-+@",
        strict=True,
    )
)
SKIP = 7
"""Over a longer run of unchanged cells, it takes fewer bytes to move the cursor than to send them again."""


def in_ascii(cells: Cells) -> Cells:
    """Cell for cell, so that nothing shifts."""
    codes = cells & CODE
    odd = (codes > 126) | (codes == 0)
    found, places = np.unique(codes[odd], return_inverse=True)
    plain = cells.copy()
    plain[odd] = (
        cells[odd] >> INK << INK | np.array([ord(_stand_in(chr(c))) for c in found.tolist()], np.uint32)[places]
    )
    return plain


@cache
def _stand_in(character: str) -> str:
    if "\u2800" <= character <= "\u28ff":
        return "."
    bare = unicodedata.normalize("NFKD", character)[0]
    return ASCII.get(character, bare if " " <= bare <= "~" else "?")


def strip(row: Cells, look: Look) -> Strip:
    inks, by_ink = row >> INK, styles(look)
    cuts = [0, *(np.flatnonzero(inks[1:] != inks[:-1]) + 1).tolist(), len(row)]
    text = (row & CODE).tobytes().decode("utf-32-le")
    spans = pairwise(cuts)
    return Strip([Segment(text[a:b].replace("\0", ""), by_ink[inks[a]]) for a, b in spans if a < b], len(row))


@cache
def _switches(look: Look) -> list[str]:
    """The escape code that starts each ink, whatever came before."""
    system = ColorSystem.EIGHT_BIT if look.colours == 256 else ColorSystem.STANDARD
    starts = (style.render("|", color_system=system).partition("|")[0] for style in styles(look))
    return [start.replace("[", "[0;") or "\x1b[0m" for start in starts]


def changes(old: Cells, new: Cells, look: Look) -> str:
    """Escape codes and text that change only the cells that differ."""
    changed = old != new
    changed[:, :-1] |= changed[:, 1:] & ((old[:, :-1] | new[:, :-1]) & WIDE != 0)
    places = np.flatnonzero(changed)
    if not len(places):
        return ""
    columns = new.shape[1]
    breaks = np.flatnonzero((np.diff(places) > SKIP) | (np.diff(places // columns) != 0))
    starts, ends = places[np.r_[0, breaks + 1]].tolist(), (places[np.r_[breaks, -1]] + 1).tolist()

    flat, switches, out = new.ravel(), _switches(look), []
    current, cursor_row, cursor_end = -1, -1, 0
    for start, end in zip(starts, ends, strict=True):
        row, column = divmod(start, columns)
        out.append(f"\x1b[{start - cursor_end}C" if row == cursor_row else f"\x1b[{row + 1};{column + 1}H")
        cursor_row, cursor_end = row, end + bool(flat[end - 1] & WIDE)
        for cell in flat[start:end].tolist():
            code, ink = cell & CODE, cell >> INK
            # A space looks the same in every ink that is not reversed.
            if ink != current and (code != SPACE or current < 0 or Ink.CHOSEN in (ink, current)):
                out.append(switches[current := ink])
            if code:
                out.append(chr(code))
    return "".join(out) + "\x1b[0m"
