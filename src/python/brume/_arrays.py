"""NumPy arrays as the library wants them."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]


def has_packed_rows(array: Array) -> bool:
    """Whether the library can use the array where it lies. Rows may be any distance apart, in either order."""
    row = array[:1]
    return array.flags.aligned and row.flags.c_contiguous and (len(array) < 2 or abs(array.strides[0]) >= row.nbytes)


def packed_rows(array: Array, dtype: DTypeLike) -> Array:
    """The array itself if the library can use it, and otherwise a copy."""
    if array.dtype == dtype and has_packed_rows(array):
        return array
    with np.errstate(over="ignore"):  # a depth too great for float32 is the sky all the same
        return array.astype(dtype, order="C")


def decode(codes: Array) -> Array:
    """Linear floats for sRGB-encoded unsigned integers. A fourth channel is alpha, which is never encoded."""
    values: Array = codes / np.iinfo(codes.dtype).max
    rgb = values[..., :3]
    rgb[...] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return values


def encode(linear: Array, dtype: np.dtype[Any]) -> Array:
    """The inverse of decode."""
    values: Array = np.clip(linear, 0, 1, dtype=np.float64)
    rgb = values[..., :3]
    rgb[...] = np.where(rgb <= 0.0031308, rgb * 12.92, 1.055 * rgb ** (1 / 2.4) - 0.055)
    codes: Array = np.rint(values * np.iinfo(dtype).max).astype(dtype)
    return codes
