"""Tables of any shape and dialect, and files of any bytes."""

import contextlib
import csv
import io
import json

import numpy as np
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.problem import Problem, Setup, Source
from perceptron_tui.model.data.table import make_dataset, match_dataset, match_inputs, parse_table
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.settings import Settings

numbers = st.integers(-9999, 9999).map(lambda n: n / 100) | st.integers(-5, 5) | st.floats(-1e30, 1e30)
CELLS = [
    "0",
    "1",
    "1",
    "2",
    "-1",
    "1.5",
    "1,5",
    "1,234",
    "1.234",
    "1e999",
    "nan",
    "",
    " ",
    "?",
    "-",
    "a",
    "A",
    "b",
    "b",
]
CELLS += [
    "label",
    "id",
    "Total",
    "#",
    "%",
    '"',
    '"a,b"',
    "'",
    "é",
    "\0",
    "\x1b[1m",
    "1:2",
    "3:4",
    "(1)",
    "5%",
    "{",
    "\\",
]
STARTS = ["", "", "", "sep=;\n", "Title\n", "# a b\n", "@relation r\n@attribute a real\n@attribute b {a,b}\n@data\n"]


@st.composite
def points(draw):
    width = draw(st.integers(1, 4))
    x = draw(st.lists(st.lists(numbers, min_size=width, max_size=width), min_size=2, max_size=12))
    return x, [0, 1, *(draw(st.integers(0, 1)) for _ in x[2:])]


@given(
    points=points(),
    separator=st.sampled_from(",;\t| "),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    end=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    classes=st.sampled_from([("0", "1"), ("-1", "1"), ("no", "sí"), ("big cat", "small, old dog")]),
    mark=st.sampled_from(".,"),
    header=st.booleans(),
    title=st.sampled_from(["", "Results\n\n", "# from the lab, 2024\n"]),
)
def test_any_dialect_gives_back_what_was_written(
    points, separator, quoting, end, encoding, classes, mark, header, title
):
    x, y = points
    if separator != "," and mark == "," and not header:  # with one comma in every line, that may be the separator
        assume("," not in classes[1] and (separator != " " or len(x[0]) > 1))
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=end)
    if header:
        writer.writerow([*"abcd"[: len(x[0])], "kind"])
    for row, label in zip(x, y, strict=True):
        # Four decimals, since 1,234 is ambiguous.
        cells = [f"{value:.4f}" if len(repr(value).partition(".")[2]) == 3 else repr(value) for value in row]
        writer.writerow([*(cell.replace(".", mark) for cell in cells), classes[label]])
    told = Choices(encoding="" if encoding.startswith("utf") else encoding)  # one letter cannot show a code page
    data = make_dataset(parse_table((title + text.getvalue()).encode(encoding), "f", choices=told), told)
    assert (data.x.tolist(), data.y.tolist(), data.classes) == (x, y, classes)


@pytest.mark.parametrize(
    ("text", "x", "classes"),
    [("0,5|no\n1,25|yes\n", [[0.5], [1.25]], ("no", "yes")), ("5,a|b\n6,a|c\n", [[5], [6]], ("a|b", "a|c"))],
)
def test_one_comma_and_one_pipe_in_each_line(text, x, classes):
    data = make_dataset(parse_table(text.encode(), "f"), Choices())
    assert (data.x.tolist(), data.classes) == (x, classes)


@st.composite
def files(draw):
    width = draw(st.integers(1, 4))
    pools = [st.sampled_from(draw(st.lists(st.sampled_from(CELLS), min_size=1, max_size=4))) for _ in range(width)]
    row = st.tuples(*pools) | st.tuples(*pools) | st.lists(st.sampled_from(CELLS), max_size=5)
    separator = draw(st.sampled_from(",,;\t "))
    lines = [separator.join(cells) for cells in draw(st.lists(row, max_size=10))]
    return (draw(st.sampled_from(STARTS)) + "\n".join(lines)).encode()


option = st.sampled_from(["", "", "", "", "", "", "", "1", "2", "a", "1,2"])


@given(files() | files() | st.binary(), files(), st.just(Choices()) | st.builds(Choices, *[option] * 5))
@example(b"0,a,0,0\n0,a,0,nan\n0,0,0,0", b"", Choices())
def test_any_file_gives_a_sound_data_set_or_one_clear_line(content, other, choices):
    try:
        table = parse_table(content, "f")
        assert len(table.preview(99)) == len(table)
        data = make_dataset(table, choices)
    except InputError as error:
        assert str(error).startswith("f: ") and str(error).isprintable()
        return
    again = make_dataset(parse_table(content, "f", decided=json.loads(json.dumps(data.decisions))), choices)
    assert (again.x.tobytes(), again.y.tobytes(), again.note) == (data.x.tobytes(), data.y.tobytes(), data.note)
    assert data.x.shape == (len(data.y), len(data.inputs))
    assert np.isnan(data.x).sum() <= data.filled
    assert np.isfinite(Problem.of(Setup(Source("f"), data), Settings()).x).all()
    assert sorted(set(data.y.tolist())) == list(range(len(data.classes))) and len(set(data.classes)) >= 2
    assert all(text and text.isprintable() for text in (data.note, *data.inputs, *data.classes))
    assert json.loads(json.dumps(data.schema)) == data.schema
    again = match_dataset(table, data)
    assert np.array_equal(again.x, data.x, equal_nan=True)
    assert again.y.tolist() == data.y.tolist()
    for match in (match_dataset, match_inputs):
        with contextlib.suppress(InputError):
            match(parse_table(other, "g"), data)
