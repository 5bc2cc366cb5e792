"""Reads the command line, then starts the app or a command."""

import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from perceptron_tui.model.errors import InputError
from perceptron_tui.model.words import printable
from perceptron_tui.tui import PROGRAM
from perceptron_tui.tui.cli.arguments import COMMANDS, parser_for, request_from


def run(words: Sequence[str]) -> int:
    command = words[0] if words and words[0] in COMMANDS else ""
    args = parser_for(command).read(words[1:] if command else words)
    if not command and args.version:
        from importlib.metadata import version

        print(PROGRAM, version(PROGRAM))
        return 0
    # The sums are too small to share out, and BLAS's idle threads would spin on a shared server's processors.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if not command:
        from perceptron_tui.tui.launch import launch

        return launch(request_from(args), args.resume, args.lesson, args.theme or "auto", args.ascii)

    from perceptron_tui.tui.cli.dispatch import run_command

    return run_command(command, args)


def main(words: Sequence[str] | None = None) -> int:
    for stream in sys.stdout, sys.stderr:
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = run(sys.argv[1:] if words is None else words)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, MemoryError, OSError) as error:
        cause = "there is not enough memory for this data" if isinstance(error, MemoryError) else str(error)
        print(f"{PROGRAM}: {printable(cause)}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print(f"{PROGRAM}: cancelled", file=sys.stderr)
        return 130


def program() -> NoReturn:
    """`main` as a whole process, which neither sifts its large imports for garbage nor tears them down."""
    gc.set_threshold(200_000)
    status = main()
    sys.stderr.flush()
    os._exit(status)


if __name__ == "__main__":
    program()
