import datetime as dt

from darkfigure.pipeline.build import build_study
from darkfigure.pipeline.changes import Changes
from darkfigure.police.coverage import CoverageEdit
from darkfigure.ui.data.draft import Draft

POLICE = b"date,type,address\n2020-01-31,Code 99,100 Alder St\n"


def test_uploads_stay_in_their_folder_and_a_shapefile_is_one_file():
    draft = Draft()
    for name in "../../log.csv", "log.csv", "streets.dbf", "streets.shp":
        draft.add_upload("streets", name, b"x")
    assert [file.path.name for file in draft.files] == ["log.csv", "log.csv", "streets.shp"]
    assert draft.files[0].path.parent.parent == draft.files[1].path.parent.parent
    assert draft.files[2].path.with_suffix(".dbf").exists()


def test_edits_reach_the_study_and_spare_those_made_elsewhere(tmp_path):
    first = Draft()
    first.add_upload("police", "log.csv", POLICE)
    build_study(study := tmp_path / "study", first.changes())

    draft = Draft(study)
    draft.set(offence_types={"Code 99": "arson"})
    draft.files[0].edits["coverage"] = CoverageEdit(last=dt.date(2020, 6, 1))
    build_study(study, Changes(city="Marlow"))
    summary = build_study(study, draft.changes())

    assert summary.settings.city == "Marlow"
    assert summary.records.offences[0].type == "arson"
    assert summary.records.coverage[0].spans[-1][1] == dt.date(2020, 6, 1)
