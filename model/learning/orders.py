"""The order in which the points are taken, and which of them one call of a training loop takes."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from perceptron_tui.model.arrays import Floats

    Orders = NDArray[np.int32]
    """[epoch, position]: the index of the point that is taken there."""

LOOK_AHEAD = 12


class Order(NamedTuple):
    shuffled: bool = False
    mistakes_only: bool = False
    """Each step looks at all the points, and takes a random one of the mistakes."""


ORDERS = {"given": Order(), "shuffle": Order(shuffled=True), "random-mistake": Order(mistakes_only=True)}


class Schedule(NamedTuple):
    """A training loop takes stretches of `length` points, one after another, and leaves a copy of its state after each.

    A stretch is usually a whole epoch. For a single step or a trace it is one point.
    """

    orders: Orders
    """Empty for the given order. Under `random-mistake`, the loop fills it in."""
    key: int
    """Of the order's random stream."""
    epoch: int
    position: int
    """These two say where the first stretch begins."""
    length: int
    points: int
    """In an epoch."""
    stops_when_right: bool
    """The loop may stop after a stretch with no update, because the later ones would have none either."""


def stretch(schedule: Schedule, number: int) -> tuple[int, int, int]:
    """Its epoch, counted from the schedule's first; the position where it begins; and the one where it ends."""
    if schedule.length == schedule.points:
        return number, 0, schedule.points
    first = schedule.position + number * schedule.length
    return 0, first, first + schedule.length


def whole_batches(first: int, end: int, batch: int, count: int) -> tuple[int, int]:
    """From where to where the batches reach whose last point is in this stretch.

    The weights do not move until a batch's last point is taken, so a run can stop anywhere with nothing half done.
    """
    return first - first % batch, end if end == count else end - end % batch


def shuffle(orders: Orders, key: int, first_epoch: int, end: int) -> None:
    """Fisher and Yates's shuffle of each row, as far as the position `end`."""
    for epoch in range(len(orders)):
        order = orders[epoch]
        seed = epoch_seed(key, first_epoch + epoch)
        for position in range(end):
            other = position + random_below(len(order) - position, seed, position)
            order[position], order[other] = order[other], order[position]


def epoch_seed(key: int, epoch: int) -> int:
    """32 random bits that depend on nothing else, so that any epoch can be played again."""
    return scramble(key ^ scramble(epoch))


def random_below(count: int, seed: int, position: int) -> int:
    """A random whole number from 0 to `count` - 1."""
    bits = scramble((scramble(seed ^ position) + seed) & 0xFFFFFFFF)
    return bits * count >> 32


def scramble(bits: int) -> int:
    # The products stay under 2**63, where Python's integers and the machine's agree.
    bits = ((bits ^ bits >> 16) * 0x21F0AAAD) & 0xFFFFFFFF
    bits = ((bits ^ bits >> 15) * 0x735A2D97) & 0xFFFFFFFF
    return bits ^ bits >> 15


def prefetch(x: Floats, orders: Orders, epoch: int, position: int) -> None:
    """Does nothing in plain Python. Compiled, it starts fetching from memory a point that the shuffle takes soon."""
