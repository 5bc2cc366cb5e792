"""Undo and redo. A run is a value that shares its data and history with its neighbours, so each is simply kept."""

from collections import deque
from typing import Any

from perceptron_tui.model.runs.run import Run

MAX_BYTES = 150_000_000
"""Of what only the past still needs. Beyond it, the oldest steps are forgotten."""
RUN_BYTES = 3_000
"""About what a run takes besides its large arrays."""


class Timeline:
    def __init__(self, run: Run) -> None:
        self.now = run
        self._past: deque[tuple[Run, int]] = deque()
        self._future: list[Run] = []
        self._bytes = 0

    def go(self, run: Run, same_step: bool = False) -> None:
        """`same_step` is for a later part of one long action, which is undone as a whole."""
        if same_step:
            self.now = run
        else:
            self._future.clear()
            self._leave_for(run)

    def undo(self) -> bool:
        if not self._past:
            return False
        self._future.append(self.now)
        self.now, size = self._past.pop()
        self._bytes -= size
        return True

    def redo(self) -> bool:
        if not self._future:
            return False
        self._leave_for(self._future.pop())
        return True

    def _leave_for(self, run: Run) -> None:
        shared = _arrays(run)
        size = RUN_BYTES + sum(array.nbytes for key, array in _arrays(self.now).items() if key not in shared)
        self._past.append((self.now, size))
        self.now = run
        self._bytes = self._bytes + size
        while self._bytes > MAX_BYTES and len(self._past) > 1:
            self._bytes -= self._past.popleft()[1]


def _arrays(run: Run) -> dict[int, Any]:
    """By the identity of the memory that holds them."""
    problem, history = run.problem, run.history
    views = run.state.table, history.counts.rows, history.checkpoints.rows, problem.x, problem.raw, problem.data.x
    owners = (view if view.base is None else view.base for view in views)
    return {id(owner): view for owner, view in zip(owners, views, strict=True)}
