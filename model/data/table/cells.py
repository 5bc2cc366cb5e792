"""What the text of one cell means: nothing, a number or a word."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from perceptron_tui.model.words import printable

MISSING = frozenset(
    {"", "?", "na", "n/a", "n.a.", "<na>", "nan", "null", "\\n"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)
NO_NUMBER = frozenset({"-", "--", "–", "—", ".", "none"})
"""Missing among numbers, but values like any other among words."""
LABEL_NAMES = frozenset({"label", "class", "target", "species", "diagnosis", "outcome"})
"""A column of such a name is the label, wherever it stands."""
LIKELY_LABEL_NAMES = frozenset(
    {
        "y",
        "t",
        "out",
        "output",
        "result",
        "kind",
        "type",
        "category",
        "group",
        "decision",
        "answer",
        "labels",
        "targets",
    }
)

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_OWED = re.compile(r"\((.+)\)|(.+)-")
"""Negative numbers as accountants write them."""
_GAPS = " '’\u00a0\u202f"
_DECORATION = str.maketrans("−", "-", "$€£¥")
_UNGROUP = {".": str.maketrans("", "", "," + _GAPS), ",": str.maketrans(",", ".", "." + _GAPS)}
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(([0-9]+|[1-9][0-9]{{0,2}}([{group}{_GAPS}][0-9]{{3}})+)([{mark}][0-9]*)?|[{mark}][0-9]+)(e[+-]?[0-9]+)?"
        r"|[+-]?inf(inity)?",
        re.IGNORECASE,
    )
    for mark, group in (".,", ",.")
}


def clean(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would obey."""
    uncoloured = _COLOUR.sub("", unicodedata.normalize("NFC", text))
    return " ".join(printable(uncoloured, " ").split())


def fold(text: str) -> str:
    """What all spellings of one value have in common: `Yes` and `yes.`, or `1`, `1.0` and `+1`."""
    if (value := number(text)) is not None:
        return spell(value)
    word = unicodedata.normalize("NFKC", clean(text)).casefold().replace(" ", "")
    return word.removesuffix(".") or word


def fold_name(name: str) -> str:
    """Likewise for the name of a column, where `Petal length` is also `petal_length`."""
    return re.sub(r"[_.-]", "", fold(name)) or name


def names_a_label(name: str) -> bool:
    return fold_name(name) in LABEL_NAMES | LIKELY_LABEL_NAMES


def spell(value: float) -> str:
    return repr(value + 0.0).removesuffix(".0")


def is_missing(text: str) -> bool:
    return text.strip().lower() in MISSING


def number(text: str, mark: str = ".") -> float | None:
    """The value of a number written with this decimal mark, perhaps with thousands, a currency or a percent sign."""
    text = text.translate(_DECORATION).strip()
    if text[-1:] in (")", "-") and (owed := _OWED.fullmatch(text)):
        text = "-" + (owed[1] or owed[2])
    digits = text.removesuffix("%").rstrip()
    if not _NUMBER[mark].fullmatch(digits):
        return None
    return float(digits.translate(_UNGROUP[mark])) / (1 if digits == text else 100)


def is_number(text: str) -> bool:
    return number(text) is not None or number(text, ",") is not None


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks that these cells prove. `1,5` proves the comma; `1,500` and `15` prove nothing."""
    readings = {(number(text) is None, number(text, ",") is None) for text in texts if "," in text or "." in text}
    return {mark for mark, proof in ((".", (False, True)), (",", (True, False))) if proof in readings}


def shortened(text: str) -> str:
    text = clean(text)
    return text if len(text) <= 40 else text[:39] + "…"


def listed(texts: Sequence[str], most: int = 20) -> str:
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(map(shortened, texts[:most])) + more
