import datetime as dt
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pandas as pd
import pytest
from msgspec.structs import replace

from darkfigure.errors import InputError
from darkfigure.exports.catalogue import TABLES, export_table
from darkfigure.police.coverage import CoverageEdit
from darkfigure.store.results import shared_results
from darkfigure.study import reviewing
from darkfigure.study.filters import Filters
from darkfigure.study.nearest_records import nearest_records
from darkfigure.study.reviewing import review_queue
from darkfigure.views.funnel import left_out
from tests import grid_town
from tests.reviewing import DAY, NEWS, POLICE, now, of, rebuilt, small_study, write_stories


def give(verdict, study, article, *args, **options):
    return verdict(now(study), of(study, article)["id"], *args, **options)


def listed(study):
    return [ids[0] for ids in export_table(now(study), "unreported", Filters())["articles"]]


def test_doubtful_cases_come_first(study):
    statuses = review_queue(study, Filters())["status"].tolist()
    assert statuses == ["possible", "unreported", "matched", "not_covered", "not_covered"]


def test_confirming_a_possible_record_links_it_everywhere_until_undone(study):
    verdict = give(reviewing.confirm, study, "n3", note="Same victim")
    assert of(study, "n3")[["status", "records", "reviewed", "exact_note"]].tolist() == [
        "matched",
        ["R00002"],
        True,
        "Same victim",
    ]
    assert now(study).version != study.version
    assert export_table(now(study), "police", Filters())["in_news"].tolist()[:3] == [True, True, False]
    assert "R00002" in export_table(now(study), "links", Filters()).query("linked")["record"].tolist()
    reviewing.undo(study, verdict)
    assert of(study, "n3")[["status", "reviewed", "note"]].tolist() == ["possible", False, ""]


@pytest.mark.parametrize("article", ["n2", "n3"])
def test_ruling_out_its_records_lists_a_covered_incident(study, article):
    give(reviewing.no_record, study, article)
    assert sorted(listed(study)) == ["n1", article]
    assert of(study, article)["reviewed"]
    assert set(nearest_records(now(study), of(study, article)["id"])["why_not"]) == {"A reviewer ruled it out."}


@pytest.mark.parametrize("article", ["n4", "n5"])
def test_no_record_leaves_what_the_files_cannot_cover(study, article):
    give(reviewing.no_record, study, article)
    assert of(study, article)["status"] == "not_covered"


def test_ruling_out_the_record_of_an_uncovered_type_does_not_list_it(tmp_path):
    study = small_study(tmp_path, [(DAY, "arson", "1000 block of Elder St")], [(DAY, "Arson", "1000 block Elder St")])
    study = rebuilt(
        study, edit=lambda s: replace(s, police=(replace(s.police[0], coverage=CoverageEdit(types=("theft",))),))
    )
    assert of(study, "n1")["status"] == "matched"
    give(reviewing.no_record, study, "n1")
    assert of(study, "n1")["status"] == "not_covered"


def test_every_doubtful_record_must_be_seen_before_it_is_listed(tmp_path):
    masked = [(f"{DAY} {hour:02}:00", "Rape", "") for hour in range(8, 17)]
    study = small_study(tmp_path, [(DAY, "rape", "1000 block of Elder St")], masked)
    give(reviewing.no_record, study, "n1")
    assert of(study, "n1")[["status", "reviewed"]].tolist() == ["possible", False]
    give(reviewing.no_record, study, "n1")
    assert listed(study) == ["n1"]


def test_a_record_given_to_another_incident_sends_its_holder_back(study):
    give(reviewing.link, study, "n1", *reviewing.records_with_id(study, " r00001 "))
    assert of(study, "n1")[["status", "records"]].tolist() == ["matched", ["R00001"]]
    assert of(study, "n2")["status"] == "possible"


def test_a_rejected_incident_leaves_every_table_and_can_be_restored(study):
    incident = of(study, "n1")
    reviewing.reject(study, incident["id"])
    reviewing.reject(study, incident["id"])  # from a second tab
    assert listed(study) == []
    addresses = export_table(now(study), "addresses", Filters()).set_index("address")
    assert addresses.at["1000 block of Elder St", "role"] == "other"
    reviewing.restore(now(study), incident.name)
    assert listed(study) == ["n1"]


def test_a_correction_is_placed_and_linked_afresh(study):
    before = of(study, "n1")["latitude"]
    give(reviewing.correct, study, "n1", address="1944 Ivy Street Apt 7", type="theft", note="1944 is a shop")
    incident = export_table(now(study), "incidents", Filters(types=("theft",))).iloc[0]
    assert incident[["status", "records", "address"]].tolist() == ["matched", ["R00003"], "1900 block of Ivy St"]
    assert incident["note"] == "19XX is a shop"
    assert incident["latitude"] > before
    give(reviewing.correct, study, "n1", date=dt.date(2009, 1, 1))
    assert of(study, "n1")[["status", "year", "exact_address"]].tolist() == ["not_covered", 2009, "1944 Ivy St"]


def test_correcting_the_address_keeps_the_other_town(study):
    give(reviewing.correct, study, "n5", address="900 block of Elder St")
    assert of(study, "n5")["status"] == "not_covered"
    give(reviewing.correct, study, "n5", town="Marlow")
    assert of(study, "n5")["status"] == "unreported"


def test_a_correction_keeps_a_link_and_reopens_what_was_ruled_out(study):
    give(reviewing.confirm, study, "n3")
    give(reviewing.correct, study, "n3", address="1700 block of Juniper St")
    assert of(study, "n3")["records"] == ["R00002"] and of(study, "n3")["reviewed"]
    give(reviewing.no_record, study, "n1")
    give(reviewing.correct, study, "n1", address="1900 block of Ivy St", type="theft")
    assert of(study, "n1")["records"] == ["R00003"]


@pytest.mark.parametrize("change", [{}, {"address": "???"}, {"type": "piracy"}, {"date": dt.date(1, 1, 1)}])
def test_a_bad_correction_is_refused_and_stores_nothing(study, change):
    with pytest.raises(InputError):
        give(reviewing.correct, study, "n1", **change)
    assert study.review_store.verdicts() == []


def test_records_of_those_days_are_shown_where_none_was_weighed(tmp_path):
    larcenies = grid_town.background(["Larceny"])
    study = grid_town.build(tmp_path, news=NEWS[:1], police=POLICE[2:], rest=larcenies)
    assert study.links().empty
    far = nearest_records(study, of(study, "n1")["id"]).set_index("id").loc["R00001"]
    assert "too far away" in far["why_not"] and "on the same day" in far["evidence"]


def test_a_scene_of_no_crime_is_counted_and_can_be_brought_back(study, tmp_path):
    crash = "A driver was killed Wednesday when her van left the road and overturned in the 1400 block of Hazel Street."
    vague = "A woman was robbed at gunpoint Wednesday night, police said. The robber ran off with her purse."
    study = rebuilt(study, news=[write_stories(tmp_path, [{"id": "c", "text": crash}, {"id": "v", "text": vague}])])
    assert "c" not in grid_town.outcomes(study)
    assert left_out(study, Filters()) == [
        "Scenes set aside because the story tells of no crime: an accident (1).",
        "Stories of a crime in which no place was found: 1.",
    ]
    assert study.placeless_stories()["id"].tolist() == ["v"]
    verdict = reviewing.correct(study, study.set_aside()["id"].item(), is_crime=True, type="homicide")
    assert of(study, "c")["status"] == "unreported" and now(study).set_aside().empty
    reviewing.undo(study, verdict)
    assert len(now(study).set_aside()) == 1


def test_reviewers_working_together_lose_nothing(study):
    incident = of(study, "n1")["id"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: reviewing.add_note(study, incident, note=f"note {number}"), range(24)))
    assert len(set(of(study, "n1")["note"].split(" | "))) == 24


def test_a_reviewed_study_opens_again_without_the_linker(study, monkeypatch):
    give(reviewing.no_record, study, "n2")
    before = export_table(now(study), "incidents", Filters())
    shared_results.cache_clear()
    monkeypatch.delattr("darkfigure.pipeline.relinking.stored_linker")
    assert export_table(now(study), "incidents", Filters()).equals(before)


def test_a_damaged_review_file_is_named_and_left_alone(study):
    study.review_store.path.write_bytes(b"not a database" * 20)
    with pytest.raises(InputError, match="reviews"):
        now(study)
    assert study.review_store.path.read_bytes().startswith(b"not a database")


@pytest.mark.parametrize("verdict", [reviewing.no_record, partial(reviewing.correct, town="Marlow")])
@pytest.mark.parametrize(
    "text",
    [
        "A man said he was robbed at gunpoint Wednesday in the 1000 block of Elder Street. Police doubt his account.",
        "A man was robbed at gunpoint Wednesday in the 1000 block of Elder Street, Marlow police said.",
        "A woman was robbed at gunpoint in the 1000 block of Elder Street, Marlow police said.",
    ],
)
def test_a_verdict_that_changes_nothing_leaves_what_the_build_found(tmp_path, verdict, text):
    study = rebuilt(small_study(tmp_path, NEWS[1:]), news=[write_stories(tmp_path, [{"id": "s", "text": text}])])
    found = ["status", "date", "date_from", "type", "address", "latitude", "confidence"]
    before = of(study, "s")[found]
    give(verdict, study, "s")
    assert of(study, "s")[found].equals(before)


def test_a_corrected_day_lets_go_of_a_record_that_no_longer_fits(study):
    give(reviewing.confirm, study, "n2")
    give(reviewing.correct, study, "n2", date=dt.date(2020, 6, 9))
    assert of(study, "n2")[["records", "reviewed"]].tolist() == [["R00001"], True]
    verdict = give(reviewing.correct, study, "n2", date=dt.date(2018, 4, 26))
    incident = of(study, "n2")
    assert "R00001" not in incident["records"] and not incident["reviewed"] and "no longer fits" in incident["reason"]
    assert not export_table(now(study), "police", Filters())["in_news"].iloc[0]
    reviewing.undo(study, verdict)
    assert of(study, "n2")[["records", "reviewed"]].tolist() == [["R00001"], True]


def test_a_far_record_stays_linked_when_only_the_type_is_corrected(study):
    give(reviewing.link, study, "n1", *reviewing.records_with_id(study, "R00003"))
    give(reviewing.correct, study, "n1", type="assault")
    assert of(study, "n1")[["records", "reviewed"]].tolist() == [["R00003"], True]


def test_a_record_that_is_looked_up_names_the_incident_that_holds_it(study):
    found = nearest_records(study, of(study, "n1")["id"], only=reviewing.records_with_id(study, "R00001"))
    assert found[["id", "holder"]].to_numpy().tolist() == [["R00001", of(study, "n2")["id"]]]


def test_no_verdict_moves_an_incident_in_the_queue(study):
    before = review_queue(study, Filters())["id"].tolist()
    give(reviewing.correct, study, "n1", date=dt.date(2009, 1, 1))
    give(reviewing.confirm, study, "n3")
    assert review_queue(now(study), Filters())["id"].tolist() == before


def test_a_day_to_come_or_after_the_story_is_refused(study, tmp_path):
    text = "A man was robbed at gunpoint Wednesday in the 1400 block of Hazel Street, police said."
    study = rebuilt(study, news=[write_stories(tmp_path, [{"id": "s", "text": text}])])
    with pytest.raises(InputError, match="today"):
        give(reviewing.correct, study, "n1", date=dt.date.today() + dt.timedelta(1))
    with pytest.raises(InputError, match="published by 2020-06-11"):
        give(reviewing.correct, study, "s", date=dt.date(2020, 6, 12))
    assert study.review_store.verdicts() == []


@pytest.mark.parametrize(("typed", "meant"), [("900 Eldre St", "Elder St"), ("Fir St & Dogwod St", "Dogwood St")])
def test_a_street_that_no_file_names_is_refused_unless_the_reviewer_insists(study, typed, meant):
    with pytest.raises(reviewing.UnknownStreetError, match=f"Did you mean {meant}"):
        give(reviewing.correct, study, "n1", address=typed)
    assert give(reviewing.correct, study, "n1", address=typed, as_typed=True)


def test_the_town_can_be_emptied(study):
    give(reviewing.correct, study, "n5", address="900 block of Elder St", town="")
    assert of(study, "n5")["status"] == "unreported" and pd.isna(of(study, "n5")["town"])


def test_a_verdict_is_signed_and_the_name_leaves_only_with_exact_addresses(study):
    give(reviewing.confirm, study, "n1", reviewer=" Imke  Varga ")
    assert [one.reviewer for one in reviewing.history(now(study), of(study, "n1").name)] == ["Imke Varga"]
    assert all("Varga" not in export_table(now(study), name, Filters()).to_csv() for name in set(TABLES) - {"labels"})
    assert export_table(now(study), "unreported", Filters(), exact=True)["reviewers"].tolist() == [["Imke Varga"]]
