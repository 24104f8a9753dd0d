import shutil
from collections import Counter

import pytest

from darkfigure.errors import InputError
from darkfigure.reviews.audits import Audit, Drawn, Judgement
from darkfigure.reviews.verdicts import RecordKey
from darkfigure.study import auditing, reviewing
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.views.audit import MEASURES, audit_finding, disputes, measured
from darkfigure.views.report import write_report
from tests.reviewing import DAY, POLICE, now, of, rebuilt, with_police, write_stories

VAGUE = "A woman was robbed at gunpoint Wednesday night, police said. The robber ran off with her purse."
STORIES = [
    {"id": "vague", "text": VAGUE},
    *(
        {"id": f"f{n}", "text": f"The fair sold {n} pies, and the band played until dusk for the crowd."}
        for n in range(9)
    ),
]
RIGHT = {"unreported": "no_record", "not_covered": "not_covered", "possible": "no_record"}


@pytest.fixture(scope="module")
def with_stories(unreviewed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stories")
    study = BuiltStudy.open(shutil.copytree(unreviewed.path, folder / "study"))
    return rebuilt(study, news=[write_stories(folder, STORIES)])


@pytest.fixture
def study(with_stories, tmp_path):
    return BuiltStudy.open(shutil.copytree(with_stories.path, tmp_path / "study"))


def judge_all(study, audit, reviewer, **answers):
    for position, drawn in enumerate(audit.drawn):
        answer = (RIGHT | {"matched": "record"} | answers).get(drawn.stratum, "nothing")
        auditing.judge(study, audit, position, answer, reviewer=reviewer, record_row=0 if answer == "record" else None)


def shares(study):
    return [cell.partition(" (")[0] for cell in audit_finding(study).table["Share (95% interval)"]]


def test_a_seed_draws_the_same_of_every_kind_whatever_reviewers_have_done(study):
    first = auditing.draw(study, size=3, seed=7)
    assert Counter(one.stratum for one in first.drawn) == first.sizes | {"other_stories": 3}
    assert first.sizes == dict.fromkeys(["matched", "possible", "unreported", "crime_stories"], 1) | {
        "not_covered": 2,
        "other_stories": 9,
    }
    reviewing.reject(study, of(study, "n1")["id"])
    assert auditing.draw(now(study), size=3, seed=7).drawn == first.drawn
    assert auditing.draw(study, size=3, seed=8).drawn != first.drawn


def test_two_reviewers_give_figures_and_change_nothing(study):
    audit = auditing.draw(study)
    judge_all(study, audit, "Imke Varga", crime_stories="missed")
    assert shares(study) == ["100%", "50%", "100%", "100%", "100%", "83%"]
    assert (
        auditing.judged_by(study, audit, "Tobias") == {} and len(auditing.judged_by(study, audit, "imke varga")) == 15
    )
    judge_all(study, audit, "Tobias", crime_stories="missed", unreported="no_incident")
    assert shares(study) == ["50%", "33%", "100%", "100%", "90%", "82%"]
    assert "Imke Varga and Tobias agreed on 14 of the 15" in audit_finding(study, named=True).sentence
    assert sorted(audit.drawn[at].stratum for at, _ in disputes(study, audit)) == ["crime_stories", "unreported"]
    assert now(study).version == study.version and not now(study).incidents()["reviewed"].any()
    report = write_report(now(study), Filters())
    assert "Reviewer A and reviewer B agreed on 14" in report and "kappa" in report and "Varga" not in report


def test_choosing_different_records_is_no_agreement_and_can_be_taken_back(study):
    audit = auditing.draw(study)
    position = [one.stratum for one in audit.drawn].index("matched")
    auditing.judge(study, audit, position, "record", reviewer="A", record_row=0)
    other = auditing.judge(study, audit, position, "record", reviewer="B", record_row=2)
    assert "agreed on 0 of the 1" in audit_finding(study).sentence
    assert shares(study)[:4] == ["Nothing to go by", "Nothing to go by", "50%", "Nothing to go by"]
    auditing.take_back(study, other)
    assert shares(study)[2] == "100%"


def test_each_kind_counts_by_its_size_and_not_by_its_sample():
    record = RecordKey("R1", "2020-06-10T09:00:00", "300 block of Alder St", "Burglary")
    drawn = [Drawn("matched", [], "", record)] * 10 + [Drawn("unreported", [], "")] * 10
    said = [("record", record)] * 9 + [("no_record", None)] * 11
    own = {
        at: Judgement(audit=1, position=at, reviewer="A", answer=one, record=key) for at, (one, key) in enumerate(said)
    }
    recall, judged = measured(
        MEASURES[1], Audit(seed=1, sizes={"matched": 900, "unreported": 10}, drawn=drawn), {"A": own}
    )
    assert (recall.share, judged) == (pytest.approx(10 / (10 + 90)), 20)


def test_a_rebuild_keeps_the_sample_and_says_that_the_study_has_changed(study):
    audit = auditing.draw(study)
    judge_all(study, audit, "Imke")
    before = audit_finding(study)
    assert not any("has changed" in caution for caution in before.cautions)
    study = with_police(study, [*POLICE, (f"{DAY} 21:00", "Robbery", "1000 block Elder St")])
    assert None not in auditing.rows_now(study, audit) and audit_finding(study).table.equals(before.table)
    assert any("1 of the sample would now be drawn as another kind" in one for one in audit_finding(study).cautions)


@pytest.mark.parametrize(("answer", "reviewer"), [("cannot_tell", " "), ("record", "Imke"), ("maybe", "Imke")])
def test_a_judgement_needs_a_name_and_an_answer_that_fits(study, answer, reviewer):
    audit = auditing.draw(study)
    with pytest.raises(InputError):
        auditing.judge(study, audit, 0, answer, reviewer=reviewer)
    assert audit_finding(study).too_few
