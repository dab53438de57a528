"""Meshes from arrays."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Array, decode, packed_rows


def _table(name: str, values: ArrayLike, widths: tuple[int, ...]) -> Array:
    table = np.asarray(values)
    if table.ndim != 2 or table.shape[1] not in widths:
        shapes = " or ".join(f"(N, {width})" for width in widths)
        raise _core.InputError(f"{name} has the shape {table.shape}, but must be {shapes}")
    return table


def _attribute(name: str, values: ArrayLike, width: int, count: int) -> Array:
    table = packed_rows(_table(name, values, (width,)), np.float32)
    if len(table) != count:
        raise _core.InputError(f"{name} has {len(table)} rows, but there are {count} positions")
    return table if table.strides[0] > 0 else table.copy()


def _check_precision(positions: Array) -> None:
    if len(positions) and 0 < 1000 * np.ptp(positions.astype(np.float64), axis=0).max() < np.abs(positions).max():
        advice = "subtract their centre, and give it as the object's position"
        warnings.warn(f"positions so far from 0 lose digits as float32: {advice}", _core.SceneWarning, stacklevel=3)


def _indices(faces: ArrayLike, count: int) -> Array:
    table = _table("faces", faces, (3,))
    if table.dtype.kind not in "iu":
        raise _core.InputError(f"faces holds {table.dtype}, but must hold integers")
    if table.size and not 0 <= table.min() <= table.max() < count:
        raise _core.InputError(f"faces runs from {table.min()} to {table.max()}, but there are {count} positions")
    return np.require(table, np.uint32, ["C", "A"])


def _rgba(colors: ArrayLike) -> Array:
    table = _table("colors", colors, (3, 4))
    if table.dtype.kind not in "uf" or (table.dtype.kind == "u" and table.itemsize > 2):
        raise _core.InputError(f"colors holds {table.dtype}, but must hold uint8, uint16 or floats")
    linear = decode(table) if table.dtype.kind == "u" else table
    return linear if linear.shape[1] == 4 else np.pad(linear, ((0, 0), (0, 1)), constant_values=1)


class Mesh:
    """Triangles from arrays, which a scene shows as ``{"objects": [{"mesh": Mesh(...)}]}``.

    The mesh is prepared once, so later changes to the arrays do not show. It pickles as those arrays.

    Args:
        positions: (N, 3), in metres.
        faces: (M, 3) indices, counter-clockwise. By default, each three positions are a triangle.
        normals: (N, 3). By default, faces are flat.
        colors: (N, 3) or (N, 4), as sRGB uint8 or linear floats.
        uvs: (N, 2), with (0, 0) at a texture's top left.
    """

    def __init__(
        self,
        positions: ArrayLike,
        faces: ArrayLike | None = None,
        normals: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
    ) -> None:
        points = _table("positions", positions, (3,))
        count = len(points)
        if faces is None and count % 3:
            raise _core.InputError(f"with no faces, {count} positions are not a whole number of triangles")
        self._arguments = (positions, faces, normals, colors, uvs)
        self._mesh = _core.mesh(
            _attribute("positions", points, 3, count),
            None if faces is None else _indices(faces, count),
            None if normals is None else _attribute("normals", normals, 3, count),
            None if colors is None else _attribute("colors", _rgba(colors), 4, count),
            None if uvs is None else _attribute("uvs", uvs, 2, count),
        )
        if points.dtype != np.float32:
            _check_precision(points)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments
