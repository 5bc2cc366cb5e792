"""The migration for an autosave of release 0.1.0 or 0.2.0, which holds only a file's path and records no decisions.

It must arrive at the rows that its release read. So this module has those releases' guesses, where they differ from
today's. Whoever changes a guess adds the old answer here, and changes nothing that is here already.
"""

import re
from collections.abc import Callable, Mapping, Sequence, Set
from typing import Any

from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.table.arff import is_arff
from perceptron_tui.model.data.table.cells import LABEL_NAMES, fold_name, shortened
from perceptron_tui.model.data.table.columns import FEW, Column
from perceptron_tui.model.data.table.delimited import Dialect, Row, read_columns, squeeze
from perceptron_tui.model.data.table.heading import Heading, Sample, find_heading, guessed_heading
from perceptron_tui.model.data.table.label import label_question
from perceptron_tui.model.data.table.libsvm import is_libsvm
from perceptron_tui.model.data.table.records import is_json
from perceptron_tui.model.data.table.roles import is_named_id, never_repeats, why_unused
from perceptron_tui.model.data.table.separators import (
    NO_SEPARATOR,
    best_separator,
    could_be_header,
    evenness,
    separator_scores,
    split_rows,
)
from perceptron_tui.model.data.table.table import Decisions, Table, name_columns
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.progress import Progress

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp932", "gb18030")
_DATA = re.compile(rb"^[ \t]*@data\b.*\n?", re.IGNORECASE | re.MULTILINE)
_ATTRIBUTE = re.compile(
    r"""^[ \t]*@attribute\s+(?:'((?:\\.|[^'\\\n])*)'|"([^"\n]*)"|([^\s{]+))[ \t]*(.*)""", re.IGNORECASE | re.MULTILINE
)
_FIRST_ROW = re.compile(rb"(?:\s*+%[^\n]*+)*+\s*+([^\n]*)")


def decisions_from(recorded: Mapping[str, Any]) -> Decisions:
    release = recorded.get("release")
    if release not in ("0.1.0", "0.2.0"):
        return Decisions(dict(recorded))
    decisions = _of_0_2(recorded)
    return _of_0_1(decisions) if release == "0.1.0" else decisions


def _of_0_2(recorded: Mapping[str, Any]) -> Decisions:
    unknown_then = ("stray quotes", "index columns", "cell arrays", "test arrays", "split columns", "rival labels")
    preset: dict[str, Any] = {name: [] for name in unknown_then}
    preset |= {"heading of a data frame": None, "gaps fall on one class": False}
    guesses: dict[str, Callable[..., Any]] = {
        "encoding": guess_any_encoding,
        "separator": lambda text: best_separator(text, separator_scores(text, _score)),
        "column N is categories": lambda: False,
        "column N differs by case": lambda by_key, counts: [],
    }
    return Decisions({**preset, **recorded}, guesses)


def _of_0_1(later: Decisions) -> Decisions:
    never = dict.fromkeys(("rows are quoted", "has single quotes", "is transposed", "numbers its rows"), False)
    always = {"comments": "skip", "spellings": "merge", "missing": "skip"}
    guesses: dict[str, Callable[..., Any]] = {
        "encoding": guess_encoding,
        "format": guess_format,
        "separator": guess_separator,
        "heading": guess_heading,
        "label": guess_label,
    }
    return Decisions({**never, **always, **later.made}, {**later.older_guesses, **guesses})


# The guesses of 0.2.0


def guess_any_encoding(content: bytes) -> str:
    import chardet

    return chardet.detect(content, max_bytes=len(content))["encoding"] or ""


def _score(head: bytes, separator: str) -> float:
    rows, width = split_rows(head, separator)
    return evenness(rows, width) + 0.6 * could_be_header(rows[0], width) if width >= 2 else 0


# The guesses of 0.1.0


def guess_encoding(content: bytes) -> str:
    import chardet

    return chardet.detect(content, max_bytes=len(content), include_encodings=ENCODINGS)["encoding"] or ""


def guess_format(text: bytes, choices: Choices) -> str:
    kinds = {"arff of 0.1.0": is_arff, "libsvm": is_libsvm, "json": is_json}
    return next((kind for kind, is_one in kinds.items() if is_one(text)), "separated")


def guess_separator(text: bytes) -> str:
    scores = separator_scores(text, _score)
    return max(scores, key=scores.__getitem__, default=NO_SEPARATOR)


class _Sample(Sample):
    def is_numbered_as_by_pandas(self, row: Row) -> bool:
        return False

    def ends_in_a_class(self, row: Row) -> bool:
        return False


def guess_heading(text: bytes, dialect: Dialect, rows: Sequence[Row], width: int, choices: Choices) -> Heading:
    if choices.header:
        return find_heading(text, dialect, rows, width, choices)
    return guessed_heading(text, dialect, rows, _Sample(rows, width))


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


def guess_label(table: Table, offered: Sequence[int], inputs: Set[int], read: Callable[[int], Column]) -> int:
    """The label among the offered columns. One that the user lists as an input is the last resort."""
    offered = [index for index in offered if not is_named_id(table, index)]
    columns = [index for index in offered if index not in inputs] or offered
    named = [index for index in offered if fold_name(table.names[index]) in LABEL_NAMES]
    named = [index for index in named if index not in inputs] or named
    if len(named) == 1:
        return named[0]
    if named:
        raise label_question(table, "several columns are named as the label", named)
    if not columns:
        raise InputError("no column can be the label; name one with --label")
    last = read(columns[-1])
    unused = why_unused(last)
    count = 0 if unused else last.count_values(FEW)
    if 2 <= count <= FEW and not never_repeats(last):
        return last.index
    few = [index for index in columns if 2 <= read(index).count_values(FEW) <= FEW and not why_unused(read(index))]
    repeating = [index for index in few if not never_repeats(read(index))]
    if last.index in few:
        whole_numbers = not last.is_text and all("." not in value for value in last.values[0])
        if whole_numbers or len(repeating) != 1:
            return last.index
        raise label_question(
            table, f"no value repeats in the last column, {shortened(last.name)}", [*repeating, last.index]
        )
    if len(few) == 1 and (count != 1 or read(few[0]).count_values(FEW) < len(table)):
        return few[0]
    if count == 1 and not repeating:
        return last.index
    cause = {0: "is empty or an id", 1: "has only one class"}.get(count, f"has over {FEW} values")
    raise label_question(table, f"the last column, {shortened(last.name)}, {cause}", few or columns)
