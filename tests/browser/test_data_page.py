"""From raw files to a map, and back to correct the study, with the browser alone."""

import tomllib

from playwright.sync_api import expect

from darkfigure.app_files import app_root

SAMPLE = app_root() / "data" / "sample"
DOUBTFUL = "Date,Offence,Address,Officer\n01/02/2020,Code 99 **{{7*7}}**,1234 Gazette St Apt 77,Secret\n"


def drop(visitor, kind, *paths):
    zone = visitor.page.locator(f".st-key-drop-{kind}")
    zone.locator("input[type=file]").set_input_files(paths)
    zone.get_by_text(paths[-1].name).wait_for()
    zone.get_by_role("button", name="Remove").first.wait_for()
    visitor.settle()


def build(visitor, button):
    visitor.page.get_by_role("button", name=button).click()
    visitor.page.get_by_text("Quillhaven is built").wait_for()
    visitor.settle()
    expect(visitor.page.get_by_text("Quillhaven is built")).to_be_in_viewport()


def test_a_study_is_made_corrected_and_mapped(new_visitor, dashboard_url, tmp_path):
    visitor, study = new_visitor(dashboard_url), tmp_path / "study"
    page = visitor.page
    (tmp_path / "campus.csv").write_text(DOUBTFUL)
    visitor.open("data")
    for label, text in ("City", "Quillhaven"), ("Save it in", str(study)):
        page.get_by_role("textbox", name=label, exact=True).fill(text)
        page.keyboard.press("Enter")
        visitor.settle()
    drop(visitor, "police", SAMPLE / "police.csv", tmp_path / "campus.csv")
    drop(visitor, "news", SAMPLE / "news.jsonl")

    assert "does not show whether the day or the month comes first" in visitor.text()
    assert page.get_by_role("button", name="Build the study").is_disabled()
    date_order = page.get_by_role("combobox", name="Date order")
    # A list closes when the page scrolls, so let the scrolling end before opening it.
    date_order.evaluate("box => box.scrollIntoView({block: 'center'})")
    visitor.settle()
    date_order.click()
    page.get_by_role("option", name="Day first").click(timeout=15_000)
    page.get_by_text("1 February 2020 to 1 February 2020").wait_for()
    visitor.settle()
    assert "1200 block of Gazette St" in page.content()
    assert "1234 Gazette" not in page.content() and "Secret" not in page.content()

    build(visitor, "Build the study")
    assert "Code 99 **{{7*7}}**" in visitor.text()
    assert tomllib.loads((study / "study.toml").read_text())["police"][1]["layout"] == {"date_order": "dmy"}

    page.get_by_text("Stand-in locations:").click()
    page.get_by_test_id("stCheckbox").filter(has_text="Gazette St").locator("label").click()
    visitor.settle()
    page.get_by_role("button", name="Remove").nth(1).click()
    page.get_by_text("take effect when you rebuild").wait_for()
    visitor.settle()
    build(visitor, "Rebuild the study")
    settings = tomllib.loads((study / "study.toml").read_text())
    assert [entry["file"] for entry in settings["police"]] == ["police.csv"]
    assert settings["stand_ins"] == {"200 block of Gazette St": False}

    page.get_by_role("button", name="See the maps").click()
    visitor.map()
