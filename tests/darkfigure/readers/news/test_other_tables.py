import json

import pytest

from darkfigure.errors import InputError


def table(header, row, count):
    return header + "\n" + "".join(row.format(n=n, day=f"2020-03-{n % 28 + 1:02}") + "\n" for n in range(1, count + 1))


POLICE = ("Case No,Offense,Date Reported,Address", "20-{n},Larceny,{day},{n} Wick Rd")
RECORD = {"case_number": "20-1", "date": "2020-03-04", "block": "1XX WICK RD", "iucr": "0810", "beat": "12"}
PORTAL = {
    "meta": {"view": {"description": "Crimes", "columns": [{"name": name} for name in RECORD]}},
    "data": [list(RECORD.values())] * 3,
}
LINE = {"type": "Feature", "properties": {"street": "Wick Rd"}, "geometry": {"type": "LineString", "coordinates": []}}
WRONG = {
    "short.csv": (table(*POLICE, 3), "police records.*Case No, Offense, Date Reported"),
    "plain.csv": (table("id,date,type,address", "{n},{day},Theft,{n} Wick Rd", 1200), "police records.*seldom"),
    "log.csv": (
        table(
            f"{POLICE[0]},Narrative", POLICE[1] + ",A bicycle was taken from the rack outside the hall at night.", 150
        ),
        "police records",
    ),
    "records.json": (json.dumps([RECORD] * 3), "police records"),
    "portal.json": (json.dumps(PORTAL), "police records"),
    "lines.geojson": (json.dumps({"type": "FeatureCollection", "features": [LINE]}), "is a map.*Streets"),
    "points.csv": (table("address,lat,lon,created_date", "{n} Wick Rd,1.5,2.5,{day}", 30), "streets or places"),
    "bars.csv": (table("category,address", "bar,{n} Wick Rd", 30), "streets or places"),
}


@pytest.mark.parametrize("name", WRONG)
def test_police_records_and_streets_are_refused_with_the_cause(read, name):
    content, cause = WRONG[name]
    with pytest.raises(InputError, match=cause):
        read(name, content)


def test_an_archive_of_wrong_files_is_refused_too(read, made):
    with pytest.raises(InputError, match="police records"):
        read("months.zip", made.zip({"march.csv": table(*POLICE, 3), "april.csv": table(*POLICE, 4)}))
    with pytest.raises(InputError, match="is a map"):
        read("edges.zip", made.zip({"a.dbf": "x", "a.shp": "x", "a.shp.xml": "<?xml?><m><title>Edges</title></m>"}))


@pytest.mark.parametrize(
    ("header", "row", "count"),
    [
        (f"{POLICE[0]},Source", f"{POLICE[1]},The Candle", 1200),
        (f"{POLICE[0]},Found at", POLICE[1] + ",https://a.example/{n}", 1200),
        ("id,date,type,address", "{n},{day},Shooting,{n} Wick Rd", 1200),
        ("id,date,type,address", "{n},{day},Theft,{n} Wick Rd", 500),
        ("date,address,offense,case number", "{day},{n} Wick Rd,Robbery,20-{n}", 40),
        (
            "Incident ID,Incident Date,State,City Or County,Address,# Killed,# Injured",
            "{n},{day},Ohio,W,Wick Rd,0,0",
            1200,
        ),
        ("address,type", "{n} Wick Rd,Robbery", 200),
        ("address", "{n} Wick Rd", 40),
    ],
)
def test_a_table_drawn_from_the_news_is_read(read, header, row, count):
    assert len(read("a.csv", table(header, row, count)).incidents) == count
