"""What has no work in it never takes the place of what has, and a copy that fails is shown at once."""

import gc
import os
import weakref
from pathlib import Path

import pytest

from keyboard import App, run_of
from perceptron_tui.tui.files import autosave
from perceptron_tui.tui.screens import jobs
from runs import essence

PETS = "weight,size,kind\n" + "".join(f"{i * 3},{i * 7 % 11}.5,{'cat' if i % 3 else 'dog'}\n" for i in range(30))


@pytest.fixture(autouse=True)
def pets(own_folders):
    Path("pets.csv").write_text(PETS)


def press_slowly(app, keys):
    """With time for a copy after each group of keys."""
    for group in keys.split():
        assert app.press(group).session.autosave.finish() == []
    return app


def kept():
    return [autosave.describe(path).split("  ")[1] for path in autosave.kept_runs()]


@pytest.mark.parametrize(
    ("line", "keys"),
    [("", "n n n"), ("", "R n R n"), ("", "+ b } dxor<enter>"), ("iris", "n n"), ("pets.csv", "n R n")],
)
def test_a_later_visit_with_no_work_leaves_no_copy(line, keys):
    trained = press_slowly(App("iris"), "T").run
    press_slowly(App(line), keys)
    assert kept() == ["iris, epoch 100"]
    assert essence(run_of("--resume")) == essence(trained)


@pytest.mark.parametrize("line", ["", "iris", "pets.csv"])
@pytest.mark.parametrize("keys", ["n", "r", "R n", "b"])
def test_starting_again_leaves_the_trained_run(line, keys):
    app = press_slowly(App(line), "tt")
    trained = app.run
    press_slowly(app, keys)
    assert essence(run_of("--resume")) == essence(trained)


@pytest.mark.parametrize("keys", ["s", "w1,2,3<enter> +", "co<escape> u", "dpets.csv<enter><enter> b"])
def test_work_without_a_whole_epoch_is_resumed_as_it_was_left(keys):
    press_slowly(App("iris"), "t")
    app = press_slowly(App(), keys)
    resumed = run_of("--resume")
    assert (essence(resumed), resumed.settings) == (essence(app.run), app.run.settings)
    assert len(resumed.problem.y) == len(app.run.problem.y)


def test_untrained_work_stands_beside_the_trained_run_until_it_is_trained():
    app = App().press("ttw1,2,3<enter>")
    press_slowly(app, "w3,2,1<enter> w1,1,1<enter>")
    assert kept() == ["line, epoch 0", "line, epoch 2"]
    press_slowly(app, "t")
    assert kept() == ["line, epoch 1"]


def test_no_number_of_untrained_copies_deletes_a_trained_one(monkeypatch):
    monkeypatch.setattr(autosave, "KEPT_RUNS", 2)
    press_slowly(App("iris"), "t")
    press_slowly(App(), " ".join(f"n w{number},2,3<enter>" for number in range(4)))
    assert kept() == ["line, epoch 0", "line, epoch 0", "iris, epoch 1"]


def test_a_copy_that_fails_is_shown_until_one_succeeds(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(jobs, "AUTOSAVE_AFTER", 0.01)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        app = App(size=(200, 40)).press("t")
        app.until(lambda: "No space left" in app.text)
        assert "not kept for --resume" in app.press("t").text
        assert "not kept" not in app.press("s").text
    app.press("t").until(lambda: "not kept" not in app.text and not app.session.autosave.is_behind)
    assert run_of("--resume").epoch == 3


def test_what_undo_forgets_is_freed_without_a_garbage_collection(monkeypatch):
    monkeypatch.setattr("perceptron_tui.model.runs.timeline.MAX_BYTES", 1)
    app = App("pets.csv --kernel rbf:1")
    gc.disable()
    try:
        problems = [weakref.ref(press_slowly(app, "nt").run.problem) for _ in range(20)]
        assert [problem() for problem in problems[:10]] == [None] * 10
    finally:
        gc.enable()
