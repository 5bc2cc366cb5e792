"""Drives `loop.learn` from any point to any later one, and keeps the record of each epoch on the way.

Like `loop`, this runs both under numba and as plain Python.
"""

from math import inf

from perceptron_tui.model import loop
from perceptron_tui.model.loop import Array, Method

BLOCK_CELLS = 32_768
"""Several perceptrons take turns on this much data, which stays in the processor's cache between them."""


def train(
    x: Array, y: Array, test_x: Array, test_y: Array, how: Method,
    state: Array, w: Array, kept: Array, opening: Array, tally: Array,
    order: Array, shuffled: int, epoch: int, place: int,
    end_epoch: int, points: int, updates: int, watch: int, until_converged: bool,
    counting: bool, counts: Array, marks: Array, last: Array, reported: Array, each: Array,
) -> tuple[int, int, int, int, bool]:  # fmt: skip
    """Train until `end_epoch`, or for so many `points`, or so many `updates` (of perceptron `watch`; -1 for any).

    `w`, `kept`, `opening` and `tally` are parts of `state`, which is copied into each row of `marks` at the epoch
    that the row names. `order` holds the shuffle of epoch `shuffled`. Each finished epoch fills a row of `counts`.
    Gives the epoch and place reached, the new `shuffled`, the points taken, and whether all stayed finite.
    """
    n, units = x.shape[0], w.shape[0]
    first_epoch, taken, mark = epoch, 0, 0
    block = n if units == 1 else max(16, BLOCK_CELLS // w.shape[1])
    while epoch < end_epoch and taken < points and updates > 0:
        if place == 0:
            open_epoch(x, y, how, w, kept, opening, tally, epoch)
        # No more places than updates are left, so the limit is never overshot by a whole point.
        end = place + min(n - place, block, points - taken, max(1, updates // units))
        reached = place
        for k in range(units):
            if tally[k, loop.SETTLED] and how.rule != loop.ADALINE and how.order != loop.RANDOM_MISTAKE and points > 1:
                tally[k, loop.STEPS] += end - place  # after a clean epoch no point can cause an update
                reached = end
                continue
            if how.order == loop.SHUFFLE and shuffled != epoch:
                loop.shuffle(order, how.key, epoch, end if points == 1 else n)
                shuffled = -1 if points == 1 else epoch
            before = tally[k, loop.UPDATES_EVER]
            reached = max(reached, learn(x, y, order, place, end, epoch, k, w, kept, tally, last, how))
            if watch < 0 or watch == k:
                updates -= int(tally[k, loop.UPDATES_EVER] - before)
        cut_short = reached < end or n == 0  # finding no point to take counts as a step too
        taken += reached - place + cut_short
        place = reached
        if place < n and not cut_short:
            continue

        # Adaline's loss costs a pass of its own; whether it ends up converged needs only the last two.
        with_loss = how.rule == loop.ADALINE and (counting or until_converged or epoch + 2 >= end_epoch)
        if not close_epoch(x, y, how, w, tally, counts, epoch - first_epoch, with_loss):
            return epoch, place, shuffled, taken, False
        if counting:
            loop.report(w, kept, tally, how, reported)
            count_errors(x, y, test_x, test_y, how, reported, each, counts, epoch - first_epoch)
        epoch, place = epoch + 1, 0
        if mark < marks.shape[0] and marks[mark, 0] == epoch:
            for j in range(len(state)):
                marks[mark, j + 1] = state[j]
            mark += 1
        if until_converged and converged(tally):
            break
    return epoch, place, shuffled, taken, in_range(w)


def learn(
    x: Array, y: Array, order: Array, first: int, end: int, epoch: int,
    k: int, w: Array, kept: Array, tally: Array, last: Array, how: Method,
) -> int:  # fmt: skip
    """`loop.learn`, with the usual cases spelled as constants so that the compiler makes a lean copy for each."""
    d, rest = x.shape[1], (order, first, end, epoch, k, w, kept, tally, last, how)
    if how.rule == loop.CLASSIC and how.order == loop.GIVEN:
        if d == 2:
            return loop.learn(x, y, 2, loop.CLASSIC, loop.GIVEN, *rest)
        return loop.learn(x, y, d, loop.CLASSIC, loop.GIVEN, *rest)
    if d == 2:
        return loop.learn(x, y, 2, how.rule, how.order, *rest)
    return loop.learn(x, y, d, how.rule, how.order, *rest)


def open_epoch(
    x: Array, y: Array, how: Method, w: Array, kept: Array, opening: Array, tally: Array, epoch: int
) -> None:
    for k in range(w.shape[0]):
        for j in range(w.shape[1]):
            opening[k, j] = w[k, j]
        if epoch == 0 and how.rule == loop.POCKET:
            tally[k, loop.SCORE] = inf
            loop.offer_to_pocket(x, y, w, k, kept, tally, how)
        elif epoch == 0 and how.rule == loop.ADALINE:
            tally[k, loop.SCORE] = loop.mean_squared_error(x, y, w, k, how)


def close_epoch(
    x: Array, y: Array, how: Method, w: Array, tally: Array, counts: Array, row: int, with_loss: bool
) -> bool:
    """Record the epoch's updates, and decide who has converged. False if the weights have overflowed."""
    units = w.shape[0]
    for k in range(units):
        counts[row, k, loop.UPDATES] = tally[k, loop.UPDATES_NOW]
        settled = tally[k, loop.UPDATES_NOW] == 0
        tally[k, loop.UPDATES_NOW] = 0.0
        if with_loss:
            loss = loop.mean_squared_error(x, y, w, k, how)
            if not loss < loop.MAX_WEIGHT:
                return False
            # A perfect fit shrinks by the same share for ever, down into rounding.
            settled = abs(loss - tally[k, loop.SCORE]) < 1e-6 * loss or loss < 1e-24
            counts[row, k, loop.LOSS] = tally[k, loop.SCORE] = loss
        tally[k, loop.SETTLED] = 1.0 if settled else 0.0
        if units > 1:
            counts[row, units, loop.UPDATES] += counts[row, k, loop.UPDATES]
            counts[row, units, loop.LOSS] += counts[row, k, loop.LOSS] / units
    return in_range(w)


def count_errors(
    x: Array, y: Array, test_x: Array, test_y: Array, how: Method, w: Array, each: Array, counts: Array, row: int
) -> None:
    units = w.shape[0]
    for column in range(loop.WRONG, loop.TEST_WRONG + 1, loop.TEST_WRONG - loop.WRONG):
        xs, ys = (x, y) if column == loop.WRONG else (test_x, test_y)
        if units == 1:
            counts[row, 0, column] = loop.count_wrong(xs, ys, w, 0, how, inf)
        else:
            counts[row, units, column] = loop.judge(xs, ys, w, how, each[:0], each[:0], each)
            for k in range(units):
                counts[row, k, column] = each[k]


def converged(tally: Array) -> bool:
    settled = 0.0
    for k in range(tally.shape[0]):
        settled += tally[k, loop.SETTLED]
    return bool(settled == tally.shape[0])


def in_range(w: Array) -> bool:
    for k in range(w.shape[0]):
        for j in range(w.shape[1]):
            if not abs(w[k, j]) < loop.MAX_WEIGHT:
                return False
    return True
