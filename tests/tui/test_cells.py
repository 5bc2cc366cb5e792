"""The cell diff, against a terminal emulator."""

import pyte
from hypothesis import given
from hypothesis import strategies as st
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Size
from textual.strip import Strip

from perceptron_tui.tui.terminal.capabilities import Capabilities, detect
from perceptron_tui.tui.terminal.cells import CellDiff

WIDTH, HEIGHT = 20, 3
STYLES = [
    None,
    *map(
        Style.parse,
        ["bold", "bold reverse", "underline", "reverse", "#ff0000", "#0087ff on #ffffff", "on #ffffff", "reverse red"],
    ),
]
SEGMENTS = st.builds(Segment, st.text("a 漢⠒", min_size=1, max_size=6), st.sampled_from(STYLES), st.none())
FRAMES = st.dictionaries(st.integers(0, HEIGHT - 1), st.lists(SEGMENTS, max_size=6))


def diff(**capabilities):
    cells = CellDiff(Capabilities(**capabilities))
    cells.resize(Size(WIDTH, HEIGHT))
    return cells


def seen(screen):
    """What the eye gets of each cell: of a space, only its background."""
    cells = [screen.buffer[y][x] for y in range(HEIGHT) for x in range(WIDTH)]
    return [cell if cell.data.strip() or cell.reverse else cell.bg for cell in cells if cell.data]


@given(st.lists(FRAMES, max_size=5))
def test_the_changes_sent_turn_each_frame_into_the_next(frames):
    cells, screen, lines = diff(), pyte.Screen(WIDTH, HEIGHT), {}
    for frame in frames:
        for y, segments in frame.items():
            lines[y] = Strip(segments).adjust_cell_length(WIDTH)
            cells.put(0, y, lines[y])
        pyte.Stream(screen).feed(cells.changes())

        whole = pyte.Screen(WIDTH, HEIGHT)
        for y, line in lines.items():
            texts = (style.render(text) if style else text for text, style, _ in line)
            pyte.Stream(whole).feed(f"\x1b[{y + 1}H{''.join(texts)}")
        assert seen(screen) == seen(whole)
        assert cells.changes() == ""


def test_one_changed_cell_is_all_that_is_sent():
    cells = diff()
    cells.put(0, 1, Strip([Segment("epoch 1 of many")]))
    cells.changes()
    cells.put(0, 1, Strip([Segment("epoch 2 of many")]))
    assert cells.changes() == "\x1b[2;7H\x1b[0m2\x1b[0m"
    cells.forget()
    assert "epoch 2 of many" in cells.changes()


@given(st.text(max_size=WIDTH), st.booleans())
def test_no_text_can_steer_the_terminal(text, ascii):
    cells = diff(ascii=ascii)
    cells.put(0, 0, Strip([Segment(text)]))
    sent = cells.changes().replace("\x1b[0m", "")
    assert sent.count("\x1b") == HEIGHT
    assert not any(character < " " or "\x7f" <= character <= "\x9f" for character in sent.replace("\x1b", ""))
    assert sent.isascii() or not ascii


def test_terminals_are_told_apart_by_name(monkeypatch):
    for name in "NO_COLOR", "COLORTERM", "LC_ALL":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", "C.UTF-8")
    expected = {"vte-256color": (256, False), "vte": (16, False), "vt100": (0, True), "linux": (16, True)}
    for term, (colours, ascii) in expected.items():
        monkeypatch.setenv("TERM", term)
        assert detect(ascii=False) == Capabilities(colours, ascii)
