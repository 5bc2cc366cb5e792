"""How long work tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Takes the share done, from 0 to 1. It may raise, to cancel the work."""


def unwatched(share: float) -> None:
    """Progress that nobody follows."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """For one stage of the work, which takes it from the share `start` to `end`."""
    return lambda share: progress(start + (end - start) * share)
