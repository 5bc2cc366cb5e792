"""Starts the app and sees it out: however it ends, the run is kept and the shell is left usable."""

import asyncio
import contextlib
import gc
import os
import signal
import sys
import threading
from typing import NoReturn

from perceptron_tui.model import compiled
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.run import Run
from perceptron_tui.tui import opening, storage, terminal
from perceptron_tui.tui.progress import Meter, note
from perceptron_tui.tui.request import PROGRAM, Request
from perceptron_tui.tui.session import Session

LAST_KEYS = 0.5
"""Seconds that training keys pressed just before q get to finish."""


def launch(request: Request, resume: bool, lesson: int | None, theme: str, ascii: bool) -> NoReturn:
    session = open_session(request, resume, lesson)
    terminal.require()
    terminal.take_over()
    session.look = terminal.look(theme, ascii)
    # Once the compiled loop is worth having, no frame can be drawn without it.
    compiled.kernels(session.run.problem.pass_work)
    _run(session)


def open_session(request: Request, resume: bool, lesson: int | None) -> Session:
    if resume:
        if request.data:
            raise InputError("--resume brings its own data, so it takes no DATA")
        request = Request(str(storage.newest()), request.given, request.choices, request.test_file)
    try:
        with Meter("reading") as progress:
            session = Session(opening.open_run(request, progress), request)
    except opening.OpenQuestion as question:
        from perceptron_tui.tui.dialogs.data import preview

        session = Session(opening.open_run(Request("empty")), request)
        preview(session, question.file, request.choices, question, request)
    if lesson:
        from perceptron_tui.tui.course import Course

        Course.enter(session, lesson)
    return session


def _run(session: Session) -> NoReturn:
    from perceptron_tui.tui.simulator import Simulator

    ending, status = threading.Lock(), 0

    def end(status: int) -> NoReturn:
        """From any thread. It does not wait for the others, which may be deep in the compiler or the solver."""
        with ending, contextlib.suppress(OSError):
            if session.worked and (trouble := _kept(session.own_run)):
                note(f"{PROGRAM}: the run was not kept for --resume: {trouble}")
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(status)
        os._exit(status)

    def terminate(number: int) -> None:
        nonlocal status
        status = 128 + number
        app.exit()

    def after_first_frame() -> None:
        loop = asyncio.get_running_loop()
        gc.freeze()  # what has been imported stays, so a collection in mid-frame need not look at it
        # Each call into plotext or numpy lets go of the GIL, and must get it back from the background at once.
        sys.setswitchinterval(0.00002)

        def found() -> None:
            session.changed = True
            loop.call_soon_threadsafe(app.wake)

        def background() -> None:
            session.findings.settle(found)
            compiled.load_in_background()
            session.findings.serve(found)

        threading.Thread(target=background, daemon=True).start()

    async def main() -> None:
        if sys.platform != "win32":
            loop = asyncio.get_running_loop()
            for number in signal.SIGTERM, signal.SIGINT, signal.SIGQUIT:
                loop.add_signal_handler(number, terminate, number)
            loop.add_signal_handler(signal.SIGHUP, terminate, signal.SIGHUP)
        await app.run_async()

    terminal.on_hang_up = lambda: end(129)
    app = Simulator(session, after_first_frame)
    try:
        asyncio.run(main())
        if app.crash:
            raise app.crash
        if session.quitting:
            session.finish(LAST_KEYS)
    except BaseException:
        sys.excepthook(*sys.exc_info())
        status = 1
    end(status or app.return_code or 0)


def _kept(run: Run) -> str:
    try:
        storage.keep(run)
    except (InputError, OSError) as error:
        return str(error)
    return ""
