"""Scenes, and their frames."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._arrays import Array
from ._document import Overrides, Source, borrow_context, choose, open_document, spell

Output = Literal["color", "depth", "ids", "normals"]


@dataclass(frozen=True, eq=False)
class Frame:
    """The pictures of one frame. Those that were not asked for are None.

    Attributes:
        color: (H, W, 3), or (H, W, 4) under ``image.transparent``: sRGB uint8, or linear float32.
        depth: (H, W) float32: metres along the camera's axis, or infinity where there is nothing.
        ids: (H, W) uint32: each object's ``id``, or 0 where there is nothing.
        normals: (H, W, 3) float32: unit shading normals in the world, or zeros where there is nothing.
    """

    color: Array | None = None
    depth: Array | None = None
    ids: Array | None = None
    normals: Array | None = None


class Scene:
    """A scene that is loaded once, to be rendered many times.

    Threads may share it, and forked workers inherit it. It pickles as its arguments, so a spawned worker
    loads it again.

    Args:
        source: The path of a scene file or a model, or a dict with a scene file's keys.
        set: Overrides, as ``{"fog.distance.end": 300}`` or ``["fog.distance.end=300"]``.
        kind: What a path is, whatever its name. Say "model" for a stranger's file.
        allow_outside_paths: Lets a model read files outside its own folder.
        threads: That load and render. By default, the CPUs that this process may use.

    Attributes:
        size: The scene's own (width, height).
        frame_count: The frames that show all of its animation.
    """

    def __init__(
        self,
        source: Source,
        *,
        set: Overrides = (),
        kind: Literal["scene", "model"] | None = None,
        allow_outside_paths: bool = False,
        threads: int | None = None,
    ) -> None:
        overrides = set if isinstance(set, Mapping) else spell(set)
        self._threads = threads
        self._reopen = partial(
            type(self), source, set=overrides, kind=kind, allow_outside_paths=allow_outside_paths, threads=threads
        )
        with borrow_context(threads) as context:
            self._document = open_document(context, source, overrides, "render", kind, allow_outside_paths)
        width, height, self.frame_count, _ = _core.summarize(self._document)
        self.size = (width, height)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._reopen, ()

    def render(
        self,
        *,
        size: tuple[int, int] | None = None,
        outputs: Iterable[Output] = ("color",),
        camera: Mapping[str, Any] | None = None,
        frame: int = 0,
        set: Overrides = (),
        dtype: DTypeLike = np.uint8,
    ) -> Frame:
        """Render one frame. The arguments hold for this frame alone.

        Args:
            size: (width, height). By default, the scene's own.
            outputs: Any of "color", "depth", "ids" and "normals". Without "color", nothing is shaded.
            camera: Keys to lay over the scene's ``camera``, such as ``{"matrix": pose, "axes": "opencv"}``.
            frame: Of the scene's animation, from 0.
            set: Further overrides. Only what they change is loaded.
            dtype: Of the colour: uint8, or float32 for the linear light before exposure and tone map.
        """
        wanted: list[str] = [outputs] if isinstance(outputs, str) else list(outputs)
        if not wanted:
            raise _core.InputError("outputs is empty")
        choose("dtype", np.dtype(dtype).name, ("uint8", "float32"))
        if camera is not None and not isinstance(camera, Mapping):
            raise TypeError("camera must be a dict of keys, such as {'matrix': pose}")
        keys = {f"camera.{key}": value for key, value in (camera or {}).items()}
        overrides = spell(set) + spell(keys if size is None else {**keys, "image.size": size})
        with borrow_context(self._threads) as context:
            document = _core.amend(context, self._document, overrides) if overrides else self._document
            width, height, _, transparent = _core.summarize(document)
            layouts: dict[str, tuple[tuple[int, ...], DTypeLike]] = {
                "color": ((height, width, 4 if transparent else 3), np.dtype(dtype).name),
                "depth": ((height, width), np.float32),
                "ids": ((height, width), np.uint32),
                "normals": ((height, width, 3), np.float32),
            }
            for name in wanted:
                choose("an output", name, tuple(layouts))
            made = Frame(**{name: np.empty(*layouts[name]) for name in wanted})
            _core.render(context, document, frame, made.color, made.depth, made.ids, made.normals)
        return made


def render(
    source: Source,
    *,
    size: tuple[int, int] | None = None,
    outputs: Iterable[Output] = ("color",),
    camera: Mapping[str, Any] | None = None,
    frame: int = 0,
    set: Overrides = (),
    dtype: DTypeLike = np.uint8,
    kind: Literal["scene", "model"] | None = None,
    allow_outside_paths: bool = False,
    threads: int | None = None,
) -> Frame:
    """Load a scene or a model, and render one frame. The arguments are those of `Scene` and `Scene.render`."""
    scene = Scene(source, set=set, kind=kind, allow_outside_paths=allow_outside_paths, threads=threads)
    return scene.render(size=size, outputs=outputs, camera=camera, frame=frame, dtype=dtype)
