"""A step drawn as the neuron: inputs, weighted links, sum, activation and output."""

from typing import NamedTuple

from perceptron_tui.model.words import rounded
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import Ink, Line, Phrase, fit_name, length, padded, width
from perceptron_tui.tui.working.arithmetic import Sum, digits_to_show
from perceptron_tui.tui.working.case import Case, guess_text

OUTPUT_ROOM = 33
UPDATE_HEADING = "weight + rate×error×input"


class Link(NamedTuple):
    name: str
    input: str
    weight: str
    product: str


def draw(scene: Scene, case: Case, written: Sum, room: int) -> list[Line]:
    """A line of headings, and one for each term."""
    names = (*scene.run.problem.names, "bias")
    links = [Link(fit_name(names[i], 12), x, w, rounded(float(x) * float(w), 4)) for i, x, w in written.terms]
    if written.left_out:
        links.append(Link(f"{written.left_out} more", "", "", written.rest))
    name_room = max(4, *(width(link.name) for link in links))
    input_room = max(7, *(len(link.input) for link in links))
    weight_room = max(7, *(len(link.weight) for link in links))
    product_room = max(9, *(len(link.product) for link in links))

    heads = "input".rjust(name_room + 1 + input_room) + "weight".rjust(weight_room + 5)
    lines = [[Phrase(heads + "product".rjust(product_room + 4), Ink.FAINT)]]
    for link, joint in zip(links, _joints(len(links)), strict=True):
        lines.append(
            [
                Phrase(padded(link.name, name_room + 1), Ink.FAINT),
                Phrase(link.input.rjust(input_room)),
                Phrase(" ──× " if link.weight else "     ", Ink.FAINT),
                Phrase(link.weight.rjust(weight_room), Ink.NEGATIVE if link.weight.startswith("-") else Ink.POSITIVE),
                Phrase(" ──→" if link.weight else "    ", Ink.FAINT),
                Phrase(link.product.rjust(product_room)),
                Phrase(f" ─{joint}", Ink.FAINT),
            ]
        )
    output = _output(scene, case, written)
    updates_at = length(lines[1]) + max(OUTPUT_ROOM, length(output) + 2)
    lines[1 + _middle(len(links))] += output

    updates = _updates(scene, case, written)
    if updates and updates_at + max(len(update.text) for update in updates) <= room:
        for line, update in zip(lines, updates, strict=False):
            line += [Phrase(" " * (updates_at - length(line))), update]
    return lines


def _middle(count: int) -> int:
    return (count - 1) // 2


def _joints(count: int) -> list[str]:
    """Where the links meet, to leave from the middle one."""
    if count == 1:
        return ["─"]
    joints = ["╮", *["┤"] * (count - 2), "╯"]
    joints[_middle(count)] = "┬" if count == 2 else "┼"
    return joints


def _output(scene: Scene, case: Case, written: Sum) -> Line:
    activation = scene.run.rule.output or scene.run.settings.activation
    return [
        Phrase("─→ ", Ink.FAINT),
        Phrase(f"(Σ {written.total})", Ink.STRONG),
        Phrase(" ─→ ", Ink.FAINT),
        Phrase(f"[{activation}]"),
        Phrase(" ─→ ", Ink.FAINT),
        Phrase(guess_text(scene, case), Ink.STRONG),
    ]


def _updates(scene: Scene, case: Case, written: Sum) -> list[Phrase]:
    """A heading, and each weight's new value worked out."""
    if case.after is None or not case.error:
        return []
    digits = digits_to_show(case.weights, case.after) + 1
    rate, error = scene.run.settings.text("rate"), rounded(case.error, 4)
    updates = [Phrase(UPDATE_HEADING, Ink.FAINT)]
    for index, x, _ in written.terms:
        weight = rounded(case.weights[index], digits)
        by_hand = float(weight) + float(rate) * float(error) * float(x)
        updates.append(Phrase(f"{weight} + {rate}×{error}×{x} = {rounded(by_hand, digits)}"))
    return updates
