"""The order in which the points are taken."""

from __future__ import annotations

from typing import TYPE_CHECKING

from perceptron_tui.model.learning.tuples import Order, Points, Sampler

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


ORDERS = {"given": Order(), "shuffle": Order(shuffled=True), "random-mistake": Order(mistakes_only=True)}


def epoch_seed(key: int, epoch: int) -> int:
    """32 random bits that depend on nothing else, so that any epoch can be played again."""
    return scramble(key ^ scramble(epoch))


def scramble(bits: int) -> int:
    # The products stay under 2**63, where Python's integers and the machine's agree.
    bits = ((bits ^ bits >> 16) * 0x21F0AAAD) & 0xFFFFFFFF
    bits = ((bits ^ bits >> 15) * 0x735A2D97) & 0xFFFFFFFF
    return bits ^ bits >> 15


def below(count: int, seed: int, place: int) -> int:
    """A random whole number from 0 to `count` - 1."""
    bits = scramble((scramble(seed ^ place) + seed) & 0xFFFFFFFF)
    return bits * count >> 32


def shuffle(points: NDArray[np.int32], key: int, epoch: int, end: int) -> None:
    """Fisher and Yates's shuffle, as far as place `end`."""
    count = len(points)
    seed = epoch_seed(key, epoch)
    for place in range(count):
        points[place] = place
    for place in range(end):
        other = place + below(count - place, seed, place)
        points[place], points[other] = points[other], points[place]


def prepare_shuffle(sampler: Sampler, epoch: int, end: int) -> None:
    """Have the epoch's shuffle ready as far as place `end`."""
    if sampler.order.shuffled and sampler.epoch[0] != epoch:
        shuffle(sampler.points, sampler.key, epoch, end)
        sampler.epoch[0] = epoch if end == len(sampler.points) else -1


def shuffled_point(sampler: Sampler, points: Points, place: int) -> int:
    prefetch(points, sampler.points[min(place + 12, len(sampler.points) - 1)])
    return int(sampler.points[place])


def prefetch(points: Points, i: int) -> None:
    """Point `i` is wanted soon. Compiled, this starts fetching it from memory."""
