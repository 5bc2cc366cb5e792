"""From raw rows to training units (features, then scaling, then any kernel), and weights between the two."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np

from perceptron_tui.model import streams
from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.data import narrow
from perceptron_tui.model.data.kernels import Kernel
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.limits import MAX_VALUE, check_size
from perceptron_tui.model.settings import Settings

ROUNDING = 1e-13


@dataclass(frozen=True)
class FeatureSet:
    """Made of named functions, so that a fitted `Perceptron` can be pickled."""

    count: int
    names: Callable[[Sequence[str]], list[str]]
    values: Callable[[Floats], Floats]


def _named(pattern: str, size: int, inputs: Sequence[str]) -> list[str]:
    return [pattern.format(*names) for names in combinations(inputs, size)]


def _squares(raw: Floats, seed: int, count: int) -> FeatureSet:
    return FeatureSet(raw.shape[1], partial(_named, "{}^2", 1), np.square)


def _sines(raw: Floats, seed: int, count: int) -> FeatureSet:
    return FeatureSet(raw.shape[1], partial(_named, "sin({})", 1), np.sin)


def _products(raw: Floats, seed: int, count: int) -> FeatureSet:
    return FeatureSet(math.comb(raw.shape[1], 2), partial(_named, "{}*{}", 2), _pair_products)


def _pair_products(rows: Floats) -> Floats:
    left, right = np.triu_indices(rows.shape[1], 1)
    return rows[:, left] * rows[:, right]


def _random(raw: Floats, seed: int, count: int) -> FeatureSet:
    """Each unit says +1 or -1 for the side of a random plane through the box that holds the points."""
    d = raw.shape[1]
    check_size(len(raw), d + count)
    low, high = column_range(raw)
    draws = streams.uniform(seed, streams.Stream.UNITS, count * d * 3).reshape(count, 3, d)
    normals = streams.normal(draws[:, 0], draws[:, 1]) / np.where(high - low > 1 / MAX_VALUE, high - low, np.inf)
    thresholds = (normals * (high - low) * draws[:, 2]).sum(axis=1)
    return FeatureSet(count, partial(_unit_names, count), partial(_unit_outputs, low, normals, thresholds))


def _unit_names(count: int, inputs: Sequence[str]) -> list[str]:
    return [f"unit{i + 1}" for i in range(count)]


def _unit_outputs(low: Floats, normals: Floats, thresholds: Floats, rows: Floats) -> Floats:
    return ((rows - low) @ normals.T > thresholds) * 2.0 - 1.0


FEATURES = {"squares": _squares, "products": _products, "sines": _sines, "random": _random}


def column_range(rows: Floats) -> tuple[Floats, Floats]:
    """The least and greatest of each column; -1 and 1 where there are no rows."""
    if not len(rows):
        return -np.ones(rows.shape[1]), np.ones(rows.shape[1])
    return narrow.reduce(np.minimum, rows), narrow.reduce(np.maximum, rows)


def standardised(rows: Floats, centred: bool) -> tuple[Floats, Floats, Floats]:
    """The rows at spread 1, with the centre and spread that did it. A constant column becomes 0, or ±1 uncentred."""
    low, high = column_range(rows)
    count = max(len(rows), 1)
    # Fractions such as 0.3 and 0.30000000000000004 differ only by rounding, but whole numbers are exact.
    is_rounding = (high - low <= ROUNDING * abs(high)) & ((low % 1 != 0) | (high % 1 != 0))
    constant = (low == high) | is_rounding
    if (is_rounding & (low != high)).any():
        rows = np.where(constant, low, rows)
    mean = np.where(constant, low, narrow.reduce(np.add, rows) / count)
    scaled = narrow.apply(np.subtract, rows, mean)
    spread = np.sqrt(np.einsum("ij,ij->j", scaled, scaled) / count)
    spread = np.where(spread > 0, spread, 1.0 if centred else np.where(mean == 0, 1.0, abs(mean)))
    narrow.apply(np.divide, scaled if centred else rows, spread, out=scaled)
    return scaled, mean if centred else np.zeros_like(mean), spread


@dataclass(frozen=True, eq=False)
class Pipeline:
    """What was learned from the training rows, to be applied to any others. Weights have the bias last."""

    sets: tuple[FeatureSet, ...]
    centre: Floats | None = None
    spread: Floats | None = None
    kernel: Kernel | None = None
    """With one, a row in training units is its kernels with the training points."""

    @classmethod
    def fit(cls, raw: Floats, settings: Settings) -> tuple["Pipeline", Floats]:
        """The pipeline for `raw`, and those rows in training units."""
        sets: tuple[FeatureSet, ...] = ()
        for word in settings.features:
            name, _, count = word.partition(":")
            sets += (FEATURES[name](raw, settings.seed, int(count or 0)),)
        rows = cls(sets).apply(raw) if sets else np.ascontiguousarray(raw)
        centre = spread = None
        if settings.scale != "none":
            rows, centre, spread = standardised(rows, settings.bias)
        if not settings.kernel:
            return cls(sets, centre, spread), rows
        kernel = Kernel(settings.kernel, rows)
        return cls(sets, centre, spread, kernel), kernel.with_centres(rows)

    @property
    def without_kernel(self) -> "Pipeline":
        return replace(self, kernel=None)

    @property
    def changes_nothing(self) -> bool:
        return not self.sets and self.spread is None and not self.kernel

    def names(self, inputs: Sequence[str]) -> tuple[str, ...]:
        return (*inputs, *(name for features in self.sets for name in features.names(inputs)))

    def apply(self, raw: Floats, checked: bool = True) -> Floats:
        rows = self._expand(raw, checked) if self.sets else raw
        if self.centre is not None and self.spread is not None:
            rows = narrow.apply(np.subtract, rows, self.centre)
            narrow.apply(np.divide, rows, self.spread, out=rows)
        return self.kernel.with_centres(rows, checked) if self.kernel else np.ascontiguousarray(rows)

    def _expand(self, raw: Floats, checked: bool) -> Floats:
        width = raw.shape[1] + sum(features.count for features in self.sets)
        try:
            check_size(len(raw), width)
        except InputError as error:
            raise InputError(f"with these features, {error}") from None
        rows = np.empty((len(raw), width))
        block = 1 + 100_000 // width
        for start in range(0, len(raw), block):
            part = raw[start : start + block]
            rows[start : start + block] = wide = np.hstack([part, *(features.values(part) for features in self.sets)])
            if checked and abs(wide).max() > MAX_VALUE:
                raise InputError(f"these features would pass {MAX_VALUE:g}, the largest value allowed")
        return rows

    def to_data_units(self, weights: Floats) -> Floats:
        if self.centre is None or self.spread is None or self.kernel:
            return weights.copy()
        slopes = weights[:, :-1] / self.spread
        return np.column_stack([slopes, weights[:, -1] - slopes @ self.centre])

    def to_training_units(self, weights: Floats) -> Floats:
        if self.centre is None or self.spread is None or self.kernel:
            return weights.copy()
        return np.column_stack([weights[:, :-1] * self.spread, weights[:, -1] + weights[:, :-1] @ self.centre])
