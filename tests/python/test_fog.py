from __future__ import annotations

import json
import struct
import tracemalloc
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import Command
from numpy.typing import NDArray

import brume

Array = NDArray[Any]
GOLDEN = Path(__file__).parents[1] / "golden/scenes"
HEIGHT, WIDTH = 45, 70
MIST = {"fog": {"distance": {"curve": "exp", "density": 0.02, "color": [1, 1, 1]}}}
HAZE = {"sky": {}, "fog": {"atmosphere": {"visibility": 150, "falloff": 0.1, "extinction": [0.5, 1, 2]}}}


def picture(channels: int = 3) -> tuple[Array, Array]:
    color = np.random.default_rng(1).integers(0, 256, (HEIGHT, WIDTH, channels), np.uint8)
    depth = np.linspace(90, 1, HEIGHT * WIDTH, dtype=np.float32).reshape(HEIGHT, WIDTH)
    depth[10:30, 20:40] = 3
    return color, depth


@pytest.mark.parametrize("dtype", ["uint8", "uint16", ">u2", "float16", "float32", ">f4", "float64"])
@pytest.mark.parametrize("channels", [3, 4])
def test_every_dtype_follows_the_formula_and_keeps_alpha(dtype: str, channels: int) -> None:
    codes, depth = picture(channels)
    is_encoded = np.dtype(dtype).kind == "u"
    top = np.iinfo(np.dtype(dtype)).max if is_encoded else 1
    color = (codes * (top / 255)).astype(dtype)
    light = color[..., :3] / top
    if is_encoded:
        light = np.where(light <= 0.04045, light / 12.92, ((light + 0.055) / 1.055) ** 2.4)
    share = np.exp(-0.02 * depth.astype(np.float64))[..., None]
    expected = light * share + 1 - share
    if is_encoded:
        expected = 1.055 * expected ** (1 / 2.4) - 0.055

    foggy = brume.fog(color, depth, MIST)
    assert (foggy.shape, foggy.dtype) == (color.shape, color.dtype)
    np.testing.assert_allclose(foggy[..., :3] / top, expected, atol=1 / 255 if dtype == "uint8" else 1e-3)
    np.testing.assert_allclose(foggy[..., 3:], color[..., 3:], rtol=1e-6)


LAYOUTS: dict[str, Callable[[Array], Array]] = {
    "cropped": lambda array: array[3:-2, 5:-1],
    "upside down": lambda array: array[::-1],
    "mirrored": lambda array: array[:, ::-1],
    "thinned": lambda array: array[::2, ::3],
    "transposed": lambda array: array.swapaxes(0, 1),
    "fortran": np.asfortranarray,
    "one row": lambda array: array[7:8],
    "one column": lambda array: array[:, 7:8],
    "broadcast": lambda array: np.broadcast_to(array[:1], array.shape),
    "unaligned": lambda array: np.frombuffer(b"." + array.tobytes(), array.dtype, offset=1).reshape(array.shape),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_strides_change_nothing(layout: str, dtype: str) -> None:
    color, depth = picture()
    color, depth = LAYOUTS[layout](color.astype(dtype)), LAYOUTS[layout](depth)
    before = color.copy()
    np.testing.assert_array_equal(brume.fog(color, depth, HAZE), brume.fog(before, depth.copy(), HAZE))
    np.testing.assert_array_equal(color, before)


def test_a_cropped_and_flipped_picture_is_fogged_in_place_with_no_copy() -> None:
    whole = np.zeros((600, 600, 3), np.uint8)
    color, depth = whole[-10:9:-1, 10:-10], np.full((600, 600), 50, np.float32)[-10:9:-1, 10:-10]
    tracemalloc.start()
    assert brume.fog(color, depth, MIST, out=color) is color
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < color.nbytes / 10
    assert (color == 208).all()  # 1 - 1/e, encoded
    assert np.count_nonzero(whole) == color.size


@pytest.mark.parametrize("rows", [slice(1, None), slice(None, 0, -1)])
def test_out_may_overlap_the_picture_in_any_way(rows: slice) -> None:
    color, depth = picture()
    expected = brume.fog(color[:-1], depth[:-1], HAZE)
    brume.fog(color[:-1], depth[:-1], HAZE, out=color[rows])
    np.testing.assert_array_equal(color[rows], expected)


@pytest.mark.parametrize(
    ("options", "arguments"),
    [
        ({}, []),
        ({"depth_kind": "radial", "depth_scale": 0.5}, ["--depth-kind", "radial", "--depth-scale", "0.5"]),
        ({"depth_kind": "inverse", "zero": "invalid"}, ["--depth-kind", "inverse", "--zero", "invalid"]),
        ({"zero": "sky"}, ["--zero", "sky"]),
        ({"zero": "sparse"}, ["--zero", "sparse"]),
        ({"edges": "smooth"}, ["--edges", "smooth"]),
        ({"depth_range": (2, 300)}, ["--depth-range", "2:300"]),
        ({"set": {"fog.atmosphere.visibility": 20}}, ["--set", "fog.atmosphere.visibility=20"]),
    ],
)
def test_the_pixels_are_the_commands(command: Command, options: dict[str, Any], arguments: list[str]) -> None:
    codes, depth = picture()
    color = (codes / 255).astype(np.float32)
    depth[35:40, 5:50] = 0
    np.save("color.npy", color)
    np.save("depth.npy", depth)
    Path("scene.json").write_text(json.dumps(HAZE))
    command("fog", "color.npy", "depth.npy", "-o", "out.npy", "--scene", "scene.json", *arguments)
    np.testing.assert_array_equal(brume.fog(color, depth, HAZE, **options), np.load("out.npy"))
    np.testing.assert_array_equal(brume.fog(color, depth, Path("scene.json"), **options), np.load("out.npy"))


def test_files_and_draws_give_the_commands_bytes(command: Command) -> None:
    color_path, depth_path = GOLDEN / "textures.png", GOLDEN / "depth.png"
    varied = "fog.atmosphere.visibility=20:200"
    options = ["--depth-scale", "0.1", "--vary", varied, "--seed", "5", "--record", "record.jsonl"]
    command("fog", str(color_path), str(depth_path), "-o", "out.png", *options)
    color, depth = brume.read_pair(color_path, depth_path)
    assert (color.shape, color.dtype.name, depth.dtype.kind) == ((90, 160, 3), "uint8", "i")
    foggy = brume.fog(color, depth, depth_scale=0.1, vary=[varied], seed=5, name="textures")
    np.testing.assert_array_equal(foggy, brume.read_pair("out.png", depth_path)[0])
    key, value = brume.draw([varied], seed=5, name="textures")[0].split("=")
    assert json.loads(Path("record.jsonl").read_text())["set"] == {key: float(value)}


def test_a_photograph_is_read_upright_unless_its_exif_is_ignored(tmp_path: Path) -> None:
    exif = b"eXIf" + b"MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)  # turn it clockwise
    chunk = struct.pack(">I", len(exif) - 4) + exif + struct.pack(">I", zlib.crc32(exif))
    plain = (GOLDEN / "textures.png").read_bytes()
    (tmp_path / "turned.png").write_bytes(plain[:33] + chunk + plain[33:])
    stored = brume.read_pair(tmp_path / "turned.png", GOLDEN / "depth.png", exif="ignore")
    upright = brume.read_pair(tmp_path / "turned.png", GOLDEN / "depth.png")
    for before, after in zip(stored, upright):
        np.testing.assert_array_equal(after, np.rot90(before, -1))


def test_a_scene_with_no_fog_gets_a_warning() -> None:
    with pytest.warns(brume.SceneWarning, match="no fog") as caught:
        brume.fog(*picture())
    assert caught[0].filename == __file__


def test_a_scenes_lamps_light_the_fog() -> None:
    air = {"visibility": 50, "color": [0, 0, 0], "scattering": {"sun": 0}}
    scene = {"fog": {"atmosphere": air}, "lights": {"lamps": [{"position": [-2, 0, -5], "color": [1, 0, 0]}]}}
    glow = brume.fog(np.zeros((HEIGHT, WIDTH, 3)), np.full((HEIGHT, WIDTH), 20.0), scene)
    assert glow[22, :, 0].argmax() == 19 and not glow[..., 1:].any()  # 35 - 22.5 / tan 30 * 2 / 5


def test_transmittance_and_airlight_explain_the_picture() -> None:
    codes, depth = picture()
    color = codes / 255
    scene = {"fog": {"atmosphere": {"visibility": 90, "color": [1, 0.5, 0], "extinction": [0.5, 1, 2]}}}
    foggy, shares, air = brume.fog(color, depth, scene, transmittance_rgb=True, airlight=True)
    np.testing.assert_allclose(air, [1, 0.2140, 0], atol=1e-3)
    np.testing.assert_allclose(foggy, color * shares + air * (1 - shares), atol=1e-3)
    _, mean = brume.fog(color, depth, scene, transmittance=True)
    np.testing.assert_allclose(mean, shares.mean(axis=2), atol=1e-4)


def test_depth_may_be_whole_packed_or_small() -> None:
    color, _ = picture()
    expected = brume.fog(color, np.full((HEIGHT, WIDTH), 32.0), MIST)
    plane = np.ones((HEIGHT, WIDTH, 1), np.uint8)
    np.testing.assert_array_equal(brume.fog(color, plane * 64, MIST, depth_scale=0.5), expected)
    carla = plane * np.array([0, 0, 2], np.uint8)
    np.testing.assert_array_equal(brume.fog(color, carla, MIST, depth_packing="rgb24", depth_scale=2**-12), expected)
    np.testing.assert_allclose(brume.fog(color, np.full((9, 14), 32.0), MIST), expected, atol=1)


def test_masked_depth_is_missing() -> None:
    color, depth = picture()
    masked: Array = np.ma.masked_equal(depth, 3)  # type: ignore[no-untyped-call]
    foggy = brume.fog(color, masked, MIST)
    assert (foggy != brume.fog(color, depth, MIST)).any()
    np.testing.assert_array_equal(foggy, brume.fog(color, np.where(depth == 3, np.nan, depth), MIST))


def test_a_sky_is_read_again_when_its_file_changes(tmp_path: Path) -> None:
    scene = {"sky": {"image": tmp_path / "sky.npy"}, "fog": {"distance": {"end": 1}}}
    for level, rows in ((0.25, 2), (0.5, 4)):
        np.save(tmp_path / "sky.npy", np.full((rows, 2 * rows, 3), level, np.float32))
        np.testing.assert_allclose(brume.fog(np.zeros((2, 2, 3)), np.full((2, 2), 9.0), scene), level, rtol=0.01)


def test_variations_are_repeatable_and_in_range() -> None:
    draws = [brume.draw(["fog.distance.density=0.1:0.2"], seed=7, name="a.png", copy=copy) for copy in (0, 1, 0)]
    assert draws[0] == draws[2] != draws[1]
    density = float(draws[0][0].split("=")[1])
    assert 0.1 <= density <= 0.2
    foggy = brume.fog(np.zeros((1, 1, 3)), [[1.0]], MIST, vary="fog.distance.density=0.1:0.2", seed=7, name="a.png")
    np.testing.assert_allclose(foggy, 1 - np.exp(-density), atol=1e-3)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"color": np.zeros((3, HEIGHT, WIDTH))}, "transpose"),
        ({"color": np.zeros((HEIGHT, WIDTH, 3), np.int64)}, "int64"),
        ({"color": np.zeros((0, 0, 3))}, "0x0"),
        ({"depth": np.ones((HEIGHT, WIDTH), np.uint16)}, "depth_scale"),
        ({"depth": np.ones((HEIGHT, WIDTH, 3), np.uint8)}, "depth_packing"),
        ({"depth": np.ones((WIDTH, HEIGHT))}, "45x70"),
        ({"color": "photo.jpg"}, "read_pair"),
        ({"depth_range": "2:300"}, "depth_range"),
        ({"depth_range": (0, 0)}, "depth_range"),
        ({"depth_kind": "disparity"}, "'inverse'"),
        ({"vary": ["fog.distance.end=9:99"], "seed": -1}, "seed"),
        ({"out": np.zeros((HEIGHT, WIDTH, 3))}, "out must be uint8"),
        ({"scene": {"fog": {"atmosphere": {"visiblity": 9}}}}, "visiblity"),
        ({"scene": {"fog": {"distance": {"end": float("nan")}}}}, "end"),
    ],
)
def test_a_mistake_is_named(change: dict[str, Any], cause: str) -> None:
    color, depth = picture()
    arguments: dict[str, Any] = {"color": color, "depth": depth, "scene": MIST, **change}
    with pytest.raises(brume.InputError, match=cause):
        brume.fog(**arguments)
