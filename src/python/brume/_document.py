"""From Python's values to the library's documents, and the contexts that work on them."""

from __future__ import annotations

import os
import re
import sys
import traceback
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Union

import numpy as np

from . import _core
from ._mesh import Mesh

FilePath = Union[str, "os.PathLike[str]"]
Source = Union[FilePath, Mapping[str, Any]]
Overrides = Union[Mapping[str, Any], Iterable[str]]

# A context serves one call at a time. One that is in use is not here, so a forked child never finds it.
_idle_contexts: defaultdict[int | None, list[_core._Context]] = defaultdict(list)


@contextmanager
def borrow_context(threads: int | None) -> Iterator[_core._Context]:
    idle = _idle_contexts[threads]
    try:
        context = idle.pop()
    except IndexError:
        context = _core.context(threads)
    try:
        yield context
    finally:
        idle.append(context)


def warn(message: str) -> None:
    """The library's warnings come here, to be laid at the line that called the package."""
    frames = traceback.walk_stack(sys._getframe())
    level = next((n for n, (frame, _) in enumerate(frames, 1) if frame.f_globals.get("__package__") != __package__), 1)
    warnings.warn(message, _core.SceneWarning, stacklevel=level)


def choose(name: str, value: object, choices: Sequence[object]) -> int:
    """The place of `value`, which is its number in the C API."""
    if value not in choices:
        raise _core.InputError(f"{name} is {value!r}, but must be one of {', '.join(map(repr, choices))}")
    return choices.index(value)


def to_yaml(value: object, meshes: dict[Mesh, str] | None = None) -> str:
    """Names each mesh in `meshes`. JSON would not do: it has no infinity, and YAML refuses its surrogates."""
    if value is None:
        return "null"
    if isinstance(value, (str, os.PathLike)):
        return '"' + re.sub(r'["\\]|[^ -~]', lambda found: f"\\U{ord(found[0]):08x}", os.fsdecode(value)) + '"'
    if isinstance(value, (bool, int, float)):
        return str(value).lower().replace("inf", ".inf")
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{to_yaml(key)}: {to_yaml(item, meshes)}" for key, item in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join(to_yaml(item, meshes) for item in value) + "]"
    if isinstance(value, Mesh):
        if meshes is None:
            raise _core.InputError("a Mesh can only be given when the scene is loaded")
        return meshes.setdefault(value, f"mesh{len(meshes)}")
    if hasattr(value, "__array__") and np.asarray(value).dtype.kind in "biuf":
        return to_yaml(np.asarray(value).tolist())
    raise TypeError(f"a scene cannot hold a {type(value).__name__}")


def spell(overrides: Overrides, meshes: dict[Mesh, str] | None = None) -> tuple[str, ...]:
    """As --set takes them."""
    if isinstance(overrides, Mapping):
        return tuple(f"{key}={to_yaml(value, meshes)}" for key, value in overrides.items())
    return (overrides,) if isinstance(overrides, str) else tuple(overrides)


def open_document(
    context: _core._Context,
    source: Source,
    overrides: Overrides,
    purpose: str,
    kind: str | None = None,
    allow_outside_paths: bool = False,
    previous: _core._Document | None = None,
) -> _core._Document:
    if not isinstance(source, (Mapping, str, bytes, os.PathLike)):
        raise TypeError(f"a scene is a path, or a dict with a scene file's keys, not a {type(source).__name__}")
    meshes: dict[Mesh, str] = {}
    path, text = (None, to_yaml(source, meshes)) if isinstance(source, Mapping) else (os.fsencode(source), None)
    spelled = spell(overrides, meshes)
    return _core.open(
        context,
        path,
        text,
        spelled,
        tuple((name, mesh._mesh) for mesh, name in meshes.items()),
        previous,
        choose("purpose", purpose, ("render", "fog")),
        choose("kind", kind, (None, "scene", "model")),
        allow_outside_paths,
    )
