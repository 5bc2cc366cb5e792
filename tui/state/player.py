"""Play: training that goes on by the clock."""

import math
import time
from collections.abc import Iterator
from typing import NamedTuple

from perceptron_tui.model.learning.trainer import Limits
from perceptron_tui.model.runs.run import Run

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
        self._slices = iter(())
        self._due = min(self._due, time.monotonic() + 1 / self.speed.per_second)

    def play(self) -> None:
        self.playing = True
        self._latest = None
        self._due = time.monotonic()

    def pause(self) -> None:
        self.playing = False
        self._latest = None
        self._slices = iter(())

    @property
    def wait(self) -> float:
        """Seconds until the next beat."""
        return max(self._due - time.monotonic(), 0.0)

    def led_to(self, run: Run) -> bool:
        """False once a key, such as + for the rate, has changed the run."""
        return run is self._latest

    def advance(self, run: Run) -> Run | None:
        """A slice of training, if one is due."""
        later = next(self._slices, None) if self.led_to(run) else None
        if not later:
            if self.wait:
                return None
            self._due = max(self._due + 1 / self.speed.per_second, time.monotonic() - 0.1)
            epochs = min(self.speed.epochs, REST - run.epoch % REST)
            self._slices = run.slices(Limits(epochs, until_stalled=False)) if epochs else iter([run.step()])
            later = next(self._slices)
        self._latest = later
        return later


def is_time_to_rest(before: Run, now: Run) -> bool:
    return now.epoch > before.epoch and now.epoch % REST == 0
