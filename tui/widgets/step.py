"""The Step pane: one point's arithmetic, any message beneath it, and the verdict on its border."""

from textual.geometry import Size

from perceptron_tui.model.words import rounded
from perceptron_tui.tui.charts.description import MOST_RINGED
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.reports.wording import advice_words, bound_words, verdict_words
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.state.verdicts import Assessment, question
from perceptron_tui.tui.step import lines as step_lines
from perceptron_tui.tui.step import network
from perceptron_tui.tui.text import Line, Phrase, as_many_as_fit, wrap
from perceptron_tui.tui.widgets.pane import BORDER_ROOM, Lines, Pane
from perceptron_tui.tui.widgets.top_row import settings_line

NETWORK_KEY = "} for a network"
PROOF = "proof: [ ]"
VERDICT_INKS = {True: Ink.PLAIN, False: Ink.BAD, None: Ink.FAINT}
TALL, VERY_TALL = 36, 48
"""Rows of the screen from which there is room for the neuron, and for a large one."""


class StepPane(Pane, Lines):
    def __init__(self) -> None:
        super().__init__(id="Step")

    def show(self, scene: Scene) -> None:
        screen = self.screen.size
        if not self.scene or _height(self.scene, screen) != _height(scene, screen):
            self.refresh(layout=True)
        super().show(scene)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return _height(self.scene, viewport) if self.scene else 2

    def draw(self, scene: Scene) -> None:
        width, height = self.size
        message = message_lines(scene, self.screen.size)
        rows = max(height - len(message), 1)
        # A message covers the line after the sum, unless it needs more.
        lines = step_lines.draw(scene, width, min(height, rows + 1))[:rows]
        self.update([*lines, *([] for _ in range(rows - len(lines))), *message])
        left_over = " · ".join(part for part in settings_line(scene, self.screen.size.width)[1] if part != "scaled")
        heading = [Phrase(left_over, Ink.FAINT)] if left_over else []
        if scene.run.settings.scale != "none":
            heading.append(Phrase("in scaled units", Ink.FAINT))
        self.label(heading, _verdict(scene, self.outer_size.width - BORDER_ROOM))


def message_lines(scene: Scene, screen: Size) -> list[Line]:
    lines = wrap(scene.message.text, screen.width - 4)[: max((screen.height - 2) // 4, 1)]
    return [[Phrase(line, scene.message.ink)] for line in lines]


def _height(scene: Scene, screen: Size) -> int:
    rows = 3 if scene.working else 2
    if hidden := scene.run.settings.hidden:
        rows = network.ROWS if screen.height < TALL else min(max(sum(hidden) + 3, 7), screen.height // 4)
    elif screen.height >= VERY_TALL:
        rows += 8 if len(scene.weight_names) <= 2 else 10
    elif screen.height >= TALL:
        rows += step_lines.NEURON_ROWS
    return max(rows, 1 + len(message_lines(scene, screen)))


def _network_words(scene: Scene, assessment: Assessment, room: int) -> Line:
    run = scene.run
    words = ["→ forward", "← backward", f"{scene.run.learner.size:,} weights"]
    if run.epoch:
        words.append(f"loss {rounded(run.counts.loss[-1, 0])}")
    if assessment.verdict.separable is not None:
        words.append("a flat boundary " + ("would do" if assessment.verdict.separable else "would not do"))
    return [Phrase(as_many_as_fit(words, room)[0], Ink.FAINT)]


def _margins(scene: Scene, assessment: Assessment, room: int) -> Line:
    """The distance that can be seen, and then the one that the bound is made from, if that is another."""
    settings = scene.run.settings
    words = bound_words(scene.run, scene.unit, assessment.verdict)
    if assessment.best:
        is_plain = len(scene.weight_names) <= 2 and settings.scale == "none"
        seen = f"margin {rounded(assessment.best.margin)} {'in the picture' if is_plain else 'as a distance'}"
        words = [seen, *words[1:]]
        if settings.bias and assessment.verdict.margin and assessment.verdict.bound:
            other = f"{rounded(assessment.verdict.margin)} in the bound of {rounded(assessment.verdict.bound)} updates"
            words = [seen, other, "the bound counts the bias as an input"]
    return [Phrase(as_many_as_fit(words, room)[0])]


def _verdict(scene: Scene, room: int) -> Line:
    run, assessment = scene.run, scene.assessment
    if not assessment or not len(run.problem.y):
        return []
    verdict = assessment.verdict
    more = []
    subject = question(run, scene.unit)
    if run.settings.hidden:
        return _network_words(scene, assessment, room)
    if verdict.separable is False:
        if not scene.evaluation.total:
            more.append("some lie right on it")
        if assessment.advice:
            more.append(advice_words(run.settings, assessment.advice))
        if assessment.complete and run.settings.bias:
            more.append(f"{'or' if assessment.advice else 'try'} {NETWORK_KEY}")
        count = len(verdict.witnesses)
        more.append(PROOF if count <= MOST_RINGED else f"{count} points prove it")
    elif scene.best:
        return _margins(scene, assessment, room)
    elif verdict.bound and run.settings.init == "zeros" and run.learner.keeps_bound:
        more.append(f"from zero, in at most {rounded(verdict.bound)} updates")
    words = [*verdict_words(run, subject, verdict), *more]
    if as_many_as_fit(words, room)[1] not in ([], [PROOF]):
        words = [*verdict_words(run, subject, verdict, terse=True), *more]
    return [Phrase(as_many_as_fit(words, room)[0] or words[0], VERDICT_INKS[verdict.separable])]
