"""Each cause of a false "No record found", end to end."""

import pytest

from darkfigure.pipeline.build import build_study
from darkfigure.pipeline.changes import Changes
from darkfigure.study.built import BuiltStudy
from tests.grid_town import background, build, outcomes, write_police
from tests.reviewing import rebuilt, write_stories

DAY, PLACE = "2020-06-10", "1012 Elder St"


@pytest.mark.parametrize(
    ("told", "record", "status"),
    [
        ("robbery", (f"{DAY} 22:00", "Robbery", "10XX ELDER ST"), "matched"),
        ("robbery", (f"{DAY} 22:00", "Robbery", "1100 block Elder St"), "matched"),
        ("robbery", (f"{DAY} 22:00", "Robbery", "Elder St / 10th Ave"), "matched"),
        ("robbery", (f"{DAY} 22:00", "Robbery", "1000 block Dogwood St"), "matched"),
        ("robbery", (f"{DAY} 22:00", "Robbery", "1000 block Eldor St"), "matched"),
        ("homicide", ("2020-06-13 04:00", "Homicide", "1000 block Elder St"), "matched"),
        ("homicide", (f"{DAY} 22:00", "Death Investigation", "1000 block Elder St"), "matched"),
        ("assault", (f"{DAY} 22:00", "Shots Fired", "1000 block Elder St"), "matched"),
        ("assault", (f"{DAY} 22:00", "Homicide", "1000 block Elder St"), "matched"),
        ("robbery", (f"{DAY} 22:00", "Assist Agency", "1000 block Elder St"), "matched"),
        ("rape", ("2020-09-20 10:00", "Rape", "REDACTED"), "unreported"),
        ("rape", (f"{DAY} 22:00", "Rape", "REDACTED"), "possible"),
        ("homicide", (f"{DAY} 22:00", "Simple Assault", "1100 block Elder St"), "unreported"),
        ("robbery", ("2020-03-02 22:00", "Robbery", "1000 block Elder St"), "unreported"),
        ("robbery", (f"{DAY} 22:00", "Robbery", "100 block Juniper St"), "unreported"),
    ],
)
def test_one_record_against_one_story(tmp_path, told, record, status):
    incident = outcomes(build(tmp_path, news=[(DAY, told, PLACE)], police=[record]))["n1"]
    assert incident["status"] == status
    assert incident["records"][:1] == ([] if status == "unreported" else ["R00001"])
    assert "1012" not in incident["reason"] + incident["address"]


def test_what_the_files_could_not_hold_is_never_listed(tmp_path):
    news = [
        ("2013-05-01", "robbery", PLACE),
        (DAY, "rape", PLACE),
        (DAY, "robbery", PLACE, "Nibbleton"),
        (DAY, "robbery", "400 Quarry Rd"),
        (DAY, "robbery", "9900 Elder St"),
    ]
    found = outcomes(build(tmp_path, news=news, rest=background(["Larceny", "Robbery"])))
    assert [found[f"n{n}"]["status"] for n in range(1, 6)] == ["not_covered"] * 5
    assert "only from" in found["n1"]["reason"]
    assert "sexual violence" in found["n2"]["reason"]
    assert "Nibbleton" in found["n3"]["reason"]
    assert not found["n3"]["mappable"]


def test_two_incidents_do_not_share_a_record(tmp_path):
    news = [(DAY, "robbery", PLACE), ("2020-06-11", "robbery", PLACE)]
    found = outcomes(build(tmp_path, news=news, police=[(f"{DAY} 12:00", "Robbery", "1000 block Elder St")]))
    assert (found["n1"]["records"], found["n2"]["records"]) == (["R00001"], [])


def test_a_busy_block_does_not_link_to_everything(tmp_path):
    busy = [(day, "Larceny", "1000 block Elder St") for day, _, _ in background(count=2500)]
    study = build(tmp_path, news=[(DAY, "theft", PLACE)], police=[(f"{DAY} 12:00", "Larceny", "10XX Elder St"), *busy])
    assert outcomes(study)["n1"]["status"] == "possible"


def test_chance_rate_counts_incidents_moved_by_a_year(tmp_path):
    police = [(f"{DAY} 12:00", "Robbery", "10XX Elder St"), ("2019-06-12 12:00", "Robbery", "10XX Elder St")]
    news = build(tmp_path, news=[(DAY, "robbery", PLACE), (DAY, "burglary", "300 Ivy St")], police=police).summary.news
    assert (news.chance_matches, news.chance_trials) == (1, 2)


def test_links_by_address_alone_where_nothing_can_be_placed(tmp_path):
    news = [(DAY, "robbery", PLACE), ("2020-06-12", "burglary", "310 Ivy St"), (DAY, "rape", "Ivy St & 4th Ave")]
    police = [(f"{DAY} 12:00", "Robbery", "10XX Elder St"), (f"{DAY} 12:00", "Rape", "300 block Hazel St")]
    found = outcomes(build(tmp_path, news=news, police=police, streets=[]))
    assert [found[name]["status"] for name in ("n1", "n2", "n3")] == ["matched", "unreported", "possible"]


def test_a_street_that_is_only_alike_needs_the_town_named(tmp_path):
    news = [(DAY, "robbery", "1012 Eldor St", ""), ("2020-06-12", "burglary", "312 Junipor St")]
    found = outcomes(build(tmp_path, news=news))
    assert (found["n1"]["status"], found["n2"]["status"]) == ("unclear", "unreported")


@pytest.mark.parametrize(("day", "status"), [(DAY, "possible"), ("2020-05-01", "unreported")])
def test_a_masked_record_raises_a_doubt_only_on_its_own_days(tmp_path, day, status):
    rest = [(day, offence, "REDACTED" if offence == "Rape" else place) for day, offence, place in background()]
    study = build(tmp_path, news=[(DAY, "rape", PLACE)], police=[(f"{day} 09:00", "Rape", "REDACTED")], rest=rest)
    assert outcomes(study)["n1"]["status"] == status


def test_one_forces_file_does_not_cover_anothers_streets(tmp_path):
    study = build(tmp_path, news=[(DAY, "rape", "312 Ivy St")], rest=background(["Larceny"]), streets=[])
    others = [(day, offence, place.replace(" St", "wood Rd")) for day, offence, place in background(["Rape"], 300)]
    build_study(study.path, Changes(police=[write_police(tmp_path, others, "county.csv")]))
    assert outcomes(BuiltStudy.open(study.path))["n1"]["status"] == "not_covered"


def test_a_county_far_from_the_records_is_elsewhere_though_the_gazetteer_lacks_the_town(tmp_path):
    story = {"id": "s", "text": "A man was robbed Wednesday in the 1000 block of Elder Street in Kalamazoo County."}
    study = build(
        tmp_path, news=[(DAY, "theft", "300 Ivy St")], police=[(f"{DAY} 22:00", "Robbery", PLACE)], city="Zorrow"
    )
    assert outcomes(rebuilt(study, news=[write_stories(tmp_path, [story])]))["s"]["status"] == "not_covered"
