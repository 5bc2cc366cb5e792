"""Every colour on the screen. Colour only repeats what shapes say; blue and orange are safe for colour-blind eyes."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from rich.style import Style


class Ink(IntEnum):
    PLAIN = 0
    STRONG = 1
    FAINT = 2
    FOCUS = 3
    POSITIVE = 4
    NEGATIVE = 5
    POSITIVE_WRONG = 6
    NEGATIVE_WRONG = 7
    SIDE = 8
    LEARNED = 9
    GHOST = 10
    GOOD = 11
    BAD = 12
    CHOSEN = 13


# attributes; then the colour on an unknown background, on dark, on light (all of 256), and of 16
INKS: dict[Ink, tuple[str, int | None, int | None, int | None, int | None]] = {
    Ink.PLAIN: ("", None, 253, 234, None),
    Ink.STRONG: ("bold", None, 231, 16, None),
    Ink.FAINT: ("", 244, 245, 242, None),
    Ink.FOCUS: ("bold", 37, 80, 30, 6),
    Ink.POSITIVE: ("", 33, 75, 26, 6),
    Ink.NEGATIVE: ("", 166, 215, 130, 3),
    Ink.POSITIVE_WRONG: ("bold", 39, 123, 20, 6),
    Ink.NEGATIVE_WRONG: ("bold", 202, 202, 160, 1),
    Ink.SIDE: ("", 60, 60, 146, 6),
    Ink.LEARNED: ("bold", 170, 213, 127, 5),
    Ink.GHOST: ("", 103, 146, 60, 2),
    Ink.GOOD: ("bold", 35, 78, 28, 2),
    Ink.BAD: ("bold", 202, 209, 160, 1),
    Ink.CHOSEN: ("reverse bold", None, 231, 16, None),
}
PAPER = {"dark": 233, "light": 231}


@dataclass(frozen=True)
class Look:
    theme: str = "auto"
    colours: int = 256
    """256, 16 or 0."""
    ascii: bool = False


@cache
def styles(look: Look) -> tuple[Style, ...]:
    """By ink. With 16 colours or none, the terminal's own background stays."""
    found = []
    for attributes, auto, dark, light, basic in INKS.values():
        colour = {256: {"auto": auto, "dark": dark, "light": light}[look.theme], 16: basic, 0: None}[look.colours]
        words = [attributes, "" if colour is None else f"color({colour})"]
        if look.colours == 256 and look.theme in PAPER:
            words.append(f"on color({PAPER[look.theme]})")
        found.append(Style.parse(" ".join(words).strip() or "none"))
    return tuple(found)
