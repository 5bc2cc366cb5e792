"""From a file's bytes to its table, whatever the format. The content decides, never the file's name."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.table import binary, old_releases
from perceptron_tui.model.data.table.arff import is_arff, parse_arff
from perceptron_tui.model.data.table.cells import clean
from perceptron_tui.model.data.table.libsvm import is_libsvm, parse_libsvm, refuse_several_labels
from perceptron_tui.model.data.table.records import is_json, parse_json
from perceptron_tui.model.data.table.separated import parse_separated
from perceptron_tui.model.data.table.table import Decisions, Table, naming
from perceptron_tui.model.data.table.typeset import as_separated
from perceptron_tui.model.data.table.workbook import is_workbook, read_sheet
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.progress import Progress, part_of, unwatched

ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp874", "cp932", "gb18030"),
)
"""Unicode, and the code pages in which Excel saves text on Windows.

Big5 and Korean are left out, since chardet takes Western words such as año and °C for them.
"""
_MARKUP = re.compile(rb"\s*<[?!a-zA-Z][^\n]*>\s*[<\n]")
_READERS: dict[str, Callable[[bytes, str, Progress], Table]] = {
    "arff": parse_arff,
    "arff of 0.1.0": old_releases.parse_arff,
    "libsvm": parse_libsvm,
    "json": lambda text, name, progress: parse_json(text, name),
}


def parse_table(
    content: bytes,
    name: str,
    progress: Progress = unwatched,
    choices: Choices | None = None,
    decided: Mapping[str, Any] | None = None,
) -> Table:
    """`decided` is what an earlier reading of the same file recorded."""
    name = clean(name)
    decisions = old_releases.decisions_from(decided or {})
    with naming(name):
        return replace(_parse(bytes(content), name, choices or Choices(), decisions, progress), decisions=decisions)


def _parse(content: bytes, name: str, choices: Choices, decisions: Decisions, progress: Progress) -> Table:
    if binary.is_zipped_table(content):
        content = binary.only_member(content)
    if (table := binary.parse(content, name, decisions)) is not None:
        return table
    if is_workbook(content):
        return _parse_workbook(content, name, choices, decisions, progress)
    text, encoding = as_utf8(content, choices, decisions)
    table = _parse_text(text, name, choices, decisions, progress)
    if not encoding:
        return table
    is_sure = choices.encoding or encoding.lower().startswith("utf")
    return replace(table, read_as=(*table.read_as, encoding), code_page="" if is_sure else encoding)


def _parse_workbook(content: bytes, name: str, choices: Choices, decisions: Decisions, progress: Progress) -> Table:
    text, passed, sheets = read_sheet(content, choices.sheet, decisions, part_of(progress, 0, 0.8))
    as_csv = replace(choices, separator=",", comments=choices.comments or decisions.settle("comments", lambda: "keep"))
    table = parse_separated(text, name, as_csv, decisions, part_of(progress, 0.8, 1))
    read_as = "a spreadsheet", *table.read_as[1:]
    return replace(table, decimal=".", passed=passed + table.passed, read_as=read_as, sheets=sheets)


def _parse_text(text: bytes, name: str, choices: Choices, decisions: Decisions, progress: Progress) -> Table:
    kind = decisions.settle("format", _guess_format, text, choices)
    if kind in _READERS:
        return _READERS[kind](text, name, progress)
    if kind == "typeset" and (typeset := as_separated(text)):
        as_csv = replace(choices, separator=",", comments="keep")
        table = parse_separated(typeset[1], name, as_csv, decisions, progress)
        return replace(table, read_as=(typeset[0], *table.read_as[1:]))
    return parse_separated(text, name, choices, decisions, progress)


def _guess_format(text: bytes, choices: Choices) -> str:
    if is_arff(text):
        return "arff"
    if choices.separator:
        return "separated"
    refuse_several_labels(text)
    if is_libsvm(text):
        return "libsvm"
    if is_json(text):
        return "json"
    if _MARKUP.match(text[:1000]):
        raise InputError("holds markup, not a table; save it as CSV")
    return "typeset" if as_separated(text) else "separated"


def as_utf8(content: bytes, choices: Choices, decisions: Decisions) -> tuple[bytes, str]:
    """The text in UTF-8 with plain line ends; and its encoding, unless it is ASCII, which needs no decoding."""
    encoding = choices.encoding
    if not encoding and (not content.isascii() or content.count(b"\0", 0, 100) > 3):
        encoding = decisions.settle("encoding", _guess_encoding, content)
        if not encoding:
            raise InputError("not a text file, nor of any other format that is read")
    if encoding:
        content = content.decode(encoding, errors="replace").removeprefix("\ufeff").encode()
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return content, encoding


def _guess_encoding(content: bytes) -> str:
    import chardet

    return chardet.detect(content, max_bytes=len(content), include_encodings=ENCODINGS)["encoding"] or ""
