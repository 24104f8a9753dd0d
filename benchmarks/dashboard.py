"""A filter change until the map is drawn, in Chromium: beside a Marker-a-row app, and with a million records."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.browser import Visitor, find_browser, serving, serving_dashboard
from benchmarks.grid_city import build_grid_city
from benchmarks.harness import DARKFIGURE, Inputs, Row, run_command
from darkfigure.study import Study

PAGES = ("density", "clusters", "overview", "unreported")
CHANGES = 5
TOWN_ROWS, CITY_ROWS = 70_000, 1_000_000


def run(inputs: Inputs) -> list[Row]:
    town = inputs.study or build_grid_city(inputs.scratch / "town", rows=int(TOWN_ROWS * inputs.scale), streets=32)
    city = build_grid_city(inputs.scratch / "city", rows=int(CITY_ROWS * inputs.scale), streets=125)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        baseline, markers = _marker_app(browser, town, inputs.scratch)
        small, large = (dict(_visit(browser, study, inputs.scratch)) for study in (town, city))

    rows = [Row("launch until the first page is drawn", small["launch"])]
    for page in PAGES:
        change, size, opening = (f"{page}: {what}" for what in ("filter change", "map size", "first opening"))
        rows += [
            Row(f"{change}, against a Marker a row", small[change], baseline, "20x", note=f"{markers:,} markers"),
            Row(f"{change}, a million records against the above", large[change], small[change], "at most twice"),
            Row(f"{size}, a million records", large[size], target="at most 2", unit="MB"),
            Row(opening, small[opening], note=f"{large[opening]:.1f} s with a million records"),
        ]
    report = (
        run_command(*DARKFIGURE, "report", one, "--output", inputs.scratch / "report.html") for one in (town, city)
    )
    small_report, large_report = report
    return [*rows, Row("report", small_report.seconds, note=f"{large_report.seconds:.1f} s with a million records")]


def _visit(browser: Browser, study: Path, scratch: Path) -> Iterator[tuple[str, float]]:
    """Every change is to years that no page has seen, so no cache answers it."""
    start = time.perf_counter()
    with serving_dashboard(study, home=scratch / "home") as url:
        visitor = Visitor(browser, url)
        visitor.open()
        visitor.map()
        yield "launch", time.perf_counter() - start
        for page in PAGES:
            start = time.perf_counter()
            visitor.open("" if page == "overview" else page)
            has_map = visitor.page.locator("iframe").count() > 0
            yield f"{page}: first opening", time.perf_counter() - start
            times = [visitor.change_filter() for _ in range(CHANGES)] if has_map else [float("nan")]
            yield f"{page}: filter change", statistics.median(times)
            size = len(visitor.page.locator("iframe").first.get_attribute("srcdoc") or "") if has_map else 0
            yield f"{page}: map size", size / 1e6
        visitor.page.context.close()


def _marker_app(browser: Browser, study: Path, scratch: Path) -> tuple[float, int]:
    cases = Study.open(study).cases().query("mappable").dropna(subset="year")[["year", "latitude", "longitude"]]
    cases.to_parquet(scratch / "markers.parquet")
    return _time_markers(browser, scratch), int((cases["year"] > cases["year"].min()).sum())


def _time_markers(browser: Browser, scratch: Path) -> float:
    app = Path(__file__).with_name("marker_app.py")
    private = ("--server.address=127.0.0.1", "--browser.gatherUsageStats=false")
    command = ("streamlit", "run", *private, app, scratch / "markers.parquet")
    with serving(*command, port_option="--server.port", home=scratch / "home") as url:
        visitor = Visitor(browser, url)
        visitor.page.set_default_timeout(0)
        visitor.open()
        seconds = visitor.change_filter(drawn="body[data-drawn]")
        visitor.page.context.close()
    return seconds
