"""Time each piece of work beside its baseline: `python -m benchmarks [NAME]... [--articles FOLDER]`."""

import argparse
import os
import platform
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Inputs, Row

NAMES = ("extract", "workers", "density", "dashboard", "build", "scaling", "incremental", "waits")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", default=NAMES, metavar="NAME", help=", ".join(NAMES))
    parser.add_argument("--articles", type=Path, help="a file or folder of real articles")
    parser.add_argument("--study", type=Path, help="a built study of real data, for the dashboard's rows")
    parser.add_argument("--scale", type=float, default=1.0, help="below 1, shrinks the inputs for a quick look")
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"no benchmark is named {min(unknown)}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| work | ours | baseline | baseline / ours | target | note |\n| --- | --- | --- | --- | --- | --- |")
    for name in options.names:
        with tempfile.TemporaryDirectory() as scratch:
            inputs = Inputs(Path(scratch), options.articles, options.study, options.scale)
            for row in import_module(f"benchmarks.{name}").run(inputs):
                print(_line(row), flush=True)


def _line(row: Row) -> str:
    def amount(value: float | None) -> str:
        return "" if value is None else f"{value:,.0f} {row.unit}" if value >= 100 else f"{value:.3g} {row.unit}"

    ratio = f"{row.baseline / row.ours:.2f}" if row.baseline and row.ours else ""
    return f"| {row.work} | {amount(row.ours)} | {amount(row.baseline)} | {ratio} | {row.target} | {row.note} |"


if __name__ == "__main__":
    main()
