"""Under the default options, no answer is wrong or misleading."""

from pathlib import Path

import numpy as np
import pandas
import pytest
from sklearn.linear_model import LogisticRegression

from keyboard import App, run_of
from perceptron_tui.model import Perceptron
from perceptron_tui.model.analysis import importance, outcome
from perceptron_tui.model.analysis.separability import advice
from runs import built_in, on_points


def table(x, y, **more):
    pandas.DataFrame(x).add_prefix("m").assign(**more, label=y).to_csv("f.csv", index=False)


def noisy_rows(rows=300, inputs=8, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, inputs))
    return x, (x[:, :2].sum(axis=1) + rng.normal(size=rows) > 0).astype(int)


# Stopping


@pytest.mark.parametrize(
    ("options", "stopped", "words"),
    [
        ("and --textbook", "converged", "converged after 9 epochs"),
        ("xor --textbook", "limit", "not converged after 1,000 epochs"),
        ("and --rule logistic --rate 1", "none wrong", "none wrong after"),
        ("--rule logistic --rate 0.05 --noise 0.2", "converged", "converged after"),
        ("--rule adaline", "converged", "converged after"),
        ("spiral --hidden 8,8 --seed 4", "none wrong", "none wrong after"),
        ("xor --hidden 4 --l2 0.5", "stalled", "stalled after"),
        ("xor --hidden 4 --epochs 3", "limit", "not converged after 3 epochs"),
    ],
)
def test_it_says_why_it_stopped(options, stopped, words, command):
    line = f"train --seed 1 {options}"
    report = command.json(line)
    assert (report["stopped"], report["converged"]) == (stopped, stopped in ("converged", "none wrong"))
    assert report["wrong"] == 0 or stopped != "none wrong"
    assert report["converged_epoch"] == (report["epochs"] if report["converged"] else None)
    assert f"\n{words}" in command(line)


def test_a_stall_under_a_penalty_names_it(command):
    command("train xor --hidden 4 --l2 0.5 --seed 1")
    assert "l2 0.5" in command.err


@pytest.mark.parametrize("seed", range(6))
def test_a_network_with_points_wrong_has_never_converged(seed):
    run = built_in("spiral", hidden=(8, 8), rate=0.03, order="shuffle", seed=seed).train(150, until_converged=True)
    assert run.converged == (run.judge().total == 0)


@pytest.mark.parametrize(("rate", "converges"), [(0.5, True), (1.0005, False), (1e-3, False)])
def test_a_loss_that_slowly_falls_or_grows_has_not_converged(rate, converges):
    """Each epoch multiplies the distance from the best weight by 1 - 2 × rate."""
    run = on_points([[1], [1]], [0, 1], rule="adaline", batch="all", bias=False, init="30", rate=rate)
    assert run.train(200, until_converged=True).converged == converges


@pytest.mark.parametrize("epochs", [20, 300])
def test_the_class_judges_a_loss_as_a_run_does(epochs):
    run = built_in(rule="adaline", scale="standard", init="zeros").train(epochs)
    model = Perceptron(epochs, rule="adaline", order="given").fit(run.data.x, run.data.y)
    assert model.converged_ == run.converged == (epochs == 300)
    assert outcome.converged_epoch(run) == (
        run.at(0).train(epochs, until_converged=True).epoch if run.converged else None
    )


def test_the_screen_says_none_wrong_for_a_network():
    top_row = App("circles --hidden 4 --seed 30").press("T").text.split("\n")[0]
    assert "none wrong" in top_row
    assert "converged" not in top_row


def test_a_network_on_noisy_rows_is_stopped_by_validation(command):
    table(*noisy_rows())
    line = "train f.csv --test 0.3 --seed 1 --hidden 16"
    report, long = command.json(line), command.json(f"{line} --epochs 1000")
    assert (report["stopped"], report["converged"]) == ("validation", False)
    assert report["test_wrong"] < long["test_wrong"]
    assert report["layers"] == command.json(f"{line} --epochs {report['epochs']}")["layers"]


def test_test_rows_decide_nothing(command):
    reports = []
    for flipped in 0, 1:
        x, y = noisy_rows(seed=1)
        table(x, y ^ flipped)
        Path("f.csv").rename("test.csv")
        table(*noisy_rows())
        reports.append(command.json("train f.csv --test test.csv --seed 1 --hidden 16"))
    assert reports[0]["layers"] == reports[1]["layers"]


def test_validation_leaves_a_clean_curve_to_be_learned(command):
    Path("f.csv").write_text(command("points circles --points 300 --seed 1"))
    assert command.json("train f.csv --hidden 8 --seed 1")["wrong"] <= 3


# Own data


def test_wide_rows_are_learned_about_as_well_as_by_logistic_regression():
    rng = np.random.default_rng(0)
    y = np.arange(520) % 2
    x = rng.normal(size=(520, 1000)) + 0.16 * y[:, None]
    ours, theirs = (
        model.fit(x[:120], y[:120]).score(x[120:], y[120:]) for model in (Perceptron(seed=1), LogisticRegression())
    )
    assert ours > theirs - 0.08


def test_features_that_only_learn_the_noise_are_not_advised(command):
    table(*noisy_rows(150, 4))
    run = run_of("f.csv --seed 1")
    assert command.json("train f.csv --seed 1 --features random:200 --epochs 0")["separable"]
    assert advice(run.problem, run.settings, 0) is None


def test_features_that_predict_better_are_advised(command):
    Path("f.csv").write_text(command("points circles --seed 1"))
    assert "try features squares" in command("train f.csv --seed 1")


@pytest.mark.parametrize("bias", ["", "--no-bias"])
@pytest.mark.parametrize(
    "values", [(0.3, 0.30000000000000004), (1.0, 0.9999999999999998), (-7e20 / 3e25, -7e20 / 3e25 * (1 + 1e-15))]
)
def test_an_input_that_varies_only_by_rounding_is_constant(values, bias, command):
    x, y = noisy_rows(30, 1)
    table(x, y, same=np.resize(values, 30))
    report = command.json(f"train f.csv --seed 1 --save run.json {bias}")
    assert abs(report["weights"][1] * values[0]) < 10
    for line in command("predict run.json f.csv --scores").split()[1:]:
        *_, total, guess = line.split(",")
        assert (float(total) > 0) == (guess == "1")


@pytest.mark.parametrize("values", [(1e15, 1e15 + 1), (0.3, 0.3000001)])
def test_a_small_real_difference_is_still_learned(values):
    assert Perceptron(seed=1).fit(np.array(values)[:, None], [0, 1]).predict(np.array(values)[:, None]).tolist() == [
        0,
        1,
    ]


@pytest.mark.parametrize("weight", [1, 1e3])
def test_a_rare_value_has_little_effect_whatever_its_weight(weight):
    x, y = noisy_rows(300, 1)
    table(x, y, site=["west", "west", *["north", "south"] * 149])
    first, *sites = abs(importance.effects(run_of("f.csv").problem, np.array([1, 0, 0, weight, 0.0])))
    assert first > 10 * max(sites)


def test_the_bars_rank_the_inputs_as_the_report_does(command):
    x, y = noisy_rows(300, 1)
    y[:2] = 1
    table(x, y, site=["west", "west", *["north", "south"] * 149])
    effects = command.json("train f.csv --seed 1 --epochs 100")["effects"]
    rows = App("f.csv --seed 1", size=(160, 50)).press("T").pane("Weights").split("\n")[2:6]
    bars = [row.count("▄") for row in rows]
    assert np.argmax(bars) == np.argmax(np.abs(effects)) == 0
    assert bars[3] == 0


def test_a_class_that_is_hardly_ever_guessed_is_named(command):
    x, _ = noisy_rows(800, 2)
    y = (x[:, 0] + 2 * np.random.default_rng(1).normal(size=800) > 3.8).astype(int)
    table(x, y)
    assert "class 1 is hardly ever guessed: --balance" in command("train f.csv --seed 1")
    command.json("train f.csv --seed 1")
    assert "--balance" in command.err
    assert "hardly" not in command("train f.csv --seed 1 --balance")
    table(x, (x[:, 0] > 1.7).astype(int))
    assert "hardly" not in command("train f.csv --seed 1")


def test_held_out_rows_have_their_own_baseline_and_recall(command):
    Path("f.csv").write_text("a,label\n-1,no\n-2,no\n1,yes\n")
    Path("test.csv").write_text("a,label\n-1,no\n-3,yes\n1,yes\n2,yes\n")
    line = "train f.csv --test test.csv --textbook"
    report = command.json(line)
    assert (report["test_baseline_wrong"], report["test_recall"]) == (3, [1, pytest.approx(2 / 3)])
    assert all(words in command(line) for words in ("always guessing no gets 3 of 4 wrong", "66.7%"))


def test_the_report_says_what_a_batch_counts_as(command):
    assert "4 updates (counted by point" in command("train and --textbook --batch all --max-updates 1")


def test_trials_count_a_draw_of_one_class_and_go_on(command):
    line = "trials --points 3 --noise 0.34 --max-epochs 5"
    alone = [command.json(f"{line} --seed {seed} --runs 1")["one_class_runs"] for seed in range(20)]
    together = command.json(f"{line} --seed 0 --runs 20")
    assert (together["runs"], together["one_class_runs"]) == (20, sum(alone))
    assert 0 < sum(alone) < 20
    assert "drew only one class" in command(f"{line} --seed {alone.index(1)} --runs 1")
    assert "only one class" in command.refusal("trials --points 2 --noise 0.5")
