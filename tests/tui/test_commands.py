import csv
import io
from pathlib import Path

import numpy as np
import pytest

from perceptron_tui.app import main
from runs import noisy


@pytest.fixture
def table():
    x, y = noisy(120, 3)
    x = (x * [100, 1, 0.01] + 50).round(5)
    Path("data.csv").write_text(
        "a,b,c,class\n" + "".join(f"{a},{b},{c},{'ny'[k]}\n" for (a, b, c), k in zip(x, y, strict=True))
    )
    return x, y


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train --rate 0", "rate must be a number above 0"),
        ("train --rate nan", "rate must be"),
        ("train --rate -1", "rate must be"),
        ("train --points 0", "points must be"),
        ("train --points 10000001", "10,000,000"),
        ("train --points 5000000 --features random:200", "cells are over the limit"),
        ("train --init 1,2", "init needs 3 weights"),
        ("train --no-bias --init 1,2,3", "init needs 2 weights"),
        ("train --target x+5", "only one class"),
        ("train --target 'sqrt(x)'", "has no value"),
        ("train --tie maybe", "negative, positive, mistake"),
        ("train --features cubes", "squares, products"),
        ("train --margin 1", "--rule margin"),
        ("train --rate 1e308", "overflowed"),
        ("train --epochs 3 --max-epochs 4", "not allowed"),
        ("train --speed 3", "--speed"),
        ("train xor --points 9", "not to xor"),
        ("train --label a", "applies to files"),
        ("train xor --test 0.01", "holds out none"),
        ("train empty", "no points"),
        ("train missing.csv", "missing.csv"),
        ("train spirals", "built-in line, blobs"),
        ("train --save no/where.json", "no folder"),
        ("trials --runs 0", "--runs"),
        ("predict iris iris", "not a saved run"),
        ("missing.csv", "missing.csv"),
        ("--lesson 15", "1 to 14"),
        ("--resume", "no run to resume"),
        ("", "perceptron-tui train"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(line, cause, command):
    assert cause in command.refusal(line)


def test_help_and_version(command, capfd):
    assert command("--version").startswith("perceptron-tui 0.")
    with pytest.raises(SystemExit, match="0"):
        main(["train", "--help"])
    assert "--max-updates" in capfd.readouterr().out


def test_negative_values_work_as_typed(command):
    found = command.json("train --init -1,0.5,0 --target -x --epochs 0")
    assert (found["weights"], found["bias"], found["history"]) == ([-1, 0.5], 0, {"updates": [], "wrong": []})


def test_the_seed_shown_repeats_the_run(command):
    first = command.json("train --order shuffle")
    assert command.json(f"train --order shuffle --seed {first['seed']}") == first


def test_limits(command):
    assert command.json("train xor")["epochs"] == 1000
    assert command.json("train and --textbook --epochs 20")["epochs"] == 20
    found = command.json("train and --textbook --max-epochs 3")
    assert (found["epochs"], found["converged"], found["separable"], found["bound"]) == (3, False, True, 51)
    assert command.json("train and --textbook --max-updates 4")["updates"] == 4


def test_raschkas_iris_example(command):
    options = (
        "--columns 1,3 --negative setosa --positive versicolor --textbook --activation sign --tie positive --rate 0.1"
    )
    found = command.json(f"train iris {options}")
    assert [*found["weights"], found["bias"]] == pytest.approx([-0.68, 1.82, -0.4])
    assert found["history"] == {"updates": [2, 2, 3, 2, 1, 0], "wrong": [50, 50, 50, 50, 0, 0]}


def test_several_classes(command):
    found = command.json("train iris --seed 1 --max-epochs 50")
    assert [each["separable"] for each in found["per_class"]] == [True, False, False]
    assert found["updates"] == sum(each["updates"] for each in found["per_class"]) == sum(found["history"]["updates"])
    assert (found["separable"], found["converged"], found["wrong"]) == (False, False, found["history"]["wrong"][-1])
    assert not found.keys() & {"weights", "bias", "margin", "bound"}


def test_the_report_for_people(command):
    assert "converged after 9 epochs and 18 updates; 0 of 4 wrong" in command("train and --textbook")
    assert "points 1, 2, 3, 4 prove it; try features products" in command("train xor")
    assert "true \\ guess" in command("train iris --test 0.2")
    assert "updates to convergence rule=pocket" in command("trials --runs 9 --vary rule=classic,pocket")


def test_reported_weights_work_on_raw_rows_and_predict_agrees(table, command):
    x, y = table
    found = command.json("train data.csv --epochs 5 --test data.csv --save run.json")
    guesses = x @ found["weights"] + found["bias"] > 0
    assert (found["classes"], found["rows"], found["test_rows"]) == (["n", "y"], 120, 120)
    assert found["wrong"] == found["test_wrong"] == (guesses != y).sum()
    rows = list(csv.DictReader(io.StringIO(command("predict run.json data.csv"))))
    assert [row["predicted"] for row in rows] == np.where(guesses, "y", "n").tolist()
    Path("new.csv").write_text("c,b,a\n{2},{1},{0}\n1,?,3\n".format(*x[0]))
    assert [line.split(",")[-1] for line in command("predict run.json new.csv").split()] == [
        "predicted",
        "ny"[int(guesses[0])],
        "",
    ]
    assert "1 row could not be judged" in command.err


@pytest.mark.parametrize("rule", ["classic", "pocket", "averaged", "adaline"])
def test_a_saved_run_goes_on_with_its_file_gone(rule, table, command):
    whole = command.json(f"train data.csv --seed 1 --rule {rule} --test 0.2 --epochs 9")
    command(f"train data.csv --seed 1 --rule {rule} --test 0.2 --epochs 4 --save run.json")
    Path("data.csv").unlink()
    assert command.json("train run.json --epochs 5") == whole
    assert command.json("train run.json --epochs 5 --rate 1e-3")["weights"] != whole["weights"]
    assert "only --rate" in command.refusal("train run.json --seed 2")


def test_a_save_never_replaces_a_data_file(table, command):
    content = Path("data.csv").read_text()
    Path("link.csv").symlink_to("data.csv")
    for line in "train data.csv --save data.csv", "train data.csv --save link.csv", "train and --save data.csv":
        assert "never" in command.refusal(line)
    assert Path("data.csv").read_text() == content


def test_trials_save_the_slowest(command):
    found = command.json("trials --runs 20 --seed 3 --save slow.json")
    assert command.json("train slow.json")["updates"] == found["updates"]["max"]
