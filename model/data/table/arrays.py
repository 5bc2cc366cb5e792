"""Arrow arrays to and from Python and numpy.

`pa.array`, `pa.scalar` and `to_numpy` import pandas where it is installed, which takes longer than reading a
million rows. These go through buffers instead.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Cells: TypeAlias = Any
"""An Arrow array, whole or in chunks."""
Mask = NDArray[np.bool_]
Indices = NDArray[np.integer[Any]]


def from_texts(texts: Sequence[str]) -> Cells:
    encoded = [text.encode() for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(texts), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))


def scalar(text: str) -> Any:
    return from_texts([text])[0]


def from_numpy(values: NDArray[Any]) -> Cells:
    if values.dtype == bool:
        return from_numpy(values.view(np.uint8)).cast(pa.bool_())
    buffer = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, buffer])


def in_one_piece(cells: Cells) -> Cells:
    if not isinstance(cells, pa.ChunkedArray):
        return cells
    return pa.concat_arrays(cells.chunks) if cells.num_chunks else pa.nulls(0, cells.type)


def to_numpy(cells: Cells) -> NDArray[Any]:
    """Numbers or truth values, none of them null, as an array that is not to be written to."""
    if cells.type == pa.bool_():
        return to_numpy(cells.cast(pa.uint8())).view(bool)
    return np.from_dlpack(in_one_piece(cells))
