"""Data files from the disk or a pipe."""

import io
import os
import select
import stat
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from typing import Any

from perceptron_tui.model.errors import InputError
from perceptron_tui.model.limits import MAX_CELLS, MAX_ROWS
from perceptron_tui.model.progress import Progress, unwatched
from perceptron_tui.model.words import printable

# Arrow reads this when it loads. Its usual allocator reserves a gigabyte, which `ulimit -v` counts.
if sys.platform == "linux" and os.uname().machine == "x86_64":
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "jemalloc")

MAX_BYTES = 1 << 32
TRUSTED_BYTES = 1 << 27
"""Past this, content is measured against the limits before more of it is held."""
PIPE_WAIT = 0.2
"""Seconds, on top of our own start, for the program before us in a pipe to write its first byte."""
_PIECE = 1 << 22
_NOT_LINES = b"{", b"[", b"\x1f\x8b", b"PK", b"PAR1", b"\x93NUMPY", b"MATLAB", b"\0\0\x08"
"""How the formats start that have no row on each line. The last is IDX."""


def name_of(path: str) -> str:
    """What the data from this path is called."""
    return "stdin" if path == "-" else os.path.basename(path)


def is_piped_in() -> bool:
    """Is something waiting on standard input? An empty pipe is not, and an idle one is not waited for."""
    try:
        status = os.fstat(sys.stdin.fileno())
        if stat.S_ISREG(status.st_mode) or sys.platform == "win32":
            waiting = status.st_size > 0
        else:
            is_pipe = stat.S_ISFIFO(status.st_mode) or stat.S_ISSOCK(status.st_mode)
            waiting = is_pipe and bool(select.select([sys.stdin], [], [], PIPE_WAIT)[0])
        return waiting and isinstance(sys.stdin.buffer, io.BufferedReader) and bool(sys.stdin.buffer.peek().strip())
    except (AttributeError, OSError, ValueError):  # it is closed, or no real file
        return False


def read_bytes(path: str, progress: Progress = unwatched) -> bytes:
    """All of a file, or of standard input for `-`, unpacked if it is gzip."""
    shown = "stdin" if path == "-" else printable(path)
    try:
        with ExitStack() as stack:
            with _explained(shown):
                if path == "-" and sys.stdin is None:
                    raise OSError("it is closed")
                stream = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
            content = _gather(stream, stream, shown, progress)
        if content.startswith(b"\x1f\x8b"):
            import gzip

            packed = io.BytesIO(content)
            content = _gather(gzip.GzipFile(fileobj=packed), packed, shown, progress)
    except MemoryError:
        raise InputError(f"{shown}: too large for the memory that is free") from None
    if not content:
        raise InputError(f"{shown}: the file is empty")
    return content


@contextmanager
def _explained(shown: str) -> Iterator[None]:
    import zlib

    try:
        yield
    except (EOFError, zlib.error):
        raise InputError(f"{shown}: the gzip data is damaged or cut short") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise InputError(f"{shown}: {cause[:1].lower()}{cause[1:]}") from None


def _gather(stream: Any, source: Any, shown: str, progress: Progress) -> bytes:
    """The rest of `stream`. How far it has come shows in `source`, from which it is unpacked."""
    with _explained(shown):
        size = 0
        if source.seekable():
            here = source.tell()
            size = source.seek(0, os.SEEK_END)
            source.seek(here)

    def pieces() -> Iterator[bytes]:
        while True:
            with _explained(shown):
                # From a pipe, take what has come, so that a slow writer does not hold up a cancel.
                piece = stream.read(_PIECE) if size else stream.read1(_PIECE)
            if not piece:
                return
            progress(min(source.tell() / size, 1) if size else 0)
            yield piece

    held = io.BytesIO()
    for piece in pieces():
        held.write(piece)
        if held.tell() > TRUSTED_BYTES:
            break
    else:
        return held.getvalue()
    measured = _measured(chain([held.getvalue()], pieces()), shown)
    next(measured)
    if size:
        here = stream.tell()
        for _ in measured:
            pass
        stream.seek(here)
        measured = pieces()
    held.writelines(measured)
    return held.getvalue()


def _measured(pieces: Iterable[bytes], shown: str) -> Iterator[bytes]:
    """The pieces, for as long as they could be a table within the limits, with room for a header and a label."""
    from perceptron_tui.model.data.table.separators import find_separator

    counts = Counter[str]()
    for piece in pieces:
        if not counts:
            tabular = not piece.startswith(_NOT_LINES)
            separator = find_separator(piece[:_PIECE]).encode() if tabular else b""
        counts["bytes"] += len(piece)
        if tabular:
            ends = piece.count(b"\n") or piece.count(b"\r")
            counts["rows"] += ends
            if separator != b" ":  # of which many may stand for one
                counts["cells"] += piece.count(separator)
            counts["bytes in a line"] = 0 if ends else counts["bytes in a line"] + len(piece)
        for what, limit in (
            ("rows", MAX_ROWS),
            ("cells", MAX_CELLS),
            ("bytes", MAX_BYTES),
            ("bytes in a line", _PIECE),
        ):
            if counts[what] > limit + limit // 100:
                raise InputError(f"{shown}: over the limit of {limit:,} {what}")
        yield piece
