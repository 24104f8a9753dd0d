"""What the benchmarks share: their inputs, their rows, and ways to time."""

import os
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

DARKFIGURE = [sys.executable, "-m", "darkfigure"]


@dataclass(frozen=True)
class Inputs:
    scratch: Path
    articles: Path | None = None  # a folder of real articles; without it, seeded ones are used
    study: Path | None = None  # a built study of real data; without it, a seeded one is used
    scale: float = 1.0  # shrinks every input, for a quick look
    city_maker: str | None = None  # a command that writes a city, in place of `seeded_city`
    peer: str | None = None  # a command that links a police file to an export of incidents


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


def print_rows(name: str, options: Namespace) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        inputs = Inputs(Path(scratch), options.articles, options.study, options.scale, options.city_maker, options.peer)
        for row in import_module(f"benchmarks.{name}").run(inputs):
            print(_line(row), flush=True)


def _line(row: Row) -> str:
    def amount(value: float | None) -> str:
        return "" if value is None else f"{value:,.0f} {row.unit}" if value >= 100 else f"{value:.3g} {row.unit}"

    ratio = f"{row.baseline / row.ours:.2f}" if row.baseline and row.ours else ""
    return f"| {row.work} | {amount(row.ours)} | {amount(row.baseline)} | {ratio} | {row.target} | {row.note} |"
