"""Mending a study in bulk, and what Review and the list show of its records."""

import shlex
import shutil
import subprocess
import sys

import pytest

from darkfigure.errors import InputError
from darkfigure.exports.catalogue import export_table
from darkfigure.exports.disclosure import without_units
from darkfigure.study import reviewing
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.study.nearest_records import nearest_records, rejected_records
from darkfigure.study.obstacles import obstacles, unknown_places, with_named_places
from darkfigure.study.record_columns import file_rows
from darkfigure.study.searching import find_incidents, find_stories
from darkfigure.views.maps import case_map
from darkfigure.views.report import write_report
from darkfigure.views.unreported import unreported_list
from tests import grid_town
from tests.reviewing import DAY, NEWS, POLICE, now, of, rebuilt, small_study, with_police, write_stories

STUCK = [
    *((f"2020-06-{day:02}", "robbery", f"{day}00 block of Gorse St", "Upper Quay") for day in (9, 11)),
    (DAY, "robbery", "500 block of Larch St"),
    (DAY, "theft", "Tern Library"),  # may be that day's larceny, and so is not stuck
    ("2020-06-13", "theft", "Tern Library"),
    (DAY, "rape", "Heron Hall"),
    NEWS[3],
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return small_study(tmp_path_factory.mktemp("stuck"), STUCK, POLICE[::2])


@pytest.fixture
def stuck(built, tmp_path):
    return BuiltStudy.open(shutil.copytree(built.path, tmp_path / "study"))


def build(study, *options):
    command = [sys.executable, "-m", "darkfigure", "build", study.path, *options]
    return subprocess.run(command, capture_output=True, text=True, check=True).stderr


def test_the_reasons_are_grouped_and_a_confirmed_incident_leaves_them(stuck):
    assert [f"{one.sentence} {one.advice}" for one in obstacles(stuck)] == [
        "2 name a place that is not on your list. Say where each place is.",
        "2 were put in Upper Quay. If that is a part of Marlow, say so. If not, this is right.",
        "1 is of a period or a kind that the police files lack. Add records that cover them. "
        "Their types are robbery (1). Their years are 2011 (1).",
        "1 has an address that is not on the map. If such places are in Marlow, add a fuller street file.",
    ]
    reviewing.confirm(stuck, of(stuck, "n7")["id"])
    assert [one.remedy for one in obstacles(now(stuck))] == ["places", "town", "streets"]


def test_the_commands_that_a_build_prints_mend_them_all(stuck):
    said = build(stuck)
    assert "6 of 7 incidents could not be checked" in said and "Heron" not in said
    commands = [shlex.split(line)[3:] for line in said.splitlines() if line.startswith("    darkfigure build")]
    assert commands[:2] == [["--place", "Tern Library=ADDRESS"], ["--local-name", "Upper Quay"]]
    said = build(stuck, *commands[1], "--place", "Tern Library=1944 Ivy St", "--place", "Heron Hall=47.5064, -86.9925")
    assert "2 of 7 incidents could not be checked" in said
    assert of(stuck, "n4")["records"] == ["R00002"] and of(stuck, "n6")["mappable"]
    assert {of(stuck, name)["status"] for name in ("n1", "n2")} == {"unreported"}
    assert "Heron" not in write_report(now(stuck), Filters())
    assert "1 names a place" in build(stuck, "--place", "Tern Library=")


def test_a_sexual_offences_building_is_named_only_on_request(stuck):
    assert unknown_places(stuck, exact=False) == {"Tern Library": 1}
    assert unknown_places(stuck, exact=True) == {"Tern Library": 1, "Heron Hall": 1}


@pytest.mark.parametrize("where", ["400 Nowhere Rd", "Ivy St", "-86.99, 47.50"])
def test_a_place_that_is_not_on_the_map_is_refused_and_changes_nothing(stuck, where):
    with pytest.raises(InputError, match="Tern Library"):
        rebuilt(stuck, edit=lambda settings: with_named_places(settings, {"Tern Library": where}))
    assert now(stuck).version == stuck.version and "Tern" not in (stuck.path / "study.toml").read_text()


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("elder street", ["n1"]),
        ("1000 block of Elder", ["n1"]),
        ("345 Alder", ["n2", "n5"]),
        ("alder farwick", ["n5"]),
        ("2020-06-12", ["n3"]),
        ("June 10, 2020 alder", ["n2", "n5"]),
        ("3/4/2011", ["n4"]),
        ("2011-03", ["n4"]),
        ("r00001", ["n2"]),
        ("N3", ["n3"]),
        ("(*", []),
        ("Larch", []),
    ],
)
def test_incidents_are_found_by_address_day_or_reference(unreviewed, typed, found):
    assert sorted(unreviewed.incidents()["articles"][find_incidents(unreviewed, typed)].str[0]) == found


def test_the_comment_sheets_reference_finds_its_incident_and_a_headline_its_story(study, tmp_path):
    (reference,) = export_table(study, "comment_sheet", Filters())["reference"]
    assert find_incidents(study, f" {reference.lower()}").tolist() == [of(study, "n1").name]
    study = rebuilt(study, news=[write_stories(tmp_path, [{"id": "p", "title": "Pie fair opens", "text": "Pies."}])])
    assert [find_stories(study, typed)["id"].tolist() for typed in ("pie", "2020-06-11", "tart")] == [["p"], ["p"], []]


@pytest.mark.parametrize("with_ids", [True, False])
def test_a_records_other_columns_come_from_its_own_row(study, with_ids):
    def write(folder, rows, name):
        rows = [("2019-06-10 09:30", *rows[0][1:]), *rows]  # the year before had the same number
        lines = [[f"C{max(1, at):04}", *row, f"Closed {at}", "7B", f"Officer {at}"] for at, row in enumerate(rows)]
        lines[1:1] = [["", "", "", "", "a note between the rows", "", ""], ["", "", "Total", "", "", "", ""]]
        header = ["Case Number", "Date Occurred", "Offense", "Address", "Disposition", "Apt", "Taken by"]
        return grid_town.write_csv(folder / name, header[not with_ids :], [line[not with_ids :] for line in lines])

    study = with_police(study, POLICE, write=write)
    (cells,) = map(without_units, file_rows(study, of(study, "n2")["record_rows"][0]))
    assert (cells["Disposition"], cells["Taken by"], "Apt" in cells) == ("Closed 1", "Officer 1", False)
    assert "Closed" not in export_table(study, "police", Filters(), exact=True).to_csv()


def test_no_distance_is_given_from_a_story_that_names_only_a_street(tmp_path):
    study = small_study(tmp_path, [(DAY, "robbery", "Elder St")], [(f"{DAY} 15:00", "Larceny", "1944 Ivy St")])
    (why,) = rejected_records(study, study.incidents(), exact=False)["why_not"]
    assert "m away" not in why


def test_a_listed_row_gives_its_nearest_record_by_block_and_why_it_is_not_the_one(tmp_path):
    news = [NEWS[0], ("2020-06-14", "robbery", "1100 block of Elder St")]
    study = small_study(tmp_path, news, [(f"{DAY} 15:00", "Larceny", "1944 Ivy St")])
    first, second = (row for _, row in export_table(study, "unreported", Filters()).filter(like="nearest").iterrows())
    assert first.tolist()[:4] == ["R00001", DAY, "Larceny", "1900 block of Ivy St"]
    assert first.iloc[4].endswith("km away, on the same day. The offence differs. It is too far away.")
    assert second.isna().all()
    shown = unreported_list(study, Filters()).table["Nearest record"].tolist()
    assert shown[0] == "The police files hold no record of those days." and shown[1].startswith("Larceny, 1900 block")


def test_a_record_that_was_ruled_out_is_the_nearest(study):
    reviewing.no_record(study, of(study, "n2")["id"])
    rows = export_table(now(study), "unreported", Filters()).set_index("id").loc[of(study, "n2")["id"]]
    assert rows["nearest_record_id"] == "R00001" and rows["nearest_record_why_not"].endswith("A reviewer ruled it out.")


def test_the_nearest_record_gives_away_no_building_of_a_sexual_offence(tmp_path):
    halls = [(f"2019-0{month}-03 10:00", "Larceny", "Heron Hall, 1000 Elder St") for month in range(1, 9)]
    study = small_study(tmp_path, [(DAY, "rape", "Heron Hall")], [("2020-06-11 10:00", "Rape", halls[0][2]), *halls])
    reviewing.no_record(study, of(study, "n1")["id"])
    (why_not,) = export_table(now(study), "unreported", Filters())["nearest_record_why_not"]
    assert "named place" not in why_not


def test_records_on_one_spot_are_each_numbered_once(tmp_path):
    twins = [(f"{DAY} 0{hour}:00", "Burglary", "300 block Alder St") for hour in (1, 5, 9)]
    study = small_study(tmp_path, NEWS[1:2], twins)
    incident = of(study, "n1")
    (panel,) = case_map(incident, nearest_records(study, incident["id"]).head(3)).panels
    assert [set(layer.rows["number"]) for layer in panel.layers[1:]] == [{"2, 3"}, {"1"}]
