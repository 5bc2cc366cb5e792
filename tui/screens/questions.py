"""The dialogs that ask the learner something: a lesson's question, and the quiz."""

from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from perceptron_tui.model.analysis.quiz import Quiz
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.lessons.lesson import Question
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.words import rounded
from perceptron_tui.tui.screens.dialog import Dialog
from perceptron_tui.tui.screens.form import Field, Form, Texts
from perceptron_tui.tui.step.arithmetic import Sum, digits_to_show, factor
from perceptron_tui.tui.step.outcomes import counted_as

TRIES = 3
"""Wrong answers, after which the right one is given."""


def question_dialog(question: Question) -> Form[bool]:
    wrong_answers = 0

    def read(texts: Texts) -> bool:
        nonlocal wrong_answers
        if question.is_right(texts["answer"]):
            return True
        wrong_answers += 1
        if wrong_answers >= TRIES:
            answer = question.answer
            raise InputError(f"It is {answer if isinstance(answer, str) else _listed(answer, 6)}. {question.hint}")
        raise InputError(f"Not quite. {question.hint or 'Try again.'}")

    field = Field("answer", help="Esc goes back to look.", suggestions=question.choices)
    return Form("Question", [field], read, question.text)


@dataclass
class Score:
    right: int = 0
    asked: int = 0

    def add(self, is_right: bool) -> None:
        self.right, self.asked = self.right + is_right, self.asked + 1

    def __str__(self) -> str:
        return f"{self.right} of {self.asked} right"


def _listed(values: "tuple[float, ...] | list[float]", digits: int) -> str:
    return ", ".join(rounded(value, digits) for value in values)


class QuizWords:
    """What is said about one step of the quiz."""

    def __init__(self, quiz: Quiz, run: Run, unit: int) -> None:
        self._quiz, self._run = quiz, run
        step = run.coming()
        assert step
        self._total = step.sums[unit]
        self._error = step.errors[unit]
        self._sum = Sum.of(quiz.inputs, quiz.before, self._total)
        self._digits = max(digits_to_show(quiz.before, quiz.after) + 1, self._sum.digits, 4)

    @property
    def weights(self) -> str:
        return _listed(self._quiz.before.tolist(), self._digits)

    @property
    def given(self) -> str:
        quiz = self._quiz
        last = "; the last is the bias" if self._run.settings.bias else ""
        inputs = _listed(quiz.inputs.tolist(), self._digits)
        return f"Point #{quiz.number} has the inputs ({inputs}).\nThe weights are ({self.weights}){last}."

    @property
    def guess_working(self) -> str:
        guess = "a tie, which counts as wrong" if self._quiz.guess == "tie" else f"the guess {self._quiz.guess}"
        return f"{self._sum.left_side()} = {self._sum.total}, so {guess}."

    @property
    def update_asked(self) -> str:
        run = self._run
        hyper = self._run.learner.hyper
        negative, positive, *_ = self._quiz.choices
        text = f"Its target is {self._quiz.target}, and the rate {run.settings.text('rate')}."
        counts = counted_as(negative, positive, hyper.negative_target)
        return f"{text} In the error, {counts}." if counts else text

    @property
    def update_working(self) -> str:
        if not self._error:
            return f"The error is 0, so the weights stay at ({self.weights})."
        rate = self._run.settings.text("rate")
        error = rounded(self._error, 4)
        lines = [f"The error is {error}, and each weight gains rate × error × input:"]
        for weights in zip(self._quiz.before, self._quiz.inputs, self._quiz.after, strict=True):
            before, x, after = (rounded(value, self._digits) for value in weights)
            lines.append(f"  {before} + {rate}×{factor(error)}×{factor(x)} = {after}")
        return "\n".join(lines)


def guess_dialog(quiz: Quiz, words: QuizWords, score: Score, remark: str) -> Form[bool]:
    field = Field("guess", help="What does the perceptron guess? Esc ends the quiz.", suggestions=quiz.choices)
    above = f"{remark}\n{words.given}".strip()
    title = f"Quiz: {score}" if score.asked else "Quiz"
    return Form(title, [field], lambda texts: quiz.is_the_guess(texts["guess"]), above)


def weights_dialog(quiz: Quiz, words: QuizWords, score: Score, guessed_right: bool) -> Form[bool]:
    verdict = f"Right: {quiz.guess}." if guessed_right else f"No: {words.guess_working}"
    field = Field("weights", words.weights, "What are the weights after this point? Enter alone says that they stay.")
    above = f"{words.given}\n{verdict}\n{words.update_asked}"
    return Form(f"Quiz: {score}", [field], lambda texts: quiz.are_the_weights(texts["weights"]), above)


class WorkingDialog(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "dismiss(True)", "Next point", key_display="Enter")]

    def __init__(self, words: QuizWords, score: Score) -> None:
        super().__init__(f"Quiz: {score}", small=True)
        self._text = f"No. {words.update_working}"

    def compose_box(self) -> ComposeResult:
        yield Static(Content(self._text))
