"""The automatic copies that `--resume` and the data dialog bring back: one for each set of points worked on."""

import contextlib
import os
import threading
import time
from pathlib import Path
from weakref import WeakKeyDictionary

from perceptron_tui.model.data.dataset import Dataset
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.runs import saved
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.words import counted
from perceptron_tui.tui import PROGRAM
from perceptron_tui.tui.files import storage

KEPT_RUNS, KEPT_EDITED = 50, 100
"""Runs with edited points are counted apart, so that no number of others can push them out."""
SMALL_CELLS = 1_000_000
"""Data up to this size is kept in the copy."""
EDITED = "-edited"
DAY = 86_400


def state_folder() -> Path:
    from platformdirs import user_state_path

    return user_state_path(PROGRAM, appauthor=False)


def kept_runs() -> list[Path]:
    """The newest first."""
    return sorted(state_folder().glob("run-*.json"), reverse=True)


def describe(path: Path) -> str:
    """From the start of the file alone."""
    try:
        with path.open("rb") as file:
            when = time.strftime("%d %b %H:%M", time.localtime(os.fstat(file.fileno()).st_mtime))
            return f"{when}  {saved.about(file.read(4000))}"
    except OSError:
        return "gone"


def keep(run: Run) -> Path | None:
    """Each copy has a name of its own, so apps that run at once destroy nothing of each other's."""
    setup = run.problem.setup
    folder = state_folder()
    with_rows = _holds_rows(run)
    if not with_rows and "-" in setup.source.paths:
        return None
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.chmod(0o700)
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from None
    path = folder / f"run-{time.time_ns():020}-{os.getpid()}{EDITED if setup.edits else ''}.json"
    storage.write(path, saved.dumps(run, with_rows), 0o600)
    return path


def _holds_rows(run: Run) -> bool:
    setup = run.problem.setup
    cells = setup.data.x.size + (setup.held.x.size if setup.held else 0)
    # A run opened from a save does not depend on its data file, which may have changed or gone long ago.
    # Edited points outlive a change of seed in trials, so the seed may no longer give them.
    return cells <= SMALL_CELLS or setup.from_save or bool(setup.edits and setup.source.takes)


def _forget_the_oldest() -> None:
    runs = kept_runs()
    edited = [path for path in runs if path.stem.endswith(EDITED)]
    others = [path for path in runs if not path.stem.endswith(EDITED)]
    for path in edited[KEPT_EDITED:] + others[KEPT_RUNS:]:
        path.unlink(missing_ok=True)
    for draft in state_folder().glob(".*.tmp"):  # left by a process that was killed as it wrote
        with contextlib.suppress(OSError):
            if draft.stat().st_mtime < time.time() - DAY:
                draft.unlink()


def shows_work(run: Run) -> bool:
    """False for a built-in that nothing has been done to."""
    setup = run.problem.setup
    return bool(run.history.rates or setup.edits or isinstance(run.settings.init, tuple) or not setup.source.built_in)


class Autosave:
    """One thread tells it of changes, and any may write them."""

    def __init__(self) -> None:
        self._unwritten: dict[Dataset, Run] = {}
        self._copies: WeakKeyDictionary[Dataset, Path] = WeakKeyDictionary()
        self._noticing, self._writing = threading.Lock(), threading.Lock()
        self._has_seen_work = False
        self._shortfalls: dict[str, str] = {}

    @property
    def is_behind(self) -> bool:
        return bool(self._unwritten)

    def notice(self, run: Run) -> None:
        """Fresh points do not hide the work before them from `--resume`, until something is done to them too."""
        with self._noticing:
            is_known = run.data in self._unwritten or run.data in self._copies
            if self._has_seen_work and not is_known and not shows_work(run):
                return
            if not self._has_seen_work:
                self._unwritten.clear()
            self._has_seen_work |= shows_work(run)
            self._unwritten.pop(run.data, None)
            self._unwritten[run.data] = run

    def write(self) -> None:
        """What fails is tried again next time."""
        with self._writing:
            with self._noticing:
                runs = list(self._unwritten.values())
            try:
                for run in runs:
                    self._write(run)
                if runs:
                    _forget_the_oldest()
                self._shortfalls.pop("", None)
            except (InputError, OSError, MemoryError) as error:
                self._shortfalls[""] = f"the run was not kept for --resume: {error or 'there is not enough memory'}"

    def _write(self, run: Run) -> None:
        path = keep(run)
        earlier = self._copies.get(run.data)
        with self._noticing:
            if path:
                self._copies[run.data] = path
            if self._unwritten.get(run.data) is run:
                del self._unwritten[run.data]
        if path and earlier:
            earlier.unlink(missing_ok=True)
        source = run.problem.setup.source
        rows = counted(len(run.data.y), "row")
        if not path:
            self._shortfalls["-"] = f"the run on {rows} from a pipe was too large to keep; next time, save it with S"
        elif not _holds_rows(run) and not source.built_in:
            self._shortfalls[source.data] = (
                f"its {rows} were too many to keep, so --resume needs {source.data} unchanged"
            )

    @property
    def failed(self) -> bool:
        return "" in self._shortfalls

    def finish(self) -> list[str]:
        """Write what is left, and say what could not be kept."""
        self.write()
        return list(self._shortfalls.values())
