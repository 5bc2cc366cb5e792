"""Taking a lesson: it borrows the screen, watches the run, and gives the user's own run back."""

from dataclasses import dataclass

from perceptron_tui.model.lessons.built_in import LESSONS
from perceptron_tui.model.lessons.lesson import Lesson
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.runs.timeline import Timeline
from perceptron_tui.tui.state.view import View


@dataclass
class Course:
    own: Timeline
    own_view: View
    number: int
    stage: int = 0

    @property
    def lesson(self) -> Lesson:
        return LESSONS[self.number - 1]

    @property
    def is_last(self) -> bool:
        return self.number == len(LESSONS)

    @property
    def done(self) -> bool:
        return self.stage == len(self.lesson.tasks)

    @property
    def text(self) -> str:
        return self.lesson.outcome if self.done else self.lesson.tasks[self.stage].text

    def notice(self, run: Run) -> None:
        if not self.done and self.lesson.is_done(self.lesson.tasks[self.stage], run):
            self.stage += 1
