"""Parquet, numpy's npy and npz, MATLAB's mat, MNIST's IDX, and a table in a zip. Each is measured before loading."""

import contextlib
import io
import math
import re
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_tui.model.data.table.cells import LABEL_NAMES, fold_name, listed
from perceptron_tui.model.data.table.table import Decisions, Table, check_shape
from perceptron_tui.model.data.table.typed import from_arrays, from_arrow
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.cores import importing_scipy
from perceptron_tui.model.limits import MAX_CELLS, MAX_UNPACKED

ZIP, NPY = b"PK\x03\x04", b"\x93NUMPY"
_IDX_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
_IDX_START = re.compile(rb"\0\0[\x08\x09\x0b-\x0e][\x01-\x04]")
_NOT_DATA = ("__macosx", ".", "readme", "license", "licence", "index")


def parse(content: bytes, name: str, decisions: Decisions) -> Table | None:
    """None for any other format."""
    if content.startswith(b"PAR1") and content.endswith(b"PAR1"):
        with _explained("a Parquet file"):
            return _parquet(content, name, decisions)
    if content.startswith(NPY):
        with _explained("an npy file"):
            return from_arrays({"the array": _npy(io.BytesIO(content))}, name, "npy", decisions)
    if content.startswith(ZIP) and _is_npz(content):
        with _explained("an npz file"), zipfile.ZipFile(io.BytesIO(content)) as archive:
            arrays = {part.removesuffix(".npy"): _npy(archive.open(part)) for part in archive.namelist()}
            return from_arrays(arrays, name, "npz", decisions)
    if content.startswith((b"MATLAB 5", b"MATLAB 7")):
        with _explained("a mat file"):
            return _mat(content, name, decisions)
    if _IDX_START.match(content):
        with _explained("an IDX file"):
            return _idx(content, name, decisions)
    return None


@contextlib.contextmanager
def _explained(what: str) -> Iterator[None]:
    """Each library has errors of its own, and of every kind, for a damaged file."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"not {what} that can be read ({error})") from None


def _parquet(content: bytes, name: str, decisions: Decisions) -> Table:
    import pyarrow.parquet

    file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(content))
    check_shape(file.metadata.num_rows, file.metadata.num_columns)
    table = from_arrow(file.read(), name, "Parquet")
    return replace(table, ids=frozenset(decisions.settle("index columns", _index_columns, file.schema_arrow, table)))


def _index_columns(schema: Any, table: Table) -> list[int]:
    """Those that pandas wrote for a data frame's index, unless one is named as the label."""
    names = (schema.pandas_metadata or {}).get("index_columns", [])
    return [index for index, name in enumerate(table.header) if name in names and fold_name(name) not in LABEL_NAMES]


def _idx(content: bytes, name: str, decisions: Decisions) -> Table:
    """Two zero bytes, the type, the number of axes, the length of each, and then the numbers."""
    kind, axes = np.dtype(_IDX_TYPES[content[2]]), content[3]
    shape = tuple(np.frombuffer(content, ">u4", axes, offset=4).tolist())
    _check_cells(shape)
    start = 4 + 4 * axes
    if len(content) != start + math.prod(shape) * kind.itemsize:
        raise InputError(f"this IDX file is damaged or cut short: it should hold {math.prod(shape):,} numbers")
    table = from_arrays(
        {"the array": np.frombuffer(content, kind, offset=start).reshape(shape)}, name, "IDX", decisions
    )
    return replace(table, lacks_label=axes > 2)


def _npy(stream: Any) -> Any:
    version = np.lib.format.read_magic(stream)
    read_header = np.lib.format.read_array_header_1_0 if version == (1, 0) else np.lib.format.read_array_header_2_0
    shape, _, kind = read_header(stream)
    if kind.hasobject:
        raise InputError("it holds pickled objects, which could run code and are never loaded; save plain numbers")
    _check_cells(shape)
    stream.seek(0)
    return np.load(stream, allow_pickle=False)


def _mat(content: bytes, name: str, decisions: Decisions) -> Table:
    with importing_scipy:
        import scipy.io

    if content.startswith(b"MATLAB 7.3"):
        raise InputError("a mat file of version 7.3 is not read; save it with -v7")
    found = scipy.io.whosmat(io.BytesIO(content))
    wanted = [key for key, _, kind in found if kind not in ("cell", "struct", "object", "function")]
    for _, shape, _ in found:
        _check_cells(shape)
    arrays = scipy.io.loadmat(io.BytesIO(content), variable_names=wanted)
    dense = {key: arrays[key].toarray() if hasattr(arrays[key], "toarray") else arrays[key] for key in wanted}
    cell_lists = [key for key, shape, kind in found if kind == "cell" and math.prod(shape) == max(shape)]
    loaded = scipy.io.loadmat(io.BytesIO(content), variable_names=cell_lists)
    words = {key: texts for key in cell_lists if (texts := _cell_texts(loaded[key])) is not None}
    labels = decisions.settle("cell arrays", _cell_labels, words, dense)
    if labels and len(dense) == 1:  # so that a single input sorts before its labels
        dense = {"": next(iter(dense.values()))}
    return from_arrays(dense | {key: words[key] for key in labels}, name, "mat", decisions)


def _cell_texts(cells: Any) -> Any:
    """A cell array as an array of words, or None if a cell holds more than one word or number."""
    items = list(cells.ravel())
    if not all(isinstance(item, np.ndarray) and item.size <= 1 and item.dtype.kind in "Ubiuf" for item in items):
        return None
    return np.array([str(item.item()) if item.size else "" for item in items])


def _cell_labels(words: Mapping[str, Any], arrays: Mapping[str, Any]) -> list[str]:
    """The cell arrays that are needed as labels. Labels repeat, unlike the names of rows, inputs or classes."""
    lengths = {array.size for array in arrays.values() if array.size == max(array.shape) and len(arrays) > 1}
    return [key for key, texts in words.items() if len(set(texts)) < len(texts) and len(texts) not in lengths]


def _check_cells(shape: tuple[int, ...]) -> None:
    if math.prod(shape) > MAX_CELLS * 1.01:
        raise InputError(f"{math.prod(shape):,} cells are over the limit of {MAX_CELLS:,}")


def _names_in(content: bytes) -> list[str]:
    with _explained("a zip file or a spreadsheet"), zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
            raise InputError(f"unpacks to over the limit of {MAX_UNPACKED:,} bytes; save it as CSV")
        return archive.namelist()


def _is_npz(content: bytes) -> bool:
    return all(name.endswith(".npy") for name in _names_in(content))


def is_zipped_table(content: bytes) -> bool:
    """Spreadsheets and npz are zips too."""
    if not content.startswith(ZIP):
        return False
    return not _is_npz(content) and not {"[Content_Types].xml", "content.xml"} & set(_names_in(content))


def only_member(content: bytes) -> bytes:
    files = [name for name in _names_in(content) if not name.endswith("/")]
    tables = [name for name in files if not any(part.startswith(_NOT_DATA) for part in name.lower().split("/"))]
    tables = [name for name in tables if not name.lower().endswith((".names", ".pdf"))] or files
    if len(tables) != 1:
        raise InputError(f"the zip must hold one table, but has {listed(tables, 5)}; unpack the one you want")
    with _explained("a zip file"), zipfile.ZipFile(io.BytesIO(content)) as archive:
        return archive.read(tables[0])
