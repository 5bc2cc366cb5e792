"""Training, going back, and changing the run, by keys."""

import re

import pytest

from keyboard import App
from perceptron_tui.tui import bindings, player
from runs import essence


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
    def after(keys):
        return App(f"--seed 3 --noise 0.1 --order {order}").press(keys)

    assert essence(after("s" * 150).run) == essence(after("t").run) == essence(after("ssmt").run)
    assert after("t" * 100).text == after("T").text


def test_keys_work_before_the_loop_is_compiled(uncompiled):
    from perceptron_tui.model import compiled

    assert "epoch 100 " in App("--noise 0.1").press("tTsm[[]vvv").top.replace("101", "100")
    assert not compiled.ready()


@pytest.mark.parametrize(
    "keys", ["t", "T", "s", "m", "r", "R", "n", "+", "b", "[", "w1,2,3<enter>", "dxor<enter>", "co<escape>"]
)
def test_undo_and_redo(keys):
    app = App("--seed 2 --order shuffle --noise 0.1").press("tts")
    before = app.text
    after = app.press(keys).text
    assert after != before
    assert app.press("u").text == before
    assert app.press("U").text == after


def test_undo_forgets_the_oldest_steps_before_it_fills_the_memory(monkeypatch):
    monkeypatch.setattr("perceptron_tui.model.timeline.MAX_BYTES", 500_000)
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


def test_no_view_key_changes_the_run():
    app = App("iris --test 0.2").press("ts")
    run = app.run
    for key in [key for binding in bindings.MAIN if binding.looks for key in binding.keys if key != "q"] * 3 + list(
        "Cpc?"
    ):
        app.session.press(key)
        assert app.text
    assert app.run is run


def test_the_rate_changes_in_mid_run_and_the_chart_marks_it():
    app = App("--seed 2 --noise 0.1", (120, 40)).press("ttt++t")
    assert re.search("rate 0.02 .* epoch 4 ", app.top)
    assert "r: rate changed" in app.pane("Errors")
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
    app = App().press(">> ")
    assert "playing flat out" in app.text
    assert app.wait().top.endswith("epoch 15 · 0 of 150 wrong · converged")
    assert "epoch 0 " in app.press("u").top


def test_play_rests_when_it_never_converges(monkeypatch):
    monkeypatch.setattr(player, "REST", 500)
    assert "epoch 500 " in App("xor").press(">> ").wait().top


def test_keys_wait_their_turn_behind_a_job_and_escape_stops_it(monkeypatch):
    monkeypatch.setattr("perceptron_tui.tui.session.PATIENCE", 0)
    monkeypatch.setattr("perceptron_tui.tui.session.TURN", 0.01)
    app = App("--points 1000000 --noise 0.1 --seed 1")
    for key in "Tz":
        app.session.press(key)
    assert app.session.view.zoomed
    for key in "wq":
        app.session.press(key)
    app.session.work()
    app.session.press("escape")
    run = app.run
    assert (app.session.job, app.session.dialog, app.session.quitting) == (None, None, False)
    assert 0 < run.epoch < 100
    assert essence(run.train(1)) == essence(run.restarted().train(run.epoch + 1))


def test_typed_weights():
    app = App("and --textbook").press("tw1, 1 -1.5<enter>")
    assert app.top.endswith("epoch 0 · 0 of 4 wrong")
    assert "y = -1x + 1.5" in app.text
    assert "needs 3 numbers (x, y, bias), not 2" in app.press("w1,2<enter>").text


def test_building_a_problem_from_an_empty_plot():
    app = App("empty --init 1,2,-0.5 --rate 1")
    assert "no points yet" in app.press("t").text
    assert "(0.25, -0.5): 0.25×1 + -0.5×2 + 1×-0.5 = -1.25 → guess -1" in app.press("c<enter>0.25,-0.5<enter>").text
    assert app.press("o").top.endswith("1 of 1 wrong")
    assert app.press("<up>khhx").top.endswith("1 of 2 wrong")
    assert app.press("f").top.endswith("2 of 2 wrong")
    assert app.press("D").top.endswith("1 of 1 wrong")
    assert "no point here" in app.press("D").text
    assert "(0.25, -0.5)" in app.press(".").text
    assert app.press("<escape>T").top.endswith("converged")


def test_a_click_puts_the_cursor_there_or_goes_to_an_epoch():
    from perceptron_tui.tui import cursor

    app = App().press("ttt")
    assert app.text
    cursor.click(app.session, 47, 2)
    assert app.session.view.cursor == pytest.approx((0.95, 0.95), abs=0.06)
    row = next(y for y, line in enumerate(app.text.split("\n")) if re.search(r"││ +2 +\d+ +\d+ +│", line))
    cursor.click(app.session, 60, row)
    assert "epoch 2 " in app.top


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
    assert all(binding.help in text for binding in (*bindings.MAIN, *bindings.CURSOR))
    assert "epoch 100 " in App().press("<ctrl+p>100 ep<enter>").top
    assert "flip" not in App().press(":flip").text.replace("> flip", "")


def test_pasted_text_is_never_taken_for_keys():
    app = App()
    app.session.paste("tTq")
    assert (app.run.epoch, app.session.quitting) == (0, False)
    app.press("w").session.paste("1\t2\n3\n")
    assert app.press("<enter>").run.weights.tolist() == [[1, 2, 3]]


def test_a_pinned_run_stays_as_a_labelled_ghost():
    app = App(size=(120, 40)).press("Tp+rttt")
    assert "~ pinned: rate 0.005" in app.pane("Errors")
    assert app.pane("Points").count("~") > 10
    assert "~" not in app.press("pp").pane("Errors")


def test_trials_vary_cancel_and_open_the_slowest(command):
    expected = command.json("trials --seed 7 --runs 20 --vary rate=0.01,0.1")["results"][1]
    app = App().press("X<escape>")
    assert "cancelled" in app.text
    text = app.press("o20<down>rate=0.01,0.1<enter>").wait().text
    assert re.search(r"rate=0.01 +rate=0.1", text)
    assert "40 of 40 done" in text
    assert "█" in text
    app.press("<right><enter>")
    assert f"rate 0.1 · seed {expected['slowest_seed']}" in app.top
    assert app.run.state.updates == expected["updates"]["max"]
    assert "seed 7 " in app.press("u").top
