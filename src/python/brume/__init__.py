"""Render 3D scenes, and fog pictures that have depth, on the CPU.

A scene is a path, or a dict with the keys of a scene file. Pictures are NumPy arrays of shape
(height, width, channels). Integer colour is sRGB-encoded, and float colour is linear.
Every call releases the GIL, and may be made from any thread or worker process.
"""

from ._core import Error, FileError, InputError, SceneWarning, __version__
from ._fog import draw, fog, read_pair
from ._mesh import Mesh
from ._render import Frame, Scene, render

__all__ = [
    "Error",
    "FileError",
    "Frame",
    "InputError",
    "Mesh",
    "Scene",
    "SceneWarning",
    "__version__",
    "draw",
    "fog",
    "read_pair",
    "render",
]
