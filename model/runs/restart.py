"""What a change of settings brings with it."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_tui.model.data.problem import Problem
from perceptron_tui.model.settings import NETWORK_DEFAULTS, Settings, read

PROBLEM_SETTINGS = ("features", "scale", "bias", "seed", "test", "kernel")
LAYOUT_SETTINGS = ("hidden", "features", "bias", "inputs", "classes")


def settings_after(old: Settings, changes: Mapping[str, Any]) -> Settings:
    """A first hidden layer brings a network's defaults, and a start that no longer fits gives way to a random one."""
    changes = {name: read(name, value) for name, value in changes.items()}
    differs = {name for name, value in changes.items() if value != getattr(old, name)}
    implied: dict[str, Any] = {}
    if changes.get("hidden") and not old.hidden:
        implied = NETWORK_DEFAULTS | {"kernel": ""}
    if isinstance(old.init, tuple):
        is_other_shape = differs.intersection(LAYOUT_SETTINGS if old.hidden else ["classes"])
        if is_other_shape or changes.get("kernel"):
            implied["init"] = "random"
    return replace(old, **implied | changes)


def problem_after(problem: Problem, old: Settings, new: Settings) -> tuple[Problem, Settings]:
    """And the settings, with any typed start carried over to it."""
    changed = problem
    setup = problem.setup.under(new, old)
    if setup is not problem.setup or any(getattr(old, name) != getattr(new, name) for name in PROBLEM_SETTINGS):
        changed = Problem.of(setup, new)
    if isinstance(old.init, tuple) and new.init == old.init and not new.hidden:
        new = replace(new, init=_carried_over(old.init, problem.keys(old.bias), changed.keys(new.bias)))
    return changed, new


def _carried_over(init: tuple[float, ...], before: Sequence[Hashable], after: Sequence[Hashable]) -> tuple[float, ...]:
    """Start weights for other features or another bias, matched by their keys. What is new starts at 0."""
    carried: list[float] = []
    for row in np.reshape(init, (-1, len(before))):
        by_key = dict(zip(before, row, strict=True))
        carried += [by_key.get(key, 0.0) for key in after]
    return tuple(carried)
