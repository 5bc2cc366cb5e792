"""The installed program in a real pty."""

import os
import re
import sys
from pathlib import Path

import pytest

from keyboard import App
from pty_driver import PROGRAM, Terminal
from real_app import shows, start

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def test_alt_and_a_key_edits_or_does_nothing():
    with start() as terminal:
        terminal.send("tw1 2 9")
        terminal.until("1 2 9")
        for chord in "\x1b\x7f", "3", "\x1br", "\x1b+", "\x1bb", "\x1bq", "-", "\x1b\r", "\x1b[7$", "\x05":
            terminal.send(chord)
            terminal.settle(0.05, 0.05)
        terminal.until("weights +1 2 -3 ")
        terminal.send("\r")
        shows(terminal, App().press("tw1 2 -3<enter>"))
        terminal.send("\x1bt")
        assert terminal.settle(0.3, 0.3) == 0


def test_a_click_on_the_footer_keeps_its_place_among_keys():
    with start() as terminal:
        column = terminal.screen.display[-1].index("Reset") + 1
        terminal.send(f"tt\x1b[<0;{column};24M\x1b[<0;{column};24mt")
        shows(terminal, App().press("ttrt"))


@pytest.mark.parametrize(
    "keys", ["tw0.25,-0.5,0.125\rtt", "o\x1b[Bpocket\rt:100 ep\rg7\rdxor\rtL2\rs", "cllhkox.f\x1bt"]
)
def test_typing_ahead_through_every_kind_of_dialog(keys):
    named = keys.replace("\r", "<enter>").replace("\x1b[B", "<down>").replace("\x1b", "<escape>")
    with start() as terminal:
        terminal.send(keys)
        shows(terminal, App().press(named))


def test_on_textuals_own_driver_frames_are_as_small_and_keys_in_order():
    with start(size=(120, 40), env={"TEXTUAL_DRIVER": "textual.drivers.linux_driver:LinuxDriver"}) as terminal:
        whole = len(terminal.raw)
        terminal.send("tw0.25,-0.5,0.125\rtt")
        shows(terminal, App(size=(120, 40)).press("tw0.25,-0.5,0.125<enter>tt"))
        assert terminal.press("t")[1] < whole / 5
        terminal.send("q")
        assert terminal.wait(10) == 0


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
        ({"NO_COLOR": "1"}, rb"(0|1|2?7|22|39|49|;)*"),
        ({"TERM": "xterm", "COLORTERM": ""}, rb"(0|1|2?7|22|3[1-69]|94|49|;)*"),
        ({"COLORTERM": ""}, rb"(0|1|2?7|22|[34]8;5;\d+|39|49|;)*"),
    ],
)
def test_only_the_colours_that_the_terminal_has_are_sent(env, allowed):
    with start(env=env) as terminal:
        for keys, shown in ("tttts?", "Help"), ("q:ep", "one epoch back"), ("\r", "epoch 5 "), ("o", "Options"):
            terminal.send(keys)
            terminal.until(shown)
        terminal.settle(0.2, 0.2)
        assert [code for code in colours(terminal) if not re.fullmatch(allowed, code)] == []
        assert any(cell.reverse for cell in terminal.screen.buffer[2].values())


@pytest.mark.parametrize("env", [{"NO_COLOR": "1"}, {"TERM": "xterm", "COLORTERM": ""}, {}])
def test_the_chosen_row_of_a_list_stands_out(env):
    with start(env=env) as terminal:
        terminal.send("d\x1b[B")
        terminal.until("two clouds")
        terminal.settle(0.2, 0.2)
        cells = {line: terminal.screen.buffer[y][30] for y, line in enumerate(terminal.screen.display[1:-1], 1)}
        marked = [line.split()[1] for line, cell in cells.items() if cell.reverse or cell.bg != "default"]
        assert marked == ["blobs"]


def test_the_light_theme_is_dark_on_light_everywhere():
    with start("--theme", "light") as terminal:
        terminal.send("t")
        terminal.until("epoch 1")
        cells = [cell for row in terminal.screen.buffer.values() for cell in row.values()]
        assert min(sum(bytes.fromhex(cell.bg)) for cell in cells) > 650
        assert max(sum(bytes.fromhex(cell.fg)) for cell in cells if cell.data != " ") < 600


@pytest.mark.parametrize(
    ("words", "env"), [(["--ascii"], {}), ([], {"TERM": "linux"}), ([], {"TERM": "vt100"}), ([], {"LANG": "C"})]
)
def test_ascii(words, env):
    Path("odd.csv").write_text("größe,漢字,class\n1,2,é\n2,1,b\n", encoding="utf-8")
    with start("odd.csv", *words, env=env, size=(120, 40)) as terminal:
        for keys, shown in (
            ("tm", "epoch [1-9]"),
            ("?", "Go back"),
            ("qo\x1b[B ", "averaged"),
            ("\r\r?", "Help"),
            ("qX", "100 of 100"),
        ):
            terminal.send(keys)
            terminal.until(shown)
        assert terminal.raw.isascii()


@pytest.mark.parametrize(("keys", "shown"), [("t", "epoch 1 "), ("o", "Options"), (":", "train one")])
def test_idle_it_sends_nothing_and_never_wakes(keys, shown):
    def wakings():
        statuses = "".join(path.read_text() for path in Path(f"/proc/{terminal.pid}/task").glob("*/status"))
        return sum(map(int, re.findall(r"ctxt_switches:\s*(\d+)", statuses)))

    with start() as terminal:
        terminal.until("can split")
        terminal.send(keys)
        terminal.until(shown)
        terminal.settle(0.3, 0.3)
        for _ in range(60):  # until it has found the verdict
            before = wakings()
            assert terminal.settle(1, 1) == 0
            if wakings() == before:
                return
        pytest.fail("it never came to rest")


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
        assert terminal.press("t")[1] < min(whole / 5, 2100)  # a fifteenth of what the stock app sends
