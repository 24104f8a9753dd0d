"""A filter change until the map is drawn, in Chromium: beside a Marker-a-row app, and with a million records."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.browser import Visitor, find_browser, serving, serving_dashboard
from benchmarks.harness import DARKFIGURE, Inputs, Row, run_command
from benchmarks.seeded_study import build_seeded_study
from darkfigure.filters import Filters
from darkfigure.study import Study
from darkfigure.views.counts import headlines, year_span

PAGES = ("density", "clusters", "overview", "unreported")
CHANGES = 3
VISITORS = 10
TOWN_ROWS, CITY_ROWS = 70_000, 1_000_000


def run(inputs: Inputs) -> list[Row]:
    town = inputs.study or build_seeded_study(inputs.scratch / "town", rows=int(TOWN_ROWS * inputs.scale))
    city = build_seeded_study(inputs.scratch / "city", rows=int(CITY_ROWS * inputs.scale))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        baseline, markers = _marker_app(browser, town, inputs.scratch)
        small, large = (dict(_visit(browser, study, inputs.scratch)) for study in (town, city))

    rows = [
        Row("launch until the first page is drawn", small["launch"]),
        Row(f"{VISITORS} visitors open the overview at once, their browsers included", small["crowd"]),
    ]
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
            maps = visitor.page.locator("iframe").evaluate_all("(maps) => maps.map((map) => map.srcdoc.length)")
            if maps:
                visitor.map()
            yield f"{page}: first opening", time.perf_counter() - start
            yield f"{page}: map size", max(maps, default=0) / 1e6
            yield f"{page}: filter change", statistics.median(visitor.change_filter() for _ in range(CHANGES))
        visitor.page.context.close()
        yield "crowd", _crowd(browser, url, Study.open(study))


def _crowd(browser: Browser, url: str, study: Study) -> float:
    """Each visitor asks for other years, and must be shown their own count."""
    last = year_span(study)[1]
    visitors = {last - number: Visitor(browser, url) for number in range(VISITORS)}
    start = time.perf_counter()
    for first, visitor in visitors.items():
        visitor.page.goto(f"{url}/?years={first}&years={last}", wait_until="commit")
    for first, visitor in visitors.items():
        cases = headlines(study, Filters((first, last)))[0].count
        visitor.page.get_by_test_id("stMetricValue").first.get_by_text(f"{cases:,}", exact=True).wait_for()
    visitor.settle()
    seconds = time.perf_counter() - start
    for visitor in visitors.values():
        visitor.settle()
        visitor.page.context.close()
    return seconds


def _marker_app(browser: Browser, study: Path, scratch: Path) -> tuple[float, int]:
    """The baseline draws the fewest rows that any of our own changes did."""
    opened = Study.open(study)
    last = year_span(opened)[1] - CHANGES
    cases = opened.cases().query(f"mappable and year <= {last + 1}")[["year", "latitude", "longitude"]]
    cases.to_parquet(scratch / "markers.parquet")
    return _time_markers(browser, scratch), int((cases["year"] <= last).sum())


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
