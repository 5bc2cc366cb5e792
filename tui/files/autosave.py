"""The automatic copies that `--resume` and the data dialog bring back: one for each set of points worked on."""

import contextlib
import os
import threading
import time
from pathlib import Path
from weakref import WeakKeyDictionary, WeakSet

from perceptron_tui.model.data.dataset import Dataset
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.runs import saved
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.words import counted
from perceptron_tui.tui import PROGRAM
from perceptron_tui.tui.files import storage

KEPT_RUNS, KEPT_EDITED = 50, 100
"""Edited, trained and untrained runs are counted apart, so that no kind can push out another."""
SMALL_CELLS = 1_000_000
"""Data up to this size is kept in the copy."""
EDITED, UNTRAINED = "-edited", "-untrained"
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
    kind = EDITED if setup.edits else "" if _is_trained(run) else UNTRAINED
    path = folder / f"run-{time.time_ns():020}-{os.getpid()}{kind}.json"
    storage.write(path, saved.dumps(run, with_rows), 0o600, called=f"to {folder}")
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
    untrained = [path for path in runs if path.stem.endswith(UNTRAINED)]
    trained = [path for path in runs if not path.stem.endswith((EDITED, UNTRAINED))]
    for path in edited[KEPT_EDITED:] + trained[KEPT_RUNS:] + untrained[KEPT_RUNS:]:
        path.unlink(missing_ok=True)
    for draft in state_folder().glob(".*.tmp"):  # left by a process that was killed as it wrote
        with contextlib.suppress(OSError):
            if draft.stat().st_mtime < time.time() - DAY:
                draft.unlink()


def _is_trained(run: Run) -> bool:
    return bool(run.history.rates)


def _is_work(run: Run, before: Run) -> bool:
    """Was it trained or edited, or given typed weights or the user's own data? A new seed or option is no work."""
    setup, init = run.problem.setup, run.settings.init
    if _is_trained(run):
        return True
    if run.data is not before.data:
        return bool(setup.edits) or not setup.source.built_in
    return setup.edits != before.problem.setup.edits or (isinstance(init, tuple) and init != before.settings.init)


class Autosave:
    """One thread tells it of changes, and any may write them.

    A set of points has a copy of its latest trained run, and another of any untrained work that has followed that.
    """

    def __init__(self) -> None:
        self._unwritten: dict[tuple[Dataset, bool], Run] = {}
        """By the points, and whether the run is trained."""
        self._copies: WeakKeyDictionary[Dataset, dict[bool, Path]] = WeakKeyDictionary()
        self._being_set_up: WeakSet[Dataset] = WeakSet()
        """The points whose latest copy is untrained. That copy follows every change to them."""
        self._noticing, self._writing = threading.Lock(), threading.Lock()
        self._shortfalls: dict[str, str] = {}

    @property
    def is_behind(self) -> bool:
        return bool(self._unwritten)

    def notice(self, run: Run, before: Run) -> None:
        """A run with no work in it gets no copy, so it never hides real work from `--resume`."""
        if not _is_work(run, before) and run.data not in self._being_set_up:
            return
        with self._noticing:
            self._unwritten.pop((run.data, False), None)
            if _is_trained(run):
                self._unwritten.pop((run.data, True), None)
                self._being_set_up.discard(run.data)
            else:
                self._being_set_up.add(run.data)
            self._unwritten[run.data, _is_trained(run)] = run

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
                reason = str(error) or "there is not enough memory"
                self._shortfalls[""] = f"the run was not kept for --resume: {reason}"

    def _write(self, run: Run) -> None:
        path = keep(run)
        is_trained = _is_trained(run)
        with self._noticing:
            if self._unwritten.get((run.data, is_trained)) is run:
                del self._unwritten[run.data, is_trained]
        if path:
            copies = self._copies.setdefault(run.data, {})
            replaced = [copies.pop(kind) for kind in {False, is_trained} if kind in copies]
            copies[is_trained] = path
            for earlier in replaced:
                earlier.unlink(missing_ok=True)
        source = run.problem.setup.source
        rows = counted(len(run.data.y), "row")
        if not path:
            self._shortfalls["-"] = f"the run on {rows} from a pipe was too large to keep; only S saves it"
        elif not _holds_rows(run) and not source.built_in:
            self._shortfalls[source.data] = (
                f"its {rows} were too many to keep, so --resume needs {source.data} unchanged"
            )

    @property
    def failure(self) -> str:
        """Why the latest copies could not be written, if they could not."""
        return self._shortfalls.get("", "")

    @property
    def warning(self) -> str:
        """Of any work that `--resume` will not bring back."""
        return self.failure or self._shortfalls.get("-", "")

    def finish(self) -> list[str]:
        """Write what is left, and say what could not be kept."""
        self.write()
        return list(self._shortfalls.values())
