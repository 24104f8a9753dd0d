"""A study stored by an earlier release opens whole. Never remake these files: add one for each new format."""

import zipfile
from pathlib import Path

import pytest

from darkfigure.exports.catalogue import TABLES, export_table
from darkfigure.pipeline.build import build_study
from darkfigure.store.settings import STUDY_FORMAT
from darkfigure.study import auditing, reviewing
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.study.obstacles import obstacles
from darkfigure.views.audit import audit_finding
from tests.grid_town import outcomes

STORED = Path(__file__).parents[2] / "studies"
EXPECTED = {
    "n1": ("matched", "1000 block of Elder St", ""),
    "n2": ("matched", "300 block of Ivy St", "Same victim"),
    "n3": ("unreported", "1500 block of Birch St", ""),
    "n4": ("not_covered", "700 block of Fir St", ""),
}


def rows(study):
    found = outcomes(study)
    return {name: tuple(found[name][["status", "address", "note"]]) for name in EXPECTED}


@pytest.fixture(params=range(1, STUDY_FORMAT + 1))
def study(request, tmp_path):
    with zipfile.ZipFile(STORED / f"format-{request.param}.zip") as archive:
        archive.extractall(tmp_path)
    return BuiltStudy.open(tmp_path)


def test_it_opens_with_its_results_and_reviews(study):
    assert rows(study) == EXPECTED
    assert (len(study.cases()), study.cases()["in_news"].sum()) == (302, 2)
    assert "Hazel Street" in study.article_text(len(study.articles()) - 1)
    assert all(len(export_table(study, name, Filters(), exact=True)) for name in TABLES)


def test_it_takes_new_verdicts_without_a_rebuild(study):
    reviewing.correct(study, outcomes(study)["n3"]["id"], address="1600 Birch St")
    assert rows(BuiltStudy.open(study.path))["n3"][:2] == ("unreported", "1600 block of Birch St")


def test_a_sample_can_be_judged_beside_its_old_reviews(study):
    before, audit = study.review_store.verdicts(), auditing.draw(study)
    auditing.judge(study, audit, 0, "cannot_tell", reviewer="Imke")
    assert "sample of 1 of" in audit_finding(study).sentence and None not in auditing.rows_now(study, audit)
    assert study.review_store.verdicts() == before and all(one.ids for one in obstacles(study))


def test_it_rebuilds_to_the_same(study):
    build_study(study.path)
    assert rows(BuiltStudy.open(study.path)) == EXPECTED
