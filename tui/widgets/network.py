"""The Network pane: the diagram, and choosing a unit in it."""

from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.message import Message

from perceptron_tui.model.analysis.outcome import Place
from perceptron_tui.model.words import rounded
from perceptron_tui.tui import keys
from perceptron_tui.tui.charts import network
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.reports.wording import unit_name
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import Line, Phrase, hint
from perceptron_tui.tui.widgets.pane import Lines, Pane


class NetworkPane(Pane, Lines):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.NETWORK]

    @dataclass
    class Chosen(Message):
        unit: Place | None

    def __init__(self) -> None:
        super().__init__(id="Network")
        self._diagram = network.Diagram([], [])

    def draw(self, scene: Scene) -> None:
        if not scene.run.settings.hidden:
            return
        self._diagram = network.draw(scene, *self.size)
        self.update(self._diagram.lines)
        negative, positive = scene.sign_inks
        legend = [Phrase("⠒ plus", positive), Phrase("⠒ minus", negative), Phrase("⠂ weak", Ink.FAINT)]
        self.label(legend, _caption(scene))

    def action_choose(self, right: int, down: int) -> None:
        assert self.scene
        hidden, chosen = self.scene.run.settings.hidden, self.scene.view.hidden_unit
        layer, index = (chosen[0] + right, chosen[1] + down) if chosen else (0, 0)
        layer = min(max(layer, 0), len(hidden) - 1)
        self.post_message(self.Chosen((layer, min(max(index, 0), hidden[layer] - 1))))

    def on_click(self, event: events.Click) -> None:
        place = event.get_content_offset(self)
        if self.scene and place is not None and (unit := self._diagram.unit_at(*place)):
            self.post_message(self.Chosen(unit if 0 <= unit[0] < len(self.scene.run.settings.hidden) else None))


def _caption(scene: Scene) -> Line:
    if not (chosen := scene.view.hidden_unit):
        return [hint("h picks a unit", "h"), Phrase("( ) units", Ink.FAINT), Phrase("{ } layers", Ink.FAINT)]
    weights = scene.listed(scene.run.reported).rows()[:20]
    return [Phrase(f"{unit_name(scene.run, *chosen)} w:", Ink.FOCUS), *(Phrase(rounded(weight)) for weight in weights)]
