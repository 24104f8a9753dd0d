import datetime as dt
import json
import shutil
from threading import Event

import pytest

from darkfigure.errors import InputError
from darkfigure.pipeline import build as pipeline
from darkfigure.pipeline.build import build_study
from darkfigure.pipeline.changes import Changes
from darkfigure.police.coverage import CoverageEdit
from darkfigure.study.built import BuiltStudy
from darkfigure.ui.data.draft import Draft, discard, has_changes

POLICE = b"date,type,address\n2020-01-31,Code 99,100 Alder St\n"
DOUBTFUL_NEWS = b"date,type,address\n01/02/2020,robbery,200 Alder St\n"


def built(draft, folder):
    build = draft.build(folder)
    assert build.ended.wait(300)
    return build


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def study(tmp_path):
    Draft().add_upload("police", "log.csv", POLICE)
    assert not built(Draft(), tmp_path / "study").error
    assert not has_changes(None) and not contents(tmp_path / "data")
    return tmp_path / "study"


def test_uploads_stay_in_their_folder_and_a_shapefile_is_one_file(tmp_path):
    draft = Draft()
    for name in "../../log.csv", "log.csv", "streets.dbf":
        draft.add_upload("streets", name, b"x")
    assert draft.stray_parts() == ["streets.dbf"]
    draft.add_upload("streets", "streets.shp", b"x")
    assert [file.path.name for file in draft.files] == ["log.csv", "log.csv", "streets.shp"]
    assert draft.files[0].path.parent.parent == draft.files[1].path.parent.parent
    assert draft.files[2].path.with_suffix(".dbf").exists()
    draft.remove(draft.files[2])
    assert not list(tmp_path.rglob("streets.*"))


def test_edits_reach_the_study_and_spare_those_made_elsewhere(study):
    draft = Draft(study)
    draft.set(offence_types={"Code 99": "arson"})
    draft.edit(draft.files[0], "coverage", CoverageEdit(last=dt.date(2020, 6, 1)))
    build_study(study, Changes(city="Marlow"))
    built(Draft(study), study)

    summary = BuiltStudy.open(study).summary
    assert summary.settings.city == "Marlow"
    assert summary.records.offences[0].type == "arson"
    assert summary.records.coverage[0].spans[-1][1] == dt.date(2020, 6, 1)
    assert not has_changes(study)


def test_two_tabs_add_to_one_draft_which_moves_with_its_study(study, tmp_path):
    one, other = Draft(study), Draft(study)
    one.add_upload("news", "news.csv", DOUBTFUL_NEWS)
    other.remove(other.files[0])
    one.set(city="Marlow")
    moved = Draft(shutil.move(study, tmp_path / "moved"))
    assert [file.path.read_bytes() for file in moved.files] == [DOUBTFUL_NEWS]
    assert moved.settings.city == "Marlow"


def test_a_failed_build_changes_nothing_and_a_discard_leaves_no_trace(study):
    before = contents(study)
    draft = Draft(study)
    draft.add_upload("police", "more.csv", POLICE.replace(b"Alder", b"Birch"))
    draft.add_upload("news", "news.csv", DOUBTFUL_NEWS)
    assert "day or the month" in built(draft, study).error
    assert before.items() <= contents(study).items()
    assert Draft(study).files == draft.files and all(file.path.exists() for file in draft.files)
    discard(study)
    assert contents(study) == before


def test_a_file_is_replaced_by_one_of_its_name_that_needs_a_date_order(study):
    Draft(study).add_upload("news", "news.csv", DOUBTFUL_NEWS.replace(b"01/02/2020", b"2020-01-15"))
    built(Draft(study), study)
    draft = Draft(study)
    draft.remove(draft.of_kind("news")[0])
    draft.add_upload("news", "news.csv", DOUBTFUL_NEWS)
    draft.edit(draft.of_kind("news")[0], "date_order", "dmy")
    assert built(draft, study).error == ""
    assert [str(day)[:10] for day in BuiltStudy.open(study).incidents()["date"]] == ["2020-02-01"]


def test_a_running_build_admits_no_other_build_and_no_change(study, monkeypatch):
    may_end = Event()

    def fail_later(*_, **__):
        may_end.wait(300)
        raise KeyError("a fault of ours")

    monkeypatch.setattr(pipeline, "build_study", fail_later)
    draft = Draft(study)
    draft.set(city="Marlow")
    build = draft.build(study)
    for attempt in lambda: Draft(study).build(study), lambda: draft.set(city="Farwick"), lambda: discard(study):
        with pytest.raises(InputError, match="is under way"):
            attempt()
    may_end.set()
    assert build.ended.wait(300) and "KeyError" in build.error
    assert Draft(study).settings.city == "Marlow"
    discard(study)


def test_a_stopped_build_leaves_the_study_and_the_changes(study, monkeypatch):
    asked = Event()
    monkeypatch.setattr(pipeline, "build_study", lambda *a, **k: asked.wait(300) and build_study(*a, **k))
    Draft(study).set(city="Marlow")
    build = Draft(study).build(study)
    build.stop()
    asked.set()
    assert build.ended.wait(300) and build.error == "You stopped it."
    assert (BuiltStudy.open(study).settings.city, Draft(study).settings.city) == ("", "Marlow")


def test_a_file_added_by_its_path_is_never_deleted_or_named_in_the_study(study, tmp_path):
    (own := tmp_path / "mine.csv").write_bytes(POLICE)
    draft = Draft(study)
    draft.add("police", own)
    assert Draft(study).files[-1].path == own
    assert str(tmp_path) not in (study / "inputs" / "unbuilt" / "changes.json").read_text()
    draft.remove(draft.files[-1])
    assert own.exists() and not has_changes(study)


def test_the_changes_in_a_study_from_elsewhere_cannot_lead_out_of_it(study):
    Draft(study).set(city="Marlow")
    added = {"kind": "news", "folder": "..", "name": "other.csv"}
    (study / "inputs" / "unbuilt" / "changes.json").write_text(json.dumps({"added": [added]}))
    with pytest.raises(InputError, match="outside its own folder"):
        Draft(study).changes()
    discard(study)
    assert not has_changes(study)
