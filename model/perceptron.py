"""The perceptron as a class with scikit-learn's habits."""

import secrets
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_tui.model.arrays import Floats, Labels
from perceptron_tui.model.data.features import Pipeline
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning import compiled, linear
from perceptron_tui.model.learning.counts import TOGETHER
from perceptron_tui.model.learning.trainer import Limits, Trainer
from perceptron_tui.model.learning.tuples import Points
from perceptron_tui.model.limits import MAX_CLASSES, MAX_EPOCHS, MAX_VALUE, check_size
from perceptron_tui.model.runs import start
from perceptron_tui.model.settings import DEFAULTS, GENERATOR_SETTINGS, TEXTBOOK, Settings, whole_number

SETTINGS = tuple(name for name in DEFAULTS if name not in (*GENERATOR_SETTINGS, "test", "bias", "seed"))
PARAMETERS = {"epochs": 100, "use_bias": True, "seed": None, "textbook": False} | {n: DEFAULTS[n] for n in SETTINGS}
_read_epochs = whole_number(0, MAX_EPOCHS)


class Perceptron:
    """`Perceptron(epochs=100, rate=0.005, init="random", activation="sign", tie="negative", order="given",
    use_bias=True, seed=None, scale="none", features=(), rule="classic", margin=0.1, textbook=False)`

    `fit` runs exactly `epochs` epochs. It sets `classes_`, `coef_` and `intercept_` (a row for each perceptron, in
    the data's own units), `updates_` (for each epoch), `converged_`, `seed_` and `n_features_in_`.
    """

    epochs: int
    use_bias: bool
    seed: int | None

    def __init__(self, epochs: int = 100, **parameters: Any) -> None:
        vars(self).update(PARAMETERS)
        self.set_params(epochs=epochs, **parameters)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in PARAMETERS}

    def set_params(self, **parameters: Any) -> Self:
        if unknown := parameters.keys() - PARAMETERS.keys():
            raise InputError(f"Perceptron has no {min(unknown)!r}; it takes {', '.join(PARAMETERS)}")
        vars(self).update(TEXTBOOK | parameters if parameters.get("textbook") else parameters)
        return self

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        try:
            epochs = _read_epochs(self.epochs)
        except InputError as error:
            raise InputError(f"epochs {error}") from None
        seed = secrets.randbits(32) if self.seed is None else self.seed
        settings = Settings(bias=self.use_bias, seed=seed, **{name: getattr(self, name) for name in SETTINGS})
        raw = _rows(X)
        check_size(*raw.shape)
        start.check_rescans(settings, len(raw))
        classes, labels = _encode(np.asarray(y), len(raw))
        mass = _finite_mass(raw)
        pipeline, x = Pipeline.fit(raw, settings)
        state = start.start_state(settings, pipeline, x, len(classes))
        method = start.method_of(settings, mass if x is raw else linear.mass(x))

        compiled.load(method.rule)
        updates: list[int] = []
        for done in Trainer(method, Points(x, labels)).slices(state, Limits(epochs, until_converged=False)):
            if not done.finite:
                raise InputError(start.overflow_reason(settings, done.state.epoch))
            state = done.state
            updates += done.counts.updates[:, TOGETHER].astype(int).tolist()

        self._knobs, self._pipeline, self._weights = method.knobs, pipeline, state.answer(method.rule.answer)
        weights = pipeline.to_data_units(self._weights)
        self.coef_, self.intercept_ = weights[:, :-1], weights[:, -1]
        self.classes_, self.updates_, self.converged_ = classes, updates, state.converged
        self.seed_, self.n_features_in_ = settings.seed, raw.shape[1]
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """The sum for each row; with over two classes, for each row and class."""
        sums = self._prepared(X)[0] @ self._weights[:, :-1].T + self._weights[:, -1]
        return sums[:, 0] if len(self._weights) == 1 else sums

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        x, mass = self._prepared(X)
        guesses = linear.judge(x, None, self._weights, self._knobs._replace(mass=mass)).guesses
        return self.classes_.take(guesses, mode="clip")

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """The share of rows that `predict` gets right."""
        guesses, truth = self.predict(X), np.asarray(y)
        _check_labels(truth, len(guesses))
        return int(np.count_nonzero(guesses == truth.ravel())) / max(len(guesses), 1)

    def _prepared(self, X: ArrayLike) -> tuple[Floats, float]:
        if not hasattr(self, "coef_"):
            raise InputError("this Perceptron is not fitted yet; call fit first")
        raw = _rows(X)
        if raw.shape[1] != self.n_features_in_:
            raise InputError(f"X has {raw.shape[1]} columns, but fit was given {self.n_features_in_}")
        mass, x = _finite_mass(raw), self._pipeline.apply(raw)
        return x, mass if x is raw else linear.mass(x)

    def __repr__(self) -> str:
        changed = (f"{n}={v!r}" for n, v in self.get_params().items() if repr(v) != repr(PARAMETERS[n]))
        return f"Perceptron({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this, so it need not be installed otherwise."""
        from sklearn.base import BaseEstimator
        from sklearn.utils import ClassifierTags

        return replace(
            BaseEstimator().__sklearn_tags__(), estimator_type="classifier", classifier_tags=ClassifierTags()
        )


def _rows(X: ArrayLike) -> Floats:
    try:
        rows = np.ascontiguousarray(X, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"X must be a table of numbers: {error}") from None
    if rows.ndim != 2 or not rows.shape[1]:
        raise InputError(f"X must have a row for each point and a column for each input, not shape {rows.shape}")
    return rows


def _finite_mass(rows: Floats) -> float:
    """The driver needs the mass anyway, and it shows whether a closer look for NaN is called for."""
    mass = linear.mass(rows)
    if not mass <= MAX_VALUE**2:
        faults = np.argwhere(~(abs(rows) <= MAX_VALUE))
        if len(faults):
            row, column = faults[0]
            raise InputError(f"X[{row}, {column}] is {rows[row, column]}; values must be finite, up to {MAX_VALUE:g}")
    return mass


def _check_labels(y: NDArray[Any], rows: int) -> None:
    if y.shape not in ((rows,), (rows, 1)):
        raise InputError(f"y must have a label for each of the {rows} rows of X, not shape {y.shape}")


def _encode(y: NDArray[Any], rows: int) -> tuple[NDArray[Any], Labels]:
    """The sorted classes, and each row's place among them. A lone class is positive if it is a number above 0."""
    _check_labels(y, rows)
    y = y.ravel()
    if not rows:
        return np.array([-1, 1]), np.zeros(0, np.int8)
    if y.dtype.kind in "biuf":  # two numbers are the usual case, and need no sorting
        low, high = y[y.argmin()], y[y.argmax()]
        if low == high:
            return y[:1].copy(), np.full(rows, high > 0, np.int8)
        positive = y == high
        if np.count_nonzero(positive) + np.count_nonzero(y == low) == rows:
            return np.array([low, high]), positive.view(np.int8)
    try:
        classes = np.unique(y)
    except TypeError:
        raise InputError("y mixes labels that cannot be sorted, or has missing ones") from None
    if (classes != classes).any():
        raise InputError("y has missing labels (NaN)")
    if len(classes) > MAX_CLASSES:
        raise InputError(f"{len(classes):,} classes are over the limit of {MAX_CLASSES}")
    return classes, np.searchsorted(classes, y).astype(np.int8)
