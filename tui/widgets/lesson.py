"""The lesson's text, above the panes."""

from textual.widgets import Static

from perceptron_tui.model.lessons.from_toml import built_in
from perceptron_tui.model.runs.run import Run
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.state.session import Course
from perceptron_tui.tui.text import Line, Phrase, hint
from perceptron_tui.tui.widgets.pane import GAP, content_of


class LessonBox(Static):
    _shown: tuple[str, Line, Line, Line] | None = None

    def show(self, course: Course | None, run: Run) -> None:
        self.display = course is not None
        if not course:
            return
        name = f"Lesson {course.number}" if course.number else "Lesson"
        title = [Phrase(f"{name}: {course.lesson.title}", Ink.STRONG)]
        text = [Phrase(course.text)]
        if course.question:
            text.append(Phrase(f"{' ' if course.text else ''}{course.question.text}", Ink.STRONG))
        shown = self.app.theme, title, text, _caption(course, run)
        if shown != self._shown:
            self._shown = shown
            self.border_title, content, self.border_subtitle = (content_of(line, self.app.theme) for line in shown[1:])
            self.update(content)
            self.set_class(course.part is None, "-done")


def _caption(course: Course, run: Run) -> Line:
    if not course.part:
        has_next = 0 < course.number < len(built_in())
        return [
            Phrase("done", Ink.STRONG),
            GAP,
            hint("N next lesson", "N") if has_next else hint("Esc leaves", "escape"),
        ]
    if difference := course.difference(run):
        return [hint("B goes back:", "B"), Phrase(f" {difference}", Ink.BAD)]
    place = Phrase(f"part {course.stage + 1} of {len(course.lesson.parts)}", Ink.FAINT)
    if course.question:
        return [place, GAP, hint("Enter to answer", "enter")]
    if course.can_go_on(run):
        return [place, GAP, hint("Enter goes on", "enter")]
    return [place, GAP, hint("lost? B goes back to this part's start", "B", Ink.FAINT)]
