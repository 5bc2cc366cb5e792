"""The path that a perceptron's working weights took: after each early update, then at the run's checkpoints."""

from functools import lru_cache

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.data.problem import Problem
from perceptron_tui.model.learning.method import Method
from perceptron_tui.model.learning.state import State
from perceptron_tui.model.learning.trainer import Limits, Trainer
from perceptron_tui.model.runs.run import Run

POINTS = 150
"""At most, of each of the two kinds."""
EARLY_WORK = 1_000_000


def weight_path(run: Run, unit: int) -> Floats:
    """In the data's own units, from the start to now."""
    rates = run.history.rates
    first_method = run.method.at_rate(rates[0].rate) if rates else run.method
    start = run.history.checkpoint(0, run.state.units).flat.tobytes()
    until = run.state.position
    if len(rates) > 1:
        until = min(until, rates[1].position)
    early = [state for state in _early_updates(run.problem, first_method, start, unit) if state.position <= until]

    later = run.history.states_between(early[-1].epoch, run.epoch)
    flats = np.vstack([*(state.flat for state in early), later[:: len(later) // POINTS + 1], run.state.flat])
    return run.fitted_at(State.weights_in(flats, unit, run.family.inputs + 1)).own_layers[0]


@lru_cache(maxsize=2)
def _early_updates(problem: Problem, method: Method, start: bytes, unit: int) -> list[State]:
    """These are the same for a run at any epoch, and so are worked out once."""
    trainer = Trainer(method, problem.points)
    state = State.of(np.frombuffer(start).copy(), method.family.learners)
    found = [state]
    points = EARLY_WORK // (trainer.work_per_point * method.family.learners)
    while len(found) < POINTS and points > 0 and not state.has_converged(unit):
        done = trainer.advance(state, Limits(1, updates=1, points=points, watched=unit))
        if not done.finite:
            break
        state = done.state
        found.append(state)
        points -= done.points
    return found
