"""The colours as Textual's themes and styles. `app.tcss` uses the same names."""

from functools import cache

from textual.color import Color
from textual.style import Style
from textual.theme import Theme

from perceptron_tui.tui.colours import COLOURS, ON_FOCUS, PAINT, PAPER, SOLID, Colour, Ink, colour_of, shade_colour

IN_256 = "-256"
"""Ends the name of a theme whose shades keep to 256 colours."""
NAMED = {"paper": PAPER, "on-focus": ON_FOCUS} | {ink.name.lower(): colour for ink, colour in COLOURS.items()}
BOLD = (Ink.STRONG, Ink.FOCUS, Ink.BAD)


def _theme(name: str) -> Theme:
    palette = name.removesuffix(IN_256)
    colours = {word: getattr(colour, palette) for word, colour in NAMED.items()}
    paper, plain = colours["paper"], colours["plain"]
    return Theme(
        name,
        primary=colours["focus"],
        foreground=plain,
        background=paper,
        dark=palette != "light",
        ansi=True,
        variables=colours | {"ansi-background": paper, "ansi-foreground": plain},
    )


THEMES = {name: _theme(name) for palette in Colour._fields for name in (palette, palette + IN_256)}


def theme_for(palette: str, colours: int) -> str:
    """The theme's name on a terminal with so many colours."""
    if colours < 256:
        return "basic"
    return palette + IN_256 if colours == 256 else palette


@cache
def style_of(theme: str, ink: Ink, action: str = "", shade: int = 0) -> Style:
    palette = theme.removesuffix(IN_256)
    light = not THEMES[theme].dark
    paper = getattr(PAPER, palette)
    if shade:  # the terminal's own background is unknown, so on a shade `auto` is as `dark`
        palette = "light" if light else "dark"
        paper = shade_colour(shade, light, true_colour=not theme.endswith(IN_256))
    if ink > PAINT:
        colour = shade_colour(ink - PAINT, light, true_colour=not theme.endswith(IN_256))
        return Style(background=Color.parse(paper), foreground=Color.parse(colour))
    is_solid = ink in SOLID
    style = Style(
        background=Color.parse(paper),
        foreground=Color.parse(getattr(colour_of(ink), palette)),
        bold=is_solid or (ink in BOLD and not shade),
        reverse=is_solid,
    )
    return style + Style.from_meta({"@click": action}) if action else style
