"""`Perceptron`'s X, y and sample weights, checked and converted. The errors use scikit-learn's set words."""

import sys
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.model.arrays import Flags, Floats, Labels
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning import ties
from perceptron_tui.model.limits import MAX_CLASSES, MAX_VALUE, check_size


class NotNumbers(InputError, TypeError):
    """X holds objects of some other kind."""


def not_fitted() -> InputError:
    """It is scikit-learn's error too, for a program that has imported that."""
    theirs = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", None)
    kind = type("NotFittedError", (InputError, theirs), {}) if theirs else InputError
    error: InputError = kind("this Perceptron is not fitted yet; call fit first")
    return error


def rows(X: Any, least: int) -> Floats:
    """Their values are still to be checked, by `checked_longest`; but a DataFrame's are here, to name the column."""
    if hasattr(X, "toarray"):  # sparse
        check_size(X.shape[0], X.shape[-1])
        X = X.toarray()
    try:
        found = _as_floats(X)
    except (TypeError, ValueError) as error:
        raise NotNumbers(f"X must be a table of numbers: {_column_at_fault(X) or error}") from None
    if found.ndim != 2:
        raise InputError(f"X must have a row for each point, not shape {found.shape}. Reshape your data.")
    if not found.shape[1]:
        raise InputError(f"X has 0 feature(s) (shape={found.shape}) while a minimum of 1 is required.")
    if len(found) < least:
        raise InputError("X has no rows to learn from")
    if least:
        check_size(*found.shape)
    if hasattr(X, "columns") and not ties.longest(found) <= MAX_VALUE:
        check_values(found, columns=_columns(X))
    return found


def _columns(X: Any) -> list[Any]:
    """A DataFrame's names for its columns, which in pandas need not be text."""
    return list(X.columns) if hasattr(X, "iloc") and hasattr(X, "columns") else _names(X) or []


def _column_at_fault(X: Any) -> str:
    """Words for a DataFrame's first column that is not of real numbers."""
    for name in _columns(X):
        try:
            _as_floats(np.asarray(X[name], object))
        except (TypeError, ValueError) as error:
            return f"in column {name!r}, {error}"
    return ""


def _as_floats(values: Any) -> Floats:
    found = np.asarray(values)
    if found.dtype.kind == "c":
        raise ValueError("Complex data not supported")
    return np.ascontiguousarray(found, dtype=np.float64)


def checked_longest(found: Floats) -> float:
    """Training needs `ties.longest` anyway, and it shows whether any value calls for a closer look."""
    longest = ties.longest(found)
    if not longest <= MAX_VALUE:
        check_values(found)
    return longest


def check_values(found: Floats, first_row: int = 0, columns: Sequence[Any] = ()) -> None:
    faults = np.argwhere(~(abs(found) <= MAX_VALUE))
    if len(faults):
        row, column = faults[0]
        wanted = f"values must be up to {MAX_VALUE:g}, and not NaN or inf"
        named = f", in column {columns[column]!r}," if columns else ""
        raise InputError(f"X[{first_row + row}, {column}]{named} is {found[row, column]}; {wanted}")


def _names(X: Any) -> list[str] | None:
    columns = getattr(X, "columns", None)
    return list(columns) if columns is not None and all(isinstance(name, str) for name in columns) else None


def note_names(model: Any, X: Any) -> None:
    vars(model).pop("feature_names_in_", None)
    if names := _names(X):
        model.feature_names_in_ = np.array(names, object)


def check_names(model: Any, X: Any) -> None:
    given = _names(X)
    known = list(getattr(model, "feature_names_in_", ()))
    if not given or not known or given == known:
        return
    lines = ["The feature names should match those that were passed during fit."]
    differences = {
        "unseen at fit time": sorted(set(given) - set(known)),
        "seen at fit time, yet now missing": sorted(set(known) - set(given)),
    }
    for how, names in differences.items():
        if names:
            lines += [f"Feature names {how}:", *(f"- {name}" for name in names[:5])]
    if not any(differences.values()):
        lines.append("Feature names must be in the same order as they were in fit.")
    raise InputError("\n".join(lines) + "\n")


def labels(y: Any, count: int) -> NDArray[Any]:
    if y is None:
        raise InputError("Perceptron requires y to be passed, but the target y is None")
    found = np.asarray(y)
    if found.shape not in ((count,), (count, 1)):
        raise InputError(f"y must have a label for each of the {count} rows of X, not shape {found.shape}")
    if found.ndim == 2 and (theirs := getattr(sys.modules.get("sklearn.exceptions"), "DataConversionWarning", None)):
        warnings.warn("A column-vector y was passed when a 1d array was expected.", theirs, stacklevel=3)
    return found.ravel()


def sample_weights(given: Any, count: int) -> Floats:
    """One for each row. A single number stands for them all."""
    try:
        found = _as_floats(given)
    except (TypeError, ValueError) as error:
        raise InputError(f"sample_weight must be numbers: {error}") from None
    if np.isscalar(given):
        found = found.repeat(count)
    if found.shape != (count,):
        raise InputError(f"sample_weight must have a number for each of the {count} rows of X, not shape {found.shape}")
    faults = np.flatnonzero(~((found >= 0) & (found <= MAX_VALUE)))
    if len(faults):
        raise InputError(f"sample_weight[{faults[0]}] is {found[faults[0]]}; it must be from 0 to {MAX_VALUE:g}")
    if not found.any():
        raise InputError("sample_weight is zero for every row; at least one must be above zero")
    return found


def weighted_rows(raw: Floats, y: Labels, sample_weight: Any) -> tuple[Floats, Labels, Floats | None, Flags]:
    """The rows whose weight is above 0; their labels; their weights, unless all are 1; and which rows those are."""
    weights = sample_weights(sample_weight, len(raw))
    used = weights > 0
    if not used.all():
        raw, y, weights = raw[used], y[used], weights[used]
    return raw, y, None if (weights == 1).all() else weights, used


def encode(y: NDArray[Any]) -> tuple[NDArray[Any], Labels]:
    """The sorted classes, and each row's place among them. A lone class is positive if it is a number above 0."""
    if y.dtype.kind == "f" and not np.isfinite(y).all():
        raise InputError("y has missing labels (NaN) or infinite ones")
    if y.dtype.kind in "biuf":  # two numbers are the usual case, and need no sorting
        low, high = y[y.argmin()], y[y.argmax()]
        if low == high:
            return y[:1].copy(), np.full(len(y), high > 0, np.int8)
        positive = y == high
        if np.count_nonzero(positive) + np.count_nonzero(y == low) == len(y):
            return np.array([low, high]), positive.view(np.int8)
    try:
        classes = np.unique(y)
    except TypeError:
        raise InputError("y mixes labels that cannot be sorted, or has missing ones") from None
    if (classes != classes).any():
        raise InputError("y has missing labels (NaN)")
    if y.dtype.kind == "f" and (classes % 1).any() and 2 * len(classes) > len(y):
        raise InputError("Unknown label type: y is continuous, where classes are needed")
    if len(classes) > MAX_CLASSES:
        raise InputError(f"Unknown label type: {len(classes):,} classes are over the limit of {MAX_CLASSES}")
    return classes, np.searchsorted(classes, y).astype(np.int8)


def places(y: NDArray[Any], classes: NDArray[Any]) -> Labels:
    """Each label's place among known classes."""
    strangers = y[~np.isin(y, classes)]
    if len(strangers):
        raise InputError(f"y has {strangers[0]!r}, which is not among the classes {classes.tolist()}")
    return encode(y)[1] if len(classes) == 1 else np.searchsorted(classes, y).astype(np.int8)
