"""What every kind of learner can answer. `linear`, `kernel` and `network` each fill in their own part."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.model.arrays import Floats, Labels
from perceptron_tui.model.learning import ties, updates
from perceptron_tui.model.learning.jit import Loop
from perceptron_tui.model.learning.neuron import Hidden, layer_sums
from perceptron_tui.model.learning.orders import Order
from perceptron_tui.model.learning.rules import Rule
from perceptron_tui.model.learning.state import Arrays, Counts, State, columns_for
from perceptron_tui.model.learning.updates import Hyperparameters

CELLS_AT_ONCE = 1 << 16
"""Arrays of about this many numbers stay in the processor's cache."""
NOTHING = np.zeros(0)


class Points(NamedTuple):
    """Rows in training units, and their classes."""

    x: Floats
    y: Labels
    longest: float
    """At least the length of every row; see `ties`."""
    sample_weight: Floats | None = None
    """How much each point counts, above 0, unless all count alike. See `Learner.weighted`."""

    @classmethod
    def of(cls, x: Floats, y: Labels) -> "Points":
        x = np.ascontiguousarray(x, np.float64)
        return cls(x, y, ties.longest(x))


class Examples(NamedTuple):
    """The points as a training loop takes them."""

    x: Floats
    targets: NDArray[Any]
    """A row of numbers for each point, with a column for each of the learner's outputs."""
    importance: Floats
    """What each point's error is multiplied by. It is empty where all count alike."""
    longest: float


@dataclass(eq=False)
class Learner(ABC):
    """A way to learn points of some shape. It holds no weights: those are in a `State`, and are passed in.

    With over two classes, some kinds run a copy of themselves for each class. So weights always come as [copy, weight],
    with any further axes in front.
    """

    rule: Rule
    hyper: Hyperparameters
    order: Order
    key: int
    """Of the order's random stream."""
    inputs: int
    classes: int
    hidden: tuple[int, ...] = ()
    activation: str = "tanh"
    has_sample_weights: bool = False

    is_linear: ClassVar[bool] = True
    """Each output has a weight for each input, so its boundary is flat."""
    learns_classes_together: ClassVar[bool] = False
    has_ties: ClassVar[bool] = True
    """Its sums can be worked on paper, so that some tie there. See `term_sizes`."""
    weighs: ClassVar[str] = "input"
    """What each weight of the first layer belongs to."""
    multiplies: ClassVar[str] = "input"
    """What a weight is multiplied by."""
    distance_name: ClassVar[str] = "distance"
    """What a sum is called once it is divided by one of the `lengths`."""
    views: ClassVar[tuple[str, ...]] = ()
    """The charts that suit this kind alone."""
    count_names: ClassVar[tuple[str, ...]] = Counts.NAMES[:-1]

    def __post_init__(self) -> None:
        self.outputs = self.classes if self.classes > 2 else 1
        self.copies = 1 if self.learns_classes_together else self.outputs
        self.sizes = (self.inputs, *self.hidden, self.outputs // self.copies)
        """Of one copy's inputs, hidden layers and outputs."""
        self.size = sum((inputs + 1) * units for inputs, units in zip(self.sizes, self.sizes[1:], strict=False))
        """Of one copy's weights."""

    def at_rate(self, rate: float) -> Self:
        return replace(self, hyper=self.hyper._replace(rate=rate))

    def weighted(self, points: Points, sample_weight: Floats) -> tuple[Self, Points]:
        """This learner and these points, with each point's error multiplied by its sample weight.

        Ties are judged against the rate, as the size of an update. So the size of the sample weights moves into the
        rate, by a power of 2, which changes no digit of any update or penalty.
        """
        size, hyper = 2.0 ** math.floor(math.log2(sample_weight.max())), self.hyper
        hyper = hyper._replace(rate=hyper.rate * size, l1=hyper.l1 / size, l2=hyper.l2 / size)
        return replace(self, hyper=hyper, has_sample_weights=True), points._replace(sample_weight=sample_weight / size)

    @property
    def weighs_errors(self) -> bool:
        """Is each point's error multiplied by its `Examples.importance`?"""
        return self.hyper.balance or self.has_sample_weights

    @property
    def sums_each_class(self) -> bool:
        """Does one copy give a point a sum for each class, and not just one?"""
        return self.sizes[-1] > 1

    @property
    def keeps_bound(self) -> bool:
        """Does the perceptron convergence theorem's bound on the number of updates hold for it?"""
        return self.rule.keeps_bound and self._takes_points_singly

    @property
    def is_plain(self) -> bool:
        """Is each update just rate × error × input, for one perceptron and one point?"""
        return self.is_linear and not self.sums_each_class and self._takes_points_singly

    @property
    def _takes_points_singly(self) -> bool:
        return self.hyper.batch == 1 and not self.weighs_errors and not self.hyper.drifts

    # Training

    @abstractmethod
    def loop(self) -> Loop:
        """The training loop. It is called with the state, `own_arrays`, the examples, a schedule, the hyperparameters
        and room for copies of the state. It gives the number of copies that it left."""

    @abstractmethod
    def own_arrays(self, state: Arrays, count: int) -> Any:
        """What else the loop needs, for one copy's state and so many points."""

    @abstractmethod
    def work_per_point(self, count: int) -> int:
        """For one copy, in units of about one multiplication."""

    @property
    def uses_blas(self) -> bool:
        """Does its loop hand products of matrices to the BLAS library?"""
        return False

    def array_sizes(self) -> dict[str, int]:
        """Of the state's named arrays. `epoch_start` holds the weights as the latest epoch began."""
        return updates.array_sizes(self.size, self.rule.reported, self.hyper) | {"epoch_start": self.size}

    def start(self, weights: Floats) -> State:
        columns = columns_for(**self.array_sizes())
        state = State(np.zeros((self.copies, columns["converged"].stop)), columns)
        for name in "epoch_start", *updates.starts_as_weights(self.rule.reported, self.hyper):
            state[name] = weights
        return state

    def targets(self, y: Labels) -> NDArray[np.int8]:
        """[output, point]. A class's targets are small whole numbers, so each takes only a byte."""
        is_own = y[None] == 1 if self.outputs == 1 else y == np.arange(self.outputs, dtype=np.int8)[:, None]
        ones: NDArray[np.int8] = is_own.view(np.int8)
        return ones + ones - 1 if self.hyper.negative_target else ones

    def class_weights(self, y: Labels) -> Floats:
        """Under `balance`, what an update is multiplied by for a point of each class."""
        counts = np.bincount(y, minlength=self.classes)
        return len(y) / max(int(np.count_nonzero(counts)), 1) / np.maximum(counts, 1)

    def examples(self, points: Points) -> list[Examples]:
        """For each copy."""
        targets = self.targets(points.y)
        columns = [np.ascontiguousarray(targets.T)] if self.sums_each_class else targets[:, :, None]
        importance = self.class_weights(points.y).take(points.y) if self.hyper.balance else NOTHING
        if points.sample_weight is not None:
            importance = importance * points.sample_weight if self.hyper.balance else points.sample_weight
        return [Examples(points.x, own, importance, points.longest) for own in columns]

    def errors(self, sums: Sequence[float], targets: Sequence[float]) -> list[float]:
        """Of one copy's outputs for one point, as the loop finds them."""
        if len(sums) == 1:
            return [targets[0] - self.rule.guess(sums[0], targets[0], self.hyper)]
        assert self.rule.multiclass_error
        errors = np.empty(len(sums))
        self.rule.multiclass_error(np.array(sums), np.array(targets), errors, self.hyper)
        return list(errors.tolist())

    # Scores

    def layers(self, weights: Floats) -> list[Floats]:
        """Each has a row for each unit, with the bias last. The last layer is the output."""
        return [weights.reshape(*weights.shape[:-2], -1, self.inputs + 1)]

    def sums(self, weights: Floats, x: Floats) -> Floats:
        """[output, point]"""
        *below, top = self.layers(weights)
        return layer_sums(top, Hidden(tuple(below), self.activation).outputs(x))

    def known_sums(self, states: Arrays) -> Floats | None:
        """The reported weights' sums for the training points, if the states hold them."""
        return None

    def term_sizes(self, units: Floats, x: Floats) -> Floats:
        """For `ties`: the size of the terms in each unit's sum for its own row of x."""
        return np.zeros(len(x))

    def lengths(self, weights: Floats, training_x: Floats) -> Floats:
        """For each output, what its sum is divided by to give a distance from its boundary."""
        lengths: Floats = np.linalg.norm(self.layers(weights)[0][:, :-1], axis=1)
        return lengths

    @property
    def widest(self) -> int:
        """The most units in a layer."""
        return max(*self.sizes[1:], self.outputs)

    @property
    def band(self) -> int:
        """How many points are worked on at once."""
        return max(CELLS_AT_ONCE // self.widest, 256)

    def bands(self, x: Floats) -> list[Floats]:
        return np.array_split(x, len(x) // self.band + 1)

    # Its numbers in tables

    def point_counts(self, state: Arrays) -> Floats | None:
        """[copy, point]: each training point's count of updates, if it keeps one."""
        return None

    def used_terms(self, weights: Floats) -> list[int]:
        """Which of a unit's terms Step writes out."""
        return list(range(len(weights)))

    def traced(self, states: Arrays) -> Floats:
        """What a row of the trace shows of a copy's state."""
        return states.weights

    def traced_names(self, unit_names: Sequence[Sequence[str]], point_numbers: Iterable[int]) -> list[str]:
        """Of `traced`, given the names of each layer's units."""
        names = []
        for inputs, units in zip(self.sizes, unit_names, strict=False):
            for owner in [f"{name} " for name in units] if self.learns_classes_together else [""]:
                names += [*(f"{owner}w{number}" for number in range(1, inputs + 1)), f"{owner}bias"]
        return names

    def traced_fields(self, values: Sequence[float]) -> dict[str, Any]:
        """`traced` for JSON."""
        return {"weights": values[:-1], "bias": values[-1]}


def layer_fields(layers: Sequence[Floats]) -> list[dict[str, Any]]:
    return [{"weights": layer[:, :-1].tolist(), "bias": layer[:, -1].tolist()} for layer in layers]
