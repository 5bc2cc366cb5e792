"""The installed program in a real pty."""

import os
import random
import re
import signal
import sys
import termios
import time
from pathlib import Path

import pytest

from keyboard import App
from perceptron_tui.tui import storage
from pty_driver import PROGRAM, Terminal, shell

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def start(*words, env=None, size=(80, 24)):
    terminal = Terminal([PROGRAM, "--seed", "7", *words], *size, env=env)
    terminal.until("epoch 0")
    return terminal


def shows(terminal, app):
    """The screen comes to be just what the app without a terminal has."""
    terminal.until(r"\s*".join(map(re.escape, app.with_verdict().text.split())))
    assert "\n".join(line.rstrip() for line in terminal.screen.display) == app.text


def assert_restored(terminal):
    flags = termios.tcgetattr(terminal.fd)[3]
    assert flags & termios.ECHO and flags & termios.ICANON
    for mode in b"1049", b"1000", b"2004":
        assert terminal.raw.rfind(b"[?%sl" % mode) > terminal.raw.rfind(b"[?%sh" % mode)
    assert terminal.raw.rfind(b"[?25h") > terminal.raw.rfind(b"[?25l")


@pytest.mark.parametrize("key", ["q", "\x03", "\x11"])
def test_three_ways_to_quit_and_resume_has_the_run(key):
    with start() as terminal:
        terminal.send("tT" + key)
        assert terminal.wait(10) == 0
        assert_restored(terminal)
    assert "epoch 101 " in App("--resume").top


def test_an_untouched_start_keeps_nothing():
    with start() as terminal:
        terminal.send("vq")
        assert terminal.wait(10) == 0
    assert not storage.kept_runs()


def test_sigterm_in_a_dialog():
    with start() as terminal:
        terminal.send("to")
        terminal.until("Options")
        os.kill(terminal.pid, signal.SIGTERM)
        assert terminal.wait(10) == 143
        assert_restored(terminal)
    assert "epoch 1 " in App("--resume").top


def test_a_crash_leaves_the_shell_usable_and_keeps_the_run():
    code = "from perceptron_tui.tui.panes import points; points.VIEWS.pop('distance')\n"
    with Terminal([sys.executable, "-c", code + "from perceptron_tui.app import main; main([])"]) as terminal:
        terminal.until("epoch 0")
        terminal.send("tv")
        assert terminal.wait(10) == 1
        assert_restored(terminal)
        assert b"KeyError" in terminal.raw
    assert "epoch 1 " in App("--resume").top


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
    assert App("--resume").run.epoch >= 1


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


def test_piped_data_leaves_the_keyboard_working_and_is_kept():
    script = f"printf '0,0,0\\n0,1,0\\n1,0,0\\n1,1,1\\n' | {PROGRAM} - --textbook"
    with Terminal(["sh", "-c", script]) as terminal:
        terminal.until("stdin .* epoch 0")
        terminal.send("Tq")
        assert terminal.wait(10) == 0
    assert App("--resume").run.weights.tolist() == [[3, 2, -4]]


def test_with_standard_error_sent_to_a_file_it_still_draws():
    with Terminal(["sh", "-c", f"{PROGRAM} 2>log"]) as terminal:
        terminal.until("epoch 0")
        terminal.send("q")
        assert terminal.wait(10) == 0
    assert Path("log").read_text() == ""


def test_a_dumb_terminal_is_pointed_to_train():
    with Terminal([PROGRAM], env={"TERM": "dumb"}) as terminal:
        assert terminal.wait(10) == 2
        terminal.settle(0.1, 0.1)
        assert re.fullmatch(rb"[ -~]*perceptron-tui train`\r\n", terminal.raw)


def test_odd_bytes_mouse_reports_and_pastes():
    with start() as terminal:
        os.write(terminal.fd, b"\xff\xfe\x1b[M\x20\xe0\xe0")
        terminal.settle(0.3, 0.3)
        terminal.send("\x1b[200~Tq\x1b[201~t\x1b[<0;30;8M\x1b[<0;30;8m")
        terminal.until(r"epoch 1 (.|\n)*the guess here")


def test_typing_ahead_loses_nothing_even_with_escape_in_it():
    with start("--noise", "0.1") as terminal:
        terminal.send("to0.1\r?\x1bt?\x1bto\x1b+Tw1,2,3\r" + "t" * 90)
        shows(terminal, App("--seed 7 --noise 0.1").press("to0.1<enter>tt+Tw1,2,3<enter>" + "t" * 90))
    with start() as terminal:
        terminal.send("?\x1bt?\x1b[B\x1b")
        shows(terminal, App().press("t"))


def test_any_size_in_the_middle_of_anything_and_stale_columns():
    with start(env={"COLUMNS": "50", "LINES": "10"}) as terminal:
        shows(terminal, App())
        for keys, size in ("T", (1, 1)), ("?", (400, 120)), ("qo", (2, 50)), ("\r", (33, 7)), ("", (100, 30)):
            terminal.send(keys)
            terminal.resize(*size)
            terminal.settle(0.1, 0.3)
        shows(terminal, App(size=(100, 30)).press("T"))


def colours(terminal):
    return set(re.findall(rb"\x1b\[([0-9;]*)m", terminal.raw))


@pytest.mark.parametrize(
    ("env", "allowed"),
    [
        ({"NO_COLOR": "1"}, rb"(0|1|7|39|49|;)*"),
        ({"TERM": "xterm", "COLORTERM": ""}, rb"(0|1|7|3[1-69]|49|;)*"),
        ({"COLORTERM": ""}, rb"(0|1|7|38;5;\d+|39|49|;)*"),
    ],
)
def test_only_the_colours_that_the_terminal_has_are_sent(env, allowed):
    with start(env=env) as terminal:
        terminal.send("tso")
        terminal.until("Options")
        assert [code for code in colours(terminal) if not re.fullmatch(allowed, code)] == []
        assert any(cell.reverse for cell in terminal.screen.buffer[2].values())


def test_the_light_theme_is_dark_on_light_everywhere():
    with start("--theme", "light") as terminal:
        terminal.send("t")
        terminal.until("epoch 1")
        cells = [cell for row in terminal.screen.buffer.values() for cell in row.values()]
        assert {cell.bg for cell in cells} == {"ffffff"}
        assert max(sum(bytes.fromhex(cell.fg)) for cell in cells if cell.data != " ") < 600


@pytest.mark.parametrize(
    ("words", "env"), [(["--ascii"], {}), ([], {"TERM": "linux"}), ([], {"TERM": "vt100"}), ([], {"LANG": "C"})]
)
def test_ascii(words, env):
    Path("odd.csv").write_text("größe,漢字,class\n1,2,é\n2,1,b\n", encoding="utf-8")
    with start("odd.csv", *words, env=env, size=(120, 40)) as terminal:
        for keys, shown in ("tm", "epoch [1-9]"), ("?", "On the screen"), ("qX", "100 of 100"):
            terminal.send(keys)
            terminal.until(shown)
        assert terminal.raw.isascii()


def test_a_stalled_link_holds_up_neither_keys_nor_quitting():
    with start("--noise", "0.1", size=(400, 120)) as terminal:
        for _ in range(40):  # nothing is read, so the pty fills
            terminal.send("nt")
            time.sleep(0.03)
        terminal.send("rTq")
        assert os.waitpid(terminal.pid, 0)[1] == 0
        terminal.status = 0
    assert "epoch 100 " in App("--resume").top


def test_idle_it_sends_nothing_and_never_wakes():
    def wakings():
        statuses = "".join(path.read_text() for path in Path(f"/proc/{terminal.pid}/task").glob("*/status"))
        return sum(map(int, re.findall(r"ctxt_switches:\s*(\d+)", statuses)))

    with start() as terminal:
        terminal.send("t")
        terminal.until("can split")
        terminal.settle(0.3, 0.3)
        for _ in range(60):  # until it has loaded the compiled loop
            before = wakings()
            assert terminal.settle(1, 1) == 0
            if wakings() == before:
                return
        pytest.fail("it never came to rest")


def test_a_random_walk_through_the_pty():
    rng = random.Random(1)
    keys = [*"tTsm <>uU[]grRn+-bdowcvxyC\tzpXLSE:?\r\x1b012.,fDhjkl", "\x1b[A", "\x1b[C", "\x1b[200~1,2\x1b[201~"]
    with start() as terminal:
        for _ in range(int(os.environ.get("WALK_STEPS", 1000)) // 10):
            terminal.send("".join(rng.choices(keys, k=10)))
            if rng.random() < 0.2:
                terminal.resize(rng.randint(1, 200), rng.randint(1, 60))
            terminal.settle(0.005, 0.02, 0.05)
        terminal.settle(0.6, 0.6, 1)
        terminal.send("\x03")
        assert terminal.wait(10) == 0


def test_markup_and_escape_codes_in_a_file_stay_text():
    Path("odd.csv").write_text("a[/b],len [cm],\x1b]0;owned\x07r,class\n1,2,3,[b]\n2,1,5,\x1b[2J[Kg]\n")
    with start("odd.csv", size=(160, 50)) as terminal:
        terminal.send("t")
        terminal.until("epoch 1")
        assert all(name in terminal.text for name in ("a[/b]", "len [cm]", "[b]", "[Kg]"))
        assert b"\x1b]0;" not in terminal.raw
        assert b"\x1b[2J[Kg]" not in terminal.raw


def test_a_key_sends_only_what_changed():
    with start("--noise", "0.1", size=(120, 40)) as terminal:
        terminal.until("no line can split")
        whole = len(terminal.raw)
        terminal.send("tt")
        terminal.until("epoch 2")
        terminal.settle(0.3, 0.3)
        assert terminal.press("t")[1] < whole / 8


def test_keys_and_quitting_do_not_wait_for_training_or_the_verdict():
    with start("--points", "2000000", "--noise", "0.1", "--order", "shuffle") as terminal:
        terminal.send("b" + "T" * 50 + "z")
        terminal.until(r"training \d+%")
        assert "Weights" not in terminal.text
        terminal.send("q")
        assert terminal.wait(20) == 0
    assert App("--resume").run.epoch < 5000
