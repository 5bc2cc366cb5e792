"""How long work tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Takes the share done, from 0 to 1. It may raise, to cancel the work."""


def unwatched(share: float) -> None:
    """Progress that nobody follows."""
