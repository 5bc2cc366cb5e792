"""Every setting, declared once. The command line, the options dialog, saved runs and `Perceptron` follow from it."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.orders import ORDERS
from perceptron_tui.model.learning.rules import RULES, Rule
from perceptron_tui.model.limits import MAX_CLASSES, MAX_INPUTS, MAX_ROWS, MAX_VALUE

MAX_SEED = 2**63 - 1
FEATURE_SETS = ("squares", "products", "sines", "random:K")
ACTIVATIONS = {"sign": -1, "step": 0}
"""What each outputs for the negative class."""


@dataclass(frozen=True)
class Option:
    """How a setting is typed. `read` takes text or a value, and gives the value or raises InputError."""

    help: str
    read: Callable[[Any], Any]
    metavar: str = ""
    choices: tuple[str, ...] = ()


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


def _switch(value: Any) -> bool:
    if isinstance(value, str):
        return bool(choice("", "on", "off").read(value) == "on")
    return bool(value)


def numbers(value: Any, besides: str = "") -> tuple[float, ...]:
    """A list, or text such as `(1, -0.5)` or `1 -0.5`."""
    if isinstance(value, str):
        value = re.split(r"\s*[,;]\s*|\s+", value.replace("−", "-").strip("()[] "))
    each = number(f"{besides}numbers up to {MAX_VALUE:g}", lambda w: abs(w) <= MAX_VALUE)
    return tuple(map(each, value if hasattr(value, "__iter__") else [value]))


def _init(value: Any) -> str | tuple[float, ...]:
    if isinstance(value, str) and value.strip().lower() in ("random", "zeros"):
        return value.strip().lower()
    return numbers(value, "random, zeros, or ")


def _features(value: Any) -> tuple[str, ...]:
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


def _setting(default: Any, option: Option) -> Any:
    return field(default=default, metadata={"option": option})


@dataclass(frozen=True)
class Settings:
    """A run's settings. Each may be given as a value, or as the text that a user would type."""

    rate: float = _setting(
        0.005,
        Option("how far an update moves the weights", number("a number above 0", lambda r: 0 < r < math.inf), "R"),
    )
    rule: str = _setting("classic", choice("the learning rule", *RULES))
    margin: float = _setting(
        0.1,
        Option("the margin rule updates while y*sum <= M", number("0 or more", lambda m: 0 <= m <= MAX_VALUE), "M"),
    )
    features: tuple[str, ...] = _setting((), Option(f"extra inputs: {', '.join(FEATURE_SETS)}", _features, "LIST"))
    init: str | tuple[float, ...] = _setting(
        "random", Option("start weights: random, zeros, or numbers with the bias last", _init, "WEIGHTS")
    )
    bias: bool = _setting(True, Option("without a bias the line passes through the origin", _switch, "", ("on", "off")))
    activation: str = _setting("sign", choice("sign outputs -1 or +1; step 0 or 1", *ACTIVATIONS))
    tie: str = _setting("negative", choice("what a sum of 0 gives", "negative", "positive", "mistake"))
    order: str = _setting("given", choice("the order of the points", *ORDERS))
    scale: str = _setting("none", choice("standard gives each input mean 0 and spread 1", "none", "standard"))
    seed: int = _setting(0, Option("fixes the data, the start weights and the order", whole_number(0, MAX_SEED), "N"))
    test: float = _setting(
        0.0,
        Option("the share of points held out for testing", number("from 0 to below 1", lambda p: 0 <= p < 1), "SHARE"),
    )
    points: int = _setting(150, Option("how many points to generate", whole_number(2, MAX_ROWS), "N"))
    noise: float = _setting(
        0.0, Option("the share of generated labels to flip", number("from 0 to 1", lambda p: 0 <= p <= 1), "P")
    )
    target: str = _setting("", Option("the curve that labels `line`, such as 2x+1.5", lambda t: str(t).strip(), "EXPR"))
    inputs: int = _setting(2, Option("how many inputs generated points have", whole_number(2, MAX_INPUTS), "N"))
    gap: float | None = _setting(
        None,
        Option(
            "the room between generated classes; below 0 they overlap",
            optional(number("from -1000 to 1000", lambda g: abs(g) <= 1000)),
            "G",
        ),
    )
    classes: int | None = _setting(
        None, Option("how many classes to generate", optional(whole_number(2, MAX_CLASSES)), "K")
    )

    def __post_init__(self) -> None:
        values = vars(self)
        for name, default in DEFAULTS.items():
            if values[name] is not default:
                values[name] = read(name, values[name])

    @property
    def rule_entry(self) -> Rule:
        return RULES[self.rule]

    def with_seed(self, seed: int) -> "Settings":
        """Quicker than `replace`, which checks every setting again."""
        other = object.__new__(Settings)
        vars(other).update(vars(self), seed=read("seed", seed))
        return other

    def text(self, name: str) -> str:
        """A setting as it would be typed; reading that gives the same value."""
        value = getattr(self, name)
        if value is None:
            return ""
        if isinstance(value, bool):
            return "on" if value else "off"
        parts = value if isinstance(value, tuple) else (value,)
        return ",".join(repr(part).removesuffix(".0") if isinstance(part, float) else str(part) for part in parts)


OPTIONS: Mapping[str, Option] = {f.name: f.metadata["option"] for f in fields(Settings)}
DEFAULTS: Mapping[str, Any] = {f.name: f.default for f in fields(Settings)}
SHAPE_SETTINGS = ("inputs", "gap", "classes")
GENERATOR_SETTINGS = ("points", "noise", "target", *SHAPE_SETTINGS)
TEXTBOOK: dict[str, Any] = {
    "rule": "classic",
    "init": "zeros",
    "rate": 1.0,
    "activation": "step",
    "tie": "mistake",
    "order": "given",
    "scale": "none",
}
TABLE_DEFAULTS: dict[str, Any] = {"scale": "standard", "order": "shuffle", "rule": "steady"}


def other_rules_settings(rule: str) -> set[str]:
    """The settings that do nothing under this rule."""
    return {name for entry in RULES.values() for name in entry.parameters} - set(RULES[rule].parameters)


def read(name: str, value: Any) -> Any:
    try:
        return OPTIONS[name].read(value)
    except InputError as error:
        raise InputError(f"{name} {error}") from None


def next_rate(rate: float, up: bool) -> float:
    """The next of ... 0.1, 0.2, 0.5, 1, 2 ... above or below `rate`, from 1e-9 to 1e9."""
    ladder = [float(f"{digit}e{power}") for power in range(-9, 9) for digit in (1, 2, 5)] + [1e9]
    if up:
        return min((step for step in ladder if step > rate), default=rate)
    return max((step for step in ladder if step < rate), default=rate)
