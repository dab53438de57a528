from __future__ import annotations

import gc
import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import Command

import brume

MODEL = Path(__file__).parents[1] / "fuzz/seeds/gltf/figure.gltf"
CORNERS = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
FACES = [[0, 1, 2], [0, 2, 3]]
WALL: dict[str, Any] = {
    "image": {"size": [33, 33]},
    "camera": {"position": [0, 0, 5], "intrinsics": [20, 20, 16, 16], "far": float("inf")},
    "objects": [{"shape": "box", "scale": [2, 2, 2], "id": 7}],
}


def test_a_bare_model_has_the_commands_pixels(command: Command) -> None:
    command("render", str(MODEL), "--size", "48x32", "-o", "color.npy", "--depth", "depth.npy")
    frame = brume.render(MODEL, size=(48, 32), outputs=["color", "depth"], dtype=np.float32)
    np.testing.assert_array_equal(np.asarray(frame.color), np.load("color.npy"))
    np.testing.assert_array_equal(np.asarray(frame.depth), np.load("depth.npy"))


def test_a_dict_is_a_scene_file(tmp_path: Path) -> None:
    model = tmp_path / 'a "b\\c" #: \x85\N{FOG}.gltf'
    shutil.copy(MODEL, model)
    (tmp_path / "scene.json").write_text(json.dumps({"objects": [{"model": str(MODEL), "scale": 1e-05}]}))
    from_dict = brume.render({"objects": ({"model": model, "scale": np.float64(1e-05)},)}, size=(24, 16)).color
    from_file = brume.render(tmp_path / "scene.json", size=(24, 16)).color
    assert from_dict is not None and from_dict.shape == (16, 24, 3) and from_dict.dtype == np.uint8
    np.testing.assert_array_equal(from_dict, np.asarray(from_file))


def test_ground_truth_is_that_of_the_geometry() -> None:
    frame = brume.render(WALL, outputs=["depth", "ids", "normals"])
    assert frame.color is None
    assert frame.depth is not None and frame.ids is not None and frame.normals is not None
    assert (frame.depth[16, 16], frame.ids[16, 16]) == (pytest.approx(4), 7)
    assert (frame.depth[0, 0], frame.ids[0, 0]) == (np.inf, 0)
    np.testing.assert_allclose(frame.normals[16, 16], [0, 0, 1], atol=1e-5)


def test_a_pose_keeps_the_scenes_lens_and_holds_for_one_frame() -> None:
    scene = brume.Scene(WALL)
    pose = np.eye(4, dtype=np.float32)
    pose[:3, 3] = [2.7, 0, -10]  # behind the box, looking along +Z
    depth = scene.render(camera={"matrix": pose, "axes": "opencv"}, outputs=["depth"]).depth
    assert depth is not None and depth[16, 16 - 6] == pytest.approx(9) and depth[16, 16] == np.inf
    assert np.asarray(scene.render(outputs=["depth"]).depth)[16, 16] == pytest.approx(4)


def test_a_transparent_picture_has_alpha() -> None:
    color = brume.Scene(WALL).render(set={"image.transparent": True}).color
    assert color is not None and (color[0, 0, 3], color[16, 16, 3]) == (0, 255)


def test_a_mesh_comes_from_arrays_and_lives_as_long_as_its_scene() -> None:
    green = np.tile(np.array([0, 128, 0], np.uint8), (4, 1))
    indexed = brume.Mesh(CORNERS, FACES, colors=green)
    loose = brume.Mesh(CORNERS[np.ravel(FACES)[::-1]].astype(np.float32)[::-1] * 9)
    objects = [{"mesh": indexed}, {"mesh": loose, "position": [0, 0, -1], "color": "#0000ff"}]
    scene = brume.Scene({**WALL, "shading": "unlit", "objects": objects})
    objects.clear()
    del indexed, loose
    gc.collect()
    color = np.asarray(scene.render().color)
    assert color[16, 16].tolist() == [0, 128, 0] and color[0, 0].tolist() == [0, 0, 255]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"positions": CORNERS.T}, r"\(N, 3\)"),
        ({"faces": None}, "whole number"),
        ({"faces": [[0, 1, -1]]}, "from -1"),
        ({"faces": [[0, 1, 2**32 + 2]]}, "4 positions"),
        ({"faces": [[0.0, 1, 2]]}, "integers"),
        ({"normals": CORNERS[:3]}, "3 rows"),
    ],
)
def test_a_bad_mesh_is_refused(arguments: dict[str, Any], cause: str) -> None:
    with pytest.raises(brume.InputError, match=cause):
        brume.Mesh(**{"positions": CORNERS, "faces": FACES, **arguments})  # type: ignore[arg-type]


def test_survey_coordinates_do_not_lose_their_digits_in_silence() -> None:
    with pytest.warns(brume.SceneWarning, match="centre") as caught:
        brume.Mesh(CORNERS + 5e6, FACES)
    assert caught[0].filename == __file__


def test_the_librarys_messages_are_raised() -> None:
    with pytest.raises(brume.FileError, match=r"absent\.glb"):
        brume.render("absent.glb")
    with pytest.raises(brume.InputError, match="16384"):
        brume.render(WALL, size=(10**6, 10**6))
    with pytest.raises(brume.InputError, match="'normals'"):
        brume.render(WALL, outputs=["normal"])  # type: ignore[list-item]
    with pytest.raises(brume.InputError, match="threads"):
        brume.render(WALL, threads=0)
    with pytest.raises(TypeError, match="or a dict"):
        brume.render(brume.Mesh(CORNERS, FACES))  # type: ignore[arg-type]
    with pytest.raises(TypeError, match="set"):
        brume.render({"objects": {1, 2}})


def test_a_warning_points_at_the_caller_and_can_be_an_error() -> None:
    scene = {"fog": {"height": {"min": 2, "max": 1}}}
    with pytest.warns(brume.SceneWarning, match="height") as caught:
        brume.Scene(scene)
    assert caught[0].filename == __file__
    with pytest.raises(brume.SceneWarning):  # by the filter in pyproject.toml
        brume.Scene(scene)
