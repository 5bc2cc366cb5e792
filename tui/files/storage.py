"""Writing files whole or not at all, and the automatic copies that `--resume` brings back."""

import contextlib
import os
import secrets
import time
from pathlib import Path

from perceptron_tui.model.errors import InputError
from perceptron_tui.model.runs import saved
from perceptron_tui.model.runs.run import Run
from perceptron_tui.tui import PROGRAM

KEPT_RUNS = 10
SMALL_CELLS = 1_000_000
"""Piped or generated data up to this size is kept in the automatic copy."""


def write(path: Path, content: bytes, mode: int = 0o666) -> None:
    """A crash or a full disk leaves what was there before."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        if target.exists():
            mode = target.stat().st_mode & 0o777
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def destination(name: str, run: Run, is_save: bool) -> Path:
    """Where `name` leads, if that may be written. A save replaces only a saved run; nothing replaces the data."""
    if not name.strip():
        raise InputError("a file name is needed")
    path, source = Path(os.path.expanduser(name)), run.problem.setup.source
    try:
        if not path.exists():
            if not path.parent.is_dir():
                raise InputError(f"cannot write {name}: there is no folder {path.parent}")
            return path
        if not path.is_file():
            raise InputError(f"cannot write {name}: it is a folder or a device")
        if any(
            os.path.isabs(used) and os.path.exists(used) and path.samefile(used) for used in (source.data, source.test)
        ):
            raise InputError(f"{name} is this run's data file, and is never replaced; choose another name")
        with path.open("rb") as file:
            start = file.read(200)
    except OSError as error:
        raise InputError(f"cannot write {name}: {error.strerror}") from None
    if is_save and start and not (start.lstrip().startswith(b"{") and saved.FORMAT.encode() in start):
        raise InputError(f"{name} is not a saved run, and a save never replaces a data file; choose another name")
    return path


def state_folder() -> Path:
    from platformdirs import user_state_path

    return user_state_path(PROGRAM, appauthor=False)


def kept_runs() -> list[Path]:
    """Oldest first."""
    return sorted(state_folder().glob("run-*.json"))


def keep(run: Run) -> None:
    """Each copy has a name of its own, so two apps at once destroy nothing of each other's."""
    setup, folder = run.problem.setup, state_folder()
    from_files = [name for name in (setup.source.data, setup.source.test) if os.path.isabs(name)]
    small = setup.data.x.size + (setup.held.x.size if setup.held else 0) <= SMALL_CELLS
    piped = "-" in (setup.source.data, setup.source.test)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.chmod(0o700)
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from None
    # A run opened from a save does not depend on its data file, which may have changed or gone long ago.
    # Edited points outlive a change of seed in trials, so the seed may no longer give them.
    only_here = setup.from_save or bool(setup.edits and setup.source.takes)
    content = saved.dumps(run, with_rows=only_here or (small and (piped or not from_files)))
    write(folder / f"run-{time.time_ns():020}-{os.getpid()}.json", content, 0o600)
    for old in kept_runs()[:-KEPT_RUNS]:
        old.unlink(missing_ok=True)


def newest() -> Path:
    if not (runs := kept_runs()):
        raise InputError("there is no run to resume yet")
    return runs[-1]
