"""Weka's ARFF: declared attributes, then rows of comma-separated cells."""

import re

from perceptron_tui.model.data.table.delimited import Dialect, read_columns, squeeze
from perceptron_tui.model.data.table.table import Table, name_columns
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.progress import Progress

_START = re.compile(rb"(?:\s*+%[^\n]*+)*+\s*+@(relation|attribute)\s", re.IGNORECASE)
_DATA = re.compile(rb"^[ \t]*@data\b.*\n?", re.IGNORECASE | re.MULTILINE)
_ATTRIBUTE = re.compile(
    r"""^[ \t]*@attribute\s+(?:'((?:\\.|[^'\\\n])*)'|"([^"\n]*)"|([^\s{]+))[ \t]*(.*)""", re.IGNORECASE | re.MULTILINE
)
_FIRST_ROW = re.compile(rb"(?:\s*+%[^\n]*+)*+\s*+([^\n]*)")


def is_arff(text: bytes) -> bool:
    return bool(_START.match(text))


def parse_arff(text: bytes, name: str, progress: Progress) -> Table:
    data = _DATA.search(text)
    attributes = _ATTRIBUTE.findall(text[: data.start()].decode()) if data else []
    if not data or not attributes:
        raise InputError("an ARFF file needs @attribute lines and then @data")
    header = tuple("".join(attribute[:3]).replace("\\", "") for attribute in attributes)
    nominal = frozenset(index for index, (*_, kind) in enumerate(attributes) if re.match(r"\{[^}]*[a-zA-Z]", kind))
    start = data.end()
    first = found[1] if (found := _FIRST_ROW.match(text, start)) else b""
    if first.startswith(b"{"):
        raise InputError("sparse ARFF is not read; save it as plain ARFF, LIBSVM or CSV")
    separator = "," if b"," in first or len(header) == 1 else " "
    if separator == " ":
        text = text[:start] + squeeze(text[start:])
    quote = re.compile(rb"""(?:^|[,\s])(['"])""").search(re.sub(rb"(?m)^%.*", b"", text[start : start + (1 << 20)]))
    dialect = Dialect(separator, quote[1].decode() if quote else "'", "\\")
    columns, lines = read_columns(text, dialect, start, len(header), len(header), progress)
    return Table(name, name_columns(header, len(header)), tuple(columns), lines, header, ".", nominal=nominal)
