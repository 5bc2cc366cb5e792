"""The lesson's text, above the panes."""

from textual.content import Content
from textual.widgets import Static

from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.state.course import Course
from perceptron_tui.tui.text import Phrase, hint
from perceptron_tui.tui.widgets.lines import content_of
from perceptron_tui.tui.widgets.pane import GAP


class LessonBox(Static):
    _shown: tuple[str, str] | None = None

    def show(self, course: Course | None) -> None:
        self.display = course is not None
        if not course or self._shown == (course.text, self.app.theme):
            return
        self._shown = course.text, self.app.theme
        if not course.done:
            part = f"part {course.stage + 1} of {len(course.lesson.tasks)}"
            caption = [Phrase(part, Ink.FAINT), GAP, hint("lost? L starts it again", "L", Ink.FAINT)]
        elif course.is_last:
            caption = [Phrase("done", Ink.STRONG), GAP, hint("Esc leaves", "escape")]
        else:
            caption = [Phrase("done", Ink.STRONG), GAP, hint("N next lesson", "N")]
        self.update(Content(course.text))
        self.set_class(course.done, "-done")
        self.border_title = Content(f"Lesson {course.number}: {course.lesson.title}")
        self.border_subtitle = content_of(caption, self.app.theme)
