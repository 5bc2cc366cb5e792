"""A column's cells, read as numbers or as a few values."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.data.table.arrays import Cells, Indices, Mask, from_texts, in_one_piece, scalar, to_numpy
from perceptron_tui.model.data.table.cells import MISSING, NO_NUMBER, clean, decimal_marks, fold, number, spell
from perceptron_tui.model.data.table.table import Table
from perceptron_tui.model.limits import MAX_VALUE
from perceptron_tui.model.progress import Progress, unwatched

FEW = 20
"""The most values of a column that is guessed to be the label, or turned into 0/1 inputs."""
NUMBER, EMPTY, DASH, WORD, UNSURE = range(5)
"""Kinds of cell. A dash is missing among numbers only; an unsure one, such as 1,234, has two values."""
_PIECE = 1 << 16
_COMMON_GAPS = from_texts(["", "?", "NA", "N/A"])
_NAN, _WORD = scalar("nan"), scalar("word")
_NAME_OR_TIME = r"^[A-Za-z].*([0-9]| \w)|[0-9][:/-][0-9]|[A-Za-z]{9}"
"""Surely a word. Such cells tend to be all different, and would each be looked at in Python."""
_RANGE = re.compile(
    r"([<>]=?|[≤≥]|over|under|above|below|(more|less) than) ?\d+"
    r"|\d+ ?(\+|plus|(or |and )?(more|less|fewer|over|above|up)|(-|–|to) ?\d+)",
    re.IGNORECASE,
)
_ANSWERS = frozenset({"y", "n", "no", "ja", "si", "ok", "t", "f", "m", "w"})
"""Short values that people type in either letter case."""


@dataclass(frozen=True, eq=False)
class Column:
    table: Table
    index: int
    numbers: Floats
    """NaN where a cell is not a number."""
    kinds: NDArray[np.uint8]

    @property
    def name(self) -> str:
        return self.table.names[self.index]

    @cached_property
    def is_text(self) -> bool:
        """Whether its words are too many to be slips in a column of numbers."""
        if self.index in self.table.nominal or self.index in self.table.declared:
            return True
        if not self.kinds.any():
            return False
        settle, column = self.table.decisions.settle, f"column {self.index + 1}"
        return settle(f"{column} is words", self._is_mostly_words) or settle(f"{column} is categories", self._is_scale)

    def _is_mostly_words(self) -> bool:
        counts = np.bincount(self.kinds, minlength=5)
        words, numbers = int(counts[WORD]), int(counts[NUMBER] + counts[UNSURE])
        if words > numbers or not numbers:
            return True
        if words < 5 or 4 * words < numbers:
            return False
        distinct = pc.unique(self.table.columns[self.index])
        return len(distinct) <= FEW or len(distinct) - len(np.unique(self.numbers)) >= 5

    def _is_scale(self) -> bool:
        """A few whole numbers that repeat, beside words that belong with them: `0, 1, 2, 3+` or `2, 4, more`."""
        is_word = self.kinds == WORD
        if not is_word.any():
            return False
        numbers = np.unique(self.numbers[self.kinds == NUMBER])
        if len(numbers) >= FEW or not (abs(numbers) < 1e15).all() or (numbers % 1).any():
            return False
        texts, codes = distinct_cells(self.table.columns[self.index])
        words = {clean(texts[code]): count for code, count in Counter(codes[is_word].tolist()).items()}
        values = len(numbers) + len(words)
        if values > min(FEW, 2 * len(self.kinds) / 3):
            return False
        return all(_RANGE.fullmatch(word) or (count >= 3 and values <= FEW / 2) for word, count in words.items())

    @property
    def missing(self) -> Mask:
        missing: Mask = self.kinds == EMPTY
        return missing if self.is_text else missing | (self.kinds == DASH)

    def count_values(self, most: int) -> int:
        """How many values it has, or any count over `most` if it has more."""
        if self.is_text:
            cells = self.table.columns[self.index]
            many = any(len(pc.unique(part)) > 50 * most for part in (cells[:_PIECE], cells))
            return most + 1 if many else len(self.values[0])
        first = np.unique(self.numbers[:1000])
        return len(first) if len(first) > most + 1 else len(self.values[0])

    @cached_property
    def values(self) -> tuple[list[str], Indices]:
        """Its values in order, each in its commonest spelling, and every row's place among them, or -1."""
        if not self.is_text:
            found = np.unique(self.numbers)
            found = found[~np.isnan(found)]
            places = np.where(self.kinds == NUMBER, np.searchsorted(found, self.numbers), -1)
            return [spell(value) for value in found.tolist()], places.astype(np.int32)
        groups, texts, codes = self._spellings
        place_of = {text: place for place, group in enumerate(groups) for text in group}
        by_code = np.array([place_of.get(text, -1) for text in texts], np.int32)
        return [group[0] for group in groups], np.where(self.kinds == EMPTY, np.int32(-1), by_code[codes])

    @cached_property
    def _spellings(self) -> tuple[list[list[str]], list[str], Indices]:
        """For each value in order, its spellings with the commonest first; and the distinct cells with their rows."""
        raw, codes = distinct_cells(self.table.columns[self.index])
        texts = [clean(text) for text in raw]
        counts = Counter[str]()
        rows_with_each = np.bincount(codes[self.kinds != EMPTY], minlength=len(raw)).tolist()
        for text, count in zip(texts, rows_with_each, strict=True):
            if count and fold(text):
                counts[text] += count
        by_key: dict[str, list[str]] = {}
        for text, _ in counts.most_common():
            by_key.setdefault(fold(text), []).append(text)

        apart = set(
            self.table.decisions.settle(
                f"column {self.index + 1} keeps apart",
                lambda: [
                    key for key, group in by_key.items() if group[1:] and self._keeps_apart(key, len(by_key) == 1)
                ],
            )
        )
        if not self.table.spellings:
            name = f"column {self.index + 1} differs by case"
            apart.update(self.table.decisions.settle(name, _told_apart_by_case, by_key, counts))
        groups = []
        for key in sorted(by_key, key=self._sort_key(list(by_key))):
            groups += [[text] for text in sorted(by_key[key])] if key in apart else [by_key[key]]
        return groups, texts, codes

    def _sort_key(self, keys: list[str]) -> Callable[[str], Any]:
        if self.index in self.table.declared and all(number(key) is not None for key in keys):
            return number
        # A plus sign is the positive class, though it comes before the minus in the character set.
        return lambda key: (key == "+", key)

    def _keeps_apart(self, key: str, is_only_value: bool) -> bool:
        """Letter case is meant where it is all that tells values apart, and in genotypes such as AA, Aa and aa."""
        if self.table.spellings:
            return self.table.spellings == "keep"
        return self.index in self.table.declared or is_only_value or bool(re.fullmatch(r"([a-z])\1", key))

    @property
    def merged_spellings(self) -> list[list[str]]:
        return [group for group in self._spellings[0] if len(group) > 1] if self.is_text else []

    def check_numbers(self, advice: str = "") -> None:
        """Raise at the first cell that is neither missing nor a number that can be trained on. A word gets `advice`."""
        faults = np.flatnonzero((self.kinds >= WORD) | (np.abs(self.numbers) > MAX_VALUE))
        if len(faults):
            row = faults[0]
            problem = {
                WORD: f"is not a number{advice}",
                UNSURE: "may have a decimal mark or a thousands separator; write it as 1234 or 1.2340",
                NUMBER: f"is too large; the limit is {MAX_VALUE:g}",
            }[int(self.kinds[row])]
            raise self.table.fault(int(row), self.index, problem)


def _told_apart_by_case(by_key: dict[str, list[str]], counts: Counter[str]) -> list[str]:
    """The values whose second spelling is too common to be a slip, in a column of codes such as bIt, or a and A."""
    pairs = {key: group[:2] for key, group in by_key.items() if group[1:] and group[0].lower() == group[1].lower()}
    common = {key: pair for key, pair in pairs.items() if counts[pair[1]] >= max(2, counts[pair[0]] / 4)}
    are_short = all(len(key) <= 2 for key in by_key) and not by_key.keys() <= _ANSWERS
    has_inner_capital = any(
        text.isalnum() and text not in (text.lower(), text.upper(), text.capitalize(), text.title())
        for pair in common.values()
        for text in pair
    )
    return list(common) if are_short or has_inner_capital else []


def column_reader(table: Table, expected: int, progress: Progress = unwatched) -> Callable[[int], Column]:
    """Reads each column once, when it is first asked for. About `expected` of them will be."""
    read: dict[int, Column] = {}

    def column(index: int) -> Column:
        if index not in read and index in table.declared:
            read[index] = _declared_column(table, index)
        elif index not in read:
            numbers, kinds = np.empty(len(table)), np.empty(len(table), np.uint8)
            for start in range(0, len(table), _PIECE):
                progress(min((len(read) + start / len(table)) / expected, 1))
                rows = slice(start, start + _PIECE)
                numbers[rows], kinds[rows] = _read_piece(in_one_piece(table.columns[index][rows]), table.decimal)
            read[index] = Column(table, index, numbers, kinds)
        return read[index]

    return column


def _declared_column(table: Table, index: int) -> Column:
    """Only ? is missing, and a value that was not declared is an error."""
    texts, codes = distinct_cells(table.columns[index])
    names = [clean(text) for text in texts]
    allowed = {*table.declared[index], "?", ""}
    strangers = np.flatnonzero(np.array([name not in allowed for name in names], bool)[codes])
    if len(strangers):
        raise table.fault(int(strangers[0]), index, "is not among the values declared for it")
    kinds = np.array([EMPTY if name in ("?", "") else WORD for name in names], np.uint8)[codes]
    return Column(table, index, np.full(len(table), np.nan), kinds)


def distinct_cells(cells: Cells) -> tuple[list[str], Indices]:
    """The different texts, and which of them each cell is."""
    encoded = in_one_piece(cells).cast(pa.string()).dictionary_encode()
    return encoded.dictionary.to_pylist(), to_numpy(encoded.indices)


def _read_piece(cells: Cells, decimal: str) -> tuple[Floats, NDArray[np.uint8]]:
    if (plain := _plain_numbers(cells, decimal)) is not None:
        return plain, np.isnan(plain).view(np.uint8)
    texts, codes = distinct_cells(pc.if_else(pc.match_substring_regex(cells, _NAME_OR_TIME), _WORD, cells))
    marks = decimal_marks(texts) or set(decimal)
    numbers, kinds = zip(*(_read_cell(text, marks, decimal) for text in texts), strict=True)
    return np.array(numbers)[codes], np.array(kinds, np.uint8)[codes]


def _plain_numbers(cells: Cells, decimal: str) -> Floats | None:
    """The common case, all in Arrow: nothing but numbers with no thousands separators, and gaps."""
    if "," in decimal:
        if pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        cells = pc.replace_substring(cells, ",", ".")
    if (numbers := _cast(cells)) is not None:
        return numbers
    cells = pc.ascii_trim_whitespace(cells)
    return _cast(pc.if_else(pc.is_in(cells, _COMMON_GAPS), _NAN, cells))


def _cast(cells: Cells) -> Floats | None:
    try:
        if len(cells) > 1000:
            cells[:100].cast(pa.float64())  # Arrow words an error for every cell that fails, so fail early
        return to_numpy(cells.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None


def _read_cell(text: str, marks: set[str], decimal: str) -> tuple[float, int]:
    """`marks` are the decimal marks in use around the cell, and `decimal` are those of the whole file."""
    bare = (text.strip() if text.isprintable() else clean(text)).lower()
    if bare in MISSING or bare in NO_NUMBER:
        return np.nan, EMPTY if bare in MISSING else DASH
    point = number(bare)
    comma = number(bare, ",") if "," in bare or "." in bare else None
    if point is None or comma is None or point == comma:
        value = comma if point is None else point
        return (np.nan, WORD) if value is None else (value, NUMBER)
    if marks == {"."} or (not marks and "." in bare):
        return point, NUMBER
    if marks == {","} and ("," in bare or decimal == ","):
        return comma, NUMBER
    return np.nan, UNSURE
