"""`darkfigure build` on a million police rows, beside pandas reading the same file."""

import shutil
import sys
from pathlib import Path

from benchmarks.harness import DARKFIGURE, Inputs, Row, Usage, run_command

_REPEATS = 2


def run(inputs: Inputs) -> list[Row]:
    rows = int(1_000_000 * inputs.scale)
    large, small = (_police_file(inputs.scratch, count) for count in (rows, rows // 10))
    read_csv = sys.executable, "-c", "import sys, pandas; pandas.read_csv(sys.argv[1])", large
    pandas = min(run_command(*read_csv).seconds for _ in range(_REPEATS))
    ours, tenth = _build(large, inputs.scratch), _build(small, inputs.scratch)
    work = f"build on {rows:,} police rows"
    return [
        Row(work, ours.seconds, pandas, "at most 3x", note="baseline: pandas.read_csv; both with start-up"),
        Row(f"{work}: memory", ours.peak_megabytes, None, "under 2 GB", unit="MB"),
        Row(f"{work}, beside a tenth of them", ours.seconds, tenth.seconds, "at most 11x"),
        Row(f"{work}, beside a tenth of them: memory", ours.peak_megabytes, tenth.peak_megabytes, "at most 11x", "MB"),
    ]


def _police_file(scratch: Path, rows: int) -> Path:
    path = scratch / f"police-{rows}.csv"
    if not path.exists():
        # In its own process: on Linux a child's peak memory starts from its parent's.
        run_command(sys.executable, "-m", "benchmarks.police_file", path, rows)
    return path


def _build(police: Path, scratch: Path) -> Usage:
    study, usages = scratch / "police-study", []
    for _ in range(_REPEATS):
        usages.append(run_command(*DARKFIGURE, "build", study, "--police", police))
        shutil.rmtree(study)
    return min(usages, key=lambda usage: usage.seconds)
