"""Each lesson is played to its end by the keys that it names, and each claim and answer is checked on the way."""

import re
from pathlib import Path

import numpy as np
import pytest

from keyboard import App
from perceptron_tui.model.analysis.best_line import best_line
from perceptron_tui.model.analysis.verdict import verdicts
from perceptron_tui.model.lessons.from_toml import built_in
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

    def answers(self, *answer):
        self.does(f"<enter>{','.join(map(str, answer))}<enter>")

    def reads(self, *claims):
        assert [claim for claim in claims if claim not in self.session.course.text] == []

    @property
    def verdict(self):
        return verdicts(self.run)[0]

    @property
    def finished(self):
        return self.session.course.part is None


def first_clean_epoch(run):
    return run.counts.updates[:, -1].tolist().index(0) + 1


def test_1_a_guess():
    learner = Learner(1)
    assert "12×0.5 + 4×(-1) = ?" in learner.pane("Step")
    learner.answers(learner.run.coming().sums[0])
    learner.does("s")
    assert "12×0.5 + 4×(-1) = 2 → guess +1, target +1" in learner.pane("Step")
    assert learner.does("w0.5,-2<enter>").judge().guesses[0] == 0
    assert "O" in learner.plotted
    assert learner.finished


def test_2_one_update():
    learner = Learner(2)
    learner.answers(*learner.run.step().weights[0, :2])
    run = learner.does("s")
    learner.reads("({:.2f}, {:.2f})".format(*(run.taken.after - run.taken.before)[0]))
    assert "rate×error×input" in learner.pane("Points")
    run = learner.does("s")
    assert (run.taken.errors[0], run.state.updates, run.judge().total) == (0, 1, 0)
    assert learner.finished


def test_3_epochs():
    learner = Learner(3)
    learner.reads(f"gets {learner.run.judge().total} of them wrong")
    learner.reads("{:.0f} updates".format(*learner.does("t").counts.table[0, 0]), f"{learner.run.judge().total} points")
    learner.answers("no")
    a, b, _ = learner.press(">>").does(" ").weights[0]
    learner.reads(f"Epoch {first_clean_epoch(learner.run)} ", f"slope {-a / b:.2f}")
    assert learner.finished


def test_4_the_rate():
    learner = Learner(4)
    learner.reads(f"{learner.run.judge().total} of these")
    assert abs(learner.run.weights).min() > 1000 * 0.0001
    learner.reads(f"{learner.does('T').judge().total} are still wrong")
    step = learner.does("o1<enter>rmmm").taken
    assert np.linalg.norm((step.after - step.before)[0, :2]) > np.linalg.norm(step.before[0, :2])
    fast = learner.does("o<down><down><down><right><enter>T")
    learner.reads(f"{fast.state.updates} updates")
    learner.answers(fast.state.updates)
    slow = learner.does("po0.001<enter>rT")
    learner.reads(f"same {slow.state.updates} updates")
    assert slow.counts.table.tolist() == fast.counts.table.tolist()
    assert slow.weights * 1000 == pytest.approx(fast.weights)
    assert learner.finished


def test_5_the_zero_problem():
    learner = Learner(5)
    learner.answers(0)
    run = learner.does("T")
    assert (run.data.x[0].tolist(), run.judge().wrong[0], learner.verdict.witnesses) == ([0, 0], True, (0,))
    run = learner.does("bT")
    learner.reads(f"epoch {first_clean_epoch(run)}", f"the bias, {run.weights[0, -1]:g},")
    assert learner.finished


def test_6_margins():
    learner = Learner(6)
    learner.reads(f"margin: {best_line(learner.run.problem.x, learner.run.problem.y == 1, True).margin:.3f}")
    assert "margin 0.298 in the picture" in learner.text
    learner.reads(f"took {learner.does('T').state.updates} updates", f"here {learner.verdict.bound:.1f}.")
    learner.reads(f"as an input, {learner.verdict.margin:.3f}")
    learner.answers(4)
    learner.reads(f"took {learner.does('o<up><up><up><up>300<enter>T').state.updates} updates")
    assert "margin 0.01 in the picture" in learner.text
    assert learner.finished


def test_7_xor():
    learner = Learner(7)
    learner.answers(3)
    assert set(learner.does("T").counts.updates[2:, 0]) == {4}
    assert learner.verdict.separable is False
    run = learner.does("o<down><down><right><enter>T")
    learner.reads(f"epoch {first_clean_epoch(run)}", f"{run.weights[0, 2]:g} on x1*x2")
    assert learner.finished


def test_8_the_pocket():
    learner = Learner(8)
    data = learner.run.data
    assert ((data.x[:, 1] > data.target(data.x[:, 0])) != data.y).sum() == 10
    assert learner.verdict.separable is False
    learner.answers("n")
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
    learner.answers("No")
    learner.reads(f"{run.judge(held_out=True).total} are on the wrong side")
    assert "held out: 4 of 50 wrong" in learner.text
    learner.does("<enter>")
    assert "confusion matrix" in learner.press("vv").text
    assert learner.finished


def test_10_many_classes():
    learner = Learner(10)
    learner.answers("ABC"[[verdict.separable for verdict in verdicts(learner.run)].index(False)])
    assert learner.does("T").judge().wrong.tolist() == (learner.run.problem.y == 1).tolist()
    learner.reads(f"After {learner.does('O<down><down><down><right><enter>T').state.updates} updates")
    assert learner.finished


def test_11_kernels():
    learner = Learner(11)
    learner.does("t")
    assert "Gram matrix" in learner.text
    learner.answers((1 + learner.run.problem.x[1, 3]) ** 2)
    run = learner.does("O<down><down><right><enter>T")
    learner.reads("{:.0f}, {:.0f}, {:.0f} and {:.0f}".format(*run.state["alphas"][0]))
    assert "Gram matrix" in learner.press("vv").text
    assert learner.finished


def test_12_the_sigmoid():
    learner = Learner(12)
    learner.answers("1/2")
    learner.answers(*learner.run.step().weights[0])
    assert learner.does("ssss").judge().total == 0
    assert (np.diff(learner.does("T").counts.loss[:, 0]) < 0).all()
    assert learner.finished


def test_13_a_hidden_layer():
    learner = Learner(13)
    learner.does("s")
    learner.answers(0.5 * 0.4 * -2)
    assert "↑ h2  → h1" in learner.text
    assert learner.press(">>").does(" ").judge().total == 0
    assert learner.finished


def test_14_overfitting():
    learner = Learner(14)
    learner.reads(f"{learner.run.learner.size} weights", f"only {len(learner.run.problem.y)} training")
    early = learner.does("T")
    learner.answers("up")
    late = learner.does("T" * 9)
    assert late.counts.loss[-50:].mean() < early.counts.loss[-1] / 2
    assert late.counts["test_loss"][-50:].mean() > 1.5 * early.counts["test_loss"][-1]
    shrunk = learner.does("O<down><down><down><down><down>0.01<enter>" + "T" * 10)
    assert shrunk.judge().total > late.judge().total
    assert shrunk.counts["test_loss"][-50:].mean() < 1.1 * early.counts["test_loss"][-1]
    assert learner.finished


@pytest.mark.parametrize("lesson", built_in().values(), ids=built_in())
def test_every_lesson_asks_something_and_fits_80_columns(lesson):
    texts = [f"{part.text} {part.question.text if part.question else ''}" for part in lesson.parts]
    assert [text for text in (lesson.ending, *texts) if len(wrap(text, 76)) > 4] == []
    assert any(part.question and part.question.hint for part in lesson.parts)


@pytest.mark.parametrize(
    ("keys", "difference"),
    [
        ("+tt", "rate is 0.01, but this part needs 0.005"),
        ("nt", "seed is"),
        ("co<escape>t", "the points were edited"),
        ("+t-", "it has trained at another rate"),
    ],
)
def test_a_lesson_says_what_differs_and_offers_the_way_back(keys, difference):
    learner = Learner(3).press(keys)
    assert f"B goes back: {difference}" in learner.text
    assert learner.press("B").does("t").epoch == 1


def test_training_before_the_change_that_is_asked_for():
    learner = Learner(4)
    learner.does("T")
    assert "rate is still 0.0001, but this part needs 1" in learner.press("t").text


def test_a_part_that_is_done_already_says_so():
    learner = Learner(3)
    learner.does("T")
    learner.answers("no")
    assert "Enter goes on" in learner.text
    learner.does("<enter>")


def test_wrong_answers_get_the_hint_and_then_the_answer():
    learner = Learner(1).press("<enter>3<enter>")
    assert "Not quite. Work out 12×0.5" in learner.text
    assert "is not a number" in learner.press("<ctrl+u>two<enter>").text
    assert "It is 2." in learner.press("<ctrl+u>4<enter><enter>").text


def test_finished_lessons_are_remembered():
    assert Learner(1).press("<enter>2<enter>sw0.5,-2<enter>").finished
    menu = App().press("L")
    assert re.findall(r"(\d+) .*\(finished\)", menu.text) == ["1"]
    assert "Lesson 2" in menu.press("<enter>").text


def test_leaving_restores_the_users_run_with_its_undo():
    app = App().press("ttv")
    run = app.run
    assert "Lesson 4" in app.press("L3<enter>TN").text
    assert app.session.own_run is run
    assert app.press("<escape>").run is run
    assert "distance" in app.text
    assert "epoch 1 " in app.press("u").top


def test_a_teachers_lesson_with_data_beside_it():
    Path("course").mkdir()
    Path("course/and.csv").write_text("a,b,out\n0,0,no\n0,1,no\n1,0,no\n1,1,yes\n")
    Path("course/one.toml").write_text(
        'title = "[b]Mine\\u001b[31m"\ndata = "and.csv"\ntextbook = true\n[[parts]]\ntext = "Press T [/b]"\n'
        "goal = { converged = true }\n[[parts]]\nquestion = 'Weights?'\nanswer = [3, 2, -4]\n"
    )
    for app in App("--lesson course/one.toml"), App().press("Lcourse/o<enter>"):
        assert "Lesson: [b]Mine [31m" in app.text
        assert "Press T [/b]" in app.text
        assert "the end of this lesson" in app.press("T<enter>(3, 2, -4)<enter>").text
