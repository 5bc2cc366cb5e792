"""A run: a problem, its settings, and how far training has come. Every change gives a new run."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from perceptron_tui.model.arrays import Floats, Labels
from perceptron_tui.model.data.dataset import Dataset
from perceptron_tui.model.data.problem import Edit, Problem, Setup
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning import ties
from perceptron_tui.model.learning.evaluate import Evaluation, evaluate
from perceptron_tui.model.learning.learner import Learner
from perceptron_tui.model.learning.neuron import Neuron
from perceptron_tui.model.learning.rules import Rule
from perceptron_tui.model.learning.state import Counts, Moment, State, Step
from perceptron_tui.model.learning.trainer import NO_LIMIT, Keep, Limits, Slice, Trainer
from perceptron_tui.model.limits import MAX_EPOCHS
from perceptron_tui.model.runs import start
from perceptron_tui.model.runs.fitted import Fitted
from perceptron_tui.model.runs.history import History
from perceptron_tui.model.settings import Settings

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
        learner = start.learner_of(settings, problem.x, len(problem.data.classes))
        state = start.start_state(settings, problem.pipeline, problem.x, learner)
        return cls(problem, settings, state, History.begin(state, learner))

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
    def learner(self) -> Learner:
        return start.learner_of(self.settings, self.problem.x, len(self.data.classes))

    @cached_property
    def reported(self) -> Floats:
        """The weights that the rule reports, in training units: a row for each copy of the learner."""
        return self.state.reported(self.rule.reported)

    @cached_property
    def fitted(self) -> Fitted:
        return self.fitted_at(self.reported)

    def fitted_at(self, weights: Floats) -> Fitted:
        """For some weights of this run, such as the working ones or those before a step."""
        residue = ties.TOLERANCE * self.settings.rate * self.problem.typical_input if self.state.updates else 0.0
        return Fitted(self.problem.pipeline, self.learner, weights, residue)

    @property
    def weights(self) -> Floats:
        """The answer's output layer in the data's own units: a row for each perceptron, with the bias last."""
        return self.fitted.own_layers[-1]

    @property
    def perceptrons(self) -> list[Neuron]:
        """As the rule reports them."""
        return self.fitted.outputs

    def perceptron(self, weights: Floats, unit: int) -> Neuron:
        return self.fitted_at(weights).unit(len(self.settings.hidden), unit)

    def judge(self, unit: int | None = None, working: bool = False, held_out: bool = False) -> Evaluation:
        """Evaluate the training points, by all perceptrons together, or by one on its class against the rest."""
        points = self.problem.test if held_out else self.problem.points
        return evaluate(self.learner, self.state.weights if working else self.reported, points, unit)

    def probe(self, point: Sequence[float], unit: int) -> tuple[Floats, float]:
        """A raw point in training units, and one perceptron's sum for it."""
        x = self.problem.pipeline.apply(np.array([point], float), checked=False)
        return x[0], float(self.fitted.sums_on_paper(x)[unit, 0])

    def sums(self, raw: Floats) -> Floats:
        """For each raw row, a sum for each perceptron."""
        return self.fitted.sums(self.problem.filled(raw), on_paper=True)

    def predict(self, raw: Floats) -> Labels:
        labels = np.arange(len(self.data.classes), dtype=np.int8)
        return self.fitted.guesses(self.problem.filled(raw), labels)

    # Training

    def prepare(self, epochs: int) -> None:
        """Compile its training loop ahead of time, if that would be worth while for so many epochs."""
        self._trainer().prepare(self.state, epochs)

    def train(self, epochs: int, updates: int = NO_LIMIT, until_converged: bool = False) -> "Run":
        (run,) = deque(self.slices(Limits(epochs, updates, until_converged)), maxlen=1)
        return run

    def slices(self, limits: Limits) -> Iterator["Run"]:
        """The runs on the way to the first of the limits. There is at least one, and the last is the result."""
        run = self
        trainer = self._trainer()
        within_room = limits._replace(epochs=min(limits.epochs, self.room))
        for done in trainer.slices(self.state, within_room, Keep.HISTORY):
            run = run._after(done, trainer)
            yield run
        if limits.epochs > self.room and not run.room and not limits.ends_at(run.state):
            yield run._full()
        elif run is self:
            yield self

    def step(self) -> "Run":
        """Take one point."""
        if not self.room:
            return self._full()
        trainer = self._trainer()
        done = trainer.advance(self.state, ONE_POINT, keep=Keep.HISTORY)
        run = self._after(done, trainer)
        if run.stopped or not len(self.problem.x):
            return run
        return replace(run, taken=trainer.step(done))

    def coming(self) -> Step | None:
        """The next step as far as its errors, if there is a point to take."""
        return self._trainer().coming(self.state) if len(self.problem.x) else None

    def slices_to_update(self, unit: int = 0) -> Iterator["Run"]:
        """Go on until perceptron `unit` updates, or has converged. The update is taken singly, so that it shows."""
        run = self
        trainer = self._trainer()
        while run.room:
            ahead = trainer.advance(run.state, Limits(1, updates=1, watched=unit))
            found = ahead.state.updates_of(unit) > run.state.updates_of(unit) or not ahead.finite
            if (quiet_points := ahead.points - found) > 0:
                run = run._after(trainer.advance(run.state, Limits(1, points=quiet_points), Keep.HISTORY), trainer)
            yield run.step() if found else run
            if found or run.stopped or (run.state.position == 0 and run.state.has_converged(unit)):
                return
        yield run._full()

    def _trainer(self) -> Trainer:
        return Trainer(self.learner, self.problem.points, self.problem.test)

    def _after(self, done: Slice, trainer: Trainer) -> "Run":
        stopped = "" if done.finite else start.overflow_reason(self.settings, done.state.epoch)
        if done.state is done.start:
            return replace(self, stopped=stopped)
        return Run(self.problem, self.settings, done.state, self.history.continued(done, trainer), stopped=stopped)

    def _full(self) -> "Run":
        return replace(self, stopped=f"a run of this data holds at most {MAX_EPOCHS // self.problem.units:,} epochs")

    # Going back

    def at(self, epoch: int) -> "Run":
        """As it was after `epoch`, replayed from a checkpoint. Later history stays until training replaces it."""
        *_, run = self.on_the_way_to(epoch)
        return run

    def on_the_way_to(self, epoch: int) -> Iterator["Run"]:
        """The runs from the checkpoint before it. The last is `at(epoch)`."""
        epoch = min(max(epoch, 0), self.history.epochs)
        state = self.history.checkpoint(epoch, self.state)
        yield Run(self.problem, self.settings, state, self.history)
        for done in self.replay(state, (epoch, 0)):
            yield Run(self.problem, self.settings, done.state, self.history)

    def after_point(self, epoch: int, position: int) -> "Run":
        """As it was when it had just taken the point at that position, in the epoch that followed `epoch`."""
        state = self.at(epoch).state
        for done in self.replay(state, (epoch, position)):
            state = done.state
        (done,) = self.replay(state, (epoch, position + 1))
        return Run(self.problem, self.settings, done.state, self.history, self._trainer().step(done))

    def replay(self, state: State, end: Moment, keep: Keep = Keep.UPDATES) -> Iterator[Slice]:
        return self.history.replay(self.learner, self.problem.points, state, end, keep)

    # Changing

    def restarted(self) -> "Run":
        return Run.start(self.problem, self.settings)

    def changed(self, **changes: Any) -> "Run":
        """A new rate goes on from here; any other change starts a new run."""
        old = self.settings
        new = start.settings_after(self.settings, changes)
        if new == old:
            return self
        if replace(new, rate=old.rate) == old:
            return Run(self.problem, new, self.state, self.history)
        return Run.start(*start.problem_after(self.problem, old, new))

    def from_weights(self, *layers: Floats, setup: Setup | None = None) -> "Run":
        """A new run that starts from these weights, in the data's own units."""
        init = np.concatenate([part.ravel() for part in start.used(layers, self.settings.bias)])
        return Run.start(setup or self.problem, replace(self.settings, init=tuple(init.tolist())))

    def with_weights(self, unit: int, values: Sequence[float], layer: int = -1) -> "Run":
        """A new run in which one unit starts from these weights, and the others from where they are."""
        layers = [each.copy() for each in self.fitted.own_layers]
        layers[layer][unit, : len(values)] = values
        return self.from_weights(*layers)

    def edited(self, edit: Edit) -> "Run":
        if edit.kind == "add" and len(edit.point) != len(self.data.inputs):
            raise InputError(f"a point needs {len(self.data.inputs)} numbers, not {len(edit.point)}")
        if self.settings.kernel:
            return Run.start(self.problem.with_edit(edit), self.settings)
        return self.from_weights(*self.fitted.own_layers, setup=self.problem.with_edit(edit))

    def with_new_start(self, seed: int) -> "Run":
        weights = np.zeros(self.reported.shape)
        start.fill_at_random(self.learner.layers(weights), seed, self.settings.bias)
        return self.from_weights(*self.fitted_at(weights.round(3)).own_layers)

    def with_seed(self, seed: int) -> "Run":
        """New random points; or, where the points are fixed, a new start and order."""
        fixed_start = isinstance(self.settings.init, tuple) and not self.problem.setup.source.takes
        return self.changed(seed=seed, init="random" if fixed_start else self.settings.init)
