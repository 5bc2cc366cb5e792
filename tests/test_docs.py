"""Every command and example that the manual shows is run."""

import doctest
import gzip
import os
import re
import shlex
import subprocess
import textwrap
from pathlib import Path

import pytest

from keyboard import App
from perceptron_tui.app import main
from perceptron_tui.model.learning.rules import RULES
from perceptron_tui.tui import keys as bindings
from perceptron_tui.tui.cli.arguments import COMMANDS, parser_for
from perceptron_tui.tui.files import autosave
from pty_driver import PROGRAM, Terminal

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SHOWN = re.compile(r"^    ((?:.*\| )?(?:perceptron-tui|make) ?.*?)(?: +# .*)?$", re.M)
WITH_OUTPUT = re.compile(r"^    \$ perceptron-tui (.*)\n((?:    .*\n|\n)+)", re.M)


@pytest.fixture
def files():
    """Stand-ins for the files that the examples name."""
    rows = "".join(f"{i % 3 + 1},{i % 23}.5,{i * 37 % 41}\n" for i in range(60))
    for name in "penguins.csv", "data.csv", "new.csv":
        Path(name).write_text("species,bill,mass\n" + rows)
    Path("wine.data").write_text(rows)
    Path("rows.gz").write_bytes(gzip.compress(rows.encode()))
    Path("or.toml").write_text(re.search("```toml(.*?)```", (ROOT / "docs/lessons.md").read_text(), re.S)[1])
    Path("one.txt").write_text("3 3 1\n2 2 0\n1 1 -1\n0 0 -2\n3 3 -1\n2 2 -2\n1 1 -3\n")
    Path("two.txt").write_text("-1 -1 -1\n2 2 0\n1 1 -1\n0 0 -2\n3 3 -1\n2 2 -2\n1 1 -3\n")
    Path("three.txt").write_text("3 3 1\n2 2 0\n1 2 -1\n0 1 -2\n")
    autosave.keep(App().press("t").run)


@pytest.mark.parametrize("page", [page for page in PAGES if SHOWN.search(page.read_text())], ids=lambda page: page.name)
def test_commands(page, files):
    env = {"PATH": f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"}
    for line in SHOWN.findall(page.read_text()):
        if line.startswith("make"):  # really running these would run this test again
            assert subprocess.run(f"{line} --dry-run", shell=True, cwd=ROOT).returncode == 0, line
        elif re.search(f"perceptron-tui ({'|'.join(COMMANDS)}|--help|--version)", line):
            assert subprocess.run(line, shell=True, env=os.environ | env).returncode == 0, line
        else:
            with Terminal(["sh", "-c", line], env=env) as terminal:
                terminal.until(r"epoch \d")
                terminal.send("q")
                assert terminal.wait(10) == 0, line


def test_the_output_that_is_shown(files, capfd):
    shown = [pair for page in PAGES for pair in WITH_OUTPUT.findall(page.read_text())]
    assert len(shown) > 3
    for line, output in shown:
        main(shlex.split(line))
        assert capfd.readouterr().out == textwrap.dedent(output).rstrip() + "\n"


def test_the_tutorial():
    """Each numbered step's keys are pressed, and what it quotes must then be on the screen."""
    text = (ROOT / "docs/tutorial.md").read_text()
    app = App(re.search(r"--seed \d+", text)[0])
    assert "out of view" not in app.text
    assert re.search('"(.*wrong)"', text)[1] in app.top
    names = {"space": " ", "Enter": "<enter>", "Esc": "<escape>", "↓": "<down>"}
    steps = re.findall(r"^\d\. (.*(?:\n   .*)*)", text, re.M)
    for step in (" ".join(step.split()) for step in steps):
        app.press("".join(names.get(keys, keys) for keys in re.findall("`(.*?)`", step))).wait()
        (quoted,) = re.findall('"(.*?)"', step)
        assert quoted in app.text, step
    assert len(steps) == 13


def test_the_lesson_that_is_shown(files):
    app = App("--lesson or.toml")
    assert app.run.step().weights.tolist() == [[0, 0, -1]]
    first = app.press("<enter>0,0,-1<enter>T").run
    assert "the same line" in app.press("-rT").text
    assert (2 * app.run.weights == first.weights).all()


def test_every_link_leads_somewhere():
    for page in PAGES:
        for path, _, anchor in (link.partition("#") for link in re.findall(r"\]\((.*?)\)", page.read_text())):
            text = (page.parent / path if path else page).read_text()
            titles = re.findall("^#+ (.*)", text, re.M)
            headings = [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
            assert not anchor or anchor in headings, (page.name, anchor)


def test_python_examples():
    results = [doctest.testfile(str(page), module_relative=False, encoding="utf-8") for page in PAGES]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0


def test_every_textbook_recipe_runs(command):
    section = (ROOT / "docs/model.md").read_text().partition("## Textbooks")[2].partition("\n## ")[0]
    recipes = re.findall(r"\| `(--textbook[^`]*)` \|", section)
    assert len(recipes) > 4
    assert all(command.json(f"train {options} --epochs 2")["epochs"] == 2 for options in recipes)


def test_every_key_and_option_is_in_the_manual():
    named = [bindings.shown(b) for group in bindings.GROUPS.values() for b in group if b.description]
    keys, options = (ROOT / "docs/keys.md").read_text(), "".join(page.read_text() for page in PAGES)
    assert [name for name in named if f"`{name}`" not in keys] == []
    assert all(f"`{rule}`" in options for rule in RULES)
    flags = {flag for name in ("", *COMMANDS) for flag in re.findall(r"--[a-z-]+", parser_for(name).format_help())}
    assert [flag for flag in flags if flag not in options] == []
