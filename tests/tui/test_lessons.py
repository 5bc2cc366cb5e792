"""Each lesson is played to its end by the keys that it names, and each claim is checked on the way."""

import re

import numpy as np
import pytest

from keyboard import App
from perceptron_tui.model.analysis import separability
from perceptron_tui.model.lessons.built_in import LESSONS
from perceptron_tui.tui.text import wrap


class Learner(App):
    def __init__(self, number):
        super().__init__(f"--lesson {number}")
        assert f"Lesson {number}" in self.text

    def does(self, keys):
        """The lesson notices the last key, and no earlier one."""
        stage, (*before, last) = self.session.course.stage, re.findall(r"<\w+>|.", keys)
        assert self.press("".join(before)).session.course.stage == stage
        assert self.press(last).wait().session.course.stage == stage + 1
        assert " ".join(self.session.course.text.split()) in " ".join(self.text.replace("│", " ").split())
        return self.run

    def reads(self, *claims):
        assert all(claim in self.session.course.text for claim in claims)

    @property
    def verdict(self):
        return next(separability.verdicts(self.run.problem, self.run.settings.bias))

    @property
    def finished(self):
        return self.session.course.done


def first_clean_epoch(run):
    return run.counts.updates[:, 0].tolist().index(0) + 1


def test_1_a_guess():
    learner = Learner(1)
    assert (learner.run.data.x[0].tolist(), learner.run.weights.tolist()) == ([12, 4], [[0.5, -1, 0]])
    learner.does("s")
    assert "12×0.5 + 4×(-1) = 2 → guess +1, target +1" in learner.pane("Step")
    assert learner.does("w0.5,-2<enter>").judge().guesses[0] == 0
    assert "O" in learner.plotted
    assert learner.finished


def test_2_one_update():
    learner = Learner(2)
    run = learner.does("s")
    learner.reads("-0.24", "-0.08")
    assert run.taken.table.tolist() == [[0, 2, -2]]
    assert (run.taken.after - run.taken.before)[0] == pytest.approx([-0.24, -0.08, 0])
    run = learner.does("s")
    assert (run.taken.error(0), run.state.updates, run.judge().total) == (0, 1, 0)
    assert learner.finished


def test_3_epochs():
    learner = Learner(3)
    learner.reads(f"gets {learner.run.judge().total} of them wrong")
    learner.reads("{:.0f} updates".format(*learner.does("t").counts.table[0, 0]), f"{learner.run.judge().total} points")
    learner.reads(f"Epoch {first_clean_epoch(learner.press('>>').does(' '))} ", "y = 1.75x + 1.45")
    assert "x2 = 1.75 x1 + 1.45" in learner.press("<tab>").pane("Weights")
    assert learner.finished


def test_4_the_rate():
    learner = Learner(4)
    learner.reads(f"{learner.run.judge().total} of these")
    assert abs(learner.run.weights).min() > 1000 * 0.0001
    learner.reads(f"{learner.does('T').judge().total} are still wrong")
    step = learner.does("o1<enter>rmmm").taken
    assert np.linalg.norm(step.after - step.before) > np.linalg.norm(step.before)
    fast = learner.does("o<down><down><down><right><enter>T")
    learner.reads(f"{fast.state.updates} updates")
    slow = learner.does("po0.001<enter>rT")
    learner.reads(f"same {slow.state.updates} updates")
    assert slow.counts.table.tolist() == fast.counts.table.tolist()
    assert slow.weights * 1000 == pytest.approx(fast.weights)
    assert learner.finished


def test_5_the_zero_problem():
    learner = Learner(5)
    run = learner.does("T")
    assert (run.data.x[0].tolist(), run.data.y.tolist(), run.judge().wrong[0]) == ([0, 0], [1, 1, 1, 0], True)
    run = learner.does("bT")
    learner.reads(f"epoch {first_clean_epoch(run)}", f"the bias, {run.weights[0, -1]:g},")
    assert learner.finished


def test_6_margins():
    learner = Learner(6)
    learner.reads(f"{learner.verdict.margin:.3f}")
    learner.reads(f"just {learner.does('T').state.updates} updates", f"here {learner.verdict.bound:.1f}.")
    learner.reads(f"took {learner.does('o<up><up><up><up>300<enter>T').state.updates} updates")
    assert learner.verdict.margin < 0.01
    assert learner.finished


def test_7_xor():
    learner = Learner(7)
    assert set(learner.does("T").counts.updates[:, 0]) == {4}
    assert learner.verdict.separable is False
    run = learner.does("o<down><down><right><enter>T")
    learner.reads(f"epoch {first_clean_epoch(run)}", f"{run.weights[0, 2]:g} on {run.problem.names[2]}")
    assert learner.finished


def test_8_the_pocket():
    learner = Learner(8)
    data = learner.run.data
    assert ((data.x[:, 1] > data.target(data.x[:, 0])) != data.y).sum() == 10
    assert learner.verdict.separable is False
    classic = learner.does("T")
    learner.reads(f"leave {classic.judge().total} wrong")
    pocket = learner.does("po<down><right><enter>T")
    learner.reads(f"only {pocket.judge().total} wrong")
    assert pocket.state.weights.tolist() == classic.state.weights.tolist()
    assert (np.diff(pocket.counts.wrong[:, 0]) <= 0).all()
    assert learner.finished


def test_9_flowers():
    learner = Learner(9)
    run = learner.does("t" * 9)
    assert (run.judge().total, len(run.problem.y), len(run.problem.test_y)) == (0, 50, 50)
    learner.reads(f"shows {run.counts.test_wrong[-1, 0]:.0f} of the unseen")
    assert re.search(r"test.*9 +0 +0 +4", learner.pane("Errors"), re.S)
    assert "confusion matrix" in learner.press("vv").text
    assert learner.finished


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.title)
def test_every_part_fits_80_columns(lesson):
    assert all(len(wrap(text, 76)) <= 4 for text in (lesson.outcome, *(task.text for task in lesson.tasks)))


def test_another_run_than_the_one_described_does_not_count():
    assert Learner(3).press("nt").session.course.stage == 0


def test_leaving_restores_the_users_run_with_its_undo():
    app = App().press("ttv")
    run = app.run
    assert "Lesson 4" in app.press("L3<enter>TN").text
    assert app.session.own_run is run
    assert app.press("<escape>").run is run
    assert "distance" in app.text
    assert "epoch 1 " in app.press("u").top
