"""Invented files on a grid of streets, and the chance that they hold a story's record."""

import datetime as dt
import random

import msgspec
import pandas as pd
import pytest
import shapely

from darkfigure.days import day_number
from darkfigure.incidents.scenes import Incident, Scene
from darkfigure.linking.coverage_gate import CoverageGate
from darkfigure.linking.record_index import RecordIndex
from darkfigure.police.coverage import CoverageEdit, FileCoverage
from darkfigure.police.coverage_inference import infer_coverage
from darkfigure.police.records import assemble_records
from darkfigure.readers.police.layout import Layout
from darkfigure.readers.police.police_files import read_police
from darkfigure.store.parquet import to_frame
from darkfigure.views.police_files import area_in_words, type_in_words
from geo.addresses.parser import parse_address
from geo.geocoding.location import Location, Spot
from geo.geocoding.street_index import StreetIndex

STREETS = ["Alder", "Birch", "Cedar", "Dogwood", "Elder", "Fir", "Gorse", "Hazel", "Ivy", "Juniper"]
EVERYDAY = ["Larceny"] * 4 + ["Vandalism", "Burglary", "Simple assault", "Aggravated assault", "Robbery"]
BOUNDARY = shapely.box(-87.001, 47.499, -86.9582, 47.519)


def point(block, street):
    return -87 + block * 2e-5, 47.5 + STREETS.index(street) * 0.002


def rows(offences=EVERYDAY, count=3000, *, years=(2018, 2019, 2020), where=lambda *_: True, points=True):
    dice, made = random.Random(f"{offences}{years}"), []
    while len(made) < count:
        day = dt.date(dice.choice(years), 1, 1) + dt.timedelta(dice.randrange(365))
        block, street = dice.randrange(1, 21) * 100, dice.choice(STREETS)
        if where(block, street, day):
            place = dict(zip(("longitude", "latitude"), point(block, street), strict=True)) if points else {}
            made.append({"date": day, "offence": dice.choice(offences), "address": f"{block} {street} St", **place})
    return made


@pytest.fixture
def gate(tmp_path):
    def gate(*files, boundary=None, edit=None, place_of=lambda address: None):
        tables, index = {}, StreetIndex()
        for number, lines in enumerate(files):
            pd.DataFrame(lines).to_csv(path := tmp_path / f"export{number}.csv", index=False)
            tables[path.name] = read_police(path, Layout())
        records = to_frame(assemble_records(tables, index, offence_types={}).table)
        records["place"] = records["address"].astype(str).map(place_of)
        coverage = infer_coverage(records, dict.fromkeys(tables, edit or CoverageEdit()), boundary)
        return CoverageGate(RecordIndex(records), index, coverage)

    return gate


def cover(gate, kind="robbery", day="2019-06-12", at=(900, "Elder"), *, last=None, located=True, **told):
    address = parse_address(at if isinstance(at, str) else f"{at[0]} {at[1]} St")
    location = Location.at(Spot(*point(*at), 60), "block") if located and not isinstance(at, str) else None
    days = {"first_day": day and day_number(day), "last_day": day_number(last or day)}
    scene = Scene(mention=0, article=0, address=address, location=location, type=kind, **days, **told)
    return gate.check([Incident([scene])])[0]


def held(*story, **told):
    """True above the chance at which a row is listed, False under an even chance, and None between them."""
    found = cover(*story, **told)
    assert found.probability > 0.8 or found.reason
    return True if found.probability > 0.8 else False if found.probability < 0.5 else None


def test_a_file_of_rapes_does_not_cover_fondling(gate):
    rapes = gate(rows(["Rape"], 300))
    assert [held(rapes, "sexual", subtype=kind) for kind in ("rape", None, "fondling")] == [True, None, False]
    assert cover(rapes, "sexual", subtype="fondling").reason == "The police files do not cover fondling."
    assert "does not cover fondling or indecent exposure" in type_in_words(rapes.files.files[0], "sexual")
    assert held(gate(rows(["Rape", "Sexual battery"], 300)), "sexual", subtype="fondling")


def test_a_few_rapes_in_a_small_log_do_not_rule_out_fondling(gate):
    assert held(gate(rows(count=600) + rows(["Rape"], 3)), "sexual", subtype="fondling")


def test_armed_assaults_do_not_cover_a_punch_until_the_file_widens(gate):
    files = gate(rows(["Aggravated assault"], 900) + rows(["Simple assault"], 600, years=[2020]))
    assert held(files, "assault", subtype="stabbing", hit=True)
    assert [held(files, "assault", day, weapon="none") for day in ("2019-06-12", "2020-06-12")] == [False, True]


def test_a_table_of_people_shot(gate):
    lines = [row | {"fatal": number % 5 == 0} for number, row in enumerate(rows(count=600))]
    shot = gate([{name: cell for name, cell in row.items() if name != "offence"} for row in lines], boundary=BOUNDARY)
    assert held(shot, "homicide", subtype="shooting")
    assert held(shot, "assault", subtype="shooting", hit=True, death_probability=0.4, type_probability=0.6)
    assert held(shot, "robbery", weapon="gun", hit=True)
    assert held(shot, "homicide", subtype="stabbing") is False
    assert held(shot, "assault", subtype="shooting", hit=False) is False
    assert held(shot, "robbery", weapon="gun") is False


def test_a_file_of_gun_crime_or_of_carjackings_covers_no_other_robbery(gate):
    guns, cars = gate(rows(["Robbery with a firearm"], 300)), gate(rows(["Carjacking"], 300))
    assert [held(guns, weapon=weapon) for weapon in ("gun", "knife")] == [True, False]
    assert [held(cars, subtype=subtype) for subtype in ("carjacking", None)] == [True, False]


def test_a_file_of_homicides_covers_as_far_as_someone_died(gate):
    killings = gate(rows(["Homicide"], 300))
    found = cover(killings, "homicide", subtype="shooting", death_probability=0.7)
    assert found.probability == pytest.approx(0.7) and "whether anyone died" in found.reason
    assert held(killings, "assault", death_probability=0.05) is False


def test_a_doubtful_type_matters_only_where_the_files_lack_the_others(gate):
    assert held(gate(rows(["Robbery"], 300)), type_probability=0.6) is None
    assert held(gate(rows([*EVERYDAY, "Auto theft", "Fraud"])), type_probability=0.6)


def test_a_range_of_days_gets_the_share_that_is_covered(gate):
    files = gate(rows(where=lambda block, street, day: f"{day:%Y-%m}" != "2019-06"))
    assert held(files) is False
    assert cover(files, day="2019-05-02", last="2019-06-30").probability == pytest.approx(0.5, abs=0.05)
    assert [held(files, day=None, last=last) for last in ("2020-11-01", "2024-01-01")] == [None, False]


def test_a_file_of_report_dates_must_run_on_after_a_sexual_assault(gate):
    lines = [{"reported": row.pop("date"), **row} for row in rows([*EVERYDAY, "Sexual assault"])]
    assert [held(gate(lines), kind, "2020-12-15") for kind in ("robbery", "sexual")] == [True, None]


def test_yearly_files_of_one_log_have_no_gap_at_new_year_or_in_a_rare_types_quiet_year(gate):
    first = rows(count=200, years=[2018], where=lambda block, street, day: day < dt.date(2018, 12, 27))
    files = gate(first, rows(count=200, years=[2019]) + rows(["Arson"], 2, years=[2019]))
    assert held(files, day="2018-12-29") and held(files, "arson", "2018-06-12")


def test_a_file_may_cover_only_some_wards_in_some_years(gate):
    lines = rows(count=9000, where=lambda block, street, day: block <= 1000 or day.year > 2018)
    files, east, west = gate(lines), (1700, "Elder"), (400, "Elder")
    assert [held(files, day="2018-06-12", at=at) for at in (west, east)] == [True, False]
    assert held(files, at=east)
    assert "only a part of it from 1 Jan 2018" in area_in_words(files.files.files[0])
    assert held(gate(lines, edit=CoverageEdit(area="records")), day="2018-06-12", at=east)


def outside_the_campus(block, street, day):
    return not (600 <= block <= 1300 and street in STREETS[2:8])


def test_a_silent_neighbourhood_is_another_forces_unless_the_file_is_thin(gate):
    found = cover(gate(rows(where=outside_the_campus), boundary=BOUNDARY))
    assert found.probability < 0.5 and found.elsewhere
    assert held(gate(rows(["Robbery"], where=outside_the_campus), boundary=BOUNDARY))
    assert held(gate(rows(["Robbery"], where=outside_the_campus)))


def test_a_place_beyond_the_boundary_is_elsewhere_and_one_on_it_is_in_doubt(gate):
    files = gate(rows(["Robbery"], 300), boundary=BOUNDARY)
    assert [held(files, at=(block, "Elder")) for block in (2080, 2100, 2600)] == [True, None, False]


@pytest.mark.parametrize(
    ("at", "expected"), [("950 Elder St", True), ("Elder St", True), ("8800 Elder St", False), ("900 Quarry Rd", False)]
)
def test_a_full_file_of_addresses_covers_the_streets_and_blocks_that_it_names(gate, at, expected):
    assisted = [rows(count=1, points=False)[0] | {"offence": "Assist agency", "address": "900 Quarry Rd"}] * 9
    assert held(gate(rows(points=False) + assisted), at=at) is expected


def test_a_small_file_of_addresses_says_little_against_a_block(gate):
    assert held(gate(rows(count=30, points=False)), at="3000 Elder St")


def test_a_campus_log_holds_its_own_buildings_wherever_they_are(gate):
    log = gate(rows(points=False), place_of=lambda address: "Wren Hall" if "Ivy" in address else None)
    assert [held(log, at="900 Quarry Rd", place=place) for place in ("Wren Hall", "Corner Deli")] == [True, False]


def test_one_forces_types_are_not_claimed_for_anothers_streets(gate):
    county = [
        row | {"address": row["address"].replace(" St", "wood Rd")} for row in rows(["Rape", *EVERYDAY], points=False)
    ]
    files = gate(rows(points=False), county)
    assert [held(files, "sexual", at=at, subtype="rape") for at in ("900 Ivy St", "900 Ivywood Rd")] == [False, True]


def test_coverage_stored_without_subtypes_or_parts_still_decodes():
    span = '[["2018-01-01", "2018-12-31"]]'
    stored = f"""{{"file": "a", "cases": 9, "spans": {span}, "types": {{"robbery": {{"cases": 9, "spans": {span}}}}},
        "area": null, "area_note": "", "report_dates": false}}"""
    assert type_in_words(msgspec.json.decode(stored, type=FileCoverage), "robbery") == "Yes"
