"""Times brume.fog beside the same fog in plain NumPy, on one thread, and fails if their pictures differ.

Run ./dev pytest once, and then: PYTHONPATH=build/src/python /usr/bin/python3 tests/python/benchmark.py
"""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import brume

Array = NDArray[Any]
WIDTH, HEIGHT, VISIBILITY, AIR = 1280, 720, 150, 204

# NumPy has every advantage: float32 throughout, and its table and the rays' lengths made beforehand.
CODES = np.arange(256) / 255
LINEAR = np.where(CODES <= 0.04045, CODES / 12.92, ((CODES + 0.055) / 1.055) ** 2.4).astype(np.float32)
ROWS, COLUMNS = np.indices((HEIGHT, WIDTH)) + 0.5
FOCAL = HEIGHT / 2 / np.tan(np.radians(30))
RAYS = np.sqrt(1 + ((COLUMNS - WIDTH / 2) ** 2 + (ROWS - HEIGHT / 2) ** 2) / FOCAL**2)
DECAY = (RAYS * np.log(0.05) / VISIBILITY).astype(np.float32)


def with_numpy(color: Array, depth: Array) -> Array:
    light = (LINEAR[color] - LINEAR[AIR]) * np.exp(depth * DECAY)[..., None] + LINEAR[AIR]
    encoded = np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)
    return (encoded * 255 + 0.5).astype(np.uint8)


def with_brume(color: Array, depth: Array) -> Array:
    air = {"visibility": VISIBILITY, "color": [AIR / 255] * 3}
    return brume.fog(color, depth, {"fog": {"atmosphere": air}}, threads=1)


def main() -> None:
    color = np.random.default_rng(1).integers(0, 256, (HEIGHT, WIDTH, 3), np.uint8)
    depth = (2 + 200 * (1 - ROWS / HEIGHT) ** 2 + np.sin(COLUMNS / 40)).astype(np.float32)
    np.testing.assert_allclose(with_brume(color, depth).astype(int), with_numpy(color, depth), atol=1)
    times: dict[Callable[[Array, Array], Array], list[float]] = {with_numpy: [], with_brume: []}
    for _ in range(30):
        for function, taken in times.items():
            start = time.perf_counter()
            function(color, depth)
            taken.append(1000 * (time.perf_counter() - start))
    theirs, ours = (statistics.median(taken) for taken in times.values())
    print(f"NumPy {np.__version__}: {theirs:.2f} ms, Brume: {ours:.2f} ms, {theirs / ours:.1f}x")


if __name__ == "__main__":
    main()
