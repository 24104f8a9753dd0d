"""Time each piece of work beside its baseline: `python -m benchmarks [NAME]... [--articles FOLDER]`."""

import argparse
import os
import platform
from multiprocessing import get_context
from pathlib import Path

from benchmarks.harness import print_rows

NAMES = ("extract", "workers", "density", "dashboard", "build", "scaling", "big_city", "waits")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", default=NAMES, metavar="NAME", help=", ".join(NAMES))
    parser.add_argument("--articles", type=Path, help="a file or folder of real articles")
    parser.add_argument("--study", type=Path, help="a built study of real data, for the dashboard's rows")
    parser.add_argument("--scale", type=float, default=1.0, help="below 1, shrinks the inputs for a quick look")
    parser.add_argument("--city-maker", metavar="COMMAND", help="writes a city, given FOLDER RECORDS STORIES")
    parser.add_argument("--peer", metavar="COMMAND", help="another linker, given POLICE.csv INCIDENTS.csv")
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"no benchmark is named {min(unknown)}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print(
        "| work | ours | baseline | baseline / ours | target | note |\n| --- | --- | --- | --- | --- | --- |",
        flush=True,
    )
    for name in options.names:
        # A process each, because the peak memory of a command starts from that of its parent.
        process = get_context("spawn").Process(target=print_rows, args=(name, options))
        process.start()
        process.join()
        if process.exitcode:
            raise SystemExit(f"The benchmark {name} failed.")


if __name__ == "__main__":
    main()
