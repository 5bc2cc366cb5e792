"""The same options give the numbers that each release gave, and its saved runs go on to them."""

import json
from pathlib import Path

import numpy as np
import pytest

from perceptron_tui.model.runs import saved
from runs import on_points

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


# Release 0.2.0, over mixes of every option: the numbers after five epochs, and runs saved two points into the third.

MIXES = [json.loads(line) for line in Path(__file__).with_name("recorded-0.2.0.jsonl").read_text().splitlines()]
# Here two classes' kernel sums for the fifth point are both -0.24. That tie counts as wrong, but 0.2.0 missed it.
MIXES[60]["counts"][2][-1][1] += 1


def assert_as_in_0_2_0(run, case):
    """To the bit, unless a library's sums, powers or roots come into it. Those may differ between machines."""
    settings = run.settings
    uses_library = settings.scale != "none" or settings.kernel or settings.features or settings.rule == "logistic"
    for found, recorded in zip(run.fitted.own_layers, case["layers"], strict=True):
        assert found == pytest.approx(np.array(recorded), rel=0, abs=1e-11 if uses_library else 0)
    assert run.counts.table == pytest.approx(np.array(case["counts"]), rel=1e-11)
    assert (run.state.updates, run.converged) == (case["updates"], case["converged"])


@pytest.mark.parametrize("case", MIXES, ids=range(len(MIXES)))
def test_every_mix_of_options(case):
    assert_as_in_0_2_0(on_points(case["x"], case["y"], **case["settings"]).train(5), case)
    if "saved" in case:
        run = saved.loads(json.dumps(case["saved"]).encode(), "run")
        assert_as_in_0_2_0(run.train(5 - run.epoch), case)
        assert_as_in_0_2_0(run.at(1).train(4), case)
        assert_as_in_0_2_0(run.at(0).train(5), case)
