"""Textual's driver for Linux and macOS, mended for far and odd terminals. Tests in a real pty pin what is internal."""

import asyncio
import contextlib
import os
import select
import signal
import termios
import threading
from queue import SimpleQueue
from typing import Any

from textual.drivers.linux_driver import LinuxDriver

from perceptron_tui.tui.terminal.keystream import KeyStream

START_ATTEMPTS = 5


class Output:
    """Writes on a thread of its own and never blocks, so that a stalled link holds up neither keys nor quitting."""

    def __init__(self) -> None:
        self._queue: SimpleQueue[bytes | threading.Event] = SimpleQueue()
        self.queued = self.sent = 0
        threading.Thread(target=self._send, daemon=True).start()

    def write(self, text: str) -> None:
        self.queued += 1
        self._queue.put(text.encode(errors="replace"))

    def drain(self, seconds: float) -> None:
        self._queue.put(done := threading.Event())
        done.wait(seconds)

    def _send(self) -> None:
        while True:
            if isinstance(data := self._queue.get(), threading.Event):
                data.set()
                continue
            with contextlib.suppress(OSError):  # the input thread sees to a terminal that has gone
                while data:
                    select.select([], [1], [])
                    with contextlib.suppress(BlockingIOError):
                        data = data[os.write(1, data) :]
            self.sent += 1


class PosixDriver(LinuxDriver):
    """Draws on standard output, where Textual's own would draw on standard error."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._output = Output()
        self._alarm = os.pipe()
        self._own_modes: list[Any] = []
        self.has_screen = False
        # In place of Textual's handlers, which can start the driver twice, and so hang it when it stops.
        loop = asyncio.get_running_loop()
        loop.add_signal_handler(signal.SIGTSTP, self.stop_process)
        loop.add_signal_handler(signal.SIGCONT, self._continue)

    @property
    def backlog(self) -> bool:
        return self._output.queued > self._output.sent

    def write(self, data: str) -> None:
        self._output.write(data)

    def start_application_mode(self) -> None:
        for _ in range(START_ATTEMPTS):  # Textual gives up in silence if a signal interrupts it
            if not self.has_screen:
                super().start_application_mode()  # type: ignore[no-untyped-call]
                self.has_screen = self._key_thread is not None
        self.write("\x1b[?1004l")  # focus reports would only wake an idle app
        with contextlib.suppress(termios.error):
            self._own_modes = termios.tcgetattr(self.fileno)

    def stop_application_mode(self) -> None:
        if self.has_screen:
            self.has_screen = False
            super().stop_application_mode()
            self._key_thread = None
            self._output.drain(1.5)

    def stop_process(self) -> None:
        """Stops the whole group, or a wrapper such as `uv run` would keep the shell waiting."""
        self.suspend_application_mode()
        os.killpg(os.getpgrp(), signal.SIGSTOP)

    def _continue(self) -> None:
        try:
            # This changes nothing; but after `bg` the system stops the process here, until it is in front again.
            termios.tcflow(self.fileno, termios.TCOON)
        except termios.error:
            return
        if not self.has_screen:
            self.start_application_mode()
            return
        # It was stopped without warning, and the shell has had the terminal since.
        with contextlib.suppress(termios.error):
            termios.tcsetattr(self.fileno, termios.TCSANOW, self._own_modes)
        self.write("\x1b[?1049h\x1b[?25l")
        self._enable_mouse_support()
        self._enable_bracketed_paste()
        self._disable_line_wrap()
        signal.raise_signal(signal.SIGWINCH)

    def _enable_mouse_support(self) -> None:
        """Clicks, drags and the wheel; not every movement, which floods a slow link."""
        self.write("\x1b[?1000h\x1b[?1002h\x1b[?1006h")

    def _disable_mouse_support(self) -> None:
        self.write("\x1b[?1006l\x1b[?1002l\x1b[?1000l")

    def _query_in_band_window_resize(self) -> None:
        """SIGWINCH serves; and some terminals print this question instead of answering it."""

    def _request_terminal_sync_mode_support(self) -> None:
        """Frames are small enough not to tear."""

    def disable_input(self) -> None:
        if self._key_thread and self._key_thread.is_alive():
            os.write(self._alarm[1], b".")
        if self._key_thread:
            super().disable_input()

    def run_input_thread(self) -> None:
        """Unlike Textual's, it sleeps while idle, survives bytes that are not UTF-8, and notices a hang-up."""
        keys = KeyStream()
        while True:
            ready = select.select([self.fileno, self._alarm[0]], [], [], keys.patience)[0]
            if self._alarm[0] in ready:
                os.read(self._alarm[0], 64)
                return
            data = b""
            with contextlib.suppress(OSError):
                data = os.read(self.fileno, 65_536) if ready else b""
            if ready and not data:
                os.kill(os.getpid(), signal.SIGHUP)  # only the session's leader is sure to be sent one
                return
            for event in keys.feed(data) if ready else keys.give_up():
                self.process_message(event)
