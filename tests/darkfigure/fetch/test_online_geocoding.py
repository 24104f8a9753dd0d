import sqlite3
import time
from contextlib import closing

import pytest
from typer.testing import CliRunner

import darkfigure
from darkfigure.commands.cli import make_app
from darkfigure.errors import InputError
from darkfigure.pipeline.online_geocoding import choose_geocoder, online_geocoder
from darkfigure.store.preferences import load_preferences, set_geocoder, set_map_tiles
from geo.addresses.parser import parse_address
from geo.errors import GeocodingError
from geo.geocoding.geocoder import Geocoder
from geo.geocoding.street_index import StreetIndex


@pytest.fixture(autouse=True)
def own_preferences(tmp_path, monkeypatch):
    monkeypatch.setenv("DARKFIGURE_CONFIG", str(tmp_path))


def nominatim(number="100", road="Alder Street", town="Marlow"):
    return [
        {
            "lat": "47.6",
            "lon": "-87.2",
            "display_name": town,
            "address": {"house_number": number, "road": road, "town": town},
        }
    ]


def feature(**properties):
    return {"features": [{"geometry": {"coordinates": [-87.2, 47.6]}, "properties": {"name": "A result"} | properties}]}


def arcgis(address, kind):
    return {
        "candidates": [{"address": address, "location": {"x": -87.2, "y": 47.6}, "attributes": {"Addr_type": kind}}]
    }


def locate(*texts, city="Marlow, MI"):
    return Geocoder(StreetIndex(), online=online_geocoder(city)).locate_all(map(parse_address, texts))


@pytest.mark.parametrize(
    ("provider", "reply", "text", "is_found"),
    [
        ("nominatim", nominatim(), "117 Alder St", True),
        ("nominatim", [], "117 Alder St", False),
        ("nominatim", nominatim(number="", road=""), "117 Alder St", False),
        ("nominatim", nominatim(number="900"), "117 Alder St", False),
        ("nominatim", nominatim(road="Birch Street"), "117 Alder St", False),
        ("nominatim", nominatim(town="Far Heath"), "117 Alder St", False),
        ("photon", feature(housenumber="102", street="Alder Street", city="Marlow"), "117 Alder St", True),
        ("pelias", feature(housenumber="100", street="Alder St", locality="Marlow"), "117 Alder St", True),
        ("pelias", feature(name="Marlow", layer="locality"), "117 Alder St", False),
        ("arcgis", arcgis("Birch St & Alder St, Marlow, Michigan", "StreetInt"), "Alder and Birch streets", True),
        ("arcgis", arcgis("Marlow, Michigan", "Locality"), "117 Alder St", False),
    ],
)
def test_only_the_place_asked_for_is_accepted(serve, provider, reply, text, is_found):
    choose_geocoder(provider, serve(lambda *_: reply), seconds_between=0)
    (location,) = locate(text)
    assert (location is not None) == is_found
    if is_found:
        assert 0 < abs(location.latitude - 47.6) < 0.001


@pytest.mark.parametrize(("short", "long"), [("St.", "Saint"), ("Ft", "Fort"), ("Mt.", "Mount")])
def test_short_and_long_forms_of_a_name_agree(serve, short, long):
    for asked, given in (short, long), (long, short):
        reply = nominatim(road=f"{given} Wren Street", town=f"{given} Marlow")
        choose_geocoder("nominatim", serve(lambda *_, reply=reply: reply), seconds_between=0)
        assert locate(f"117 {asked} Wren St", city=f"{asked} Marlow, MI")[0]


def test_a_namesake_far_away_is_refused(serve):
    choose_geocoder("nominatim", serve(lambda *_: nominatim(town="Portland")), seconds_between=0)
    assert list(locate("117 Alder St", city="Portland, OR")) == [None]
    assert locate("117 Alder St", city="Portland")[0]  # with no state, it may be any of them


def test_what_an_older_release_turned_down_is_asked_again(serve, tmp_path):
    url = serve(lambda *_: nominatim())
    choose_geocoder("nominatim", url, seconds_between=0)
    with closing(sqlite3.connect(tmp_path / "geocoder-answers.sqlite")) as cache, cache:
        cache.execute("CREATE TABLE answers (service, query, x, y, PRIMARY KEY (service, query))")
        cache.execute("INSERT INTO answers VALUES (?, '100 Alder St, Marlow, MI', NULL, NULL)", [f"nominatim {url}"])
    assert locate("117 Alder St")[0]


@pytest.mark.parametrize(
    ("text", "answers", "is_found"),
    [
        ("117 Alder St", {"100 ALDER ST, 49999": -87.2}, True),
        ("Alder and Birch streets", {"ALDER ST | BIRCH ST": -87.2}, True),
        ("117 Alder St", {"100 ALDER ST, FAR HEATH, 49998": -87.2}, False),
        ("117 Alder St", {"100 ALDER ST, 49999": -87.2, "100 ALDER ST, 49998": -87.3}, False),
        ("117 Alder St", {"ALDER ST": -87.2}, False),
    ],
)
def test_a_citys_own_locator(serve, text, answers, is_found):
    def answer(path, query):
        if path == "/gis/Streets/GeocodeServer":
            return {"singleLineAddressField": {"name": "Single Line Input"}, "addressFields": [{"name": "Street"}]}
        assert (path, query["outSR"]) == ("/gis/Streets/GeocodeServer/findAddressCandidates", "4326")
        assert query["Single Line Input"] in ("100 Alder St", "Alder St & Birch St")
        return {"candidates": [{"address": one, "location": {"x": x, "y": 47.6}} for one, x in answers.items()]}

    choose_geocoder("arcgis", serve(answer) + "/gis/Streets/GeocodeServer?f=pjson", seconds_between=0)
    assert bool(locate(text)[0]) == is_found


def test_the_report_credits_the_geocoder_of_the_build(serve, tmp_path):
    police = tmp_path / "police.csv"
    police.write_text("id,date,offense,address\n1,2022-03-04,Robbery,100 Block Alder St\n")
    choose_geocoder("nominatim", serve(lambda *_: nominatim()), seconds_between=0)
    study = darkfigure.build(tmp_path / "study", police=[police], city="Marlow, MI")
    set_geocoder(None)
    study.report(tmp_path / "report.html")
    assert "Geocoding by Nominatim · © OpenStreetMap contributors" in (tmp_path / "report.html").read_text("utf-8")


def test_an_outage_is_an_error_and_the_next_run_resumes(serve):
    asked, down = [], True

    def answer(_, query):
        asked.append(query["q"])
        return (503, b"", {}) if down and query["q"].startswith("300") else nominatim()

    choose_geocoder("nominatim", serve(answer), seconds_between=0)
    texts = ["117 Alder St, Apt 4", "217 Alder St", "Alder and Birch", "317 Alder St"]
    with pytest.raises(GeocodingError, match="answers so far are kept"):
        locate(*texts)
    assert sorted(set(asked)) == [f"{block} Alder St, Marlow, MI" for block in (100, 200, 300)]
    asked.clear()
    down = False
    assert [bool(location) for location in locate(*texts)] == [True, False, False, False]
    assert asked == ["300 Alder St, Marlow, MI"]


def test_requests_are_spaced_and_throttling_is_retried(serve):
    times = []

    def answer(*_):
        times.append(time.monotonic())
        return (429, b"", {}) if len(times) == 1 else nominatim()

    choose_geocoder("nominatim", serve(answer), seconds_between=0.1)
    started = time.monotonic()
    assert locate("117 Alder St", "217 Alder St")[0].precision == "online"
    assert (len(times), times[-1] - started >= 0.2) == (3, True)


def test_off_until_a_provider_and_its_address_are_named():
    def run(*arguments):
        return CliRunner().invoke(make_app(("geocoder",)), ["geocoder", *arguments])

    set_map_tiles(True)
    assert isinstance(run("nominatim").exception, InputError)
    assert isinstance(run("atlas", "http://127.0.0.1").exception, InputError)
    assert online_geocoder("Marlow") is None
    assert "policies/nominatim" in run("nominatim", "http://127.0.0.1").stdout
    with pytest.raises(InputError, match="city"):
        online_geocoder("")
    assert "is off" in run("--off").stdout
    assert (online_geocoder("Marlow"), load_preferences().map_tiles) == (None, True)
