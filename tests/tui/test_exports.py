"""An exported file is what its name says, can be read, and destroys nothing."""

import os
import re
import shutil
import subprocess
import time
import tracemalloc
from pathlib import Path

import pytest
from matplotlib import get_data_path
from matplotlib.figure import Figure
from matplotlib.text import Text

from keyboard import App
from perceptron_tui.app import main
from perceptron_tui.model import InputError
from perceptron_tui.model.progress import unwatched
from perceptron_tui.tui.charts import figure, fonts
from perceptron_tui.tui.files import exports, storage
from pty_driver import PROGRAM, Terminal
from runs import built_in


def test_the_table_of_updates_is_never_in_memory_as_a_whole():
    def peak_and_size(epochs):
        run = built_in(points=20, hidden=(30,)).train(epochs)
        tracemalloc.start()
        storage.write(Path("a.csv"), map(str.encode, exports.updates_table(run, "a.csv", unwatched)))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak, os.path.getsize("a.csv")

    (short_peak, short_size), (long_peak, long_size) = peak_and_size(2), peak_and_size(20)
    assert long_peak - short_peak < (long_size - short_size) / 4


@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.tex"])
def test_escape_ends_a_long_export_and_leaves_the_old_file(name):
    Path(name).write_text("old")
    app = App("digits --hidden 64").press(f"{'t' * 20}Eupdates<enter>{name}<enter>")
    app.press("y", finish=False)
    app.do(app._until(lambda: "writing" in app.text), finish=False)
    assert "stopped" in app.press("<escape>").text
    give_up = time.monotonic() + 3
    app.until(lambda: not list(Path().glob(".*.tmp")) or time.monotonic() > give_up)
    assert (list(Path().glob(".*.tmp")), Path(name).read_text()) == ([], "old")


def test_quitting_during_an_export_leaves_no_part_of_it():
    with Terminal([PROGRAM, "digits", "--hidden", "64"], 80, 24) as terminal:
        terminal.until("epoch 0", 60)
        terminal.send("t" * 20 + "Eupdates\r\r")
        terminal.until("writing", 60)
        terminal.send("q")
        assert terminal.wait(30) == 0
    assert [*Path().glob(".*.tmp"), *Path().glob("*.csv")] == []


@pytest.mark.parametrize(
    ("keys", "name", "ending"),
    [
        ("Esvg<enter>", "a.png", ".svg"),
        ("Ehistory<enter>", "a.xlsx", ".csv"),
        ("Eweights<enter>", "a.JSON", ".csv"),
        ("Epoints<enter>", "a.csv.gz", ".csv"),
        ("Etext<enter>", "a.pdf", ".txt"),
        ("Eupdates<enter>", "a.xlsx", ".csv"),
        ("Efigure<enter>", "a.jpg", ".png"),
        ("S", "a.png", ".json"),
    ],
)
def test_a_name_that_promises_another_format_is_refused(keys, name, ending):
    app = App().press(f"t{keys}{name}<enter>")
    assert app.dialog and ending in app.text
    assert not Path(name).exists()
    app.press(f"<ctrl+u>a{ending}<enter>")
    assert Path(f"a{ending}").stat().st_size


@pytest.mark.parametrize("name", ["a.CSV", "a.txt", "a.dat", "a", "rate-0.1"])
def test_a_name_that_promises_no_other_format_is_taken(name):
    App().press(f"tEhistory<enter>{name}<enter>")
    assert Path(name).read_text().startswith("epoch,")


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.pdf"])
def test_a_figure_replaces_only_a_figure_and_says_so(command, name):
    command(f"train and --figure {name}")
    assert f"saved {name}" in command.err
    command(f"train or --figure {name}")
    assert f"replaced {name}" in command.err
    Figure().savefig(name)
    theirs = Path(name).read_bytes()
    assert "exists" in command.refusal(f"train and --figure {name}")
    assert Path(name).read_bytes() == theirs


@pytest.mark.parametrize("backend", ["module://matplotlib_inline.backend_inline", "inline"])
def test_a_notebooks_backend_does_not_matter(backend):
    words = [PROGRAM, "train", "and", "--figure", "a.png"]
    assert b"epoch" in subprocess.check_output(words, env=os.environ | {"MPLBACKEND": backend})
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


def test_a_figure_that_fails_does_not_cost_the_report(capfd, monkeypatch):
    def fail(*_):
        raise InputError("no figure")

    monkeypatch.setattr(figure, "draw", fail)
    assert main(["train", "and", "--json", "--figure", "a.png"]) == 2
    assert '"weights"' in capfd.readouterr().out


def drawn_texts(name):
    chart = Figure()
    axes = chart.add_subplot(title=name)
    axes.set_xticks([0], [name])
    fonts.make_legible(chart)
    chart.savefig("a.png")  # a letter that is missing gives a warning
    return [text for text in chart.findobj(Text) if text.get_text().startswith("é")]


@pytest.mark.filterwarnings("error")
def test_a_letter_is_taken_from_an_installed_font_or_else_numbered(monkeypatch):
    installed = [str(Path(get_data_path(), "fonts", "ttf", "STIXGeneral.ttf"))]
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", lambda: installed)
    assert {text.get_text() for text in drawn_texts("é⌖猫")} == {"é⌖[U+732B]"}


def latex_tables(text):
    """Each one's rows of cells."""
    tables = re.findall(r"\\begin\{longtable\}.*?\n(.*?)\n\\end\{longtable\}", text, re.S)
    return [[line.partition(r" \\")[0].split(" & ") for line in table.split("\n")] for table in tables]


def test_a_wide_table_is_split_and_loses_no_column(command):
    line = "trace digits --seed 1 --max-updates 3 --format"
    heads = command(f"{line} csv").split()[0].split(",")
    tables = latex_tables(command(f"{line} latex"))
    assert len(tables) > 1
    assert all([row[:2] for row in table] == [row[:2] for row in tables[0]] for table in tables)
    assert [re.sub(r"[$_{}]", "", head) for table in tables for head in table[0][2:]] == heads[2:]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
@pytest.mark.parametrize(
    "line",
    [
        "and --textbook",
        "iris --epochs 60",
        "iris --multiclass argmax --epochs 2",
        "digits --hidden 4 --max-updates 3",
        "xor --kernel rbf:1 --epochs 0",
        "names.csv --epochs 3",
    ],
)
def test_no_column_runs_off_the_page(command, line):
    Path("names.csv").write_text(f"a,b,class\n1,2,{'WM' * 40}\n2,1,{'漢字' * 9}\n3,3,m@m\n", encoding="utf-8")
    Path("a.tex").write_text(command(f"trace {line} --seed 1 --format latex"))
    for _ in range(2):  # the second time, the table knows its widths
        log = subprocess.check_output(["pdflatex", "-halt-on-error", "a.tex"], stdin=subprocess.DEVNULL)
        assert b"Overfull \\hbox" not in log
