"""Undo and redo. A run is a value that shares its data and history with its neighbours, so each is simply kept."""

from collections import deque

from perceptron_tui.model.run import Run

MAX_STEPS = 100_000
MAX_BYTES = 150_000_000
"""Of points that only the past still needs. Beyond either limit, the oldest steps are forgotten."""


class Timeline:
    def __init__(self, run: Run) -> None:
        self.now = run
        self._past: deque[Run] = deque(maxlen=MAX_STEPS)
        self._future: list[Run] = []

    def go(self, run: Run, same_step: bool = False) -> None:
        """`same_step` is for a later part of one long action, which is undone as a whole."""
        before, self.now = self.now, run
        if not same_step:
            self._past.append(before)
            self._future.clear()
        if run.problem is not before.problem:
            self._forget()

    def undo(self) -> bool:
        if found := bool(self._past):
            self._future.append(self.now)
            self.now = self._past.pop()
        return found

    def redo(self) -> bool:
        if found := bool(self._future):
            self._past.append(self.now)
            self.now = self._future.pop()
        return found

    def _forget(self) -> None:
        seen, size, problem = set(), 0, None
        for age, run in enumerate((self.now, *reversed(self._past))):
            if run.problem is not problem:
                problem = run.problem
                for array in problem.x, problem.raw, problem.data.x, problem.test_x:
                    size += array.nbytes * (age > 0 and id(array) not in seen)
                    seen.add(id(array))
            if size > MAX_BYTES and age > 1:
                for _ in range(len(self._past) - age + 1):
                    self._past.popleft()
                return
