"""ArcGIS's pages, and what its layers hold, against a stand-in that runs each condition."""

import base64
import json
import sqlite3
from contextlib import closing

import pytest

from darkfigure.errors import InputError
from darkfigure.fetch.police_table import fetch_table
from darkfigure.readers.tables import read_table

ITEM, MAP, FILE, APP, UNLISTED = (letter * 32 for letter in "abcde")
FIELDS = [
    {"name": "FID", "type": "esriFieldTypeOID"},
    {"name": "kind", "type": "esriFieldTypeString"},
    {"name": "day", "type": "esriFieldTypeDate"},
]
DAY = 86_400_000


def layer_query(query):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE crime (FID, kind, day)")
        rows = [(n, "Theft" if n % 2 else "Kids' bike", f"1970-01-0{n} 00:00:00") for n in range(1, 7)]
        database.executemany("INSERT INTO crime VALUES (?, ?, ?)", rows)
        rows = database.execute(f"SELECT * FROM crime WHERE {query['where'].replace('timestamp ', '')}").fetchall()
    rows = [row for row in rows if str(row[0]) in query.get("objectIds", "123456")]
    if "returnCountOnly" in query or "returnIdsOnly" in query:
        return {"count": len(rows), "objectIds": [row[0] for row in rows]}
    return {"features": [{"attributes": {"FID": row[0], "kind": row[1]}} for row in rows]}


@pytest.fixture
def site(serve):
    def answer(path, query):
        service = f"{url}/rest/Police/FeatureServer"
        listed = {"id": f"{ITEM}_6", "attributes": {"url": f"{service}/6"}}
        in_map = {"url": f"{service}/6", "layerDefinition": {"definitionExpression": "FID > 4"}}
        if path.endswith("/6/query"):
            return layer_query(query)
        return {
            "/api/v3/domains/127.0.0.1": {"orgKey": "marlow"},
            "/api/v3/datasets": {"data": [listed] if query.get("filter[slug]") == "marlow::crime" else []},
            f"/api/v3/datasets/{ITEM}_6": {"data": listed},
            f"/api/v3/datasets/{ITEM}": {"data": {"id": ITEM, "attributes": {"url": service}}},
            f"/portal/sharing/rest/content/items/{ITEM}": {"type": "Feature Service", "url": service},
            f"/online/sharing/rest/content/items/{UNLISTED}": {"type": "Feature Service", "url": f"{service}/6"},
            f"/online/sharing/rest/content/items/{APP}": {"type": "Dashboard"},
            f"/online/sharing/rest/content/items/{MAP}": {"type": "Web Map"},
            f"/online/sharing/rest/content/items/{MAP}/data": {
                "operationalLayers": [{"layerType": "GroupLayer", "layers": [in_map]}]
            },
            f"/online/sharing/rest/content/items/{FILE}": {"type": "CSV"},
            f"/online/sharing/rest/content/items/{FILE}/data": b"FID,kind\n9,Theft\n",
            "/rest/Police/FeatureServer": {
                "layers": [{"id": 2, "name": "Beats"}],
                "tables": [{"id": 6, "name": "Crime"}],
            },
            "/rest/Police/FeatureServer/6": {"name": "Crime", "fields": FIELDS},
        }.get(path, (404, b"", {}))

    url = serve(answer)
    return url


def ticked(**filters):
    return f"/datasets/marlow::crime/explore?filters={base64.b64encode(json.dumps(filters).encode()).decode()}"


@pytest.mark.parametrize(
    ("link", "ids"),
    [
        (f"/datasets/{ITEM}_6/about", "123456"),
        ("/datasets/marlow::crime/explore?location=47.6,-87.2", "123456"),
        ("/datasets/crime", "123456"),
        (f"/maps/{ITEM}/about?layer=6", "123456"),
        (f"/datasets/{UNLISTED}", "123456"),
        (f"/portal/home/item.html?id={ITEM}&sublayer=6", "123456"),
        (f"/datasets/{ITEM}_6.csv?where=FID<3", "12"),
        (f"/api/download/v1/items/{ITEM}/csv?layers=6", "123456"),
        (f"/maps/{MAP}/explore", "56"),
        (f"/datasets/{FILE}/about", "9"),
        (ticked(kind=["Kids' bike"], FID=[3, 9]), "46"),
        (ticked(day=[DAY, 2 * DAY + 0.5]), "23"),
        ("/rest/Police/FeatureServer/6/query?where=FID>2&objectIds=1,5&geometry=&f=html", "5"),
    ],
)
def test_the_links_that_people_have(site, tmp_path, link, ids):
    assert read_table(fetch_table(site + link, tmp_path))["FID"].to_pylist() == list(ids)


def test_a_condition_joins_the_pages_filter(site, tmp_path):
    path = fetch_table(site + ticked(kind=["Theft"]), tmp_path, where="FID = 1 OR FID = 2")
    assert read_table(path)["FID"].to_pylist() == ["1"]


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        (f"/maps/{ITEM}", "FeatureServer/6 for Crime"),
        (f"/datasets/{APP}", "Dashboard"),
        ("/datasets/marlow::gone/about", "no dataset called marlow::gone"),
        (ticked(colour=["red"]), "cannot be kept"),
        ("/datasets/crime/explore?filters=abc", "cannot be kept"),
    ],
)
def test_pages_that_give_no_one_table(site, tmp_path, link, cause):
    with pytest.raises(InputError, match=cause):
        fetch_table(site + link, tmp_path)


def fetch_layer(serve, folder, about, features):
    def answer(path, query):
        if not path.endswith("/query"):
            return {"advancedQueryCapabilities": {"supportsPagination": True}} | about
        if about.get("datesInUnknownTimezone") and query.get("timeReferenceUnknownClient") != "true":
            return {"error": {"code": 400, "message": "The client must know that the zone is unknown."}}
        return {"count": len(features), "features": features}

    return read_table(fetch_table(serve(answer) + "/x/MapServer/0", folder)).to_pydict()


def coded(name):
    return {"type": "codedValue", "codedValues": [{"code": 1, "name": name}]}


@pytest.mark.parametrize(
    ("field", "listed", "code"), [("typeIdField", "types", "id"), ("subtypeField", "subtypes", "code")]
)
def test_a_code_is_read_by_its_rows_subtype(serve, tmp_path, field, listed, code):
    about = {
        "fields": [{"name": "kind"}, {"name": "detail", "domain": coded("Other")}],
        field: "KIND",
        listed: [
            {code: 1, "name": "Robbery", "domains": {"DETAIL": coded("Armed")}},
            {code: 2, "name": "Theft", "domains": {"detail": {"type": "inherited"}}},
        ],
    }
    table = fetch_layer(serve, tmp_path, about, [{"attributes": {"kind": n, "detail": 1}} for n in (1, 2, 3)])
    assert table == {"kind": ["Robbery", "Theft", "3"], "detail": ["Armed", "Other", "Other"]}


@pytest.mark.parametrize(("unknown", "zone"), [(False, "+00:00"), (True, "")])
def test_dates(serve, tmp_path, unknown, zone):
    features = [{"attributes": {"FID": 1, "day": day}} for day in (DAY, -DAY, 9e14, -9e14, None)]
    table = fetch_layer(serve, tmp_path, {"fields": FIELDS, "datesInUnknownTimezone": unknown}, features)
    assert table["day"] == [f"1970-01-02 00:00:00{zone}", f"1969-12-31 00:00:00{zone}", "", "", ""]


def test_every_shape_gives_its_centre(serve, tmp_path):
    def square(x):
        return [[x, 0], [x, 2], [x + 2, 2], [x + 2, 0], [x, 0]]

    shapes = [{"paths": [[[1, 0, 9], [3, 0, 9]]]}, {"rings": [square(0), square(6)]}, {"points": [[5, 1], [7, 1]]}]
    shapes += [{"x": "NaN", "y": "NaN"}, {"rings": []}, None]
    table = fetch_layer(serve, tmp_path, {}, [{"attributes": {"FID": 1}, "geometry": shape} for shape in shapes])
    assert table["point_longitude"] == ["2", "4", "6", "", "", ""]
