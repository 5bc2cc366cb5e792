"""The check behind a verdict of "no", which rounding cannot fool.

Write each point as a = ±[x, 1], signed by its class. No plane splits the points if some shares λ ≥ 0, which add up
to 1, give Σ λ·a = 0. Those are linear equations in λ, a column for each point. They are solved in floating point with
a rigorous bound on the error, and where that is not enough, in exact fractions of the numbers as they were typed.
"""

from fractions import Fraction

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning import cores

MAX_EXACT_WORK = 150_000
"""Operations on fractions: about a second."""


def proves_inseparable(x: Floats, signs: Floats, bias: bool) -> bool:
    """True only if it is certain. The points must be a least such set, as the solver gives."""
    equations = _equations(x, signs, bias)
    return _holds_within_bounds(equations) or _holds_exactly(equations)


def _equations(x: Floats, signs: Floats, bias: bool) -> Floats:
    """A row for each. The first says that the shares add up to 1, and each other that a sum is 0."""
    if bias:  # the bias's equation implies that of a constant input
        x = np.column_stack([x[:, (x != x[0]).any(axis=0)], np.ones(len(x))])
    rows = (x * signs[:, None]).T + 0.0
    distinct = {row.tobytes(): row for row in rows[rows.any(axis=1)]}
    return np.vstack([np.ones(len(x)), *distinct.values()])


def _holds_within_bounds(equations: Floats) -> bool:
    count = equations.shape[1]
    square = equations if len(equations) <= count else _without_implied(equations)
    if square is None or len(square) != count:
        return False
    square = np.ldexp(square, -np.frexp(abs(square).max(axis=1))[1][:, None])  # by powers of two, so exactly
    wanted = np.r_[square[0, 0], np.zeros(count - 1)]
    with np.errstate(all="ignore"):
        try:
            inverse = np.linalg.inv(square)
        except np.linalg.LinAlgError:
            return False
        shares = inverse @ wanted
        # If |I - inverse·square| is at most 1/2, the true shares are within 2·|inverse|·|residual| of these.
        rounding = (count + 4) * np.finfo(float).eps
        defect = abs(np.eye(count) - inverse @ square) + rounding * (abs(inverse) @ abs(square))
        residual = abs(wanted - square @ shares) + rounding * (abs(square) @ abs(shares) + wanted)
        error = 2 * (abs(inverse) @ residual).max()
        return bool(defect.sum(axis=1).max() <= 0.5 and shares.min() > 2 * error)


def _without_implied(equations: Floats) -> Floats | None:
    """The 0/1 inputs of one column add up to the bias's, so an equation can be a whole sum of others."""
    with cores.importing_scipy:
        from scipy.linalg import qr

    sums = equations[1:]
    count = equations.shape[1] - 1
    order = qr((sums / abs(sums).max(axis=1)[:, None]).T, mode="r", pivoting=True)[1]
    kept, rest = sums[order[:count]], sums[order[count:]]
    with np.errstate(all="ignore"):
        factors = np.linalg.lstsq(kept.T, rest.T)[0].T.round()
        involved = np.vstack([kept[factors.any(axis=0)], rest])
        is_exact = (involved % 1 == 0).all() and (abs(factors) @ abs(kept)).max() < 2.0**52
        return np.vstack([equations[0], kept]) if is_exact and (factors @ kept == rest).all() else None


def _holds_exactly(equations: Floats) -> bool:
    """Gauss and Jordan's elimination, with each row's right-hand side at its end."""
    count = equations.shape[1]
    if equations.size * count > MAX_EXACT_WORK:
        return False
    rows = [[*map(Fraction, map(repr, row)), Fraction(place == 0)] for place, row in enumerate(equations.tolist())]
    solved = 0
    for column in range(count):
        found = next((place for place in range(solved, len(rows)) if rows[place][column]), None)
        if found is None:
            continue  # this point's share can be 0
        rows[solved], rows[found] = rows[found], rows[solved]
        pivot = rows[solved] = [value / rows[solved][column] for value in rows[solved]]
        for place, row in enumerate(rows):
            if place != solved and row[column]:
                rows[place] = [value - row[column] * other for value, other in zip(row, pivot, strict=True)]
        solved += 1
    return all(row[-1] >= 0 for row in rows[:solved]) and not any(row[-1] for row in rows[solved:])
