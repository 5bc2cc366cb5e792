"""The keys for lessons and the quiz."""

import os

from perceptron_tui.model.analysis.quiz import Quiz
from perceptron_tui.model.lessons.from_toml import built_in
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.files import lessons, paths
from perceptron_tui.tui.screens import questions
from perceptron_tui.tui.screens.jobs import Jobs
from perceptron_tui.tui.screens.menu import Item, Menu
from perceptron_tui.tui.state.session import Session
from perceptron_tui.tui.widgets.fields import PathField


class LessonMenu(Menu[str]):
    """It starts on the lesson in hand, or else on the first that is not finished."""

    def __init__(self, in_hand: int) -> None:
        finished = lessons.finished()
        items = [
            Item(str(number), f"{lesson.title}{'  (finished)' if is_finished else ''}", str(number))
            for number, (lesson, is_finished) in enumerate(zip(built_in().values(), finished, strict=True), 1)
        ]
        entry = PathField(placeholder="pick one, or type a lesson file's path; your own run waits")
        first_unfinished = 0 if all(finished) else finished.index(False)
        super().__init__("Lessons", items, entry, in_hand - 1 if in_hand else first_unfinished)

    def matches(self, text: str) -> list[Item[str]]:
        if not text:
            return super().matches(text)
        entries = [entry for entry in paths.entries(text) if entry.name.endswith(".toml") or entry.is_folder]
        return super().matches(text) + [Item(entry.name, "", os.path.join(".", entry.path)) for entry in entries]

    def pick(self, item: Item[str]) -> None:
        if item.name.endswith(os.sep):
            self.entry.set_text(item.value.removeprefix(f".{os.sep}"))
        else:
            super().pick(item)


class LearningFlows:
    def __init__(self, session: Session, jobs: Jobs) -> None:
        self._session, self._jobs = session, jobs
        self._score = questions.Score()

    async def lessons(self) -> None:
        course = self._session.course
        if name := await self._jobs.ask(LessonMenu(course.number if course else 0)):
            await self.enter(name)

    async def enter(self, name: str) -> None:
        opened = await self._jobs.on_thread("reading", lambda progress: lessons.open_lesson(name))
        self._session.enter_lesson(opened)

    async def answer(self) -> None:
        """Or, where nothing is asked and nothing is left to do, go on."""
        course = self._session.course
        if course and course.question:
            if not await self._jobs.ask(questions.question_dialog(course.question)):
                return
            course.is_answered = True
            self._session.tell("Right.", Ink.STRONG)
        self._session.follow_lesson(asked=True)

    async def quiz(self) -> None:
        """Point after point, until Esc."""
        session, remark = self._session, ""
        try:
            while True:
                quiz = Quiz.on_next_point(session.run, session.view.unit)
                session.is_quizzing, session.view.cursor = True, None
                if (next_remark := await self._one_step(quiz, remark)) is None:
                    break
                remark = next_remark
        finally:
            session.is_quizzing = False
        if self._score.asked:
            session.tell(f"quiz: {self._score}; Q goes on")

    async def _one_step(self, quiz: Quiz, remark: str) -> str | None:
        """Gives what to say before the next, or None if the quiz has ended."""
        session, score = self._session, self._score
        words = questions.QuizWords(quiz, session.run, session.view.unit)
        if (guessed_right := await self._jobs.ask(questions.guess_dialog(quiz, words, score, remark))) is None:
            return None
        score.add(guessed_right)
        if (is_right := await self._jobs.ask(questions.weights_dialog(quiz, words, score, guessed_right))) is None:
            return None
        score.add(is_right)
        session.is_quizzing = False
        if not session.go(session.run.step()):
            return None
        if is_right:
            return "Right."
        return "" if await self._jobs.ask(questions.WorkingDialog(words, score)) else None
