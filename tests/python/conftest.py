from __future__ import annotations

import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest

Command = Callable[..., None]
PROGRAM = os.environ.get("BRUME_PROGRAM", str(Path(__file__).parents[2] / "build/brume"))


@pytest.fixture
def command(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Command:
    """Runs BRUME_PROGRAM, or build/brume. Both it and the test work in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments: str) -> None:
        subprocess.run([PROGRAM, *arguments], check=True)

    return run
