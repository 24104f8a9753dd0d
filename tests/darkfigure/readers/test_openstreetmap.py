import osmium
import pytest

import darkfigure
from darkfigure.errors import InputError
from darkfigure.limits import MAX_EXTRACT_BYTES
from darkfigure.readers.geodata import read_boundary, read_streets
from darkfigure.study.built import BuiltStudy
from darkfigure.views.maps import study_basemap
from geo.addresses.parser import parse_address
from geo.geocoding.geocoder import Geocoder
from geo.geocoding.street_index import StreetIndex
from tests.grid_town import write_csv, write_news


def tags(**given):
    return "".join(f'<tag k="{key.replace("addr_", "addr:")}" v="{value}"/>' for key, value in given.items())


def node(number, x, y, **given):
    """Thousandths of a degree east and north."""
    return f'<node id="{number}" lon="{-87 + x / 1000}" lat="{47.5 + y / 1000}">{tags(**given)}</node>'


def way(number, nodes, **given):
    return f'<way id="{number}">' + "".join(f'<nd ref="{one}"/>' for one in nodes) + f"{tags(**given)}</way>"


def corners(first, x, y):
    return "".join(node(first + at, x + dx, y + dy) for at, (dx, dy) in enumerate([(-1, -1), (1, -1), (1, 1), (-1, 1)]))


# Ways come before their nodes, and the nodes out of order, as Overpass gives them. Node 99 lies outside the extract.
ELEMENTS = [
    way(2, [9, 8, 99], highway="residential", name="Alder Street", alt_name="Mill Road"),
    way(1, [7, 6], highway="primary", name="Birch Avenue"),
    way(3, [10, 11, 12, 13, 10], building="dormitory", name="Ada Quill Hall", short_name="The Inkwell",
        addr_housenumber="214", addr_street="Alder Street"),
    way(4, [20, 21, 22]),
    way(5, [22, 23, 20]),
    way(6, [31, 32], addr_interpolation="even"),
    f'<relation id="1"><member type="way" ref="4" role="outer"/><member type="way" ref="5" role="outer"/>'
    f'{tags(type="multipolygon", leisure="park", name="Tarn Park")}</relation>',
    node(9, 0, 0), node(8, 12, 0), node(7, 2, -5), node(6, 2, 5), corners(20, 8, 5), corners(10, 4, 1),
    node(31, 6, 0.2, addr_housenumber="300", addr_street="Alder Street"),
    node(32, 10, 0.2, addr_housenumber="500", addr_street="Alder Street"),
    node(33, 1, 0.2, addr_housenumber="110;112", addr_street="Alder Street", building="house", name="Pell Family"),
    node(40, 1, 4, building="yes", name="Pell House"),
    node(34, 1, 1, office="lawyer", name="Ida Pell"),
    node(35, 1, 2, amenity="dentist", name="Dr. Ida Pell"),
    node(36, 1, 3, historic="memorial", name="Ida Pell Memorial"),
    node(37, 2, 0, highway="bus_stop", name="Alder and Birch"),
    node(38, 11, 1, railway="station", name="Fenwick"),
    node(39, 5, -1, amenity="cafe", name="Blue Kettle", alt_name="Kettle Corner"),
]  # fmt: skip


@pytest.fixture
def extract(tmp_path):
    path = tmp_path / "town.osm"
    path.write_text(f'<?xml version="1.0" encoding="UTF-8"?>\n<osm version="0.6">{"".join(ELEMENTS)}</osm>')
    return path


def converted(extract, suffix):
    with osmium.SimpleWriter(path := extract.with_name(f"copy.{suffix}")) as writer:
        for element in osmium.FileProcessor(extract):
            writer.add(element)
    return path


@pytest.mark.parametrize("suffix", ["osm", "osm.pbf", "osm.gz", "osm.bz2"])
def test_an_extract_gives_streets_houses_and_places(extract, suffix):
    geocoder = Geocoder(index := StreetIndex(read_streets(converted(extract, suffix).rename(extract.with_name("map")))))
    geocoder.add_landmarks()

    def east(location):
        return round((location.longitude + 87) * 1000, 1)

    written = ["112 Alder St", "214 Alder St", "400 Alder St", "Alder and Birch", "Mill Rd and Birch Ave"]
    assert [east(geocoder.locate(parse_address(text))) for text in written] == [1, 4, 8, 2, 2]
    assert [east(geocoder.locate_place(name)) for name in ("Quill Hall", "the Inkwell", "Tarn Park")] == [4, 4, 8]
    assert {place.name: place.kind for place in index.places} == {
        "Ada Quill Hall": "a residence hall",
        "Tarn Park": "a park",
        "Fenwick Station": "a station",
        "Blue Kettle": "a bar or restaurant",
    }
    assert sorted(line.kind for line in index.lines()) == ["park", "street", "street"]


def test_a_study_needs_no_other_file_and_credits_it(extract, tmp_path):
    rows = [(1, "2020-03-05 10:00", "Robbery", "214 Alder St"), (2, "2020-04-09 11:00", "Theft", "Kettle Corner")]
    police = write_csv(tmp_path / "police.csv", ["Case Number", "Date Occurred", "Offense", "Location"], rows)
    news = write_news(tmp_path, [("2020-03-05", "robbery", "The Inkwell")])
    study = darkfigure.build(tmp_path / "study", police=[police], news=[news], streets=[extract], city="Marlow")
    assert study.table("police")["latitude"].notna().all()
    assert study.table("incidents")["records"].map(list).tolist() == [["1"]]
    assert study_basemap(BuiltStudy.open(tmp_path / "study")).credit == "© OpenStreetMap contributors"
    study.report(tmp_path / "report.html")
    assert "© OpenStreetMap contributors" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("suffix", ["osm", "osm.pbf", "osm.gz", "osm.bz2"])
def test_a_cut_extract_is_refused(extract, suffix):
    path = converted(extract, suffix)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match="cut short"):
        read_streets(path)


def test_other_refusals_name_their_cause(extract, monkeypatch):
    with pytest.raises(InputError, match="Add it as a street file"):
        read_boundary(extract)
    extract.write_text(f'<osm version="0.6">{ELEMENTS[0]}</osm>')
    with pytest.raises(InputError, match="no named streets"):
        read_streets(extract)
    monkeypatch.setitem(MAX_EXTRACT_BYTES, "osm", 10)
    with pytest.raises(InputError, match="over the limit"):
        read_streets(extract)
