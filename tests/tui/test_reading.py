import gzip
import io
import os
import subprocess
import sys

import pytest

from perceptron_tui.model.errors import InputError
from perceptron_tui.tui.files import reading
from perceptron_tui.tui.files.loading import read_data
from perceptron_tui.tui.files.reading import read_bytes

CSV = b"a,b\n1,0\n2,1\n"


def read_table(*args):
    return read_data(*args).table


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "f.csv").write_bytes(content)
        return str(tmp_path / "f.csv")

    return save


@pytest.mark.parametrize("content", [CSV, gzip.compress(CSV, mtime=0)], ids=["plain", "gzip"])
def test_a_file_or_a_pipe(saved, monkeypatch, content):
    shares = []
    table = read_table(saved(content), shares.append)
    assert (table.name, table.names, table.preview(1)) == ("f.csv", ("a", "b"), [["1", "0"]])
    assert shares and all(0 <= share <= 1 for share in shares)
    source, sink = os.pipe()
    os.write(sink, content)
    os.close(sink)
    with open(source) as pipe:
        monkeypatch.setattr(sys, "stdin", pipe)
        table = read_table("-")
    assert (table.name, len(table)) == ("stdin", 2)


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "is empty"), (gzip.compress(CSV)[:-9], "cut short"), (b"\x1f\x8b no gzip at all", "compression")],
    ids=["empty", "cut", "junk"],
)
def test_bad_content_is_named(saved, content, message):
    with pytest.raises(InputError, match=rf"f\.csv: .*{message}"):
        read_table(saved(content))


def test_bad_paths_are_named(tmp_path):
    with pytest.raises(InputError, match=r"go\?ne.csv: (no such file|invalid)"):
        read_table(str(tmp_path / "go\nne.csv"))
    with pytest.raises(InputError, match=r"is a directory|permission denied"):
        read_table(str(tmp_path))


def test_progress_may_cancel(saved):
    def cancel(share):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        read_table(saved(CSV), cancel)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_large_content_is_measured_and_then_read(saved, monkeypatch, pack):
    for name, value in (("TRUSTED_BYTES", 100), ("_PIECE", 64), ("MAX_ROWS", 300)):
        monkeypatch.setattr(reading, name, value)
    assert read_bytes(saved(pack(CSV * 100))) == CSV * 100
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(pack(CSV * 200))))
    with pytest.raises(InputError, match="stdin: over the limit of 300 rows"):
        read_bytes("-")
    with pytest.raises(InputError, match="bytes in a line"):
        read_bytes(saved(pack(bytes(1000))))


def test_only_the_libraries_that_a_file_needs_are_loaded(saved):
    script = f"""
import sys
from perceptron_tui.tui.files.loading import read_data
assert "pyarrow" not in sys.modules
from perceptron_tui.model import Run, Settings, Setup, Source
from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.table import make_dataset
from perceptron_tui.tui.files.predictions import write_predictions
table = read_data({saved(b"a,b,c 1,u,no 2,v,yes ?,u,no".replace(b" ", bytes([10])))!r}).table
data = make_dataset(table, Choices())
write_predictions(table, Run.start(Setup(Source("f"), data), Settings()), sys.stdout.buffer)
assert not {{"pandas", "chardet", "python_calamine", "textual"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
