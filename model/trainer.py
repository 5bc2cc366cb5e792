"""Between settings and the loop: makes its arrays, calls it, and names what comes back."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.model import compiled, loop, streams
from perceptron_tui.model.dataset import Floats, Labels
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.features import Pipeline
from perceptron_tui.model.limits import MAX_RESCANNED
from perceptron_tui.model.settings import OPTIONS, Settings

NO_LIMIT = 2**62
TALLIES = 5


class State(NamedTuple):
    """All that training needs to go on. The arrays are views of `flat`, with a row for each perceptron."""

    flat: Floats
    weights: Floats
    kept: Floats
    opening: Floats  # the weights as the latest epoch began
    tally: Floats
    epoch: int
    place: int

    @classmethod
    def of(cls, flat: Floats, units: int, epoch: int = 0, place: int = 0) -> "State":
        parts = flat[: -units * TALLIES].reshape(3, units, -1)
        return cls(flat, parts[0], parts[1], parts[2], flat[-units * TALLIES :].reshape(units, TALLIES), epoch, place)

    @classmethod
    def start(cls, weights: Floats, settings: Settings) -> "State":
        state = cls.of(np.zeros(3 * weights.size + len(weights) * TALLIES), len(weights))
        state.weights[:] = state.opening[:] = weights
        if settings.rule == "pocket":
            state.kept[:] = weights
        return state

    @property
    def converged(self) -> bool:
        return all(self.tally[:, loop.SETTLED].tolist())

    @property
    def updates(self) -> int:
        return int(sum(self.tally[:, loop.UPDATES_EVER].tolist()))

    def reported(self, how: loop.Method) -> Floats:
        """The rule's answer: the kept weights under pocket and averaged, else the working ones."""
        if how.rule not in (loop.POCKET, loop.AVERAGED):
            return self.weights
        reported = np.empty_like(self.weights)
        compiled.plain(loop.report)(self.weights, self.kept, self.tally, how, reported)
        return reported


class Advance(NamedTuple):
    state: State
    counts: Floats  # [epoch, perceptron (then all together, if there are several), loop's column]
    marks: Floats  # each row is an epoch, then the flat state after it
    last: Floats
    points: int
    finite: bool


class Judgement(NamedTuple):
    guesses: Labels
    wrong: NDArray[np.bool_]
    total: int
    each: NDArray[np.int64]


def mass(x: Floats) -> float:
    """The sum of every square, and 1 for each row's bias; not finite if a value is not."""
    return float(np.vdot(x, x)) + len(x)


def method(settings: Settings, mass: float) -> loop.Method:
    return loop.Method(
        rule=OPTIONS["rule"].choices.index(settings.rule),
        order=OPTIONS["order"].choices.index(settings.order),
        tie=OPTIONS["tie"].choices.index(settings.tie),
        rate=settings.rate,
        gap=2.0 if settings.activation == "sign" else 1.0,
        margin=settings.margin if settings.rule == "margin" else 0.0,
        one=float(settings.bias),
        key=streams.key(settings.seed, streams.Stream.ORDER) >> 32,
        mass=mass,
    )


def start_weights(settings: Settings, pipeline: Pipeline, x: Floats, classes: int) -> Floats:
    """In training units. Every class starts alike, unless `init` lists weights for each in turn."""
    units, d = (classes if classes > 2 else 1), x.shape[1]
    weights, count = np.zeros((units, d + 1)), d + settings.bias
    if settings.init == "random":
        weights[:, :count] = streams.uniform(settings.seed, streams.Stream.START, count) * 2 - 1
        if pipeline.spread is not None:
            # A constant column never gets an update, so a random weight on it would stay for good.
            for column in np.flatnonzero(pipeline.spread == 1):
                weights[:, column] *= x[:, column].any() or not len(x)
    elif isinstance(settings.init, tuple):
        if len(settings.init) not in (count, count * units):
            wanted = "one for each input, then the bias" if settings.bias else "one for each input, and no bias"
            raise InputError(f"init needs {count} weights ({wanted}), not {len(settings.init)}")
        weights[:, :count] = np.reshape(settings.init, (-1, count))
        weights = pipeline.to_training_units(weights)
        if not abs(weights).max() < loop.MAX_WEIGHT:
            raise InputError("init is too large for this data: the weights overflow once scaled")
    return weights


def judge(x: Floats, y: Labels | None, weights: Floats, how: loop.Method) -> Judgement:
    """Each point's guessed class and, given the true ones, whether it is wrong. `how.mass` must cover `x`."""
    guesses, wrong = np.zeros(len(x), np.int8), np.zeros(len(x), np.bool_)
    each = np.zeros(0 if y is None else len(weights), np.int64)
    kernel = compiled.kernels(len(x) * len(weights) * compiled.work_per_point(x.shape[1])).judge
    total = kernel(x, guesses if y is None else y, weights, how, guesses, wrong, each)
    return Judgement(guesses, wrong, total, each)


def check_rescans(settings: Settings, points: int) -> None:
    for name in {settings.rule, settings.order} & {"pocket", "random-mistake"}:
        if points > MAX_RESCANNED:
            raise InputError(f"{name} rescans the points, so it takes at most {MAX_RESCANNED:,}, not {points:,}")


def overflow_reason(settings: Settings, epoch: int) -> str:
    what = "Adaline diverged and its weights" if settings.rule == "adaline" else "the weights"
    advice = "lower the rate" + (", or scale the inputs" if settings.scale == "none" else "")
    return f"{what} overflowed in epoch {epoch + 1} at rate {settings.rate:g}: {advice}"


class Trainer:
    """Trains on fixed points. Between calls it keeps nothing but the latest shuffle."""

    def __init__(self, x: Floats, y: Labels, how: loop.Method, test: tuple[Floats, Labels] | None = None) -> None:
        rescans = how.rule == loop.POCKET or how.order == loop.RANDOM_MISTAKE
        self.data = (x, y, *(test or (x[:0], y[:0])))
        self.how = how
        self.work_per_point = compiled.work_per_point(x.shape[1]) * (max(len(x), 1) if rescans else 1)
        self._order = np.empty(0 if how.order == loop.GIVEN else len(x), np.int32)
        self._shuffled = -1

    def advance(
        self, state: State, epochs: int, points: int = NO_LIMIT, updates: int = NO_LIMIT, *,
        watch: int = -1, until_converged: bool = False, counting: bool = False, marks: list[int] | None = None,
    ) -> Advance:  # fmt: skip
        """Go on from `state`, which is left as it is, to the first of the limits. See `epochs.train`."""
        units, n = len(state.weights), len(self.data[0])
        flat, w, kept, opening, tally, epoch, place = State.of(state.flat.copy(), units, state.epoch, state.place)
        counts = np.zeros((epochs, units + (units > 1), 4))
        marked = np.empty((len(marks or ()), 1 + len(flat)))
        if marks:
            marked[:, 0] = marks
        last = np.zeros((units, 3))
        work = min(points, epochs * n) * self.work_per_point * units
        epoch, place, self._shuffled, taken, finite = compiled.kernels(work).train(
            *self.data, self.how, flat, w, kept, opening, tally, self._order, self._shuffled, epoch, place,
            epoch + epochs, points, updates, watch, until_converged, counting,
            counts, marked, last, np.empty_like(w), np.empty(units, np.int64),
        )  # fmt: skip
        if marks:
            marked = marked[marked[:, 0] <= epoch]
        reached = State(flat, w, kept, opening, tally, epoch, place)
        return Advance(reached, counts[: epoch - state.epoch], marked, last, taken, finite)
