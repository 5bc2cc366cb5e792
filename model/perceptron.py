"""The perceptron as a class with scikit-learn's habits."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_tui.model import samples
from perceptron_tui.model.analysis.trace import Row, Tracer
from perceptron_tui.model.arrays import Floats, Labels
from perceptron_tui.model.classifier import Classifier
from perceptron_tui.model.data.dataset import Dataset
from perceptron_tui.model.data.examples import numbered_inputs
from perceptron_tui.model.data.features import Pipeline
from perceptron_tui.model.data.problem import Setup, Source
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning import cores
from perceptron_tui.model.learning.epochs import ONE_LAYER
from perceptron_tui.model.learning.learner import Learner, Points
from perceptron_tui.model.learning.rules import RULES
from perceptron_tui.model.learning.state import TOGETHER, State
from perceptron_tui.model.learning.trainer import Keep, Limits, Trainer
from perceptron_tui.model.limits import MAX_EPOCHS
from perceptron_tui.model.options import read_named, whole_number
from perceptron_tui.model.runs import start
from perceptron_tui.model.runs.fitted import Fitted, gives_probabilities
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import (
    DEFAULTS,
    GENERATOR_SETTINGS,
    TABLE_DEFAULTS,
    Settings,
    read,
    textbook,
    with_defaults,
)

SETTINGS = tuple(name for name in DEFAULTS if name not in (*GENERATOR_SETTINGS, "test", "bias", "seed"))
REFITS = 100
"""A program that fits a second time is taken to be one that will fit this many times more."""
_read_epochs = whole_number(0, MAX_EPOCHS)


class Perceptron(Classifier):
    """The parameters are the command line's options. None leaves one at its default for your own data, which is
    `scale="standard"`, `order="shuffle"` and `rule="steady"`, or at what `textbook=True` gives it.

    `fit` runs exactly `epochs` epochs. It sets `classes_`, `coef_` and `intercept_` (a row for each perceptron, in
    the data's own units), `updates_` (for each epoch), `converged_`, `seed_` and `n_features_in_`; and for a
    DataFrame, `feature_names_in_`. In place of `coef_`, a network has `layers_`; and a kernel has `alphas_` and
    `dual_coef_`, with a column for each training row.

    A row's `sample_weight` multiplies its updates, and a row of weight 0 is left out.
    """

    def __init__(
        self,
        epochs: int = 100,
        *,
        rate: float | None = None,
        rule: str | None = None,
        margin: float | None = None,
        features: str | Sequence[str] | None = None,
        init: str | ArrayLike | None = None,
        activation: str | None = None,
        tie: str | None = None,
        order: str | None = None,
        scale: str | None = None,
        hidden: int | Sequence[int] | None = None,
        units: str | None = None,
        kernel: str | None = None,
        multiclass: str | None = None,
        batch: int | str | None = None,
        l2: float | None = None,
        l1: float | None = None,
        momentum: float | None = None,
        balance: bool | None = None,
        textbook: bool = False,
        use_bias: bool = True,
        seed: int | None = None,
        random_state: int | None = None,
    ) -> None:
        self.epochs = epochs
        self.rate = rate
        self.rule = rule
        self.margin = margin
        self.features = features
        self.init = init
        self.activation = activation
        self.tie = tie
        self.order = order
        self.scale = scale
        self.hidden = hidden
        self.units = units
        self.kernel = kernel
        self.multiclass = multiclass
        self.batch = batch
        self.l2 = l2
        self.l1 = l1
        self.momentum = momentum
        self.balance = balance
        self.textbook = textbook
        self.use_bias = use_bias
        self.seed = seed
        self.random_state = random_state  # scikit-learn's name for the seed, which its tools set

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        epochs = self._checked_epochs()
        raw = samples.rows(X, least=1)
        classes, labels = samples.encode(samples.labels(y, len(raw)))
        self._fit(raw, classes, labels, sample_weight, epochs)
        samples.note_names(self, X)
        return self

    def partial_fit(
        self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """One more epoch, on these rows. The first call needs all the `classes`, and its rows fix the scaling."""
        if not hasattr(self, "classes_"):
            if classes is None:
                raise InputError("classes must be passed on the first call to partial_fit")
            raw = samples.rows(X, least=1)
            known = samples.encode(np.ravel(classes))[0]
            self._fit(raw, known, samples.places(samples.labels(y, len(raw)), known), sample_weight, 1)
            samples.note_names(self, X)
            return self
        if classes is not None and not np.array_equal(np.unique(classes), self.classes_):
            raise InputError(f"classes={classes!r} is not the same as on the last call, {self.classes_!r}")
        settings = replace(self._settings, rate=self._chosen_settings().rate)
        if settings.rule_entry.reported.keeps_best:
            raise InputError(f"{settings.rule} compares weights on the same rows, so it cannot go on with others")
        if settings.kernel:
            raise InputError("a kernel keeps a count for each of its rows, so it cannot go on with others")
        raw = self._rows(X, least=1)
        samples.checked_longest(raw)
        labels, weights = samples.places(samples.labels(y, len(raw)), self.classes_), None
        if sample_weight is not None:
            raw, labels, weights, _ = samples.weighted_rows(raw, labels, sample_weight)
        x = self._fitted.pipeline.apply(raw)
        points = Points.of(x, labels)
        learner = start.learner_of(settings, x, len(self.classes_))
        if weights is not None:
            learner, points = learner.weighted(points, weights)
        state, updates = _trained(self._state.with_weights(self._state.weights), settings, learner, points, 1)
        self._adopt(state, settings, learner, self._fitted.pipeline, self.updates_ + updates)
        return self

    def trace(self, X: ArrayLike, y: ArrayLike, every_point: bool = False) -> Iterator[Row]:
        """The table of the updates that `fit` would make, a row at a time. It leaves the model as it is."""
        raw = samples.rows(X, least=1)
        samples.checked_longest(raw)
        classes, labels = samples.encode(samples.labels(y, len(raw)))
        data = Dataset("X", numbered_inputs(raw.shape[1]), tuple(map(str, classes)), raw, labels)
        run = Run.start(Setup(Source("X"), data), self._chosen_settings())
        return Tracer(run, every_point).ahead(Limits(self._checked_epochs(), until_converged=False))

    def _checked_epochs(self) -> int:
        epochs: int = read_named("epochs", _read_epochs, self.epochs)
        return epochs

    def _chosen_settings(self) -> Settings:
        seed = self.random_state if self.seed is None else self.seed
        if isinstance(seed, np.random.RandomState):
            seed = seed.randint(2**31)
        given = {name: value for name in SETTINGS if (value := getattr(self, name)) is not None}
        chosen = with_defaults({}, textbook(given) | given) if self.textbook else with_defaults(TABLE_DEFAULTS, given)
        return Settings(bias=self.use_bias, seed=secrets.randbits(32) if seed is None else seed, **chosen)

    def _will_give_probabilities(self) -> bool:
        try:
            if self.hidden is not None and read("hidden", self.hidden):
                return True
            return self.rule is not None and gives_probabilities(RULES[read("rule", self.rule)])
        except InputError:  # refusing a bad parameter is left to `fit`
            return False

    def _fit(self, raw: Floats, classes: NDArray[Any], labels: Labels, sample_weight: Any, epochs: int) -> None:
        longest = samples.checked_longest(raw)
        weights = used = None
        if sample_weight is not None:
            raw, labels, weights, used = samples.weighted_rows(raw, labels, sample_weight)
        settings = self._chosen_settings()
        pipeline, x = Pipeline.fit(raw, settings)
        learner = start.learner_of(settings, x, len(classes))
        state = start.start_state(settings, pipeline, x, learner)
        points = Points(x, labels, longest) if x is raw else Points.of(x, labels)
        if weights is not None:
            learner, points = learner.weighted(points, weights)
        state, updates = _trained(state, settings, learner, points, epochs)
        self.classes_, self._used_rows = classes, used
        self.seed_ = settings.seed
        self.n_features_in_ = raw.shape[1]
        self._adopt(state, settings, learner, pipeline, updates)

    def _adopt(
        self, state: State, settings: Settings, learner: Learner, pipeline: Pipeline, updates: list[int]
    ) -> None:
        self._state, self._settings = state, settings
        self._fitted = Fitted(pipeline, learner, state.reported(learner.rule.reported))
        self.updates_, self.converged_ = updates, state.converged


def _trained(
    state: State, settings: Settings, learner: Learner, points: Points, epochs: int
) -> tuple[State, list[int]]:
    """After exactly so many epochs; and the updates of each."""
    # A loss costs a pass of its own, and only the last epochs tell whether training ends up converged.
    can_level = not learner.hidden and state.epoch + epochs > ONE_LAYER.epochs
    watched = min(ONE_LAYER.epochs + 1 if can_level else 1, epochs) if learner.rule.loss else epochs
    stages = (
        [(epochs - watched, Keep.NO_LOSS), (watched, Keep.UPDATES)] if watched < epochs else [(epochs, Keep.UPDATES)]
    )
    updates: list[int] = []
    work = epochs * len(points.y) * learner.work_per_point(len(points.y))
    with cores.threads_for(learner.copies, work, learner.uses_blas) as threads:
        trainer = Trainer(learner, points, threads=threads)
        trainer.loop.expect(REFITS * trainer.loop.plain_work)
        trainer.expect(epochs * len(points.y))
        for how_many, keep in stages:
            for done in trainer.slices(state, Limits(how_many, until_converged=False), keep):
                if not done.finite:
                    raise InputError(start.overflow_reason(settings, done.state.epoch))
                state = done.state
                updates += done.counts.updates[:, TOGETHER].astype(int).tolist()
    return state, updates
