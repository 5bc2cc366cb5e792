"""The values that the kernel is given, as named tuples, which numba understands."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from perceptron_tui.model.learning.columns import TALLY_WIDTH

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from perceptron_tui.model.arrays import Flags, Floats, Indices, Labels


class Knobs(NamedTuple):
    """The settings that a rule needs, as numbers."""

    rate: float
    margin: float
    negative_target: int
    """-1 or 0. The positive class's target is always 1."""
    bias_input: float
    """1, or 0 for no bias."""
    tie_is_positive: bool
    tie_is_mistake: bool
    mass: float
    """At least the sum of |x|² over all the points, the bias's input included."""
    near: float = float("inf")
    """A sum larger than this cannot be a tie; see `sums.with_near`."""


class Points(NamedTuple):
    x: Floats
    y: Labels


class Order(NamedTuple):
    shuffled: bool = False
    mistakes_only: bool = False
    """Each step looks at all the points, and takes a random one of the mistakes."""


class Sampler(NamedTuple):
    """An order at work."""

    order: Order
    key: int
    """Of its random stream."""
    points: NDArray[np.int32]
    """The shuffled points, or room to list the mistakes."""
    partners: NDArray[np.int32]
    """Room for the place that each place is swapped with."""
    epoch: NDArray[np.int64]
    """One number: the epoch whose whole shuffle `points` holds, or -1."""


class Variant(NamedTuple):
    """What training in batches needs to know."""

    batch: int
    l1: float
    l2: float
    class_weights: Floats
    sizes: Indices
    """Of the inputs, each hidden layer, and the outputs."""
    weight_starts: Indices
    """For each layer, where its weights begin in `w`."""
    input_starts: Indices
    error_starts: Indices
    """Likewise in the scratch arrays, for a chunk of one point."""


class Scratch(NamedTuple):
    """Room to work on a chunk of points, since the kernel allocates nothing."""

    indices: Indices
    sums: Floats
    errors: Floats
    inputs: Floats
    product: Floats
    before: Floats
    bias_alone: Floats


class Context(NamedTuple):
    """What stays the same all through training."""

    points: Points
    test: Points
    knobs: Knobs
    sampler: Sampler
    variant: Variant
    scratch: Scratch


class Chunk(NamedTuple):
    """The points at the first `size` of these indices."""

    points: Points
    indices: Indices
    size: int
    is_training: bool
    knobs: Knobs


class Tables(NamedTuple):
    """The state that training changes: four tables end to end, each with a row for each learner (see `Unit`)."""

    flat: Floats
    units: int
    size: int
    """Of a row of weights."""


class Unit(NamedTuple):
    """One learner's rows of the state. A learner is a perceptron, or all the weights that move as one."""

    w: Floats
    kept: Floats
    """What its rule's answer needs besides `w`."""
    epoch_start: Floats
    """The weights as the latest epoch began."""
    tally: Floats
    positive: int
    """The class that it learns to tell from the rest."""


class Bounds(NamedTuple):
    """From where to train, and until which limit, whichever comes first."""

    epoch: int
    place: int
    end_epoch: int
    points: int
    updates: int
    watched: int
    """The perceptron whose updates count toward the limit, or -1 for all."""
    until_converged: bool
    needs_loss: bool


class Stretch(NamedTuple):
    """The places of an epoch from `first` up to `end`."""

    epoch: int
    first: int
    end: int


class Update(NamedTuple):
    """w += change * x, made after so many earlier steps."""

    change: float
    x: Floats
    steps_before: float


class Epoch(NamedTuple):
    """How an epoch went. `any_wrong` is looked into only under a loss or a penalty."""

    updates: int
    any_wrong: bool
    loss: float
    loss_before: float


class Outputs(NamedTuple):
    """Where `judge` writes. Any may be empty, if it is not wanted."""

    guesses: Labels
    wrong: Flags
    each: Indices
    """How many each perceptron gets wrong by itself."""


class Record(NamedTuple):
    """Where the driver writes what happened."""

    counts: Floats
    """[epoch from the first, perceptron (then all together, if there are several), column]"""
    last_step: Floats
    counts_wrong: bool
    """Otherwise only the updates are sure to be counted, which is quicker."""
    checkpoints: Floats
    """Each row comes with an epoch, and gets the flat state after it."""
    answer: Floats
    outputs: Outputs
    trace: Floats
    """If it has rows, each update gets one: its epoch, place and learner, `last_step`, and then the weights."""
    every_point: bool
    """Every point gets a row of the trace."""


class RuleCode(NamedTuple):
    """The functions of a rule's entry, its answer's and its family's. The driver is compiled with these built in."""

    learn: Callable[[Floats, Floats, int, Knobs], tuple[float, float]]
    together: Callable[[Floats, int, Floats, Knobs], None]
    is_mistake: Callable[[Floats, Floats, int, Knobs], bool]
    loss: Callable[[float, int], float]
    has_converged: Callable[[Epoch], bool]
    has_loss: bool
    begin: Callable[[Unit, Points, Knobs], None]
    remember: Callable[[Unit, Points, Update, Knobs], None]
    reconsider: Callable[[Unit, Points, Knobs], None]
    write_answer: Callable[[Unit, Floats], None]
    keeps_mean: bool
    take: Callable[[RuleCode, Context, Unit, Stretch, Floats], tuple[int, int]]
    measure: Callable[[RuleCode, Context, Floats, int, bool], tuple[int, float]]
    record: Callable[[RuleCode, Context, Record, int], None]
    forward: Callable[[RuleCode, Context, Chunk, Floats], None]
    backward: Callable[[RuleCode, Context, Chunk, Floats], None]
    update: Callable[[Context, Chunk, Floats, float], None]
    squash: Callable[[float], float]
    slope: Callable[[float], float]


def unit_of(tables: Tables, k: int) -> Unit:
    flat, units, size = tables
    weights = k * size
    kept = weights + units * size
    epoch_start = kept + units * size
    tally = 3 * units * size + k * TALLY_WIDTH
    return Unit(
        flat[weights : weights + size],
        flat[kept : kept + size],
        flat[epoch_start : epoch_start + size],
        flat[tally : tally + TALLY_WIDTH],
        1 if units == 1 else k,
    )
