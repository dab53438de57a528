# ruff: noqa: ANN001, ANN003, ANN201
"""Holds lit fog beside Blender's Cycles: blender -b -P tests/air/cycles.py -- build/brume

Black slats stand in a box of fog. Each light is rendered alone, since together they are noisy.
"""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

SIZE, SAMPLES, FOV = (320, 180), 512, 50
EYE, TARGET = (1, -9, 2), (0, 6, 3)
FOG = {"center": (0, 0, 5), "size": (30, 30, 12)}
DENSITY, ANISOTROPY = 0.05, 0.5
BOXES = [((x, 4, 7), (0.8, 16, 0.2)) for x in range(-8, 9, 2)] + [
    ((0, 0, -0.5), (28, 28, 0.4)),
    ((-1, 2, 2), (1, 1, 5)),
]
TO_SUN, SUN = (0.6, 0.5, 1), 4
LAMP_POSITION, LAMP = (0, 4, 3), 40


def add_box(center, size, material):
    bpy.ops.mesh.primitive_cube_add(size=1, location=center)
    bpy.context.object.scale = size
    bpy.context.object.data.materials.append(material)


def make_material(shader, output, **inputs):
    material = bpy.data.materials.new(shader)
    material.use_nodes = True
    tree = material.node_tree
    tree.nodes.remove(tree.nodes["Principled BSDF"])
    node = tree.nodes.new(shader)
    for name, value in inputs.items():
        node.inputs[name].default_value = value
    tree.links.new(node.outputs[0], tree.nodes["Material Output"].inputs[output])
    return material


def render_cycles(light, path):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    black = make_material("ShaderNodeBsdfDiffuse", "Surface", Color=(0, 0, 0, 1))
    for center, size in BOXES:
        add_box(center, size, black)
    fog = make_material("ShaderNodeVolumeScatter", "Volume", Color=(1, 1, 1, 1), Density=DENSITY, Anisotropy=ANISOTROPY)
    add_box(FOG["center"], FOG["size"], fog)
    bpy.ops.object.light_add(
        type=light, location=LAMP_POSITION, rotation=Vector(TO_SUN).to_track_quat("Z", "Y").to_euler()
    )
    source = bpy.context.object.data
    if light == "SUN":
        source.energy, source.angle = math.pi * SUN, 0
    else:
        source.energy, source.shadow_soft_size = 4 * math.pi**2 * LAMP, 0
    bpy.ops.object.camera_add(location=EYE, rotation=(Vector(TARGET) - Vector(EYE)).to_track_quat("-Z", "Y").to_euler())
    scene.camera = bpy.context.object
    scene.camera.data.sensor_fit, scene.camera.data.angle_y = "VERTICAL", math.radians(FOV)
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = SIZE
    scene.render.image_settings.file_format, scene.render.filepath = "OPEN_EXR", str(path)
    scene.cycles.samples, scene.cycles.volume_bounces, scene.cycles.pixel_filter_type = SAMPLES, 0, "BOX"
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.cycles.light_sampling_threshold = 0
    bpy.ops.render.render(write_still=True)
    return np.array(bpy.data.images.load(str(path)).pixels).reshape(SIZE[1], SIZE[0], 4)[::-1, :, 1]


def render_brume(program, light, path):
    lamps = [{"position": LAMP_POSITION, "intensity": LAMP, "radius": 0.001, "shadows": True}]
    scattering = {"anisotropy": ANISOTROPY, "shadowing": 1}
    scene = {
        "up": "z",
        "shading": "unlit",
        "image": {"size": [3 * side for side in SIZE]},
        "camera": {"position": EYE, "look_at": TARGET, "fov": FOV},
        "sky": {"color": "#000"},
        "lights": {
            "sun": {"direction": TO_SUN, "intensity": SUN if light == "SUN" else 0},
            "lamps": [] if light == "SUN" else lamps,
        },
        "fog": {
            "atmosphere": {
                "density": 0,
                "color": "#000",
                "scattering": scattering,
                "bodies": [{"box": FOG, "density": DENSITY}],
            }
        },
        "objects": [{"shape": "box", "position": center, "scale": size, "color": "#000"} for center, size in BOXES],
    }
    path.with_suffix(".json").write_text(json.dumps(scene))
    subprocess.run([program, "render", path.with_suffix(".json"), "-o", path], check=True)
    return np.load(path)[..., 1].reshape(SIZE[1], 3, SIZE[0], 3).mean(axis=(1, 3))


def codes(linear):
    """Of the mean of 4x4 pixels, which leaves little of Cycles' noise."""
    mean = np.clip(linear.reshape(SIZE[1] // 4, 4, SIZE[0] // 4, 4).mean(axis=(1, 3)), 0, 1)
    return 255 * np.where(mean < 0.0031308, 12.92 * mean, 1.055 * mean ** (1 / 2.4) - 0.055)


with tempfile.TemporaryDirectory() as folder:
    for kind in ("SUN", "POINT"):
        theirs = render_cycles(kind, Path(folder, f"{kind}.exr"))
        ours = render_brume(sys.argv[-1], kind, Path(folder, f"{kind}.npy"))
        error = codes(ours) - codes(theirs)
        ratio = np.minimum(ours, 1).mean() / np.minimum(theirs, 1).mean()
        rms, worst = np.sqrt((error**2).mean()), abs(error).max()
        print(f"{kind}: {ratio:.4f} of Cycles' light, RMS {rms:.2f} codes, worst {worst:.1f}")
