"""Textual's driver for Linux and macOS, mended for far and odd terminals. Tests in a real pty pin what is internal."""

import contextlib
import os
import select
import threading
from queue import SimpleQueue
from typing import Any

from textual.drivers.linux_driver import LinuxDriver

from perceptron_tui.tui import terminal
from perceptron_tui.tui.keystream import KeyStream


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
        self._output, self._alarm = Output(), os.pipe()

    @property
    def backlog(self) -> bool:
        return self._output.queued > self._output.sent

    def write(self, data: str) -> None:
        self._output.write(data)

    def start_application_mode(self) -> None:
        super().start_application_mode()  # type: ignore[no-untyped-call]
        self.write("\x1b[?1004l")  # focus reports would only wake an idle app
        terminal.active = self

    def stop_application_mode(self) -> None:
        terminal.active = None
        super().stop_application_mode()
        self._output.drain(1.5)

    def _enable_mouse_support(self) -> None:
        """Clicks and the wheel; not every movement, which floods a slow link."""
        self.write("\x1b[?1000h\x1b[?1006h")

    def _query_in_band_window_resize(self) -> None:
        """SIGWINCH serves; and some terminals print this question instead of answering it."""

    def _request_terminal_sync_mode_support(self) -> None:
        """Frames are small enough not to tear."""

    def disable_input(self) -> None:
        if self._key_thread and self._key_thread.is_alive():
            os.write(self._alarm[1], b".")
        super().disable_input()

    def run_input_thread(self) -> None:
        """Unlike Textual's, it sleeps while idle, survives bytes that are not UTF-8, and notices a hang-up."""
        keys = KeyStream()
        while self._alarm[0] not in (ready := select.select([self.fileno, self._alarm[0]], [], [], keys.patience)[0]):
            data = b""
            with contextlib.suppress(OSError):
                data = os.read(self.fileno, 65_536) if ready else b""
            if ready and not data:
                terminal.on_hang_up()
                return
            for event in keys.feed(data) if ready else keys.give_up():
                self.process_message(event)
        os.read(self._alarm[0], 64)
