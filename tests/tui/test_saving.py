"""Opening files in the app, saving and exporting."""

import csv
import os
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest

from keyboard import App
from perceptron_tui.model import InputError
from perceptron_tui.tui.files import storage
from runs import essence

PETS = "=1+1,size [cm],kind\n" + "".join(f"{i * 3},{i * 7 % 11}.5,{'cat' if i % 3 else 'dog'}\n" for i in range(30))
OPEN = "a,b,c\n" + "".join(f"{i % 2},{i % 3},{i * 0.37}\n" for i in range(60))


@pytest.fixture(autouse=True)
def files(own_folders):
    Path("pets.csv").write_text(PETS)
    Path("open.csv").write_text(OPEN)


def test_the_data_dialog_previews_a_file_and_takes_overrides():
    app = App().press("dpe<enter>")
    assert all(words in app.text for words in ("30 rows", "size [cm]", "7.5"))
    assert app.press("<enter>").text == App("pets.csv --seed 7").text
    assert "bird" in app.press("d<enter><down><down><down>bird<enter>").text
    assert app.press("<ctrl+u>cat<enter>").run.data.classes[1] == "cat"


def test_a_bad_file_leaves_the_run_as_it_was():
    app = App().press("t")
    run = app.run
    assert "nowhere.csv" in app.press("dnowhere.csv<enter>").text
    assert app.run is run


def test_an_open_label_is_asked_for():
    app = App("open.csv --rate 0.3")
    assert "Which column is the label?" in app.text
    assert app.press("<right><enter>").run.data.label == "b"
    assert "open.csv · rate 0.3" in app.top


def test_saving_asks_before_replacing():
    app = App("pets.csv").press("ttsSrun.json<enter>")
    first = Path("run.json").read_bytes()
    assert essence(App("run.json").press("T").run) == essence(app.press("T").run)
    assert "already exists" in app.press("Srun.json<enter><enter>").text
    app.press("n<escape>")
    assert Path("run.json").read_bytes() == first
    app.press("Srun.json<enter>y")
    assert "epoch 102 " in App("run.json").top
    assert "never" in app.press("Sopen.csv<enter>").text
    assert "never" in app.press("<escape>Ehistory<enter>pets.csv<enter>").text
    assert (Path("open.csv").read_text(), Path("pets.csv").read_text()) == (OPEN, PETS)


def test_a_failed_write_leaves_the_old_file_and_no_litter(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space"):
        storage.write(Path("pets.csv"), b"new")
    assert (Path("pets.csv").read_text(), sorted(os.listdir())) == (PETS, ["open.csv", "pets.csv"])


def test_exports():
    app = App("pets.csv --seed 1").press("tt")
    screen = app.text
    app.press("Etext<enter>s.txt<enter>Esvg<enter>s.svg<enter>Ehistory<enter>h.csv<enter>Eweights<enter>w.csv<enter>")
    assert Path("s.txt").read_text() == screen + "\n"
    assert "size [cm]" in "".join(ElementTree.parse("s.svg").getroot().itertext()).replace("\xa0", " ")
    assert "http" not in Path("s.svg").read_text().replace("http://www.w3.org", "").replace(
        "https://www.textualize", ""
    )
    assert Path("h.csv").read_text().split() == ["epoch,updates,wrong"] + [
        f"{e + 1},{u:.0f},{w:.0f}" for e, (u, w) in enumerate(app.run.counts.table[:, 0, :2])
    ]
    rows = list(csv.reader(Path("w.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [name for name, _ in rows] == ["input", "'=1+1", "size [cm]", "bias"]
    assert [float(weight) for _, weight in rows[1:]] == app.run.weights[0].tolist()


@pytest.mark.parametrize(
    ("line", "keys"),
    [
        ("--target -x^2 --noise 0.1 --no-bias --rule margin --features random:3", "nRttt+"),
        ("pets.csv --positive cat --test 0.2 --textbook", "w-1,2,3<enter>T["),
        ("iris", "tCw1,2,3,4,5<enter>tt"),
        ("--margin 3", "tdxor<enter>t"),
    ],
)
def test_the_exported_command_repeats_the_run(line, keys, command):
    app = App(line).press(keys + "Ecommand<enter>c.sh<enter>")
    program, *words = shlex.split(Path("c.sh").read_text())
    command(shlex.join(words) + " --save again.json")
    assert program == "perceptron-tui"
    assert essence(App("again.json").run) == essence(app.run)


@pytest.mark.parametrize("keys", ["t+t", "co<escape>", "s"])
def test_what_options_cannot_express(keys):
    assert "save the run" in " ".join(App().press(keys + "Ecommand<enter>").text.replace("│", "").split())
