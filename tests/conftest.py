import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the program sets it, before numpy is loaded

import contextlib
import gc
import json
import random
import shlex
from unittest.mock import patch

import pytest
from hypothesis import settings

import keyboard
from perceptron_tui.app import main

pytest.register_assert_rewrite("old_copies", "real_app")
settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=100)
settings.register_profile("long", deadline=None, database=None, max_examples=20_000)
settings.load_profile("quick")


def pytest_collection_finish():
    """The libraries that the tests have imported stay, so the garbage collector need not keep looking through them."""
    gc.freeze()
    gc.set_threshold(50_000, 10, 10)


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test sees the user's kept runs, or writes into the project."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def own_environment():
    """Starting a process sets some variables for it, which the next test must not inherit."""
    with patch.dict(os.environ):
        yield


@pytest.fixture(autouse=True)
def repeatable_seeds(monkeypatch):
    monkeypatch.setattr("secrets.randbelow", random.Random(0).randrange)


@pytest.fixture(autouse=True)
def apps(own_folders, monkeypatch):
    """Every app that a test started is closed after it, and any crash is raised."""
    monkeypatch.setattr("textual.app.wait_for_idle", keyboard.let_the_event_arrive)
    monkeypatch.setattr("textual.pilot.wait_for_idle", keyboard.let_the_event_arrive)
    yield
    with contextlib.ExitStack() as stack:
        for app in keyboard.RUNNING:
            stack.callback(app.close)


class Command:
    def __init__(self, capfd):
        self.capfd = capfd

    def __call__(self, line):
        status = main(shlex.split(line))
        out, self.err = self.capfd.readouterr()
        assert status == 0, self.err
        return out

    def json(self, line):
        return json.loads(self(f"{line} --json"))

    def refusal(self, line):
        status = main(shlex.split(line))
        out, err = self.capfd.readouterr()
        assert (status, out, err.count("\n")) == (2, "", 1), err
        return err


@pytest.fixture
def command(capfd):
    return Command(capfd)
