"""Measure the time and memory of a command."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: int

    def __str__(self) -> str:
        return f"{self.cpu:.2f} CPU-s, {self.wall:.2f} s, {self.megabytes} MB"


def cost(*command: object, output: Path | str = os.devnull, **environment: str) -> Cost:
    """Run a command under GNU time, whose small size keeps ours out of its memory."""
    with Path(output).open("wb") as stream, tempfile.NamedTemporaryFile("r") as usage:
        timed = [
            "/usr/bin/time",
            "-o",
            usage.name,
            "-f",
            "%U %S %M",
            *map(str, command),
        ]
        started = time.perf_counter()
        subprocess.run(
            timed,
            stdout=stream,
            stderr=subprocess.DEVNULL,
            check=True,
            env=os.environ | environment,
        )
        wall = time.perf_counter() - started
        user, system, kilobytes = map(float, usage.read().split())
    return Cost(user + system, wall, int(kilobytes) >> 10)


def ours(*arguments: object, **environment: str) -> Cost:
    return cost(sys.executable, "-m", "splicecombo", *arguments, **environment)
