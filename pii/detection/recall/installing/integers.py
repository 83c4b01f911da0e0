"""A matrix of weights is stored as bytes, with one scale for each row."""

import numpy as np
from numpy.typing import NDArray

SCALES = "_scales"  # after a matrix's name
# One bit is left unused, because processors without VNNI would overflow on the full range.
_IN_PRODUCTS = 63


def quantized(
    matrix: NDArray[np.float32], highest: int = _IN_PRODUCTS
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / highest
    return np.round(matrix / scales[:, None]).astype(np.int8), scales.astype(np.float32)
