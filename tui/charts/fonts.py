"""Fonts for the letters that matplotlib's own font lacks, such as Chinese ones."""

import contextlib
import logging

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

OWN_FAMILY = "DejaVu Sans"


def make_legible(figure: Figure) -> None:
    """Use installed fonts for such letters. One that no font has is written as its number, such as U+732B."""
    texts = figure.findobj(Text)
    missing = {letter for text in texts for letter in text.get_text()} - {"\n"}
    missing -= _letters_in(font_manager.findfont(OWN_FAMILY), missing)
    if not missing:
        return
    logging.getLogger(font_manager.__name__).setLevel(logging.ERROR)  # it would remark on a font that has no bold
    families = [OWN_FAMILY]
    for family, path in _installed_fonts().items():
        if missing and (found := _letters_in(path, missing)):
            families.append(family)
            missing -= found
    numbered = {ord(letter): f"[U+{ord(letter):04X}]" for letter in missing}
    for axes in figure.axes:
        for axis in axes.xaxis, axes.yaxis:  # a tick's label is made afresh for each drawing
            labels = [label.get_text() for label in axis.get_ticklabels()]
            if missing.intersection("".join(labels)):
                axis.set_ticklabels([label.translate(numbered) for label in labels])
    for text in texts:
        text.set(text=text.get_text().translate(numbered), fontfamily=families)


def _installed_fonts() -> dict[str, str]:
    """A file for each family. They are looked up afresh, since matplotlib's list lacks any that are newer than it."""
    fonts = {}
    for path in sorted(font_manager.findSystemFonts()):
        with contextlib.suppress(OSError, RuntimeError):  # one that matplotlib cannot draw, such as coloured emoji
            font_manager.fontManager.addfont(path)
            font = font_manager.ttfFontProperty(font_manager.get_font(path))
            if font.style == "normal" and "lastresort" not in font.name.lower().replace(" ", ""):  # that is all boxes
                fonts[font.name] = path
    return fonts


def _letters_in(path: str, letters: set[str]) -> set[str]:
    font = font_manager.get_font(path)
    return {letter for letter in letters if font.get_char_index(ord(letter))}
