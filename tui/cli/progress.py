"""Progress and notes on standard error, for when there is no screen."""

import sys
import time
from types import TracebackType

from perceptron_tui.model.words import printable


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


class Meter:
    """Silent for a quick job. On a terminal it keeps to one line, and wipes that at the end."""

    def __init__(self, what: str) -> None:
        self._what = what
        self._live = sys.stderr.isatty()
        self._shown = 0
        self._due = time.monotonic() + (0.5 if self._live else 5)

    def __call__(self, share: float) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + (0.2 if self._live else 5)
            line = f"{self._what} {share:.0%} (ctrl+c cancels)"
            self._shown = max(self._shown, len(line))
            print(line.ljust(self._shown), end="\r" if self._live else "\n", file=sys.stderr, flush=True)

    def __enter__(self) -> "Meter":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if self._live and self._shown:
            print(" " * (self._shown + 2), end="\r", file=sys.stderr, flush=True)
