import json

import pytest

from darkfigure.incidents.named_scenes import Telling, join_names
from darkfigure.pipeline.build import build_study
from darkfigure.pipeline.changes import Changes
from darkfigure.study.built import BuiltStudy
from geo.addresses.parser import parse_address
from geo.geocoding.named_places import KnownPlace
from tests.grid_town import write_csv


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


def test_a_house_is_placed_by_its_cross_street_where_no_numbers_are_known(tmp_path):
    corners = [("Alder St", f"{name} Ave", -87 + at / 100, 47.5) for at, name in enumerate(["Birch", "Cedar", "Elder"])]
    streets = write_csv(tmp_path / "corners.csv", ["street1", "street2", "longitude", "latitude"], corners)
    text = "A man was shot on Sunday. Police responded to 539 Alder Street near Elder Avenue around 3:30 a.m."
    (tmp_path / "news.jsonl").write_text(json.dumps({"id": "a", "published": "2020-06-08", "text": text}))
    build_study(tmp_path / "study", Changes(news=[tmp_path / "news.jsonl"], streets=[streets]))
    (incident,) = BuiltStudy.open(tmp_path / "study").incidents().itertuples()
    assert (incident.precision, incident.longitude) == ("crossing", pytest.approx(-86.98))
