"""From settings to the start of a run: its learner, its first state, and what a change of settings brings with it."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_tui.model import streams
from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.data.features import Pipeline
from perceptron_tui.model.data.problem import Problem
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.kernel import Dual
from perceptron_tui.model.learning.learner import Learner
from perceptron_tui.model.learning.linear import Linear
from perceptron_tui.model.learning.multiclass import Multiclass
from perceptron_tui.model.learning.network import Network
from perceptron_tui.model.learning.orders import ORDERS
from perceptron_tui.model.learning.state import State
from perceptron_tui.model.learning.trainer import MAX_WEIGHT
from perceptron_tui.model.learning.updates import Hyperparameters
from perceptron_tui.model.limits import MAX_RESCANNED, MAX_ROWS, MAX_WEIGHTS
from perceptron_tui.model.settings import NEGATIVE_TARGETS, NETWORK_DEFAULTS, Settings, read

PROBLEM_SETTINGS = ("features", "scale", "bias", "seed", "test", "kernel")
LAYOUT_SETTINGS = ("hidden", "features", "bias", "inputs", "classes")


def hyperparameters_of(settings: Settings) -> Hyperparameters:
    rule = settings.rule_entry
    negative_target = NEGATIVE_TARGETS[settings.activation] if rule.negative_target is None else rule.negative_target
    return Hyperparameters(
        rate=settings.rate,
        margin=settings.margin if "margin" in rule.parameters else 0.0,
        negative_target=float(negative_target),
        bias_input=float(settings.bias),
        tie_is_positive=settings.tie == "positive",
        tie_is_mistake=settings.tie == "mistake",
        batch=settings.batch if isinstance(settings.batch, int) else MAX_ROWS,
        balance=settings.balance,
        l1=settings.l1,
        l2=settings.l2,
        momentum=settings.momentum,
    )


def learner_of(settings: Settings, x: Floats, classes: int) -> Learner:
    """For these points in training units, unless they are past its limits."""
    _check_rescans(settings, len(x))
    kind: type[Learner] = Linear
    if settings.hidden:
        kind = Network
    elif settings.kernel:
        kind = Dual
    elif settings.multiclass == "argmax" and classes > 2:
        kind = Multiclass
    rule, order = settings.rule_entry, ORDERS[settings.order]
    key = streams.key(settings.seed, streams.Stream.ORDER) >> 32 if any(order) else 0
    learner = kind(rule, hyperparameters_of(settings), order, key, x.shape[1], classes, settings.hidden, settings.units)
    if settings.hidden and learner.size > MAX_WEIGHTS:
        layers = settings.text("hidden")
        raise InputError(f"hidden {layers} makes {learner.size:,} weights, over the limit of {MAX_WEIGHTS:,}")
    return learner


def start_state(settings: Settings, pipeline: Pipeline, x: Floats, learner: Learner) -> State:
    """Every class starts alike, unless `init` lists weights for each in turn."""
    weights = np.zeros((learner.copies, learner.size))
    layers = learner.layers(weights)
    if settings.init == "random":
        fill_at_random(layers, settings.seed, settings.bias)
        if pipeline.spread is not None and len(x):
            # A constant column never gets an update, so a random weight on it would stay for good.
            for column in np.flatnonzero(pipeline.spread == 1):
                if not x[:, column].any():
                    layers[0][:, column] = 0
    elif isinstance(settings.init, tuple):
        _fill_as_typed(layers, settings.init, settings.bias)
        layers[0][:] = pipeline.to_training_units(layers[0])
        if not abs(weights).max() < MAX_WEIGHT:
            raise InputError("init is too large for this data: the weights overflow once scaled")
    return learner.start(weights)


def used(layers: Sequence[Floats], bias: bool) -> list[Floats]:
    """Without the bias's column, if there is no bias."""
    return [layer if bias else layer[:, :-1] for layer in layers]


def fill_at_random(layers: Sequence[Floats], seed: int, bias: bool) -> None:
    """One layer's weights are from -1 to 1. A network's are within Glorot's ±√(6 / (inputs + units)), biases too."""
    if len(layers) == 1:
        count = used(layers, bias)[0].shape[1]
        layers[0][:, :count] = streams.uniform(seed, streams.Stream.START, count) * 2 - 1
        return
    drawn = 0
    for layer, part in zip(layers, used(layers, bias), strict=True):
        reach = (6 / (len(layer) + layer.shape[1] - 1)) ** 0.5
        part[:] = reach * (streams.uniform(seed, streams.Stream.START, part.size, drawn).reshape(part.shape) * 2 - 1)
        drawn += part.size
    layers[-1][:, -1] = 0  # so that it leans to no class


def _fill_as_typed(layers: Sequence[Floats], init: tuple[float, ...], bias: bool) -> None:
    parts = used(layers, bias)
    wanted = "one for each input, then the bias" if bias else "one for each input, and no bias"
    if len(parts) == 1:
        count = parts[0].shape[1]
        if len(init) not in (count, parts[0].size):
            raise InputError(f"init needs {count} weights ({wanted}), not {len(init)}")
        parts[0][:] = np.reshape(init, (-1, count))
        return
    ends = np.cumsum([part.size for part in parts])
    if len(init) != ends[-1]:
        raise InputError(f"init needs {ends[-1]} weights (layer by layer, and for each unit {wanted}), not {len(init)}")
    for part, values in zip(parts, np.split(np.array(init), ends[:-1]), strict=True):
        part[:] = values.reshape(part.shape)


def _check_rescans(settings: Settings, points: int) -> None:
    if points <= MAX_RESCANNED:
        return
    limit = f"rescans the points, so it takes at most {MAX_RESCANNED:,}, not {points:,}"
    if settings.rule_entry.reported.keeps_best:
        raise InputError(f"{settings.rule} {limit}")
    if ORDERS[settings.order].mistakes_only:
        raise InputError(f"{settings.order} {limit}")


def learner_name(settings: Settings) -> str:
    return "The network" if settings.hidden else settings.rule.capitalize()


def overflow_reason(settings: Settings, epoch: int) -> str:
    what = f"{learner_name(settings)} diverged and its weights" if settings.rule_entry.loss else "the weights"
    advice = "lower the rate, or scale the inputs" if settings.scale == "none" else "lower the rate"
    return f"{what} overflowed in epoch {epoch + 1} at rate {settings.rate:g}: {advice}"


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
