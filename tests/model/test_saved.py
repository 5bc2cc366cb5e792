import contextlib
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_tui.model import Edit, InputError, Run
from perceptron_tui.model.learning.rules import RULES
from perceptron_tui.model.runs import saved
from runs import built_in, essence, noisy, on_points

VERSION_1 = Path(__file__).with_name("version-1.run.json").read_bytes()
VERSION_2 = Path(__file__).with_name("version-2.run.json").read_bytes()
VERSION_3 = Path(__file__).with_name("version-3.runs.jsonl").read_bytes().splitlines()
VERSION_4 = Path(__file__).with_name("version-4.runs.jsonl").read_bytes().splitlines()
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-3, 200) | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


@pytest.mark.parametrize("order", ["given", "shuffle", "random-mistake"])
@pytest.mark.parametrize("rule", RULES)
def test_a_run_goes_on_as_if_never_stopped(rule, order):
    run = on_points(*noisy(40, 3, 3), rule=rule, order=order, scale="standard", test=0.2, features="random:4")
    run = run.edited(Edit("add", label=2, point=(1.0, 2.0, 3.0))).train(3).step().changed(rate=0.02).train(2).step()
    again = saved.loads(saved.dumps(run), "run")
    assert essence(again.train(5)) == essence(run.train(5))
    assert essence(again.at(4)) == essence(run.at(4))
    assert saved.dumps(again) == saved.dumps(run)


def test_a_rewound_run_keeps_its_later_epochs_and_an_empty_one_opens():
    assert saved.loads(saved.dumps(built_in().train(9).at(2)), "run").at(99).epoch == 9
    assert len(saved.loads(saved.dumps(built_in("empty")), "run").problem.y) == 0


def assert_alike(old, new):
    """Version 3 did not follow the loss over many epochs, so that starts afresh."""
    for name in old.columns.keys() - {"loss_mark", "level_epochs"}:
        assert old[name] == pytest.approx(new[name])


@pytest.mark.parametrize("line", [*VERSION_3, *VERSION_4], ids=range(6))
def test_versions_3_and_4_open_whole(line):
    """Three blobs by argmax, a kernel and a network, each saved one point into epoch 3."""
    run = saved.loads(line, "fixture")
    again = Run.start(run.problem.setup, run.settings).train(2).step()
    assert (run.state.moment, run.learner.is_plain) == ((2, 1), False)
    assert_alike(run.state, again.state)
    assert (run.taken.points, run.taken.sums) == (again.taken.points, pytest.approx(again.taken.sums))
    assert_alike(run.at(1).state, again.at(1).state)
    assert run.train(3).counts.table == pytest.approx(again.train(3).counts.table)


def test_version_2_still_opens_whole():
    """AND by the textbook, after three epochs. Its file also had a row with no label, and one with a gap."""
    run = saved.loads(VERSION_2, "fixture")
    assert (run.epoch, run.data.filled, run.data.gaps) == (3, 1, {"a": 1, "label": 1})
    assert [run.problem.number(point) for point in range(5)] == [1, 3, 4, 5, 6]
    assert run.problem.raw.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1], [0.5, 0]]
    assert run.train(100, until_converged=True).judge().total == 0


def test_version_1_still_opens_whole():
    """AND by the textbook, with a point added and deleted again, saved two points into epoch 4."""
    run = saved.loads(VERSION_1, "fixture")
    assert (run.epoch, run.state.position, len(run.problem.setup.edits), run.data.inputs) == (3, 2, 2, ("a", "b"))
    assert run.at(1).weights.tolist() == [[1, 1, 0]]
    done = run.train(100, until_converged=True)
    assert (done.weights.tolist(), done.epoch, done.state.updates) == ([[3, 2, -4]], 9, 18)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (VERSION_1[:-40], "damaged"),
        (VERSION_1.replace(b'"epoch": 3', b'"epoch": 2'), "checksum"),
        (VERSION_1.replace(b'"version": 1', b'"version": 5'), "version 5, newer"),
        (b'{"a": 1}', "not a saved run"),
        (b'{"a":' * 100_000, "damaged"),
    ],
    ids=range(5),
)
def test_a_damaged_or_newer_file(content, message):
    with pytest.raises(InputError, match=message):
        saved.loads(content, "run")


@given(st.integers(0, len(VERSION_1) - 1), st.binary(max_size=3))
def test_damaged_bytes_give_a_clear_error_or_the_same_run(place, junk):
    with contextlib.suppress(InputError):
        run = saved.loads(VERSION_1[:place] + junk + VERSION_1[place + 1 :], "run")
        assert essence(run) == essence(saved.loads(VERSION_1, "run"))


@given(st.data())
def test_a_file_with_any_part_replaced_and_a_right_checksum_is_refused_or_usable(data):
    node = document = json.loads(data.draw(st.sampled_from([VERSION_1, VERSION_2, *VERSION_3, *VERSION_4])))
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 4))):
            break
        node = node[key]
    node[key] = data.draw(JSON)
    with contextlib.suppress(InputError):
        run = saved.loads(json.dumps(document | {"checksum": saved.checksum(document)}).encode(), "run")
        assert run.at(2).step().train(2).judge().total <= len(run.problem.y)
