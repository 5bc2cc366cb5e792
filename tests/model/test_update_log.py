"""The updates of a run's past, played again."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_tui.model.analysis.trace import start_values
from perceptron_tui.model.analysis.update_log import UpdateLog, between, tally
from runs import built_in, essence

VARIANTS = [
    {},
    {"order": "random-mistake"},
    {"rule": "logistic", "rate": 50, "batch": 3},
    {"batch": 4, "order": "shuffle"},
    {"multiclass": "argmax"},
    {"l2": 0.1},
    {"kernel": "rbf:1"},
    {"hidden": 2},
]


@settings(max_examples=60)
@given(st.sampled_from(VARIANTS), st.integers(2, 3), st.text("ts+", max_size=9), st.integers(0, 99))
def test_each_row_leads_to_the_run_as_it_was(variant, classes, keys, seed):
    run = built_in("blobs", classes=classes, points=7, gap=-0.3, seed=seed, **variant)
    past, counted = {}, None
    for key in keys:
        if key == "+":
            run = run.changed(rate=run.settings.rate * 2)
        for _ in range({"t": 7, "s": 1, "+": 0}[key]):
            position, run = run.state.moment, run.step()
            past[position] = run
        counted = tally(run, counted)
    log = UpdateLog(run, run.state.moment)
    rows = [log[number] for number in range(len(log))]
    assert len(rows) == run.state.updates
    assert [row[:2] for row in rows] == [row[:2] for row in between(run, 0, run.state.moment)]
    for row in rows:
        then = run.after_point(row.epoch - 1, row.position)
        assert essence(then) == essence(past[row.epoch - 1, row.position])
        if row.learner == 0 and run.learner.hyper.batch == 1:
            assert row.values == pytest.approx(start_values(then), abs=1e-8)
    mistakes = [sum(row.is_mistake for row in rows if row.point_index == index) for index in range(7)]
    if run.learner.hyper.batch == 1:
        assert tally(run, counted).counts.tolist() == tally(run).counts.tolist() == mistakes


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_counting_back_gives_the_same_mistakes_as_counting_from_the_start(variant):
    run = built_in("blobs", classes=3, points=7, gap=-0.3, seed=1, **variant).train(4).changed(rate=0.5).train(4)
    counted = tally(run)
    log = UpdateLog(run, run.state.moment)
    for number in *range(len(log) - 1, -1, -3), len(log) // 2:
        then = run.after_point(log[number].epoch - 1, log[number].position)
        counted = tally(then, counted)
        assert counted.counts.tolist() == tally(then).counts.tolist()


def test_a_step_back_replays_only_that_step(monkeypatch):
    run = built_in("xor", hidden=2).train(50)
    counted = tally(run)
    monkeypatch.setattr("perceptron_tui.model.analysis.update_log.MOST_COUNTED_BY_ROWS", 4)
    assert tally(run.after_point(49, 2)) is None
    assert tally(run.after_point(49, 2), counted) is not None


def test_a_log_may_keep_only_the_first_values():
    run = built_in("xor", hidden=8).train(2)
    whole, narrow = UpdateLog(run, (2, 0)), UpdateLog(run, (2, 0), most_values=3)
    assert [narrow[n] for n in range(8)] == [whole[n]._replace(values=whole[n].values[:3]) for n in range(8)]
