"""All that the app knows, with no terminal in sight: the run and its past, the view, play, and any lesson."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from perceptron_tui.model.analysis.outcome import is_diverging
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.lessons.lesson import Lesson, Part, Question
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.runs.timeline import Timeline
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.files import lessons
from perceptron_tui.tui.files.autosave import Autosave
from perceptron_tui.tui.files.loading import OpenQuestion
from perceptron_tui.tui.files.request import Request
from perceptron_tui.tui.reports import wording
from perceptron_tui.tui.state.player import Player, is_time_to_rest
from perceptron_tui.tui.state.scene import Scene, Screen
from perceptron_tui.tui.state.verdicts import Verdicts
from perceptron_tui.tui.state.view import View
from perceptron_tui.tui.text import Phrase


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


class Session:
    def __init__(self, run: Run, given: Mapping[str, Any]) -> None:
        self.timeline = Timeline(run)
        self.view = View.of(run)
        self.verdicts = Verdicts()
        self.player = Player()
        self.course: Course | None = None
        self.given = dict(given)
        """Settings that the user chose, which other data's defaults must not replace."""
        self.message = Phrase(run.data.note, Ink.FAINT)
        self.is_quizzing = False
        self.autosave = Autosave()
        self.question: tuple[Request, OpenQuestion] | None = None
        """What the command line left open about its file, to be asked first."""

    @property
    def run(self) -> Run:
        return self.timeline.now

    @property
    def own_run(self) -> Run:
        """The user's, even while a lesson has the screen."""
        return self.course.own.now if self.course else self.run

    def scene(self, screen: Screen) -> Scene:
        run, message = self.run, self.message
        if not message.text and (not self.course or is_diverging(run)):
            message = Phrase(wording.trouble(run), Ink.BAD)
        if not (message.text or run.taken or self.course):  # those need the room in Step
            message = Phrase(self.autosave.failure, Ink.BAD)
        hides = self.is_quizzing or bool(self.course and self.course.question and not run.taken)
        return Scene(run, replace(self.view), self.verdicts.known(run, self.view.unit), message, screen, hides)

    def tell(self, text: str, ink: Ink = Ink.FOCUS) -> None:
        self.message = Phrase(text, ink)

    @contextlib.contextmanager
    def bad_input_told(self) -> Iterator[None]:
        """Bad input gets its one line, and the run stays as it was."""
        try:
            yield
        except InputError as error:
            self.tell(str(error), Ink.BAD)
        except MemoryError:
            self.tell("there is not enough memory for that", Ink.BAD)

    # Changing the run

    def go(self, run: Run, same_step: bool = False, keep_playing: bool = False) -> bool:
        """Did that lead anywhere? `same_step` is for a later part of one long action, which is undone as a whole."""
        before = self.run
        moved = run.state is not before.state or run.settings is not before.settings
        if moved:
            self.timeline.go(run, same_step)
            self._arrive(before)
        if run.stopped or not keep_playing:
            self.player.pause()
        if run.stopped:
            self.tell(f"stopped: {run.stopped}", Ink.BAD)
        return moved

    def draw_new_start(self, seed: int) -> None:
        """Random weights get no automatic copy, though in the run they look like typed ones."""
        before = self.run
        self.player.pause()
        self.timeline.go(before.with_new_start(seed))
        self._arrive(before, is_random=True)

    def undo(self) -> None:
        self._travel(self.run, self.timeline.undo(), "nothing to undo")

    def redo(self) -> None:
        self._travel(self.run, self.timeline.redo(), "nothing to redo")

    def _travel(self, before: Run, moved: bool, otherwise: str) -> None:
        self.player.pause()
        if moved:
            self._arrive(before)
        else:
            self.tell(otherwise)

    def _arrive(self, before: Run, is_random: bool = False) -> None:
        self.view.follow(self.run, before)
        self.follow_lesson()
        if not self.course or self.run.problem.setup.edits:  # of a lesson, only points that were drawn are kept
            self.autosave.notice(self.run, self.run if is_random else before)

    def play_on(self) -> bool:
        """Take play a slice further, if one is due."""
        before = self.run
        same_step = self.player.led_to(before)
        later = self.player.advance(before)
        if not later:
            return False
        self.go(later, same_step, keep_playing=not later.converged)
        if self.player.playing and is_time_to_rest(before, later):
            self.player.pause()
            self.tell(f"paused after {later.epoch:,} epochs without converging; space goes on")
        return True

    # Lessons

    def enter_lesson(self, opened: lessons.Opened) -> None:
        own = (self.course.own, self.course.own_view) if self.course else (self.timeline, self.view)
        self.course = Course(*own, opened.lesson, opened.number, opened.run)
        self._switch_to(Timeline(opened.run), View.of(opened.run), "")
        self.view.bring_up(opened.lesson.parts[0].show, opened.run)

    def follow_lesson(self, asked: bool = False) -> None:
        """Go on to the next part, if this one is done. One with nothing to do waits to be `asked`."""
        course = self.course
        if not (course and course.part and (asked or course.part.has_task) and course.can_go_on(self.run)):
            return
        course.go_on(self.run)
        if course.part:
            self.view.bring_up(course.part.show, self.run)
        elif course.number:
            lessons.remember_finished(course.number)

    def leave_lesson(self) -> None:
        if course := self.course:
            self.course = None
            self._switch_to(course.own, course.own_view, "back to your own run; L has the lessons")

    def _switch_to(self, timeline: Timeline, view: View, message: str) -> None:
        self.player.pause()
        self.timeline, self.view = timeline, view
        self.tell(message)
