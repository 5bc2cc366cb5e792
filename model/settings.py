"""Every setting, declared once. The command line, the options dialog, saved runs and `Perceptron` follow from it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.activations import ACTIVATIONS
from perceptron_tui.model.learning.orders import ORDERS
from perceptron_tui.model.learning.rules import RULES, Rule
from perceptron_tui.model.limits import MAX_CLASSES, MAX_INPUTS, MAX_ROWS, MAX_VALUE
from perceptron_tui.model.options import (
    FEATURE_SETS,
    Option,
    choice,
    number,
    optional,
    read_batch,
    read_features,
    read_hidden,
    read_init,
    read_kernel,
    read_named,
    read_switch,
    whole_number,
)

MAX_SEED = 2**63 - 1
NEGATIVE_TARGETS = {"sign": -1, "step": 0}
"""What each value of the setting `activation` outputs for the negative class."""
NETWORK_RULE = "logistic"
NETWORK_DEFAULTS: dict[str, Any] = {"rate": 0.03, "order": "shuffle", "init": "random"}

_PENALTY = number("0 or more", lambda a: 0 <= a <= MAX_VALUE)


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
    features: tuple[str, ...] = _setting((), Option(f"extra inputs: {', '.join(FEATURE_SETS)}", read_features, "LIST"))
    init: str | tuple[float, ...] = _setting(
        "random", Option("start weights: random, zeros, or numbers with the bias last", read_init, "WEIGHTS")
    )
    bias: bool = _setting(
        True, Option("without a bias the line passes through the origin", read_switch, "", ("on", "off"))
    )
    activation: str = _setting("sign", choice("sign outputs -1 or +1; step 0 or 1", *NEGATIVE_TARGETS))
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
    hidden: tuple[int, ...] = _setting(
        (), Option("hidden layers: the units in each, such as 8,8", read_hidden, "SIZES")
    )
    units: str = _setting("tanh", choice("what a hidden unit does to its sum", *ACTIVATIONS))
    kernel: str = _setting("", Option("the dual form: linear, poly:D or rbf:G", read_kernel, "KERNEL"))
    multiclass: str = _setting(
        "rest", choice("over two classes: each against the rest, or all together", "rest", "argmax")
    )
    batch: int | str = _setting(1, Option("points whose updates are added up and made at once", read_batch, "N|all"))
    l2: float = _setting(0.0, Option("at each point a weight loses rate*A of itself", _PENALTY, "A"))
    l1: float = _setting(0.0, Option("at each point a weight moves rate*A toward 0", _PENALTY, "A"))
    momentum: float = _setting(
        0.0,
        Option("each update repeats this share of the last", number("from 0 to below 1", lambda m: 0 <= m < 1), "M"),
    )
    balance: bool = _setting(
        False, Option("weigh the updates so that all classes count alike", read_switch, "", ("on", "off"))
    )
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
        validate(values)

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
DEFAULTS: dict[str, Any] = {f.name: f.default for f in fields(Settings)}
FAMILY_SETTINGS = ("hidden", "units", "kernel", "multiclass", "batch", "l2", "l1", "momentum", "balance")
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
TABLE_DEFAULTS: dict[str, Any] = {"scale": "standard", "order": "shuffle", "rule": "steady", "init": "zeros"}


def validate(values: dict[str, Any]) -> None:
    """Fill in what the settings imply, and refuse a mix that makes no sense."""
    hidden = values["hidden"]
    kernel = values["kernel"]
    joint = values["multiclass"] == "argmax"
    penalty = next((name for name in ("l1", "l2") if values[name]), "")
    if hidden:
        values["rule"] = NETWORK_RULE
    if kernel and values["init"] == "random":
        values["init"] = "zeros"
    name, rule = values["rule"], RULES[values["rule"]]

    if kernel and hidden:
        raise InputError("kernel and hidden are two ways past a line; choose one")
    if kernel and values["init"] != "zeros":
        raise InputError("init cannot be given with a kernel, whose counts start at zero")
    if kernel and penalty:
        raise InputError(f"{penalty} shrinks weights, and a kernel has counts in their place")
    if kernel and values["momentum"]:
        raise InputError("momentum carries weights on, and a kernel has counts in their place")
    if kernel and joint:
        raise InputError("multiclass argmax does not take a kernel; each class is learned against the rest")
    if kernel and rule.reported.keeps_best:
        raise InputError(f"rule {name} does not take a kernel; try steady")
    if joint and not rule.multiclass_error:
        able = ", ".join(other for other, entry in RULES.items() if entry.multiclass_error)
        raise InputError(f"multiclass argmax needs one of the rules {able}; not {name}")
    extras = hidden, kernel, joint, penalty, values["momentum"], values["balance"], values["batch"] != 1
    if ORDERS[values["order"]].mistakes_only and any(extras):
        raise InputError(f"order {values['order']} is for the plain rules, one point at a time; try shuffle")


def with_defaults(usual: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """What was given, over the defaults for it."""
    if "hidden" in given and read("hidden", given["hidden"]):
        if str(given.get("rule", NETWORK_RULE)).strip().lower() != NETWORK_RULE:
            raise InputError(f"hidden layers learn by the rule {NETWORK_RULE}, not {given['rule']}")
        return {**usual, **NETWORK_DEFAULTS, **given}
    return {**usual, **given}


def textbook(given: Mapping[str, Any]) -> dict[str, Any]:
    """What `--textbook` means beside these settings. A network has its own rule, and cannot learn from zeros."""
    if read("hidden", given.get("hidden", ())):
        return {name: value for name, value in TEXTBOOK.items() if name not in ("rule", "init")}
    return dict(TEXTBOOK)


def other_rules_settings(rule: str) -> set[str]:
    """The settings that do nothing under this rule."""
    return {name for entry in RULES.values() for name in entry.parameters} - set(RULES[rule].parameters)


def read(name: str, value: Any) -> Any:
    return read_named(name, OPTIONS[name].read, value)


def next_rate(rate: float, up: bool) -> float:
    """The next of ... 0.1, 0.2, 0.5, 1, 2 ... above or below `rate`, from 1e-9 to 1e9."""
    ladder = [float(f"{digit}e{power}") for power in range(-9, 9) for digit in (1, 2, 5)] + [1e9]
    if up:
        return min((step for step in ladder if step > rate), default=rate)
    return max((step for step in ladder if step < rate), default=rate)
