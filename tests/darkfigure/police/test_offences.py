import pytest

from darkfigure.readers.offence_names import classify_offence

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
