"""A filter change until the map is drawn, in Chromium: beside a Marker-a-row app, and with a million records."""

import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.browser import Visitor, find_browser, serving, serving_dashboard
from benchmarks.harness import DARKFIGURE, Inputs, Row, run_command
from benchmarks.seeded_study import build_seeded_study
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.views.overview import headlines, year_span

PAGES = ("density", "clusters", "overview", "unreported")
MAPS_OF_RECORDS = PAGES[:2]  # the others map the news, which a change of years may leave as it was
CHANGES = 3
VISITORS = 10
TOWN_ROWS, CITY_ROWS = 70_000, 1_000_000


def run(inputs: Inputs) -> list[Row]:
    town = inputs.study or build_seeded_study(inputs.scratch / "town", rows=int(TOWN_ROWS * inputs.scale))
    city = build_seeded_study(inputs.scratch / "city", rows=int(CITY_ROWS * inputs.scale))
    home = inputs.scratch / "home"
    with sync_playwright() as playwright, ExitStack() as servers:
        browser = playwright.chromium.launch(executable_path=find_browser())
        baseline, markers = _marker_app(browser, town, inputs.scratch)
        start = time.perf_counter()
        small = Visitor(browser, servers.enter_context(serving_dashboard(town, home=home)))
        _open(small, "overview")
        rows = [Row("launch until the first page is drawn", time.perf_counter() - start)]
        large = Visitor(browser, servers.enter_context(serving_dashboard(city, home=home)))
        _open(large, "overview")
        for page in PAGES:
            rows += _page_rows(page, small, large, baseline=baseline, markers=markers)
        crowd = _crowd(browser, small.url, BuiltStudy.open(town))
        rows.append(Row(f"{VISITORS} visitors open a page at once, their browsers on the same cores", crowd))
    output = ("--output", inputs.scratch / "report.html")
    ours, million = (run_command(*DARKFIGURE, "report", study, *output).seconds for study in (town, city))
    return [*rows, Row("report", ours, note=f"{million:.1f} s with a million records")]


def _page_rows(page: str, small: Visitor, large: Visitor, *, baseline: float, markers: int) -> Iterator[Row]:
    opening, large_opening = _open(small, page), _open(large, page)
    yield Row(f"{page}: opening by a link", opening, note=f"{large_opening:.1f} s with a million records")
    sizes = large.page.locator("iframe").evaluate_all("(maps) => maps.map((map) => map.srcdoc.length)")
    yield Row(f"{page}: map size, a million records", max(sizes, default=0) / 1e6, target="at most 2", unit="MB")
    # In turns, so that both meet the same load. Each change is to years that no cache holds.
    turns = [(small.change_filter(), large.change_filter()) for _ in range(CHANGES)]
    ours, million = map(statistics.median, zip(*turns, strict=True))
    change = f"{page}: filter change"
    if page in MAPS_OF_RECORDS:
        yield Row(f"{change}, against a Marker a row", ours, baseline, "20x", note=f"{markers:,} markers")
        yield Row(f"{change}, a million records against the above", million, ours, "at most twice")
    else:
        yield Row(change, ours, note=f"{million:.1f} s with a million records")


def _open(visitor: Visitor, page: str) -> float:
    start = time.perf_counter()
    visitor.open("" if page == "overview" else page)
    if visitor.page.locator("iframe").count():
        visitor.map()
    return time.perf_counter() - start


def _crowd(browser: Browser, url: str, study: BuiltStudy) -> float:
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
    opened = BuiltStudy.open(study)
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
