"""Choices that are made by setting some training rows aside, and seeing how well the rest predict them.

Test rows never take part, so they stay a fair measure of the result.
"""

from collections.abc import Callable
from dataclasses import replace

from perceptron_tui.model.data.problem import Problem, Setup, Source
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.state import TOGETHER
from perceptron_tui.model.learning.trainer import Limits
from perceptron_tui.model.progress import Progress, unwatched
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import MAX_SEED, Settings

SHARE = 0.2
LEAST_ROWS = 50
"""With fewer, too few rows would be set aside to tell anything."""
PATIENCE = 200
"""Epochs with no better validation loss, after which the search ends."""
SPLITS, EPOCHS = 5, 100
"""How often two settings are compared, and how long each is trained."""


def _split(problem: Problem, settings: Settings, number: int = 0) -> Run:
    """A run on the problem's training rows alone, with a share of those held out."""
    data = replace(problem.data, x=problem.raw, y=problem.y, filled=0)
    return Run.start(
        Setup(Source(data.name), data), replace(settings, test=SHARE, seed=(settings.seed + number) & MAX_SEED)
    )


def best_epochs(start: Run, limits: Limits, progress: Progress = unwatched) -> int | None:
    """For a new network on the user's own rows: after how many epochs its validation loss was least.

    It is None where this does not apply, and where that loss was still falling when training had to end.
    """
    is_own_network = start.settings.hidden and start.problem.setup.source.is_table
    if not (is_own_network and limits.until_converged and start.state.moment == (0, 0)):
        return None
    if len(start.problem.y) < LEAST_ROWS:
        return None
    best = 0
    for run in _split(start.problem, start.settings).slices(limits):
        if run.epoch:
            losses = run.counts["test_loss"][:, TOGETHER]
            # Each epoch is looked at in turn, so that the answer does not depend on how they were sliced.
            for epoch in range(best, run.epoch):
                if epoch - best > PATIENCE:
                    return best + 1
                if losses[epoch] < losses[best]:
                    best = epoch
        progress(run.epoch / max(limits.epochs, 1))
    return best + 1 if best + 1 < run.epoch else None


def predicts_better(problem: Problem, new: Settings, old: Settings, wanted: Callable[[], bool]) -> bool:
    """Do the new settings get fewer of the rows wrong that were set aside?"""
    wrong = {new: 0, old: 0}
    for number in range(SPLITS):
        for settings in wrong:
            try:
                run = _split(problem, settings, number).train(EPOCHS, until_converged=True)
            except InputError:
                return False
            wrong[settings] += run.judge(held_out=True).total
        if not wanted():
            return False
    return wrong[new] < wrong[old]
