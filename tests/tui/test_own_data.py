"""Files that are easily misread, and the answer that their owner gets under the defaults."""

import csv
import io
import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from keyboard import App
from perceptron_tui.app import main
from pty_driver import PROGRAM

CASES = Path(__file__).parent / "cases"
SMALL = "a,b,kind\n1,5,no\n2,7,no\n8,1,yes\n9,3,yes\n"


def write(name, header, rows):
    Path(name).write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n")


@pytest.mark.parametrize("case", json.loads((CASES / "files.json").read_bytes()), ids=lambda case: case["file"])
def test_files_that_are_easily_misread(case, capfd, monkeypatch):
    monkeypatch.chdir(CASES / "files")
    status = main(["train", case["file"], "--seed", "1", "--json", *case.get("options", "").split()])
    out, said = capfd.readouterr()
    said = said.replace(case["file"], "")
    if "refused" in case:
        assert status == 2 and re.search(case["refused"], said, re.I)
    elif status == 2 and case.get("may_ask"):
        assert said.rpartition("one of ")[2].split(",")[0].strip() == case["expect"]["label"]
    else:
        report = json.loads(out)
        report |= {"inputs": len(report["features"]), "class_count": len(report["classes"])}
        assert {field: report[field] for field in case.get("expect", {})} == case.get("expect", {})
        assert all(report[field] != value for field, value in case.get("never", {}).items())
        assert re.search(case.get("says", ""), said, re.I)


@pytest.mark.parametrize(
    ("text", "stated", "option", "field", "guessed", "given"),
    [
        (SMALL, ", header", "--no-header --columns 1", "rows", 4, None),
        ("1,2,0\n3,4,1\n5,1,0\n", "no header", "--header", "rows", 3, 2),
        (SMALL + "7,2,Yes\n", "yes = Yes", "--spellings keep", "class_sizes", [2, 3], [2, 1, 2]),
        ("t,a,y\nu,1,0\n# v,2,1\nv,3,1\n", "line 3 (taken for comment)", "--comments keep", "rows", 2, 3),
        (SMALL + "?,2,yes\n", "1 cell filled; gaps in a", "--missing skip", "rows", 5, 4),
    ],
)
def test_a_guess_is_stated_and_can_be_overridden(command, text, stated, option, field, guessed, given):
    Path("f.csv").write_text(text)
    assert command.json("train f.csv")[field] == guessed
    assert stated in command.err
    if given is None:
        assert "'a' is not a number" in command.refusal(f"train f.csv {option}")
    else:
        assert sorted(np.ravel(command.json(f"train f.csv {option}")[field])) == sorted(np.ravel(given))


def test_a_verdict_says_what_it_rests_on(command):
    Path("f.csv").write_text(SMALL + "?,2,yes\n")
    assert re.search("can split.*filled.* a", command("train f.csv"))
    assert re.search("can split.*4 of.*5 rows", command("train f.csv --missing skip"))


def test_the_app_asks_over_a_preview_and_keeps_the_guesses_within_reach():
    write("f.csv", "Lived,Fare,Age,Port", [(n % 2, n * 1.5, 70 - n, "SCQ"[n % 3]) for n in range(30)])
    app = App("f.csv")
    assert "Which column is the label?" in app.text and re.search("Lived +Fare +Age +Port", app.text)
    assert app.press("<down><down>Age<enter>").run.data.inputs == ("Fare", "Port=C", "Port=Q", "Port=S")
    assert "comma-separated" in app.press("tdcolumns<enter>").text


def test_a_huge_cell_is_read(command):
    write("f.csv", "a,note,kind", [(n % 5, f"{n}" + "w" * (140_000 if n == 1 else 1), n % 2) for n in range(8)])
    assert command.json("train f.csv")["features"] == ["a"]


@pytest.mark.parametrize(
    ("place", "value", "style", "message"),
    [("AZ1048576", 1, "0", "AZ1048576"), ("A3", 1e20, "[h]:mm:ss", "row 3"), ("A3", -1e300, "h:mm", "row 3")],
)
def test_an_odd_workbook_cell_gets_one_line(command, place, value, style, message):
    book = openpyxl.Workbook()
    for row in csv.reader(SMALL.split()):
        book.active.append(row)
    book.active[place], book.active[place].number_format = value, style
    book.save("f.xlsx")
    assert message in command.refusal("train f.xlsx")


def test_pickles_are_never_loaded_and_a_zip_holds_one_table(command):
    np.save("f.npy", np.array([[1, "a"], [2, None]], object))
    assert "pickled" in command.refusal("train f.npy")
    with zipfile.ZipFile("f.zip", "w") as archive:
        archive.writestr("a.csv", SMALL)
        archive.writestr("b.csv", SMALL)
    assert "a.csv, b.csv" in command.refusal("train f.zip")


@pytest.mark.parametrize(("piped", "rows"), [(SMALL, 4), ("", 150)])
def test_rows_on_standard_input_are_the_data(piped, rows):
    done = subprocess.run([PROGRAM, "train", "--json"], input=piped, capture_output=True, text=True)
    assert json.loads(done.stdout)["rows"] == rows


def test_the_report_sets_the_answer_beside_guessing(command):
    write("f.csv", "a,kind", [(0, "no"), (0, "no"), (0, "yes"), (4, "yes"), (0, "no")])
    line = "train f.csv --textbook --init 1,-2 --epochs 0"
    report = command.json(line)
    assert (report["class_sizes"], report["recall"], report["baseline_wrong"]) == ([3, 2], [1, 0.5], 2)
    assert report["effects"] == pytest.approx([4 / 5 / 5])  # one row in five, which counts for 4/5 and not for 4
    assert all(words in command(line) for words in ("1 of 5 wrong (20.0%)", "guessing no gets 2 of 5 wrong (40.0%)"))
    command(f"{line} --save run.json")
    assert command("predict run.json f.csv --scores").split()[3:5] == ["0,yes,-2,no", "4,yes,2,yes"]


def test_what_the_words_of_a_column_have_in_common_is_no_effect(command):
    write("f.csv", "port,label", [("a", 0), ("b", 1), ("c", 0), ("a", 1)])
    assert command.json("train f.csv --init 5,5,5,0 --epochs 0")["effects"] == pytest.approx([0, 0, 0])
    assert command.json("train f.csv --init 7,3,3,0 --epochs 0")["effects"] == pytest.approx([0, -2 / 4, -2 / 4])


def test_the_report_names_the_epoch_of_convergence_and_a_better_one(command):
    assert "converged after 9 epochs and 18 updates" in command("train and --textbook --epochs 100")
    line = "train --noise 0.2 --seed 5 --textbook --epochs 50"
    wrong = command.json(line)["history"]["wrong"]
    assert f"left only {min(wrong)} wrong: --rule pocket" in command(line)


def test_weights_carry_the_digits_that_dates_need(command):
    rows = [(20240101 + n % 28, n * 7 % 11, int(n % 28 > 13)) for n in range(300)]
    write("f.csv", "day,size,label", rows)
    printed = dict(re.findall(r"^(day|size|bias) +(\S+)", command("train f.csv --seed 1 --save run.json"), re.M))
    day, size, bias = (float(printed[name]) for name in ("day", "size", "bias"))
    predicted = [row["predicted"] for row in csv.DictReader(io.StringIO(command("predict run.json f.csv")))]
    assert predicted == [str(int(day * a + size * b + bias > 0)) for a, b, _ in rows]
    assert "0 of 300 wrong" in App("run.json").press("w<enter>").top


def test_a_damaged_cache_is_compiled_again(tmp_path):
    code = "from perceptron_tui.model import Perceptron; Perceptron(10**6, textbook=True).fit([[0], [1]], [0, 1])"
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    subprocess.run([sys.executable, "-c", code], env=env, check=True)
    files = list((tmp_path / "cache").rglob("*.nb?"))
    for file in files:
        file.write_bytes(file.read_bytes()[:40])
    subprocess.run([sys.executable, "-c", code], env=env, check=True)
    assert files and all(file.stat().st_size > 40 for file in files)
