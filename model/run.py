"""A run: a problem, its settings, and how far training has come. Every change gives a new run."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from perceptron_tui.model import compiled, loop, streams, trainer
from perceptron_tui.model.dataset import Dataset, Floats, Labels
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.history import History, RateChange, epochs_to_mark
from perceptron_tui.model.limits import MAX_EPOCHS
from perceptron_tui.model.problem import Edit, Problem, Setup
from perceptron_tui.model.settings import Settings
from perceptron_tui.model.trainer import NO_LIMIT, Judgement, State, Trainer

SLICE_WORK = 30_000_000
PLAIN_SLICE_WORK = 220_000
"""How much `slices` does at a time, compiled and not: some milliseconds' worth."""
PROBLEM_SETTINGS = ("features", "scale", "bias", "seed", "test")


@dataclass(frozen=True, eq=False)
class Step:
    """One point taken by every perceptron, in training units."""

    before: Floats
    after: Floats
    last: Floats
    """For each perceptron, the loop's INDEX (-1 if it took no point), SUM and ERROR."""


@dataclass(frozen=True, eq=False)
class Run:
    problem: Problem
    settings: Settings
    state: State
    history: History
    taken: Step | None = None
    """The step that led here, if it was taken singly."""
    stopped: str = ""
    """Why training could not go further."""

    @classmethod
    def start(cls, setup: Setup | Problem, settings: Settings) -> "Run":
        problem = setup if isinstance(setup, Problem) else Problem.of(setup, settings)
        trainer.check_rescans(settings, len(problem.x))
        weights = trainer.start_weights(settings, problem.pipeline, problem.x, len(problem.data.classes))
        state = State.start(weights, settings)
        return cls(problem, settings, state, History.begin(state.flat, len(weights)))

    # What it has come to

    @property
    def data(self) -> Dataset:
        return self.problem.data

    @property
    def epoch(self) -> int:
        """Epochs finished."""
        return self.state.epoch

    @property
    def converged(self) -> bool:
        return self.state.converged

    @property
    def full(self) -> bool:
        """Is the history at its limit?"""
        return self.epoch >= MAX_EPOCHS // self.problem.units

    @property
    def counts(self) -> Floats:
        """The history's counts up to this epoch."""
        return self.history.counts.rows[: self.epoch]

    @cached_property
    def how(self) -> loop.Method:
        return trainer.method(self.settings, self.problem.mass)

    @cached_property
    def reported(self) -> Floats:
        """The rule's answer in training units: a row for each perceptron, with the bias last."""
        return self.state.reported(self.how)

    @cached_property
    def weights(self) -> Floats:
        """`reported` in the data's own units."""
        return self.in_data_units(self.reported)

    def tidied(self, weights: Floats) -> Floats:
        """With 0 for a weight that is only what rounding left when updates cancelled."""
        typical_input = min(1.0, (max(self.problem.mass - len(self.problem.x), 0) / max(self.problem.x.size, 1)) ** 0.5)
        crumb = loop.PAPER_ZERO * self.settings.rate * typical_input if self.state.updates else 0.0
        return np.where(abs(weights) <= crumb, 0.0, weights)

    def in_data_units(self, weights: Floats) -> Floats:
        return self.problem.pipeline.to_data_units(self.tidied(weights))

    @property
    def diverging(self) -> bool:
        """Has Adaline's loss grown tenfold? Guessing 0 everywhere has loss 1."""
        if self.settings.rule != "adaline" or not self.epoch:
            return False
        loss = self.counts[:, -1, loop.LOSS]
        return bool(loss[-1] > 10 * max(loss[0], 1.0) or loss[-1] >= loss[0] > 1e6)

    def judge(self, unit: int | None = None, working: bool = False) -> Judgement:
        """Of the training points, by all perceptrons together, or by one on its class against the rest."""
        x, y, weights = self.problem.x, self.problem.y, self.state.weights if working else self.reported
        if unit is None or self.problem.units == 1:
            return trainer.judge(x, y, weights, self.how)
        return trainer.judge(x, (y == unit).view(np.int8), weights[unit : unit + 1], self.how)

    def probe(self, point: Sequence[float], unit: int) -> tuple[Floats, float]:
        """A raw point in training units, and one perceptron's sum for it."""
        x = self.problem.pipeline.apply(np.array([point], float), checked=False)
        return x[0], compiled.plain(loop.paper_sum)(x, 0, self.reported, unit, self.how, 0.0)

    def confusion(self) -> Any:
        """Held-out rows counted by [true class, guessed class]."""
        size, truth = len(self.data.classes), self.problem.test_y
        guesses, wrong, *_ = trainer.judge(self.problem.test_x, truth, self.reported, self.how)
        guesses = (guesses + (wrong & (guesses == truth))) % size  # a tie that counts as a mistake
        return np.bincount(truth.astype(int) * size + guesses, minlength=size * size).reshape(size, size)

    def predict(self, raw: Floats) -> Labels:
        x = self.problem.pipeline.apply(raw)
        return trainer.judge(x, None, self.reported, self.how._replace(mass=trainer.mass(x))).guesses

    def coming(self) -> Step | None:
        """The step that would be next, if there is a point to take."""
        if not len(self.problem.x):
            return None
        done = self._trainer().advance(self.state, 1, points=1)
        return Step(self.state.weights, done.state.weights, done.last)

    # Training

    def train(self, epochs: int, updates: int = NO_LIMIT, until_converged: bool = False) -> "Run":
        return deque(self.slices(epochs, updates=updates, until_converged=until_converged), maxlen=1)[0]

    def slices(self, epochs: int, updates: int = NO_LIMIT, until_converged: bool = False) -> Iterator["Run"]:
        """Train to the first of the limits, a little at a time. The last run given is the result."""
        run, training = self, self._trainer()
        end, last_update = self.epoch + epochs, self.state.updates + updates
        while True:
            left = last_update - run.state.updates
            if run.epoch >= end or left <= 0 or (until_converged and run.converged):
                if run is self:
                    yield self
                return
            some = self._slice_points(training)
            some_epochs = min(end - run.epoch, some // max(len(self.problem.x), 1) + 1, 16_384)
            run = run._advanced(training, some_epochs, some, left, until_converged)[0]
            yield run
            if run.stopped:
                return

    def step(self) -> "Run":
        """Take one point."""
        run, done = self._advanced(self._trainer(), 1, 1)
        if run.stopped or not len(self.problem.x):
            return run
        return replace(run, taken=Step(self.state.weights, run.state.weights, done.last))

    def slices_to_update(self, unit: int = 0) -> Iterator["Run"]:
        """Go on until perceptron `unit` updates, or has converged."""
        run, training = self, self._trainer()
        while True:
            points = self._slice_points(training)
            ahead = training.advance(run.state, 1, points, updates=1, watch=unit)
            if ahead.state.tally[unit, loop.UPDATES_EVER] > run.state.tally[unit, loop.UPDATES_EVER]:
                yield (run._advanced(training, 1, ahead.points - 1)[0] if ahead.points > 1 else run).step()
                return
            run = run._advanced(training, 1, points)[0]
            yield run
            if run.stopped or (run.state.place == 0 and run.state.tally[unit, loop.SETTLED]):
                return

    def _trainer(self) -> Trainer:
        problem = self.problem
        return Trainer(problem.x, problem.y, self.how, (problem.test_x, problem.test_y))

    def _slice_points(self, training: Trainer) -> int:
        work = SLICE_WORK if compiled.ready() else PLAIN_SLICE_WORK
        return max(work // (training.work_per_point * self.problem.units), 1)

    def _advanced(
        self, training: Trainer, epochs: int, points: int, updates: int = NO_LIMIT, until_converged: bool = False
    ) -> tuple["Run", trainer.Advance]:
        state, units, limit = self.state, self.problem.units, MAX_EPOCHS // self.problem.units
        stopped = f"a run of this data holds at most {limit:,} epochs" if self.full else ""
        epochs = max(min(epochs, limit - state.epoch), 0)
        epoch_work = training.work_per_point * len(self.problem.x) * units
        marks = epochs_to_mark(state.epoch, state.epoch + epochs, epoch_work, len(state.flat))
        done = training.advance(
            state, epochs, points, updates, until_converged=until_converged, counting=True, marks=marks
        )
        if not done.finite:
            stopped = trainer.overflow_reason(self.settings, done.state.epoch)
            done = training.advance(state, done.state.epoch - state.epoch, counting=True, marks=marks)
        if not done.points:
            return replace(self, stopped=stopped), done
        history = self.history.continued(RateChange(state.epoch, state.place, self.how.rate), done.counts, done.marks)
        return Run(self.problem, self.settings, done.state, history, None, stopped), done

    # Going back

    def at(self, epoch: int) -> "Run":
        """As it was after `epoch`, replayed from a checkpoint. Later history stays until training replaces it."""
        epoch = min(max(epoch, 0), self.history.counts.length)
        mark = self.history.marks_until(epoch)[-1]
        state = State.of(mark[1:].copy(), self.problem.units, int(mark[0]))
        if state.epoch < epoch:
            training, rates = self._trainer(), self.history.rates
            for change, following in zip(rates, (*rates[1:], RateChange(epoch, 0, 0.0)), strict=True):
                end_epoch, end_place = min(following[:2], (epoch, 0))
                training.how = self.how._replace(rate=change.rate)
                if state.epoch < end_epoch:
                    state = training.advance(state, end_epoch - state.epoch).state
                if state.epoch == end_epoch and state.place < end_place:
                    state = training.advance(state, 1, end_place - state.place).state
        return Run(self.problem, self.settings, state, self.history)

    # Changing

    def restarted(self) -> "Run":
        return Run.start(self.problem, self.settings)

    def changed(self, **changes: Any) -> "Run":
        """A new rate goes on from here; any other change starts a new run."""
        old, new = self.settings, replace(self.settings, **changes)
        if replace(new, rate=old.rate) == old:
            return self if new == old else Run(self.problem, new, self.state, self.history, None)
        setup = self.problem.setup.under(new, old)
        same = setup is self.problem.setup and all(getattr(old, n) == getattr(new, n) for n in PROBLEM_SETTINGS)
        problem = self.problem if same else Problem.of(setup, new)
        if isinstance(old.init, tuple) and new.init == old.init:
            new = replace(new, init=self._carried_init(problem, new))
        return Run.start(problem, new)

    def _carried_init(self, problem: Problem, settings: Settings) -> tuple[float, ...]:
        """Explicit start weights, for other features or another bias: what is new starts at 0."""
        before = [*enumerate(self.problem.names), *[(0, "")] * self.settings.bias]
        after = [*enumerate(problem.names), *[(0, "")] * settings.bias]
        inputs = len(self.data.inputs)
        keys = [[(min(i, inputs), name) for i, name in names] for names in (before, after)]
        rows = [dict(zip(keys[0], row, strict=True)) for row in np.reshape(self.settings.init, (-1, len(before)))]
        return tuple(row.get(key, 0.0) for row in rows for key in keys[1])

    def from_weights(self, weights: Floats, setup: Setup | None = None) -> "Run":
        """A new run that starts from these weights, in the data's own units."""
        init = weights[:, : None if self.settings.bias else -1].ravel().tolist()
        return Run.start(setup or self.problem, replace(self.settings, init=tuple(init)))

    def edited(self, edit: Edit) -> "Run":
        if edit.kind == "add" and len(edit.point) != len(self.data.inputs):
            raise InputError(f"a point needs {len(self.data.inputs)} numbers, not {len(edit.point)}")
        return self.from_weights(self.weights, self.problem.with_edit(edit))

    def with_new_start(self, seed: int) -> "Run":
        weights = (streams.uniform(seed, streams.Stream.START, self.reported.shape[1])[None] * 2 - 1).round(3)
        weights[:, -1] *= self.settings.bias
        return self.from_weights(self.problem.pipeline.to_data_units(weights))

    def with_seed(self, seed: int) -> "Run":
        """New random points; or, where the points are fixed, a new start and order."""
        fixed_start = isinstance(self.settings.init, tuple) and not self.problem.setup.source.takes
        return self.changed(seed=seed, init="random" if fixed_start else self.settings.init)
