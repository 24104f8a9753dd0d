"""What all pages share, and the Overview and Unreported pages, on the sample."""

import csv
import json
import re

import httpx
import pytest
from PIL import Image
from playwright.sync_api import expect

from darkfigure.pipeline.build import build_study
from darkfigure.pipeline.changes import Changes
from tests import grid_town

expect.set_options(timeout=60_000)

VIEW = (
    "document.querySelector('.map-view').maps.map((map) => [map.getZoom(), map.getCenter().lat, map.getCenter().lng])"
)


def go_to(visitor, page):
    visitor.page.get_by_test_id("stSidebarNav").get_by_text(page).click()
    expect(visitor.page).to_have_title(f"{page} · Darkfigure")
    visitor.settle()


def count(visitor, label):
    metric = visitor.page.get_by_test_id("stMetric").filter(has_text=label)
    return int(metric.get_by_test_id("stMetricValue").inner_text().replace(",", ""))


def downloaded_rows(visitor):
    file = visitor.download(visitor.page.get_by_role("button", name="CSV"))
    return list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))


def test_filters_come_from_the_link_follow_between_pages_and_narrow_the_download(visitor):
    visitor.open("?years=2017&years=2021&type=Robbery&type=Assault")
    assert "2017–2021 · Assault, Robbery" in visitor.text()
    listed = count(visitor, "No record found")
    go_to(visitor, "Unreported")
    assert "years=2017-2021" in visitor.page.url.replace("&years=", "-")
    rows = downloaded_rows(visitor)
    assert len(rows) == listed > 0
    assert {row["type"] for row in rows} <= {"robbery", "assault"}
    assert all("2017" <= row["year"] <= "2021" for row in rows)
    assert rows[-1]["reason"] in visitor.text()


def test_house_numbers_wait_for_the_checkbox_which_only_its_own_visitor_feels(serve, new_visitor, tmp_path):
    def houses(someone):
        return [row for row in downloaded_rows(someone) if re.match(r"\d+ (?!block)", row["address"])]

    visitor = new_visitor(serve(grid_town.build(tmp_path, news=[("2020-06-10", "robbery", "1012 Elder St")]).path))
    visitor.open("unreported")
    visitor.page.get_by_text("Show exact addresses").click()
    visitor.settle()
    assert houses(visitor)
    other = new_visitor(visitor.url)
    other.open(visitor.page.url.removeprefix(f"{visitor.url}/"))
    assert not houses(other)


def test_a_funnel_step_opens_its_rows_and_a_map_downloads(visitor):
    visitor.open()
    assert Image.open(visitor.download(visitor.page.get_by_role("button", name="Map as PNG"))).width > 2000
    layers = json.loads(visitor.download(visitor.page.get_by_role("button", name="Layers as GeoJSON")).read_bytes())
    assert "No record found" in {feature["properties"]["layer"] for feature in layers["features"]}
    listed = count(visitor, "No record found")
    visitor.page.get_by_role("button", name="No record found", exact=True).click()
    expect(visitor.page.get_by_role("dialog")).to_contain_text(f"{listed} incidents")


def test_filters_that_leave_nothing_say_why_and_can_be_cleared(visitor):
    visitor.open("unreported?years=2013&years=2013&type=Assault")
    assert "barely overlap in time" in visitor.text()
    visitor.page.get_by_role("button", name="Clear the filters").click()
    expect(visitor.page.get_by_text("No record was found for")).to_be_visible()
    assert "years" not in visitor.page.url


def test_panels_pan_together_and_keep_their_view_when_a_filter_changes(visitor):
    visitor.open("density")
    frame = visitor.map()
    start = frame.evaluate(VIEW)
    frame.evaluate("document.querySelector('.map-view').maps[1].setView([47.6, -87.21], 15, {animate: false}) && 0")
    moved = frame.evaluate(VIEW)
    assert moved[0] == pytest.approx(moved[1]) != start[0]
    visitor.change_filter()
    assert visitor.map().evaluate(VIEW)[0] == pytest.approx(moved[0], abs=1e-4)


def test_an_incident_leads_to_that_days_records_and_the_sheet_downloads(visitor):
    visitor.open("unreported?type=Robbery")
    sheet = visitor.download(visitor.page.get_by_role("button", name="Sheet for police comment"))
    assert sheet.read_bytes().startswith(b"PK")
    visitor.page.get_by_role("link", name="That day's records").first.click()
    expect(visitor.page).to_have_title("Records · Darkfigure")
    visitor.settle()
    assert "incident=" in visitor.page.url and "type=Robbery" in visitor.page.url


def test_a_study_opened_by_one_visitor_survives_a_reload_and_is_theirs_alone(visitor, new_visitor, tmp_path):
    rows = "".join(f"{day},1999-03-{day:02},Theft,100 BLOCK QUILL ST\n" for day in range(1, 29))
    (tmp_path / "police.csv").write_text(f"id,date,offense,address\n{rows}")
    build_study(tmp_path / "study", Changes(police=[tmp_path / "police.csv"], city="Otherton"))
    visitor.open("data?years=2017&years=2018&type=Robbery")
    visitor.page.get_by_role("radio", name="Open a study").click()
    visitor.page.get_by_label("A study's folder").fill(str(tmp_path / "study"))
    visitor.page.get_by_label("A study's folder").press("Enter")
    expect(visitor.page.get_by_test_id("stSidebar")).to_contain_text("Otherton")
    go_to(visitor, "Overview")
    visitor.open(visitor.page.url.removeprefix(f"{visitor.url}/"))
    assert "Otherton · All years · All types" in visitor.text()
    assert count(visitor, "Police cases") == 28
    other = new_visitor(visitor.url)
    other.open("unreported")
    expect(other.page.get_by_test_id("stSidebar")).to_contain_text("Quillhaven")


def test_tiles_are_asked_for_only_once_switched_on(visitor):
    visitor.open("unreported")
    visitor.map()
    assert visitor.blocked == []
    switch = visitor.page.get_by_text("OpenStreetMap tiles")
    with visitor.page.expect_event("requestfailed") as stopped:  # by the visitor, so nothing leaves the machine
        switch.click()
    assert stopped.value.headers["referer"] == f"{visitor.url}/"  # OpenStreetMap asks for one; it names no page
    switch.click()
    visitor.settle()
    expect(visitor.page.frame_locator("iframe").locator(".leaflet-control-attribution")).to_have_count(0)
    assert {httpx.URL(url).host for url in visitor.blocked} == {"tile.openstreetmap.org"}
    visitor.blocked.clear()


def test_the_server_answers_only_to_local_names(dashboard_url):
    assert httpx.get(dashboard_url, trust_env=False).status_code == 200
    assert httpx.get(dashboard_url, headers={"Host": "elsewhere.invalid"}, trust_env=False).status_code == 400


def test_a_short_link_works_and_a_mistaken_part_of_it_is_explained(visitor):
    visitor.open("?years=2017&type=robbery&area=Atlantis&from=2017-03-01")
    assert "2017 · Robbery · Days from 1 Mar 2017" in visitor.text()
    assert "no area named 'Atlantis'" in visitor.text() and "Atlantis" not in visitor.page.url


def test_settings_survive_a_change_of_page_and_a_reload_and_back_takes_one_step(visitor):
    page = visitor.page
    visitor.open("density?view=By+year&form=Change&earlier=2015-2016&later=2020-2021&bandwidth=450")
    go_to(visitor, "Clusters")
    page.get_by_role("button", name="Settings").click()
    page.get_by_text("HDBSCAN", exact=True).click()
    visitor.settle()
    page.keyboard.press("Escape")
    go_to(visitor, "Density")
    visitor.open(page.url.removeprefix(f"{visitor.url}/"))
    assert "a year in 2015–2016" in visitor.text() and "a year in 2020–2021" in visitor.text()
    expect(page.get_by_text("bandwidth of 450 m")).to_be_attached()
    go_to(visitor, "Clusters")
    expect(page.get_by_text("HDBSCAN finds groups")).to_be_attached()
    page.go_back()
    expect(page).to_have_title("Density · Darkfigure")


def test_no_dot_hides_another_on_its_block_and_a_street_is_drawn(serve, new_visitor, tmp_path):
    news = [(day, "robbery", "1000 block of Elder St") for day in ("2020-06-08", "2020-06-13", "2012-01-01")]
    news.append(("2020-06-11", "arson", "Ivy St"))
    study = grid_town.build(tmp_path, news=news, police=[("2020-06-08 10:00", "Robbery", "1000 block Elder St")])
    visitor = new_visitor(serve(study.path))
    visitor.open()
    frame = visitor.map()
    places = frame.evaluate("""() => {
      const [map] = document.querySelector(".map-view").maps;
      const dots = Object.values(map._layers).filter((layer) => layer instanceof L.CircleMarker);
      return dots.map((dot) => ({ ...map.latLngToContainerPoint(dot.getLatLng()) }));
    }""")
    told = set()
    for place in places:
        frame.locator(".leaflet-container").click(position=place)
        told.add(frame.locator(".leaflet-popup-content div div").first.inner_text())
        frame.evaluate("document.querySelector('.map-view').maps[0].closePopup() && 0")
        expect(frame.locator(".leaflet-popup")).to_have_count(0)
    assert told == {"Record found: 1", "No record found: 1", "Could not be checked: 1"}
    assert "street only" in frame.locator(".legend").inner_text()
