"""The Density, Clusters and Context pages, on the sample."""

import csv
import re

from playwright.sync_api import expect


def pick(visitor, option):
    visitor.page.get_by_role("radio", name=option, exact=True).click()
    visitor.settle()


def test_density_draws_the_pair_and_takes_a_bandwidth(visitor):
    visitor.open("density")
    assert visitor.map().locator(".leaflet-surface-pane img").count() == 2
    assert "% per km²" in visitor.map().locator(".legend").inner_text()
    visitor.page.get_by_role("button", name="Settings").click()
    bandwidth = visitor.page.get_by_role("spinbutton", name="Bandwidth, in metres")
    bandwidth.fill("450")
    bandwidth.press("Enter")
    expect(visitor.page.get_by_text("bandwidth of 450 m")).to_be_attached(timeout=30_000)


def test_the_years_play(visitor):
    visitor.open("density?view=By+year&form=Play")
    frame = visitor.map()
    assert frame.locator(".panel-title").all_inner_texts() == ["News incidents", "Police records"]
    expect(frame.locator("output")).to_contain_text("2015")
    frame.get_by_role("button", name="Play").click()
    expect(frame.locator("output")).not_to_contain_text("2015")


def test_too_few_points_offer_to_pool_the_years(visitor):
    visitor.open("density?view=By+time&source=News&years=2016")
    assert "needs at least" in visitor.text()
    visitor.page.get_by_role("button", name="Pool all years").click()
    assert visitor.map().locator(".panel-title").count() == 4


def test_a_cluster_opens_from_the_map_the_table_and_a_link(visitor):
    page = visitor.page
    visitor.open("clusters")
    label = visitor.map().get_by_text(re.compile(r"^News 1 \("))
    count = int(re.search(r"\((\d+)\)", label.inner_text())[1])
    label.click()
    visitor.map().get_by_role("button", name="List its incidents").click()
    expect(page.get_by_role("dialog")).to_contain_text(f"holds {count} news incidents", timeout=30_000)
    file = visitor.download(page.get_by_role("dialog").get_by_role("button", name="CSV").first)
    assert len(list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))) == count
    visitor.open(page.url.removeprefix(f"{visitor.url}/"))
    expect(page.get_by_role("dialog")).to_contain_text("News 1")
    page.keyboard.press("Escape")
    visitor.settle()
    assert "cluster=" not in page.url
    page.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 88})
    expect(page.get_by_role("dialog")).to_contain_text("Cluster: News 2", timeout=30_000)


def test_markers_open_on_zoom_and_say_what_is_there(visitor):
    visitor.open("clusters")
    panel = visitor.map().locator(".leaflet-container").last
    panel.get_by_text(re.compile(r"^Police 1 \(")).click()
    panel.get_by_role("button", name="Zoom in").last.click()
    visitor.page.wait_for_timeout(1000)
    for _ in range(6):
        panel.locator(".dot").first.dispatch_event("click")
        visitor.page.wait_for_timeout(600)
        if panel.locator(".leaflet-popup").count():
            break
    expect(panel.locator(".leaflet-popup")).to_contain_text("Police records in clusters:")
    pick(visitor, "Hot spots")
    expect(visitor.page.get_by_text("Hot spots and their edges cover")).to_be_visible(timeout=30_000)
    assert "Fading" in visitor.map().locator(".legend").inner_text()


def test_context_shows_areas_and_factors(visitor):
    visitor.open("context")
    assert "made the news" in visitor.map().locator(".legend").inner_text()
    pick(visitor, "Places")
    expect(visitor.page.get_by_text("A link is not a cause")).to_be_visible(timeout=60_000)
    expect(visitor.page.get_by_test_id("stVegaLiteChart")).to_be_visible()
