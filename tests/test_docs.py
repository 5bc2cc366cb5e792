"""Every command and example that the manual shows is run."""

import doctest
import gzip
import os
import re
import subprocess
from pathlib import Path

import pytest

from keyboard import App
from perceptron_tui.model.learning.rules import RULES
from perceptron_tui.tui import keys as bindings
from perceptron_tui.tui.cli.arguments import COMMANDS, parser_for
from perceptron_tui.tui.files import autosave
from pty_driver import PROGRAM, Terminal

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SHOWN = re.compile(r"^    ((?:.*\| )?(?:perceptron-tui|make) ?.*?)(?: +# .*)?$", re.M)


@pytest.fixture
def files():
    """Stand-ins for the files that the examples name."""
    rows = "".join(f"{i % 3 + 1},{i % 23}.5,{i * 37 % 41}\n" for i in range(60))
    for name in "penguins.csv", "data.csv", "new.csv":
        Path(name).write_text("species,bill,mass\n" + rows)
    Path("wine.data").write_text(rows)
    Path("rows.gz").write_bytes(gzip.compress(rows.encode()))
    autosave.keep(App().press("t").run)


@pytest.mark.parametrize("page", [page for page in PAGES if SHOWN.search(page.read_text())], ids=lambda page: page.name)
def test_commands(page, files):
    env = {"PATH": f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"}
    for line in SHOWN.findall(page.read_text()):
        if line.startswith("make"):  # really running these would run this test again
            assert subprocess.run(f"{line} --dry-run", shell=True, cwd=ROOT).returncode == 0, line
        elif re.search(f"perceptron-tui ({'|'.join(COMMANDS)}|--help)", line):
            assert subprocess.run(line, shell=True, env=os.environ | env).returncode == 0, line
        else:
            with Terminal(["sh", "-c", line], env=env) as terminal:
                terminal.until(r"epoch \d")
                terminal.send("q")
                assert terminal.wait(10) == 0, line


def test_python_examples():
    results = [doctest.testfile(str(page), module_relative=False, encoding="utf-8") for page in PAGES]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0


def test_every_textbook_recipe_runs(command):
    section = (ROOT / "docs/commands.md").read_text().partition("## Textbooks")[2].partition("\n## ")[0]
    recipes = re.findall(r"\| `(--textbook[^`]*)` \|", section)
    assert len(recipes) > 4
    assert all(command.json(f"train {options} --epochs 2")["epochs"] == 2 for options in recipes)


def test_every_key_and_option_is_in_the_manual():
    named = [bindings.shown(b) for group in bindings.GROUPS.values() for b in group if b.description]
    keys, options = ((ROOT / "docs" / name).read_text() for name in ("keys.md", "commands.md"))
    assert [name for name in named if f"`{name}`" not in keys] == []
    assert all(f"`{rule}`" in options for rule in RULES)
    flags = {flag for name in ("", *COMMANDS) for flag in re.findall(r"--[a-z-]+", parser_for(name).format_help())}
    assert [flag for flag in flags if flag not in options] == []
