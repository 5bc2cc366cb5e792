"""Whatever a user made can be got back."""

import json
import os
import signal
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from old_copies import opened_as_it_was

from keyboard import App, run_of
from perceptron_tui.model import InputError
from perceptron_tui.model.runs import saved
from perceptron_tui.tui.files import autosave, loading
from perceptron_tui.tui.files.request import Request
from pty_driver import PROGRAM, Terminal
from real_app import start
from runs import essence

CASES = Path(__file__).parent / "cases"
OLD_COPIES = [json.loads(line) for line in (CASES / "copies-of-0.1.0.jsonl").read_text().splitlines()]
PETS = "weight,size,kind\n" + "".join(f"{i * 3},{i * 7 % 11}.5,{'cat' if i % 3 else 'dog'}\n" for i in range(30))


@pytest.fixture(autouse=True)
def pets(own_folders):
    Path("pets.csv").write_text(PETS)


def quit(app):
    return app.session.autosave.finish()


def kept():
    return [run_of(str(path)) for path in autosave.kept_runs()]


def test_a_run_has_one_copy_for_the_user_alone():
    app = App()
    for _ in range(3):
        assert quit(app.press("t")) == []
    assert [essence(run) for run in kept()] == [essence(app.run)]
    assert {path.stat().st_mode & 0o077 for path in (*autosave.kept_runs(), autosave.state_folder())} == {0}


def test_only_work_counts():
    quit(App().press("vz?<escape>L1<enter>s"))
    assert kept() == []
    quit(App().press("s"))
    assert len(kept()) == 1


@pytest.mark.parametrize("then", ["n", "dxor<enter>", "L1<enter>"])
def test_drawn_points_outlive_other_data(then):
    app = App("empty").press("cox<escape>")
    drawn = app.run.problem.x.tolist()
    quit(app.press(then))
    assert drawn and run_of("--resume").problem.x.tolist() == drawn


def test_drawn_points_are_in_the_data_dialog_and_no_other_runs_push_them_out(monkeypatch):
    monkeypatch.setattr(autosave, "KEPT_RUNS", 2)
    app = App("empty").press("co<escape>")
    quit(app.press("dxor<enter>tdand<enter>tdor<enter>t"))
    assert [run.data.name for run in kept()] == ["or", "and", "empty"]
    assert len(App().press("dkept 3<enter>").run.problem.y) == 1


def test_a_file_opened_in_a_lesson_has_its_own_settings_and_is_kept():
    app = App("--lesson 1").press("dpets.csv<enter><enter>t")
    assert (app.run.settings.rule, app.run.settings.scale, app.run.settings.rate) == ("steady", "standard", 0.005)
    quit(app)
    assert essence(run_of("--resume")) == essence(app.run)


def test_a_run_outlives_its_file():
    app = App("pets.csv --test pets.csv --positive cat").press("co<escape>ts")
    quit(app)
    Path("pets.csv").unlink()
    assert essence(App("--resume").press("t").run) == essence(app.press("t").run)


def test_a_large_file_is_needed_again_but_never_blocks_resume(monkeypatch):
    monkeypatch.setattr(autosave, "SMALL_CELLS", 10)
    app = App("pets.csv").press("t")
    assert "pets.csv unchanged" in quit(app)[0]
    assert essence(run_of("--resume")) == essence(app.run)
    Path("pets.csv").write_text(PETS + "1,2,cat\n")
    with pytest.raises(InputError, match=r"changed.*pets\.csv"):
        run_of("--resume")
    (autosave.state_folder() / "run-0-0.json").write_bytes(saved.dumps(run_of("and").train(2)))
    (autosave.state_folder() / "run-9-0.json").write_text("{")
    resumed = App("--resume")
    assert resumed.run.epoch == 2
    assert "an earlier run" in resumed.text


def test_a_run_from_a_save_or_with_many_generated_points_resumes():
    App("pets.csv").press("tSrun.json<enter>")
    Path("pets.csv").unlink()
    for line in "run.json", "--points 600000":
        path = autosave.keep(run := App(line).press("t").run)
        assert essence(run_of(str(path))) == essence(run)
        assert path.stat().st_size < 10_000


def test_a_trial_on_edited_points_resumes_with_those_points():
    Path("test.csv").write_text("x,y,label\n0.1,0.2,1\n0.3,-0.9,-1\n")
    app = App("--seed 1 --test test.csv").press("co<escape>X").wait().press("<down><enter>")
    quit(app)
    assert app.run.settings.seed != 1
    assert run_of("--resume").problem.x.tolist() == app.run.problem.x.tolist()


def test_a_killed_app_has_kept_its_run():
    with start() as terminal:
        terminal.send("ttt")
        terminal.until("epoch 3")
        give_up = time.monotonic() + 60
        while [run.epoch for run in kept()] != [3] and time.monotonic() < give_up:
            terminal.settle(0.1, 0.1)
        os.kill(terminal.pid, signal.SIGKILL)
    assert run_of("--resume").epoch == 3


def test_a_dozen_apps_that_end_together_lose_nothing():
    with ExitStack() as stack:
        terminals = [stack.enter_context(Terminal([PROGRAM, "--seed", str(seed)], 80, 24)) for seed in range(12)]
        for terminal in terminals:
            terminal.until("epoch 0", 90)
        for terminal in terminals:
            terminal.send("sq")
        assert [terminal.wait(60) for terminal in terminals] == [0] * 12
    assert sorted(run.settings.seed for run in kept()) == list(range(12))


@pytest.mark.parametrize("old", OLD_COPIES, ids=lambda old: old["file"])
def test_a_copy_of_version_1_arrives_at_what_was_read_then(old):
    """0.1.0 wrote each after two epochs, and gave `weights` three epochs later. Only the file's folder is changed."""
    run = opened_as_it_was(old)
    assert run.train(3).weights.tolist() == old["weights"]


GUESSES = {
    "formats": ["_guess_format", "_guess_encoding"],
    "separated": [
        "find_separator",
        "find_heading",
        "usual_width",
        "_has_single_quotes",
        "_ends_in_totals",
        "find_stray_quotes",
        "data_frame_heading",
    ],
    "building": ["guess_label", "why_no_input", "split_columns", "rival_labels", "_thins_out_a_class"],
    "binary": ["_index_columns", "_cell_labels"],
    "typed": ["_not_for_training"],
    "columns": ["_told_apart_by_case"],
    "columns.Column": ["_is_mostly_words", "_keeps_apart", "_is_scale"],
}


@pytest.mark.parametrize("file", sorted((CASES / "files").iterdir()), ids=lambda file: file.name)
def test_a_copy_without_rows_is_read_again_with_no_guessing(file, monkeypatch):
    try:
        first = loading.open_run(Request(str(file)))
    except InputError as error:
        assert file.name in str(error)
        return
    Path("copy.json").write_bytes(saved.dumps(first, with_rows=False))
    for owner, names in GUESSES.items():
        for name in names:
            monkeypatch.setattr(f"perceptron_tui.model.data.table.{owner}.{name}", None)
    monkeypatch.setattr("perceptron_tui.model.data.table.building.MOST_SKIPPED", 0.5)
    assert saved.dumps(run_of("copy.json")) == saved.dumps(first)
