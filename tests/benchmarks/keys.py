"""From key to the frame's last byte through a real pty at 120x40, beside the stock app."""

import os
import re
import select
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from benchmarks.timing import goal
from pty_driver import PROGRAM, Terminal

STOCK = str(Path(__file__).with_name("stock_app.py"))
NETWORK = [PROGRAM, "spiral", "--points", "500", "--hidden", "8,8", "--noise", "0.1", "--seed", "1"]
DIALOGS = "oOdwgLSEQe:?"


@contextmanager
def started(command, rest=2.0, **more):
    """After the first frame and a rest, in which ours finds the verdict, and compiles any loop that needs it."""
    with Terminal(command, **more) as terminal:
        terminal.until("epoch 0", 120)
        terminal.first_frame = (terminal.last_read - terminal.started) * 1e3
        terminal.settle(rest, rest)
        yield terminal


def ours(points, seed=1):
    return [PROGRAM, "--points", str(points), "--noise", "0.1", "--seed", str(seed)]


def presses(terminal, key, count, quiet=0.15):
    found = [terminal.press(key, quiet) for _ in range(count)]
    return median(ms for ms, _ in found), median(size for _, size in found)


def dialog_times(terminal):
    """Each as it is opened for the first time."""
    times = {}
    for key in DIALOGS:
        times[key] = terminal.press(key, 0.3)[0]
        terminal.press("\x1b")
    return times


def side_by_side(stock):
    figures, dialogs = {"ours": [], "stock": []}, []
    for seed in range(1, 6):
        for name, command in ("ours", ours(150, seed)), ("stock", stock(150)):
            with started(command) as terminal:
                one, first_hundred = presses(terminal, "t", 11), presses(terminal, "T", 1, 2)[0]
                figures[name].append((terminal.first_frame, *one, presses(terminal, "T", 5)[0], first_hundred))
                if name == "ours":
                    dialogs.append(dialog_times(terminal))
    a, b = ([median(column) for column in zip(*figures[name], strict=True)] for name in figures)
    for name, (first, one, size, hundred, _) in ("ours", a), ("stock", b):
        print(
            f"150 points, {name}: first frame {first:.0f} ms, t {one:.1f} ms and {size:.0f} bytes, T {hundred:.1f} ms"
        )
    goal("first frame, as a share of the stock app's", a[0] / b[0], most=1.2)
    goal("t, times as fast", b[1] / a[1], least=3)
    goal(f"the first T, uncompiled ({a[4]:.1f} ms), times as fast", b[4] / a[4], least=4)
    goal("T from then on, times as fast", b[3] / a[3], least=4)
    goal("bytes for t, times fewer", b[2] / a[2], least=15)
    opening = {key: median(times[key] for times in dialogs) for key in DIALOGS}
    print("opening a dialog, ms: " + ", ".join(f"{key} {ms:.0f}" for key, ms in opening.items()))
    goal("the slowest, in the stock app's t", max(opening.values()) / b[1], most=3)


def large(stock):
    with started(stock(10_000)) as terminal:
        their_one, their_hundred = presses(terminal, "t", 3, 1)[0], presses(terminal, "T", 3, 1)[0]
    with started(ours(10_000)) as terminal:
        hundred = presses(terminal, "T", 5, 0.5)[0]
    with started(ours(1_000_000)) as terminal:
        one = presses(terminal, "t", 7, 0.5)[0]
        peak = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{terminal.pid}/status").read_text())[1]) / 1024
    print(f"10,000 points: T {hundred:.1f} ms; stock t {their_one:.0f} ms, T {their_hundred:.0f} ms")
    goal("T, times as fast", their_hundred / hundred, least=50)
    print(f"1,000,000 points: t {one:.1f} ms")
    goal("times as fast as the stock app's t on 10,000", their_one / one, least=2)
    goal("peak memory, MB", peak, most=500)


def while_compiling():
    with tempfile.TemporaryDirectory() as cache, started(ours(150), 0.01, env={"NUMBA_CACHE_DIR": cache}) as terminal:
        times = [(terminal.press("t")[0], terminal.press("T")[0]) for _ in range(8)]
    for key, taken in zip("tT", zip(*times, strict=True), strict=True):
        print(f"first run after installing, while it compiles: {key} {median(taken):.0f} ms, at worst {max(taken):.0f}")


def held_key():
    with started(ours(150)) as terminal:
        start = time.perf_counter()
        for press in range(1, 90):
            terminal.send("t")
            while (left := start + press / 30 - time.perf_counter()) > 0:
                terminal.settle(0.001, left, left)
        lag = terminal.press("t")[0]
        terminal.until("epoch 90 ")
    goal("t held for 3 s, all 90 counted: ms from the last press to a still screen", lag, most=100)


def slow_link(name, command):
    """Everything is taken from the pty at once, as sshd would, and then leaves at 256 kbit/s."""
    with started(command) as terminal:
        terminal.send(">> ")
        clear_at, pause_at = 0.0, time.perf_counter() + 4
        for until, key in (pause_at, " "), (pause_at + 1, ""):
            while time.perf_counter() < until:
                if select.select([terminal.fd], [], [], 0.002)[0]:
                    clear_at = max(clear_at, time.perf_counter()) + len(os.read(terminal.fd, 1 << 16)) / 32_000
            terminal.send(key)
    goal(
        f"playing {name} flat out at 256 kbit/s: ms from pause to a still screen", (clear_at - pause_at) * 1e3, most=500
    )


def keys_while_playing():
    with started(NETWORK) as terminal:
        terminal.send(">> ")
        times = []
        for unit in range(1, 9):
            terminal.settle(0.2, 0.2, 0.3)
            start = time.perf_counter()
            terminal.send("h")
            while f"h1.{unit} w:" not in terminal.text:
                terminal.settle(0.001, 0.005, 0.005)
            times.append((terminal.last_read - start) * 1e3)
    goal("playing a network flat out: ms until h shows", median(times), most=150)


def dropped_link():
    """Playing flat out on XOR, so that there is a history of a million epochs to keep."""
    with started([PROGRAM, "xor"]) as terminal:
        terminal.send(">> ")
        terminal.until("epoch 1000000 ")
        start = time.perf_counter()
        terminal.hang_up()
        terminal.wait(10)
    goal(
        "a dropped link: ms until the run is kept and the process gone", (time.perf_counter() - start) * 1e3, most=2000
    )


def main(options):
    def stock(points):
        return [options.stock, STOCK, str(points), "0.1"]

    side_by_side(stock)
    large(stock)
    held_key()
    slow_link("a line", ours(20_000))  # with fewer points, play would reach its rest at a million epochs
    slow_link("a network", NETWORK)
    keys_while_playing()
    dropped_link()
    while_compiling()
    time.sleep(15)  # until the process that it left compiling has ended
