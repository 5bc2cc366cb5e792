"""The path that a perceptron's working weights took: after each early update, then at the run's checkpoints."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.data.problem import Problem
from perceptron_tui.model.learning.state import Moment
from perceptron_tui.model.learning.trainer import Keep, Limits, Trainer
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import Settings

POINTS = 150
"""At most, of each of the two kinds."""
EARLY_WORK = 1_000_000


def weight_path(run: Run, unit: int) -> Floats:
    """In the data's own units, from the start to now."""
    rates = run.history.rates
    first_settings = replace(run.settings, rate=rates[0].rate) if rates else run.settings
    until = min(run.state.moment, rates[1].moment) if len(rates) > 1 else run.state.moment
    early = {moment: w for moment, w in _early_updates(run.problem, first_settings, unit).items() if moment <= until}

    later = run.history.states_between(max(early)[0], run.epoch, run.state).weights
    weights = np.array([*early.values(), *later[:: len(later) // POINTS + 1], run.state.weights])
    return run.fitted_at(run.learner.layers(weights)[0][:, unit]).own_layers[0]


@lru_cache(maxsize=2)
def _early_updates(problem: Problem, settings: Settings, unit: int) -> dict[Moment, Floats]:
    """These are the same for a run at any epoch, and so are worked out once."""
    run = Run.start(problem, settings)
    trainer = Trainer(run.learner, problem.points)
    found = {(0, 0): run.state.weights}
    limits = Limits(POINTS, updates=POINTS, points=EARLY_WORK // trainer.work_per_point, watched=unit)
    for done in trainer.slices(run.state, limits, Keep.POINTS):
        for row in np.flatnonzero(done.updated()[:, unit % run.state.learners]).tolist():
            is_last = row == len(done.copies.table) - 1
            moment = done.state.moment if is_last else (done.start.epoch, done.start.position + row + 1)
            found[moment] = done.copies.weights[row].copy()
    return found
