import datetime as dt
import shutil

import pytest

from darkfigure.errors import InputError
from darkfigure.exports.catalogue import export_table
from darkfigure.study import adding, auditing, reviewing
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from tests import grid_town
from tests.reviewing import now, of, rebuilt, write_stories

# In lower case, so that no tagger finds them.
STORIES = [
    {"id": "shop", "text": "A wallet was stolen Wednesday afternoon; the call came from 1944 ivy, police said."},
    {"id": "again", "text": "Police still seek whoever broke into a home on Wednesday. The spot: 310 alder."},
    {"id": "house", "title": "Fear after 1537 holdup", "text": "A man was robbed Wednesday. The spot: 1537 gorse."},
    {"id": "twice", "text": "A man who grew up by the old  pump was robbed Wednesday by the Old Pump, police said."},
]


@pytest.fixture(scope="module")
def missed(unreviewed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("missed")
    study = BuiltStudy.open(shutil.copytree(unreviewed.path, folder / "study"))
    study = rebuilt(study, news=[write_stories(folder, STORIES)])
    assert not {story["id"] for story in STORIES} & set(grid_town.outcomes(study))
    return study


@pytest.fixture
def study(missed, tmp_path):
    return BuiltStudy.open(shutil.copytree(missed.path, tmp_path / "study"))


def row_of(study, story):
    return study.articles().index[study.articles()["id"] == story].item()


def mark(study, story, words, **options):
    study = now(study)
    row = row_of(study, story)
    return adding.add_incident(study, row, adding.spans_with(study, row, words)[-1], **options)


def test_a_marked_place_is_read_and_linked_and_outlasts_rebuilds_until_undone(study, tmp_path):
    verdict, incident = mark(study, "shop", "1944 Ivy", reviewer="Imke")
    assert incident[["status", "records", "type"]].tolist() == ["matched", ["R00003"], "theft"]
    assert f"{incident['date']:%F}" == "2020-06-10" and not incident["reviewed"]
    study = rebuilt(study, news=[grid_town.write_news(tmp_path, [("2019-02-02", "theft", "200 Fir St")], "more.csv")])
    assert of(study, "shop")["records"] == ["R00003"] and study.reviewed.detached == []
    assert "shop" not in study.placeless_stories()["id"].tolist()
    reviewing.undo(study, verdict)
    assert "shop" not in grid_town.outcomes(now(study))


def test_a_marked_story_of_a_known_incident_joins_it(study):
    _, incident = mark(study, "again", "310 alder", type="burglary", date=dt.date(2020, 6, 10))
    assert incident["articles"] == ["n2", "again"] and len(now(study).incidents()) == len(study.incidents())


def test_a_marked_house_reaches_no_default_export(study):
    mark(study, "house", "1537 gorse")
    assert of(study, "house")["status"] == "unreported"
    for table in "unreported", "articles", "addresses":
        assert "1537" not in export_table(now(study), table, Filters()).drop(columns="id", errors="ignore").to_csv()


def test_a_name_can_be_marked_where_the_story_gives_it_twice(study):
    assert len(adding.spans_with(study, row_of(study, "twice"), "old pump,")) == 2
    assert adding.spans_with(study, row_of(study, "twice"), "ld pum") == []
    _, incident = mark(study, "twice", "old pump")
    assert incident[["address", "status"]].tolist() == ["Old Pump", "unclear"]
    with pytest.raises(InputError, match="already"):
        mark(study, "twice", "pump")


def test_an_addition_whose_rebuild_fails_is_not_kept(study):
    (study.path / "inputs" / "police" / "police.csv").unlink()
    with pytest.raises(InputError, match="has lost"):
        mark(study, "shop", "1944 ivy")
    assert study.review_store.verdicts() == []


def test_a_story_that_a_reviewer_mended_is_still_sampled_as_a_miss(study):
    before = {name: len(ids) for name, ids in auditing.strata(study).items()}
    mark(study, "shop", "1944 ivy")
    assert {name: len(ids) for name, ids in auditing.strata(now(study)).items()} == before
