"""Through a real OpenSSH server on loopback, inside tmux, and under `textual serve`."""

import asyncio
import getpass
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import aiohttp
import pyte
import pytest

from keyboard import App, run_of
from pty_driver import PROGRAM, Terminal

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")


def eventually(condition):
    end = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.05)


def is_gone(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] in ("", "Z")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def ssh(tmp_path):
    """The command that logs in to a throwaway server."""
    if not (SSHD and shutil.which("ssh")):
        pytest.skip("needs OpenSSH's client and server")
    for name in "host", "user":
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", name], check=True)
    port = free_port()
    if os.geteuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)
    Path("sshd.conf").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {tmp_path}/host\nAuthorizedKeysFile {tmp_path}/user.pub\n"
        "StrictModes no\nPidFile none\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n"
    )
    Path("known").write_text(f"[127.0.0.1]:{port} {Path('host.pub').read_text()}")
    with subprocess.Popen(
        [SSHD, "-D", "-e", "-f", tmp_path / "sshd.conf"], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            assert any("listening" in line for line in server.stderr)
            options = (
                f"-tt -F none -i user -o IdentitiesOnly=yes -o BatchMode=yes -o UserKnownHostsFile=known -p {port}"
            )
            yield ["ssh", *options.split(), f"{getpass.getuser()}@127.0.0.1"]
        finally:
            server.terminate()


@pytest.mark.parametrize("keys", ["t", "t>> "], ids=["idle", "playing"])
def test_a_dropped_ssh_link_and_resuming_over_the_next(ssh, keys, tmp_path):
    remote = f"echo $$ > {tmp_path}/pid; exec env XDG_STATE_HOME={tmp_path}/state {PROGRAM}"
    with Terminal([*ssh, f"{remote} --noise 0.1 --seed 7"], 80, 24) as terminal:
        terminal.until("epoch 0")
        terminal.resize(100, 30)
        terminal.until("╭─ Points.{80,}╮")
        terminal.send(keys)
        terminal.until("epoch [1-9]")
        os.kill(terminal.pid, signal.SIGKILL)
        eventually(lambda: is_gone(int(Path("pid").read_text())))
    epoch = run_of("--resume").epoch
    assert epoch >= 1
    with Terminal([*ssh, f"{remote} --resume"]) as terminal:
        terminal.until(f"seed 7 .* epoch {epoch} ")
        terminal.send("q")
        assert terminal.wait(10) == 0


@pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
def test_tmux_detach_and_reattach_at_another_size():
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        tmux = ["tmux", "-u", "-f", "/dev/null", "-S", f"{folder}/socket"]
        try:
            with Terminal([*tmux, "new", f"{PROGRAM} --seed 7"], 80, 25, env={"TMUX": ""}) as terminal:
                terminal.until("epoch 0")
                terminal.send("t")
                terminal.until("epoch 1 ")
                terminal.send("\x02d")
                assert terminal.wait(10) == 0
            with Terminal([*tmux, "attach"], 120, 41, env={"TMUX": ""}) as terminal:
                terminal.until("epoch 1 ")
                terminal.send("T")
                terminal.until("epoch 101 ")
                expected = App(size=(120, 40)).press("tT").text + "\n"
                eventually(lambda: subprocess.check_output([*tmux, "capture-pane", "-p"], encoding="utf-8") == expected)
        finally:
            subprocess.run([*tmux, "kill-server"])


def test_under_textual_serve():
    async def visit(address):
        screen = pyte.Screen(100, 30)
        stream = pyte.ByteStream(screen)
        async with aiohttp.ClientSession() as client, client.ws_connect(f"{address}/ws?width=100&height=30") as page:

            async def shown(words):
                size = 0
                while not all(word in "\n".join(screen.display) for word in words):
                    message = await page.receive(timeout=60)
                    if message.type == aiohttp.WSMsgType.BINARY:
                        stream.feed(message.data)
                        size += len(message.data)
                    else:
                        assert message.type == aiohttp.WSMsgType.TEXT
                return size

            whole = await shown(["epoch 0 ", "Points", "Quit", "can split"])
            await page.send_json(["stdin", "tw0.25,-0.5,0.125\rtt"])
            await shown(["own start", "epoch 2 "])
            await page.send_json(["stdin", "t"])
            assert await shown(["epoch 3 "]) < whole / 4

    port = free_port()
    code = f"from textual_serve.server import Server; Server('{PROGRAM} --seed 7', '127.0.0.1', {port}).serve()"
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.DEVNULL) as server:
        try:
            eventually(lambda: is_listening(port))
            asyncio.run(visit(f"http://127.0.0.1:{port}"))
        finally:
            server.terminate()
