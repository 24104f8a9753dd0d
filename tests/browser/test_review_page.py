import re

import pytest

from benchmarks.browser import serving_dashboard
from darkfigure.study import reviewing
from darkfigure.study.filters import Filters
from tests.reviewing import NEWS, now, of, rebuilt, small_study, write_stories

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
    assert of(study, "n3")[["status", "exact_note"]].tolist() == ["matched", "Same victim"]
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
        page.get_by_text("Correct the coverage of").click()
        page.get_by_test_id("stDataFrame").locator("canvas").first.wait_for()
        visitor.settle()
        correct()
        page.get_by_text("Your changes take effect").wait_for()
        page.get_by_role("button", name="Rebuild the study").click()
        page.get_by_text("Marlow is built").wait_for()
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


def enter(visitor, label, text):
    visitor.page.get_by_label(label, exact=True).fill(text)
    visitor.page.keyboard.press("Enter")
    visitor.settle()


def heading(visitor):
    return visitor.page.locator("h3").first.inner_text()


def test_a_typed_note_outlasts_a_visit_to_records_and_is_saved_by_skip(tab, study):
    visitor = tab("review")
    enter(visitor, "Your name", "Imke")
    visitor.page.get_by_role("textbox", name="Note").press_sequentially("Ring the desk")
    visitor.page.get_by_role("link", name="That day's records").click()
    visitor.page.get_by_text("Everything recorded then").wait_for()
    visitor.page.get_by_test_id("stMain").get_by_role("link", name="Review").click()
    visitor.page.get_by_text("Nearest police records").wait_for()
    visitor.settle()
    assert visitor.page.get_by_role("textbox", name="Note").input_value() == "Ring the desk"
    press(visitor, "Skip", then="Saved the note")
    assert [(one.note, one.reviewer) for one in study.review_store.verdicts()] == [("Ring the desk", "Imke")]
    assert of(study, "n3")["exact_note"] == "Ring the desk" and "Juniper" not in heading(visitor)


def test_a_cards_links_open_their_own_view_and_in_a_new_tab_their_own_study(tab, new_visitor, tmp_path):
    other = small_study(tmp_path, [("2020-06-10", "robbery", "1500 block of Hazel St")])
    visitor = tab("data")
    page, main = visitor.page, visitor.page.get_by_test_id("stMain")
    page.get_by_text("Open a study").click()
    page.get_by_text("The sample town").wait_for()
    visitor.settle()
    page.get_by_label("A study's folder").fill(str(other.path))
    page.keyboard.press("Enter")
    main.get_by_text("Saved in").wait_for()

    def visit(name, then):
        page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
        main.get_by_text(then).first.wait_for()
        visitor.settle()

    for name, view, label, shown in [
        ("Review", "Rejected", "Review$", "Nearest police records"),
        ("Records", "Addresses", "That day's records", "Everything recorded then"),
    ]:
        visit(name, view)
        main.get_by_text(view, exact=True).click()
        visitor.settle()
        visit("Unreported", "Nearest record:")
        link = main.get_by_role("link", name=re.compile(label))
        second = new_visitor(visitor.url)
        second.open(link.evaluate("link => link.href").removeprefix(f"{visitor.url}/"))
        link.click()
        for one in visitor, second:
            one.page.get_by_text(shown).wait_for(timeout=30_000)
            assert "1500 block of Hazel St" in one.text()


def test_a_record_is_shown_before_it_is_linked_and_taking_it_is_said(tab, study):
    visitor = tab("review")
    enter(visitor, "Search", "1021 elder street")
    assert "1021 Elder St" in heading(visitor) and "1 of 1 found" in visitor.text()
    visitor.page.get_by_text("Look up another record").click()
    enter(visitor, "Its id, from the Records page", "r00001")
    found = visitor.page.get_by_test_id("stExpander").filter(has_text="Look up another record")
    found.get_by_text("Linked to 300 block of Alder St").wait_for()
    visitor.settle()
    found.get_by_text("All its columns").click()
    found.get_by_text("Date Occurred:").wait_for()
    assert study.review_store.verdicts() == []
    found.get_by_role("button", name="Take it").click()
    visitor.page.get_by_text("300 block of Alder St, 2020-06-10 lost its record").wait_for()
    visitor.open(f"review?incident={of(study, 'n2')['id']}")
    assert "Take record 1 from the other incident" in visitor.text() and "is linked to 1021 Elder St" in visitor.text()


def test_a_correction_keeps_its_place_asks_about_a_strange_street_and_can_empty_the_town(tab, study):
    queue = reviewing.review_queue(study, Filters())["id"].tolist()
    incident = of(study, "n5")["id"]
    visitor = tab(f"review?incident={incident}")
    visitor.page.get_by_role("button", name="Correct").click()
    visitor.page.get_by_role("textbox", name="Address").fill("900 Eldre St")
    visitor.page.get_by_role("textbox", name="Town").fill("")
    visitor.page.get_by_role("button", name="Save and look again").click()
    visitor.page.get_by_text("Did you mean Elder St").wait_for()
    visitor.page.get_by_text("The street is right as I have typed it").click()
    press(visitor, "Save and look again", then="Corrected to: 900 Eldre St, no town")
    assert f"{queue.index(incident) + 1} of {len(queue)} in the queue" in visitor.text()


def test_a_missed_incident_is_added_by_selecting_its_place_and_undone(serve, new_visitor, tmp_path):
    text = "A wallet was stolen 🙁 Wednesday <b>afternoon</b>, and the call came from 1944 ivy, police said."
    study = rebuilt(small_study(tmp_path), news=[write_stories(tmp_path, [{"id": "m", "text": text}])])
    visitor = new_visitor(serve(study.path))
    visitor.open("review?review=Set+aside")
    enter(visitor, "Find any story", "m")
    visitor.page.get_by_text("Read it, and mark the place").click()
    story = visitor.page.locator("p.story")
    assert story.get_by_text("<b>afternoon</b>").inner_text() == text
    story.evaluate(
        """(story) => {
          const node = story.lastChild, at = node.data.indexOf("944 iv");
          getSelection().setBaseAndExtent(node, at, node, at + 6);
          story.dispatchEvent(new MouseEvent("mouseup"));
        }"""
    )
    assert story.locator("mark").inner_text() == "1944 ivy"
    press(visitor, "Add the incident", then="1944 Ivy is added: record found")
    assert of(study, "m")["records"] == ["R00003"]
    visitor.page.get_by_role("link", name="Review the incident that you added").click()
    visitor.page.get_by_text("Marked “1944 ivy”").wait_for()
    press(visitor, "Undo this", then="Juniper")
    assert len(now(study).incidents()) == len(NEWS)


def test_two_reviewers_judge_a_sample_blind_and_then_see_how_they_agree(serve, new_visitor, tmp_path):
    url = serve(small_study(tmp_path, NEWS[:2]).path)
    first, second = new_visitor(url), new_visitor(url)
    first.open("review?review=Check+a+sample")
    press(first, "Draw these 2", then="give your name")
    second.open("review?review=Check+a+sample")
    for visitor, name in (first, "Imke"), (second, "Tobias"):
        enter(visitor, "Your name", name)
        for count in 1, 2:
            visitor.page.get_by_text("Choose its record").wait_for()
            assert not re.search("[Ll]inked|[Rr]ecord found|agrees|precision|confirmed", visitor.text())
            visitor.page.wait_for_timeout(500)  # or it is taken for a double click
            answer = "It has no record" if "Elder" in heading(visitor) else "This is its record"
            press(visitor, answer, then=f"{name} has judged {count}")
    assert "Imke and Tobias agreed on 2 of the 2" in second.text() and "100% (100 to 100)" in second.text()


def test_the_data_page_mends_a_town_and_a_place_in_one_step_each(serve, new_visitor, tmp_path):
    study = small_study(tmp_path, [*NEWS, ("2020-06-14", "burglary", "Tern Library")])
    visitor = new_visitor(serve(study.path), height=1400)
    visitor.open("unreported")
    visitor.page.get_by_text("Left off the list").click()
    visitor.page.get_by_role("link", name="Mend them in bulk").click()
    visitor.page.get_by_text("1 was put in Farwick").wait_for()
    press(visitor, "It is part of the city", then="3 before, 2 now")
    assert now(study).settings.local_names == ("Farwick",)
    visitor.page.get_by_text("Put them on the map").click()
    grid = visitor.page.get_by_test_id("stDataFrame").first
    grid.locator("canvas").first.wait_for()
    visitor.settle()
    grid.dblclick(position={"x": grid.bounding_box()["width"] - 60, "y": 52})
    visitor.page.locator(".gdg-input").fill("1944 Ivy St")
    visitor.page.keyboard.press("Enter")
    visitor.page.wait_for_timeout(500)
    press(visitor, "Place them and rebuild", then="2 before, 1 now")
    assert of(study, "n6")["status"] == "unreported"
    visitor.page.get_by_role("link", name="Review them").click()
    visitor.page.get_by_text("1 of 1 in the queue").wait_for()
    assert "Birch" in heading(visitor)
