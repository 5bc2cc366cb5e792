"""Playing a stretch of a run's past again, at the rates that it had."""

from collections.abc import Iterator

from perceptron_tui.model.data.problem import Problem
from perceptron_tui.model.learning.method import Method
from perceptron_tui.model.learning.state import State
from perceptron_tui.model.learning.trainer import Keep, Limits, Slice, Trainer
from perceptron_tui.model.runs.history import History

Position = tuple[int, int]
"""Epochs finished, and points taken in the next."""


def replay(
    problem: Problem, method: Method, history: History, state: State, end: Position, keep: Keep = Keep.UPDATES
) -> Iterator[Slice]:
    for rate, (end_epoch, end_place) in history.rates_until(end):
        trainer = Trainer(method.at_rate(rate), problem.points)
        for done in trainer.slices(state, Limits(end_epoch - state.epoch, until_converged=False), keep):
            state = done.state
            yield done
        while state.position < (end_epoch, end_place):
            points = min(end_place - state.place, trainer.points_per_slice(state))
            done = trainer.advance(state, Limits(1, points=points, until_converged=False), keep)
            state = done.state
            yield done
