"""Numbers as people write them by hand, and whether a rounded one stands for a true value."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from perceptron_tui.model.errors import InputError
from perceptron_tui.model.limits import MAX_VALUE

_DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
NUMBER = re.compile(rf"([+-]?)({_DECIMAL})(?:e([+-]?[0-9]{{1,3}})|/({_DECIMAL}))?", re.IGNORECASE)
DASHES = str.maketrans("−–—⁄", "---/")


class Written(NamedTuple):
    value: float
    decimals: int = 0
    digits: int = 0
    """Its significant digits; or 0 for a fraction, which is exact."""


def written(text: str) -> Written | None:
    """-0.25, 1e-3 or 1/3"""
    found = NUMBER.fullmatch(text.translate(DASHES).strip())
    if not found or len(text) > 60:
        return None
    sign, top, exponent, bottom = found.groups()
    if bottom and not float(bottom):
        return None
    value = float(f"{sign}{top}e{exponent or 0}") / float(bottom or 1)
    if not abs(value) <= MAX_VALUE:
        return None
    if bottom:
        return Written(value)
    decimals = len(top.partition(".")[2]) - int(exponent or 0)
    return Written(value, max(decimals, 0), max(len(top.replace(".", "").lstrip("0")), 1))


def all_written(text: str) -> list[Written]:
    """A list such as `(1, -1/2)` or `1 -0.5`."""
    numbers = []
    for word in re.findall(r"[^\s,;()\[\]]+", text):
        if (number := written(word)) is None:
            raise InputError(f"{word[:20]!r} is not a number")
        numbers.append(number)
    return numbers


def tolerances(numbers: Sequence[Written]) -> list[float]:
    """How far each may be from the truth, if all were rounded alike: to so many decimals, or to so many digits.

    So among numbers of two decimals, 1 means 1.00; and among whole numbers it means just 1.
    """
    decimals = max((number.decimals for number in numbers), default=0)
    digits = max((number.digits for number in numbers), default=0)
    found = []
    for number in numbers:
        allowed = 0.5 * 10.0**-decimals if decimals and number.digits else 0.0
        if number.digits == digits and (digits >= 3 or (digits == 2 and number.decimals)):
            allowed = 0.5 * 10.0**-number.decimals
        found.append(allowed * (1 + 1e-6) + 1e-9 * abs(number.value))
    return found


def stand_for(numbers: Sequence[Written], truth: Sequence[float], within: float = 0.0) -> bool:
    if len(numbers) != len(truth):
        return False
    limits = zip(numbers, truth, tolerances(numbers), strict=True)
    return all(math.isclose(number.value, value, abs_tol=max(limit, within)) for number, value, limit in limits)
