"""The training loops, compiled or not.

Loading numba takes half a second, and compiling a loop about as long again. A small job is done sooner without that, so
each loop runs as plain Python until there is enough work for it. Both ways give the same bits.

This is the one module of the model with global state: what has been compiled so far.
"""

import contextlib
import threading
from collections.abc import Callable
from functools import cache, cached_property
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.model.learning import cores

PLAIN_WORK = 6_000_000
"""Work is counted in units of about one multiplication. Plain Python does this much in a third of a second."""
NOTICED_WORK = 200_000
"""And this much in about the time that a frame takes to draw."""
HEAD_START = 0.1
"""Seconds for a short job to finish in, before a thread that compiles starts to share the interpreter with it."""

in_background = False
"""The app sets this. A thread then does the compiling, while the loop goes on as plain Python."""


class Loop:
    def __init__(self, function: Callable[..., Any], name: str) -> None:
        self.function, self.name = function, name
        self.plain_work = 0.0
        """What it has done uncompiled."""
        self.is_wanted = False
        self._compiled: Callable[..., Any] | None = None
        self._thread: threading.Thread | None = None

    @property
    def is_compiled(self) -> bool:
        return self._compiled is not None

    @property
    def is_quick(self) -> bool:
        """Will the next call run compiled?"""
        return self.is_compiled or (self.is_wanted and not in_background)

    def expect(self, work: float) -> None:
        """If this much more work makes compiling worth while, the next call sees to it."""
        self.is_wanted |= self.plain_work + work > (NOTICED_WORK if in_background else PLAIN_WORK)

    def count(self, work: float) -> None:
        """Note some work that it has done."""
        if not self.is_compiled:
            self.plain_work += work

    def __call__(self, work: float, *arguments: Any) -> Any:
        """`work` is the most that this call can take."""
        if self._compiled is None:
            self.expect(0)
            if self.is_quick or work > PLAIN_WORK:
                self._compile(arguments)
            elif self.is_wanted and not self._thread:
                self._thread = threading.Timer(HEAD_START, self._compile_quietly, (arguments,))
                self._thread.daemon = True
                self._thread.start()
        if self._compiled:
            return self._compiled(*arguments)
        return self.function(*map(_for_plain_python, arguments))

    def _compile(self, arguments: tuple[Any, ...]) -> None:
        self._compiled = _compiler().compile_for(self.function, self.name, arguments)

    def _compile_quietly(self, arguments: tuple[Any, ...]) -> None:
        with contextlib.suppress(MemoryError, ImportError):  # plain Python still gives the right answer
            self._compile(arguments)


@cache
def loop_from(make: Callable[..., Any], *functions: Callable[..., Any], **options: int) -> Loop:
    """The one `Loop` for what `make` gives with these functions and options."""
    words = [function.__name__ for function in functions] + [str(int(value)) for value in options.values()]
    return Loop(make(*functions, **options), "_".join(words))


def _compiler() -> ModuleType:
    with cores.importing_scipy:
        import scipy.linalg  # noqa: F401  numba will ask for it

        from perceptron_tui.model.learning import compiler
    return compiler


def load_compiler_meanwhile() -> None:
    """For a command that is still reading data, but can tell that training on it will need compiled loops."""
    threading.Thread(target=_compiler, daemon=True).start()


class Rows(dict[int, Any]):
    """A matrix for plain Python. Each row becomes a memoryview when it is first asked for.

    Those give Python's own numbers, which are several times quicker than numpy's, and overflow without a warning.
    """

    def __init__(self, table: NDArray[Any]) -> None:
        self.table = table

    def __len__(self) -> int:
        return len(self.table)

    def __missing__(self, index: int) -> Any:
        row = self[index] = self.table[index].data
        return row

    @cached_property
    def T(self) -> "Rows":
        return Rows(self.table.T)


def _for_plain_python(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return Rows(value) if value.ndim == 2 else value.data
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_for_plain_python, value))
    return value
