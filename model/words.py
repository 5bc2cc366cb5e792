"""Numbers and names as people read them."""

import re
from collections.abc import Sequence

STEERING = r"\x00-\x08\x0b-\x1f\x7f-\x9f"
"""The characters that a terminal obeys, besides tab and line end, as a range for a pattern."""
CONTROL = re.compile(rf"[{STEERING}\t\n\u200b\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")
"""Those, the ones that reorder or hide text, and the halves of characters that could not be decoded."""


def printable(text: str, stand_in: str = "?") -> str:
    """Nothing in the result can steer a terminal."""
    return CONTROL.sub(stand_in, text)


def rounded(value: float, digits: int = 3) -> str:
    """0.586, 1234, 1.2e-5"""
    value += 0.0  # turns -0 into 0
    if 10**digits - 0.5 <= abs(value) < 1e7:
        return f"{value:.0f}"
    return _short_exponent(f"{value:.{digits}g}")


def signed(value: float) -> str:
    """About seven characters, so that a column lines up: +0.7031, -123.45, +1.2e-5"""
    size = abs(value)
    if size == 0:
        return "0.0000"
    if 0.001 <= size < 99_999:
        whole_digits = len(str(int(size * 1.00001)))
        return f"{value:+.{max(5 - whole_digits, 0)}f}"
    decimals = 1 if 1e-9 < size < 1e9 else 0
    return _short_exponent(f"{value:+.{decimals}e}")


def _short_exponent(text: str) -> str:
    return re.sub(r"e\+?(-?)0*", r"e\1", text)


def counted(count: int, noun: str) -> str:
    """1 row; 1,200 rows"""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def abridged(names: Sequence[str]) -> str:
    """x1, x2, …, x60, bias"""
    if len(names) > 5:
        names = [*names[:2], "…", *names[-2:]]
    return ", ".join(names)
