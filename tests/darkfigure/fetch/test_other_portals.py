"""CKAN, Carto and OpenDataSoft, against stand-ins that send at most four rows a page."""

import json
import sqlite3
from contextlib import closing

import pytest
import shapely

from darkfigure.errors import InputError
from darkfigure.fetch.police_table import fetch_table
from darkfigure.readers.tables import read_table

ROWS = [{"n": n, "kind": "Theft" if n % 2 else "Robbery"} for n in range(1, 10)]
ALL, THEFTS = "123456789", "13579"
POINT = shapely.to_wkb(shapely.set_srid(shapely.Point(-87.2, 47.6), 4326), hex=True, include_srid=True)


def run(statement):
    with closing(sqlite3.connect(":memory:")) as database:
        database.row_factory = sqlite3.Row
        database.execute("CREATE TABLE crime (n, kind)")
        database.executemany("INSERT INTO crime VALUES (:n, :kind)", ROWS[::-1])
        database.execute("CREATE VIEW r1 AS SELECT n AS _id, *, 'x' AS _full_text FROM crime")
        database.execute(f"CREATE VIEW incidents AS SELECT n AS cartodb_id, *, '{POINT}' AS the_geom FROM crime")
        return [dict(row) for row in database.execute(statement)][:4]


def portal(path, query):
    stored = {"id": "r1", "name": "Crime", "format": "CSV", "datastore_active": True}
    others = {"guide": {"id": "r2", "format": "PDF"}, "years": {"id": "r3", "name": "Older", "format": "XLSX"}}
    match path.removeprefix("/api/3/action/"):
        case "package_show":
            return {"result": {"resources": [stored, others[query["id"]]]}}
        case "resource_show":
            return {"result": stored}
        case "datastore_search":
            kinds = json.loads(query.get("filters", "{}")).get("kind", "Theft Robbery")
            rows = [row for row in ROWS if row["kind"] in kinds]
            return {"result": {"total": len(rows), "records": rows[int(query.get("offset", 0)) :][:4]}}
        case "datastore_search_sql":
            return {"result": {"records": run(query["sql"])}}
        case "/api/v2/sql":
            return {"rows": run(query["q"])}
        case "/api/explore/v2.1/catalog/datasets/crime/records":
            return {"total_count": len(ROWS), "results": []}
        case "/api/explore/v2.1/catalog/datasets/crime/exports/jsonl":
            return "\n".join(map(json.dumps, ROWS)).encode()
    return 404, b"", {}


@pytest.mark.parametrize(
    ("link", "where", "numbers"),
    [
        ("/dataset/guide", "", ALL),
        ("/dataset/years/resource/r1", "", ALL),
        ("/dataset/years/resource/r1", "n > 2", ALL[2:]),
        ("/dataset/years/resource/r1/view/v?filters=kind%3ATheft", "", THEFTS),
        ('/datastore/dump/r1?filters={"kind":"Theft"}', "", THEFTS),
        ("/api/3/action/datastore_search?resource_id=r1&limit=5", "", ALL),
        ("/api/3/action/datastore_search_sql?sql=SELECT * FROM r1 WHERE kind = 'Theft'", "", THEFTS),
        ("/tables/incidents/public", "", ALL),
        ("/api/v2/sql?format=csv&q=SELECT * FROM incidents WHERE kind = 'Theft';", "n = 2 OR n > 2", THEFTS[1:]),
        ("/api/v2/sql?q=SELECT n, kind FROM incidents", "", ALL),
        ("/explore/dataset/crime/table/?sort=n", "", ALL),
        ("/api/records/1.0/search/?dataset=crime&q=&facet=kind", "", ALL),
    ],
)
def test_every_row_asked_for_arrives_once(serve, tmp_path, link, where, numbers):
    table = read_table(fetch_table(serve(portal) + link, tmp_path, where=where))
    assert table["n"].to_pylist() == list(numbers)
    assert "_full_text" not in table.column_names


@pytest.mark.parametrize("link", ["/dataset/guide", "/tables/incidents/public", "/explore/assets/crime/"])
def test_a_short_download_is_not_saved(serve, tmp_path, link):
    def answer(path, query):
        reply = portal(path, query)
        if isinstance(reply, bytes):
            return b"".join(reply.splitlines(keepends=True)[:4])
        is_later = query.get("offset", "0") != "0" or "cartodb_id >" in query.get("q", "")
        return {"rows": [], "result": {"records": []}} if is_later else reply

    with pytest.raises(InputError, match="4 of 9 rows"):
        fetch_table(serve(answer) + link, tmp_path)
    assert not list(tmp_path.iterdir())


def test_cartos_points_are_in_degrees(serve, tmp_path):
    table = read_table(fetch_table(serve(portal) + "/tables/incidents/public", tmp_path))
    assert table["the_geom"][0].as_py() == "POINT (-87.2 47.6)"


def test_a_ckan_resource_may_be_kept_elsewhere(serve, tmp_path):
    elsewhere = serve(portal) + "/explore/dataset/crime/download"
    catalogue = serve(lambda *_: {"result": {"id": "r9", "url": elsewhere, "datastore_active": False}})
    assert read_table(fetch_table(f"{catalogue}/dataset/crime/resource/r9", tmp_path)).num_rows == 9


def test_an_opendatasoft_pages_filters_are_kept(serve, tmp_path):
    asked = []
    url = serve(lambda path, query: asked.append(query) or portal(path, query))
    filters = "disjunctive.kind&refine.kind=A&refine.kind=B&q=alder&q.timerange.day=day:[2020-01-01+TO+2020-12-31]"
    fetch_table(f"{url}/explore/dataset/crime/table/?{filters}", tmp_path, where="n > 0")
    kept = {
        "facet": 'facet(name="kind", disjunctive=true)',
        "refine": ["kind:A", "kind:B"],
        "where": """("alder") AND (day >= date'2020-01-01' AND day <= date'2020-12-31') AND (n > 0)""",
    }
    assert asked == [kept | {"limit": "0"}, kept]


@pytest.mark.parametrize(
    ("link", "where", "cause"),
    [
        ("/dataset/years", "", r"/dataset/years/resource/r3 for Older \(XLSX\)"),
        ("/datastore/dump/r1?q=alder", "n > 2", "not both"),
        ("/explore/dataset/crime/map/?geofilter.distance=47,-87,90", "", "cannot be kept"),
        ("/explore/dataset/crime/map/?q=a OR b", "", "cannot be kept"),
        ("/api/v2/sql", "", "names no table"),
    ],
)
def test_refusals_name_the_cause(serve, tmp_path, link, where, cause):
    with pytest.raises(InputError, match=cause):
        fetch_table(serve(portal) + link, tmp_path, where=where)
