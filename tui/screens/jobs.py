"""Work that takes time: training, reading a file, play, and the verdict. Each runs in one of Textual's workers."""

import asyncio
import contextlib
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from textual.worker import Worker, get_current_worker

from perceptron_tui.model.learning import jit
from perceptron_tui.model.progress import Progress
from perceptron_tui.model.runs.run import Run
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.screens.dialog import Dialog
from perceptron_tui.tui.state.session import Session
from perceptron_tui.tui.state.verdicts import assess, question
from perceptron_tui.tui.terminal.app import TerminalApp

Result = TypeVar("Result")

TURN = 0.03
"""Seconds of work between two looks at the keyboard."""
SLOW_AFTER = 0.2
"""Seconds after which a job shows its progress, and Esc stops it."""
AUTOSAVE_AFTER = 2.0
EPOCHS_WITHOUT_WAIT = 10
"""If plain Python would be slow for even this many epochs, compiling starts before any key asks for them."""


async def in_turns(slices: Iterable[Result], app: TerminalApp, redraw: Callable[[], None]) -> AsyncIterator[Result]:
    """The slices of some long work. After each turn's worth, the screen is drawn and the keys are let in."""
    turn_ends = time.monotonic() + TURN
    for done in slices:
        yield done
        if time.monotonic() > turn_ends:
            app.draw_when_due(redraw)
            await app.let_input_in()
            turn_ends = time.monotonic() + TURN


@dataclass
class Job:
    """While there is one, keys that change the run wait behind it."""

    progress: Callable[[], str]
    worker: Worker[Any]
    began: float

    @property
    def is_slow(self) -> bool:
        return time.monotonic() - self.began > SLOW_AFTER


class Jobs:
    def __init__(self, app: TerminalApp, session: Session, redraw: Callable[[], None]) -> None:
        self._app, self._session, self._redraw = app, session, redraw
        self.current: Job | None = None
        self._autosaving = False
        self._tasks: dict[str, list[Callable[[], Any]]] = {}
        self._asked: tuple[object, int] | None = None
        self._prepared: tuple[object, object] | None = None

    def start(self, task: Callable[[], Awaitable[object]], group: str = "task") -> None:
        """Bad input ends it with a message."""

        async def guarded() -> None:
            with self._session.bad_input_told():
                await task()
            self.redraw_soon()

        self._in_worker(guarded, group)

    def _in_worker(self, task: Callable[[], Any], group: str, thread: bool = False) -> None:
        """It takes the function, since a coroutine that was made just before quitting would never be awaited.

        A finished worker stays in memory until a full garbage collection, which is rare. So it holds its task, and with
        that a run, only through a list that the next worker of its group empties.
        """
        self._tasks.get(group, []).clear()
        held = self._tasks[group] = [task]

        def call() -> None:
            for each in held:
                each()

        async def call_and_wait() -> None:
            for each in held:
                await each()

        self._app.run_worker(call if thread else call_and_wait, group=group, exclusive=True, thread=thread)

    def redraw_soon(self) -> None:
        self._app.draw_soon(self._redraw)

    async def ask(self, dialog: Dialog[Result]) -> Result | None:
        """Play pauses for it."""
        self._session.player.pause()
        self.redraw_soon()
        return await self._app.push_screen_wait(dialog)

    def go_to(self, epoch: int) -> None:
        """A long way from any checkpoint, that takes time."""
        run = self._session.run
        self._session.player.pause()
        if (epoch, 0) != run.state.moment:
            self.start(partial(self.train, run.on_the_way_to(epoch), lambda: "replaying"), group="replay")

    def stop(self) -> None:
        if self.current:
            self.current.worker.cancel()
            self.current = None
            self._session.tell("stopped")
            self.redraw_soon()

    @contextlib.contextmanager
    def _job(self, progress: Callable[[], str]) -> Iterator[None]:
        self._session.player.pause()
        job = self.current = Job(progress, get_current_worker(), time.monotonic())
        try:
            yield
        finally:
            if self.current is job:
                self.current = None
            self.redraw_soon()

    async def train(self, slices: Iterable[Run], progress: Callable[[], str]) -> None:
        """On the event loop, a turn at a time. It is undone as a whole."""
        with self._job(progress):
            moved = False
            async for run in in_turns(slices, self._app, self._redraw):
                moved |= self._session.go(run, same_step=moved)

    async def on_thread(self, doing: str, task: Callable[[Progress], Result]) -> Result:
        share = 0.0
        abandoned = threading.Event()

        def progress(done: float) -> None:
            nonlocal share
            share = done
            if abandoned.is_set():
                raise CancelledError

        with self._job(lambda: f"{doing} {share:.0%}" if share else doing):
            future = asyncio.get_running_loop().run_in_executor(None, task, progress)
            try:
                while not (await asyncio.wait([future], timeout=0.05))[0]:
                    self._app.draw_when_due(self._redraw)
            finally:
                abandoned.set()
                future.cancel()
            return future.result()

    def play(self) -> None:
        """Keys do not wait for play."""
        self.start(self._play, group="play")

    async def _play(self) -> None:
        session = self._session
        while session.player.playing:
            turn_ends = time.monotonic() + TURN
            while session.player.playing and time.monotonic() < turn_ends and session.play_on():
                pass
            if session.player.playing:
                self._app.draw_when_due(self._redraw)
                await self._app.let_input_in(session.player.wait)

    def autosave_soon(self) -> None:
        """A while after a change, on a thread. With nothing to write, no timer runs."""
        if self._session.autosave.is_behind and not self._autosaving:
            self._autosaving = True
            self._in_worker(self._autosave, "autosave")

    async def _autosave(self) -> None:
        autosave, wait = self._session.autosave, AUTOSAVE_AFTER
        while autosave.is_behind:
            await asyncio.sleep(wait)
            began, earlier = time.monotonic(), autosave.warning
            await asyncio.to_thread(autosave.write)
            if autosave.warning != earlier:
                self._session.tell(autosave.warning, Ink.BAD)
                self.redraw_soon()
            if autosave.failure:
                break  # the next change tries again
            wait = max(AUTOSAVE_AFTER, time.monotonic() - began)
        self._autosaving = False

    def start_verdict_worker(self) -> None:
        """In the background, find the verdict that the screen lacks, and then compile the loop if it needs that."""
        run, unit = self._session.run, self._session.view.unit
        assessment = self._session.verdicts.known(run, unit)
        if assessment and assessment.complete:
            self._prepare(run)
        elif self._asked != (run.problem, question(run, unit)):
            self._asked = run.problem, question(run, unit)
            self._in_worker(partial(self._find, run, unit), "verdict", thread=True)

    def _find(self, run: Run, unit: int) -> None:
        worker = get_current_worker()
        for assessment in assess(run, unit, wanted=lambda: not worker.is_cancelled):
            if worker.is_cancelled:
                return
            self._session.verdicts.record(run, unit, assessment)
            self._app.call_later(self._app.draw_soon, self._redraw)
            self._prepare(run)

    def _prepare(self, run: Run) -> None:
        if jit.in_background and self._prepared != (run.problem, run.settings):
            self._prepared = run.problem, run.settings
            run.prepare(EPOCHS_WITHOUT_WAIT)
