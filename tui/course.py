"""Taking a lesson: it borrows the screen, watches the run, and gives the user's own run back."""

from dataclasses import replace
from typing import TYPE_CHECKING

from perceptron_tui.model.errors import InputError
from perceptron_tui.model.run import Run
from perceptron_tui.model.timeline import Timeline
from perceptron_tui.tui.canvas import Canvas, wrap
from perceptron_tui.tui.lessons import LESSONS, Lesson
from perceptron_tui.tui.stylesheet import Ink
from perceptron_tui.tui.view import View

if TYPE_CHECKING:
    from perceptron_tui.tui.session import Session

ROWS = 4
"""Each part of a lesson fits in this many, at 80 columns."""


class Course:
    def __init__(self, session: "Session") -> None:
        self.session, self.own, self.own_view = session, session.timeline, session.view
        self.number, self.stage = 1, 0

    @classmethod
    def enter(cls, session: "Session", number: int) -> None:
        if not 1 <= number <= len(LESSONS):
            raise InputError(f"there is no lesson {number}; they go from 1 to {len(LESSONS)}")
        course = session.course or cls(session)
        run = LESSONS[number - 1].start()
        session.course, session.timeline, session.view = course, Timeline(run), View()
        session.view.suit(run, None)
        session.tell("")
        course.number, course.stage = number, 0

    @property
    def lesson(self) -> Lesson:
        return LESSONS[self.number - 1]

    @property
    def done(self) -> bool:
        return self.stage == len(self.lesson.tasks)

    @property
    def text(self) -> str:
        return self.lesson.outcome if self.done else self.lesson.tasks[self.stage].text

    def notice(self, run: Run) -> None:
        if not self.done and self.lesson.is_done(self.lesson.tasks[self.stage], run):
            self.stage += 1

    def next(self) -> None:
        if self.number < len(LESSONS):
            self.enter(self.session, self.number + 1)
        else:
            self.leave()

    def leave(self) -> None:
        session = self.session
        session.player.pause()
        session.course, session.timeline, session.view = None, self.own, replace(self.own_view, scatter=None)
        session.tell("back to your own run; L has the lessons")

    def draw(self, body: Canvas) -> Canvas:
        """At the top. Gives the room that is left."""
        lines = wrap(self.text, min(body.width - 4, 116))
        box = body.part(0, 0, height=min(max(len(lines), ROWS if body.width < 100 else 3) + 2, body.height * 2 // 3))
        inside = box.box(f"Lesson {self.number}: {self.lesson.title}", border=Ink.GOOD if self.done else Ink.FOCUS)
        for y, line in enumerate(lines):
            inside.put(1, y, line)
        if self.done:
            box.caption(
                [("done", Ink.GOOD), ("N next lesson" if self.number < len(LESSONS) else "Esc leaves", Ink.FOCUS)]
            )
        else:
            box.caption(
                [
                    (f"part {self.stage + 1} of {len(self.lesson.tasks)}", Ink.FAINT),
                    ("lost? L starts it again", Ink.FAINT),
                ]
            )
        return body.part(0, box.height)
