"""A step drawn as the neuron: inputs, weighted links, sum, activation and output; and beside it, each update."""

from typing import NamedTuple

from perceptron_tui.model.words import rounded
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.step.arithmetic import Sum, digits_to_show, factor
from perceptron_tui.tui.step.outcomes import Case, class_name, counted_as, guess_text, why_words
from perceptron_tui.tui.text import Line, Phrase, fit_name, length, padded, width

OUTPUT_ROOM = 44
UPDATE_HEADING = "new weight = weight + rate×error×input"
BOX_ROWS = 3


class Link(NamedTuple):
    name: str
    input: str
    weight: str
    product: str


def draw(scene: Scene, case: Case, written: Sum, room: int, height: int) -> list[Line]:
    """A line of headings, and one for each term. With rows to spare they are spaced out, and the error is explained."""
    is_alone = not scene.run.learner.sums_each_class
    below = _error_lines(scene, case, written) if is_alone and height >= min(len(case.inputs), 6) + 4 else []
    rows = height - 1 - len(below)
    written = written.folded(rows)
    links = _links(case, written)
    spacing = 2 if 2 * len(links) - 1 <= rows else 1
    heading, *body = _inputs_to_products(scene, links, spacing)

    middle = (len(body) - 1) // 2
    left = length(body[0])
    for line, joint in zip(body, _joints(len(body), spacing), strict=True):
        line.append(Phrase(joint, Ink.FAINT))
    output_lines = _output(scene, case, written, boxed=len(body) >= BOX_ROWS)
    for line, more in zip(body[middle - len(output_lines) // 2 :], output_lines, strict=False):
        line += more

    updates = _updates(scene, case, written)
    updates_at = max(left + OUTPUT_ROOM, length(body[middle]) + 2)
    if updates and updates_at + max(len(update.text) for update in updates) > room:
        updates_at = length(body[middle]) + 2
    if updates and updates_at + max(len(update.text) for update in updates) <= room:
        for line, update in zip([heading, *body[::spacing]], updates, strict=False):
            line += [Phrase(" " * (updates_at - length(line))), update]
    return [heading, *body, *([] for _ in range(rows - len(body))), *below]


def _links(case: Case, written: Sum) -> list[Link]:
    links = [
        Link(fit_name(case.names[term.place], 14), term.input, term.weight, rounded(term.product, written.digits + 1))
        for term in written.terms
    ]
    if written.left_out:
        links.append(Link(f"{written.left_out} more", "", "", written.rest))
    return links


def _inputs_to_products(scene: Scene, links: list[Link], spacing: int) -> list[Line]:
    name_room = max(4, *(width(link.name) for link in links))
    input_room = max(7, *(len(link.input) for link in links))
    weight_room = max(7, *(len(link.weight) for link in links))
    product_room = max(9, *(len(link.product) + 1 for link in links))

    heads = scene.run.learner.multiplies.rjust(name_room + 1 + input_room)
    heads += "weight".rjust(weight_room + 5)
    heads += "product".rjust(product_room + 4)
    lines = [[Phrase(heads, Ink.FAINT)]]
    for link in links:
        if spacing > 1 and len(lines) > 1:
            lines.append([Phrase(" " * len(heads))])
        lines.append(
            [
                Phrase(padded(link.name, name_room + 1), Ink.FAINT),
                Phrase(link.input.rjust(input_room)),
                Phrase(" ──× " if link.weight else "     ", Ink.FAINT),
                Phrase(link.weight.rjust(weight_room), scene.side_inks[not link.weight.startswith("-")]),
                Phrase(" ──→" if link.weight else "    ", Ink.FAINT),
                Phrase(link.product.rjust(product_room)),
            ]
        )
    return lines


def _joints(rows: int, spacing: int) -> list[str]:
    """Where the links meet, to leave from the middle row."""
    if rows == 1:
        return [" ──"]
    if rows == 2:
        return [" ─┬", " ─╯"]
    middle = (rows - 1) // 2
    joints = [" ─┤" if row % spacing == 0 else "  │" for row in range(rows)]
    joints[0], joints[-1] = " ─╮", " ─╯"
    joints[middle] = " ─┼" if middle % spacing == 0 else "  ├"
    return joints


def _output(scene: Scene, case: Case, written: Sum, boxed: bool) -> list[Line]:
    total = f"Σ {written.total}"
    activation = scene.run.rule.output or scene.run.settings.activation
    arrow = Phrase("─→", Ink.FAINT)
    guess = Phrase(f" {guess_text(scene, case)}", Ink.STRONG)
    if scene.run.learner.sums_each_class:
        activation = "highest wins"
        guess = Phrase("")
    if not boxed:
        return [[arrow, Phrase(f" ({total}) ", Ink.STRONG), arrow, Phrase(f" [{activation}] "), arrow, guess]]
    round_edge = "─" * (len(total) + 2)
    square_edge = "─" * (len(activation) + 2)
    side = Phrase("│", Ink.FAINT)
    round_box = [side, Phrase(f" {total} ", Ink.STRONG), side]
    square_box = [side, Phrase(f" {activation} "), side]
    return [
        [Phrase(f"  ╭{round_edge}╮  ┌{square_edge}┐", Ink.FAINT)],
        [arrow, *round_box, arrow, *square_box, arrow, guess],
        [Phrase(f"  ╰{round_edge}╯  └{square_edge}┘", Ink.FAINT)],
    ]


def _error_lines(scene: Scene, case: Case, written: Sum) -> list[Line]:
    """How the sum becomes a guess, and the guess an error."""
    run, hyper = scene.run, scene.run.learner.hyper
    negative, positive = class_name(scene, False), class_name(scene, True)
    tie = "counts as wrong" if hyper.tie_is_mistake else f"guesses {class_name(scene, hyper.tie_is_positive)}"
    guessing = f"guess = {positive} if the sum is above 0, and {negative} if below; a tie at 0 {tie}"
    error = "error = target - guess"
    if counts := counted_as(negative, positive, hyper.negative_target):
        error += f", where {counts}"
    if case.positive is not None and run.rule.loss:
        error += f"; here {why_words(scene, case, written.total)}"
    elif case.positive is not None:
        target = 1 if case.positive else int(hyper.negative_target)
        error += f"; here {target} - {factor(rounded(target - case.error))} = {rounded(case.error)}"
    return [[Phrase(guessing, Ink.FAINT)], [Phrase(error, Ink.FAINT)]]


def _updates(scene: Scene, case: Case, written: Sum) -> list[Phrase]:
    """A heading, and each weight's new value worked out."""
    if case.positive is None or not scene.run.learner.is_plain:
        return []
    rate = scene.run.settings.text("rate")
    error = rounded(case.error, 4)
    digits = written.digits if case.after is None else digits_to_show(case.weights, case.after) + 1
    updates = [Phrase(UPDATE_HEADING, Ink.FAINT)]
    for term in written.terms:
        weight = rounded(case.weights[term.place], digits)
        text = f"{weight} + {rate}×{factor(error)}×{factor(term.input)}"
        if case.after is None:
            updates.append(Phrase(text, Ink.FAINT))
        else:
            by_hand = float(weight) + float(rate) * float(error) * float(term.input)
            updates.append(Phrase(f"{text} = {rounded(by_hand, digits)}"))
    return updates
