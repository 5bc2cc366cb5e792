"""From a file's bytes to its table, whatever the format. The content decides, never the file's name."""

import re
from dataclasses import replace

from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.table import binary, edition_1
from perceptron_tui.model.data.table.arff import is_arff, parse_arff
from perceptron_tui.model.data.table.cells import clean
from perceptron_tui.model.data.table.libsvm import is_libsvm, parse_libsvm, refuse_several_labels
from perceptron_tui.model.data.table.records import is_json, parse_json
from perceptron_tui.model.data.table.separated import parse_separated
from perceptron_tui.model.data.table.table import Table, naming
from perceptron_tui.model.data.table.typeset import as_separated
from perceptron_tui.model.data.table.workbook import is_workbook, sheet_as_csv
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.progress import Progress, part_of, unwatched

_MARKUP = re.compile(rb"\s*<[?!a-zA-Z][^\n]*>\s*[<\n]")


def parse_table(content: bytes, name: str, progress: Progress = unwatched, choices: Choices | None = None) -> Table:
    name = clean(name)
    choices = choices or Choices()
    with naming(name):
        return replace(_parse(bytes(content), name, choices, progress), edition=choices.edition)


def _parse(content: bytes, name: str, choices: Choices, progress: Progress) -> Table:
    if binary.is_zipped_table(content):
        content = binary.only_member(content)
    if (table := binary.parse(content, name)) is not None:
        return table
    if is_workbook(content):
        return _parse_workbook(content, name, choices, progress)
    text, encoding = as_utf8(content, choices)
    table = _parse_text(text, name, choices, progress)
    return replace(table, read_as=(*table.read_as, encoding)) if encoding else table


def _parse_workbook(content: bytes, name: str, choices: Choices, progress: Progress) -> Table:
    text, passed = sheet_as_csv(content, part_of(progress, 0, 0.8))
    comments = choices.comments or ("skip" if choices.edition == 1 else "keep")
    table = parse_separated(text, name, replace(choices, separator=",", comments=comments), part_of(progress, 0.8, 1))
    return replace(table, decimal=".", passed=passed + table.passed, read_as=("a spreadsheet", *table.read_as[1:]))


def _parse_text(text: bytes, name: str, choices: Choices, progress: Progress) -> Table:
    if is_arff(text):
        return (edition_1.parse_arff if choices.edition == 1 else parse_arff)(text, name, progress)
    if choices.separator:
        return parse_separated(text, name, choices, progress)
    if choices.edition > 1:
        refuse_several_labels(text)
    if is_libsvm(text):
        return parse_libsvm(text, name, progress)
    if is_json(text):
        return parse_json(text, name)
    if _MARKUP.match(text[:1000]):
        raise InputError("holds markup, not a table; save it as CSV")
    if choices.edition > 1 and (typeset := as_separated(text)):
        kind, rows = typeset
        table = parse_separated(rows, name, replace(choices, separator=",", comments="keep"), progress)
        return replace(table, read_as=(kind, *table.read_as[1:]))
    return parse_separated(text, name, choices, progress)


def as_utf8(content: bytes, choices: Choices) -> tuple[bytes, str]:
    """The text in UTF-8 with plain line ends; and its encoding, unless it is ASCII, which needs no decoding."""
    encoding = choices.encoding
    if not encoding and (not content.isascii() or content.count(b"\0", 0, 100) > 3):
        import chardet

        among = edition_1.ENCODINGS if choices.edition == 1 else None
        encoding = chardet.detect(content, max_bytes=len(content), include_encodings=among)["encoding"] or ""
        if not encoding:
            raise InputError("not a text file, nor of any other format that is read")
    if encoding:
        content = content.decode(encoding, errors="replace").removeprefix("\ufeff").encode()
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return content, encoding
