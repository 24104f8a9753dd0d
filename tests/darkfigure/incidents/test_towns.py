import pytest

from darkfigure.incidents.scenes import Incident, Scene
from darkfigure.incidents.towns import Towns
from geo.geocoding.location import Location


def incident(*towns, force=None):
    """Each town is that of another story."""
    fields = {"address": None, "location": None, "type": "assault", "force": force}
    return Incident([Scene(mention=at, article=at, town=town, **fields) for at, town in enumerate(towns)])


@pytest.mark.parametrize(
    ("city", "town"),
    [
        ("New York, NY", "Queens"),
        ("New York, NY", "Astoria"),
        ("New York, NY", "New York City"),
        ("Chicago, IL", "South Side"),
        ("Chicago, IL", "Cook County"),
        ("Chicago, IL", "Illinois"),
        ("Washington, DC", "Georgetown"),
    ],
)
def test_a_part_of_the_city_or_the_region_round_it_is_no_other_town(city, town):
    assert Towns(city).other_town(incident(town)) is None


@pytest.mark.parametrize(
    ("city", "town"),
    [
        ("Chicago, IL", "Evanston"),
        ("Chicago, IL", "North Chicago"),
        ("Chicago, IL", "Tucson"),
        ("Chicago, IL", "DuPage County"),
        ("Chicago, IL", "another county"),
        ("Columbus, OH", "Columbus, GA"),
    ],
)
def test_another_town_or_county_is_named_in_the_reason(city, town):
    probability, reason = Towns(city).elsewhere(incident(town))
    assert probability > 0.8
    assert reason == f"The story puts it in {town}."


def test_the_studys_own_area_outranks_a_namesake_far_away():
    assert Towns("Chicago, IL").other_town(incident("Pullman")) == "Pullman"
    assert Towns("Chicago, IL", ["Pullman"]).elsewhere(incident("Pullman")) == (0.0, "")


def test_the_citys_police_vouch_for_a_name_that_no_town_nearby_has():
    towns = Towns("Chicago, IL")
    assert towns.elsewhere(incident("Pullman", force="Chicago Police"))[0] < 0.2
    assert towns.elsewhere(incident("Evanston", force="Chicago Police"))[0] > 0.3


def test_a_place_with_its_own_police_is_a_town_however_near():
    assert Towns("Chicago, IL").other_town(incident("Cicero", force="Cicero police")) == "Cicero"


def test_each_story_has_a_vote():
    assert Towns("Chicago, IL").other_town(incident("Tucson", "Chicago", "Chicago")) is None


def test_a_name_whose_stories_find_their_records_is_local():
    towns, incidents = Towns("Chicago, IL"), [incident(town) for town in ("Pullman", "Tucson") * 3]
    towns.learn(incidents, matched={0, 2})
    assert [towns.other_town(one) for one in incidents[:2]] == [None, "Tucson"]


@pytest.mark.parametrize(
    ("force", "is_other"),
    [
        ("Tulsa Police Department", False),
        ("TPD", False),
        ("Tulsa County Sheriff's Office", True),
        ("Owasso police", True),
    ],
)
def test_another_forces_case_is_marked(force, is_other):
    towns = Towns("Tulsa, OK")
    assert (towns.other_force(incident(None, force=force))[0] > 0.5) == towns.is_other_force(force) == is_other


@pytest.mark.parametrize(("latitude", "is_other"), [(36.15, False), (36.4, True)])
def test_a_sheriff_seldom_has_a_case_in_the_middle_of_a_large_city(latitude, is_other):
    spot = Location(latitude, -95.99, latitude, -95.99, "block", 60.0)
    scene = Scene(mention=0, article=0, address=None, location=spot, type="assault", force="Tulsa County Sheriff")
    assert (Towns("Tulsa, OK").other_force(Incident([scene]))[0] > 0.5) == is_other
