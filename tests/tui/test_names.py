"""Names whose letters are two cells wide, or none, in every view."""

from pathlib import Path

import pytest
from rich.cells import cell_len

from keyboard import App
from perceptron_tui.tui.text import wrap

NAMES = {
    "Japanese": ["猫", "犬", "小鳥"],
    "Thai": ["น้ำ", "ดิน", "ไม้"],
    "Hindi": ["फूल", "कुछ", "पेड"],
    "emoji": ["🐱", "🐶", "🐦"],
    "loose accents": ["x\u0304a", "n\u0308b", "q\u0303"],
}


def write(names):
    rows = "".join(f"{i % 7},{i % 3 * 4 + i % 2},{i % 5},{names[i % 3]}\n" for i in range(30))
    Path("odd.csv").write_text(",".join([*names, "class\n"]) + rows, encoding="utf-8")


def borders(app):
    """The columns of each row's upright lines."""
    return [[x for x, letter in enumerate(row.characters) if letter == "│"] for row in app.rows]


@pytest.mark.parametrize("script", NAMES)
def test_they_name_the_strips_and_the_tiles_and_move_nothing(script):
    write(["aa", "bb", "cc"])
    plain = App("odd.csv --seed 1 --hidden 3", (160, 50))
    write(NAMES[script])
    app = App("odd.csv --seed 1 --hidden 3", (160, 50))
    for name in NAMES[script]:
        assert app.text.count(name) >= 4  # a strip, the legend, an input's tile and an output's
    assert borders(app)[:35] == borders(plain)[:35]


@pytest.mark.parametrize("options", ["", "--hidden 3,2", "--kernel rbf:1 --test 0.3", "--multiclass argmax --ascii"])
@pytest.mark.parametrize("script", ["Japanese", "Thai"])
def test_every_view_draws_at_any_size(script, options):
    write(NAMES[script])
    app = App(f"odd.csv --seed 1 {options}").press("ts")
    for size in (80, 24), (31, 11), (140, 14):
        app.resize(*size)
        for key in "vvvvCvvvvCCCaa":
            text = app.press(key).text
            assert max(text) < "\U00100000"
            assert "wrong" in app.top or size[0] < 50


def test_the_columns_of_tables_line_up(command):
    write(["猫猫猫", "น้ำ", "b"])
    table = command("trace odd.csv --seed 1 --max-updates 30").split("\n\n")[1].splitlines()
    assert len(table) > 20
    assert len({cell_len(line) for line in table}) == 1
    confusion = command("train odd.csv --seed 1 --test 0.3").partition("true \\ guess")[2].splitlines()[1:4]
    assert len({cell_len(line.strip()) for line in confusion}) == 1
    pane = App("odd.csv --seed 1", (160, 50)).press("taz").pane("Updates").splitlines()[1:20]
    assert len({cell_len(line.rstrip(" │▁▂▃▄▅▆▇")) for line in pane}) == 1


def test_wide_text_is_wrapped_by_its_cells():
    assert wrap("猫猫猫 犬犬 [b]c", 7) == ["猫猫猫", "犬犬", "[b]c"]
