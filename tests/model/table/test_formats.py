import datetime
import io

import openpyxl
import pytest

from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.table import delimited, make_dataset, parse_table
from perceptron_tui.model.errors import InputError

X = [[1.5, 2], [-3, 4.25], [5, 1200]]
CLEAN = "a,b,kind\n1.5,2,no\n-3,4.25,yes\n5,1200,no\n"
BODY = CLEAN.partition("\n")[2]


def load(content):
    return make_dataset(parse_table(content if isinstance(content, bytes) else content.encode(), "f"), Choices())


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", "   ", ", ", " ; ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", ",\n", "\n\n", "\n  \n", "\n,,\n", "\n# so\n")),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", " ").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1\u00a0200,00"),
        CLEAN.replace("1200", '"1,200"'),
        CLEAN.replace("1200", '"$1,200.00"').replace("-3", "(3)").replace("1.5", "150%"),
        CLEAN.replace("1200", "1.2E+3").replace("-3", "−3"),
        CLEAN.replace(",", "\t").replace("4.25", "\t4.25"),
        '"a", "b", "kind"\n"1.5", "2", "no"\n"-3", "4.25", "yes"\n"5", "1200", "no"\n',
        "sep=;\n" + CLEAN.replace(",", ";"),
        "My survey, 2024\n\n" + CLEAN,
        "My survey,,\nRows,3,\n,,\n" + CLEAN,
        "2024\n" + CLEAN,
        "My data set\n" + CLEAN.replace(",", " "),
        "Sizes,,Result\n" + CLEAN,
        "a,b,kind\n(cm),kg,\n" + BODY,
        "# a,b,kind\n" + BODY,
        "#a,b,kind\n" + BODY,
        "a,b,kind,\n" + BODY,
        "```csv\n" + CLEAN + "```\n",
        CLEAN + "Total,1206.25,\n",
        ",a,b,kind\n0,1.5,2,no\n1,-3,4.25,yes\n2,5,1200,no\n",
        '"a" "b" "kind"\n"1" 1.5 2 "no"\n"2" -3 4.25 "yes"\n"3" 5 1200 "no"\n',
        "% note\n@RELATION r\n@attribute 'a' real\n@ATTRIBUTE b numeric\n@attribute kind {no,yes}\n@data\n% so\n"
        + BODY.replace("yes", " 'yes'"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(text):
    data = load(text)
    assert (data.inputs, data.label, data.classes) == (("a", "b"), "kind", ("no", "yes"))
    assert (data.x.tolist(), data.y.tolist(), data.skipped) == (X, [0, 1, 0], 0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_encodings(encoding):
    data = load("Größe;°C;kind\n1;2;café\n3;4;thé\n".encode(encoding))
    assert (data.inputs, data.classes) == (("Größe", "°C"), ("café", "thé"))


def test_the_encoding_is_stated_and_can_be_given():
    content = "Größe;°C;kind\n1;2;café\n3;4;thé\n".encode("cp1252")
    table = parse_table(content, "f", choices=Choices(encoding="cp1252"))
    assert (table.names[0], table.read_as) == ("Größe", ("semicolon-separated", "header", "cp1252"))
    assert len(parse_table(content, "f").read_as) == 3


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("10,-1\n11,1\n", ("x1", "x2"), 2),
        ("1,2,cat\n3,4,dog\n", ("x1", "x2", "x3"), 2),
        ("?,?,cat\n1,2,dog\n3,4,cat\n", ("x1", "x2", "x3"), 3),
        ("0.5 0.25\t1\n0.1 0.7\t-1\n", ("x1", "x2", "x3"), 2),
        ("1\t2\tClass 1\n3\t4\tClass 2\n", ("x1", "x2", "x3"), 2),
        ("red,big,no\nred,small,yes\nblue,big,no\n", ("x1", "x2", "x3"), 3),
        ("colour,size,eat\nred,big,no\nred,small,yes\n", ("colour", "size", "eat"), 2),
        ("0,1,class\n1.5,2,a\n3,4,b\n", ("0", "1", "class"), 2),
        ("0,1,2\n" + "1.5,2,0\n3,4,1\n" * 4, ("0", "1", "2"), 8),
        ("Na,Mg,type\n1,2,1\n3,4,2\n", ("Na", "Mg", "type"), 2),
        ("a,a,,\x1b[31mb\x07\n1,2,3,4\n", ("a", "a_2", "x3", "b"), 1),
        ("#,a,b\n1,2,3\n", ("#", "a", "b"), 1),
        ("Report 2024\nx y\n1 0\n2 1\n", ("x", "y"), 2),
        ("2024-01-01 10:00,1,0\n2024-01-01 10:01,2,1\n", ("x1", "x2", "x3"), 2),
        ("fish,1,\ndog,1,2\ncat,2,3\n", ("x1", "x2", "x3"), 3),
        ("% fat,b\n1,0\n", ("% fat", "b"), 1),
        ("petal length\n1.5\n", ("petal length",), 1),
        ("7", ("x1",), 1),
    ],
)
def test_header_or_none(text, names, rows):
    table = parse_table(text.encode(), "f")
    assert (table.names, len(table)) == (names, rows)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "f: the file is empty"),
        ("a,b\n", "f: there are no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        (b"PK\x03\x04 and no more", "a spreadsheet that can be read"),
        ('[{"a": 1}, 2', "JSON"),
        ("a,b,c\n1,2,0\n\n3,1\n5,6,1\n", "f: line 4 has 2 cells where other lines have 3"),
        ("1,2\n3,4,1\n5,6,0\n", "line 1 has 2 cells"),
        ("a,b,c\n1,5,2,5,0\n3,5,4,5,1\n", "line 1 has 3 cells where other lines have 5"),
        ('a,b,c\n1,2,0\n3,4,"x\n5,6,1\n', "line 3 opens a quote"),
        ('a,n,c\n1,"two\nlines",0\nten,x,1\n3,x,1\n', r"f: line 4, column 1 \(a\): 'ten' is not a number"),
        ("one,2,0\n3,4,1\n5,6,0\n", "line 1, column 1"),
        ("a,c\none,no\n3,yes\n5,no\n", "line 2, column 1"),
        ("a;c\n1,234;0\n5;1\n", "line 2, .* decimal mark or a thousands separator"),
        ("(1, 2), 0\n(3, 4), 1\n", "in brackets"),
        ("1 1:2\n0 1:x\n", "line 2: '1:x' is not a LIBSVM pair"),
        ("1 1:2\n0 1:2 1:3\n", "line 2 gives index 1 twice"),
        ("1 1:2\n0 999999999999:1\n", "inputs are over the limit of 5,000"),
        ("1," * 6000 + "0\n", "6,000 inputs are over the limit"),
        ("@relation r\n@data\n1,2\n", "needs @attribute"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_faults_are_named(content, message):
    with pytest.raises(InputError, match=message):
        load(content)


def test_too_many_rows_are_refused_before_they_are_split():
    with pytest.raises(InputError, match="10,000,001 rows are over the limit"):
        parse_table(b"1,0\n" * 10_000_001, "f")


def test_rows_and_line_numbers_survive_the_edges_of_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK", 1)
    notes = ['"a\nb"' if 1000 < row < 2000 else "c" for row in range(3000)]
    table = parse_table("".join(f"{row},{note}\n" for row, note in enumerate(notes)).encode(), "f")
    assert [row[0] for row in table.preview(5000)] == [str(row) for row in range(3000)]
    assert table.lines[-1] == 3999


def test_libsvm():
    data = load("# made up\n+1 1:0.5 3:-2 # so\n\n-1 qid:4 2:1e1\n-1\n")
    assert (data.inputs, data.classes) == (("x1", "x2", "x3"), ("-1", "1"))
    assert (data.x.tolist(), data.y.tolist()) == ([[0.5, 0, -2], [0, 10, 0], [0, 0, 0]], [1, 0, 0])


def test_arff_values_that_look_like_numbers_stay_values():
    data = load("@relation r\n@attribute doors {2,4,more}\n@attribute c {a,b}\n@data\n2,a\n4,b\nmore,a\n2,b\n?,a\n")
    assert (data.inputs, data.skipped) == (("doors=2", "doors=4", "doors=more", "doors=(missing)"), 0)


def test_a_workbook_gives_its_largest_sheet_and_names_its_rows():
    def saved(first):
        book = openpyxl.Workbook()
        book.active.append(["Notes"])
        sheet = book.create_sheet("Data")
        day = datetime.date(2024, 1, 2)
        for row in (
            [],
            [],
            [None, "a", "on", "ok"],
            [None, first, day, True],
            [None, 2, day, False],
            [None, 3, day, True],
        ):
            sheet.append(row)
        book.save(content := io.BytesIO())
        return content.getvalue()

    data = load(saved(1.234))
    assert (data.x.tolist(), data.classes) == ([[1.234], [2], [3]], ("False", "True"))
    assert "sheets other than Data" in data.note
    with pytest.raises(InputError, match="line 4"):
        load(saved("one"))
