from __future__ import annotations

import multiprocessing
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import brume


def make_scene() -> brume.Scene:
    triangle = brume.Mesh([[-1, 0, 1], [1, 0, 1], [0, 1, 1]])
    objects = [{"shape": "sphere", "segments": 8}, {"mesh": triangle}]
    return brume.Scene({"image": {"size": [140, 70]}, "objects": objects}, threads=3)


def sample(scene: brume.Scene, index: int) -> bytes:
    """What a data loader's __getitem__ would do."""
    frame = scene.render(camera={"azimuth": 20 * index}, outputs=["color", "depth"])
    assert frame.color is not None and frame.depth is not None
    return brume.fog(frame.color, frame.depth, {"fog": {"distance": {"end": 9 + index}}}, threads=3).tobytes()


def send_sample(scene: brume.Scene, queue: multiprocessing.Queue[bytes]) -> None:
    queue.put(sample(scene, 1))


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_worker_gives_what_its_parent_does(method: str) -> None:
    scene = make_scene()
    expected = sample(scene, 1)  # so the parent's threads are running
    processes = multiprocessing.get_context(method)
    queue = processes.Queue()
    worker = processes.Process(target=send_sample, args=(scene, queue), daemon=True)  # type: ignore[attr-defined]
    worker.start()
    assert queue.get(timeout=60) == expected
    worker.join()
    assert worker.exitcode == 0


def test_threads_may_share_a_scene() -> None:
    scene = make_scene()
    expected = [sample(scene, index) for index in range(8)]
    assert len(set(expected)) == 8
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(sample, [scene] * 8, range(8))) == expected


def test_python_runs_while_a_picture_is_fogged() -> None:
    """With no forced switches, the watcher can see a picture half done only if the call gave up the GIL."""
    color, depth = np.zeros((1500, 1500, 3), np.uint8), np.full((1500, 1500), 9, np.float32)
    seen, done = threading.Event(), threading.Event()

    def watch() -> None:
        while not done.is_set():
            if color[0, 0, 0] != color[-1, -1, 0]:
                seen.set()
            time.sleep(0)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        for attempt in range(300):
            shade = [attempt % 2] * 3
            brume.fog(color, depth, {"fog": {"distance": {"end": 1, "color": shade}}}, out=color, threads=1)
            if seen.is_set():
                break
    finally:
        done.set()
        watcher.join()
        sys.setswitchinterval(interval)
    assert seen.is_set()


def test_ctrl_c_ends_a_frame_of_many_passes() -> None:
    scene = make_scene()
    handler = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    try:
        with pytest.raises(KeyboardInterrupt):
            scene.render(size=(1000, 1000), set={"image.passes": 1024})
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
    assert sample(scene, 0) == sample(make_scene(), 0)
