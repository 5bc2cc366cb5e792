"""Which settings go together."""

from collections.abc import Mapping
from typing import Any

from perceptron_tui.model import options
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.orders import ORDERS
from perceptron_tui.model.learning.rules import RULES

NETWORK_RULE = "logistic"
NETWORK_DEFAULTS: dict[str, Any] = {"rate": 0.03, "order": "shuffle", "init": "random"}


def settle(values: dict[str, Any]) -> None:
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
    if kernel and joint:
        raise InputError("multiclass argmax does not take a kernel; each class is learned against the rest")
    if kernel and rule.answer.rescans:
        raise InputError(f"rule {name} does not take a kernel; try steady")
    if joint and not rule.together:
        able = ", ".join(other for other, entry in RULES.items() if entry.together)
        raise InputError(f"multiclass argmax needs one of the rules {able}; not {name}")
    is_plain = not (hidden or kernel or joint or penalty or values["balance"]) and values["batch"] == 1
    if ORDERS[values["order"]].mistakes_only and not is_plain:
        raise InputError(f"order {values['order']} is for the plain rules, one point at a time; try shuffle")


def under(usual: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """What was given, over the defaults for it."""
    if "hidden" in given and options.read_named("hidden", options.read_hidden, given["hidden"]):
        if str(given.get("rule", NETWORK_RULE)).strip().lower() != NETWORK_RULE:
            raise InputError(f"hidden layers learn by the rule {NETWORK_RULE}, not {given['rule']}")
        return {**usual, **NETWORK_DEFAULTS, **given}
    return {**usual, **given}
