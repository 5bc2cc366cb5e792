import pytest

from perceptron_tui.model import InputError
from perceptron_tui.model.analysis.trials import Limits, Trial, histogram, summary, trial_start, trials, variations
from runs import built_in


def results(run, runs, limits=None):
    return [t for t in trials(run.problem.setup, run.settings, run.settings, runs, limits or Limits()) if t]


@pytest.mark.parametrize(("points", "updates", "error"), [(10, 10, 0.109), (100, 102, 0.014)])
def test_learning_from_data_homework_1(points, updates, error, command):
    found = command.json(f"trials --runs 1000 --textbook --order random-mistake --points {points} --seed 1")
    assert (found["runs"], found["converged_runs"]) == (1000, 1000)
    assert found["updates"]["mean"] == pytest.approx(updates, rel=0.2)
    assert found["test_error"]["mean"] == pytest.approx(error, rel=0.1)


@pytest.mark.parametrize("settings", [{"order": "shuffle"}, {"test": 0.3, "features": "random:3", "rule": "pocket"}])
@pytest.mark.parametrize("name", ["line", "moons", "iris"])
def test_each_trial_is_the_run_with_its_seed(name, settings):
    run = built_in(name, seed=40, **settings)
    for trial in results(run, 3, Limits(30)):
        for start in (
            built_in(name, seed=trial.seed, **settings),
            trial_start(run.problem.setup, run.settings, run.settings, trial.seed),
        ):
            alone = start.train(30, until_converged=True)
            assert (trial.updates, trial.epochs, trial.converged) == (alone.state.updates, alone.epoch, alone.converged)
        if "test" in settings:
            assert trial.test_error == alone.counts.table[-1, -1, 3] / 45


def test_limits_and_runs_that_do_not_converge():
    found = summary(results(built_in("xor"), 5, Limits(updates=7)))
    assert (found["converged_runs"], found["updates"], found["test_error"]) == (
        0,
        {"mean": 7, "median": 7, "max": 7},
        None,
    )
    assert summary(results(built_in(rate=1e308), 2))["overflowed_runs"] == 2


def test_variations():
    run = built_in("xor")
    assert [s.rate for s in variations("rate=0.1, 1", run.problem.setup, run.settings).values()] == [0.1, 1]
    for text in "rate", "rate=0", "speed=1", "points=10":
        with pytest.raises(InputError):
            variations(text, run.problem.setup, run.settings)


def test_the_histogram_counts_only_converged_runs():
    done = [Trial(0, updates, 1, updates < 99, None, False) for updates in (0, 9, 10, 35, 99)]
    assert histogram(done, 35, 5) == (10, [2, 1, 0, 1], 0)
    assert histogram(done, 15, 2) == (10, [2, 1], 1)
