"""What the user says about a file and its columns, over what would be guessed."""

import codecs
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from perceptron_tui.model.errors import InputError

SEPARATOR_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "pipe": "|"}


class About(NamedTuple):
    metavar: str
    help: str
    values: tuple[str, ...] = ()
    """All that it may be, besides empty."""


def _choice(metavar: str, help: str) -> Any:
    return field(default="", metadata={"about": About(metavar, help)})


def _one_of(values: tuple[str, ...], help: str) -> Any:
    return field(default="", metadata={"about": About("|".join(values), help, values)})


@dataclass(frozen=True)
class Choices:
    """Each is text as typed, and empty for "decide for me". Columns go by name, or by number from 1."""

    label: str = _choice("COLUMN", "the column that holds the class")
    columns: str = _choice("LIST", "use only these columns as inputs")
    ignore: str = _choice("LIST", "leave these columns out")
    positive: str = _choice("CLASS", "the positive class; alone: against the rest")
    negative: str = _choice("CLASS", "the negative class")
    missing: str = _one_of(("skip", "fill"), "skip the rows with gaps, or fill the gaps")
    spellings: str = _one_of(("merge", "keep"), "whether Yes and yes. are one value")
    header: str = _one_of(("yes", "no"), "whether the first row names the columns")
    separator: str = _choice("CHARACTER", f"between the cells: one character, or {', '.join(SEPARATOR_NAMES)}")
    encoding: str = _choice("NAME", "of the text, such as utf-8 or cp1250")
    comments: str = _one_of(("skip", "keep"), "whether lines that start with # or % are comments or rows")
    sheet: str = _choice("NAME", "the sheet of a workbook, by name or by number from 1")
    labels: str = _choice("FILE", "the labels are in this file, one for each row")

    def __post_init__(self) -> None:
        for name, text in self.given().items():
            allowed = CHOICES[name].values
            if not isinstance(text, str) or (allowed and text not in allowed):
                raise InputError(f"{name} must be {' or '.join(allowed) or 'text'}, not {text!r}")
        if len(self.separator_character.encode()) > 1 or self.separator_character in ('"', "\n", "\r"):
            raise InputError(f"separator must be one plain character, or {', '.join(SEPARATOR_NAMES)}")
        if self.encoding:
            try:
                b"x".decode(codecs.lookup(self.encoding).name, errors="replace")
            except (LookupError, ValueError):
                raise InputError(f"encoding {self.encoding!r} is not known; try utf-8, cp1252 or utf-16") from None

    @property
    def separator_character(self) -> str:
        return SEPARATOR_NAMES.get(self.separator.lower(), self.separator.replace("\\t", "\t"))

    def given(self) -> dict[str, str]:
        return {name: getattr(self, name) for name in CHOICES if getattr(self, name) != ""}

    @classmethod
    def from_texts(cls, texts: dict[str, Any]) -> "Choices":
        return cls(**texts)

    def for_further_rows(self) -> "Choices":
        """Those that say how such a file is written, and so hold for test rows and rows to predict."""
        return Choices(**{name: getattr(self, name) for name in WRITING})


CHOICES: dict[str, About] = {each.name: each.metadata["about"] for each in fields(Choices) if each.metadata}
WRITING = ("header", "separator", "encoding", "comments", "sheet")
