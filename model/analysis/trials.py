"""One set-up, repeated over many seeds."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from perceptron_tui.model.data.examples import fresh_points
from perceptron_tui.model.data.problem import Problem, Setup
from perceptron_tui.model.errors import InputError, OneClass
from perceptron_tui.model.learning.evaluate import evaluate
from perceptron_tui.model.learning.learner import Points
from perceptron_tui.model.learning.trainer import Limits, Trainer
from perceptron_tui.model.runs import start
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import GENERATOR_SETTINGS, MAX_SEED, OPTIONS, Settings

FRESH_POINTS = 1000
LISTS = ("hidden", "features", "init")
"""Their values may hold commas, and so may have / between them."""
VARIABLE = tuple(name for name in OPTIONS if name != "seed")


class Trial(NamedTuple):
    seed: int
    updates: int
    epochs: int
    converged: bool
    test_error: float | None
    overflowed: bool
    one_class: bool = False
    """Its random points were all of one class, so it was not trained."""


def variations(text: str, setup: Setup, settings: Settings) -> dict[str, Settings]:
    """The settings for each value of `rate=0.001,0.01`, by its label; for no text, just those given."""
    if not text.strip():
        return {"": settings}
    name, _, values = text.partition("=")
    name = name.strip().lower().removeprefix("--")
    if name not in VARIABLE or not values.strip(", "):
        raise InputError(f"vary takes NAME=VALUE,VALUE with one of {', '.join(VARIABLE)}, not {text!r}")
    if name in setup.source.idle:
        raise InputError(f"{name} cannot vary, as it does not apply to {setup.data.name}")
    if name in GENERATOR_SETTINGS and setup.edits:
        raise InputError(f"{name} cannot vary, as these points were edited")
    between = "/" if "/" in values and name in LISTS else ","
    changes: list[dict[str, Any]] = [{name: value.strip()} for value in values.split(between) if value.strip()]
    varied = [start.settings_after(settings, change) for change in changes]
    return {f"{name}={each.text(name) or 'none'}": each for each in varied}


class Experiment:
    """So many trials of each variation, and their results so far."""

    def __init__(self, run: Run, runs: int, vary: str, limits: Limits, seed: int | None = None) -> None:
        """The trials' seeds count up from `seed`, or else from the run's own."""
        self.seed = run.settings.seed if seed is None else seed
        self.setup, self.base = run.problem.setup, run.settings
        self.runs, self.vary, self.limits = runs, vary, limits
        self.variations = variations(vary, self.setup, self.base)
        self.results: dict[str, list[Trial]] = {label: [] for label in self.variations}

    @property
    def done(self) -> int:
        return sum(map(len, self.results.values()))

    @property
    def wanted(self) -> int:
        return self.runs * len(self.results)

    def slices(self) -> Iterator[None]:
        """Run them all, a little at a time."""
        for label in self.variations:
            for trial in self.trials(label, 0, self.runs):
                if trial:
                    self.results[label].append(trial)
                yield

    def trials(self, label: str, first: int, count: int) -> Iterator[Trial | None]:
        settings = self.variations[label]
        return trials(self.setup, self.base, settings.with_seed((self.seed + first) & MAX_SEED), count, self.limits)

    def start_of(self, label: str, trial: Trial) -> Run:
        return trial_start(self.setup, self.base, self.variations[label], trial.seed)


def _points(setup: Setup, base: Settings, settings: Settings) -> Setup:
    """Random points are drawn anew for each trial, unless they were edited."""
    return setup if setup.edits else setup.under(settings, base)


def trial_start(setup: Setup, base: Settings, varied: Settings, seed: int) -> Run:
    """A trial as a run of its own, at epoch 0."""
    settings = varied.with_seed(seed)
    return Run.start(_points(setup, base, settings), settings)


def trials(setup: Setup, base: Settings, varied: Settings, runs: int, limits: Limits) -> Iterator[Trial | None]:
    """Trial i is the run with seed `varied.seed + i`. None is given now and then in a long one, to allow a pause.

    `setup` was made with `base`.
    """
    problem = None
    for i in range(runs):
        settings = varied.with_seed((varied.seed + i) & MAX_SEED)
        try:
            points = _points(setup, base, settings)
            if not problem or points is not problem.setup or _seed_shapes_problem(settings):
                problem = Problem.of(points, settings)
        except OneClass:
            yield Trial(settings.seed, 0, 0, False, None, False, one_class=True)
            continue
        except InputError as error:
            raise InputError(f"with seed {settings.seed}, {error}") from None
        yield from _trial(problem, settings, limits, runs - i - 1)


def _seed_shapes_problem(settings: Settings) -> bool:
    return bool(settings.test) or any(name.startswith("random") for name in settings.features)


def _trial(problem: Problem, settings: Settings, limits: Limits, to_come: int) -> Iterator[Trial | None]:
    learner = start.learner_of(settings, problem.x, len(problem.data.classes))
    state = start.start_state(settings, problem.pipeline, problem.x, learner)
    trainer = Trainer(learner, problem.points)
    finite = True
    for done in trainer.slices(state, limits):
        state, finite = done.state, done.finite
        yield None
    trainer.expect(to_come * state.steps_of(0))

    x, y = problem.test_x, problem.test_y
    if not len(y) and problem.setup.source.takes and not problem.setup.edits:
        raw, y = fresh_points(problem.data, settings, FRESH_POINTS)
        x = problem.pipeline.apply(raw)
    error = None
    if len(y) and finite:
        error = evaluate(learner, state.reported(learner.rule.reported), Points.of(x, y)).total / len(y)
    yield Trial(settings.seed, state.updates, state.epoch, finite and state.converged, error, not finite)


def summary(trials: Sequence[Trial]) -> dict[str, Any]:
    done = [trial for trial in trials if not trial.one_class]

    def spread(values: list[Any]) -> dict[str, float] | None:
        if not values:
            return None
        return {"mean": float(np.mean(values)), "median": float(np.median(values)), "max": max(values)}

    return {
        "runs": len(trials),
        "one_class_runs": len(trials) - len(done),
        "converged_runs": sum(trial.converged for trial in done),
        "overflowed_runs": sum(trial.overflowed for trial in done),
        "updates": spread([trial.updates for trial in done]),
        "epochs": spread([trial.epochs for trial in done]),
        "test_error": spread([trial.test_error for trial in done if trial.test_error is not None]),
        "slowest_seed": max(done, key=lambda trial: trial.updates).seed if done else None,
    }


def histogram_end(updates: Sequence[int]) -> int:
    """Where the bins should end: at the most updates, unless a long tail would squeeze the rest into a few."""
    if not updates:
        return 0
    first, third = np.percentile(updates, [25, 75])
    fence = int(third + 3 * max(third - first, 1))
    return fence if max(updates) > 2 * fence else max(updates)


def histogram(done: Sequence[Trial], end: int, bins: int) -> tuple[int, list[int], int]:
    """The round width of a bin; the converged trials in each from 0 to `end` updates; and how many lie beyond."""
    width = next(d * 10**p for p in range(19) for d in (1, 2, 5) if d * 10**p * bins > end)
    count = end // width + 1
    places = np.array([min(trial.updates // width, count) for trial in done if trial.converged], int)
    *counts, beyond = np.bincount(places, minlength=count + 1).tolist()
    return width, counts, beyond
