"""Automatic copies that earlier releases wrote without their rows."""

import hashlib
import json
from pathlib import Path

from keyboard import run_of
from perceptron_tui.model.runs import saved

CASES = Path(__file__).parent / "tui" / "cases"


def opened_as_it_was(old):
    """The copy's run. It, and a new copy of it, must hold what was read then."""
    copy = old["copy"] | {"source": old["copy"]["source"] | {"data": str(CASES / "files" / old["file"])}}
    Path("copy.json").write_text(json.dumps(copy | {"checksum": saved.checksum(copy)}))
    run = run_of("copy.json")
    Path("again.json").write_bytes(saved.dumps(run, with_rows=False))
    for data in run.data, run_of("again.json").data:
        assert [data.label, list(data.inputs), list(data.classes)] == [old["label"], old["inputs"], old["classes"]]
        assert hashlib.sha256(data.x.tobytes() + data.y.tobytes()).hexdigest()[:16] == old["rows"]
    return run
