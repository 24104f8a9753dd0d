"""The pages that edit a study, inside the dashboard's frame."""

import datetime as dt
import shutil
from threading import Event

import pytest
from streamlit.testing.v1 import AppTest

from darkfigure.app_files import STUDY_VARIABLE
from darkfigure.pipeline import build as pipeline
from darkfigure.study import reviewing
from darkfigure.study.built import BuiltStudy
from darkfigure.ui.data.draft import Draft, has_changes
from darkfigure.ui.data.jobs import JOBS
from tests import grid_town
from tests.reviewing import DAY, of, rebuilt, small_study, write_stories

DOUBTFUL_NEWS = b"date,type,address\n01/02/2020,robbery,200 Alder St\n"


@pytest.fixture(scope="module")
def built_study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    campus = grid_town.write_police(folder, [("2016-03-04 10:00", "Theft", "100 block Fir St")], "campus.csv")
    return rebuilt(small_study(folder), police=[campus]).path


@pytest.fixture
def study(built_study, tmp_path, monkeypatch):
    monkeypatch.setenv(STUDY_VARIABLE, str(shutil.copytree(built_study, tmp_path / "study")))
    return tmp_path / "study"


def frame(name):
    import runpy
    from unittest.mock import patch

    from darkfigure.app_files import app_root
    from darkfigure.ui.data.progress import show_jobs
    from darkfigure.ui.link import follow_link
    from darkfigure.ui.messages import showing_errors

    follow_link(name.title())
    show_jobs(name.title())
    with showing_errors(), patch("streamlit.page_link"):  # links need the menu
        runpy.run_path(str(app_root() / "pages" / f"{name}.py"))


def tab(name, **state):
    page = AppTest.from_function(frame, args=(name,), default_timeout=120)
    for key, value in state.items():
        page.session_state[key.replace("_", " ")] = value
    return page.run()


def named(widgets, label):
    (found,) = (one for one in widgets if one.label.replace("\\", "") == label)
    return found


def words(page):
    assert not page.exception
    shown = (*page.markdown, *page.caption, *page.error, *page.success, *page.info)
    return " ".join(one.value for one in shown).replace("\\", "").replace("\u2060", "")


def wait_for_builds():
    assert all(build.ended.wait(300) for build in JOBS.all())


def test_coverage_has_one_file_picker_and_refuses_a_first_day_after_the_last(study):
    page = tab("records", records="Coverage")
    (picker,) = (box for box in page.selectbox if "campus.csv" in box.options)
    picker.select("campus.csv").run()
    assert named(page.date_input, "Last day").value == dt.date(2016, 3, 4)
    named(page.date_input, "First day").set_value(dt.date(2017, 1, 1)).run()
    assert "The first day is after the last" in words(page)
    assert named(page.button, "Rebuild the study").disabled
    named(page.button, "Infer it all again").click().run()
    assert "first day is after" not in words(page) and not has_changes(study)


@pytest.mark.parametrize("box", ["Save it in", "A file or folder on this computer", "A folder of your own models"])
def test_a_mistyped_path_gets_a_message(study, box):
    page = tab("data", data_task="New study")
    named(page.text_input, box).set_value("~tmp/x.csv")
    named(page.button, "Add").click().run()
    assert "write ~/tmp/x.csv" in words(page)


def test_news_is_previewed_and_a_study_saved_elsewhere_is_listed(study, tmp_path):
    Draft().add_upload("news", "list.csv", DOUBTFUL_NEWS)
    page = tab("data")
    assert "day or the month" in words(page) and named(page.button, "Build the study").disabled
    named(page.selectbox, "Its dates are written").set_value(2).run()
    assert "1 listed incident, 2020-02-01" in words(page)
    named(page.text_input, "Save it in").set_value(str(tmp_path / "far away")).run()
    named(page.button, "Build the study").click().run()
    wait_for_builds()
    assert f"Saved in {tmp_path / 'far away'}" in words(page.run())

    other = tab("data", data_task="Open a study")
    named(other.button, "far away").click().run()
    assert f"Saved in {tmp_path / 'far away'}" in words(other)


def test_a_bad_file_is_shown_however_many_good_ones_come_first(study):
    for number in range(8):
        Draft().add_upload("news", f"{number}.jsonl", b'{"published": "2020-06-11", "text": "A shop was robbed."}')
    Draft().add_upload("news", "last.docx", b"")
    shown = words(tab("data"))
    assert "3 more news files can be read" in shown and "last.docx is empty" in shown


def test_every_tab_sees_a_build_run_and_fail_and_the_changes_can_be_discarded(study, monkeypatch):
    may_go_on, build_study = Event(), pipeline.build_study
    monkeypatch.setattr(pipeline, "build_study", lambda *a, **k: may_go_on.wait(300) and build_study(*a, **k))
    Draft(study).add_upload("boundary", "outline.geojson", b"not a map")
    first = tab("data")
    assert "Add outline.geojson to Boundary." in words(first)
    named(first.button, "Rebuild the study").click().run()
    second = tab("records", records="Coverage")
    for page in first, second:
        assert "Building Marlow" in page.get("progress")[0].proto.text
        assert "Rebuild the study" not in [button.label for button in page.button]
    may_go_on.set()
    wait_for_builds()
    for page in second.run(), first.run(), tab("data"):
        assert "Building Marlow did not finish" in words(page) and "Add outline.geojson" in words(page)
    named(first.button, "Discard them").click().run()
    assert "outline.geojson" not in words(second.run())
    assert not list(study.rglob("outline*"))


def test_a_rebuild_takes_the_place_of_the_first_builds_message(study):
    Draft().add_upload("news", "one.jsonl", b'{"published": "2020-06-11", "text": "A shop was robbed."}')
    page = tab("data")
    for button in "Build the study", "Rebuild the study":
        named(page.button, button).click().run()
        wait_for_builds()
        assert words(page.run()).count("is built") == 1


def test_every_note_of_a_build_can_be_read_and_the_gravest_comes_first(study, tmp_path):
    story = {"text": "A man was robbed on Monday in the 400 block of Fir Street, police said."}
    old = [story | {"id": f"a{n}", "published": f"{1980 + n}-05-06"} for n in range(20)]
    undated = [write_stories(tmp_path, [{"published": None, "text": f"Pie {n}"}], f"{n}.jsonl") for n in range(8)]
    notes = list(rebuilt(BuiltStudy.open(study), news=[*undated, write_stories(tmp_path, old)]).summary.warnings())
    page = tab("data", data_task="This study")
    assert len(notes) > 8 and "barely overlap" in words(page)
    assert notes[-1] in page.text[0].value


def test_a_note_sets_each_unrecognised_offence_apart(tmp_path):
    study = small_study(tmp_path, police=[(f"{DAY} 10:00", "626: XO; Issued", "300 block Alder St")])
    assert any("“626: XO; Issued”" in note for note in study.summary.warnings())


def test_a_listed_row_that_is_not_on_the_map_can_be_put_on_it(tmp_path, monkeypatch):
    thefts = [(f"2020-0{month}-02 10:00", "Theft", "Tern Library") for month in range(1, 9)]
    study = small_study(tmp_path, [(DAY, "robbery", "Tern Library")], thefts)
    assert of(study, "n1")["status"] == "unreported"
    monkeypatch.setenv(STUDY_VARIABLE, str(study.path))
    page = tab("data", data_task="This study")
    assert "1 row with no record found is not on the map" in words(page)
    assert "correct its address in Review" in words(page)
    assert page.dataframe[0].value["Place"].tolist() == ["Tern Library"]
    reviewing.confirm(study, of(study, "n1")["id"])
    assert "not on the map" not in words(page.run()) and "The other pages include your verdicts" in words(page)
