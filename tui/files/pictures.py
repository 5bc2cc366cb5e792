"""The screen as a file: plain text, or an SVG picture."""

import io
import re
from collections.abc import Iterable, Sequence

from rich.color import Color
from rich.console import Console
from rich.segment import Segment, Segments
from rich.terminal_theme import SVG_EXPORT_THEME, TerminalTheme

from perceptron_tui.tui import PROGRAM
from perceptron_tui.tui.colours import COLOURS, PAPER, Ink

Screen = Sequence[Iterable[Segment]]
PIECES = re.compile("[\u2800-\u28ff]| +|[^\u2800-\u28ff]+")
"""Viewers drop leading spaces and give braille a width of its own, so each of those is placed by itself."""


def as_text(screen: Screen) -> str:
    return "".join("".join(segment.text for segment in line).rstrip() + "\n" for line in screen)


def as_svg(screen: Screen, light: bool = False) -> str:
    palette = "light" if light else "dark"
    paper, plain = (Color.parse(getattr(colour, palette)).get_truecolor() for colour in (PAPER, COLOURS[Ink.PLAIN]))
    theme = TerminalTheme(paper, plain, [SVG_EXPORT_THEME.ansi_colors[number] for number in range(8)])
    width = sum(segment.cell_length for segment in screen[0])
    console = Console(file=io.StringIO(), record=True, width=width, height=len(screen), color_system="truecolor")
    for line in screen:
        pieces = [Segment(piece, segment.style) for segment in line for piece in PIECES.findall(segment.text)]
        console.print(Segments([*pieces, Segment.line()]), end="")
    # Rich links to a web font; without it the picture needs no network.
    return re.sub(r"@font-face\s*\{.*?\}", "", console.export_svg(title=PROGRAM, theme=theme), count=2, flags=re.S)
