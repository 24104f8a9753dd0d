import csv
import io
import json
import zipfile
from unittest import mock

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from darkfigure.exports import formats
from darkfigure.exports.formats import to_bytes

FORMULAS = ["=CMD()", "+1+1", "-2+3", "@SUM(A1)", " =1", "\t=1", "\u00a0=1", "＝1"]


def sheets(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return [book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names]


def test_no_csv_cell_or_heading_starts_a_formula():
    table = pd.DataFrame({"=a": FORMULAS, "b": pd.Categorical(FORMULAS), "c": [[one] for one in FORMULAS], "x": -87.5})
    header, *rows = csv.reader(io.StringIO(to_bytes(table, "csv").decode("utf-8-sig")))
    assert header[0] == "'=a"
    assert rows == [[f"'{text}"] * 3 + ["-87.5"] for text in FORMULAS]


def test_workbook_cells_are_text_as_given():
    texts = [*FORMULAS, "{=1+1}", "http://paper.example", "00123", "<r></is><f>1+1</f><is></r>"]
    content = to_bytes(pd.DataFrame({"=a": texts}), "xlsx")
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
    assert [cell.strip() for (cell,) in sheets(content)[0]] == ["=a", *(text.strip() for text in texts)]


def test_missing_values_and_dates_suit_every_format():
    table = pd.DataFrame({"latitude": [1.5, np.nan], "longitude": [2.5, np.nan], "odds": [np.inf, 2.0]})
    table = table.assign(day=pd.to_datetime(["2020-06-10", None]), nothing=None)
    assert [row[2] for row in sheets(to_bytes(table, "xlsx"))[0]] == ["odds", "", 2]
    assert json.loads(to_bytes(table, "jsonl").splitlines()[1])["latitude"] is None
    features = json.loads(to_bytes(table, "geojson"))["features"]
    assert [one["geometry"] for one in features] == [{"type": "Point", "coordinates": [2.5, 1.5]}, None]


TEXTS = st.none() | st.text(max_size=4) | st.sampled_from(['"', "\\", "\n", "null", "Café"])
DEGREES = st.none() | st.floats(-90, 90)
CELLS = {"id": TEXTS, 'a "kind"': TEXTS, "ids": st.lists(st.text(max_size=2), max_size=2), "flag": st.booleans()}
CELLS |= {"count": st.none() | st.integers(-9, 9), "longitude": DEGREES, "latitude": DEGREES}


@given(st.lists(st.fixed_dictionaries(CELLS), max_size=7))
def test_json_holds_every_cell_as_it_was(rows):
    table = pd.DataFrame(rows, columns=list(CELLS)).astype({'a "kind"': "category", "count": "Int16"})
    with mock.patch.object(formats, "_BATCH_ROWS", 3):
        lines, layer = to_bytes(table, "jsonl"), to_bytes(table, "geojson")
    assert [json.loads(line) for line in lines.splitlines()] == rows
    for feature, row in zip(json.loads(layer)["features"], map(dict, rows), strict=True):
        point = [row.pop("longitude"), row.pop("latitude")]
        assert feature["geometry"] == (None if None in point else {"type": "Point", "coordinates": point})
        assert feature["properties"] == row


def test_a_table_with_no_coordinates_is_a_layer_with_no_geometry():
    (feature,) = json.loads(to_bytes(pd.DataFrame({"share": [1.0]}), "geojson"))["features"]
    assert feature == {"type": "Feature", "geometry": None, "properties": {"share": 1.0}}


def test_long_tables_keep_every_row_across_batches_and_sheets(monkeypatch):
    monkeypatch.setattr(formats, "_BATCH_ROWS", 3)
    monkeypatch.setattr(formats, "_SHEET_ROWS", 7)
    table = pd.DataFrame({"n": range(10)})
    assert to_bytes(table, "csv")[3:].split() == [b'"n"', *(b"%d" % n for n in range(10))]
    assert [[n for (n,) in sheet] for sheet in sheets(to_bytes(table, "xlsx"))] == [["n", *range(7)], ["n", 7, 8, 9]]
    assert len(json.loads(to_bytes(table, "geojson"))["features"]) == 10
