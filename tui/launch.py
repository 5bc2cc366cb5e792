"""Starts the app and sees it out: however it ends, the run is kept and the shell is left usable."""

import asyncio
import contextlib
import gc
import os
import signal
import sys
from functools import partial
from types import ModuleType
from typing import TYPE_CHECKING, NoReturn

from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning import jit
from perceptron_tui.tui import PROGRAM, processes
from perceptron_tui.tui.cli.progress import Meter, note
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.files import lessons, loading, storage
from perceptron_tui.tui.files.loading import OpenQuestion
from perceptron_tui.tui.files.request import Request
from perceptron_tui.tui.state.session import Session
from perceptron_tui.tui.terminal import capabilities

if TYPE_CHECKING:
    from perceptron_tui.tui.app import PerceptronApp


def launch(request: Request, resume: bool, lesson: str | None, theme: str, ascii: bool) -> NoReturn:
    session = open_session(request, resume, lesson)
    terminal = capabilities.take_over(ascii)
    jit.in_background = True
    _skip_plotexts_manual()

    from perceptron_tui.tui.app import PerceptronApp

    asyncio.run(_run_to_the_end(PerceptronApp(session, terminal, theme)))
    raise AssertionError  # the process has ended


def open_session(request: Request, resume: bool, lesson: str | None) -> Session:
    if resume and request.data:
        raise InputError("--resume brings its own data, so it takes no DATA")
    if not (resume or lesson or capabilities.is_served()):
        request = request.or_piped()
    remark, doubt = "", None
    try:
        with Meter("reading") as progress:
            if resume:
                run, remark = loading.resume(request, progress)
            else:
                run, doubt = loading.open_with_question(request, progress)
        session = Session(run, request.given)
        if doubt and not lesson:
            session.question = request, doubt
        if remark:
            session.tell(remark, Ink.BAD)
    except OpenQuestion as question:
        session = Session(loading.open_run(Request("empty")), request.given)
        session.question = request, question
    if lesson:
        session.enter_lesson(lessons.open_lesson(lesson))
    return session


async def _run_to_the_end(app: "PerceptronApp") -> NoReturn:
    """It does not wait for other threads, which may be deep in the compiler or the solver."""
    if sys.platform != "win32":
        for number in signal.SIGTERM, signal.SIGINT, signal.SIGQUIT, signal.SIGHUP:
            asyncio.get_running_loop().add_signal_handler(number, partial(app.exit, return_code=128 + number))
    app.after_frame(_make_way_for_keys)
    try:
        await app.run_async()
        status = app.return_code or 0
    except BaseException:
        sys.excepthook(*sys.exc_info())
        status = 1
    processes.end_all()
    shortfalls = app.session.autosave.finish()
    storage.discard_drafts()
    with contextlib.suppress(OSError):  # the terminal may be gone
        for shortfall in shortfalls:
            note(f"{PROGRAM}: {shortfall}")
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(status)


def _skip_plotexts_manual() -> None:
    """On import plotext typesets its interactive manual, which would be a sixth of the time to the first frame."""
    manual = ModuleType("plotext._doc.doc")
    vars(manual)["docs"] = None
    sys.modules.setdefault(manual.__name__, manual)


def _make_way_for_keys() -> None:
    gc.freeze()  # what has been imported stays, so a collection in mid-frame need not look at it
    gc.set_threshold(10_000, 10, 1000)  # and many short pauses are better than a long one
    # Each call into plotext or numpy lets go of the GIL, and must get it back from the background at once.
    sys.setswitchinterval(0.00002)
