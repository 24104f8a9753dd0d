import json
import zipfile

import geopandas as gpd
import pytest
import shapely

from darkfigure.errors import InputError
from darkfigure.readers.geodata import locate_places, read_areas, read_boundary, read_places, read_streets
from geo.addresses.parser import parse_address
from geo.geocoding.geocoder import Geocoder
from geo.geocoding.street_index import StreetIndex

ALDER = shapely.LineString([(-78.5, 38.0), (-78.498, 38.0)])
BIRCH = shapely.LineString([(-78.499, 37.999), (-78.499, 38.001)])
SQUARE = shapely.box(-78.51, 37.99, -78.49, 38.01)


def geojson(folder, *rows):
    features = [{"type": "Feature", "properties": row, "geometry": shape.__geo_interface__} for row, shape in rows]
    return text_file(folder, json.dumps({"type": "FeatureCollection", "features": features}), "layer.geojson")


def text_file(folder, text, name="table.csv"):
    (folder / name).write_text(text)
    return folder / name


def shapefile_in_feet(folder, rows, shapes, *, parts=("shp", "shx", "dbf", "prj")):
    gpd.GeoDataFrame(rows, geometry=shapes, crs=4326).to_crs(2284).to_file(folder / "layer.shp")
    with zipfile.ZipFile(folder / "layer.zip", "w") as archive:
        for part in parts:
            archive.write(folder / f"layer.{part}", f"inner/layer.{part}")
    return folder / "layer.zip"


def read_street_index(paths):
    return StreetIndex(data for path in paths for data in read_streets(path))


def locate(path, text):
    location = Geocoder(read_street_index([path])).locate(parse_address(text))
    return location.precision, pytest.approx(location.longitude, abs=5e-5)


@pytest.mark.parametrize(
    "row",
    [
        {"FULLNAME": "N Alder St", "LFROMHN": "101", "LTOHN": "199", "RFROMHN": None, "RTOHN": None, "OFFSETL": "N"},
        {
            "PRE_DIR": "N",
            "STREET_NAM": "ALDER",
            "STREET_TYP": "ST",
            "L_F_ADD": 101,
            "L_T_ADD": 199,
            "F_CROSS": "OAK ST",
        },
        {"St_PreDir": "North", "St_Name": "Alder", "St_PosTyp": "Street", "FromAddr_R": 101.0, "ToAddr_R": 199.0},
        {
            "FromStreet": "OAK ST",
            "label": "N ALDER ST",
            "from_left": 101,
            "to_left": 199,
            "from_right": 0,
            "to_right": 0,
        },
    ],
)
def test_ranges(tmp_path, row):
    path = geojson(tmp_path, (row, ALDER))
    assert locate(path, "125 North Alder Street") == ("address", -78.4995)
    assert [street.label() for street in read_street_index([path]).streets] == ["N Alder St"]


def test_census_edges_in_feet_keep_rivers_out_of_the_geocoder(tmp_path):
    rows = {
        "MTFCC": ["S1400", "H3010"],
        "FULLNAME": ["Alder St", "Birch Crk"],
        "LFROMADD": ["100", None],
        "LTOADD": ["198", None],
    }
    path = shapefile_in_feet(tmp_path, rows, [ALDER, BIRCH])
    index = read_street_index([path])
    assert locate(path, "100 block of Alder") == ("block", -78.499)
    assert ([line.kind for line in index.lines()], len(index.streets)) == (["street", "water"], 1)


def test_block_lines_and_scenery(tmp_path):
    path = geojson(
        tmp_path,
        ({"Street": "ALDER ST", "Block": "300", "kind": "street"}, ALDER),
        ({"Street": "BIRCH AVE", "Block": "0", "kind": "street"}, BIRCH),
        ({"Street": "Alder Park", "kind": "park"}, SQUARE),
    )
    assert locate(path, "317 Alder St") == ("block", -78.499)
    assert locate(path, "Alder and Birch") == ("crossing", -78.499)
    assert read_street_index([path]).lines()[2].kind == "park"


@pytest.mark.parametrize(
    ("table", "text", "precision"),
    [
        ("X,Y,ST_NUMBER,PREDIR,ST_NAME,SUFFIX\n-78.4971,38.001,12,W,SOUTH,ST", "12 W South St", "address"),
        ("Full Address;Lat;Lon\n12 Alder St #4;38,001;-78,4971\n14 Alder St;38,0012;-78,4972", "12 Alder", "address"),
        ("street_1,street_2,longitude,latitude\nALDER,BIRCH,-78.4971,38.001", "Birch and Alder", "crossing"),
        ('where,location\nAlder St & Birch Av,"(38.001, -78.4971)"', "Birch and Alder", "crossing"),
        ('the_geom,street\n"LINESTRING (-78.4971 38, -78.4971 38.001)",Alder St', "Alder St", "street"),
    ],
)
def test_tables(tmp_path, table, text, precision):
    assert locate(text_file(tmp_path, table), text) == (precision, -78.4971)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("address,x,y\n12 Alder St,11480000,3900000", "not degrees"),
        ("address,owner\n12 Alder St,x", "no columns of longitude"),
        ("height,lon,lat\n12,-78.5,38.1", "Its columns are: height"),
    ],
)
def test_unusable_street_files_name_the_cause(tmp_path, table, cause):
    with pytest.raises(InputError, match=cause):
        read_street_index([text_file(tmp_path, table)])


def test_grouped_thousands_are_read_and_unused_rows_counted(tmp_path):
    table = "number;street;lon;lat\n1.800;Alder St;-78,4971;38,0011\n12;Alder St;-78,4871;38,0012\n14;Alder St;;"
    index = read_street_index([text_file(tmp_path, table)])
    assert [sorted(known.houses) for known in index.streets.values()] == [[12, 1800]]
    assert "1 of 3 rows" in index.warnings[0]


def test_boundaries(tmp_path):
    assert read_boundary(shapefile_in_feet(tmp_path, {"id": [1]}, [SQUARE])).bounds == pytest.approx(SQUARE.bounds)
    assert read_boundary(text_file(tmp_path, shapely.to_geojson(SQUARE), "bare.json")).equals(SQUARE)
    assert read_boundary(geojson(tmp_path, ({}, SQUARE.boundary))).equals(SQUARE)
    with pytest.raises(InputError, match="no areas"):
        read_boundary(geojson(tmp_path, ({"name": "Alder St"}, ALDER)))
    with pytest.raises(InputError, match=r"\.prj"):
        read_boundary(shapefile_in_feet(tmp_path, {"id": [1]}, [SQUARE], parts=("shp", "shx", "dbf")))


def test_a_file_that_points_at_another_is_not_followed(tmp_path):
    private = geojson(tmp_path, ({"name": "Private"}, SQUARE))
    layer = f'<OGRVRTLayer name="layer"><SrcDataSource>{private}</SrcDataSource></OGRVRTLayer>'
    link = f"<OGRVRTDataSource>{layer}</OGRVRTDataSource>"
    with zipfile.ZipFile(tmp_path / "link.zip", "w") as archive:
        archive.writestr("layer.shp", link)
    for path in (
        tmp_path / "link.zip",
        text_file(tmp_path, link, "link.geojson"),
        text_file(tmp_path, link, "link.vrt"),
    ):
        with pytest.raises(InputError):
            read_boundary(path)


def test_esri_areas_with_holes_and_islands(tmp_path):
    rings = [shapely.box(*box).exterior.coords[:] for box in ((1, 1, 5, 5), (2, 2, 3, 3), (7, 7, 8, 8))]
    features = [
        {"attributes": {"OBJECTID": 1, "CITY_NAME": "Marlow", "NBHD_NAME": name}, "geometry": {"rings": some}}
        for name, some in (("Quay", rings), ("Heath", rings[1:2]), ("Fen", rings[2:]))
    ]
    document = {"spatialReference": {"wkid": 4326}, "features": features}
    areas = read_areas(text_file(tmp_path, json.dumps(document), "areas.json"))
    assert dict(zip(areas["name"], shapely.area(areas.geometry.array), strict=True)) == {
        "Quay": 16,
        "Heath": 1,
        "Fen": 1,
    }


def test_places_by_address_or_coordinates_become_the_last_offline_rung(tmp_path):
    geocoder = Geocoder(read_street_index([geojson(tmp_path, ({"name": "Alder St", "from": 100, "to": 199}, ALDER))]))
    table = """Name,Category,Address,Latitude,Longitude
        Wren Hall,Dorm,,38.01,-78.51
        ,Bar,117 Alder St,,
        Lost Inn,Bar,5 Quince St,,
        Chain Cafe,Cafe,,38.02,-78.52
        Chain Cafe,Cafe,,38.05,-78.55"""
    places = locate_places(read_places(text_file(tmp_path, table)), geocoder)
    assert places[["name", "category"]].to_numpy().tolist()[:2] == [
        ["Wren Hall", "dorm"],
        ["100 block of Alder St", "bar"],
    ]
    assert places.attrs["unplaced"] == ["Lost Inn"]
    assert geocoder.locate(parse_address("WREN HALL, Room 12")).precision == "place"
    assert geocoder.locate_place("the Wren Hall").latitude == 38.01
    assert geocoder.locate_place("Chain Cafe") is None
