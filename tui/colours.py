"""Every colour that is drawn, on the screen or in a figure. Each has one meaning, and only repeats what a shape says.

Blue and orange, the first two classes, are safe for colour-blind eyes. Text keeps to the terminal's 256 colours.
"""

from enum import IntEnum
from typing import NamedTuple


class Ink(IntEnum):
    """What a piece of text is for."""

    PLAIN = 0
    STRONG = 1
    FAINT = 2
    GHOST = 3
    """What was: the line before an update, or a pinned run."""
    FOCUS = 4
    """What to act on: a key, or the point in hand."""
    BAD = 5
    """Wrong guesses, and trouble."""
    HELD = 6
    """Held-out rows."""
    CHOSEN = 7
    # A class, and whatever speaks for it. Grey is for all the other classes together.
    BLUE = 8
    ORANGE = 9
    GREEN = 10
    VIOLET = 11
    TAN = 12
    GREY = 13
    # A wrong point is a solid block of its class's colour.
    BLUE_BLOCK = 14
    ORANGE_BLOCK = 15
    GREEN_BLOCK = 16
    VIOLET_BLOCK = 17
    TAN_BLOCK = 18
    GREY_BLOCK = 19


CLASS_INKS = (Ink.BLUE, Ink.ORANGE, Ink.GREEN, Ink.VIOLET, Ink.TAN)
HUES = (*CLASS_INKS, Ink.GREY)
BLOCK = Ink.BLUE_BLOCK - Ink.BLUE
"""Add this to a class's ink for its block."""
SOLID = (Ink.CHOSEN, *(hue + BLOCK for hue in HUES))
"""These are in reverse video, which shows even where there is no colour."""


class Colour(NamedTuple):
    auto: str
    """On the terminal's own background, whatever that is."""
    dark: str
    light: str
    basic: str
    """For a terminal of 16 colours, or none."""


OWN = "ansi_default"
PAPER = Colour(OWN, "#121212", "#ffffff", OWN)
ON_FOCUS = Colour("#000000", "#000000", "#ffffff", OWN)
COLOURS = {
    Ink.PLAIN: Colour(OWN, "#dadada", "#1c1c1c", OWN),
    Ink.STRONG: Colour(OWN, "#ffffff", "#000000", OWN),
    Ink.FAINT: Colour("#808080", "#8a8a8a", "#6c6c6c", OWN),
    Ink.GHOST: Colour("#949494", "#b2b2b2", "#585858", OWN),
    Ink.FOCUS: Colour("#00afaf", "#5fd7d7", "#008787", "ansi_magenta"),
    Ink.BAD: Colour("#ff5f87", "#ff5f87", "#d7005f", "ansi_red"),
    Ink.HELD: Colour("#afaf00", "#d7d75f", "#878700", OWN),
    Ink.BLUE: Colour("#0087ff", "#5fafff", "#005fd7", "ansi_cyan"),
    Ink.ORANGE: Colour("#d78700", "#ffaf5f", "#af5f00", "ansi_yellow"),
    Ink.GREEN: Colour("#00af5f", "#5fd787", "#008700", "ansi_green"),
    Ink.VIOLET: Colour("#af5fff", "#d787ff", "#8700af", "ansi_bright_blue"),
    Ink.TAN: Colour("#af8787", "#d7afaf", "#875f5f", OWN),
    Ink.GREY: Colour("#808080", "#a8a8a8", "#626262", OWN),
}


def colour_of(ink: Ink) -> Colour:
    if ink - BLOCK in HUES:
        return COLOURS[Ink(ink - BLOCK)]
    return COLOURS[Ink.STRONG if ink == Ink.CHOSEN else ink]


# A shade is a class's colour as a background, at one of a few levels. Shade 0 is no background.

LEVELS, REGION_LEVEL = 7, 2
STRENGTHS = (0.07, 0.13, 0.2, 0.29, 0.48, 0.72, 1.0)
"""How far each level is from the paper to the colour."""
SHADES_IN_256 = {
    # These have no pale or dim colours to mix, so the levels are picked by eye, for dark paper and for light.
    Ink.BLUE: ("121212 00005f 00005f 000087 005faf 0087d7 5fafff", "ffffff d7d7ff d7d7ff afd7ff 87afff 5f87ff 005fd7"),
    Ink.ORANGE: (
        "1c1c1c 262626 303030 3a3a3a 875f00 d78700 ffaf5f",
        "ffffff ffffd7 ffffd7 ffd7af ffaf5f d78700 af5f00",
    ),
    Ink.GREEN: ("121212 005f00 005f00 005f00 008700 00af5f 5fd787", "ffffff d7ffd7 d7ffd7 afffaf 87d787 5faf5f 008700"),
    Ink.VIOLET: (
        "121212 5f005f 5f005f 5f005f 875faf af5fd7 d787ff",
        "ffffff ffd7ff ffd7ff ffafff d787ff af5fd7 8700af",
    ),
    Ink.TAN: ("121212 5f0000 5f0000 5f0000 875f5f af8787 d7afaf", "ffffff ffd7d7 ffd7d7 ffafaf d7afaf af8787 875f5f"),
    Ink.GREY: ("1c1c1c 262626 3a3a3a 4e4e4e 6c6c6c 8a8a8a a8a8a8", "eeeeee e4e4e4 dadada c6c6c6 a8a8a8 8a8a8a 626262"),
}


def shade_of(hue: Ink, level: int = REGION_LEVEL) -> int:
    return 1 + HUES.index(hue) * LEVELS + level


NEUTRAL = shade_of(Ink.GREY, 0)
PAINT = 32
"""Add this to a shade for an ink of its colour."""


def shade_colour(shade: int, light: bool, true_colour: bool = True) -> str:
    place, level = divmod(shade - 1, LEVELS)
    hue = HUES[place]
    if not true_colour:
        return "#" + SHADES_IN_256[hue][light].split()[level]
    paper, colour = (PAPER.light, COLOURS[hue].light) if light else (PAPER.dark, COLOURS[hue].dark)
    strength = STRENGTHS[level]
    pairs = zip(bytes.fromhex(paper[1:]), bytes.fromhex(colour[1:]), strict=True)
    return "#" + bytes(round(start + (end - start) * strength) for start, end in pairs).hex()
