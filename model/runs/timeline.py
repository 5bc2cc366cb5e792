"""Undo and redo. A run is a value that shares its data and history with its neighbours, so each is simply kept."""

from collections import deque
from functools import partial

import numpy as np

from perceptron_tui.model.runs.run import Run

MAX_BYTES = 150_000_000
"""Of what only the past still needs. Beyond it, the oldest steps are forgotten."""
RUN_BYTES = 3_000
"""About what a run takes besides its large arrays."""
FLOAT_BYTES = 32
"""Of a number in a tuple, as typed weights are."""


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
        shared = _memory(run)
        size = RUN_BYTES + sum(size for key, size in _memory(self.now).items() if key not in shared)
        self._past.append((self.now, size))
        self.now = run
        self._bytes = self._bytes + size
        while self._bytes > MAX_BYTES and len(self._past) > 1:
            self._bytes -= self._past.popleft()[1]


def _memory(run: Run) -> dict[int, int]:
    """The bytes of each block that the run holds, by the block's identity. A view keeps its whole block alive."""
    problem, history, pipeline = run.problem, run.history, run.problem.pipeline
    held = [run.state.table, history.counts.rows, history.checkpoints.rows]
    held += [each for part in (problem, problem.data) for each in list(vars(part).values())]
    held += [each for added in pipeline.sets if isinstance(added.values, partial) for each in added.values.args]
    if pipeline.kernel:
        held.append(pipeline.kernel.centres)
    arrays = (each for each in held if isinstance(each, np.ndarray))
    blocks = (array.base if isinstance(array.base, np.ndarray) else array for array in arrays)
    sizes = {id(block): block.nbytes for block in blocks}
    if isinstance(run.settings.init, tuple):
        sizes[id(run.settings.init)] = FLOAT_BYTES * len(run.settings.init)
    return sizes
