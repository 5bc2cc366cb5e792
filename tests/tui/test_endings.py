"""Quitting, signals, dropped links and job control, in a real pty."""

import os
import signal
import sys
import time
from pathlib import Path

import pytest

from keyboard import App, run_of
from perceptron_tui.tui.files import autosave
from pty_driver import PROGRAM, Terminal, shell
from real_app import assert_restored, shows, start

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@pytest.mark.parametrize("key", ["q", "\x03", "\x11"])
def test_three_ways_to_quit_and_resume_has_the_run(key):
    with start() as terminal:
        terminal.send("tT" + key)
        assert terminal.wait(10) == 0
        assert_restored(terminal)
    assert run_of("--resume").epoch == 101


def test_an_untouched_start_keeps_nothing():
    with start() as terminal:
        terminal.send("vq")
        assert terminal.wait(10) == 0
    assert not autosave.kept_runs()


def test_sigterm_in_a_dialog():
    with start() as terminal:
        terminal.send("to")
        terminal.until("Options")
        os.kill(terminal.pid, signal.SIGTERM)
        assert terminal.wait(10) == 143
        assert_restored(terminal)
    assert run_of("--resume").epoch == 1


def test_a_crash_leaves_the_shell_usable_and_keeps_the_run():
    code = "from perceptron_tui.tui.charts import views; views.VIEWS.pop('distance')\n"
    with Terminal([sys.executable, "-c", code + "from perceptron_tui.app import main; main([])"]) as terminal:
        terminal.until("epoch 0")
        terminal.send("tv")
        assert terminal.wait(10) == 1
        assert_restored(terminal)
        assert b"KeyError" in terminal.raw
    assert run_of("--resume").epoch == 1


@pytest.mark.parametrize("keys", ["t", "t>> "], ids=["idle", "playing"])
@pytest.mark.parametrize("sighup", [True, False])
def test_a_dropped_link_ends_the_process_and_keeps_the_run(sighup, keys):
    # Only the leader of the session is sent SIGHUP. Here that is a shell that ignores it, and waits.
    wrapper = [] if sighup else ["sh", "-c", 'trap "" HUP; "$@"; exit $?', "sh"]
    with Terminal([*wrapper, PROGRAM, "--noise", "0.1"]) as terminal:
        terminal.until("epoch 0")
        terminal.send(keys)
        terminal.until("epoch [1-9]")
        terminal.hang_up()
        assert terminal.wait(10) == 129
    assert run_of("--resume").epoch >= 1


def test_ctrl_z_and_fg_under_a_wrapper():
    with shell() as terminal:
        terminal.send(f"sh -c '{PROGRAM} --seed 7; true'\n")
        terminal.until("epoch 0")
        terminal.send("t\x1a")
        terminal.until("Stopped")
        terminal.send("echo $((6*7))ok\n")
        terminal.until("42ok")
        terminal.screen.reset()
        terminal.send("fg\n")
        terminal.until("epoch 1 ")
        terminal.send("t")
        shows(terminal, App(size=(120, 40)).press("tt"))


def test_quitting_never_hangs_after_being_stopped():
    with shell() as terminal:
        terminal.send(f"{PROGRAM} --seed 7\n")
        terminal.until("epoch 0")
        pid = int(Path(f"/proc/{terminal.pid}/task/{terminal.pid}/children").read_text())
        for epoch, way in enumerate(["ctrl+z", "bg", signal.SIGSTOP, signal.SIGTSTP] * 3, 1):
            if way in ("ctrl+z", "bg"):
                terminal.send("\x1a")
            else:
                os.kill(pid, way)
            terminal.until("Stopped")
            terminal.screen.reset()
            terminal.send("bg; sleep 0.2; fg\n" if way == "bg" else "fg\n")
            terminal.until(f"epoch {epoch - 1} ")
            terminal.send("t")
            terminal.until(f"epoch {epoch} ")
        shows(terminal, App(size=(120, 40)).press("t" * 12))
        terminal.send("q")
        terminal.until("ready>")
        terminal.send("echo status $?\n")
        terminal.until("status 0")


def test_a_stop_and_continue_behind_its_back_loses_no_key_and_no_mode():
    with start() as terminal:
        for _ in range(15):
            os.kill(terminal.pid, signal.SIGSTOP)
            os.kill(terminal.pid, signal.SIGCONT)
            terminal.send("t")
            terminal.settle(0.02, 0.05)
        terminal.until("epoch 15 ")
        terminal.send("q")
        assert terminal.wait(10) == 0
        assert_restored(terminal)


def test_piped_data_leaves_the_keyboard_working_and_is_kept():
    script = f"printf '0,0,0\\n0,1,0\\n1,0,0\\n1,1,1\\n' | {PROGRAM} - --textbook"
    with Terminal(["sh", "-c", script]) as terminal:
        terminal.until("stdin .* epoch 0")
        terminal.send("Tq")
        assert terminal.wait(10) == 0
    assert run_of("--resume").weights.tolist() == [[3, 2, -4]]


def test_a_stalled_link_holds_up_neither_keys_nor_quitting():
    with start("--noise", "0.1", size=(400, 120)) as terminal:
        for _ in range(40):  # nothing is read, so the pty fills
            terminal.send("nt")
            time.sleep(0.03)
        terminal.send("rTq")
        assert os.waitpid(terminal.pid, 0)[1] == 0
        terminal.status = 0
    assert run_of("--resume").epoch == 100


def test_keys_and_quitting_do_not_wait_for_training_or_the_verdict():
    with start("--points", "2000000", "--noise", "0.1", "--order", "shuffle") as terminal:
        terminal.send("b" + "T" * 50 + "z")
        terminal.until(r"(?s)\A(?!.*─ Weights).*training \d+%")  # zoomed, and still training
        terminal.send("q")
        assert terminal.wait(20) == 0
    assert run_of("--resume").epoch < 5000
