"""Numbers and names as people read them."""

import re

UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Nothing in the result can steer a terminal."""
    return UNPRINTABLE.sub("?", text)


def brief(value: float, digits: int = 3) -> str:
    """0.586, 1234, 1.2e-5"""
    text = f"{value + 0.0:.0f}" if 10**digits - 0.5 <= abs(value) < 1e7 else f"{value + 0.0:.{digits}g}"
    return _short_exponent(text)


def _short_exponent(text: str) -> str:
    return re.sub(r"e\+?(-?)0*", r"e\1", text)


def signed(value: float) -> str:
    """About seven characters, so that a column lines up: +0.7031, -123.45, +1.2e-5"""
    if value == 0:
        return "0.0000"
    if 0.001 <= abs(value) < 99_999:
        return f"{value:+.{max(5 - len(str(int(abs(value) * 1.00001))), 0)}f}"
    return _short_exponent(f"{value:+.{int(1e-9 < abs(value) < 1e9)}e}")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
