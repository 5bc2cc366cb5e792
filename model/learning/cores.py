"""Training several perceptrons on several cores. Each class learns by itself, so the results are the same."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Event
from typing import Any

import numpy as np

from perceptron_tui.model.learning.counts import TOGETHER
from perceptron_tui.model.learning.method import Method
from perceptron_tui.model.learning.state import State
from perceptron_tui.model.learning.trainer import Keep, Limits, Trainer
from perceptron_tui.model.learning.tuples import Points

WORTH_A_THREAD = 3_000_000
"""Work, which takes about a millisecond."""
LONGER_SLICES = 10
"""No screen waits for these, only ctrl+c."""


class Overflow(Exception):
    """Its argument is the epochs that were finished."""


def count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _libraries() -> Any:
    """Those loaded so far that have threads of their own."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def train(method: Method, points: Points, state: State, epochs: int) -> tuple[State, list[int]]:
    """For exactly so many epochs. Gives each one's updates too."""
    if method.family.hidden:
        # A batch's products are small, and passing the weights between cores costs more than it gains.
        with _libraries().limit(limits=1, user_api="blas"):
            return _train(method, points, state, epochs)
    if state.units == 1:
        return _train(method, points, state, epochs)
    work = epochs * len(points.y) * method.family.work_per_point * state.units
    threads = min(count(), state.units, work // WORTH_A_THREAD)
    if threads < 2 or not method.family.is_plain:
        return _train(method, points, state, epochs)

    groups = np.array_split(range(state.units), threads)
    given_up = Event()

    def train_group(group: np.ndarray) -> tuple[State, list[int]]:
        first = int(group[0])
        end = int(group[-1]) + 1
        # Its perceptrons are numbered from 0; or if it has just one, that learns the class 1.
        labels = points.y - np.int8(first if len(group) > 1 else first - 1)
        return _train(method, Points(points.x, labels), state.of_units(first, end), epochs, given_up)

    with ThreadPoolExecutor(threads) as pool:
        try:
            states, updates = zip(*pool.map(train_group, groups), strict=True)
        finally:
            given_up.set()  # so that ctrl+c, or an overflow, need not wait for the others
    return State.joined(states), [sum(counts) for counts in zip(*updates, strict=True)]


def _train(
    method: Method, points: Points, state: State, epochs: int, given_up: Event | None = None
) -> tuple[State, list[int]]:
    trainer = Trainer(method, points)
    updates: list[int] = []
    # A loss costs a pass of its own, and whether it ends up converged depends only on the last two.
    stages = [(epochs, Keep.UPDATES)]
    if method.rule.loss and epochs > 2:
        stages = [(epochs - 2, Keep.NO_LOSS), (2, Keep.UPDATES)]
    for how_many, keep in stages:
        for done in trainer.slices(state, Limits(how_many, until_converged=False), keep, LONGER_SLICES):
            if not done.finite:
                raise Overflow(done.state.epoch)
            if given_up and given_up.is_set():
                break
            state = done.state
            updates += done.counts.updates[:, TOGETHER].astype(int).tolist()
    return state, updates
