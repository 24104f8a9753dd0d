from darkfigure.incidents.named_scenes import Telling, join_names
from geo.addresses.parser import parse_address
from geo.geocoding.named_places import KnownPlace


def telling(row, *, name=None, address=None, day=1, is_scene=True):
    place = name and KnownPlace(name, "a building")
    parsed = address and parse_address(address)
    return Telling(row, row, bool(name), is_scene, 0.9, "robbery", 0.9, day, None, parsed, None, place, False)


def test_a_name_and_an_address_of_one_crime_make_one_scene():
    (scene,) = join_names([telling(0, address="40 Pell St"), telling(1, name="Fenner Hall")])
    assert (scene.address, scene.place.name) == (parse_address("40 Pell St"), "Fenner Hall")


def test_of_two_names_for_one_crime_the_first_stays():
    (scene,) = join_names([telling(0, name="Fenner Hall"), telling(1, name="Osprey Quad")])
    assert scene.place.name == "Fenner Hall"


def test_crimes_on_different_days_keep_their_own_places():
    scenes = join_names([telling(0, name="Fenner Hall"), telling(1, name="Osprey Quad", day=2)])
    assert [scene.place.name for scene in scenes] == ["Fenner Hall", "Osprey Quad"]


def test_a_place_that_is_no_scene_names_none():
    (scene,) = join_names([telling(0, address="40 Pell St"), telling(1, name="Fenner Clinic", is_scene=False)])
    assert scene.place is None
