"""The path that a perceptron's working weights took: after each early update, then at the run's checkpoints."""

import numpy as np

from perceptron_tui.model import loop
from perceptron_tui.model.dataset import Floats
from perceptron_tui.model.problem import Problem
from perceptron_tui.model.run import Run
from perceptron_tui.model.trainer import State, Trainer

POINTS = 150
"""At most, of each of the two kinds."""
EARLY_WORK = 1_000_000


def opening(run: Run) -> tuple[Problem, loop.Method, bytes]:
    """What the early updates depend on; the same for a run at any epoch, so it makes a key for a cache."""
    rate = run.history.rates[0].rate if run.history.rates else run.how.rate
    return run.problem, run.how._replace(rate=rate), run.history.marks.rows[0, 1:].tobytes()


def early_updates(problem: Problem, how: loop.Method, start: bytes, unit: int) -> list[State]:
    training = Trainer(problem.x, problem.y, how)
    state = State.of(np.frombuffer(start).copy(), problem.units)
    found, points = [state], EARLY_WORK // (training.work_per_point * problem.units)
    while len(found) < POINTS and points > 0 and not state.tally[unit, loop.SETTLED]:
        done = training.advance(state, 1, points, updates=1, watch=unit)
        if not done.finite:
            break
        found.append(state := done.state)
        points -= done.points
    return found


def weight_path(run: Run, early: list[State], unit: int) -> Floats:
    """In training units, from the start to now."""
    until = min([(run.epoch, run.state.place), *(change[:2] for change in run.history.rates[1:2])])
    early = [state for state in early if (state.epoch, state.place) <= until]
    marks, size = run.history.marks_until(run.epoch), run.state.weights.shape[1]
    marks = marks[np.searchsorted(marks[:, 0], early[-1].epoch, side="right") :]
    later = marks[:: len(marks) // POINTS + 1, 1 + unit * size : 1 + (unit + 1) * size]
    return np.vstack([*(state.weights[unit] for state in early), later, run.state.weights[unit]])
