"""How it was filed, on the sample."""

from playwright.sync_api import expect


def tick_first_row(visitor, table):
    grid = visitor.page.get_by_test_id("stDataFrame").nth(table)
    spot = {"x": 16, "y": 53}
    grid.hover(position=spot)
    grid.click(position=spot, delay=100)
    visitor.settle()


def test_a_line_opens_to_its_incidents_and_an_incident_to_its_story(visitor):
    visitor.open("unreported")
    visitor.page.get_by_role("link", name="See how the police filed").click()
    expect(visitor.page.get_by_text("Tick a line")).to_be_visible(timeout=60_000)
    visitor.settle()
    counts = visitor.download(visitor.page.get_by_role("button", name="CSV").first).read_text("utf-8-sig")
    assert counts.replace('"', "").startswith("type,subtype,offence,recorded_type,filed,incidents")
    tick_first_row(visitor, 0)
    expect(visitor.page.get_by_text("Incidents on the ticked lines")).to_be_visible(timeout=30_000)
    tick_first_row(visitor, 1)
    visitor.page.get_by_role("link", name="Read the story beside its record").click()
    visitor.page.wait_for_url("**/review?*incident=*")
    visitor.settle()
