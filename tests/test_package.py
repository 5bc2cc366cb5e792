"""The wheel, installed beside a student's own model.py and app.py."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from pty_driver import Terminal

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Holds an environment that has our wheel, and borrows this one's libraries but not its editable install."""
    folder = tmp_path_factory.mktemp("package")
    shutil.copytree(ROOT, folder / "source", ignore=shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build"))
    pip = [sys.executable, "-m", "pip", "-q"]
    subprocess.run([*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", folder, folder / "source"], check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "env"], check=True)
    (wheel,) = folder.glob("*.whl")
    subprocess.run([*pip, "--python", folder / "env/bin/python", "install", "--no-deps", wheel], check=True)
    (packages,) = folder.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return folder


def test_the_wheel_holds_every_module_under_one_name(installed):
    names = {name for name in zipfile.ZipFile(next(installed.glob("*.whl"))).namelist() if ".dist-info" not in name}
    sources = [ROOT / "app.py", *ROOT.glob("model/**/*.py"), *ROOT.glob("tui/**/*.py")]
    sources += [ROOT / "model/py.typed", ROOT / "tui/app.tcss", *ROOT.glob("model/lessons/*.toml")]
    assert names == {f"perceptron_tui/{path.relative_to(ROOT)}" for path in sources}


def test_it_runs_beside_a_students_own_files(installed):
    for name in "model.py", "app.py", "tui.py":
        Path(name).write_text("raise SystemExit('the wrong file')")
    program, env = str(installed / "env/bin/perceptron-tui"), {"PYTHONPATH": os.getcwd()}
    report = subprocess.check_output([program, "train", "and", "--textbook", "--json"], env=os.environ | env)
    assert json.loads(report)["weights"] == [3, 2]
    with Terminal([program, "--lesson", "9"], env=env) as terminal:
        terminal.until("Real flowers")
        terminal.send("T")
        terminal.until("epoch 100")


def test_it_trains_where_no_cache_can_be_written():
    code = (
        "import numba.core.caching as caching; caching.CacheImpl._locator_classes = []\n"
        "from perceptron_tui.model import Perceptron\n"
        "print(Perceptron(10**6, textbook=True).fit([[10], [11]], [0, 1]).updates_[0])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "2\n"
