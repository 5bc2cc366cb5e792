"""Random numbers that depend only on a seed, a purpose and a place: the same on any machine and any numpy.

Each stream is SplitMix64 (Steele, Lea and Flood, 2014) from a key of its own.
"""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

MASK = 2**64 - 1
GOLDEN = 0x9E3779B97F4A7C15
_GOLDEN, _A, _B, _30, _27, _31, _11 = (
    np.array(n, np.uint64) for n in (GOLDEN, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 30, 27, 31, 11)
)


class Stream(IntEnum):
    POINTS = 1
    TARGET = 2
    NOISE = 3
    START = 4
    ORDER = 5
    UNITS = 6
    SPLIT = 7
    FRESH_POINTS = 8
    FRESH_NOISE = 9
    EXERCISE = 10


def _mix(z: int) -> int:
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & MASK
    z = (z ^ z >> 27) * 0x94D049BB133111EB & MASK
    return z ^ z >> 31


def key(seed: int, stream: Stream) -> int:
    return _mix(_mix(seed + GOLDEN & MASK) + stream * GOLDEN & MASK)


def uniform(seed: int, stream: Stream, count: int, skip: int = 0) -> NDArray[np.float64]:
    """`count` numbers in [0, 1)."""
    start = key(seed, stream)
    if count <= 8:  # too few to repay numpy's cost for each step
        return np.array([(_mix(start + i * GOLDEN & MASK) >> 11) * 2.0**-53 for i in range(skip + 1, skip + count + 1)])
    z: Any = np.arange(skip + 1, skip + count + 1, dtype=np.uint64)
    z *= _GOLDEN
    z += np.array(start, np.uint64)
    z ^= z >> _30
    z *= _A
    z ^= z >> _27
    z *= _B
    z ^= z >> _31
    z >>= _11
    shares: NDArray[np.float64] = z.view(np.int64) * 2.0**-53
    return shares


def normal(first: NDArray[np.float64], second: NDArray[np.float64]) -> NDArray[np.float64]:
    """Box and Muller's standard normal numbers, from two sets of uniform ones."""
    values: NDArray[np.float64] = np.sqrt(-2 * np.log1p(-first)) * np.cos(2 * np.pi * second)
    return values


def lowest(values: NDArray[np.float64], count: int) -> NDArray[np.intp]:
    """Where the `count` lowest values are: with random values, a random choice."""
    return np.argpartition(values, count - 1)[:count] if count else np.empty(0, np.intp)
