import pytest

from darkfigure.readers.offence_names import classify_offence, seriousness
from extraction.incident_types import INCIDENT_TYPES

NAMES = {
    "sexual": "Rape; CRIM SEXUAL ASSAULT; Forcible Fondling; Peeping Tom; Assault | Sexual battery; 11A; CSC",
    "homicide": "Murder & Nonnegligent Manslaughter; CRIMINAL HOMICIDE; 09A; Homocide; Other | Murder",
    "assault": "Attempted Murder; BATTERY | AGGRAVATED: HANDGUN; Malicious Wounding; 13B; Person Shot; Shooting; "
    "Assault - no weapon; Agg Assault-Gun; Violence and sexual offences; Non-fatal shooting",
    "robbery": "Carjacking; ROBBERY | ARMED: HANDGUN; 120; Vehicular Hijacking",
    "burglary": "Break and Enter Commercial; B&E; 220; BURGLARY | UNLAWFUL ENTRY; Burgulary",
    "theft": "Theft from Motor Vehicle; THEFT F/AUTO; Burglary of Vehicle; Larceny - Shoplifitng; 23F; Bike - stolen; "
    "Theft of Motor Vehicle Parts or Accessories; Larceny-Theft (except motor vehicle theft); Theft | Firearm",
    "vehicle_theft": "Motor Vehicle Theft; VEHICLE - STOLEN; theft-of-motor-vehicle; 240; Larceny | Auto theft",
    "vandalism": "Criminal Mischief; Destruction/Damage/Vandalism of Property; 290",
    "arson": "Arson; 200",
    "weapons": "Weapon Law Violations; Shots Fired; 520; Discharging a firearm",
    "other": "Sex Offender Registration Violation; SEX OFFENSE | SEX OFFENDER: FAIL TO REGISTER; Identity Theft; "
    "Prostitution; Stolen Property Offenses; Possession of burglary tools; Burglar Alarm; Drug/Narcotic; 35A; "
    "Recovered Vehicle; Hit and run - property damage",
}


@pytest.mark.parametrize("incident_type", NAMES)
def test_names_and_codes(incident_type):
    names = NAMES[incident_type].split("; ")
    assert {name: classify_offence(name).type for name in names} == dict.fromkeys(names, incident_type)


@pytest.mark.parametrize(
    ("name", "hidden"),
    [
        ("Shots Fired", "assault"),
        ("Death Investigation", "homicide"),
        ("Injured Person", "sexual"),
        ("Assist Agency", "*"),
        ("Suspicious Activity", "*"),
        ("Offence Against a Person", "sexual"),
    ],
)
def test_vague_names_say_what_they_may_hide(name, hidden):
    kind = classify_offence(name)
    assert kind.vague and hidden in kind.may_hide


def test_definite_names_are_not_vague():
    assert not any(classify_offence(name).vague for name in ("Aggravated Assault", "Narcotics", "Robbery"))
    assert classify_offence("Simple Assault").minor and not classify_offence("Aggravated Assault").minor


def test_unmapped_names_are_listed_and_can_be_mapped(assemble, town):
    rows = [*town(7), town(1, start=7)[0] | {"offence": "Code 99"}]
    listed = {one.offence: (one.type, one.vague, one.source) for one in assemble(rows).offences}
    assert listed["Code 99"] == ("other", True, "unmapped")
    mapped = assemble(rows, offence_types={"Code 99": "arson"}).table.to_pylist()[-1]
    assert (mapped["type"], mapped["vague"]) == ("arson", False)


@pytest.mark.parametrize(
    ("name", "incident_type"),
    [
        ("243.4", "sexual"),
        ("211", "robbery"),
        ("PC 459", "burglary"),
        ("459 PC Burglary - vehicle", "theft"),
        ("459: PC; Auto burglary", "theft"),
        ("10851 VC", "vehicle_theft"),
        ("245(a)(1) ADW/NOT F/ARM", "assault"),
        ("664/187 PC", "assault"),
        ("240 PC", "assault"),
        ("240", "vehicle_theft"),  # as NIBRS has it
        ("Theft over $211", "theft"),
        ("PL 240.26(1) Harassment", "other"),
    ],
)
def test_sections_of_the_penal_code(name, incident_type):
    assert classify_offence(name).type == incident_type


@pytest.mark.parametrize(
    ("name", "types"),
    [
        ("Receiving stolen property; Robbery; Vandalism", {"robbery", "vandalism", "other"}),
        ("Burglary, Possession of burglary tools", {"burglary", "other"}),
        ("594: PC; Graffiti 243.4(a): PC; Touching", {"sexual", "vandalism"}),
        ("Theft, identity", {"other"}),
        ("Homicide, justifiable", {"other"}),
    ],
)
def test_a_cell_of_several_charges_takes_the_most_serious_and_keeps_the_rest(assemble, town, name, types):
    record = assemble([*town(7), town(1, start=7)[0] | {"offence": name}]).table.to_pylist()[-1]
    assert record["type"] == min(types, key=seriousness)
    assert {kind for bit, kind in enumerate(INCIDENT_TYPES) if record["charges"] >> bit & 1} == types


def told(assemble, town, *columns, **cells):
    """The named columns of the records of a file that has these cells. None takes a column away."""
    count = len(next(filter(None, cells.values())))
    rows = [row | {name: given and given[at] for name, given in cells.items()} for at, row in enumerate(town(count))]
    table = assemble([{name: cell for name, cell in row.items() if cell is not None} for row in rows]).table
    return list(zip(*(table[name].to_pylist() for name in columns), strict=True))


def test_subtype_and_weapon_are_given_only_where_the_row_settles_them(assemble, town):
    rows = {
        ("Homicide", "Knife"): ("stabbing", "knife"),
        ("Aggravated assault", "Handgun"): (None, "gun"),  # it may have been fired or only shown
        ("Aggravated assault", "Blunt object"): ("armed", "other"),
        ("Simple assault", ""): ("unarmed", "none"),
        ("Robbery - no weapon", ""): (None, "none"),
        ("Theft of a firearm", ""): (None, None),
        ("Sexual battery", ""): ("fondling", None),
        ("261(a)(2) PC", ""): ("rape", None),
        ("Sexual assault", ""): (None, None),
        ("Voyeurism", ""): ("exposure", None),
    }
    offences, weapons = zip(*rows, strict=True)
    assert told(assemble, town, "subtype", "weapon", offence=offences, weapon_used=weapons) == list(rows.values())


def test_a_yes_or_no_column_names_the_weapon(assemble, town):
    found = told(assemble, town, "subtype", "weapon", offence=["Aggravated assault"] * 2, Shooting=["Y", "N"])
    assert found == [("shooting", "gun"), (None, None)]


def test_a_table_of_people_shot_is_typed_by_who_died_and_tells_of_victims_alone(assemble, town):
    found = told(
        assemble,
        town,
        *("type", "subtype", "weapon", "fatal", "victim_youngest", "victim_oldest", "victim_sex"),
        offence=None,
        is_fatal=["true", "false", "false"],
        suspect_age=["30", "31", "32"],
        suspect_sex=["M", "M", "M"],
        victim_age_group=["<18", "65+", "0"],
        victim_sex=["F", "Male", "U"],
    )
    assert found == [
        ("homicide", "shooting", "gun", True, 0, 17, "f"),
        ("assault", "shooting", "gun", False, 65, 110, "m"),
        ("assault", "shooting", "gun", False, None, None, None),
    ]


def test_the_age_in_a_log_of_arrests_is_no_victims(assemble, town):
    assert told(assemble, town, "victim_oldest", "victim_sex", age=["30"], sex=["M"]) == [(None, None)]


def test_offences_as_yes_or_no_columns(assemble, town):
    flags = {"Robbery": "0100", "VehicleTheft": "1100", "SexOffense": "0010"}
    found = told(assemble, town, "type", "vague", offence=None, **flags)
    assert found == [("vehicle_theft", False), ("robbery", False), ("sexual", False), ("other", True)]


def test_numbered_columns_of_charges(assemble, town):
    charges = {"charge_1": ["Trespass", "Theft", "Arson"], "charge_2": ["Robbery", "", ""]}
    assert told(assemble, town, "type", offence=None, **charges) == [("robbery",), ("theft",), ("arson",)]


def test_a_withheld_number_joins_no_cases_and_a_real_one_is_kept_beside_the_id(assemble, town):
    numbers = ["REDACTED", "REDACTED", "15-XXXX", "15-XXXX", *(f"15-70{n:02}" for n in range(26))]
    found = told(assemble, town, "id", "case", case_number=numbers, id=[f"r{n + 1}" for n in range(30)])
    assert len({case for _, case in found}) == 30
    assert found[-1] == ("r30", "15-7025")
