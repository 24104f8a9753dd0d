"""The short waits, on the sample: commands from start to end, a verdict, and each download."""

import time
from collections.abc import Iterator

from playwright.sync_api import sync_playwright

from benchmarks.browser import Visitor, find_browser, serving_dashboard
from benchmarks.harness import DARKFIGURE, Inputs, Row, run_command
from benchmarks.stories import SAMPLE, sample_options

DOWNLOADS = {"unreported": ("CSV", "XLSX", "GeoJSON", "Sheet for police comment", "Map as PNG"), "": ("Report",)}


def run(inputs: Inputs) -> Iterator[Row]:
    study = inputs.scratch / "sample"
    commands = {
        "--help": ["--help"],
        "extract, the sample's articles": ["extract", SAMPLE / "news.jsonl"],
        "build, the sample": ["build", study, "--news", SAMPLE / "news.jsonl", *sample_options()],
        "build again, nothing changed": ["build", study],
        "export unreported": ["export", study, "unreported"],
    }
    for work, words in commands.items():
        yield Row(work, run_command(*DARKFIGURE, *words).seconds)
    with serving_dashboard(study, home=inputs.scratch / "home") as url, sync_playwright() as playwright:
        visitor = Visitor(playwright.chromium.launch(executable_path=find_browser()), url)
        for page, labels in DOWNLOADS.items():
            visitor.open(page)
            for label in labels:
                start = time.perf_counter()
                visitor.download(visitor.page.get_by_role("button", name=label).first)
                yield Row(f"download: {label}", time.perf_counter() - start)
        visitor.open("review")
        start = time.perf_counter()
        visitor.page.get_by_role("button", name="Confirm").first.click()
        visitor.page.get_by_text("Saved.").first.wait_for()
        yield Row("a verdict, until it is confirmed on the page", time.perf_counter() - start)
