import gzip
import re
from urllib.parse import quote

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from darkfigure.commands.cli import make_app
from darkfigure.errors import InputError
from darkfigure.fetch.police_table import fetch_table
from darkfigure.fetch.portals.portal import TableLink
from darkfigure.fetch.portals.socrata import find
from darkfigure.readers.tables import read_table

ROWS = [
    {"id": str(n), "block": "1XX ALDER ST"} | ({"note": 'late, "odd"\ncolumn'} if n == 22 else {}) for n in range(25)
]
IDS = [row["id"] for row in ROWS]


def socrata(path, query):
    assert path == "/resource/abcd-1234.json"
    if "$select" in query:
        return [{"count": "25"}]
    if query == {"$limit": "1"}:
        return ROWS[:1]
    assert query["$order"] == ":id"
    return ROWS[int(query["$offset"]) :][:10]


def arcgis(*, paging):
    fields = [
        {"name": "FID", "type": "esriFieldTypeOID"},
        {"name": "day", "type": "esriFieldTypeDate"},
        {"name": "kind", "domain": {"codedValues": [{"code": 1, "name": "Robbery"}]}},
    ]

    def answer(path, query):
        if path.endswith("FeatureServer"):
            return {"layers": [{"id": 3, "name": "Crime"}]}
        if path.endswith("/3"):
            capabilities = {"supportsPagination": paging}
            return {
                "name": "../Crime",
                "fields": fields,
                "maxRecordCount": 10,
                "advancedQueryCapabilities": capabilities,
            }
        if "returnCountOnly" in query or "returnIdsOnly" in query:
            return {"count": 25, "objectIds": list(range(24, -1, -1))}
        assert query["outSR"] == "4326"
        if paging:
            ids = range(int(query["resultOffset"]), 25)[:7]
        else:
            low, high = map(int, re.findall(r"\d+", query["where"]))
            ids = range(low, high + 1)
        point = {"x": -87.2, "y": 47.6}
        features = [{"attributes": {"FID": n, "day": 1_600_000_000_000, "kind": 1}, "geometry": point} for n in ids]
        return {"features": features, "exceededTransferLimit": ids[-1] < 24}

    return answer


@pytest.mark.parametrize(
    "link", ["/Safety/Year-2020/abcd-1234/about_data", "/resource/abcd-1234.csv", "/api/v3/views/abcd-1234/query.json"]
)
def test_socrata_pages_and_late_columns(serve, tmp_path, link):
    seen = []
    table = read_table(fetch_table(serve(socrata) + link, tmp_path, progress=lambda *step: seen.append(step)))
    assert table["id"].to_pylist() == IDS
    assert table["note"][22].as_py() == ROWS[22]["note"]
    assert seen == [(0, 25), (10, 25), (20, 25), (25, 25)]
    assert [path.name for path in tmp_path.iterdir()] == ["abcd-1234.csv"]


def test_throttling_and_a_cut_reply_are_retried(serve, tmp_path):
    troubles = [(429, b"", {"Retry-After": 0}), (200, b'[{"id"', {"Content-Length": 99}), (503, b"", {})]

    def answer(path, query):
        assert query["$where"] == "(year > 2020)"
        return troubles.pop() if troubles and query.get("$offset") == "10" else socrata(path, query)

    path = fetch_table(serve(answer) + "/d/abcd-1234", tmp_path / "a.csv.gz", where="year > 2020")
    assert (read_table(path)["id"].to_pylist(), troubles) == (IDS, [])


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        ((500, b"", {}), "500"),
        ((403, b"", {}), "public"),
        ((429, b"", {"Retry-After": 86400}), "429"),
        (b"<html>Down for repair</html>", "not data"),
        ([], "stopped after 10 of 25"),
        (ROWS[:10], "same page"),
        ({"rows": 1}, "not answer with a table"),
    ],
)
def test_failure_halfway_leaves_the_old_file(serve, tmp_path, trouble, cause):
    url = serve(lambda path, query: trouble if int(query.get("$offset", 0)) else socrata(path, query))
    target = tmp_path / "police.csv"
    target.write_text("old")
    with pytest.raises(InputError, match=cause):
        fetch_table(f"{url}/d/abcd-1234", target)
    assert (list(tmp_path.iterdir()), target.read_text()) == ([target], "old")


@pytest.mark.parametrize("paging", [True, False])
def test_arcgis(serve, tmp_path, paging):
    path = fetch_table(serve(arcgis(paging=paging)) + "/rest/services/x/FeatureServer", tmp_path)
    table = read_table(path)
    assert path.parent == tmp_path
    assert table["FID"].to_pylist() == IDS
    assert list(table.to_pylist()[0].values()) == ["0", "2020-09-13 12:26:40+00:00", "Robbery", "-87.2", "47.6"]


@pytest.mark.parametrize(
    ("reply", "link", "cause"),
    [
        ([], "/d/abcd-1234", "no rows"),
        ({"error": {"code": 499, "message": "Token Required"}}, "/x/MapServer/0", "Token Required"),
        ({"layers": [{"id": 0, "name": "A"}, {"id": 1, "name": "B"}]}, "/x/MapServer", "/x/MapServer/1 for B"),
        ({"fields": [7]}, "/x/MapServer/0", "unknown form"),
        (b"<!DOCTYPE html><p>Crime", "/datasets/crime", "web page, not a table"),
        (b"<!DOCTYPE html><p>Crime", "/dataset/crime", "web page, not a table"),
        (b"", "/crime.csv", "empty"),
        (b"PK\3\4 and no more", "/crime.zip", "cut short"),
        ((200, b"id,block", {"Content-Length": 99}), "/crime.csv", "not answering properly"),
        ((400, {"error": True, "message": "No such column: yr"}, {}), "/d/abcd-1234", "No such column: yr"),
        ({"error": {"code": 400, "message": "Failed.", "details": ["Bad field"]}}, "/x/MapServer/0", "Bad field"),
        ((400, {"error": ['column "yr" is unknown']}, {}), "/api/v2/sql?q=SELECT yr FROM t", '"yr" is unknown'),
        ((409, {"error": {"__type": "Error", "q": ["Too long"]}}, {}), "/datastore/dump/r1", "Conflict: Too long"),
        ((503, b"<title>Back at noon</title>", {}), "/crime.csv", "Back at noon"),
        ((202, [], {}), "/d/abcd-1234", "202"),
    ],
)
def test_empty_and_refusing_servers(serve, tmp_path, reply, link, cause):
    with pytest.raises(InputError, match=cause):
        fetch_table(serve(lambda *_: reply) + link, tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("link", "filters"),
    [
        ("/resource/abcd-1234.csv?$where=n>1&$limit=5&kind=A&utm_source=x", {"$where": "(n>1)", "kind": "A"}),
        ("/resource/abcd-1234.json?$query=SELECT a, b WHERE n>1 ORDER BY a LIMIT 5", {"$where": "(n>1)"}),
        ("/api/v3/views/abcd-1234/query.csv?query=select * where a='x limit 2'", {"$where": "(a='x limit 2')"}),
        ("/api/views/abcd-1234/rows.csv?accessType=DOWNLOAD&search=alder", {"$q": "alder"}),
        (
            "/Safety/Crime/abcd-1234/explore/query/"
            + quote('SELECT `offset`\nWHERE `a` = "B/C"\nSEARCH "alder"\nORDER BY `a` DESC NULL FIRST', safe="")
            + "/page/filter",
            {"$where": '(`a` = "B/C")', "$q": "alder"},
        ),
    ],
)
def test_a_socrata_links_filter_is_kept(serve, tmp_path, link, filters):
    asked = []

    def answer(path, query):
        asked.append({name: query[name] for name in query.keys() - {"$select", "$order", "$limit", "$offset"}})
        return socrata(path, query)

    fetch_table(serve(answer) + link, tmp_path)
    assert asked[-5:] == [filters] * 5  # the count, three pages and an empty one


@pytest.mark.parametrize(
    "query", ["$query=SELECT a, count(*) GROUP BY a", "$query=SELECT a |> SELECT a", "$group=a", "$query=alder"]
)
def test_a_socrata_filter_that_cannot_be_kept_is_refused(serve, tmp_path, query):
    with pytest.raises(InputError, match="cannot be kept"):
        fetch_table(f"{serve(socrata)}/resource/abcd-1234.json?{query}", tmp_path)


@given(st.lists(st.sampled_from([*"'`\"/&%+\n é", "limit", " group by ", "|>", " where "])).map("".join))
def test_no_quoted_words_cut_a_socrata_condition_short(words):
    condition = "note = '" + words.replace("'", "''") + "'"
    asked = []
    transport = httpx.MockTransport(lambda request: asked.append(request.url.params) or httpx.Response(200, json=[]))
    url = httpx.URL("http://127.0.0.1/d/abcd-1234", params={"$query": f"SELECT * WHERE {condition} LIMIT 1"})
    with httpx.Client(transport=transport) as client:
        find(client, TableLink(url)).count()
    assert asked[0]["$where"] == f"({condition})"


def test_socrata_is_asked_again_while_it_prepares(serve, tmp_path):
    waits = [(202, [], {})] * 7
    url = serve(lambda path, query: waits.pop() if waits and "$offset" in query else socrata(path, query))
    assert read_table(fetch_table(f"{url}/d/abcd-1234", tmp_path))["id"].to_pylist() == IDS


def test_socrata_lines_and_areas_become_their_centres(serve, tmp_path):
    shapes = [
        {"type": "MultiLineString", "coordinates": [[[-87, 47], [-87, 48]]]},
        {"type": "Polygon", "coordinates": [[[-87, 47], [-86, 47], [-86, 48], [-87, 48], [-87, 47]]]},
    ]
    rows = [{"id": "1", "at": shape} for shape in shapes]
    url = serve(lambda _, query: rows if query.get("$offset") == "0" else [])
    points = read_table(fetch_table(f"{url}/d/abcd-1234", tmp_path))["at"].to_pylist()
    assert points == ["POINT (-87.0 47.5)", "POINT (-86.5 47.5)"]


@pytest.mark.parametrize(
    ("link", "disposition", "name"),
    [
        ("/open-data/crime.csv", "", "crime.csv"),
        ("/police/open-data/", "", "open-data.csv"),
        ("/logs/2022-2023/Crime%20Log.XLSX", "", "Crime_Log.xlsx"),
        ("/logs/city-data/get?id=4", 'attachment; filename="../../study.toml"', "study_toml.csv"),
        ("/dataset/crime/resource/r1/download/all.csv", "", "all.csv"),
    ],
)
def test_a_plain_file_is_saved_as_it_is(serve, tmp_path, link, disposition, name):
    def answer(path, _):
        assert "/resource/open-data" not in path
        is_file = path == link.partition("?")[0]
        return (200, b"id,block\n1,Alder\n", {"Content-Disposition": disposition}) if is_file else (404, b"", {})

    path = fetch_table(serve(answer) + link, tmp_path)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([tmp_path / name], b"id,block\n1,Alder\n")


def test_a_plain_file_is_gzipped_on_request_and_takes_no_condition(serve, tmp_path):
    link = serve(lambda *_: b"id\n1\n") + "/crime.csv"
    assert gzip.decompress(fetch_table(link, tmp_path / "a.csv.gz").read_bytes()) == b"id\n1\n"
    with pytest.raises(InputError, match="no condition"):
        fetch_table(link, tmp_path, where="year > 2020")


def test_a_short_link_to_a_portal_gives_every_row(serve, tmp_path):
    moved = {"/s": (302, b"", {"Location": "/resource/abcd-1234.csv"}), "/resource/abcd-1234.csv": b"id\n0\n"}
    url = serve(lambda path, query: moved.get(path) or socrata(path, query))
    assert read_table(fetch_table(f"{url}/s", tmp_path))["id"].to_pylist() == IDS


def test_command(serve, tmp_path):
    result = CliRunner().invoke(
        make_app(("fetch",)), ["fetch", serve(socrata) + "/d/abcd-1234", "--output", str(tmp_path)]
    )
    assert (result.stdout.strip(), "25 rows" in result.stderr) == (str(tmp_path / "abcd-1234.csv"), True)
