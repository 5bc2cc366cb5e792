"""A run to and from its saved form, one JSON object. docs/saved-runs.md describes it."""

import base64
import hashlib
import json
import math
import re
import secrets
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.curve import Curve
from perceptron_tui.model.data.dataset import Dataset
from perceptron_tui.model.data.problem import Edit, Setup, Source
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.evaluate import step_of
from perceptron_tui.model.learning.state import Arrays, Counts, Step
from perceptron_tui.model.limits import MAX_CELLS, MAX_CLASSES, MAX_VALUE
from perceptron_tui.model.runs import migrations
from perceptron_tui.model.runs.history import History, Log, RateChange
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import Settings, read
from perceptron_tui.model.words import counted, printable

FORMAT = "perceptron-tui run"
VERSION = 4
Fetch = Callable[[Source, Settings, Mapping[str, Any]], Setup]
"""Gets the rows of a run that was saved without them, by the decisions that were made about its files."""
CHUNK = 3 << 16
CHECKSUM_STYLE: dict[str, Any] = {"sort_keys": True, "separators": (",", ":")}


@dataclass(frozen=True)
class _LongText:
    """In pieces, since `json` and `base64` hold the GIL, and a copy is written while keys are being pressed."""

    pieces: list[bytes]


def dumps(run: Run, with_rows: bool = True) -> bytes:
    setup, taken = run.problem.setup, run.taken
    checkpoints = run.history.states_between(-1, run.history.epochs, run.state)
    counts = Counts(run.history.counts.rows)
    edits = f", {counted(len(setup.edits), 'edit')}" if setup.edits else ""
    document = {
        "format": FORMAT,
        "version": VERSION,
        "about": f"{run.data.name}, epoch {run.epoch}{edits}",
        "settings": asdict(run.settings),
        "source": asdict(setup.source),
        "decisions": {"data": setup.data.decisions, "test_data": setup.held.decisions if setup.held else {}},
        "edits": [vars(edit) for edit in setup.edits],
        "epoch": run.epoch,
        "position": run.state.position,
        "rates": run.history.rates,
        "state": _pack_states(run.state),
        "step": taken and {"before": _pack(taken.before), "points": taken.points},
        "counts": {name: _pack(counts[name]) for name in counts.names},
        "checkpoints": {"epoch": _pack(run.history.checkpoints.rows[:, 0]), **_pack_states(checkpoints)},
        "data": _pack_data(setup.data) if with_rows else None,
        "test_data": _pack_data(setup.held) if with_rows and setup.held else None,
    }
    return b"".join([*_as_json(document | {"checksum": checksum(document)}, allow_nan=False), b"\n"])


def checksum(document: dict[str, Any]) -> str:
    digest = hashlib.sha256()
    for piece in _as_json({key: value for key, value in document.items() if key != "checksum"}, **CHECKSUM_STYLE):
        digest.update(piece)
    return digest.hexdigest()


def _as_json(document: dict[str, Any], **style: Any) -> Iterator[bytes]:
    stand_in = secrets.token_hex(16)
    long_texts = []

    def put_aside(text: _LongText) -> str:
        long_texts.append(text)
        return stand_in

    first, *rest = json.dumps(document, default=put_aside, **style).encode().split(stand_in.encode())
    yield first
    for text, following in zip(long_texts, rest, strict=True):
        yield from text.pieces
        yield following


def is_saved_run(content: bytes) -> bool:
    """Or meant to be one, rather than JSON records."""
    if not re.match(rb'(\xef\xbb\xbf)?\s*\{\s*("|$)', content[:200]):
        return False
    return f'{{"format": "{FORMAT}"'.encode().startswith(content[:32].strip()[:31]) or f'"{FORMAT}"'.encode() in content


def about(start: bytes) -> str:
    """A few words on a saved run, from its first bytes. Version 1 has only its data's name there."""
    found = re.search(rb'"(?:about|data)": ("(?:[^"\\]|\\.)*")', start)
    try:
        return printable(json.loads(found[1]).rpartition("/")[2]) if found else "damaged"
    except ValueError:
        return "damaged"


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
    if version not in range(1, VERSION + 1) or document.get("checksum") != checksum(document):
        raise InputError(f"{name} is damaged: its content does not match its checksum")

    fetching = False
    try:
        if version != VERSION:
            migrations.add_decisions(document)
        decisions = {name: dict(document["decisions"][name]) for name in ("data", "test_data")}
        settings = Settings(**document["settings"])
        source = Source(**document["source"] | {"choices": Choices(**document["source"]["choices"])})
        texts = source.data, source.digest, source.test, source.test_digest, source.labels_digest
        _require(all(isinstance(text, str) for text in texts))
        if document["data"] is None and fetch:
            fetching = True
            setup = fetch(source, settings, decisions)
            fetching = False
        else:
            held = _unpack_data(document["test_data"], decisions["test_data"]) if document["test_data"] else None
            setup = Setup(source, _unpack_data(document["data"], decisions["data"]), held, from_save=True)
        return _restore(document, replace(setup, edits=_edits(document["edits"], setup.data)), settings)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, zlib.error) as error:
        if fetching and isinstance(error, InputError):
            raise
        raise InputError(f"{name} is damaged: {error}") from None


def _restore(document: dict[str, Any], setup: Setup, settings: Settings) -> Run:
    _require(not setup.held or (setup.held.inputs, setup.held.classes) == (setup.data.inputs, setup.data.classes))
    start = Run.start(setup, settings)
    parts = _parts(document, start) if document["version"] == VERSION else _parts_of_version_3(document, start)
    points, epoch = len(start.problem.x), document["epoch"]
    rates = tuple(RateChange(e, p, read("rate", rate)) for e, p, rate in document["rates"])
    for at_epoch, position in [(epoch, parts.position), *(change.moment for change in rates)]:
        _require(type(at_epoch) is int and 0 <= at_epoch <= len(parts.counts))
        _require(type(position) is int and 0 <= position < max(points, 1))
    _require(list(rates) == sorted(rates))
    _require(rates[0].moment == (0, 0) if rates else not len(parts.counts))
    epochs = parts.checkpoint_epochs
    _require(epochs[0] == 0 and bool((np.diff(epochs) > 0).all()))

    state = start.state.with_numbers(parts.state.table, (epoch, parts.position))
    step: Step | None = None
    if parts.step:
        before, taken = parts.step
        _require(len(taken) == state.learners and all(type(index) is int and -1 <= index < points for index in taken))
        step = step_of(start.learner, start.problem.points, taken, before, state.weights)
    checkpoints = np.column_stack([epochs, parts.checkpoints.table.reshape(len(epochs), -1)])
    return Run(start.problem, settings, state, History(Log.of(parts.counts), Log.of(checkpoints), rates), step)


class _Parts(NamedTuple):
    """What training has made of a run."""

    position: int
    state: Arrays
    step: tuple[Floats, list[int]] | None
    counts: Floats
    checkpoint_epochs: Floats
    checkpoints: Arrays


def _parts(document: dict[str, Any], start: Run) -> _Parts:
    def states(entries: dict[str, Any], *count: int) -> Arrays:
        arrays = [_unpack(entries[name], (*count, *like.shape)) for name, like in _arrays(start.state).items()]
        return Arrays(np.concatenate(arrays, axis=-1), start.state.columns)

    series = [_unpack(document["counts"][name], (None, start.counts.table.shape[1])) for name in start.counts.names]
    epochs = _unpack(document["checkpoints"]["epoch"], (None,))
    step = document["step"] and (_unpack(document["step"]["before"], start.reported.shape), document["step"]["points"])
    checkpoints = states(document["checkpoints"], len(epochs))
    return _Parts(document["position"], states(document["state"]), step, np.stack(series, axis=2), epochs, checkpoints)


def _parts_of_version_3(document: dict[str, Any], start: Run) -> _Parts:
    learner, columns = start.learner, start.state.columns
    size = migrations.old_state_size(learner)
    state = migrations.states_from_version_3(_unpack(document["state"], (size,))[None], learner, columns)
    step = None
    if old := document["step"]:
        before = _unpack(old["before"], (learner.copies, migrations.old_row_size(learner)))
        step = before[:, -learner.size :], list(map(int, _unpack(old["last"], (learner.copies, 3))[:, 0]))
    counts = _unpack(document["counts"], (None, *start.counts.table.shape[1:]))
    rows = _unpack(document["checkpoints"], (None, size + 1))
    checkpoints = migrations.states_from_version_3(rows[:, 1:], learner, columns)
    if learner.hidden and len(counts):  # a network was also called converged when two of its losses happened to agree
        none_wrong = Counts(counts).wrong == 0
        state.count("converged")[:] *= none_wrong[document["epoch"] - 1]
        checkpoints.count("converged")[:] *= none_wrong[rows[:, 0].astype(int) - 1]
    return _Parts(document["place"], state, step, counts, rows[:, 0], checkpoints)


def _arrays(states: Arrays) -> dict[str, Floats]:
    """Those that its learner uses."""
    return {name: states[name] for name in states.columns if states[name].shape[-1]}


def _pack_states(states: Arrays) -> dict[str, Any]:
    return {name: _pack(values) for name, values in _arrays(states).items()}


def _edits(entries: list[dict[str, Any]], data: Dataset) -> tuple[Edit, ...]:
    edits = tuple(replace(Edit(**entry), point=tuple(map(float, entry["point"]))) for entry in entries)
    rows = len(data.y) + sum(edit.kind == "add" for edit in edits)
    for edit in edits:
        _require(edit.kind in ("add", "flip", "delete") and type(edit.row) is type(edit.label) is int)
        _require(0 <= edit.row < rows and 0 <= edit.label < len(data.classes))
        _require(all(abs(value) <= MAX_VALUE for value in edit.point))
    return edits


def _pack_data(data: Dataset) -> dict[str, Any]:
    arrays = {"x": _pack(data.x), "y": _pack(data.y), "unused_rows": _pack(data.unused_rows.astype(float))}
    others = {name: value for name, value in vars(data).items() if name != "decisions"}
    return others | arrays | {"target": data.target and data.target.text}


def _unpack_data(entry: dict[str, Any], decisions: dict[str, Any]) -> Dataset:
    inputs, classes = tuple(entry["inputs"]), tuple(entry["classes"])
    x = _unpack(entry["x"], (None, len(inputs)), MAX_VALUE, gaps=bool(entry.get("filled")))
    y = _unpack(entry["y"], (len(x),), len(classes) - 1, "i1")
    target = Curve.parse(entry["target"]) if entry["target"] else None
    data = replace(Dataset(**entry), inputs=inputs, classes=classes, x=x, y=y, target=target, decisions=decisions)
    if "unused_rows" in entry:
        data = replace(data, unused_rows=_unpack(entry["unused_rows"], (None,), MAX_CELLS).astype(np.intp))
    _require(all(type(count) is int for count in (data.filled, *data.gaps.values())))
    _require(bool(inputs) and 2 <= len(classes) <= MAX_CLASSES and y.min(initial=0) >= 0 and type(data.skipped) is int)
    _require(all(isinstance(text, str) for text in (*inputs, *classes, data.name, data.label, data.note)))
    _require(data.schema is None or isinstance(data.schema, dict))
    return data


def _pack(values: NDArray[Any]) -> dict[str, Any]:
    """Exact to the bit, and many times quicker than a list of numbers."""
    stored = np.ascontiguousarray(values, values.dtype.newbyteorder("<")).ravel().view(np.uint8)
    sample = stored[-65_536:].data
    worthwhile = len(zlib.compress(sample, 1)) < len(sample) / 4
    packed = memoryview(zlib.compress(stored.data, int(worthwhile)))
    pieces = [base64.b64encode(packed[start : start + CHUNK]) for start in range(0, len(packed), CHUNK)]
    return {"shape": values.shape, "zlib": _LongText(pieces)}


def _unpack(
    entry: dict[str, Any], shape: tuple[int | None, ...], most: float = 1e300, kind: str = "<f8", gaps: bool = False
) -> NDArray[Any]:
    found = entry["shape"]
    _require(all(wanted in (None, size) and size >= 0 for wanted, size in zip(shape, found, strict=True)))
    _require((cells := math.prod(found)) <= 2 * MAX_CELLS)
    stored = zlib.decompressobj().decompress(base64.b64decode(entry["zlib"]), cells * np.dtype(kind).itemsize + 1)
    values = np.frombuffer(stored, kind).reshape(found).astype(kind.lstrip("<"))
    known = values[~np.isnan(values)] if gaps else values
    _require(bool(-most <= known.min(initial=0) and known.max(initial=0) <= most))
    return values


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError("its parts do not fit together")
