"""Weka's ARFF, by its specification: declared attributes, then rows that are dense or sparse."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from perceptron_tui.model.data.table.arrays import Cells, Indices, from_texts
from perceptron_tui.model.data.table.cells import clean, shortened
from perceptron_tui.model.data.table.delimited import Dialect, Row, count_lines, read_columns
from perceptron_tui.model.data.table.table import Table, check_shape, name_columns
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.progress import Progress

_START = re.compile(rb"(?:\s*+%[^\n]*+)*+\s*+@(relation|attribute)\s", re.IGNORECASE)
_DATA = re.compile(rb"^[ \t]*@data\b.*\n?", re.IGNORECASE | re.MULTILINE)
_TOKEN = re.compile(r"""'((?:\\.|[^'\\])*+)'|"((?:\\.|[^"\\])*+)"|([{},]|[^\s,{}%]+)|%.*""")
_ESCAPES = {"n": " ", "t": " ", "r": " "}
OPEN, CLOSE, COMMA = "\0{", "\0}", "\0,"
"""As tokens, told apart from the same characters in quotes."""


@dataclass(frozen=True)
class Attribute:
    name: str
    values: tuple[str, ...]
    """Those declared, if it is nominal."""

    @property
    def left_out_means(self) -> str:
        """In a sparse row."""
        return self.values[0] if self.values else "0"


def is_arff(text: bytes) -> bool:
    return bool(_START.match(text))


def parse_arff(text: bytes, name: str, progress: Progress) -> Table:
    data = _DATA.search(text)
    attributes = list(_attributes(text[: data.start()].decode())) if data else []
    if not data or not attributes:
        raise InputError("an ARFF file needs @attribute lines and then @data")
    width = len(attributes)
    body = text[data.end() :]
    check_shape(count_lines(body), width)
    if not re.search(rb"""['"{%\t ]""", body):  # plain CSV, which is read many times faster
        columns, lines = read_columns(text, Dialect(",", comments=False), data.end(), width, width, progress)
    else:
        columns, lines = _columns(body.decode(), attributes, count_lines(text[: data.end()]) + 1, progress)
    header = tuple(attribute.name for attribute in attributes)
    declared = {index: attribute.values for index, attribute in enumerate(attributes) if attribute.values}
    names = name_columns(header, width)
    return Table(name, names, tuple(columns), lines, header, ".", declared=declared, read_as=("ARFF",))


def _tokens(line: str) -> list[str]:
    tokens = []
    for found in _TOKEN.finditer(line):
        if found[3]:
            tokens.append({"{": OPEN, "}": CLOSE, ",": COMMA}.get(found[3], found[3]))
        elif found.lastindex:
            tokens.append(re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), found[found.lastindex]))
    return tokens


def _attributes(header: str) -> Iterator[Attribute]:
    tokens = [token for line in header.split("\n") for token in _tokens(line)]
    for at, token in enumerate(tokens[:-2]):
        if token.lower() != "@attribute":
            continue
        name, kind = tokens[at + 1], tokens[at + 2]
        if kind.lower() == "relational":
            raise InputError(f"the attribute {shortened(name)} is relational, and such a file is no table")
        if kind == OPEN and CLOSE not in tokens[at:]:
            raise InputError(f"the values of the attribute {shortened(name)} have no closing }}")
        listed = tokens[at + 3 : tokens.index(CLOSE, at)] if kind == OPEN else []
        yield Attribute(name, tuple(clean(value) for value in listed if value != COMMA))


def _columns(
    body: str, attributes: list[Attribute], first_line: int, progress: Progress
) -> tuple[list[Cells], Indices]:
    rows = []
    lines = []
    texts = body.split("\n")
    for number, line in enumerate(texts, first_line):
        if number % 1000 == 0:
            progress(min(number / len(texts), 1))
        tokens = _tokens(line)
        if not tokens:
            continue
        if len(tokens) > 3 and tokens[-3] == OPEN and tokens[-1] == CLOSE:  # the row's weight, which is not used
            tokens = tokens[:-4] if tokens[-4] == COMMA else tokens[:-3]
        cells = _sparse(tokens, attributes, number) if tokens[0] == OPEN else _dense(tokens)
        if len(cells) != len(attributes):
            raise Row(cells, number, 0, 0).misfit(len(attributes))
        rows.append(cells)
        lines.append(number)
    return [from_texts([row[index] for row in rows]) for index in range(len(attributes))], np.array(lines, np.int32)


def _dense(tokens: list[str]) -> list[str]:
    """Commas or spaces separate the cells, and two commas in a row leave one out."""
    cells, before = [], COMMA
    for token in tokens:
        if token != COMMA:
            cells.append(token)
        elif before == COMMA:
            cells.append("?")
        before = token
    return cells


def _sparse(tokens: list[str], attributes: list[Attribute], line: int) -> list[str]:
    cells = [attribute.left_out_means for attribute in attributes]
    parts = [token for token in tokens[1:-1] if token != COMMA]
    places = parts[::2]
    in_range = all(re.fullmatch("[0-9]{1,9}", place) and int(place) < len(cells) for place in places)
    if tokens[-1] != CLOSE or len(parts) % 2 or not in_range:
        raise InputError(f"line {line} is not a sparse row such as {{0 1.5, 3 yes}}, with places below {len(cells)}")
    for place, value in zip(places, parts[1::2], strict=True):
        cells[int(place)] = value
    return cells
