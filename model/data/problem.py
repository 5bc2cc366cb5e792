"""What is to be learned: a data set, the edits made to it, the rows held out, and all of it in training units."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.model import streams
from perceptron_tui.model.arrays import Floats, Labels
from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.dataset import Dataset
from perceptron_tui.model.data.examples import EXAMPLES, example
from perceptron_tui.model.data.features import Pipeline
from perceptron_tui.model.data.typed_points import is_typed, typed_points
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.learner import Points
from perceptron_tui.model.settings import GENERATOR_SETTINGS, TABLE_DEFAULTS, Settings


@dataclass(frozen=True)
class Source:
    """Where the data came from: a built-in's name, typed points, or a file and its SHA-256. The model opens no file."""

    data: str = "line"
    choices: Choices = field(default_factory=Choices)
    digest: str = ""
    test: str = ""
    test_digest: str = ""
    labels_digest: str = ""

    @property
    def paths(self) -> tuple[str, str, str]:
        """Of the data, the test rows and the labels. Each may be empty, or `-` for a pipe."""
        return self.data, self.test, self.choices.labels

    @property
    def built_in(self) -> bool:
        return not self.digest and self.data in EXAMPLES

    @property
    def takes(self) -> tuple[str, ...]:
        """The generator settings that apply; none unless the points are random."""
        return EXAMPLES[self.data].takes if self.built_in else ()

    @property
    def idle(self) -> set[str]:
        """The generator settings that do not apply."""
        return set(GENERATOR_SETTINGS) - set(self.takes)

    @property
    def defaults(self) -> Mapping[str, Any]:
        """Where they are not those of `Settings`."""
        if self.built_in:
            return EXAMPLES[self.data].defaults
        return {} if self.is_typed else TABLE_DEFAULTS

    @property
    def is_typed(self) -> bool:
        return not self.digest and is_typed(self.data)

    @property
    def is_table(self) -> bool:
        return bool(EXAMPLES[self.data].csv) if self.built_in else not self.is_typed


@dataclass(frozen=True)
class Edit:
    """Rows are numbered from 0 as first read, with added ones after them; deleting renumbers nothing."""

    kind: Literal["add", "flip", "delete"]
    row: int = 0
    label: int = 0
    point: tuple[float, ...] = ()


@dataclass(frozen=True, eq=False)
class Setup:
    source: Source
    data: Dataset
    held: Dataset | None = None
    """Test rows from a file of their own."""
    edits: tuple[Edit, ...] = ()
    from_save: bool = False
    """The rows came out of a saved run, so `source` only tells where they once were."""

    @classmethod
    def built_in(cls, name: str, settings: Settings) -> "Setup":
        return cls(Source(name), example(name, settings))

    @classmethod
    def typed(cls, points: str) -> "Setup":
        return cls(Source(points), typed_points(points))

    def under(self, settings: Settings, before: Settings) -> "Setup":
        """The same points, unless they are random and `settings` asks for others."""
        takes = self.source.takes
        if takes and any(getattr(settings, name) != getattr(before, name) for name in ("seed", *takes)):
            return Setup(self.source, example(self.source.data, settings), self.held)
        return self


@dataclass(frozen=True, eq=False)
class Problem:
    setup: Setup
    pipeline: Pipeline
    raw: Floats
    x: Floats
    y: Labels
    rows: NDArray[np.intp] | None
    """Each training point's row, where that is not just its place."""
    test_raw: Floats
    test_x: Floats
    test_y: Labels

    @classmethod
    def of(cls, setup: Setup, settings: Settings) -> "Problem":
        data = setup.data
        raw = data.x
        y = data.y
        rows = None
        test_raw = data.x[:0]
        test_y = data.y[:0]
        held_out = _held_out(data.y, settings) if settings.test and not setup.held else None
        if setup.edits or held_out is not None:
            raw, y, present = _edited(data, setup.edits)
            if held_out is not None:
                held_out = held_out[present[held_out]]
                test_raw, test_y = raw[held_out], y[held_out]
                present[held_out] = False
            rows = np.flatnonzero(present)
            raw = raw.take(rows, axis=0)
            y = y[rows]
        if setup.held:
            test_raw, test_y = setup.held.x, setup.held.y
        if data.filled or (setup.held and setup.held.filled):
            medians = _medians(raw)
            raw, test_raw = _filled(raw, medians), _filled(test_raw, medians)
        pipeline, x = Pipeline.fit(raw, settings)
        test_x = pipeline.apply(test_raw) if len(test_y) else x[:0]
        return cls(setup, pipeline, raw, x, y, rows, test_raw, test_x, test_y)

    @property
    def data(self) -> Dataset:
        return self.setup.data

    @cached_property
    def points(self) -> Points:
        return Points.of(self.x, self.y)

    @cached_property
    def test(self) -> Points:
        return Points.of(self.test_x, self.test_y)

    @cached_property
    def typical_input(self) -> float:
        """The root mean square of the inputs in training units, but at most 1."""
        sum_of_squares = float(np.vdot(self.x, self.x))
        return min(1.0, math.sqrt(sum_of_squares / max(self.x.size, 1)))

    def keys(self, bias: bool) -> list[tuple[str, int | str]]:
        """What each weight belongs to, told so that it can be found again among other features."""
        inputs = len(self.data.inputs)
        keys: list[tuple[str, int | str]] = [("input", place) for place in range(inputs)]
        keys += [("feature", name) for name in self.names[inputs:]]
        if bias:
            keys.append(("bias", ""))
        return keys

    @cached_property
    def names(self) -> tuple[str, ...]:
        return self.pipeline.names(self.data.inputs)

    @cached_property
    def mean(self) -> Floats:
        """Of each raw input: where a slice holds those that are not on the chart."""
        mean: Floats = np.einsum("ij->j", self.raw) / max(len(self.raw), 1)
        return mean

    @property
    def units(self) -> int:
        """How many perceptrons it takes."""
        return len(self.data.classes) if len(self.data.classes) > 2 else 1

    def positive(self, unit: int) -> int:
        return unit if self.units > 1 else 1

    def sides(self, unit: int) -> tuple[str, str]:
        """The names of a perceptron's negative and positive class."""
        classes = self.data.classes
        return (classes[0], classes[1]) if len(classes) == 2 else (f"not {classes[unit]}", classes[unit])

    def filled(self, raw: Floats) -> Floats:
        """Further rows, with the training rows' median in each gap."""
        return _filled(raw, _medians(self.raw)) if np.isnan(raw).any() else raw

    def number(self, index: int) -> int:
        """What a training point is called: its row in the data, from 1."""
        return self.data.number(self.row(index))

    def row(self, index: int) -> int:
        return index if self.rows is None else int(self.rows[index])

    def with_edit(self, edit: Edit) -> Setup:
        return replace(self.setup, edits=(*self.setup.edits, edit))


def _medians(raw: Floats) -> Floats:
    """Of what each column has; 0 for one that has nothing."""
    known = (column[~np.isnan(column)] for column in raw.T)
    return np.array([np.median(values) if len(values) else 0.0 for values in known])


def _filled(raw: Floats, medians: Floats) -> Floats:
    return np.where(np.isnan(raw), medians, raw)


def _edited(data: Dataset, edits: tuple[Edit, ...]) -> tuple[Floats, Labels, NDArray[np.bool_]]:
    added = [edit for edit in edits if edit.kind == "add"]
    raw = np.vstack([data.x, [edit.point for edit in added]]) if added else data.x
    y = np.concatenate([data.y, np.array([edit.label for edit in added], np.int8)])
    present = np.ones(len(y), np.bool_)
    for edit in edits:
        if edit.kind == "flip":
            y[edit.row] = edit.label
        elif edit.kind == "delete":
            present[edit.row] = False
    return raw, y, present


def _held_out(y: Labels, settings: Settings) -> NDArray[np.intp]:
    """Random rows, with each class in proportion and each keeping a row to train on."""
    sizes = np.bincount(y)
    wanted = round(settings.test * len(y))
    exact = settings.test * sizes
    shares = exact.astype(int)
    room = np.maximum(sizes - 1, 0)
    by_remainder = np.argsort(shares - exact, kind="stable")
    shares[by_remainder[(shares < room)[by_remainder]][: max(wanted - shares.sum(), 0)]] += 1
    if not shares.any():
        raise InputError(f"test {settings.test:g} holds out none of these {len(y)} points")
    draws = streams.uniform(settings.seed, streams.Stream.SPLIT, len(y))
    members = (np.flatnonzero(y == label) for label in range(len(sizes)))
    chosen = [rows[streams.lowest(draws[rows], share)] for rows, share in zip(members, shares, strict=True)]
    return np.sort(np.concatenate(chosen))
