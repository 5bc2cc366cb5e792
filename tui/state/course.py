"""Taking a lesson: it borrows the screen, watches the run, and gives the user's own run back."""

from dataclasses import dataclass

from perceptron_tui.model.lessons.lesson import Lesson, Part, Question
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.runs.timeline import Timeline
from perceptron_tui.tui.state.view import View


@dataclass
class Course:
    own: Timeline
    own_view: View
    lesson: Lesson
    number: int
    """0 for a lesson from a file."""
    start: Run
    """As the present part began."""
    stage: int = 0
    is_answered: bool = False

    @property
    def part(self) -> Part | None:
        """None once it is finished."""
        return self.lesson.parts[self.stage] if self.stage < len(self.lesson.parts) else None

    @property
    def question(self) -> Question | None:
        """If one is waiting for its answer."""
        return self.part.question if self.part and not self.is_answered else None

    @property
    def text(self) -> str:
        return self.part.text if self.part else self.lesson.ending

    def difference(self, run: Run) -> str:
        return self.part.difference(self.start, run) if self.part else ""

    def can_go_on(self, run: Run) -> bool:
        return self.part is not None and not self.question and self.part.is_done(self.start, run)

    def go_on(self, run: Run) -> None:
        self.stage = self.stage + 1
        self.start = run
        self.is_answered = False
