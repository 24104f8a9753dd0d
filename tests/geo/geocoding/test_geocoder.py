"""An invented town, laid out in metres east and north of its origin."""

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from geo.addresses.parser import parse_address, parse_street
from geo.geocoding.geocoder import Geocoder
from geo.geocoding.location import Location, Spot
from geo.geocoding.street_data import Crossing, House, Range, StreetData
from geo.geocoding.street_index import StreetIndex
from geo.projection import Projection

TOWN = Projection(-87.2, 47.6)


def degrees(x, y):
    return tuple(map(float, TOWN.to_degrees(x, y)))


def line(*points):
    return TOWN.geometry_to_degrees(shapely.LineString(points))


def streets(*ranges):
    rows = [Range(parse_street(name), first, last, line(*points), True) for name, first, last, *points in ranges]
    return StreetData(ranges=rows, centrelines=[(row.street, row.geometry) for row in rows])


def police(index, points):
    index.add_known_points(
        [parse_address(text) for text, *_ in points], *zip(*(degrees(*p[1:]) for p in points), strict=True)
    )
    return Geocoder(index)


def metres_from(location, x, y, *, exact=False):
    point = (location.longitude, location.latitude) if exact else (location.block_longitude, location.block_latitude)
    return float(np.hypot(*np.subtract(TOWN.to_metres(*point), (x, y))))


@pytest.fixture(scope="module")
def geocoder():
    data = streets(
        ("E Alder St", 100, 399, (0, 0), (600, 0)),
        ("E Alder St", 600, 699, (1000, 0), (1200, 0)),
        ("W Alder St", 199, 100, (-400, 0), (-200, 0)),
        ("Birch Ave", 0, 199, (200, -200), (200, 200)),
        ("Cedar Ave", 0, 199, (500, 20), (500, 420)),
        ("Loop Rd", 1, 99, (1020, -10), (1020, 100), (1180, 100), (1180, -10)),
        ("Mill Rd", 100, 199, (0, 3000), (200, 3000)),
        ("Mill Rd", 100, 199, (9000, 3000), (9200, 3000)),
        ("Salt and Pepper Ln", 100, 199, (0, 900), (200, 900)),
    )
    data.houses.append(House(parse_street("Birch Ave"), 151, *degrees(225, 170)))
    return Geocoder(StreetIndex([data]))


@pytest.mark.parametrize(
    ("text", "precision", "x", "y"),
    [
        ("200 block of East Alder Street", "block", 300, 0),
        ("300 block of Alder", "block", 500, 0),
        ("200 block of E Adler St", "block", 300, 0),
        ("100 block of Birch Road", "nearby", 200, 100),
        ("500 block of E Alder St", "interpolated", 1000, 0),
        ("700 block of E Alder St", "nearby", 1100, 0),
        ("Alder and Birch", "crossing", 200, 0),
        ("0 Birch Ave / E Alder St", "crossing", 200, 0),
        ("Cedar Street at Alder Street", "crossing", 500, 10),
        ("Alder St between Birch and Cedar avenues", "crossing", 350, 5),
        ("100 Salt & Pepper Ln", "address", 100, 900),
        ("Birch Avenue", "street", 200, 0),
    ],
)
def test_each_method_gives_its_precision(geocoder, text, precision, x, y):
    location = geocoder.locate(parse_address(text))
    assert location.precision == precision
    assert metres_from(location, x, y) < 15


def test_houses_have_their_own_point_and_share_the_blocks(geocoder):
    point, ranged, reversed_range = (
        geocoder.locate(parse_address(t)) for t in ("151 Birch Av", "110 Birch Av", "110 W Alder")
    )
    assert metres_from(point, 225, 170, exact=True) < 1
    assert metres_from(ranged, 200, 21, exact=True) < 2
    assert metres_from(reversed_range, -220, 0, exact=True) < 2
    assert point[2:4] == ranged[2:4] == geocoder.locate(parse_address("1XX BIRCH AVE"))[:2]


@pytest.mark.parametrize("text", ["100 block of Alder St", "100 block of Mill Rd"])
def test_ambiguity_stays(geocoder, text):
    assert geocoder.locate(parse_address(text)) is None
    assert len(geocoder.candidates(parse_address(text))) == 2


@pytest.mark.parametrize(
    "text", ["9900 block of Birch Ave", "100 Quince St", "Birch and Cedar", "200 N Alder St", "Marlow"]
)
def test_nothing_falls_to_the_centre(geocoder, text):
    assert geocoder.candidates(parse_address(text)) == []


def test_radii_are_true(geocoder):
    street = geocoder.locate(parse_address("Alder Street"))
    assert street.radius_m == pytest.approx(800, abs=5)
    assert not street.mappable
    assert geocoder.locate(parse_address("Loop Rd and Alder St")).radius_m == pytest.approx(160, abs=5)


def test_what_the_index_knows(geocoder):
    index = geocoder.index
    assert [street.before for street in index.resolve_street(parse_street("Alder"))] == ["E", "W"]
    assert not index.has_street(parse_street("Quince St"))
    assert [index.has_block(parse_address(t)) for t in ("100 Birch", "900 Birch", "Birch", "1 Quince")] == [
        True,
        False,
        None,
        None,
    ]


def test_police_points_fill_an_empty_index():
    index = StreetIndex()
    assert Geocoder(index).locate(parse_address("Alder and Birch")) is None
    on_block = [("1XX ALDER ST", x, 0) for x in range(0, 200, 20)]
    geocoder = police(index, [*on_block, ("1XX ALDER ST", 5000, 5000), ("5XX ALDER ST", 900, 0), ("ELM / OAK", 0, 700)])
    assert metres_from(geocoder.locate(parse_address("100 block of Alder")), 90, 0) < 1
    assert metres_from(geocoder.locate(parse_address("300 block of Alder")), 500, 0) < 60
    assert metres_from(geocoder.locate(parse_address("Oak and Elm")), 0, 700) < 60
    assert index.has_block(parse_address("300 Alder St")) is None
    assert not geocoder.locate(parse_address("Elm")).mappable


def test_a_street_with_no_numbers_takes_them_from_the_grid():
    crossings = [
        Crossing(parse_street("N Dogwood Ave"), parse_street(f"W {n}th St"), *degrees(0, n * 200)) for n in range(4, 12)
    ]
    neighbours = [(f"15XX N {name} AVE", x, 1500) for name, x in (("ASH", -400), ("BAY", -200), ("ELM", 300))]
    geocoder = police(StreetIndex([StreetData(crossings=crossings)]), neighbours)
    assert metres_from(geocoder.locate(parse_address("1500 block of N Dogwood")), 0, 1500) < 60
    (drawn,) = geocoder.index.lines()
    assert (drawn.name, round(TOWN.geometry_to_metres(drawn.geometry).length)) == ("N Dogwood Ave", 1400)


@given(st.integers(0, 5000), st.integers(0, 5000), st.booleans())
def test_a_lone_house_cannot_be_told_from_its_neighbours(x, y, from_police):
    def block_point(x, y):
        if from_police:
            geocoder = police(StreetIndex(), [("117 Alder St", x, y)] * 3)
        else:
            geocoder = Geocoder(
                StreetIndex([StreetData(houses=[House(parse_street("Alder St"), 117, *degrees(x, y))])])
            )
        return geocoder.locate(parse_address("117 Alder St"))

    location = block_point(x, y)
    assert metres_from(location, x, y) < 60
    centre = TOWN.to_metres(location.block_longitude, location.block_latitude)
    assert block_point(centre[0] + 35, centre[1] - 35)[2:4] == location[2:4]


def test_the_online_geocoder_gets_only_blocks_that_the_index_lacks(geocoder):
    asked = []
    answer = Location.at(Spot(-87, 47, 200), "online")
    online = Geocoder(geocoder.index, online=lambda address: asked.append(address) or answer)
    found = online.locate_all(
        map(parse_address, ["117 Quince St", "125 Quince St", "117 Birch Av", "100 Mill Rd", "Quince"])
    )
    assert [address.label(exact=True) for address in asked] == ["100 block of Quince St"]
    assert [one and one.precision for one in found] == ["online", "online", "address", None, None]


def test_points_cover_every_street_of_a_name(geocoder):
    x, y = TOWN.to_metres(*geocoder.street_points(parse_street("Alder Street")).T)
    assert np.abs(y).max() < 1
    assert all(np.abs(x - spot).min() <= 45 for spot in (-390, -210, 10, 333, 590, 1100))
    assert np.abs(x - 800).min() > 150
    assert geocoder.street_points(parse_street("Quince St")).shape == (0, 2)


@pytest.fixture(scope="module")
def boroughs():
    corners = [
        ("3 AVENUE", "20 STREET", 0, 0),
        ("3 AVENUE", "21 STREET", 0, 80),
        ("3 AVENUE", "EAST 20 STREET", 9000, 0),
        ("3 AVENUE", "EAST 21 STREET", 9000, 90),
        ("WREN STREET", "QUARRY AVENUE", 4000, 4000),
        ("QUARRY AVENUE", "104 STREET", 4300, 4000),
    ]
    crossings = [Crossing(parse_street(a), parse_street(b), *degrees(x, y)) for a, b, x, y in corners]
    return Geocoder(StreetIndex([StreetData(crossings=crossings)]))


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("Third Avenue near 20th Street", [(0, 0), (9000, 0)]),
        ("Third Avenue and East 20th Street", [(9000, 0)]),
        ("Third Avenue between 20th and 21st streets", [(0, 40), (9000, 45)]),
        ("Ada J. Wren Street and Quarry Avenue", [(4000, 4000)]),
        ("104-20 Quarry Avenue", [(4300, 4000)]),
    ],
)
def test_a_table_of_crossings_gives_every_place_that_is_meant(boroughs, text, points):
    found = sorted(boroughs.candidates(parse_address(text)), key=lambda one: one.longitude)
    assert [metres_from(one, *point) < 5 for one, point in zip(found, points, strict=True)] == [True] * len(points)


def test_a_house_whose_cross_street_is_unlisted_keeps_its_street(boroughs):
    assert boroughs.locate(parse_address("21-15 Quarry Avenue")).precision == "street"


def test_a_range_of_blocks_reaches_from_end_to_end(geocoder):
    location = geocoder.locate(parse_address("100 - 399 BLOCK OF E ALDER ST"))
    assert metres_from(location, 300, 0) < 5
    assert location.radius_m >= 270


def test_a_ranges_point_teaches_its_middle_block():
    geocoder = police(StreetIndex(), [("100 - 599 BLOCK OF ALDER ST", 500, 0)])
    assert geocoder.locate(parse_address("300 block of Alder St")).precision == "block"


def test_a_point_given_to_a_whole_street_teaches_no_block():
    geocoder = police(StreetIndex(), [(f"{n}XX ALDER ST", 500, 0) for n in range(1, 7)] + [("1XX ALDER ST", 2000, 0)])
    assert metres_from(geocoder.locate(parse_address("100 block of Alder St")), 2000, 0) < 60
    assert geocoder.locate(parse_address("600 block of Alder St")) is None


def test_streets_meet_between_their_known_blocks():
    points = [("1XX ALDER ST", 0, 0), ("9XX ALDER ST", 1200, 0), ("1XX ELM ST", 600, -500), ("7XX ELM ST", 600, 500)]
    assert metres_from(police(StreetIndex(), points).locate(parse_address("Alder and Elm")), 600, 0) < 80


def test_a_corner_of_a_numbered_grid_is_one_of_its_blocks():
    geocoder = police(StreetIndex(), [("745 S 200 E", 300, -1000)])
    assert metres_from(geocoder.locate(parse_address("200 East and 700 South")), 300, -1000) < 60


def test_a_street_of_no_length_has_its_one_point():
    geocoder = Geocoder(StreetIndex([StreetData(centrelines=[(parse_street("Alder St"), line((0, 0), (0, 0)))])]))
    assert len(geocoder.street_points(parse_street("Alder St"))) == 1


def test_a_file_of_part_of_a_street_does_not_draw_the_rest_to_it():
    alder = parse_street("Alder St")
    patch = StreetData(
        centrelines=[(alder, line((0, 0), (200, 0)))], houses=[House(alder, 110, *degrees(100, 10))], is_patchy=True
    )
    geocoder = police(StreetIndex([patch]), [("500 Alder St", 900, 0), ("700 Alder St", 1300, 0)])
    assert metres_from(geocoder.locate(parse_address("600 Alder St")), 1100, 0) < 80
    assert not geocoder.locate(parse_address("Alder St")).mappable
    assert geocoder.index.has_block(parse_address("300 Alder St")) is None
