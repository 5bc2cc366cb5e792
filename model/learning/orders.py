"""The order in which the points are taken."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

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


def shuffle(sampler: Sampler, epoch: int, end: int) -> None:
    """Fisher and Yates's shuffle, as far as place `end`."""
    points, partners = sampler.points, sampler.partners
    for place in range(len(points)):
        points[place] = place
    draw_partners(partners, epoch_seed(sampler.key, epoch), end)
    for place in range(end):
        other = partners[place]
        points[place], points[other] = points[other], points[place]


def partner(count: int, seed: int, place: int) -> int:
    """The place to swap with: this one or any later one."""
    return place + below(count - place, seed, place)


def draw_partners(partners: NDArray[np.int32], seed: int, end: int) -> None:
    """Compiled, this is a loop over the places. Plain Python is slow, so numpy takes them all at once."""
    import numpy as np

    places: Any = np.arange(end, dtype=np.int64)
    np.asarray(partners)[:end] = partner(len(partners), seed, places)


def prepare_shuffle(sampler: Sampler, epoch: int, end: int) -> None:
    """Have the epoch's shuffle ready as far as place `end`."""
    if sampler.order.shuffled and sampler.epoch[0] != epoch:
        shuffle(sampler, epoch, end)
        sampler.epoch[0] = epoch if end == len(sampler.points) else -1


def prefetch(sampler: Sampler, points: Points, place: int) -> None:
    """Compiled, this starts fetching from memory the point that the shuffle has a few places further on."""
