"""Each kind of evidence that can make or break a link, and what a study learns from its own links."""

import datetime as dt
import os
import subprocess
import sys

import pytest

from darkfigure.days import day_number
from darkfigure.incidents.scenes import Incident, Scene
from darkfigure.linking.weights import fitted_weights
from darkfigure.pipeline.build import build_study
from darkfigure.pipeline.changes import Changes
from darkfigure.pipeline.relinking import stored_linker
from darkfigure.study import reviewing
from darkfigure.study.built import BuiltStudy
from extraction.article import CaseNumber, Victim
from geo.addresses.parser import parse_address
from tests import grid_town
from tests.reviewing import rebuilt

DAY = dt.date(2020, 6, 10)
HEADER = ["Case Number", "Date Occurred", "Offense", "Address", "Weapon", "Victim Age", "Victim Sex"]
OFFENCES = ("Larceny", "Burglary", "Aggravated Assault", "Rape", "Robbery") * 12 + ("Homicide",)
RECORDS = [
    ("20-104417", f"{DAY} 03:15", "Rape", "Location withheld", "", "", ""),
    ("WIDE-1", f"{DAY} 17:30", "Burglary", "400 - 899 BLOCK OF ALDER ST", "", "", ""),
    ("STREET-1", f"{DAY} 14:20", "Robbery", "1700 block Birch St", "", "", ""),
    ("NOON-1", f"{DAY} 12:05", "Larceny", "300 block Gorse St", "", "", ""),
    ("NIGHT-1", f"{DAY} 23:05", "Larceny", "300 block Gorse St", "", "", ""),
    ("GUN-1", f"{DAY} 21:00", "Aggravated Assault", "1500 block Ivy St", "Handgun", "44", "M"),
    ("KNIFE-1", f"{DAY} 21:00", "Aggravated Assault", "1500 block Ivy St", "Knife", "19", "F"),
    ("ASSIST-1", f"{DAY} 22:10", "Assist Other Agency", "1900 block Fir St", "", "", ""),
    ("DIED-1", f"{DAY} 01:10", "Homicide", "600 block Juniper St", "", "", ""),
    ("HALL-1", f"{DAY} 08:00", "Burglary", "Linnet Residence Hall", "", "", ""),
    ("PART-1", f"{DAY} 15:00", "Robbery", "Plover Park Rowing School", "", "", ""),
    ("TWO-1", f"{DAY} 06:00", "Larceny; Robbery", "1200 block Cedar St", "", "", ""),
]


@pytest.fixture(scope="module")
def linker(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evidence")
    rest = [(f"B{number}", *row, "", "", "") for number, row in enumerate(grid_town.background(OFFENCES, 3000))]
    police = grid_town.write_csv(folder / "police.csv", HEADER, [*RECORDS, *rest])
    news = grid_town.write_news(folder, [(DAY, "theft", "100 Alder St")])
    changes = Changes(police=[police], news=[news], streets=[grid_town.write_streets(folder)], city=grid_town.CITY)
    build_study(folder / "study", changes)
    return stored_linker(BuiltStudy.open(folder / "study").results)


def told(linker, type, address, time=None, *, number=0, **fields):
    parsed, day = parse_address(address) if address else None, (DAY - dt.date(1970, 1, 1)).days
    fields = {"day": day, "first_day": day, "last_day": day, "published": day + 1} | fields
    minute = time and int(time[:2]) * 60 + int(time[3:])
    location = parsed and linker.geocoder.locate(parsed)
    scene = Scene(mention=number, article=number, address=parsed, location=location, type=type, minute=minute, **fields)
    return Incident([scene])


def outcome(linker, *story, **fields):
    (decision,) = linker.link([told(linker, *story, **fields)]).decisions
    return decision, [linker.records.columns["id"].iloc[row] for row in decision.rows]


@pytest.mark.parametrize(
    ("story", "details", "record"),
    [
        (("sexual", "800 block of Hazel St"), {"case_numbers": [CaseNumber("20104417")]}, "20-104417"),
        (("burglary", "800 block of Alder St"), {}, "WIDE-1"),
        (("robbery", "Birch St", "14:15"), {}, "STREET-1"),
        (("theft", "300 block of Gorse St", "12:00"), {}, "NOON-1"),
        (("theft", "300 block of Gorse St", "23:00"), {}, "NIGHT-1"),
        (("assault", "1500 block of Ivy St"), {"weapon": "gun"}, "GUN-1"),
        (("assault", "1500 block of Ivy St"), {"weapon": "knife"}, "KNIFE-1"),
        (("assault", "1500 block of Ivy St"), {"victims": [Victim(44, None)]}, "GUN-1"),
        (("assault", "1500 block of Ivy St"), {"victims": [Victim(None, "f")]}, "KNIFE-1"),
        (("robbery", "1900 block of Fir St", "22:05"), {}, "ASSIST-1"),
        (("assault", "600 block of Juniper St", "01:00"), {"subtype": "shooting"}, "DIED-1"),
        (("burglary", ""), {"place": "Linnet Residence Hall"}, "HALL-1"),
        (("theft", "1200 block of Cedar St"), {}, "TWO-1"),
    ],
)
def test_the_evidence_picks_the_record(linker, story, details, record):
    decision, records = outcome(linker, *story, **details)
    assert (decision.status, records) == ("matched", [record])
    assert decision.record_probability > 0.9


def test_a_wide_block_is_the_same_block_all_along(linker):
    assert "on the same block" in outcome(linker, "burglary", "800 block of Alder St")[0].reason


def test_a_record_whose_name_holds_the_storys_is_easily_confused_with_it(linker):
    decision, records = outcome(linker, "robbery", "", "21:00", place="Plover Park")
    assert records[0] == "PART-1" and "easily confused" in decision.reason


def test_a_reason_says_when_the_record_fits_another_reading_of_the_date(linker):
    day = (DAY - dt.date(1970, 1, 1)).days
    last_year = dict.fromkeys(["day", "first_day", "last_day"], day - 366) | {"published": day}
    reason = outcome(linker, "burglary", "800 block of Alder St", "17:30", **last_year)[0].reason
    assert "within an hour of it by another reading of the story's date" in reason
    assert "another reading" not in outcome(linker, "burglary", "800 block of Alder St", "17:30")[0].reason


def test_a_reason_says_when_the_record_is_dated_against_the_publication(linker):
    undated = dict.fromkeys(["day", "first_day", "last_day"])
    reason = outcome(linker, "burglary", "800 block of Alder St", **undated)[0].reason
    assert "dated 1 day before the story was published" in reason


def test_a_masked_record_of_that_day_is_only_possible_without_the_case_number(linker):
    assert outcome(linker, "sexual", "800 block of Hazel St", subtype="rape")[0].status == "possible"


def test_a_record_some_blocks_off_at_another_hour_does_not_silence_a_row(linker):
    decision, _ = outcome(linker, "theft", "700 block of Hazel St", "06:00")
    assert decision.status == "unreported" and decision.no_record_probability > 0.8


def test_another_forces_case_number_shows_that_police_knew_and_is_not_repeated(linker):
    quoted = [CaseNumber("20-556677", "Tamarack County Sheriff")]
    reason = outcome(linker, "homicide", "1100 block of Dogwood St", case_numbers=quoted)[0].reason
    assert "another force's case number, so police knew" in reason and "556677" not in reason


def test_a_story_surely_of_another_town_takes_no_record_here(linker):
    assert outcome(linker, "burglary", "800 block of Alder St", "17:30", town="Denver")[0].status == "not_covered"


def test_two_stories_that_fit_one_record_are_not_both_matched(linker):
    stories = [told(linker, "burglary", f"{block} block of Alder St", number=block) for block in (400, 800)]
    assert [one.status for one in linker.link(stories).decisions].count("matched") == 1


def robberies(count):
    days = (dt.date(2018, 2, 1) + dt.timedelta(13 * number) for number in range(count))
    return [(day, "robbery", f"{n % 19 + 1}00 block of {grid_town.STREETS[n % 10]} St") for n, day in enumerate(days)]


def test_a_study_learns_its_own_share_of_missing_records_and_how_late_they_are_dated(tmp_path):
    news = robberies(80)
    police = [(f"{day + dt.timedelta(1)} 09:00", "Robbery", place) for day, _, place in news[::2]]
    learned = grid_town.build(tmp_path, news=news, police=police).summary.news.weights
    assert learned.missing_share == pytest.approx(0.5, abs=0.08)
    assert learned.levels["day"]["day_after"] > fitted_weights().levels["day"]["day_after"] + 1


def test_the_next_build_learns_from_verdicts(tmp_path):
    news = robberies(12)
    police = [(f"{day + dt.timedelta(25)} 09:00", "Larceny", place) for day, _, place in news]
    study = grid_town.build(tmp_path, news=news, police=police)
    for number in range(1, 11):
        (row,) = reviewing.records_with_id(study, f"R{number:05}")
        reviewing.link(study, grid_town.outcomes(study)[f"n{number}"]["id"], row)
    before, after = study.summary.news.weights, rebuilt(study).summary.news.weights
    assert after.missing_share < before.missing_share / 2


def test_an_undated_follow_up_is_offered_the_old_record_on_its_block(linker):
    later = (DAY - dt.date(1970, 1, 1)).days + 500
    undated = {"day": None, "first_day": None, "last_day": None, "published": later}
    decision, records = outcome(linker, "homicide", "600 block of Juniper St", **undated)
    assert decision.status == "possible" and "DIED-1" in records


def test_a_notice_that_gives_last_year_by_mistake_finds_this_years_record(linker):
    today = (DAY - dt.date(1970, 1, 1)).days
    slipped = dict.fromkeys(["day", "first_day", "last_day"], today - 366) | {"published": today}
    decision, records = outcome(linker, "robbery", "1700 block of Birch St", "14:20", **slipped)
    assert (decision.status, records) == ("matched", ["STREET-1"])


def test_another_corner_of_the_street_is_weak_evidence_where_nothing_is_placed(tmp_path):
    police = [(f"{DAY} 12:00", "Larceny", "Ivy St / Quay Rd")]
    study = grid_town.build(tmp_path, news=[(DAY, "theft", "Ivy St & Hazel St")], police=police, streets=[])
    assert "another corner" in grid_town.outcomes(study)["n1"]["reason"]


def test_a_like_record_next_door_that_day_keeps_a_row_off_the_list_whatever_its_hour(tmp_path):
    news = [(*row, "Marlow", "22:00") for row in robberies(40)]
    police = [(f"{news[0][0]} 04:30", "Robbery", "200 block Alder St"), *grid_town.background(["Robbery"], 500)]
    table = grid_town.write_csv(tmp_path / "timed.csv", ["date", "type", "address", "city", "time"], news)
    streets = [grid_town.write_streets(tmp_path)]
    build_study(
        tmp_path / "s", Changes(police=[grid_town.write_police(tmp_path, police)], news=[table], streets=streets)
    )
    first = BuiltStudy.open(tmp_path / "s").incidents().sort_values("date").iloc[0]
    assert first["no_record_probability"] > 0.8 and first["status"] == "possible"


def test_a_death_investigation_next_door_is_offered_for_a_killing_however_common_other_calls_are(tmp_path):
    calls = [*grid_town.background(["Lost Property"], 6000), *grid_town.background()]
    police = [(f"{DAY} 12:00", "Death Investigation", "1100 block Elder St")]
    study = grid_town.build(tmp_path, news=[(DAY, "homicide", "1000 block of Elder St")], police=police, rest=calls)
    assert grid_town.outcomes(study)["n1"]["records"][:1] == ["R00001"]


def test_ties_between_streets_and_between_places_fall_alike_in_every_process():
    script = """
from darkfigure.linking.record_index import RecordedStreets
from geo.addresses.parser import parse_address
names = "Alder Park", "North Birch", "West Cedar Way", "Elder Court", "South Fir Place", "Gorse Way", "East Hazel"
print(RecordedStreets([parse_address(f"100 {name}{end}") for name in names for end in ("", " St")])._names)
from geo.places.names import PlaceNames
print(PlaceNames(["Linnet Hall", "Osprey Garage"]).resolve("Linnet and Osprey Hall"))
"""
    runs = (
        subprocess.run(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True, check=True
        )
        for seed in "1234"
    )
    assert len({run.stdout for run in runs}) == 1


@pytest.fixture(scope="module")
def campus(tmp_path_factory):
    """A town's file, and a college's log that names its hall and gives the day of each report."""
    folder = tmp_path_factory.mktemp("campus")
    thefts = [(f"{2018 + month // 12}-{month % 12 + 1:02}-03 10:00", "Larceny") for month in range(48)]
    rows = [(when, when, offence) for when, offence in thefts]
    rows += [("2020-08-07 23:00", "2020-08-09 10:00", "Rape"), ("2020-10-07 23:00", "2020-10-07 23:30", "Rape")]
    rows = [(f"C{number}", *row, "Linnet Hall") for number, row in enumerate(rows)]
    log = grid_town.write_csv(
        folder / "log.csv", ["Case", "Date Occurred", "Date Reported", "Offense", "Location"], rows
    )
    places = grid_town.write_csv(folder / "places.csv", ["name", "address"], [("Linnet Hall", "1010 Elder St")])
    rest = grid_town.background(("Larceny",) * 30 + ("Rape",))
    police = grid_town.write_police(folder, [(f"{DAY} 02:00", "Rape", "1000 block Ivy St"), *rest])
    news, streets = grid_town.write_news(folder, [(DAY, "theft", "100 Alder St")]), grid_town.write_streets(folder)
    build_study(folder / "study", Changes(police=[police, log], news=[news], streets=[streets], places=places))
    return stored_linker(BuiltStudy.open(folder / "study").results)


def odds(linker, record, *story, **fields):
    (row,) = linker.records.columns["id"].index[linker.records.columns["id"] == record]
    return linker.compare(told(linker, *story, **fields), [row], fitted_weights())["odds"].item()


def test_another_force_s_record_far_from_a_hall_that_the_log_knows_is_unlikely(campus):
    story = "R00001", "sexual", "1010 Elder St", "02:00"
    assert odds(campus, *story, place="Linnet Hall") < odds(campus, *story) / 10


@pytest.mark.parametrize(("record", "day", "counts"), [("C48", "2020-08-04", True), ("C49", "2020-10-04", False)])
def test_a_crime_after_the_story_ran_is_unlikely_unless_its_date_may_be_the_report_s(campus, record, day, counts):
    days = dict.fromkeys(["day", "first_day", "last_day"], day_number(day))
    before, after = (
        odds(campus, record, "sexual", "", place="Linnet Hall", published=day_number(day) + wait, **days)
        for wait in (1, 6)
    )
    assert (before < after / 10) == counts
