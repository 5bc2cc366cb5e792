"""Every colour on the screen, as Textual's themes. `app.tcss` uses the same names.

Colour only repeats what shapes say, and blue and orange are safe for colour-blind eyes. Each colour is one of the
terminal's 256, since SSH seldom tells of more.
"""

from functools import cache

from textual.style import Style
from textual.theme import Theme

from perceptron_tui.tui.text import Ink

OWN = "ansi_default"
PALETTES = ("auto", "dark", "light", "basic")
"""On the terminal's own background, whatever that is; on dark; on light; and for a terminal of 16 colours or none."""
COLOURS = {
    "paper": (OWN, "#121212", "#ffffff", OWN),
    "plain": (OWN, "#dadada", "#1c1c1c", OWN),
    "strong": (OWN, "#ffffff", "#000000", OWN),
    "faint": ("#808080", "#8a8a8a", "#6c6c6c", OWN),
    "focus": ("#00afaf", "#5fd7d7", "#008787", "ansi_cyan"),
    "on-focus": ("#000000", "#000000", "#ffffff", OWN),
    "positive": ("#0087ff", "#5fafff", "#005fd7", "ansi_cyan"),
    "negative": ("#d75f00", "#ffaf5f", "#af5f00", "ansi_yellow"),
    "positive-wrong": ("#00afff", "#87ffff", "#0000d7", "ansi_cyan"),
    "negative-wrong": ("#ff5f00", "#ff5f00", "#d70000", "ansi_red"),
    "side": ("#5f5f87", "#5f5f87", "#afafd7", "ansi_cyan"),
    "learned": ("#d75fd7", "#ff87ff", "#af00af", "ansi_magenta"),
    "ghost": ("#8787af", "#afafd7", "#5f5f87", "ansi_green"),
    "good": ("#00af5f", "#5fd787", "#008700", "ansi_green"),
    "bad": ("#ff5f00", "#ff875f", "#d70000", "ansi_red"),
}
INKS = {
    Ink.PLAIN: "$plain",
    Ink.STRONG: "bold $strong",
    Ink.FAINT: "$faint",
    Ink.FOCUS: "bold $focus",
    Ink.POSITIVE: "$positive",
    Ink.NEGATIVE: "$negative",
    Ink.POSITIVE_WRONG: "bold $positive-wrong",
    Ink.NEGATIVE_WRONG: "bold $negative-wrong",
    Ink.SIDE: "$side",
    Ink.LEARNED: "bold $learned",
    Ink.GHOST: "$ghost",
    Ink.GOOD: "bold $good",
    Ink.BAD: "bold $bad",
    Ink.CHOSEN: "reverse bold $strong",
}


def _theme(name: str) -> Theme:
    colours = {colour: values[PALETTES.index(name)] for colour, values in COLOURS.items()}
    paper, plain = colours["paper"], colours["plain"]
    return Theme(
        name,
        primary=colours["focus"],
        foreground=plain,
        background=paper,
        dark=name != "light",
        ansi=True,
        variables=colours | {"ansi-background": paper, "ansi-foreground": plain},
    )


THEMES = {name: _theme(name) for name in PALETTES}


@cache
def style_of(theme: str, ink: Ink, action: str = "") -> Style:
    style = Style.parse(f"{INKS[ink]} on $paper", THEMES[theme].variables)
    return style + Style.from_meta({"@click": action}) if action else style
