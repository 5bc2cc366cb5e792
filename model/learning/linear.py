"""One neuron as the screen sees it, and which points a row of weights for each class gets wrong."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from perceptron_tui.model.arrays import Flags, Floats, Indices, Labels
from perceptron_tui.model.learning import compiled
from perceptron_tui.model.learning.squashing import SQUASHES
from perceptron_tui.model.learning.sums import largest_tie
from perceptron_tui.model.learning.tuples import Knobs, Outputs, Points

SHORT_DOT = 8192
"""A longer one would wake the threads of BLAS, which then spin on the cores that training wants."""


class Judgement(NamedTuple):
    guesses: Labels
    wrong: Flags
    total: int
    each: Indices
    """How many each perceptron gets wrong by itself."""


def mass(x: Floats, on_one_core: bool = False) -> float:
    """The sum of every square, and 1 for each row's bias; not finite if a value is not."""
    if not on_one_core or x.size <= SHORT_DOT or not x.flags.c_contiguous:
        return float(np.vdot(x, x)) + len(x)
    flat = x.ravel()
    whole = x.size - x.size % SHORT_DOT
    pieces = flat[:whole].reshape(-1, SHORT_DOT)
    rest = flat[whole:]
    with np.errstate(over="ignore", invalid="ignore"):
        return float(np.vecdot(pieces, pieces).sum() + np.vdot(rest, rest)) + len(x)


def judge(x: Floats, y: Labels | None, weights: Floats, knobs: Knobs) -> Judgement:
    """Each point's guessed class and, given the true ones, whether it is wrong. `knobs.mass` must cover `x`."""
    guesses = np.zeros(len(x), np.int8)
    outputs = Outputs(guesses, np.zeros(len(x), np.bool_), np.zeros(0 if y is None else len(weights), np.intp))
    kernel = compiled.judge_for(len(x) * len(weights) * compiled.work_per_point(x.shape[1]))
    points = compiled.packed(Points(x, guesses if y is None else y))
    total = kernel(points, np.ascontiguousarray(weights, np.float64), knobs, outputs)
    return Judgement(guesses, outputs.wrong, total, outputs.each)


def sums(x: Floats, weights: Floats) -> Floats:
    """[output, point], which numpy goes through far more quickly than the other way round."""
    found: Floats = weights[:, :-1] @ x.T
    found += weights[:, -1:]
    return found


def guesses(x: Floats, weights: Floats, knobs: Knobs) -> Labels:
    """Those of `judge`, which here sees only the points that are close to a tie. `knobs.mass` must cover `x`."""
    totals = sums(x, weights)
    longest = weights[np.vecdot(weights, weights).argmax()]
    near = largest_tie(longest.tolist(), 0, knobs)
    if len(weights) == 1:
        found: Labels = (totals[0] > 0).view(np.int8)
        is_close = np.abs(totals[0], out=totals[0]) <= near
    else:
        is_leading = (totals >= totals.max(axis=0) - near).view(np.int8)
        found = np.einsum("k,ki->i", np.arange(len(weights), dtype=np.int8), is_leading)
        is_close = is_leading.sum(axis=0, dtype=np.int8) > 1
    if len(close := np.flatnonzero(is_close)):
        found[close] = judge(x[close], None, weights, knobs).guesses
    return found


def judge_sums(sums: Floats, y: Labels | None, knobs: Knobs) -> Judgement:
    """Likewise from each point's sums, one for each class or one for two."""
    count, outputs = sums.shape
    labels = np.zeros(count, np.int8) if y is None else y
    is_own = labels[:, None] == (np.arange(outputs) if outputs > 1 else 1)
    fire = (sums >= 0) if knobs.tie_is_positive else (sums > 0)
    alone = (fire != is_own) | ((sums == 0) & knobs.tie_is_mistake)
    if outputs == 1:
        guesses = fire[:, 0].view(np.int8)
        wrong = alone[:, 0]
    else:
        guesses = sums.argmax(axis=1).astype(np.int8)
        wrong = guesses != labels
        if knobs.tie_is_mistake:
            wrong |= (sums == sums.max(axis=1, keepdims=True)).sum(axis=1) > 1
    return Judgement(guesses, wrong, int(wrong.sum()), alone.sum(axis=0))


class Hidden(NamedTuple):
    """Layers of hidden units. Each has a row of weights for each unit, with the bias last."""

    layers: tuple[Floats, ...] = ()
    squash: str = ""

    def outputs(self, x: Floats) -> Floats:
        """Of the last layer; with no layers, `x` itself."""
        for layer in self.layers:
            x = SQUASHES[self.squash].on_arrays(np, x @ layer[:, :-1].T + layer[:, -1])
        return x


class Terms(NamedTuple):
    """What is multiplied in one sum, with the bias's input and weight last if there is one."""

    inputs: Floats
    weights: Floats


@dataclass(frozen=True, eq=False)
class Linear:
    """One perceptron, or one unit of a network. Points are given to it in training units."""

    scaled: Floats
    """Its weights in training units."""
    own: Floats
    """Its weights in the data's own units."""
    has_bias: bool
    below: Hidden = Hidden()  # noqa: RUF009  a tuple
    """What the points go through before they reach it."""
    length: float | None = None
    """Of its weights, where that is not what they show: in a kernel's space, or 1 for a sum that is no distance."""

    @property
    def has_boundary(self) -> bool:
        return bool(self.scaled[:-1].any())

    def sums(self, x: Floats) -> Floats:
        return self.own_sums(self.below.outputs(x))

    def own_sums(self, inputs: Floats) -> Floats:
        """For what reaches it."""
        sums: Floats = inputs @ self.scaled[:-1] + self.scaled[-1]
        return sums

    def distances(self, x: Floats) -> Floats:
        """From the boundary, above 0 on its positive side."""
        length = float(np.linalg.norm(self.scaled[:-1])) if self.length is None else self.length
        return self.sums(x) / (length or 1.0)

    def rows(self, scaled: bool = False) -> Floats:
        """For the weight table: a weight for each input, then the bias if there is one."""
        weights = self.scaled if scaled else self.own
        return weights if self.has_bias else weights[:-1]

    def terms(self, point: Floats) -> Terms:
        point = self.below.outputs(point)
        return Terms(np.append(point, 1.0) if self.has_bias else point, self.rows(scaled=True))

    def line(self, across: int, up: int, held: Floats) -> tuple[float, float, float]:
        """(a, b, c) for the sum ax + by + c over two raw inputs, with the others as in `held`. It knows no features."""
        others = held.copy()
        others[[across, up]] = 0
        b = float(self.own[up]) if up != across else 0.0
        return float(self.own[across]), b, float(self.own[:-1] @ others + self.own[-1])
