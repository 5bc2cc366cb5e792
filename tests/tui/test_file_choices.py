"""Sheets, rival labels and test arrays, as a user meets them; and autosaves from before the guesses changed."""

import json
from pathlib import Path

import openpyxl
import pytest
from old_copies import opened_as_it_was

from keyboard import App, run_of
from perceptron_tui.model.runs import saved

CASES = Path(__file__).parent / "cases"
RIVALS = CASES / "files" / "label-has-rivals.csv"
OLD_COPIES = [json.loads(line) for line in (CASES / "copies-of-0.2.0.jsonl").read_bytes().splitlines()]


def test_a_sheet_can_be_chosen(command):
    book = openpyxl.Workbook()
    for sheet, rows in (book.active, 9), (book.create_sheet("Small one"), 4):
        for row in [("a", "label"), *((n / 2, n % 2) for n in range(rows))]:
            sheet.append(row)
    book.save("f.xlsx")
    Path("more.csv").write_text("a,label\n1,0\n2,1\n")
    assert command.json("train f.xlsx")["rows"] == 9
    assert "--sheet reads Small one" in command.err
    assert command.json("train f.xlsx --sheet 2 --test more.csv --save run.json")["train_rows"] == 4
    assert len(command("predict run.json f.xlsx").splitlines()) == 1 + 4
    assert len(command("predict run.json f.xlsx --sheet sheet").splitlines()) == 1 + 9
    assert "choose from Sheet, Small one" in command.refusal("train f.xlsx --sheet other")
    assert "applies to workbooks" in command.refusal("train more.csv --sheet 1")


def test_the_app_opens_its_preview_with_the_guess_chosen():
    Path("f.csv").write_bytes(RIVALS.read_bytes())
    assert "Which column is the label?" in App("f.csv").text
    for keys in "<enter>", "<escape>":
        assert App("f.csv").press(keys).run.data.label == "has_card"
    assert App("f.csv").press("bought_plan<enter>").run.data.label == "bought_plan"
    assert "Which column" not in App("f.csv --label has_card").text


@pytest.mark.parametrize("line", ["train", "train --json", "trials --runs 2", "trials --runs 2 --json", "trace"])
def test_commands_name_the_rival_labels(command, line):
    Path("f.csv").write_bytes(RIVALS.read_bytes())
    assert "--label could be" in command(f"{line} f.csv --epochs 1") + command.err


def test_test_arrays_are_the_test_rows_unless_others_are_asked_for():
    Path("f.npz").write_bytes((CASES / "files" / "train-and-test.npz").read_bytes())
    for options, sizes in ("", (20, 8)), ("--test 0.25", (15, 5)), ("--test f.npz", (20, 8)):
        run = run_of(f"f.npz {options}")
        Path("copy.json").write_bytes(saved.dumps(run, with_rows=False))
        for problem in run.problem, run_of("copy.json").problem:
            assert (len(problem.y), len(problem.test_y)) == sizes


@pytest.mark.parametrize("old", OLD_COPIES, ids=lambda old: old["file"])
def test_a_copy_of_release_0_2_arrives_at_what_was_read_then(old):
    """0.2.0 wrote each without its rows. Only the file's folder is changed."""
    opened_as_it_was(old)
