"""Parquet, numpy's npy and npz, MATLAB's mat, and a table in a zip. Each is measured before it is loaded."""

import contextlib
import io
import math
import zipfile
from collections.abc import Iterator
from typing import Any

import numpy as np

from perceptron_tui.model.data.table.cells import listed
from perceptron_tui.model.data.table.table import Table, check_shape
from perceptron_tui.model.data.table.typed import from_arrays, from_arrow
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.cores import importing_scipy
from perceptron_tui.model.limits import MAX_CELLS, MAX_UNPACKED

ZIP, NPY = b"PK\x03\x04", b"\x93NUMPY"
_NOT_DATA = ("__macosx", ".", "readme", "license", "licence", "index")


def parse(content: bytes, name: str) -> Table | None:
    """None for any other format."""
    if content.startswith(b"PAR1") and content.endswith(b"PAR1"):
        with _explained("a Parquet file"):
            return _parquet(content, name)
    if content.startswith(NPY):
        with _explained("an npy file"):
            return from_arrays({"the array": _npy(io.BytesIO(content))}, name, "npy")
    if content.startswith(ZIP) and _is_npz(content):
        with _explained("an npz file"), zipfile.ZipFile(io.BytesIO(content)) as archive:
            arrays = {part.removesuffix(".npy"): _npy(archive.open(part)) for part in archive.namelist()}
            return from_arrays(arrays, name, "npz")
    if content.startswith((b"MATLAB 5", b"MATLAB 7")):
        with _explained("a mat file"):
            return _mat(content, name)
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


def _parquet(content: bytes, name: str) -> Table:
    import pyarrow.parquet

    file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(content))
    check_shape(file.metadata.num_rows, file.metadata.num_columns)
    return from_arrow(file.read(), name, "Parquet")


def _npy(stream: Any) -> Any:
    version = np.lib.format.read_magic(stream)
    read_header = np.lib.format.read_array_header_1_0 if version == (1, 0) else np.lib.format.read_array_header_2_0
    shape, _, kind = read_header(stream)
    if kind.hasobject:
        raise InputError("it holds pickled objects, which could run code and are never loaded; save plain numbers")
    _check_cells(shape)
    stream.seek(0)
    return np.load(stream, allow_pickle=False)


def _mat(content: bytes, name: str) -> Table:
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
    return from_arrays(dense, name, "mat")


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
