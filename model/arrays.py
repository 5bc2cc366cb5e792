"""The kinds of array that the model passes around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Labels = NDArray[np.int8]
"""For each point, the index of its class."""
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]
