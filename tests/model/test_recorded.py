"""The same options give the numbers that release 0.1.0 gave, and its saved runs go on to them."""

import json
from pathlib import Path

import numpy as np
import pytest

EPOCHS = 6
CASES = [json.loads(line) for line in Path(__file__).with_name("recorded-0.1.0.jsonl").read_text().splitlines()]


def assert_as_recorded(report, case):
    weights = [[*each["weights"], each["bias"]] for each in report.get("per_class", [report])]
    assert np.array(weights) == pytest.approx(np.array(case["weights"]), rel=1e-12)
    assert report["updates"] == case["updates"]
    assert report["history"].keys() == case["history"].keys()
    for name, values in case["history"].items():
        assert report["history"][name] == pytest.approx(values, rel=1e-12)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["options"])
def test_training(case, command):
    assert_as_recorded(command.json(f"train {case['options']} --epochs {EPOCHS}"), case)


@pytest.mark.parametrize("case", [case for case in CASES if "saved" in case], ids=lambda case: case["options"])
def test_going_on_from_a_saved_run(case, command):
    Path("run.json").write_text(json.dumps(case["saved"]))
    assert_as_recorded(command.json(f"train run.json --epochs {EPOCHS - case['saved']['epoch']}"), case)
