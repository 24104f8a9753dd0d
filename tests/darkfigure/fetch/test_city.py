"""Invented towns in files of the Census's shape. Two counties meet at x = 5, on a grid of hundredths of a degree."""

import geopandas as gpd
import pytest
import shapely
from typer.testing import CliRunner

import darkfigure
from darkfigure.commands.cli import make_app
from darkfigure.errors import InputError
from darkfigure.fetch.city import fetch_city


def degrees(shape):
    return shapely.transform(shape, lambda points: points / 100 + (-72.8, 41.6))


def areas(*rows):
    """Each is a name, a kind, its government's code, its county, and where it begins and ends."""
    names, kinds, statuses, counties, wests, easts = zip(*rows, strict=True)
    columns = {
        "STATEFP": "09",
        "COUNTYFP": counties,
        "GEOID": [f"09{county}{at:05}" for at, county in enumerate(counties)],
        "NAME": names,
        "NAMELSAD": [f"{name} {kind}".strip() for name, kind in zip(names, kinds, strict=True)],
        "FUNCSTAT": statuses,
    }
    return gpd.GeoDataFrame(columns, geometry=degrees(shapely.box(wests, 0, easts, 1)), crs=4269)


def streets(**starts):
    ranges = {"LFROMHN": "101", "LTOHN": "199", "RFROMHN": "100", "RTOHN": "198", "ZIPL": "06999", "ZIPR": "06999"}
    lines = [degrees(shapely.LineString([(x, 0.5), (x + 0.2, 0.5)])) for x in starts.values()]
    columns = {"TLID": range(len(starts)), "FULLNAME": [f"{name} St" for name in starts]} | ranges
    return gpd.GeoDataFrame(columns, geometry=lines, crs=4269)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    layers = {
        ("place", "09"): areas(
            ("Marlow", "city", "A", "", 4, 6),
            ("Marlow", "CDP", "S", "", 20, 21),
            ("St. Wren", "city", "A", "", 3, 5),
            ("Tarn", "city", "N", "", 10, 11),
            ("Tarn/Heath County metro government (balance)", "", "F", "", 11, 13),
            ("Quill-Fen", "urban county", "A", "", 14, 15),
            ("Sedge City", "city", "A", "", 16, 17),
            ("Rushby City", "city", "A", "", 7, 8),
            ("Rushby", "CDP", "S", "", 18, 19),
        ).drop(columns="COUNTYFP"),
        ("cousub", "09"): areas(
            ("Marlow", "town", "A", "110", 0, 5),
            ("Fenwick", "town", "A", "190", 5, 10),
            ("Fenwick", "town", "A", "190", 10, 18),
            ("Rushby", "charter township", "A", "190", 18, 30),
        ),
        ("county", "us"): areas(("Heath", "County", "A", "190", 5, 30)),
        ("addrfeat", "09110"): streets(Far=0, Alder=4.2),
        ("addrfeat", "09190"): streets(Birch=5.5, Cedar=10.5, Elm=14.5, Gorse=16.5, Hazel=18.5),
    }
    folder, served = tmp_path_factory.mktemp("tiger"), {}
    for (layer, area), frame in layers.items():
        name = f"tl_2025_{area}_{layer}"
        frame.to_file(folder / f"{name}.shp.zip", driver="ESRI Shapefile")
        served[f"/TIGER2025/{layer.upper()}/{name}.zip"] = (folder / f"{name}.shp.zip").read_bytes()
    return served


@pytest.fixture
def census(serve, files):
    return serve(lambda path, _: files.get(path, (404, b"", {})))


def test_a_city_in_two_counties_builds_as_it_is_saved(census, tmp_path):
    arguments = ["fetch", "Marlow, CT", "--server", census, "--output", str(tmp_path / "new")]
    saved, boundary = CliRunner().invoke(make_app(("fetch",)), arguments).stdout.splitlines()
    assert sorted(gpd.read_file(saved)["FULLNAME"]) == ["Alder St", "Birch St"]
    police = tmp_path / "police.csv"
    police.write_text("id,date,offense,address\n1,2022-03-04,Robbery,120 Alder St\n2,2022-03-05,Theft,150 Birch St\n")
    study = darkfigure.build(tmp_path / "study", police=[police], streets=[saved], boundary=boundary, city="Marlow, CT")
    assert study.table("police")["longitude"].tolist() == pytest.approx([-72.757, -72.744], abs=0.001)


@pytest.mark.parametrize(
    ("city", "name", "span"),
    [
        ("marlow connecticut", "Marlow city", (4, 6)),
        ("Town of Marlow, Conn.", "Marlow town", (0, 5)),
        ("Saint Wren, CT, USA", "St. Wren city", (3, 5)),
        ("Tarn, CT", "Tarn/Heath County metro government (balance)", (10, 13)),
        ("Quill, CT", "Quill-Fen urban county", (14, 15)),
        ("Sedge, CT", "Sedge City city", (16, 17)),
        ("Rushby, CT", "Rushby charter township", (18, 30)),
        ("Rushby Township, CT", "Rushby charter township", (18, 30)),
        ("0919000002, CT", "Fenwick town", (10, 18)),
        ("Heath County, CT", "Heath County", (5, 30)),
    ],
)
def test_the_name_that_people_use_finds_the_area(census, tmp_path, city, name, span):
    saved = fetch_city(city, tmp_path, server=census)
    assert saved.name == f"{name}, CT"
    assert gpd.read_file(saved.boundary).total_bounds[::2] == pytest.approx([x / 100 - 72.8 for x in span], abs=1e-4)
    assert sorted(tmp_path.iterdir()) == [saved.boundary, saved.streets]


def test_a_county_that_only_borders_the_city_is_not_fetched(serve, files, tmp_path):
    asked = []
    fetch_city("St. Wren, CT", tmp_path, server=serve(lambda path, _: asked.append(path) or files[path]))
    assert [path[-18:-13] for path in asked if "ADDRFEAT" in path] == ["09110"]


@pytest.mark.parametrize(
    ("city", "cause"),
    [
        ("Fenwick, CT", '2 places called Fenwick.*"0919000001, CT" for the Fenwick town near'),
        ("Marlo, CT", "Did you mean Marlow"),
        ("Old County, CT", "planning regions"),
        ("Springfield", "with its state"),
        ("Leeds, England", "with its state"),
        ("", "with its state"),
    ],
)
def test_unclear_names(census, tmp_path, city, cause):
    with pytest.raises(InputError, match=cause):
        fetch_city(city, tmp_path, server=census)
    assert not list(tmp_path.iterdir())


def test_a_file_that_the_census_withholds_can_be_brought_by_hand(serve, files, tmp_path):
    withheld = "/TIGER2025/ADDRFEAT/tl_2025_09190_addrfeat.zip"
    url = serve(lambda path, _: (403, b"", {}) if path == withheld else files[path])
    with pytest.raises(InputError, match=f"403.*{withheld} in a browser"):
        fetch_city("Marlow, CT", tmp_path, server=url)
    assert not list(tmp_path.iterdir())
    (tmp_path / "tl_2025_09190_addrfeat.zip").write_bytes(files[withheld])
    assert len(gpd.read_file(fetch_city("Marlow, CT", tmp_path, server=url).streets)) == 2
