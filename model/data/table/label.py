"""Which column is the label.

It is guessed only where a person would be sure; otherwise the likeliest columns are offered.
"""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_tui.model.data.table.cells import (
    LABEL_NAMES,
    fold_name,
    listed,
    names_a_label,
    shortened,
)
from perceptron_tui.model.data.table.columns import FEW, Column
from perceptron_tui.model.data.table.roles import is_named_id, never_repeats, why_unused
from perceptron_tui.model.data.table.table import Table
from perceptron_tui.model.errors import InputError, LabelQuestion
from perceptron_tui.model.limits import MAX_CLASSES

Read = Callable[[int], Column]
NARROW = 5
"""Columns up to which a table of like columns is a truth table, whose last column is its output."""
MOST_NUMBERED_CLASSES = 10
"""A column of more whole numbers than this is taken to count or measure something."""


def label_question(table: Table, cause: str, columns: Sequence[int]) -> LabelQuestion:
    names = [table.names[index] for index in columns]
    return LabelQuestion(
        f"cannot tell which column is the label ({cause}); give --label, one of {listed(names)}", names
    )


@dataclass(frozen=True)
class Candidate:
    column: Column

    @cached_property
    def count(self) -> int:
        return 0 if why_unused(self.column) else self.column.count_values(MAX_CLASSES)

    @property
    def is_words(self) -> bool:
        return self.column.is_text

    @property
    def is_usually_an_input(self) -> bool:
        return fold_name(self.column.name) in ("sex", "gender")

    @cached_property
    def is_decimals(self) -> bool:
        return not self.is_words and self.count > 2 and bool((np.nan_to_num(self.column.numbers) % 1).any())

    @cached_property
    def is_plausible(self) -> bool:
        """It has a few values; or up to the most classes, each coming several times."""
        if self.count <= FEW:
            return self.count >= 2 and not never_repeats(self.column)
        repeats = 1.5 if self.is_words else 5
        return self.count <= MAX_CLASSES and not self.is_decimals and len(self.column.kinds) >= repeats * self.count

    @cached_property
    def is_two_sided(self) -> bool:
        """Unlike a pixel in the corner, which is nearly always blank."""
        places = self.column.values[1] if self.count == 2 else None
        return places is not None and min(np.mean(places == 0), np.mean(places == 1)) >= 0.02

    @cached_property
    def values(self) -> frozenset[str]:
        return frozenset(self.column.values[0]) if 0 < self.count <= MAX_CLASSES else frozenset()


def guess_label(table: Table, offered: Sequence[int], inputs: Set[int], read: Read) -> int:
    """The label among the offered columns. One that the user lists as an input is the last resort."""
    if table.label is not None and table.label in offered:
        return table.label
    if table.lacks_label:
        raise InputError("it holds only images; give the file of their labels with --labels")
    offered = [index for index in offered if not is_named_id(table, index)]
    if named := _named(table, offered, inputs, read):
        if len(named) > 1:
            raise label_question(table, "several columns are named as the label", named)
        return named[0]
    columns = [index for index in offered if index not in inputs] or offered
    if not columns:
        raise InputError("no column can be the label; name one with --label")
    return _Weighing(table, [Candidate(read(index)) for index in columns]).label()


def rival_labels(label: Column, offered: Sequence[int], inputs: Set[int], read: Read) -> list[str]:
    """If the label was taken only for being last, the other columns that could be it, likeliest first."""
    table = label.table
    columns = [index for index in offered if index not in inputs and not is_named_id(table, index)]
    if columns[-1:] != [label.index] or label.index == table.label or names_a_label(label.name):
        return []
    return [each.column.name for each in _Weighing(table, [Candidate(read(index)) for index in columns]).rivals()]


def _named(table: Table, offered: Sequence[int], inputs: Set[int], read: Read) -> list[int]:
    names = {index: fold_name(table.names[index]) for index in offered}
    named = [index for index in offered if names[index] in LABEL_NAMES]
    if not named and "x" not in names.values():  # beside x, y is a coordinate
        named = [index for index in offered if names[index] == "y" and read(index).count_values(2) == 2]
    return [index for index in named if index not in inputs] or named


class _Weighing:
    def __init__(self, table: Table, candidates: list[Candidate]) -> None:
        self.table, self.all = table, candidates
        self.last = candidates[-1]
        self.first = next((each for each in candidates if each.count), self.last)
        self.plausible = [each for each in candidates if each.is_plausible]

    def label(self) -> int:
        last = self.last
        others = [each for each in self.plausible if each is not self.last]
        name = shortened(last.column.name)
        if last.is_plausible and not last.is_decimals:
            if names_a_label(last.column.name) or not any(self._rivals_last(each) for each in others):
                if last.count <= FEW or last.is_words:
                    return last.column.index
                raise self._question(f"the last column, {name}, has over {FEW} values")
            raise self._question(f"the last column, {name}, is not the only one that could be")
        if 2 <= last.count <= FEW:
            return self._beside_odd_last(others)
        only = others[0] if len(others) == 1 and others[0].count <= min(FEW, len(self.table) - 1) else None
        if only and (only is self.first or only.is_words):
            return only.column.index
        if last.count == 1 and not others:
            return last.column.index  # to be refused for having one class
        cause = {0: "is empty or an id", 1: "has only one class"}.get(last.count, f"has over {FEW} values")
        raise self._question(f"the last column, {name}, {cause}")

    def rivals(self) -> list[Candidate]:
        """Columns of a few values that come several times each. The inputs of a truth table have too few rows."""
        found = [
            each
            for each in self.plausible
            if each is not self.last
            and len(self.table) > 4 * each.count
            and (each.is_words or each.count <= max(MOST_NUMBERED_CLASSES, self.last.count))
            and not (each.is_decimals or each.is_usually_an_input or self._is_like_the_inputs(each))
        ]
        return sorted(found, key=self._likelihood, reverse=True)

    def _beside_odd_last(self, others: list[Candidate]) -> int:
        """The last column has few values, but they are decimals or never repeat."""
        words = [each for each in others if each.is_words and each.count == 2]
        if self.last.is_decimals and len(words) == 1 and len(others) == 1:
            return words[0].column.index
        one_row_each = not self.last.is_words and not self.last.is_decimals
        if one_row_each or not others:
            return self.last.column.index
        raise self._question(f"the last column, {shortened(self.last.column.name)}, does not look like one")

    def _rivals_last(self, other: Candidate) -> bool:
        last = self.last
        if self._is_like_the_inputs(last):
            return True
        if self._is_like_the_inputs(other) or other.is_decimals:
            return False
        if last.count == 2:
            if other.is_usually_an_input:
                return False
            # Another of two values, or many words, where a label often stands; but unnamed numbers yield to custom.
            stands_out = other is self.first and (other.is_two_sided or (other.is_words and other.count > FEW))
            return stands_out and (self._has_telling_name(other) or (other.is_words and not last.is_words))
        if other is self.first and other.is_words:
            return True
        if self._has_telling_name(other):
            return other.is_two_sided or (other is self.first and other.count <= last.count and not last.is_words)
        return other is self.first and other.is_two_sided and len(self.table) > FEW and not last.is_words

    def _has_telling_name(self, one: Candidate) -> bool:
        """Names such as x1 and b say no more than no header does."""
        return bool(self.table.header) and len(one.column.name.strip("0123456789_ ")) > 2

    def _is_like_the_inputs(self, one: Candidate) -> bool:
        """One vote, pixel or answer among many: half of the other columns have nearly the same values."""
        if len(self.all) <= NARROW or not one.values:
            return False
        others = [each for each in self.all[:: len(self.all) // 50 + 1] if each is not one]
        alike = sum(len(one.values & each.values) >= 0.8 * len(one.values | each.values) for each in others)
        return 2 * alike >= len(others)

    def _question(self, cause: str) -> InputError:
        offered = self.plausible + ([self.last] if 2 <= self.last.count <= FEW and not self.last.is_plausible else [])
        ranked = sorted(offered, key=lambda one: (self._likelihood(one), one is self.last), reverse=True) or self.all
        return label_question(self.table, cause, [each.column.index for each in ranked])

    def _likelihood(self, one: Candidate) -> int:
        points = {
            "its name": 4 * names_a_label(one.column.name),
            "at an end": 3 * (one is self.first or one is self.last),
            "two values": 2 * one.is_two_sided,
            "words": 1 * one.is_words,
            "numbers that measure": -2 * (not one.is_words and (one.is_decimals or one.count > FEW)),
            "usually an input": -2 * one.is_usually_an_input,
            "one among many": -4 * self._is_like_the_inputs(one),
        }
        return sum(points.values())
