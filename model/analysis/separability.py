"""Can a plane split the points? The answer comes with a certificate that has been checked, or is "undecided".

Write each point as a = ±[x, 1], signed by its class. A plane splits the points exactly when the origin lies outside
the hull of the a, and the hull's distance from the origin is then the best margin. Non-negative least squares finds
the nearest point of that hull. scipy's solver holds the GIL, so it sees only a small working set; and a problem that
needs a large one can be handed to another process.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.model import streams
from perceptron_tui.model.analysis import validation
from perceptron_tui.model.analysis.proof import proves_inseparable
from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.data.features import Pipeline, column_range, standardised
from perceptron_tui.model.data.problem import Problem
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning import cores
from perceptron_tui.model.settings import Settings

Rows = NDArray[np.intp]
MAX_SUPPORT = 320
"""Where more points than this may lie on the margin, the problem is large: the solver would hold up the keys."""
MAX_WORK = 6e9
"""Multiplications to spend on one problem, all its classes together: a few seconds."""
LARGE_FACTOR = 20
"""A large problem may take this many times more, since the solver does them far faster there."""
TRUTH_TABLE_ROWS = 16
"""So few rows are a worked example, with no further rows to predict."""
MAX_ADVICE_CELLS = 2_000_000


@dataclass(frozen=True)
class Verdict:
    separable: bool | None = None
    margin: float | None = None
    """In training units, with the bias as one more input. None where rounding hides it."""
    bound: float | None = None
    """(R/margin)²: the most updates that the classic rule can make from a zero start."""
    witnesses: tuple[int, ...] = ()
    """Training points that no plane splits, even by themselves."""


Wanted = Callable[[], bool]
Elsewhere = Callable[[Callable[[], Verdict]], Verdict | None]
"""Runs a search for the verdict on a large problem. The search can be pickled."""


def always() -> bool:
    return True


def here(search: Callable[[], Verdict]) -> Verdict:
    return search()


class Search(NamedTuple):
    """How to look for a verdict."""

    wanted: Wanted = always
    """It gives up as soon as this says no."""
    elsewhere: Elsewhere = here
    share: float = 1.0
    """Of the usual work."""

    def decide(
        self,
        x: Floats,
        positive: NDArray[np.bool_],
        bias: bool,
        raw: Floats | None = None,
        features: Pipeline | None = None,
    ) -> Verdict:
        """`raw` and `features` give `x` as it was before scaling, which rounds."""
        points = _Points(x, positive, bias, x if raw is None else raw, features or Pipeline(()))
        if not len(x):
            return Verdict(True)
        if not points.is_large:
            return points.verdict(MAX_WORK * self.share, self.wanted)
        return self.elsewhere(partial(points.verdict, MAX_WORK * self.share * LARGE_FACTOR, always)) or Verdict()


def overall(each: list[Verdict]) -> bool | None:
    answers = {verdict.separable for verdict in each}
    if False in answers:
        return False
    return None if None in answers else True


def advice(problem: Problem, settings: Settings, unit: int, wanted: Wanted = always) -> Settings | None:
    """The least change of bias or features that was found to make the points separable, and does no harm."""
    extras: list[tuple[str, ...]] = [("products",), ("squares",), ("squares", "products")]
    if not settings.bias:
        extras.insert(0, ())  # a bias alone
    if not (settings.noise and problem.setup.source.takes):  # enough random units split anything, noise too
        extras.append(("random:200",))
    for extra in extras:
        trial = replace(settings, bias=True, features=(*settings.features, *extra))
        inputs = problem.raw.shape[1]
        added = {"random:200": 200, "products": inputs * inputs // 2, "squares": inputs}
        width = problem.x.shape[1] + sum(added[name] for name in extra)
        if trial == settings or len(problem.x) * width > MAX_ADVICE_CELLS or not wanted():
            continue
        try:
            wider = Problem.of(problem.setup, trial)
        except InputError:
            continue
        search = Search(wanted, lambda search: None, 1 / 4)
        positive = wider.y == wider.positive(unit)
        verdict = search.decide(wider.x, positive, True, wider.raw, Pipeline(wider.pipeline.sets))
        if verdict.separable and _may_help(problem, trial, settings, wanted):
            return trial
    return None


def _may_help(problem: Problem, new: Settings, old: Settings, wanted: Wanted) -> bool:
    """With enough features any rows can be split, by learning their noise. That must not pass for a remedy."""
    if not problem.setup.source.is_table or new.features == old.features:
        return True
    if len(problem.y) <= TRUTH_TABLE_ROWS:
        return not any(name.startswith("random") for name in new.features)
    return validation.predicts_better(problem, new, old, wanted)


class _Points:
    def __init__(self, x: Floats, positive: NDArray[np.bool_], bias: bool, raw: Floats, features: Pipeline) -> None:
        self.x = x
        self.signs = positive.view(np.int8) * np.int8(2) - np.int8(1)
        self.bias = bias
        self.raw, self.features = raw, features
        self.work = 0.0

    @property
    def is_large(self) -> bool:
        return int(min(self.x.shape)) > MAX_SUPPORT

    def signed(self, rows: Rows, x: Floats) -> Floats:
        signed: Floats = np.column_stack([x, np.full(len(rows), float(self.bias))]) * self.signs[rows, None]
        return signed

    def verdict(self, work: float, wanted: Wanted) -> Verdict:
        verdict = self.search(work, wanted, rescale=False)
        if verdict.separable is None:
            # Shifting and stretching the inputs changes the margin but not the answer, and is far kinder to rounding.
            verdict = self.search(work, wanted, rescale=True)
        return verdict

    def search(self, work: float, wanted: Wanted, rescale: bool) -> Verdict:
        n, d = self.x.shape
        batch = max(2 * d, 1000) if self.is_large else min(32 + d // 2, 96)
        splits = False
        tried: set[bytes] = set()
        working = np.unique(np.linspace(0, n - 1, 2 * batch).astype(np.intp))
        while wanted() and (key := working.tobytes()) not in tried:
            self.work += 2 * n * (d + 8) + 6 * len(working) * d * min(len(working), d) + 1e6
            if self.work > work and (tried or self.is_large):
                break
            tried.add(key)
            x = self.x[working]
            centre = np.zeros(d)
            spread = np.ones(d)
            if rescale:
                x, centre, spread = standardised(x, self.bias)
            a = self.signed(working, x)
            shares, distance = nearest_in_hull(a)
            support = working[shares > 0]
            if distance < 1e-9 and self.inseparable(support):
                return Verdict(False, witnesses=tuple(support.tolist()))
            if not len(support):
                break

            w = _plane_through(a[shares > 0])
            w[:-1] /= spread
            w[-1] -= w[:-1] @ centre
            sums = self.x @ w[:-1]
            sums += w[-1]
            sums *= self.signs
            least = float(sums.min())
            if least > 0 and not splits:
                largest_sum = np.abs(column_range(self.x)).max(0) @ abs(w[:-1]) + abs(w[-1])
                splits = least > 1e-14 * largest_sum
            if splits and rescale:
                break
            if splits and least > 1 - 1e-7:
                # This plane's margin is at most the best, and the distance to the hull at least.
                margin = least / float(np.linalg.norm(w))
                if margin < distance * np.abs(a).max() * (1 - 1e-3):
                    break
                radius = float(np.einsum("ij,ij->i", self.x, self.x).max()) + self.bias
                bound = radius / margin / margin
                return Verdict(True, margin, float(f"{bound:.12g}") if bound < np.inf else None)
            worst = streams.lowest(sums, min(batch, n))
            working = np.union1d(support, worst[sums[worst] < 1 - 1e-7])
        return Verdict(True if splits else None)

    def inseparable(self, rows: Rows) -> bool:
        if not len(rows):
            return False
        return proves_inseparable(self.features.apply(self.raw[rows]), self.signs[rows].astype(float), self.bias)


def _plane_through(support: Floats) -> Floats:
    """The shortest weights that give each of these points the sum 1."""
    with cores.importing_scipy:
        from scipy.linalg import lstsq

    weights: Floats = lstsq(support, np.ones(len(support)), cond=1e-15, lapack_driver="gelsy", check_finite=False)[0]
    return weights


def nearest_in_hull(a: Floats) -> tuple[Floats, float]:
    """The shares of each row in the hull's nearest point, and its distance as a share of the largest entry."""
    with cores.importing_scipy:
        from scipy.optimize import nnls

    a = a / (np.abs(a).max() or 1.0)
    columns = np.linalg.qr(a.T, mode="r") if a.shape[1] > 2 * len(a) else a.T  # the same lengths in fewer dimensions
    try:
        shares = nnls(np.vstack([columns, np.ones(len(a))]), np.r_[np.zeros(len(columns)), 1.0], maxiter=10 * len(a))[0]
    except RuntimeError:
        return np.zeros(len(a)), np.inf
    shares /= shares.sum()
    if np.linalg.norm(shares @ a) < 1e-13:
        shares[shares < 1e-14] = 0
    return shares, float(np.linalg.norm(shares @ a))
