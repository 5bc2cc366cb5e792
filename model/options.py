"""How settings are typed: each reader takes text or a value, and gives the value or raises InputError."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from perceptron_tui.model.errors import InputError
from perceptron_tui.model.limits import MAX_INPUTS, MAX_LAYERS, MAX_ROWS, MAX_UNITS, MAX_VALUE

FEATURE_SETS = ("squares", "products", "sines", "random:K")
MOST_DEGREE = 20


@dataclass(frozen=True)
class Option:
    help: str
    read: Callable[[Any], Any]
    metavar: str = ""
    choices: tuple[str, ...] = ()


def read_named(name: str, read: Callable[[Any], Any], value: Any) -> Any:
    try:
        return read(value)
    except InputError as error:
        raise InputError(f"{name} {error}") from None


def number(wanted: str, holds: Callable[[Any], bool], kind: type = float) -> Callable[[Any], Any]:
    def read(value: Any) -> Any:
        try:
            found = kind(value)
            if holds(found) and (isinstance(value, str) or found == value):
                return found
        except (TypeError, ValueError, OverflowError):
            pass
        raise InputError(f"must be {wanted}, not {value!r}")

    return read


def whole_number(low: int, high: int) -> Callable[[Any], Any]:
    return number(f"a whole number from {low} to {high:,}", lambda n: low <= n <= high, int)


def optional(read: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Empty text, or None, leaves it to the data."""
    return lambda value: None if value is None or value == "" else read(value)


def choice(help: str, *choices: str) -> Option:
    def read(value: Any) -> str:
        if (word := str(value).strip().lower()) not in choices:
            raise InputError(f"must be one of {', '.join(choices)}, not {value!r}")
        return word

    return Option(help, read, "|".join(choices), choices)


def read_switch(value: Any) -> bool:
    if isinstance(value, str):
        return bool(choice("", "on", "off").read(value) == "on")
    return bool(value)


def numbers(value: Any, besides: str = "") -> tuple[float, ...]:
    """A list, or text such as `(1, -0.5)` or `1 -0.5`."""
    if isinstance(value, str):
        value = re.split(r"\s*[,;]\s*|\s+", value.replace("−", "-").strip("()[] "))
    each = number(f"{besides}numbers up to {MAX_VALUE:g}", lambda w: abs(w) <= MAX_VALUE)
    return tuple(map(each, value if hasattr(value, "__iter__") else [value]))


def read_init(value: Any) -> str | tuple[float, ...]:
    if isinstance(value, str) and value.strip().lower() in ("random", "zeros"):
        return value.strip().lower()
    return numbers(value, "random, zeros, or ")


def read_features(value: Any) -> tuple[str, ...]:
    if not value:
        return ()
    found = {}
    for part in value.split(",") if isinstance(value, str) else value:
        name, _, count = (word := str(part).replace(" ", "").lower()).partition(":")
        if name == "random" and count.isdecimal() and len(count) < 9 and 1 <= int(count) <= MAX_INPUTS:
            found["random:K"] = f"random:{int(count)}"
        elif word in FEATURE_SETS:
            found[word] = word
        elif word not in ("", "none"):
            raise InputError(f"must be a list of {', '.join(FEATURE_SETS)} (K from 1 to {MAX_INPUTS:,}), not {part!r}")
    return tuple(found[name] for name in FEATURE_SETS if name in found)


def read_batch(value: Any) -> int | str:
    if str(value).strip().lower() == "all":
        return "all"
    size: int = number(f"all, or a whole number from 1 to {MAX_ROWS:,}", lambda n: 1 <= n <= MAX_ROWS, int)(value)
    return size


def read_kernel(value: Any) -> str:
    kind, colon, parameter = str(value or "none").replace(" ", "").lower().partition(":")
    if kind in ("none", "linear") and not colon:
        return "" if kind == "none" else kind
    if kind == "poly" and colon:
        degree = number(f"poly:D, with a whole D from 1 to {MOST_DEGREE}", lambda d: 1 <= d <= MOST_DEGREE, int)
        return f"poly:{degree(parameter)}"
    if kind == "rbf" and colon:
        gamma = number("rbf:G, with G above 0", lambda g: 0 < g <= MAX_VALUE)(parameter)
        return f"rbf:{repr(gamma).removesuffix('.0')}"
    raise InputError(f"must be linear, poly:D (such as poly:2) or rbf:G (such as rbf:1), not {value!r}")


def read_hidden(value: Any) -> tuple[int, ...]:
    if isinstance(value, str):
        value = [] if value.strip().lower() in ("none", "0") else re.findall(r"[^\s,;()\[\]]+", value)
    each = number(f"numbers of units from 1 to {MAX_UNITS:,}, such as 8,8", lambda n: 1 <= n <= MAX_UNITS, int)
    sizes = tuple(map(each, value if hasattr(value, "__iter__") else [value]))
    if len(sizes) > MAX_LAYERS:
        raise InputError(f"can have at most {MAX_LAYERS} layers, not {len(sizes)}")
    return sizes
