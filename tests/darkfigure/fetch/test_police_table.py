import re

import pytest
from typer.testing import CliRunner

from darkfigure.commands.cli import make_app
from darkfigure.errors import InputError
from darkfigure.fetch.police_table import fetch_table
from darkfigure.readers.tables import read_table

ROWS = [
    {"id": str(n), "block": "1XX ALDER ST"} | ({"note": 'late, "odd"\ncolumn'} if n == 22 else {}) for n in range(25)
]
IDS = [row["id"] for row in ROWS]


def socrata(path, query):
    assert path == "/resource/abcd-1234.json"
    if "$select" in query:
        return [{"count": "25"}]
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
        ({"layers": [{"id": 0, "name": "A"}, {"id": 1, "name": "B"}]}, "/x/MapServer", "/1 for B"),
        ({"fields": [7]}, "/x/MapServer/0", "unknown form"),
        ([], "/datasets/crime", "neither"),
    ],
)
def test_empty_and_refusing_servers(serve, tmp_path, reply, link, cause):
    with pytest.raises(InputError, match=cause):
        fetch_table(serve(lambda *_: reply) + link, tmp_path)
    assert not list(tmp_path.iterdir())


def test_command(serve, tmp_path):
    result = CliRunner().invoke(
        make_app(("fetch",)), ["fetch", serve(socrata) + "/d/abcd-1234", "--output", str(tmp_path)]
    )
    assert (result.stdout.strip(), "25 rows" in result.stderr) == (str(tmp_path / "abcd-1234.csv"), True)
