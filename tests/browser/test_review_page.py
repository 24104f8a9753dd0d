import pytest

from benchmarks.browser import serving_dashboard
from darkfigure.study import reviewing
from tests.reviewing import now, of, rebuilt, small_study, write_stories

STORY = {
    "id": "a",
    "title": "**Held up** <script>alert(1)</script> {{7*7}}",
    "text": "A man was robbed <b>at gunpoint</b> Sunday at 947 Elder Street, Apt. 93K, police said. He was unhurt.",
    "published": "2020-06-15",
}


@pytest.fixture(scope="module")
def served(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    study = rebuilt(small_study(folder), news=[write_stories(folder, [STORY])])
    with serving_dashboard(study.path, home=folder / "home") as url:
        yield study, url


@pytest.fixture
def study(served):
    yield now(served[0])
    for verdict in served[0].review_store.verdicts():
        reviewing.undo(served[0], verdict.id)


@pytest.fixture
def tab(served, study, new_visitor):
    def opened(path):
        visitor = new_visitor(served[1])
        visitor.open(path)
        return visitor

    return opened


def press(visitor, label, *, then):
    visitor.page.get_by_role("button", name=label).first.click()
    visitor.page.get_by_test_id("stMain").get_by_text(then).first.wait_for()
    visitor.settle()


def test_a_verdict_with_a_note_moves_on_and_can_be_undone(tab, study):
    visitor = tab("review")
    assert "1800 block of Juniper St" in visitor.text()
    visitor.map()
    visitor.page.get_by_role("textbox", name="Note").fill("Same victim")
    press(visitor, "Confirm record 1", then="Confirm: no record found")
    assert of(study, "n3")[["status", "note"]].tolist() == ["matched", "Same victim"]
    press(visitor, "Undo", then="Confirm record 1")
    assert of(study, "n3")["status"] == "possible" and "1800 block of Juniper St" in visitor.text()


def test_two_tabs_lose_no_verdict_and_each_click_stays_on_its_incident(tab, study):
    first, second = tab("review"), tab("review")
    press(first, "Confirm record 1", then="Saved.")
    second.page.get_by_role("textbox", name="Note").fill("Another night")
    press(second, "None of these records", then="Saved.")
    incident = of(study, "n3")
    assert [one.action for one in reviewing.history(now(study), incident.name)] == ["link", "no_record"]
    assert len(study.review_store.verdicts()) == 2
    assert "Someone else has reviewed it too" in second.text()


def test_a_double_click_gives_one_verdict(tab, study):
    visitor = tab("review")
    visitor.page.get_by_role("button", name="Not an incident").first.dblclick(delay=120)
    visitor.page.get_by_text("is rejected").wait_for()
    visitor.settle()
    assert len(now(study).reviewed.rejected) == 1
    visitor.page.get_by_text("Rejected", exact=True).click()
    press(visitor, "Restore", then="No incident has been rejected")
    assert of(study, "n3")["status"] == "possible"


def test_the_story_is_highlighted_as_text_without_its_unit_and_can_be_corrected(tab, study):
    visitor = tab(f"review?incident={of(study, 'a')['id']}")
    assert visitor.page.locator("mark").inner_text() == "947 Elder Street"
    assert "<b>at gunpoint</b>" in visitor.text() and STORY["title"] in visitor.text()
    assert "93K" not in visitor.page.content()
    visitor.page.get_by_role("button", name="Correct").click()
    visitor.page.get_by_role("textbox", name="Address").fill("1100 block of Fir St")
    press(visitor, "Save and look again", then="Corrected to")
    assert of(study, "a")["address"] == "1100 block of Fir St"


def test_one_click_opens_that_days_records(tab, study):
    visitor = tab(f"review?incident={of(study, 'n1')['id']}&type=robbery")
    visitor.page.get_by_role("link", name="That day's records").click()
    visitor.page.get_by_text("Records: 2, nearest first").wait_for()
    assert "1021" not in visitor.text()


def test_the_comment_sheet_goes_out_and_comes_back(tab, study):
    visitor = tab("review?review=Replies+and+labels")
    sheet = visitor.download(visitor.page.get_by_role("button", name="CSV")).read_bytes()
    filled = {"name": "back.csv", "mimeType": "text/csv", "buffer": sheet.replace(b',""\n', b',"Not known to us"\n')}
    visitor.page.locator("input[type=file]").set_input_files(filled)
    visitor.page.get_by_text("Replies added to the notes").wait_for()
    assert of(study, "n1")["note"] == "Police reply: Not known to us"


def test_addresses_and_coverage_are_shown_and_a_stand_in_can_be_marked(serve, new_visitor, tmp_path):
    study = small_study(tmp_path)
    visitor = new_visitor(serve(study.path))
    visitor.open("records?records=Addresses")
    assert "The match rate is 80%" in visitor.text()
    visitor.open("records?records=Coverage")
    visitor.map()
    visitor.page.get_by_text("Stand-in locations").click()
    visitor.page.get_by_label("Mark another block").fill("300 Alder St")
    visitor.page.keyboard.press("Enter")
    visitor.page.get_by_text("Your changes take effect").wait_for()
    press(visitor, "Rebuild the study", then="is kept off the maps. ")
    visitor.page.get_by_text("Stand-in locations: 1 found").wait_for()
    assert now(study).settings.stand_ins == {"300 block of Alder St": True}


def test_a_corrected_period_and_types_change_what_is_listed(serve, new_visitor, tmp_path):
    study = small_study(tmp_path)
    visitor = new_visitor(serve(study.path), height=2000)
    page = visitor.page

    def rebuild_after(correct):
        visitor.open("records?records=Coverage")
        visitor.map()
        page.get_by_text("Coverage: the area").click()
        # Its two tables push the controls down as they load.
        page.get_by_test_id("stDataFrame").nth(1).locator("canvas").first.wait_for()
        visitor.settle()
        correct()
        page.get_by_text("Your changes take effect").wait_for()
        page.get_by_role("button", name="Rebuild the study").click()
        page.get_by_text("Your changes take effect").wait_for(state="detached")
        visitor.settle()
        return [of(study, story)["status"] for story in ("n1", "n4")]

    def start_in_2010():
        page.get_by_role("spinbutton", name="year, First day").press_sequentially("2010")
        page.get_by_role("heading", name="Matches by chance").click()

    assert rebuild_after(page.get_by_role("button", name="Remove Robbery").click) == ["not_covered"] * 2
    assert rebuild_after(start_in_2010) == ["not_covered"] * 2
    assert now(study).coverage()[0].spans[0][0].year == 2010
    assert rebuild_after(page.get_by_role("button", name="Infer it all again").click) == ["unreported", "not_covered"]
    assert rebuild_after(start_in_2010) == ["unreported"] * 2
