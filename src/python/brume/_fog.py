"""Fog over a picture that has depth."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Array, decode, encode, has_packed_rows, packed_rows
from ._document import FilePath, Overrides, Source, borrow_context, choose, open_document, spell

DepthKind = Literal["planar", "radial", "inverse", "ndc", "reversed-ndc"]
Zero = Literal["hole", "sky", "invalid", "sparse"]
Packing = Literal["rgb24", "float32"]

_PACKINGS = (None, "rgb24", "float32")

# The last call's document lends the next its sky, which would take longer to load than a picture takes to fog.
_last_document: _core._Document | None = None


def _prepare_color(color: Array) -> Array:
    if color.dtype.kind in "OSU":
        raise _core.InputError("color must be an array of numbers; read_pair makes one from a file")
    if color.ndim != 3 or color.shape[2] not in (3, 4):
        hint = "; try color.transpose(1, 2, 0)" if color.ndim == 3 and len(color) in (3, 4) else ""
        raise _core.InputError(f"color has the shape {color.shape}, but must be (H, W, 3) or (H, W, 4){hint}")
    if color.dtype == np.uint8:
        return packed_rows(color, np.uint8)
    if color.dtype.kind != "f" and color.dtype.name != "uint16":
        raise _core.InputError(f"color holds {color.dtype}, but must hold uint8, uint16 or floats")
    return packed_rows(color if color.dtype.kind == "f" else decode(color), np.float32)


def _prepare_depth(depth: Array, packing: str | None, has_unit: bool) -> Array:
    packing_number = choose("depth_packing", packing, _PACKINGS)
    if packing and (depth.dtype != np.uint8 or depth.ndim != 3):
        raise _core.InputError(f"packed depth must be uint8 colour, not {depth.dtype} of shape {depth.shape}")
    if not packing and (depth.ndim < 2 or depth.shape[2:] not in ((), (1,)) or depth.dtype.kind not in "iuf"):
        hint = "; if its channels pack one number, give depth_packing" if depth.dtype == np.uint8 else ""
        raise _core.InputError(f"depth must be (H, W) numbers, not {depth.dtype} of shape {depth.shape}{hint}")
    is_integer = packing == "rgb24" if packing else depth.dtype.kind in "iu"
    if is_integer and not has_unit:
        raise _core.InputError(
            "depth holds integers, which have no unit: give depth_scale, such as 0.001 for millimetres"
        )
    if not packing:
        return packed_rows(depth, np.float32)
    plane = np.empty(depth.shape[:2], np.float32)
    _core.unpack(packed_rows(depth, np.uint8), packing_number, plane)
    return plane


def _writes_directly(out: Array, color: Array, depth: Array) -> bool:
    in_place = out.strides == color.strides and out.ctypes.data == color.ctypes.data
    overlaps = np.may_share_memory(out, depth) or (np.may_share_memory(out, color) and not in_place)
    return out.dtype == color.dtype and has_packed_rows(out) and not overlaps


@overload
def fog(  # type: ignore[misc]
    color: ArrayLike,
    depth: ArrayLike,
    scene: Source | None = ...,
    *,
    set: Overrides = ...,
    depth_kind: DepthKind = ...,
    depth_scale: float | None = ...,
    depth_range: tuple[float, float] | None = ...,
    depth_packing: Packing | None = ...,
    zero: Zero = ...,
    edges: Literal["hard", "smooth"] = ...,
    vary: Iterable[str] = ...,
    seed: int = ...,
    name: str = ...,
    copy: int = ...,
    frame: int = ...,
    out: Array | None = ...,
    threads: int | None = ...,
) -> Array: ...


@overload
def fog(
    color: ArrayLike,
    depth: ArrayLike,
    scene: Source | None = ...,
    *,
    transmittance: bool = ...,
    transmittance_rgb: bool = ...,
    airlight: bool = ...,
    **options: Any,
) -> tuple[Array, ...]: ...


def fog(  # type: ignore[misc]
    color: ArrayLike,
    depth: ArrayLike,
    scene: Source | None = None,
    *,
    set: Overrides = (),
    depth_kind: DepthKind = "planar",
    depth_scale: float | None = None,
    depth_range: tuple[float, float] | None = None,
    depth_packing: Packing | None = None,
    zero: Zero = "hole",
    edges: Literal["hard", "smooth"] = "hard",
    vary: Iterable[str] = (),
    seed: int = 0,
    name: str = "",
    copy: int = 0,
    frame: int = 0,
    out: Array | None = None,
    threads: int | None = None,
    transmittance: bool = False,
    transmittance_rgb: bool = False,
    airlight: bool = False,
) -> Array | tuple[Array, ...]:
    """Fog a picture, as ``brume fog`` does. The result has the shape and dtype of `color`.

    Args:
        color: (H, W, 3) or (H, W, 4): sRGB uint8 or uint16, or linear floats.
        depth: (H, W), or another size of the same shape. Infinity is the sky, and a masked value is NaN.
        scene: The camera, sky and fog: a scene file's path, or a dict with its keys.
        set: Overrides, as ``{"fog.distance.end": 300}`` or ``["fog.distance.end=300"]``.
        depth_kind: What the numbers measure. "planar" is metres along the camera's axis.
        depth_scale: Multiplies the stored depth. Integers need it, or `depth_range`.
        depth_range: For relative depth: the metres of its nearest and its farthest value.
        depth_packing: How the channels of a uint8 `depth` hold one number.
        zero: What zero, negative and NaN depth are.
        edges: "smooth" suits anti-aliased colour with hard depth.
        vary, seed, name, copy: Random overrides, after `set`. `draw` tells what they are.
        frame: Of the scene's animation, from 0.
        out: Receives the result. It may be `color` itself.
        threads: By default, the CPUs that this process may use.
        transmittance: Also returns the share of each pixel that survives, as (H, W).
        transmittance_rgb: Returns that share for each channel instead, as (H, W, 3).
        airlight: Also returns, last, the fog's mean colour as three linear floats.
    """
    global _last_document
    given = np.asarray(color)
    pixels = _prepare_color(given)
    plane = _prepare_depth(np.asarray(depth), depth_packing, depth_scale is not None or depth_range is not None)
    if np.ma.is_masked(depth):  # type: ignore[no-untyped-call]
        masked = np.atleast_3d(np.ma.getmaskarray(depth)).any(axis=2)  # type: ignore[no-untyped-call]
        plane = np.where(masked.reshape(plane.shape), np.float32("nan"), plane)
    if depth_range is not None and (np.shape(depth_range) != (2,) or not any(depth_range)):  # zeros are no range to C
        raise _core.InputError(f"depth_range is {depth_range!r}, but must be (near, far), with far the greater")
    if out is not None and (out.shape != given.shape or out.dtype != given.dtype):
        raise _core.InputError(f"out must be {given.dtype} of shape {given.shape}, as color is")
    result = out if out is not None and _writes_directly(out, pixels, plane) else np.empty(pixels.shape, pixels.dtype)
    shares_shape = pixels.shape[:2] + ((3,) if transmittance_rgb else ())
    shares = np.empty(shares_shape, np.float32) if transmittance or transmittance_rgb else None
    overrides = spell(set) + tuple(draw(vary, seed=seed, name=name, copy=copy))

    with borrow_context(threads) as context:
        document = _last_document = open_document(context, scene or {}, overrides, "fog", previous=_last_document)
        air = _core.fog(
            context,
            document,
            frame,
            pixels,
            plane,
            result,
            shares,
            airlight,
            choose("depth_kind", depth_kind, ("planar", "radial", "inverse", "ndc", "reversed-ndc")),
            1 if depth_scale is None else depth_scale,
            choose("zero", zero, ("hole", "sky", "invalid", "sparse")),
            choose("edges", edges, ("hard", "smooth")),
            (0, 0) if depth_range is None else depth_range,
        )

    result = encode(result, given.dtype) if given.dtype.name == "uint16" else result.astype(given.dtype, copy=False)
    if out is not None and result is not out:
        out[...] = result
        result = out
    extras = ([] if shares is None else [shares]) + ([np.array(air, np.float32)] if airlight else [])
    return (result, *extras) if extras else result


def draw(vary: Iterable[str], *, seed: int = 0, name: str = "", copy: int = 0) -> list[str]:
    """The "KEY=VALUE" overrides that ``brume fog --vary`` draws for one copy of the pair of that name.

    Each of `vary` is "KEY=LOW:HIGH" or "KEY=A,B,C". A draw depends on nothing but the arguments.
    """
    if not 0 <= seed < 2**64:
        raise _core.InputError(f"seed is {seed}, but must be from 0 to 2**64 - 1")
    listed = [vary] if isinstance(vary, str) else vary
    return [_core.vary(variation, operator.index(seed), os.fsencode(name), copy) for variation in listed]


def read_pair(
    color: FilePath,
    depth: FilePath,
    *,
    depth_packing: Packing | None = None,
    exif: Literal["apply", "ignore"] = "apply",
) -> tuple[Array, Array]:
    """Read a picture and its depth for `fog`, upright, as ``brume fog`` does.

    The picture is uint8 from an 8-bit file, and otherwise linear float32. The depth has its stored numbers:
    integers, which need a ``depth_scale``, or float32.
    """
    packing, ignore_exif = choose("depth_packing", depth_packing, _PACKINGS), choose("exif", exif, ("apply", "ignore"))
    (pixels, shape, size), (values, depth_shape, _), bits = _core.read(
        os.fsencode(color), os.fsencode(depth), packing, bool(ignore_exif)
    )
    picture = np.frombuffer(pixels, np.uint8 if size <= 4 else np.float32).reshape(*shape, -1)
    plane = np.frombuffer(values, np.float32).reshape(depth_shape)
    return picture, plane.astype(np.int32 if bits < 32 else np.int64) if bits else plane
