"""The half of `Perceptron` that reads and uses what was learned. The half that learns is in `perceptron`."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_tui.model import samples
from perceptron_tui.model.arrays import Flags, Floats, Indices
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.estimator import Estimator, available_if
from perceptron_tui.model.learning.state import State
from perceptron_tui.model.limits import MAX_VALUE
from perceptron_tui.model.runs.fitted import Fitted, gives_probabilities
from perceptron_tui.model.settings import (
    Settings,
)


class Classifier(Estimator, ABC):
    """A subclass sets these attributes when it is fitted."""

    classes_: NDArray[Any]
    n_features_in_: int
    _fitted: Fitted
    _settings: Settings
    _state: State
    _used_rows: Flags | None = None
    """Which training rows had a sample weight above 0, if any weights were given."""

    # What it has learned. Each exists only for a fitted model of its kind.

    @property
    def coef_(self) -> Floats:
        if (weights := self._fitted.input_weights) is None:
            raise AttributeError("coef_ needs a weight for each input; see layers_ or dual_coef_")
        return weights[:, :-1]

    @property
    def intercept_(self) -> Floats:
        weights = self._fitted.input_weights
        return (self._fitted.own_layers[-1] if weights is None else weights)[:, -1]

    @property
    def layers_(self) -> list[dict[str, Floats]]:
        if not self._settings.hidden:
            raise AttributeError("layers_ needs hidden layers")
        return [{"weights": layer[:, :-1], "bias": layer[:, -1]} for layer in self._fitted.own_layers]

    @property
    def alphas_(self) -> Indices:
        if (alphas := self._fitted.learner.point_counts(self._state)) is None:
            raise AttributeError("alphas_ needs a kernel")
        return self._for_every_row(alphas).astype(int)

    @property
    def dual_coef_(self) -> Floats:
        if not self._settings.kernel:
            raise AttributeError("dual_coef_ needs a kernel")
        return self._for_every_row(self._fitted.layers[0][:, :-1])

    def _for_every_row(self, columns: Floats) -> Floats:
        """With a column of zeros for each training row that was left out."""
        if self._used_rows is None:
            return columns
        every = np.zeros((len(columns), len(self._used_rows)))
        every[:, self._used_rows] = columns
        return every

    # Guessing

    def decision_function(self, X: ArrayLike) -> Floats:
        """The sum for each row; with over two classes, for each row and class."""
        raw = self._rows_to_guess(X)
        sums = self._fitted.sums(raw)
        if not np.vdot(sums.T, sums.T) <= MAX_VALUE:  # a sum shows any NaN, which spares a pass over the rows
            samples.check_values(raw)
        return sums[:, 0] if sums.shape[1] == 1 else sums

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        raw = self._rows_to_guess(X)
        return self._fitted.guesses(raw, self.classes_)

    @abstractmethod
    def _will_give_probabilities(self) -> bool:
        """By its parameters, since scikit-learn also asks this before `fit`."""

    def _gives_probabilities(self) -> bool:
        if hasattr(self, "classes_"):
            return gives_probabilities(self._fitted.learner.rule)
        return self._will_give_probabilities()

    @available_if(_gives_probabilities, needs="rule='logistic' or hidden layers; see decision_function")
    def predict_proba(self, X: ArrayLike) -> Floats:
        """For each row, the probability of each of `classes_`."""
        raw = self._rows(X)
        samples.checked_longest(raw)
        return self._fitted.probabilities(raw)

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of rows that `predict` gets right."""
        guesses = self.predict(X)
        right = guesses == samples.labels(y, len(guesses))
        if sample_weight is not None:
            return float(np.average(right, weights=samples.sample_weights(sample_weight, len(right))))
        return int(np.count_nonzero(right)) / max(len(guesses), 1)

    def _rows_to_guess(self, X: ArrayLike) -> Floats:
        """Features, kernels and hidden layers can hide a bad value, so for them it is looked for first."""
        raw = self._rows(X)
        if self._fitted.pipeline.sets or not self._fitted.learner.is_linear:
            samples.checked_longest(raw)
        return raw

    def _rows(self, X: ArrayLike, least: int = 0) -> Floats:
        if not hasattr(self, "classes_"):
            raise samples.not_fitted()
        samples.check_names(self, X)
        raw = samples.rows(X, least)
        if raw.shape[1] != self.n_features_in_:
            raise InputError(
                f"X has {raw.shape[1]} features, but Perceptron is expecting {self.n_features_in_} features as input"
            )
        return raw

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this, so it need not be installed otherwise."""
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags("classifier", TargetTags(True), classifier_tags=ClassifierTags(), input_tags=InputTags(sparse=True))
