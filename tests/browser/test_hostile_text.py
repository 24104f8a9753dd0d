"""Markup in users' files stays text in pages, popups and the report."""

import csv
import json
import re

import pytest
from playwright.sync_api import expect

from darkfigure.app_files import app_root
from darkfigure.pipeline.build import build_study
from darkfigure.pipeline.changes import Changes

HOSTILE = "</script><img src=x onerror=top.ran=1> **b** `c` {{7*7}} $x$ ![i](//127.0.0.1/i) :red[r] :smile: a@b.org"
STREET = "Script Img Src X Onerror"  # the address parser keeps only words
SAMPLE = app_root() / "data" / "sample"


@pytest.fixture(scope="module")
def hostile_study(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    articles = map(json.loads, (SAMPLE / "news.jsonl").read_text("utf-8").splitlines())
    lines = (json.dumps(article | {"title": HOSTILE, "source": HOSTILE}) for article in articles)
    (folder / "news.jsonl").write_text("\n".join(lines))
    with (SAMPLE / "police.csv").open() as source, (folder / "police.csv").open("w", newline="") as target:
        heading, *rows = csv.reader(source)
        hostile_rows = (
            [*row[:2], f"{row[2]} {HOSTILE}", row[3].replace("BROADSHEET AVE", HOSTILE), *row[4:]] for row in rows
        )
        csv.writer(target).writerows([heading, *hostile_rows])
    for name in ("areas.geojson", "streets.geojson"):
        layer = json.loads((SAMPLE / name).read_text("utf-8"))
        layer["features"][0]["properties"]["name"] = HOSTILE
        (folder / name).write_text(json.dumps(layer))
    files = {kind: [next(folder.glob(f"{kind}.*"))] for kind in ("police", "news", "streets")}
    build_study(folder / "study", Changes(**files, areas=folder / "areas.geojson", city=f"Quillhaven, {HOSTILE}"))
    return folder / "study"


def shows_as_text(place, root, text=HOSTILE):
    assert text in root.inner_text().replace("\u2060", "")
    assert root.locator("img[src=x], img[src$='/i'], code, .katex, a[href^=mailto]").count() == 0
    assert place.evaluate("top.ran") is None


def open_popup(frame, position=0):
    frame.evaluate(
        """(position) => {
          const layers = [];
          document.querySelector(".map-view").maps[0].eachLayer((layer) => layer.getPopup() && layers.push(layer));
          layers.at(position).openPopup();
        }""",
        position,
    )
    return frame.locator(".leaflet-popup-content")


def test_markup_stays_text(hostile_study, serve, new_visitor):
    visitor = new_visitor(serve(hostile_study))
    page = visitor.page
    for path in ("context", "unreported", ""):
        visitor.open(path)
        shows_as_text(page, page.get_by_test_id("stSidebar"))
        if path != "context":
            shows_as_text(page, page.get_by_test_id("stMain"))
        frame = visitor.map()
        shows_as_text(frame, open_popup(frame))

    visitor.open("review")
    shows_as_text(page, page.get_by_test_id("stMain"))
    shows_as_text(visitor.map(), open_popup(visitor.map(), -1))
    expect(visitor.map().locator(".dot-label").first).to_contain_text(re.compile(r"^\d"))
    visitor.open("records")
    expect(page.locator("[role=gridcell]").filter(has_text=HOSTILE).first).to_be_attached()
    visitor.open("density")
    shows_as_text(page, page.get_by_test_id("stMain"), STREET)
    visitor.open("clusters?view=Hot+spots")
    popups = [open_popup(visitor.map(), position).last.inner_text() for position in range(4)]
    assert any(STREET in text for text in popups)
    visitor.open("clusters")
    shows_as_text(visitor.map(), open_popup(visitor.map()), "News 1")

    visitor.open("")
    report = hostile_study.with_name("report.html")
    report.write_bytes(visitor.download(page.get_by_role("button", name="Report")).read_bytes())
    page.goto(report.as_uri())
    expect(page.locator(".map-view:not([data-drawn])")).to_have_count(0, timeout=120_000)
    assert page.locator(".map-view").count() > 5
    shows_as_text(page, page.locator("body"))
