"""The training loop, for every rule, order and number of classes. `learn` is the lecture's four lines.

These functions run both under numba and as plain Python over memoryviews (see `compiled`), so they keep to what
both understand: they index single numbers, and write results into arrays that the caller made.

Row `k` of `w` is one perceptron, with its bias last. Two classes need one row; more need a row for each.
"""

from math import inf, sqrt
from typing import Any, NamedTuple

Array = Any

CLASSIC, POCKET, AVERAGED, MARGIN, ADALINE = range(5)
GIVEN, SHUFFLE, RANDOM_MISTAKE = range(3)
TIE_NEGATIVE, TIE_POSITIVE, TIE_MISTAKE = range(3)

# Columns of `tally`, a perceptron's running figures. SCORE is the pocket's wrong count, or Adaline's last loss.
UPDATES_NOW, UPDATES_EVER, STEPS, SCORE, SETTLED = range(5)
# Columns of `counts`, the record of an epoch.
UPDATES, WRONG, LOSS, TEST_WRONG = range(4)
# Columns of `last`, the latest point taken.
INDEX, SUM, ERROR = range(3)

PAPER_ZERO = 1e-11
MAX_WEIGHT = 1e150


class Method(NamedTuple):
    """The settings that the loop needs, as numbers."""

    rule: int
    order: int
    tie: int
    rate: float
    gap: float  # between the two outputs: 2 for sign, 1 for step
    margin: float
    one: float  # the bias's input: 1, or 0 for no bias
    key: int  # of the order's random stream
    mass: float  # at least the sum of |x|² over all points, the bias's input included


def learn(
    x: Array, y: Array, d: int, rule: int, sequence: int, order: Array, first: int, end: int, epoch: int,
    k: int, w: Array, kept: Array, tally: Array, last: Array, how: Method,
) -> int:  # fmt: skip
    """Show perceptron `k` the points from place `first` to `end` of an epoch. Gives the place reached."""
    positive, near = positive_class(w, k), near_zero(x, w, k, how)
    updates, reached, i, target, total, error = 0, end, -1, 0.0, 0.0, 0.0
    for place in range(first, end):
        if sequence == GIVEN:
            i = place
        elif sequence == SHUFFLE:
            i = order[place]
            prefetch(x, y, order[min(place + 12, len(order) - 1)])
        else:
            near = near_zero(x, w, k, how)
            i = random_mistake(x, y, d, order, w, k, how, near, chance(how.key, epoch, place))
            if i < 0:
                reached = place
                break

        target = target_of(y, i, positive)
        if rule == ADALINE:
            total = ordered_sum(x, i, w, k, how)
            error = target - total
        else:
            level, error = target * how.margin if rule == MARGIN else 0.0, 0.0
            total = quick_sum(x, i, d, w, k, how) - level
            if total * target > near:
                continue
            if not abs(total) > near:
                total = paper_sum(x, i, w, k, how, level)
                if not needs_update(total, target, how):
                    continue
            error = target * how.gap

        change = how.rate * error
        for j in range(d):
            w[k, j] += change * x[i, j]
        w[k, d] += change * how.one

        updates += 1
        if rule == POCKET:
            offer_to_pocket(x, y, w, k, kept, tally, how)
        elif rule == AVERAGED:
            # `kept` gathers what the steps before this one lacked; see `report`.
            change *= tally[k, STEPS] + place - first
            for j in range(d):
                kept[k, j] += change * x[i, j]
            kept[k, d] += change * how.one

    tally[k, UPDATES_NOW] += updates
    tally[k, UPDATES_EVER] += updates
    tally[k, STEPS] += reached - first
    last[k, INDEX], last[k, SUM], last[k, ERROR] = i, total + target * how.margin, error
    return reached


def quick_sum(x: Array, i: int, d: int, w: Array, k: int, how: Method) -> float:
    """w·x, added in whatever order is quickest. Without a bias, its weight stays 0."""
    total: float = w[k, d]
    for j in range(d):
        total += w[k, j] * x[i, j]
    return total


def weighted_sum(x: Array, i: int, d: int, w: Array, k: int, how: Method, level: float, near: float) -> float:
    """w·x less `level`, and exactly 0 where that is 0 on paper. Only a sum under `near` can be."""
    total = quick_sum(x, i, d, w, k, how) - level
    return total if abs(total) > near else paper_sum(x, i, w, k, how, level)


def paper_sum(x: Array, i: int, w: Array, k: int, how: Method, level: float) -> float:
    """A sum far smaller than its terms, and than an update's effect on it, is what rounding left of a zero."""
    d = x.shape[1]
    size = (abs(w[k, d]) + how.rate) * how.one
    for j in range(d):
        size += abs(w[k, j] * x[i, j]) + how.rate * x[i, j] * x[i, j]
    total = ordered_sum(x, i, w, k, how) - level
    return total if abs(total) > PAPER_ZERO * size else 0.0


def near_zero(x: Array, w: Array, k: int, how: Method) -> float:
    """More than `paper_sum` can call zero, for any point, now or after up to one update on each point."""
    change = how.rate * how.gap
    # An update on a mistake adds at most change²·|x|² + 2·change·margin to |w|².
    squared = change * change * how.mass + 2 * change * how.margin * x.shape[0]
    for j in range(w.shape[1]):
        squared += w[k, j] * w[k, j]
    return 2 * PAPER_ZERO * (sqrt(squared * how.mass) + how.rate * how.mass)


def ordered_sum(x: Array, i: int, w: Array, k: int, how: Method) -> float:
    """w·x, added left to right. Adaline's weights inherit its rounding, which must be the same on every machine."""
    d = x.shape[1]
    total = 0.0
    for j in range(d):
        total += w[k, j] * x[i, j]
    return float(total + w[k, d] * how.one)


def fires(total: float, how: Method) -> bool:
    """Is the guess the positive class?"""
    return total >= 0 if how.tie == TIE_POSITIVE else total > 0


def is_wrong(total: float, target: float, how: Method) -> bool:
    if total == 0:
        return how.tie == TIE_MISTAKE or fires(total, how) != (target > 0)
    return total * target < 0


def needs_update(total: float, target: float, how: Method) -> bool:
    """`total` is measured from the margin, which is 0 for the other rules."""
    if total == 0 and how.rule == MARGIN:
        return True
    return is_wrong(total, target, how)


def positive_class(w: Array, k: int) -> int:
    return 1 if w.shape[0] == 1 else k


def target_of(y: Array, i: int, positive: int) -> float:
    return float(2 * int(y[i] == positive) - 1)  # arithmetic, since a branch on the label would be mispredicted


def count_wrong(x: Array, y: Array, w: Array, k: int, how: Method, enough: float) -> int:
    """How many points perceptron `k` gets wrong; it stops counting at `enough`."""
    positive, near, wrong = positive_class(w, k), near_zero(x, w, k, how), 0
    for i in range(x.shape[0]):
        wrong += is_wrong(weighted_sum(x, i, x.shape[1], w, k, how, 0.0, near), target_of(y, i, positive), how)
        if wrong >= enough:
            break
    return wrong


def offer_to_pocket(x: Array, y: Array, w: Array, k: int, kept: Array, tally: Array, how: Method) -> None:
    wrong = count_wrong(x, y, w, k, how, tally[k, SCORE])
    if wrong < tally[k, SCORE]:
        tally[k, SCORE] = wrong
        for j in range(w.shape[1]):
            kept[k, j] = w[k, j]


def mean_squared_error(x: Array, y: Array, w: Array, k: int, how: Method) -> float:
    positive, loss = positive_class(w, k), 0.0
    for i in range(x.shape[0]):
        error = target_of(y, i, positive) - ordered_sum(x, i, w, k, how)
        loss += error * error
    return float(loss / max(x.shape[0], 1))


def report(w: Array, kept: Array, tally: Array, how: Method, reported: Array) -> None:
    """The weights that the rule offers as its answer."""
    for k in range(w.shape[0]):
        for j in range(w.shape[1]):
            if how.rule == POCKET:
                reported[k, j] = kept[k, j]
            elif how.rule == AVERAGED:
                reported[k, j] = w[k, j] - kept[k, j] / max(tally[k, STEPS], 1.0)
            else:
                reported[k, j] = w[k, j]


def judge(x: Array, y: Array, w: Array, how: Method, guesses: Array, wrong: Array, each: Array) -> int:
    """How many points all the perceptrons together get wrong: of several, the first highest sum wins.

    `each[k]` counts perceptron k's own, and `guesses` and `wrong` get an entry for each point, unless they are empty.
    """
    (n, d), units, count, near = x.shape, w.shape[0], 0, 0.0
    for k in range(units):
        near = max(near, near_zero(x, w, k, how))
    for k in range(len(each)):
        each[k] = 0
    for i in range(n):
        if units == 1:
            best = weighted_sum(x, i, d, w, 0, how, 0.0, near)
            guess, missed = int(fires(best, how)), is_wrong(best, target_of(y, i, 1), how)
        else:
            best, second, guess = -inf, -inf, 0
            for k in range(units):
                total = weighted_sum(x, i, d, w, k, how, 0.0, near)
                if len(each):
                    each[k] += is_wrong(total, target_of(y, i, k), how)
                guess += (k - guess) * (total > best)  # arithmetic, since a branch would be mispredicted
                best, second = max(best, total), max(second, min(best, total))
            missed = guess != y[i]
            if best - second <= near:
                guess, shared = first_highest(x, i, w, how)
                missed = guess != y[i] or (shared and how.tie == TIE_MISTAKE)
        count += missed
        if len(guesses):
            guesses[i], wrong[i] = guess, missed
    if units == 1 and len(each):
        each[0] = count
    return count


def first_highest(x: Array, i: int, w: Array, how: Method) -> tuple[int, bool]:
    """The first perceptron whose sum is the highest on paper, and whether another shares it."""
    best, guess, shared = paper_sum(x, i, w, 0, how, 0.0), 0, False
    for k in range(1, w.shape[0]):
        lead = paper_sum(x, i, w, k, how, best)
        if lead > 0:
            best, guess, shared = paper_sum(x, i, w, k, how, 0.0), k, False
        elif lead == 0:
            shared = True
    return guess, shared


def chance(key: int, epoch: int, place: int) -> int:
    """32 random bits that depend on nothing else, so that any epoch can be played again."""
    bits = scramble(key ^ scramble(epoch))
    return scramble((scramble(bits ^ place) + bits) & 0xFFFFFFFF)


def scramble(bits: int) -> int:
    # The products stay under 2**63, where Python's integers and the machine's agree.
    bits = ((bits ^ bits >> 16) * 0x21F0AAAD) & 0xFFFFFFFF
    bits = ((bits ^ bits >> 15) * 0x735A2D97) & 0xFFFFFFFF
    return bits ^ bits >> 15


def shuffle(order: Array, key: int, epoch: int, end: int) -> None:
    """Fisher and Yates's shuffle, as far as place `end`."""
    n = len(order)
    for place in range(n):
        order[place] = place
    for place in range(end):
        other = place + (chance(key, epoch, place) * (n - place) >> 32)
        order[place], order[other] = order[other], order[place]


def random_mistake(
    x: Array, y: Array, d: int, found: Array, w: Array, k: int, how: Method, near: float, bits: int
) -> int:
    """One of the points that need an update, or -1."""
    positive, count = positive_class(w, k), 0
    for i in range(x.shape[0]):
        target = target_of(y, i, positive)
        found[count] = i
        count += needs_update(weighted_sum(x, i, d, w, k, how, target * how.margin, near), target, how)
    return int(found[bits * count >> 32]) if count else -1


def prefetch(x: Array, y: Array, i: int) -> None:
    """Row `i` is wanted soon. Compiled, this starts fetching it from memory."""
