"""Play: training that goes on by the clock."""

import math
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from perceptron_tui.model.run import Run

if TYPE_CHECKING:
    from perceptron_tui.tui.session import Session

REST = 1_000_000
"""Flat out, a run that never converges would fill its history in seconds, so play pauses at each multiple of this."""


class Speed(NamedTuple):
    name: str
    per_second: float
    epochs: int  # at a time; 0 for a point


SPEEDS = (
    Speed("1 point/s", 1, 0),
    Speed("4 points/s", 4, 0),
    Speed("20 points/s", 20, 0),
    Speed("1 epoch/s", 1, 1),
    Speed("10 epochs/s", 10, 1),
    Speed("100 epochs/s", 20, 5),
    Speed("flat out", math.inf, REST),
)


class Player:
    def __init__(self) -> None:
        self.playing, self._speed, self._due = False, 4, 0.0
        self._slices: Iterator[Run] = iter(())
        self._latest: Run | None = None

    @property
    def speed(self) -> Speed:
        return SPEEDS[self._speed]

    def change_speed(self, by: int) -> None:
        self._speed = min(max(self._speed + by, 0), len(SPEEDS) - 1)
        self._slices, self._due = iter(()), min(self._due, time.monotonic() + 1 / self.speed.per_second)

    def play(self) -> None:
        self.playing, self._latest, self._due = True, None, time.monotonic()

    def pause(self) -> None:
        self.playing, self._latest, self._slices = False, None, iter(())

    def work(self, session: "Session", end: float) -> float:
        """Gives the seconds until there is more to do."""
        while self.playing and (now := time.monotonic()) < end:
            run, speed = session.run, self.speed
            going_on = run is self._latest  # else a key, such as + for the rate, has changed it
            if not (later := next(self._slices, None) if going_on else None):
                if now < self._due:
                    return self._due - now
                self._due = max(self._due + 1 / speed.per_second, now - 0.1)
                epochs = min(speed.epochs, REST - run.epoch % REST)
                self._slices = run.slices(epochs, until_converged=True) if epochs else iter([run.step()])
                later = next(self._slices)
            self._latest = later
            session.go(later, same_step=going_on)
            if later.converged:
                self.pause()
            elif later.epoch > run.epoch and later.epoch % REST == 0:
                self.pause()
                session.tell(f"paused after {later.epoch:,} epochs without converging; space goes on")
        return 0.0 if self.playing else math.inf
