"""A file's cells, before anything is decided about them."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from perceptron_tui.model.data.table.arrays import Cells, Indices, Mask, from_numpy, to_numpy
from perceptron_tui.model.data.table.cells import clean, fold_name, shortened
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.limits import MAX_INPUTS, check_size

SPARE_COLUMNS = 100
"""Room for a label, ids and notes beside the most inputs allowed."""
Decided = TypeVar("Decided")


@dataclass
class Decisions:
    """Every guess that was made about one file, by name, as JSON values.

    An autosave of a large file holds these in place of its rows. When the file is read again they are taken as they
    stand, so it gives the same rows even if the program would now guess otherwise.
    """

    made: dict[str, Any] = field(default_factory=dict)
    older_guesses: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    """For an autosave from before decisions were recorded: how its release guessed, where that was another way.

    In these names, N stands for any number.
    """

    def settle(self, name: str, guess: Callable[..., Decided], *evidence: Any) -> Decided:
        if name not in self.made:
            guess = self.older_guesses.get(re.sub("[0-9]+", "N", name)) or guess
            self.made[name] = guess(*evidence)
        decided: Decided = self.made[name]
        return decided

    def copy(self) -> "Decisions":
        return Decisions(dict(self.made), self.older_guesses)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    names: tuple[str, ...]
    """A distinct name for each column."""
    columns: tuple[Cells, ...]
    lines: Indices
    """Where in the file each row is."""
    header: tuple[str, ...] = ()
    """The names as the file gives them, if it does."""
    decimal: str = ""
    """The decimal marks that the file is seen to use."""
    sparse: bool = False
    """Whether a column that is not there holds zeros."""
    nominal: frozenset[int] = frozenset()
    """Columns that the file declares to be no numbers."""
    passed: tuple[str, ...] = ()
    """Parts of the file that are not in the table, for the note."""
    read_as: tuple[str, ...] = ()
    """Its format, and what was guessed about how it is written, for the note."""
    declared: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    """The values of each column for which the file lists them. Each is a name, and just as it is spelled."""
    label: int | None = None
    """The column that the file itself gives as the label."""
    lacks_label: bool = False
    """Whether its format keeps the labels in another file."""
    ids: frozenset[int] = frozenset()
    """Columns that the file declares to be the names of its rows."""
    test: "Table | None" = None
    """The test rows, if the file holds those too."""
    sheets: tuple[str, ...] = ()
    """The names of all the sheets of its workbook."""
    code_page: str = ""
    """Its encoding, if that was guessed and may be wrong."""
    spellings: str = ""
    """As in `Choices`."""
    decisions: Decisions = field(default_factory=Decisions)

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def encoding_hint(self) -> str:
        """For the end of an error about a name, whose letters may have been misread."""
        return (
            f"; the file was read as {self.code_page}, so try --encoding if letters are wrong" if self.code_page else ""
        )

    def preview(self, rows: int) -> list[list[str]]:
        columns = [column[:rows].cast(pa.string()).to_pylist() for column in self.columns]
        return [[clean(cell) for cell in row] for row in zip(*columns, strict=True)]

    def find(self, name: str) -> int | None:
        """The column of this name, or else the only one that is spelled nearly so."""
        if name in self.names:
            return self.names.index(name)
        near = [index for index, own in enumerate(self.names) if fold_name(own) == fold_name(name)]
        return near[0] if len(near) == 1 else None

    def keep(self, rows: Mask) -> "Table":
        if rows.all():
            return self
        mask = from_numpy(rows)
        return replace(self, columns=tuple(column.filter(mask) for column in self.columns), lines=self.lines[rows])

    def without_blank_rows(self) -> "Table":
        """Without the rows of bare separators that spreadsheets leave."""
        blank = np.full(len(self), not self.sparse)
        for column in self.columns:
            if not blank.any():
                break
            blank &= is_empty(column)
        return self.keep(~blank)

    def fault(self, row: int, column: int, problem: str) -> InputError:
        cell = shortened(str(self.columns[column][int(row)].as_py()))
        return InputError(
            f"line {self.lines[row]}, column {column + 1} ({shortened(self.names[column])}): '{cell}' {problem}"
        )


def is_empty(column: Cells) -> Mask:
    if column.type != pa.string():
        return np.asarray(np.isnan(to_numpy(column)))
    return ~to_numpy(pc.binary_length(pc.ascii_trim_whitespace(column))).astype(bool)


def name_columns(header: Sequence[str], width: int) -> tuple[str, ...]:
    names = [clean(name) or f"x{place}" for place, name in enumerate(header or [""] * width, 1)]
    taken = set(names)
    seen = Counter[str]()
    for index, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            names[index] = f"{name}_{seen[name]}"
            while names[index] in taken:
                names[index] += "_"
            taken.add(names[index])
    return tuple(names)


def check_shape(rows: int, width: int) -> None:
    """Refuse what is too large whichever columns turn out to be the inputs."""
    check_size(rows, width - 1 if width > MAX_INPUTS + SPARE_COLUMNS else min(width - 1, MAX_INPUTS))


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put the file's name in front of whatever is wrong with it."""
    try:
        yield
    except InputError as error:
        error.args = (clean(f"{name}: {error}"),)
        raise
    except MemoryError:
        raise InputError(clean(f"{name}: too large for the memory that is free")) from None
