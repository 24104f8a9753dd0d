"""What the benchmarks share: their inputs, their rows, and ways to time."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

DARKFIGURE = [sys.executable, "-m", "darkfigure"]


@dataclass(frozen=True)
class Inputs:
    scratch: Path
    articles: Path | None = None  # a folder of real articles; without it, seeded ones are used
    study: Path | None = None  # a built study of real data; without it, a seeded one is used
    scale: float = 1.0  # shrinks every input, for a quick look


@dataclass(frozen=True)
class Row:
    work: str
    ours: float
    baseline: float | None = None
    target: str = ""
    unit: str = "s"
    note: str = ""


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def best_time(work: Callable[[], object], *, repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run_command(*command: object) -> Usage:
    """Run a program to its end, start-up included, and throw its output away."""
    start = time.perf_counter()
    process = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert process.stderr
    errors = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed: {errors.decode()[-500:]}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Usage(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)
