"""From settings to what training needs: the method, and the state that it starts from."""

from collections.abc import Hashable, Sequence

import numpy as np

from perceptron_tui.model import streams
from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.data.features import Pipeline
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.driver import MAX_WEIGHT
from perceptron_tui.model.learning.linear import State
from perceptron_tui.model.learning.method import Method
from perceptron_tui.model.learning.orders import ORDERS
from perceptron_tui.model.learning.tuples import Knobs
from perceptron_tui.model.limits import MAX_RESCANNED
from perceptron_tui.model.settings import ACTIVATIONS, Settings


def knobs_of(settings: Settings, mass: float) -> Knobs:
    rule = settings.rule_entry
    return Knobs(
        rate=settings.rate,
        margin=settings.margin if "margin" in rule.parameters else 0.0,
        negative_target=ACTIVATIONS[settings.activation] if rule.negative_target is None else rule.negative_target,
        bias_input=float(settings.bias),
        tie_is_positive=settings.tie == "positive",
        tie_is_mistake=settings.tie == "mistake",
        mass=mass,
    )


def method_of(settings: Settings, mass: float) -> Method:
    key = streams.key(settings.seed, streams.Stream.ORDER) >> 32
    return Method(settings.rule_entry, ORDERS[settings.order], key, knobs_of(settings, mass))


def start_state(settings: Settings, pipeline: Pipeline, x: Floats, classes: int) -> State:
    """Every class starts alike, unless `init` lists weights for each in turn."""
    weights = np.zeros((classes if classes > 2 else 1, x.shape[1] + 1))
    count = x.shape[1] + settings.bias
    if settings.init == "random":
        weights[:, :count] = random_weights(settings.seed, count)
        if pipeline.spread is not None and len(x):
            # A constant column never gets an update, so a random weight on it would stay for good.
            for column in np.flatnonzero(pipeline.spread == 1):
                weights[:, column] *= x[:, column].any()
    elif isinstance(settings.init, tuple):
        if len(settings.init) not in (count, count * len(weights)):
            wanted = "one for each input, then the bias" if settings.bias else "one for each input, and no bias"
            raise InputError(f"init needs {count} weights ({wanted}), not {len(settings.init)}")
        weights[:, :count] = np.reshape(settings.init, (-1, count))
        weights = pipeline.to_training_units(weights)
        if not abs(weights).max() < MAX_WEIGHT:
            raise InputError("init is too large for this data: the weights overflow once scaled")
    return State.start(weights, settings.rule_entry.answer)


def random_weights(seed: int, count: int) -> Floats:
    """From -1 to 1."""
    return streams.uniform(seed, streams.Stream.START, count) * 2 - 1


def carried_over(init: tuple[float, ...], before: Sequence[Hashable], after: Sequence[Hashable]) -> tuple[float, ...]:
    """Start weights for other features or another bias, matched by their keys. What is new starts at 0."""
    carried: list[float] = []
    for row in np.reshape(init, (-1, len(before))):
        by_key = dict(zip(before, row, strict=True))
        carried += [by_key.get(key, 0.0) for key in after]
    return tuple(carried)


def check_rescans(settings: Settings, points: int) -> None:
    if points <= MAX_RESCANNED:
        return
    limit = f"rescans the points, so it takes at most {MAX_RESCANNED:,}, not {points:,}"
    if settings.rule_entry.answer.rescans:
        raise InputError(f"{settings.rule} {limit}")
    if ORDERS[settings.order].mistakes_only:
        raise InputError(f"{settings.order} {limit}")


def overflow_reason(settings: Settings, epoch: int) -> str:
    what = f"{settings.rule.capitalize()} diverged and its weights" if settings.rule_entry.loss else "the weights"
    advice = "lower the rate, or scale the inputs" if settings.scale == "none" else "lower the rate"
    return f"{what} overflowed in epoch {epoch + 1} at rate {settings.rate:g}: {advice}"
