"""Ten times the police rows and the articles: the time and memory of the build, every page, exports and the report."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.browser import Visitor, find_browser, serving_dashboard
from benchmarks.harness import DARKFIGURE, Inputs, Row, run_command
from benchmarks.stories import sample_options, stories, write_stories

PAGES = ("", "density", "clusters", "context", "unreported", "review", "records", "data", "models")
EXPORTS = (
    ("police", "csv"),
    ("incidents", "xlsx"),
    ("unreported", "geojson"),
    ("articles", "csv"),
    ("addresses", "csv"),
)
ROWS, ARTICLES = 1_000_000, 50_000


def run(inputs: Inputs) -> Iterator[Row]:
    def with_rows(folder: Path, rows: int) -> list[object]:
        # In its own process: on Linux a child's peak memory starts from its parent's.
        run_command(sys.executable, "-m", "benchmarks.seeded_study", folder, rows)
        return ["--police", folder / "police.csv", "--news", folder / "news.csv"]

    def with_articles(folder: Path, count: int) -> list[object]:
        return ["--news", write_stories(stories(inputs), count, folder / "news.jsonl"), *sample_options()]

    for unit, most, files in ("rows", ROWS, with_rows), ("articles", ARTICLES, with_articles):
        sizes, measures = (int(most * inputs.scale) // 10, int(most * inputs.scale)), []
        for size in sizes:
            folder = inputs.scratch / f"{size}-{unit}"
            folder.mkdir()
            measures.append(dict(_measure(folder, files(folder, size))))
        for work, (seconds, megabytes) in measures[1].items():
            small_seconds, small_megabytes = measures[0][work]
            note = f"{megabytes:,.0f} MB against {small_megabytes:,.0f}"
            yield Row(f"{work}: {sizes[1]:,} {unit} against a tenth", seconds, small_seconds, "at most 11x", note=note)


def _measure(folder: Path, files: list[object]) -> Iterator[tuple[str, tuple[float, float]]]:
    study = folder / "study"
    commands = {"build": ["build", study, *files], "report": ["report", study, "--output", folder / "report.html"]}
    commands |= {f"export {table}, {form}": ["export", study, table, "--format", form] for table, form in EXPORTS}
    for work, words in commands.items():
        usage = run_command(*DARKFIGURE, *words)
        yield work, (usage.seconds, usage.peak_megabytes)
    with serving_dashboard(study, home=folder / "home") as url, sync_playwright() as playwright:
        server = next(child for child in psutil.Process().children() if "dashboard" in child.cmdline())
        visitor = Visitor(playwright.chromium.launch(executable_path=find_browser()), url)
        for page in PAGES:
            start = time.perf_counter()
            visitor.open(page)
            yield f"page {page or 'overview'}", (time.perf_counter() - start, server.memory_info().rss / 2**20)
