"""`check` and `exercise`."""

import contextlib
import json
import shlex
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_tui.app import main
from perceptron_tui.model import InputError
from perceptron_tui.model.homework.answer_sheet import read_answer

DATA = "'(3,3):+1 (4,3):+1 (1,1):-1'"
KEY = [(3, 3, 1), (2, 2, 0), (1, 1, -1), (0, 0, -2), (3, 3, -1), (2, 2, -2), (1, 1, -3)]


def written(rows, form="{},{},{}"):
    return "".join(form.format(*row) + "\n" for row in rows)


@pytest.fixture
def check(capfd):
    def marked(text, options="--textbook", data=DATA, encoding="utf-8"):
        Path("answer").write_bytes(text.encode(encoding) if isinstance(text, str) else text)
        line = shlex.split(f"check {data} answer {options}")
        status = main([*line, "--json"])
        (mark,) = json.loads(capfd.readouterr().out)["answers"]
        assert main(line) == status == (not mark["right"])
        return mark | {"words": capfd.readouterr().out}

    return marked


@pytest.mark.parametrize(
    "text",
    [
        written(KEY),
        written([(0, 0, 0), *KEY]),
        "Homework 3\r\nw1;w2;b\r\n\r\n" + written(KEY, "{},0;{},0;{}\r") + ";;\r\n",
        written(KEY, "w = ({}, {}), b = {}").replace("-", "−"),
        written(KEY, "[{} {} {}]"),
        "```\nB,note,W_2,w1\n" + written(KEY, "{2},fine,{1},{0}") + "```",
        "w1 w2 w3\n" + written(KEY, "{} {} {}").replace("1", "１"),
        "| n | w1 | w2 | b |\n|---|---|---|---|\n"
        + written([(n, *row) for n, row in enumerate(KEY, 1)], "| {} | {} | {} | {} |"),
        written([(2 * a, b, c) for a, b, c in KEY], "{}/2\t{}.00\t{}"),
    ],
)
def test_a_right_answer_however_it_is_written(text, check):
    assert check(text)["right"]


def test_utf_16_a_workbook_and_the_forms_of_trace(check, command):
    assert check(written(KEY), encoding="utf-16")["right"]
    book = openpyxl.Workbook()
    for row in ("w1", "w2", "b"), *KEY:
        book.active.append(row)
    book.save("a.xlsx")
    assert check(Path("a.xlsx").read_bytes())["right"]
    for form in "--format csv", "--format markdown", "--format text", "--format csv --every-point":
        assert check(command(f"trace {DATA} --textbook {form}"))["right"], form


@pytest.mark.parametrize(
    "options",
    [
        "iris --seed 1",
        "iris --seed 1 --multiclass argmax",
        "and --textbook --no-bias",
        "and --textbook --batch 2",
        "xor --seed 1 --hidden 2",
        "xor --textbook --kernel poly:2",
    ],
)
def test_any_trace_is_its_own_right_answer(options, check, command):
    data, _, rest = f"{options} --epochs 3".partition(" ")
    table = command(f"trace {data} {rest} --format csv")
    assert check(table, rest, data)["right"]
    assert check(table.rpartition(",")[0] + ",77\n", rest, data)["first_wrong"] == table.count("\n") - 1


@pytest.mark.parametrize(
    "slip", ["--tie negative", "--tie positive", "--activation sign", "--no-bias", "--rate 1", "--init 1,-1,2"]
)
def test_it_names_the_convention_that_gives_their_numbers(slip, check, command):
    options = "--textbook --rate 0.5 --max-epochs 9"
    mark = check(command(f"trace and {options} {slip} --format csv"), options, "and")
    assert mark["explained_by"] == {"--rate 1": "--activation sign"}.get(slip, slip)
    assert not mark["right"]


def test_other_slips(check, command):
    def why(rows, options="--textbook", form="{},{},{}"):
        return check(written(rows, form), options)["explained_by"]

    assert why(KEY, "--textbook --rate 0.1") == "--rate 1"
    assert why([(3, 3), (2, 2), (1, 1), (0, 0)], form="{},{}") == "--no-bias"
    assert "flipped sign" in why([(-a, -b, -c) for a, b, c in KEY])
    assert "subtracted" in why([(-3, -3, -1), (-7, -6, -2), (-10, -9, -3)])
    assert "bias written first" in why([(c, a, b) for a, b, c in KEY])
    turned = command("trace '(4,3):+1 (1,1):-1 (3,3):+1' --textbook --format csv")
    assert check(turned)["explained_by"] == "starting at point 2"


def test_a_slip_does_not_condemn_the_rows_that_follow_from_it(check):
    rows = [*KEY[:2], (1, 2, -1), (0, 1, -2)]
    mark = check(written(rows))
    assert (mark["first_wrong"], mark["wrong_rows"], mark["explained_by"]) == (3, [3], None)
    assert "row 3 is (1, 2, -1), but point 3 gives (1, 1, -1); the later rows follow rightly" in mark["words"]
    assert check(written([*KEY[:2], (1, 2, -1), (0, 1, -3)]))["wrong_rows"][:2] == [3, 4]


@pytest.mark.parametrize(("row", "cause"), [("1,1,(1)", "may be meant as negative"), ("#REF!,1,-1", "'#REF!' is not")])
def test_what_could_be_misread_is_refused(row, cause, check):
    assert cause in check(written(KEY[:2]) + row)["error"]


def test_too_few_rows_and_too_many(check):
    assert check(written(KEY[:5]))["first_wrong"] == 6
    assert check(written([*KEY, (0, 0, -4)]))["first_wrong"] == 8
    assert check(written(KEY[:5]), "--textbook --max-updates 5")["right"]


def test_rounding_counts_but_only_rounding(check):
    thirds, options = [[value / 3 for value in row] for row in KEY], "--textbook --rate 0.3333333333333333"
    assert check(written(thirds, "{:.2f},{:.2f},{:.2f}"), options)["right"]
    assert check(written(thirds, "{:.3g},{:.3g},{:.3g}"), options)["right"]
    assert check(written(KEY, "{}/3,{}/3,{}/3"), options)["right"]
    assert check(written(thirds, "{:.0f},{:.0f},{:.0f}"), options)["first_wrong"] == 1
    assert check(written(thirds, "{:.2f},{:.2f},{:.2f}").replace("0.67", "0.64"), options)["first_wrong"] == 2


def test_an_unreadable_answer_does_not_stop_the_rest(capfd):
    for name, text in (
        ("a", written(KEY)),
        ("b", "3,3,1\n2,two,0\n"),
        ("c", ""),
        ("e", "1,2,3,4,5\n"),
        ("f", written(KEY)),
    ):
        Path(name).write_text(text)
    assert main(shlex.split(f"check {DATA} a b c d e f")) == 1
    out, err = capfd.readouterr()
    assert [line.split(": ")[1].split()[0] for line in out.splitlines()] == ["right", *["unreadable"] * 4, "right"]
    assert "line 2: 'two' is not a number" in out
    assert "marking by --textbook" in err


@given(
    st.sampled_from(["", "w1,w2,b\n", "guess target bias\n"]), st.text('0123456789,;.-/ \n\r\t\0"|()=we', max_size=60)
)
def test_any_text_gives_rows_or_a_message(heading, text):
    text = heading + text
    with contextlib.suppress(InputError):
        assert {len(row) for row in read_answer(text, ["w1", "w2", "bias"])} in ({2}, {3}, set())


@pytest.mark.parametrize(
    "options",
    ["", "--no-bias --rate 0.5 --inputs 3", "--classes 3 --multiclass argmax --points 6", "--init random --rate 0.1"],
)
def test_each_exercise_is_new_small_in_range_and_marked_by_its_key(options, command):
    said = command(f"exercise --out set --count 25 --updates 4-7 --seed 3 {options}")
    problems = [Path(f"set/{number:03}.csv").read_text() for number in range(1, 26)]
    assert len({frozenset(text.split()) for text in problems}) == 25
    assert all(abs(int(cell)) <= 5 for text in problems for line in text.split()[1:] for cell in line.split(",")[:-1])
    for number in range(1, 26):
        assert 4 <= Path(f"set/{number:03}-key.csv").read_text().count("\n") - 1 <= 7
        line = said.partition("perceptron-tui ")[2].replace("001", f"{number:03}")
        assert "right" in command(line.replace("ANSWER...", f"set/{number:03}-key.csv"))
    assert "# Problem 025" in Path("set/025-sheet.md").read_text()


def test_a_seed_repeats_the_set_and_nothing_is_overwritten(command):
    command("exercise --out a --seed 1")
    command("exercise --out b --seed 1 --count 2")
    assert Path("a/001.csv").read_text() == Path("b/001.csv").read_text()
    Path("b/001.csv").unlink()
    assert "001-key.csv already exists" in command.refusal("exercise --out b")
    assert not Path("b/001.csv").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--updates 900-999", "the most was"),
        ("--updates 0-0", "all took more"),
        ("--updates 8-3", "lower number first"),
        ("--points 500", "at most 100"),
    ],
)
def test_what_cannot_be_met_is_refused(options, cause, command):
    assert cause in command.refusal(f"exercise --out set --seed 1 {options}")
    assert not Path("set").exists()
