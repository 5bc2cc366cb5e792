"""A run to and from its saved form, one JSON object. docs/saved-runs.md describes it."""

import base64
import hashlib
import json
import math
import zlib
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.curve import Curve
from perceptron_tui.model.data.dataset import Dataset
from perceptron_tui.model.data.problem import Edit, Setup, Source
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.counts import Counts, Step
from perceptron_tui.model.learning.linear import State
from perceptron_tui.model.limits import MAX_CELLS, MAX_CLASSES, MAX_VALUE
from perceptron_tui.model.runs.history import History, Log, RateChange
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import Settings, read

FORMAT = "perceptron-tui run"
VERSION = 1
Fetch = Callable[[Source, Settings], Setup]
"""Gets the rows of a run that was saved without them."""


def dumps(run: Run, with_rows: bool = True) -> bytes:
    setup, taken = run.problem.setup, run.taken
    document = {
        "format": FORMAT,
        "version": VERSION,
        "settings": asdict(run.settings),
        "source": asdict(setup.source),
        "edits": [asdict(edit) for edit in setup.edits],
        "epoch": run.epoch,
        "place": run.state.place,
        "rates": run.history.rates,
        "state": _pack(run.state.flat),
        "step": taken and {"before": _pack(taken.before), "last": _pack(taken.table)},
        "counts": _pack(run.history.counts.rows),
        "checkpoints": _pack(run.history.checkpoints.rows),
        "data": _pack_data(setup.data) if with_rows else None,
        "test_data": _pack_data(setup.held) if with_rows and setup.held else None,
    }
    return json.dumps(document | {"checksum": checksum(document)}, allow_nan=False).encode() + b"\n"


def checksum(document: dict[str, Any]) -> str:
    content = {key: value for key, value in document.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(content, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def loads(content: bytes, name: str, fetch: Fetch | None = None) -> Run:
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is damaged, or is not a saved run: {error}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{name} is JSON, but not a saved run")
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(f"{name} is version {version}, newer than the {VERSION} known here; upgrade perceptron-tui")
    if version != VERSION or document.get("checksum") != checksum(document):
        raise InputError(f"{name} is damaged: its content does not match its checksum")

    fetching = False
    try:
        settings = Settings(**document["settings"])
        source = Source(**document["source"] | {"choices": Choices(**document["source"]["choices"])})
        texts = source.data, source.digest, source.test, source.test_digest, *vars(source.choices).values()
        _require(all(isinstance(text, str) for text in texts))
        if document["data"] is None and fetch:
            fetching = True
            setup = fetch(source, settings)
            fetching = False
        else:
            held = _unpack_data(document["test_data"]) if document["test_data"] else None
            setup = Setup(source, _unpack_data(document["data"]), held, from_save=True)
        return _restore(document, replace(setup, edits=_edits(document["edits"], setup.data)), settings)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, zlib.error) as error:
        if fetching:
            raise
        raise InputError(f"{name} is damaged: {error}") from None


def _restore(document: dict[str, Any], setup: Setup, settings: Settings) -> Run:
    _require(not setup.held or (setup.held.inputs, setup.held.classes) == (setup.data.inputs, setup.data.classes))
    start = Run.start(setup, settings)
    units, size, points = start.problem.units, len(start.state.flat), len(start.problem.x)
    counts = _unpack(document["counts"], (None, *Counts.shape(units)))
    checkpoints = _unpack(document["checkpoints"], (None, size + 1))
    epoch, place = document["epoch"], document["place"]
    rates = tuple(RateChange(e, p, read("rate", rate)) for e, p, rate in document["rates"])
    for at_epoch, at_place in [(epoch, place), *(change.position for change in rates)]:
        _require(type(at_epoch) is int and 0 <= at_epoch <= len(counts))
        _require(type(at_place) is int and 0 <= at_place < max(points, 1))
    _require(list(rates) == sorted(rates))
    _require(rates[0].position == (0, 0) if rates else not len(counts))
    _require(checkpoints[0, 0] == 0 and bool((np.diff(checkpoints[:, 0]) > 0).all()))

    state, step = State.of(_unpack(document["state"], (size,)), units, epoch, place), None
    if parts := document["step"]:
        before = _unpack(parts["before"], state.weights.shape)
        step = Step(before, state.weights, _unpack(parts["last"], Step.shape(units)))
        _require(all((step.point(unit) or 0) < points for unit in range(units)))
    return Run(start.problem, settings, state, History(Log.of(counts), Log.of(checkpoints), rates), step)


def _edits(entries: list[dict[str, Any]], data: Dataset) -> tuple[Edit, ...]:
    edits = tuple(replace(Edit(**entry), point=tuple(map(float, entry["point"]))) for entry in entries)
    rows = len(data.y) + sum(edit.kind == "add" for edit in edits)
    for edit in edits:
        _require(edit.kind in ("add", "flip", "delete") and type(edit.row) is type(edit.label) is int)
        _require(0 <= edit.row < rows and 0 <= edit.label < len(data.classes))
        _require(all(abs(value) <= MAX_VALUE for value in edit.point))
    return edits


def _pack_data(data: Dataset) -> dict[str, Any]:
    return vars(data) | {"x": _pack(data.x), "y": _pack(data.y), "target": data.target and data.target.text}


def _unpack_data(entry: dict[str, Any]) -> Dataset:
    inputs, classes = tuple(entry["inputs"]), tuple(entry["classes"])
    x = _unpack(entry["x"], (None, len(inputs)), MAX_VALUE)
    y = _unpack(entry["y"], (len(x),), len(classes) - 1, "i1")
    target = Curve.parse(entry["target"]) if entry["target"] else None
    data = replace(Dataset(**entry), inputs=inputs, classes=classes, x=x, y=y, target=target)
    _require(bool(inputs) and 2 <= len(classes) <= MAX_CLASSES and y.min(initial=0) >= 0 and type(data.skipped) is int)
    _require(all(isinstance(text, str) for text in (*inputs, *classes, data.name, data.label, data.note)))
    _require(data.schema is None or isinstance(data.schema, dict))
    return data


def _pack(values: NDArray[Any]) -> dict[str, Any]:
    """Exact to the bit, and many times quicker than a list of numbers."""
    stored = np.ascontiguousarray(values, values.dtype.newbyteorder("<")).ravel().view(np.uint8)
    sample = stored[-65_536:].data
    worthwhile = len(zlib.compress(sample, 1)) < len(sample) / 4
    return {"shape": values.shape, "zlib": base64.b64encode(zlib.compress(stored.data, int(worthwhile))).decode()}


def _unpack(
    entry: dict[str, Any], shape: tuple[int | None, ...], most: float = 1e300, kind: str = "<f8"
) -> NDArray[Any]:
    found = entry["shape"]
    _require(all(wanted in (None, size) and size >= 0 for wanted, size in zip(shape, found, strict=True)))
    _require((cells := math.prod(found)) <= 2 * MAX_CELLS)
    stored = zlib.decompressobj().decompress(base64.b64decode(entry["zlib"]), cells * np.dtype(kind).itemsize + 1)
    values = np.frombuffer(stored, kind).reshape(found).astype(kind.lstrip("<"))
    _require(bool(-most <= values.min(initial=0) and values.max(initial=0) <= most))
    return values


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError("its parts do not fit together")
