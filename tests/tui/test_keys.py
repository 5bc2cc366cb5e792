"""Training, going back, and changing the run, by keys."""

import gc
import re

import pytest

from keyboard import App
from perceptron_tui.tui import keys
from perceptron_tui.tui.screens import jobs
from perceptron_tui.tui.state import player
from runs import compiled, essence, uncompiled


def test_the_first_screen():
    app = App()
    assert re.fullmatch(r" line · rate 0.005 · seed 7 +epoch 0 · 39 of 150 wrong", app.top)
    assert all(f" {title} " in app.text for title in ("Points", "Weights", "Errors", "Step"))
    assert app.text.endswith(" t Train  T ×100  s Step  space Play  u Undo  r Reset  n New  ? Help  q Quit")


def test_t_and_capital_t_train_exactly_what_the_command_does(command):
    app, report = App("--seed 7 --noise 0.1").press("tT"), command.json("train --seed 7 --noise 0.1 --epochs 101")
    assert f"epoch 101 · {report['wrong']} of 150 wrong" in app.top
    assert f"{report['weights'][0]:+.4f}" in app.pane("Weights")
    assert re.search(rf"101 +{report['history']['updates'][-1]} +{report['wrong']} ", app.pane("Errors"))
    assert App().press("T").top.endswith("epoch 100 · 0 of 150 wrong · converged")


@pytest.mark.parametrize("order", ["given", "shuffle"])
def test_150_steps_are_an_epoch_and_100_epochs_a_capital_t(order):
    def after(pressed):
        return App(f"--seed 3 --noise 0.1 --order {order}").press(pressed)

    assert essence(after("s" * 150).run) == essence(after("t").run) == essence(after("ssmt").run)
    assert after("t" * 100).text == after("T").text


def test_keys_work_before_the_rule_is_compiled():
    line, pressed = "--seed 7 --noise 0.1", "tTsm[[]vvv"
    with compiled():
        expected = App(line).press(pressed)
    with uncompiled():
        app = App(line).press(pressed)
    assert (app.run.epoch, app.run.history.epochs) == (101, 101)
    assert essence(app.run) == essence(expected.run)
    assert app.text == expected.text


@pytest.mark.parametrize(
    "pressed", ["t", "T", "s", "m", "r", "R", "n", "+", "b", "[", "w1,2,3<enter>", "dxor<enter>", "co<escape>"]
)
def test_undo_and_redo(pressed):
    app = App("--seed 2 --order shuffle --noise 0.1").press("tts")
    before = app.text
    after = app.press(pressed).text
    assert after != before
    assert app.press("u").text == before
    assert app.press("U").text == after


def test_undo_forgets_the_oldest_steps_before_it_fills_the_memory(monkeypatch):
    monkeypatch.setattr("perceptron_tui.model.runs.timeline.MAX_BYTES", 550_000)  # three sets of points and labels
    app = App("--points 10000").press("t" * 20 + "u" * 20)
    assert app.run.epoch == 0
    assert "nothing to undo" not in app.press("nnnnuuu").text
    assert "nothing to undo" in app.press("u").text


def test_moving_along_the_history():
    app = App("--seed 2 --order shuffle --noise 0.1")
    tops = [app.top] + [app.press("t").top for _ in range(5)]
    assert [app.press(key).top for key in "s[[[]]]"][1:] == [tops[i] for i in (5, 4, 3, 4, 5, 5)]
    assert app.press("<tab><tab><up><up>").top == tops[5]
    assert app.press("<enter>").top == tops[3]
    assert app.press("<home><enter>").top == tops[0]
    assert app.press("g2<enter>").top == tops[2]
    assert app.press("t]]").top == tops[3]


@pytest.mark.parametrize(
    "pressed", [*"vxyCz<>pc?:", "<tab>", "<shift+tab>", "<down>", "j", "<end>", "<tab><tab><up>", "<tab><tab><home>"]
)
def test_each_view_key_changes_the_screen_and_not_the_run(pressed):
    app = App("iris --test 0.2 --seed 1 --features squares").press("ttts")
    run, numbers, before = app.run, essence(app.run), app.picture
    assert app.press(pressed).picture != before
    assert app.run is run
    assert essence(run) == numbers
    assert app.session.timeline.undo()
    assert app.run.state.moment == (3, 0)


def test_the_rate_changes_in_mid_run_and_the_chart_marks_it():
    app = App("--seed 2 --noise 0.1", (120, 40)).press("ttt++t")
    assert re.search("rate 0.02 .* epoch 4 ", app.top)
    assert "r rate changed" in app.pane("Errors")
    assert re.search("rate 0.01 .* epoch 0 ", app.press("-r").top)
    assert app.run.weights.tolist() == App("--seed 2").run.weights.tolist()


def test_new_start_new_points_and_bias():
    app = App().press("t")
    points = app.run.data.x.tolist()
    assert re.search("seed 7 · own start.*epoch 0", app.press("R").top)
    assert re.search("no bias.*epoch 0", app.press("tb").top)
    assert "bias" not in app.pane("Weights")
    assert app.run.data.x.tolist() == points
    assert "seed 7 " not in app.press("n").top
    assert app.run.data.x.tolist() != points


def test_play_stops_at_convergence_and_is_undone_at_once():
    assert "playing flat out" in App("--noise 0.1").press(" >>").text
    app = App().press(">> ")
    assert app.wait().top.endswith("epoch 15 · 0 of 150 wrong · converged")
    assert "epoch 0 " in app.press("u").top


def test_play_rests_when_it_never_converges(monkeypatch):
    monkeypatch.setattr(player, "REST", 500)
    assert "epoch 500 " in App("xor").press(">> ").wait().top


@pytest.fixture
def busy(monkeypatch):
    """In the midst of a T that takes seconds."""
    monkeypatch.setattr(jobs, "SLOW_AFTER", 0)
    return App("--points 2000000 --noise 0.1 --seed 1 --order shuffle", awaits_verdict=False).press("T", finish=False)


def test_keys_wait_their_turn_behind_a_job_and_escape_stops_it(busy):
    assert busy.press("z", finish=False).session.view.zoomed
    run = busy.press("wq", finish=False).press("<escape>").run
    assert (busy.app.main.jobs.current, busy.dialog, busy.has_quit) == (None, None, False)
    assert "stopped" in busy.text
    assert (0, 0) < run.state.moment < (100, 0)
    assert essence(run.train(1)) == essence(run.restarted().train(run.epoch + 1))


def test_a_click_on_stop_stops_a_job(busy):
    busy.do(busy.pilot.pause(0.3), finish=False)
    assert re.search(r"training \d+% +Esc Stop", busy.text)
    assert busy.click_on("Stop").run.epoch < 100


def test_typed_weights():
    app = App("and --textbook").press("tw1, 1 -1.5<enter>")
    assert app.top.endswith("epoch 0 · 0 of 4 wrong")
    assert "x2 = -1 x1 + 1.5" in app.text
    assert "needs 3 numbers (x1, x2, bias), not 2" in app.press("w1,2<enter>").text


def test_building_a_problem_from_an_empty_plot():
    app = App("empty --init 1,2,-0.5 --rate 1")
    assert "no points yet" in app.press("t").text
    assert "(0.25, -0.5): 0.25×1 + (-0.5)×2 + 1×(-0.5) = -1.25 → guess -1" in app.press("c<enter>0.25,-0.5<enter>").text
    assert app.press("o").top.endswith("1 of 1 wrong")
    assert app.press("<up>khhx").top.endswith("1 of 2 wrong")
    assert app.press("f").top.endswith("2 of 2 wrong")
    assert app.press("D").top.endswith("1 of 1 wrong")
    assert "no point here" in app.press("D").text
    assert "(0.25, -0.5)" in app.press(".").text
    assert app.press("<escape>T").top.endswith("converged")


def test_options_show_an_error_beside_its_field_and_change_nothing():
    app = App().press("t")
    run = app.run
    assert re.search(r"noise +2.*\n.* must be from 0 to 1", app.set(noise=2).text)
    assert re.search(r"init +1,2.*\n.* init needs 3 weights", app.press("<escape>").set(init="1,2").text)
    assert re.search(r"target +x\+5.*\n.* leaves only one class", app.press("<escape>").set(target="x+5").text)
    assert app.press("<escape>o<enter>").run is run
    assert re.search("pocket .*epoch 0", app.set(rule="pocket", target="x^2-0.5").top)
    assert "rate 1 · seed 7 · textbook" in app.set(textbook="on").top


@pytest.mark.parametrize("name", ["blobs", "and", "or", "nand", "xor", "circles", "moons", "spiral", "iris", "empty"])
def test_choosing_data(name):
    app = App().press(f"td{name}<enter>")
    assert app.top.startswith(f" {name} ")
    assert app.text == App(f"{name} --seed 7").text


def test_help_and_palette_come_from_the_one_table():
    text = App(size=(120, 60)).press("?").text
    assert all(binding.description in text for binding in (*keys.MAIN, *keys.CURSOR))
    assert "epoch 100 " in App().press("<ctrl+p>100 ep<enter>").top
    assert "nothing matches" in App().press(":flip").text
    assert "flip this point" in App().press("c:flip").text
    assert App().press(":zzz<enter>").text == App().text


def test_pasted_text_is_never_taken_for_keys():
    app = App().paste("tTq")
    assert (app.run.epoch, app.has_quit) == (0, False)
    assert app.press("w").paste("1\t2\n3\n").press("<enter>").run.weights.tolist() == [[1, 2, 3]]


def test_a_pinned_run_stays_as_a_labelled_ghost():
    app = App(size=(120, 40)).press("Tp+rttt")
    assert "⠒ ⠒ pinned: rate 0.005" in app.pane("Errors")
    assert app.pane("Points").count("~") > 10
    assert "pinned" not in app.press("pp").pane("Errors")


def test_trials_vary_cancel_and_open_the_slowest(command):
    expected = command.json("trials --seed 7 --runs 20 --vary rate=0.01,0.1")["results"][1]
    app = App().press("Xo1000000<enter><escape>")
    assert "cancelled" in app.text
    text = app.press("o20<down>rate=0.01,0.1<enter>").wait().text
    assert re.search(r"rate=0.01 +rate=0.1", text)
    assert "40 of 40 done" in text
    assert "█" in text
    app.press("<right><enter>")
    assert f"rate 0.1 · seed {expected['slowest_seed']}" in app.top
    assert app.run.state.updates == expected["updates"]["max"]
    assert "seed 7 " in app.press("u").top


def test_old_footers_are_let_go():
    def footer_keys():
        gc.collect()
        return sum(type(each).__name__ == "FooterKey" for each in gc.get_objects())

    app = App().press("zz" * 2)
    before = footer_keys()
    app.press("zz" * 10)
    assert footer_keys() <= before
