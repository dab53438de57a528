from typing import Any, NewType

from numpy.typing import NDArray

_Array = NDArray[Any]
_Pixels = tuple[bytearray, tuple[int, int], int]
_Context = NewType("_Context", object)
_Document = NewType("_Document", object)
_Mesh = NewType("_Mesh", object)

__version__: str

class Error(Exception): ...
class InputError(Error, ValueError): ...
class FileError(Error, OSError): ...
class SceneWarning(UserWarning): ...

def context(threads: int | None, /) -> _Context: ...
def mesh(
    positions: _Array, faces: _Array | None, normals: _Array | None, colors: _Array | None, uvs: _Array | None, /
) -> _Mesh: ...
def open(
    context: _Context,
    path: bytes | None,
    text: str | None,
    overrides: tuple[str, ...],
    meshes: tuple[tuple[str, _Mesh], ...],
    previous: _Document | None,
    purpose: int,
    input: int,
    allow_outside_paths: bool,
    /,
) -> _Document: ...
def amend(context: _Context, base: _Document, overrides: tuple[str, ...], /) -> _Document: ...
def summarize(document: _Document, /) -> tuple[int, int, int, bool]: ...
def vary(variation: str, seed: int, name: bytes, copy: int, /) -> str: ...
def render(
    context: _Context,
    document: _Document,
    frame: int,
    color: _Array | None,
    depth: _Array | None,
    ids: _Array | None,
    normals: _Array | None,
    /,
) -> None: ...
def fog(
    context: _Context,
    document: _Document,
    frame: int,
    color: _Array,
    depth: _Array,
    output: _Array,
    transmittance: _Array | None,
    airlight: bool,
    depth_kind: int,
    depth_scale: float,
    zero: int,
    edges: int,
    depth_range: tuple[float, float],
    /,
) -> tuple[float, float, float]: ...
def unpack(packed: _Array, packing: int, depth: _Array, /) -> None: ...
def read(color: bytes, depth: bytes, packing: int, ignore_exif: bool, /) -> tuple[_Pixels, _Pixels, int]: ...
