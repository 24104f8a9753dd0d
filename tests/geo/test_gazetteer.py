import pytest

from geo.gazetteer import find_town, states_with_county, town_key, towns_named_in


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("New York City", "New York"),
        ("Baltimore City", "BALTIMORE"),
        ("City of Marlow", "Marlow"),
        ("downtown Marlow", "Marlow"),
        ("St. Louis, MO", "Saint Louis"),
        ("Ft. Worth", "Fort Worth"),
        ("San José", "San Jose"),
        ("Winston-Salem", "Winston Salem"),
        ("Coeur d’Alene", "Coeur d'Alene"),
    ],
)
def test_spellings_of_one_town_agree(one, other):
    assert town_key(one) == town_key(other)


@pytest.mark.parametrize("name", ["Kansas City", "Union City", "Oklahoma City"])
def test_city_stays_where_it_is_part_of_the_name(name):
    assert town_key(f"{name}, US") == name.lower()


@pytest.mark.parametrize(
    ("text", "zone"),
    [
        ("New York, NY", "America/New_York"),
        ("City of Saint Louis, MO", "America/Chicago"),
        ("Billings, MT", "America/Denver"),
        ("Billings, Montana", "America/Denver"),
        ("Dingle, Ireland", "Europe/Dublin"),
    ],
)
def test_a_town_is_found_by_any_spelling(text, zone):
    assert find_town(text).timezone == zone


def test_a_county_is_known_by_its_states():
    assert states_with_county("albemarle county") == ["VA"]


def test_a_file_name_may_name_its_town():
    assert towns_named_in("new_york2019.calls.csv")[0].name == "New York City"
