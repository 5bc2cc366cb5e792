import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_tui.model import Edit, InputError, Perceptron
from perceptron_tui.model.analysis import update_log
from perceptron_tui.model.analysis.outcome import confusion
from perceptron_tui.model.learning.rules import RULES
from perceptron_tui.model.runs import history
from runs import built_in, essence, noisy, on_points

ORDERS = ("given", "shuffle", "random-mistake")
ANY_RUN = st.builds(
    lambda classes, **settings: on_points(*noisy(17, 3, classes), **settings),
    classes=st.sampled_from([2, 3]),
    rule=st.sampled_from(list(RULES)),
    order=st.sampled_from(ORDERS),
    scale=st.sampled_from(["none", "standard"]),
    seed=st.integers(0, 99),
    rate=st.just(0.05),
)


@given(ANY_RUN)
def test_steps_add_up_to_epochs_and_epochs_to_hundreds(start):
    stepped = trained = start
    while stepped.epoch < 3:
        stepped = stepped.step()
    assert essence(stepped) == essence(start.train(3))
    for _ in range(20):
        trained = trained.train(1)
    assert essence(trained) == essence(start.train(20)) == essence(start.step().step().train(20))


@given(ANY_RUN, st.lists(st.sampled_from(["step", "train", "faster", "slower", "back"]), max_size=25))
def test_every_epoch_can_be_gone_back_to_exactly(run, moves):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(history, "EARLY_EPOCHS", 0)  # so that it must replay, through each change of rate
        seen = {0: essence(run)}
        for move in moves:
            if move in ("faster", "slower"):
                run = run.changed(rate=0.1 if move == "faster" else 0.02)
            else:
                run = {"step": run.step, "train": lambda r=run: r.train(1), "back": lambda r=run: r.at(r.epoch - 1)}[
                    move
                ]()
                if not run.state.position and move != "back":
                    seen[run.epoch] = essence(run)
        for epoch in range(run.history.epochs + 1):
            assert essence(run.at(epoch)) == seen[epoch]


def test_training_from_an_earlier_epoch_leaves_other_runs_alone():
    long = built_in(noise=0.1).train(50)
    before = essence(long)
    other = long.at(10).changed(rate=1).train(5)
    assert other.history.epochs == 15
    assert essence(long) == before
    assert essence(long.train(1)) == essence(built_in(noise=0.1).train(51))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("order", ORDERS)
def test_going_on_to_the_next_update(order, classes):
    run, unit = on_points(*noisy(90, 3, classes), order=order, rate=0.1), classes - 2
    for _ in range(25):
        stepped = run.step()
        while not stepped.taken.errors[unit] and stepped.epoch < 30:
            stepped = stepped.step()
        *_, run = run.slices_to_update(unit)
        assert essence(run) == essence(stepped)
        assert run.taken[2:] == stepped.taken[2:]


def test_with_no_update_left_it_stops_at_convergence():
    *_, run = built_in("and", init="3,2,-4").slices_to_update()
    assert (run.epoch, run.converged) == (1, True)


def test_a_limit_on_updates_stops_at_that_very_point():
    run = built_in(noise=0.2).train(1000, updates=77)
    assert run.state.updates == 77
    assert essence(run) == essence(built_in(noise=0.2).train(1000, updates=30).train(1000, updates=47))


def test_a_million_epochs_of_sixty_inputs_take_under_100_mb():
    start = on_points(noisy(200, 60)[0], np.arange(200) % 2, order="shuffle")
    start.train(1000)  # so that compiling is not counted
    tracemalloc.start()
    run = start.train(100_000)
    size = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 10 * size < 100e6
    assert essence(run.at(77_777)) == essence(start.train(77_777))


@pytest.mark.parametrize(
    ("settings", "reason"),
    [({"rate": 1e308}, "overflowed in epoch 1"), ({"rule": "adaline", "rate": 1.2}, "Adaline diverged")],
)
def test_overflow_stops_the_run_at_the_last_sound_epoch(settings, reason):
    run = built_in(**settings).train(10_000)
    assert reason in run.stopped
    assert np.isfinite(run.state.table).all()
    assert np.isfinite(run.counts.table).all()
    assert essence(run) == essence(built_in(**settings).train(run.epoch))


def test_a_full_history_stops_the_run(monkeypatch):
    monkeypatch.setattr("perceptron_tui.model.runs.run.MAX_EPOCHS", 30)
    run = built_in("xor").train(100)
    assert (run.epoch, run.stopped) == (30, "a run of this data holds at most 30 epochs")


@pytest.mark.parametrize("bias", [True, False])
def test_scaled_weights_are_reported_and_typed_in_the_datas_own_units(bias):
    x, y = noisy(80, 3)
    x = x * [1000, 0.01, 1] + [500, 7, 0]
    run = on_points(x, y, scale="standard", bias=bias).train(5)
    assert ((x @ run.weights[0, :-1] + run.weights[0, -1] > 0) == run.judge().guesses).all()
    assert run.problem.x.std(axis=0) == pytest.approx(1)
    assert run.problem.x.mean(axis=0) == pytest.approx(0 if bias else x.mean(axis=0) / x.std(axis=0), abs=1e-9)
    assert run.from_weights(run.weights).reported == pytest.approx(run.reported)


def test_a_constant_column_does_no_harm():
    x, y = noisy(80, 2)
    plain = on_points(x, y, scale="standard", init="zeros").train(5)
    padded = on_points(np.c_[x, np.full(80, 1e15 + 0.125)], y, scale="standard", init="zeros").train(5)
    assert padded.weights[0] == pytest.approx(np.insert(plain.weights[0], 2, 0))
    assert padded.changed(init="random").train(5).weights[0, 2] == 0


def test_held_out_rows_are_in_proportion_and_do_not_touch_the_scaling():
    x, y = noisy(200, 2, 3)
    run = on_points(x, y, scale="standard", test=0.2).train(3)
    problem = run.problem
    assert (len(problem.y), len(problem.test_y)) == (160, 40)
    assert abs(np.bincount(problem.test_y) - 0.2 * np.bincount(y)).max() < 1
    assert problem.pipeline.centre == pytest.approx(x[problem.rows].mean(axis=0))
    wrong = (run.predict(np.delete(x, problem.rows, axis=0)) != np.delete(y, problem.rows)).sum()
    assert run.counts["test_wrong"][-1, -1] == wrong == 40 - confusion(run).trace()


def test_edits_start_a_new_run_from_the_same_line():
    run = built_in(scale="standard").train(4)
    edited = run.edited(Edit("add", label=1, point=(5.0, 5.0))).edited(Edit("delete", 0)).edited(Edit("flip", 150, 0))
    assert (edited.epoch, len(edited.problem.y), edited.problem.y[-1], edited.problem.row(0)) == (0, 150, 0, 1)
    assert edited.weights == pytest.approx(run.weights)
    assert len(run.problem.y) == len(run.data.y) == 150


def test_typed_weights_survive_a_change_of_bias_or_features():
    run = built_in(init="1,2,3")
    assert run.changed(bias=False).settings.init == (1, 2)
    assert run.changed(bias=False).changed(bias=True).settings.init == (1, 2, 0)
    assert run.changed(features="squares").settings.init == (1, 2, 0, 0, 3)
    assert built_in(init="1,2,4,5,3", features="squares").changed(features="products").settings.init == (1, 2, 0, 3)


@pytest.mark.parametrize(
    ("name", "features", "points"), [("xor", "products", 4), ("circles", "squares", 150), ("spiral", "random:200", 500)]
)
@pytest.mark.parametrize("seed", range(5))
def test_features_solve_what_a_line_cannot(name, features, points, seed):
    assert built_in(name, features=features, points=points, seed=seed).train(1000, until_converged=True).converged


@pytest.mark.parametrize(
    "settings", [{}, {"order": "shuffle", "scale": "standard", "features": "random:5"}, {"rule": "pocket"}]
)
def test_the_class_and_the_run_agree(settings):
    run = built_in(noise=0.1, seed=3, **settings).train(20)
    model = Perceptron(
        epochs=20, seed=3, **{"rule": "classic", "order": "given", "scale": "none", "init": "random"} | settings
    )
    model.fit(run.data.x, run.data.y)
    assert np.c_[model.coef_, model.intercept_].tolist() == run.weights.tolist()
    assert model.updates_ == run.counts.updates[:, 0].tolist()


def test_each_class_is_trained_as_if_against_the_rest_alone():
    x, y = noisy(60, 2, 3)
    joint = on_points(x, y, order="shuffle").train(9)
    for unit in range(3):
        assert joint.weights[unit].tolist() == on_points(x, y == unit, order="shuffle").train(9).weights[0].tolist()
    assert joint.counts.wrong[-1, -1] == ((np.c_[x, np.ones(60)] @ joint.weights.T).argmax(axis=1) != y).sum()


def test_rescanning_is_refused_on_many_points():
    with pytest.raises(InputError, match="at most 50,000"):
        built_in(points=50_001, rule="pocket")


def test_the_path_goes_through_every_early_update():
    run = built_in("and", init="zeros", rate=1, activation="step", tie="mistake").train(2)
    found = update_log.weight_path(run, 0).tolist()
    assert found[:6] == [[0, 0, 0], [0, 0, -1], [1, 1, 0], [1, 1, -1], [1, 0, -2], [2, 1, -1]]
    assert found[-1] == [2, 1, -1]


def test_a_wide_networks_history_reserves_little_more_than_it_holds():
    checkpoints = built_in("moons", hidden=(100, 100), points=400).train(8).history.checkpoints.rows
    assert len(checkpoints) > 1
    assert checkpoints.base.nbytes <= 1.5 * checkpoints.nbytes
