"""A student's table and a worked one, and how far they agree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from perceptron_tui.model.analysis.trace import Row, Tracer
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.homework.answer_sheet import Rows
from perceptron_tui.model.learning.trainer import Limits
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.written import Written, tolerances

Values = tuple[float, ...]


class Table:
    """It is worked out only as far as it is read."""

    def __init__(self, rows: Iterator[Row]) -> None:
        self._coming = rows
        self._rows = list[Row]()

    @classmethod
    def of(cls, run: Run, limits: Limits, every_point: bool = False) -> "Table":
        return cls(Tracer(run, every_point).ahead(limits))

    def row(self, place: int) -> Row | None:
        try:
            while len(self._rows) <= place:
                self._rows.append(next(self._coming))
        except (StopIteration, InputError):  # it has ended, or overflowed
            return None
        return self._rows[place]


@dataclass(frozen=True)
class Answer:
    values: list[Values]
    tolerances: list[Values]

    @classmethod
    def of(cls, rows: Rows, width: int, bias_places: Sequence[int]) -> "Answer":
        """Biases that are left out are 0."""
        whole = [row.copy() for row in rows]
        for row in whole:
            if len(row) < width:
                for place in bias_places:
                    row.insert(place, Written(0.0))
        limits = tolerances([number for row in whole for number in row])
        values = [tuple(number.value for number in row) for row in whole]
        return cls(values, [tuple(limits[start : start + width]) for start in range(0, len(limits), width)])

    def __len__(self) -> int:
        return len(self.values)

    def without_first(self) -> "Answer":
        return Answer(self.values[1:], self.tolerances[1:])

    def negated(self) -> "Answer":
        return Answer([tuple(-value for value in row) for row in self.values], self.tolerances)

    def with_first_column_last(self) -> "Answer":
        values = [(*row[1:], row[0]) for row in self.values]
        return Answer(values, [(*row[1:], row[0]) for row in self.tolerances])

    def fits(self, place: int, truth: Values) -> bool:
        if place >= len(self):
            return False
        limits = zip(self.values[place], truth, self.tolerances[place], strict=True)
        return all(abs(value - true) <= limit + 1e-12 for value, true, limit in limits)

    def agreeing(self, table: Table) -> int:
        """How many rows agree, from the first."""
        count = 0
        while count < len(self) and (row := table.row(count)) and self.fits(count, row.values):
            count += 1
        return count

    def is_all_of(self, table: Table) -> bool:
        return self.agreeing(table) == len(self) and not table.row(len(self))
