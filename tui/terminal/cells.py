"""The cell diff: it keeps what the terminal shows and what it should show, and sends only the cells that differ.

Textual itself sends each refreshed row of a widget from its left edge, which takes over ten times the bytes.
"""

import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from rich.cells import cell_len, get_character_cell_size
from rich.color import Color, ColorSystem
from rich.style import Style
from textual.geometry import Size
from textual.strip import Strip

from perceptron_tui.model.words import printable
from perceptron_tui.tui.terminal.capabilities import Capabilities

ASCII_FOR = {
    "-": "─━−",
    "|": "│·",
    "+": "╭╮╰╯┌┐└┘├┤┬┴┼±",
    "*": "×•",
    "o": "°",
    ">": "→▸",
    "<": "←≤◂",
    "^": "↑▲▴",
    "v": "↓▼▾",
    "~": "…≈",
    "#": "█▅▆▇■",
    "/": "╱↗↙",
    "\\": "╲↖↘",
    ".": "░",
    ":": "▒",
    "%": "▓",
    "=": "▃▄▖▗",
    "_": "▁▂",
    "e": "ö",
    "E": "Ö",
    "k": "ẍ",
    "K": "Ẍ",
    "S": "Σ",
    "2": "²",
}
STAND_INS = {character: plain for plain, characters in ASCII_FOR.items() for character in characters}
ATTRIBUTES = {"bold": "1", "dim": "2", "italic": "3", "underline": "4", "reverse": "7", "strike": "9"}
ATTRIBUTE_OFF = {"1": "22", "2": "22", "3": "23", "4": "24", "7": "27", "9": "29"}
RESET = "\x1b[0m"
DEFAULT_FOREGROUND, DEFAULT_BACKGROUND = "39", "49"
SHOW_ON_SPACE = {"4", "7", "9"}


class Pen(NamedTuple):
    """A style, as the numbers of its escape code."""

    attributes: tuple[str, ...] = ()
    foreground: str = DEFAULT_FOREGROUND
    background: str = DEFAULT_BACKGROUND
    paper: str = ""
    """As much of that as shows on a space."""


class Row(NamedTuple):
    """A wide character is followed by an empty string."""

    characters: list[str]
    pens: list[Pen]


PLAIN, UNKNOWN = Pen(), Pen(("unknown",), paper="unknown")


class CellDiff:
    def __init__(self, capabilities: Capabilities) -> None:
        self._colours, self._ascii = capabilities.colours, capabilities.ascii
        self._size = Size(0, 0)
        self._wanted: list[Row] = []
        self._shown: list[Row] = []

    def resize(self, size: Size) -> None:
        if size != self._size:
            self._size = size
            self._wanted = self._blank(PLAIN)
            self.forget()

    def forget(self) -> None:
        """The terminal may show anything, so all of it is sent next time."""
        self._shown = self._blank(UNKNOWN)

    def _blank(self, pen: Pen) -> list[Row]:
        width, height = self._size
        return [Row([" "] * width, [pen] * width) for _ in range(height)]

    def put(self, x: int, y: int, strip: Strip) -> None:
        if y >= self._size.height:
            return
        characters: list[str] = []
        pens: list[Pen] = []
        for text, style, _ in strip:
            cells = text if text.isascii() and text.isprintable() else _cells(text, self._ascii)
            characters += cells
            pens += [_pen(style, self._colours)] * len(cells)
        count = max(min(len(characters), self._size.width - x), 0)
        self._wanted[y].characters[x : x + count] = characters[:count]
        self._wanted[y].pens[x : x + count] = pens[:count]

    def changes(self) -> str:
        """Escape codes and text that bring the terminal up to date. They are taken to be sent."""
        out: list[str] = []
        held = UNKNOWN
        for y, (old, new) in enumerate(zip(self._shown, self._wanted, strict=True)):
            if old == new:
                continue
            cursor = -1
            for x in _differences(old, new):
                character, pen = new.characters[x], new.pens[x]
                if cursor < 0:
                    out.append(f"\x1b[{y + 1};{x + 1}H")
                elif x > cursor:
                    out.append(f"\x1b[{x - cursor}C")
                if character == " " and pen.paper != held.paper and held is not UNKNOWN:
                    pen = _for_a_space(held, pen)
                if pen != held and (character != " " or pen.paper != held.paper):
                    out.append(_change(held, pen))
                    held = pen
                out.append(character)
                cursor = x + 2 if new.characters[x + 1 : x + 2] == [""] else x + 1
            self._shown[y] = Row(new.characters.copy(), new.pens.copy())
        return "".join(out) + RESET if out else ""


def _differences(old: Row, new: Row) -> list[int]:
    """The columns where the eye would see one."""
    return [
        x
        for x, (was, had, character, pen) in enumerate(zip(*old, *new, strict=True))
        if (character != was or (pen is not had and (character != " " or pen.paper != had.paper))) and character
    ]


@lru_cache(maxsize=4096)
def _cells(text: str, ascii: bool) -> tuple[str, ...]:
    """A string for each cell that the text takes. Nothing in them can steer the terminal."""
    cells: list[str] = []
    for character in text:
        width = get_character_cell_size(character)
        if width:
            first = _in_ascii(character) if ascii else printable(character)
            cells += [first] if width == 1 else [first, "?" if ascii else ""]
        elif cells and not ascii and unicodedata.category(character).startswith("M"):  # an accent, or the like
            cells[-1 if cells[-1] else -2] += character
    count = cell_len(text)  # where several characters make one sign, the layout counted fewer cells
    return (*cells, *" " * (count - len(cells)))[:count]


def _in_ascii(character: str) -> str:
    if "\u2800" <= character <= "\u28ff":  # braille
        return "."
    bare = unicodedata.normalize("NFKD", character)[0]
    return STAND_INS.get(character, bare if " " <= bare <= "~" else "?")


@lru_cache(maxsize=4096)
def _pen(style: Style | None, colours: int) -> Pen:
    if not style:
        return PLAIN
    painted = style.bgcolor if style.bgcolor and not style.bgcolor.is_default else None
    if painted and colours < 256:  # there the terminal's background stays, and reverse video marks what was painted
        style = style + Style(reverse=not style.reverse)
        painted = None
    attributes = tuple(code for name, code in ATTRIBUTES.items() if getattr(style, name))
    foreground, background = DEFAULT_FOREGROUND, DEFAULT_BACKGROUND
    if colours and style.color and not style.color.is_default:
        foreground = ";".join(_within(style.color, colours).get_ansi_codes())
    if painted:
        background = ";".join(_within(painted, colours).get_ansi_codes(foreground=False))
    paper = background if painted else ""
    if SHOW_ON_SPACE.intersection(attributes):
        paper = ";".join([*attributes, foreground, background])
    return _shared(Pen(attributes, foreground, background, paper))


def _within(colour: Color, colours: int) -> Color:
    """True colour only where it is needed, since its codes are longer."""
    nearest = colour.downgrade(ColorSystem.EIGHT_BIT if colours >= 256 else ColorSystem.STANDARD)
    return nearest if colours <= 256 or nearest.get_truecolor() == colour.get_truecolor() else colour


@lru_cache(maxsize=1024)
def _for_a_space(held: Pen, wanted: Pen) -> Pen:
    """Only the background need change, unless an attribute would show."""
    if SHOW_ON_SPACE.intersection(held.attributes + wanted.attributes):
        return wanted
    return _shared(held._replace(background=wanted.background, paper=wanted.paper))


@lru_cache(maxsize=4096)
def _change(old: Pen, new: Pen) -> str:
    """The shorter escape code from one pen to another: what differs, or all of it from a clean start."""

    def differences(start: Pen) -> list[str]:
        codes = [ATTRIBUTE_OFF[code] for code in start.attributes if code not in new.attributes]
        codes += [code for code in new.attributes if code not in start.attributes or "22" in codes]
        return codes + [colour for colour, was in zip(new[1:3], start[1:3], strict=True) if colour != was]

    ways = [["0", *differences(PLAIN)]]
    if old is not UNKNOWN:
        ways.append(differences(old))
    return f"\x1b[{min(map(';'.join, ways), key=len)}m"


@cache
def _shared(pen: Pen) -> Pen:
    """One object for equal pens, so that they can be compared by identity."""
    return PLAIN if pen == PLAIN else pen
