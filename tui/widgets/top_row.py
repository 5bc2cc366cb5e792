"""The top row: the data and the settings on the left, and how training stands on the right."""

from perceptron_tui.model.analysis import outcome
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.reports.wording import unusual
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import Line, Phrase, as_many_as_fit, fit, length, padded
from perceptron_tui.tui.widgets.pane import Lines


class TopRow(Lines):
    def show(self, scene: Scene, width: int) -> None:
        counts = _counts(scene)
        room = max(width - 1 - length(counts), 0)
        self.update([[Phrase(padded(f" {settings_line(scene, width)[0]}", room)), *counts]])


def _counts(scene: Scene) -> Line:
    run = scene.run
    line = [Phrase(f"epoch {run.epoch} · {scene.wrong} of {len(run.problem.y)} wrong", Ink.STRONG)]
    if ending := outcome.ending(run):
        line += [Phrase(" · ", Ink.STRONG), Phrase(ending, Ink.STRONG)]
    return line


def settings_line(scene: Scene, width: int) -> tuple[str, list[str]]:
    """What fits beside the counts, and the settings that do not."""
    run = scene.run
    room = width - 4 - length(_counts(scene))
    basics = [f"rate {run.settings.text('rate')}", f"seed {run.settings.seed}"]
    name = fit(run.data.name, max(room - sum(len(part) + 3 for part in basics), 6))
    return as_many_as_fit([name, *basics, *unusual(run)], room)
