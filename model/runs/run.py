"""A run: a problem, its settings, and how far training has come. Every change gives a new run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from perceptron_tui.model.arrays import Floats, Indices, Labels
from perceptron_tui.model.data.dataset import Dataset
from perceptron_tui.model.data.problem import Edit, Problem, Setup
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning import compiled, linear
from perceptron_tui.model.learning.counts import TOGETHER, Counts, Step
from perceptron_tui.model.learning.linear import Judgement, Linear, State
from perceptron_tui.model.learning.method import Method
from perceptron_tui.model.learning.plain import plain
from perceptron_tui.model.learning.rules import Rule
from perceptron_tui.model.learning.sums import ROUNDING_RESIDUE, paper_sum
from perceptron_tui.model.learning.trainer import NO_LIMIT, Limits, Slice, Trainer
from perceptron_tui.model.limits import MAX_EPOCHS
from perceptron_tui.model.runs import start
from perceptron_tui.model.runs.history import History
from perceptron_tui.model.settings import Settings

PROBLEM_SETTINGS = ("features", "scale", "bias", "seed", "test")
ONE_POINT = Limits(1, points=1)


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
        start.check_rescans(settings, len(problem.x))
        state = start.start_state(settings, problem.pipeline, problem.x, len(problem.data.classes))
        return cls(problem, settings, state, History.begin(state))

    # What it has come to

    @property
    def data(self) -> Dataset:
        return self.problem.data

    @property
    def rule(self) -> Rule:
        return self.settings.rule_entry

    @property
    def epoch(self) -> int:
        """Epochs finished."""
        return self.state.epoch

    @property
    def converged(self) -> bool:
        return self.state.converged

    @property
    def room(self) -> int:
        """How many more epochs the history can hold."""
        return max(MAX_EPOCHS // self.problem.units - self.epoch, 0)

    @property
    def counts(self) -> Counts:
        """The history up to this epoch."""
        return Counts(self.history.counts.rows[: self.epoch])

    @cached_property
    def method(self) -> Method:
        return start.method_of(self.settings, self.problem.mass)

    @cached_property
    def reported(self) -> Floats:
        """The rule's answer in training units: a row for each perceptron, with the bias last."""
        return self.state.answer(self.rule.answer)

    @cached_property
    def weights(self) -> Floats:
        """`reported` in the data's own units."""
        return self.in_data_units(self.reported)

    @cached_property
    def perceptrons(self) -> list[Linear]:
        """As the rule reports them."""
        pairs = zip(self._tidied(self.reported), self.weights, strict=True)
        return [Linear(scaled, own, self.settings.bias) for scaled, own in pairs]

    def in_data_units(self, weights: Floats) -> Floats:
        return self.problem.pipeline.to_data_units(self._tidied(weights))

    def perceptron(self, weights: Floats, unit: int) -> Linear:
        """One row of some weights of this run, such as `reported` or those before a step."""
        tidied = self._tidied(weights)
        return Linear(tidied[unit], self.problem.pipeline.to_data_units(tidied)[unit], self.settings.bias)

    def _tidied(self, weights: Floats) -> Floats:
        """With 0 for a weight that is only what rounding left when updates cancelled."""
        residue = ROUNDING_RESIDUE * self.settings.rate * self.problem.typical_input if self.state.updates else 0.0
        return np.where(abs(weights) <= residue, 0.0, weights)

    @property
    def diverging(self) -> bool:
        """Has the loss grown tenfold, or stayed enormous? Guessing blindly has a loss of about 1."""
        if not self.rule.loss or not self.epoch:
            return False
        first, last = self.counts.loss[[0, -1], TOGETHER]
        return bool(last > 10 * max(first, 1.0) or last >= first > 1e6)

    def judge(self, unit: int | None = None, working: bool = False, held_out: bool = False) -> Judgement:
        """Of the training points, by all perceptrons together, or by one on its class against the rest."""
        x, y = self.problem.test if held_out else self.problem.points
        weights = self.state.weights if working else self.reported
        if unit is not None and self.problem.units > 1:
            y, weights = (y == unit).view(np.int8), weights[unit : unit + 1]
        return linear.judge(x, y, weights, self.method.knobs)

    def probe(self, point: Sequence[float], unit: int) -> tuple[Floats, float]:
        """A raw point in training units, and one perceptron's sum for it."""
        x = self.problem.pipeline.apply(np.array([point], float), checked=False)[0]
        return x, plain(paper_sum)(self.reported[unit], x, self.method.knobs, 0.0)

    def confusion(self) -> Indices:
        """Held-out rows counted by [true class, guessed class]."""
        size, truth = len(self.data.classes), self.problem.test_y
        judged = self.judge(held_out=True)
        lost_ties = judged.wrong & (judged.guesses == truth)  # these count as guesses of the next class
        guesses = (judged.guesses + lost_ties) % size
        return np.bincount(truth.astype(int) * size + guesses, minlength=size * size).reshape(size, size)

    def sums(self, raw: Floats) -> Floats:
        """For each raw row, a sum for each perceptron."""
        x = self.problem.pipeline.apply(self.problem.filled(raw))
        return np.column_stack([perceptron.sums(x) for perceptron in self.perceptrons])

    def predict(self, raw: Floats) -> Labels:
        x = self.problem.pipeline.apply(self.problem.filled(raw))
        return linear.judge(x, None, self.reported, self.method.knobs._replace(mass=linear.mass(x))).guesses

    # Training

    def prepare(self) -> None:
        """Compile the rule now, if the points are too many to look at without."""
        compiled.prepare(self.rule, self.problem.pass_work)

    def train(self, epochs: int, updates: int = NO_LIMIT, until_converged: bool = False) -> "Run":
        for run in self.slices(Limits(epochs, updates, until_converged)):
            compiled.prepare(self.rule, (run.epoch - self.epoch) * self.problem.pass_work)
        return run

    def slices(self, limits: Limits) -> Iterator["Run"]:
        """The runs on the way to the first of the limits. There is at least one, and the last is the result."""
        run, trainer = self, self._trainer()
        for done in trainer.slices(self.state, limits._replace(epochs=min(limits.epochs, self.room)), recording=True):
            run = run._after(done, trainer)
            yield run
        if limits.epochs > self.room and not run.room and not (limits.until_converged and run.converged):
            yield run._full()
        elif run is self:
            yield self

    def step(self) -> "Run":
        """Take one point."""
        if not self.room:
            return self._full()
        trainer = self._trainer()
        done = trainer.advance(self.state, ONE_POINT, recording=True)
        run = self._after(done, trainer)
        if run.stopped or not len(self.problem.x):
            return run
        return replace(run, taken=done.step)

    def coming(self) -> Step | None:
        """The step that would be next, if there is a point to take."""
        return self._trainer().advance(self.state, ONE_POINT).step if len(self.problem.x) else None

    def slices_to_update(self, unit: int = 0) -> Iterator["Run"]:
        """Go on until perceptron `unit` updates, or has converged. The update is taken singly, so that it shows."""
        run, trainer = self, self._trainer()
        while run.room:
            points = trainer.points_per_slice(run.state)
            ahead = trainer.advance(run.state, Limits(1, updates=1, points=points, watched=unit))
            found = ahead.state.updates_of(unit) > run.state.updates_of(unit)
            quiet_points = ahead.points - 1 if found else points
            if quiet_points:
                run = run._after(trainer.advance(run.state, Limits(1, points=quiet_points), recording=True), trainer)
            yield run.step() if found else run
            if found or run.stopped or (run.state.place == 0 and run.state.has_converged(unit)):
                return
        yield run._full()

    def _trainer(self, method: Method | None = None) -> Trainer:
        return Trainer(method or self.method, self.problem.points, self.problem.test)

    def _after(self, done: Slice, trainer: Trainer) -> "Run":
        """With that slice added; or, if it overflowed, with as much of it as was sound."""
        stopped = ""
        if not done.finite:
            stopped = start.overflow_reason(self.settings, done.state.epoch)
            sound = Limits(done.state.epoch - self.epoch, until_converged=False)
            done = trainer.advance(self.state, sound, recording=True)
        if not done.points:
            return replace(self, stopped=stopped)
        history = self.history.continued(done, self.settings.rate)
        return Run(self.problem, self.settings, done.state, history, stopped=stopped)

    def _full(self) -> "Run":
        return replace(self, stopped=f"a run of this data holds at most {MAX_EPOCHS // self.problem.units:,} epochs")

    # Going back

    def at(self, epoch: int) -> "Run":
        """As it was after `epoch`, replayed from a checkpoint. Later history stays until training replaces it."""
        epoch = min(max(epoch, 0), self.history.epochs)
        state = self.history.checkpoint(epoch, self.problem.units)
        for rate, (end_epoch, end_place) in self.history.rates_until(epoch):
            if state.position >= (end_epoch, end_place):
                continue
            trainer = self._trainer(self.method.at_rate(rate))
            if state.epoch < end_epoch:
                state = trainer.advance(state, Limits(end_epoch - state.epoch, until_converged=False)).state
            if state.place < end_place:
                state = trainer.advance(state, Limits(1, points=end_place - state.place)).state
        return Run(self.problem, self.settings, state, self.history)

    # Changing

    def restarted(self) -> "Run":
        return Run.start(self.problem, self.settings)

    def changed(self, **changes: Any) -> "Run":
        """A new rate goes on from here; any other change starts a new run."""
        old, new = self.settings, replace(self.settings, **changes)
        if new == old:
            return self
        if replace(new, rate=old.rate) == old:
            return Run(self.problem, new, self.state, self.history)
        problem, setup = self.problem, self.problem.setup.under(new, old)
        if setup is not problem.setup or any(getattr(old, name) != getattr(new, name) for name in PROBLEM_SETTINGS):
            problem = Problem.of(setup, new)
        if isinstance(old.init, tuple) and new.init == old.init:
            new = replace(new, init=start.carried_over(old.init, self.problem.keys(old.bias), problem.keys(new.bias)))
        return Run.start(problem, new)

    def from_weights(self, weights: Floats, setup: Setup | None = None) -> "Run":
        """A new run that starts from these weights, in the data's own units."""
        if not self.settings.bias:
            weights = weights[:, :-1]
        return Run.start(setup or self.problem, replace(self.settings, init=tuple(weights.ravel().tolist())))

    def with_weights(self, unit: int, values: Sequence[float]) -> "Run":
        """A new run in which one perceptron starts from these weights, and the others from where they are."""
        weights = self.weights.copy()
        weights[unit, : len(values)] = values
        return self.from_weights(weights)

    def edited(self, edit: Edit) -> "Run":
        if edit.kind == "add" and len(edit.point) != len(self.data.inputs):
            raise InputError(f"a point needs {len(self.data.inputs)} numbers, not {len(edit.point)}")
        return self.from_weights(self.weights, self.problem.with_edit(edit))

    def with_new_start(self, seed: int) -> "Run":
        weights = start.random_weights(seed, self.reported.shape[1]).round(3)
        if not self.settings.bias:
            weights[-1] = 0
        return self.from_weights(self.problem.pipeline.to_data_units(weights[None]))

    def with_seed(self, seed: int) -> "Run":
        """New random points; or, where the points are fixed, a new start and order."""
        fixed_start = isinstance(self.settings.init, tuple) and not self.problem.setup.source.takes
        return self.changed(seed=seed, init="random" if fixed_start else self.settings.init)
