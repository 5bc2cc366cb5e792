"""All that the app knows, with no terminal in sight: keys come in, the run changes, and panes draw from it."""

import contextlib
import math
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from perceptron_tui.model.errors import InputError
from perceptron_tui.model.run import Run
from perceptron_tui.model.timeline import Timeline
from perceptron_tui.tui import bindings
from perceptron_tui.tui.findings import Findings
from perceptron_tui.tui.player import Player
from perceptron_tui.tui.request import Request
from perceptron_tui.tui.stylesheet import Ink, Look
from perceptron_tui.tui.view import View

if TYPE_CHECKING:
    from perceptron_tui.tui.course import Course
    from perceptron_tui.tui.dialogs.dialog import Dialog

TURN = 0.03
"""Seconds of work between two looks at the keyboard."""
WAIT = 0.01
"""Seconds between looks at something that another thread is doing."""
PATIENCE = 0.2
"""Seconds after which a job shows its progress, and Esc stops it."""
Slices = Iterable[Run | None]
"""The runs on the way to a result; None while there is only waiting to do."""


@dataclass
class Job:
    slices: Iterator[Run | None]
    progress: Callable[[], str]
    began: float
    moved: bool = False


class Session:
    def __init__(self, run: Run, request: Request | None = None, look: Look | None = None) -> None:
        self.timeline, self.view, self.findings = Timeline(run), View(), Findings()
        self.look = look or Look()
        self.given = dict(request.given) if request else {}
        """Settings that the user chose, which other data's defaults must not replace."""
        self.size = (80, 24)
        self.player = Player()
        self.dialog: Dialog | None = None
        self.course: Course | None = None
        self.job: Job | None = None
        self.message: tuple[str, Ink] = (run.data.note, Ink.FAINT)
        self.worked = self.quitting = False
        self.changed = True
        """Is the screen out of date?"""
        self._waiting: deque[tuple[str, Callable[[], object]]] = deque()
        self.view.suit(run, None)

    @property
    def run(self) -> Run:
        return self.timeline.now

    @property
    def own_run(self) -> Run:
        """The user's, even while a lesson has the screen."""
        return self.course.own.now if self.course else self.run

    def tell(self, text: str, ink: Ink = Ink.FOCUS) -> None:
        self.message, self.changed = (text, ink), True

    # Keys

    def press(self, key: str) -> None:
        """`key` is a character, or a name such as `enter`. While a job runs, keys wait their turn."""
        if self.job and key == "escape":
            self.finish(self.job.began + PATIENCE - time.monotonic())  # it was meant for what follows a quick job
        if key in bindings.ALWAYS_QUIT:
            self.quitting = True
        elif self.job and key == "escape":
            self.job = None
            self._waiting.clear()
            self.tell("stopped")
        elif self.job and not self.dialog and bindings.may_overtake(self, key, (key for key, _ in self._waiting)):
            self._handle(key)
        else:
            self.in_turn(lambda: self._handle(key), key)

    def paste(self, text: str) -> None:
        """Pasted text is never taken for keys."""
        self.in_turn(lambda: self.dialog.paste(" ".join(text.splitlines()).strip()[:200_000]) if self.dialog else None)

    def in_turn(self, action: Callable[[], object], key: str = "") -> None:
        if self.job:
            self._waiting.append((key, action))
        else:
            self.changed = True
            with self.bad_input_told():
                action()

    def _handle(self, key: str) -> None:
        self.changed = True
        if self.dialog:
            self.dialog.press(key)
        elif binding := bindings.find(self, key):
            self.perform(binding)

    def perform(self, binding: bindings.Binding) -> None:
        self.tell("")
        if not binding.keeps_playing:
            self.player.pause()
        with self.bad_input_told():
            binding.action(self)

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

    def go(self, run: Run, same_step: bool = False) -> bool:
        """Did that lead anywhere?"""
        before = self.run
        if moved := run.state is not before.state or run.settings is not before.settings:
            self.timeline.go(run, same_step)
            self.arrive(before)
        if run.stopped:
            self.player.pause()
            self.tell(f"stopped: {run.stopped}", Ink.BAD)
        return moved

    def arrive(self, before: Run) -> None:
        self.view.suit(self.run, before)
        self.changed = True
        if self.course:
            self.course.notice(self.run)
        else:
            self.worked = True

    def start(self, slices: Slices, progress: Callable[[], str]) -> None:
        self.job = Job(iter(slices), progress, time.monotonic())

    # Time

    def work(self) -> float:
        """Take a turn at whatever is under way. Gives the seconds until there is more to do."""
        end = time.monotonic() + TURN
        while self.job and time.monotonic() < end:
            if not self._work_on(self.job):
                return WAIT
            while not self.job and self._waiting:
                self.in_turn(self._waiting.popleft()[1])
        if self.job:
            return 0.0
        return min(self.player.work(self, end), self.dialog.work(end) if self.dialog else math.inf)

    def _work_on(self, job: Job) -> bool:
        """False if there was only waiting to do."""
        self.changed, self.job = True, None
        with self.bad_input_told(), contextlib.suppress(StopIteration):
            later, self.job = next(job.slices), job
            if not later:
                return False
            job.moved |= self.go(later, job.moved)
        return True

    def finish(self, seconds: float = math.inf) -> None:
        """Complete the keys pressed so far, if that takes no longer than this."""
        end = time.monotonic() + seconds
        while self.job and time.monotonic() < end:
            if (pause := self.work()) and self.job:
                time.sleep(pause)
