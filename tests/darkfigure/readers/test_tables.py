import csv
import gzip
import io
import json
import sqlite3
import zipfile
from collections import Counter
from contextlib import closing, suppress

import geopandas
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from darkfigure.errors import InputError
from darkfigure.readers.columns import parse_numbers
from darkfigure.readers.tables import read_table
from darkfigure.readers.text import decode

ROWS = [{"id": "1", "kind": "Théft, minor", "block": "100 Alder St"}, {"id": "2", "kind": "Arson", "block": ""}]
CSV = 'id,kind,block\n1,"Théft, minor",100 Alder St\n2,Arson,\n'
SOCRATA_EXPORT = {
    "meta": {"view": {"columns": [{"name": "sid", "fieldName": ":sid"}, *({"name": name} for name in ROWS[0])]}},
    "data": [[7, *row.values()] for row in ROWS],
}
SAVED = {
    "Windows": CSV.replace("\n", "\r\n").encode("cp1252"),
    "byte-order mark": CSV.encode("utf-8-sig"),
    "UTF-16 with tabs": "id\tkind\tblock\n1\tThéft, minor\t100 Alder St\n2\tArson\t\n".encode("utf-16"),
    "semicolons": "sep=;\nid;kind;block\n1;Théft, minor;100 Alder St\n2;Arson;\n".encode(),
    "title and empty rows": f"Crime log, 2020\n\n,,\n{CSV},,\n\nid,kind,block\n".encode(),
    "short and padded": 'id, kind ,block\n1,"Théft, minor", 100 Alder St\xa0\n2,Arson\n'.encode(),
    "gzip": gzip.compress(CSV.encode()),
    "Socrata API": json.dumps([{key: value for key, value in row.items() if value} for row in ROWS]).encode(),
    "Socrata export": json.dumps(SOCRATA_EXPORT, indent=1).encode(),
    "JSON Lines": "\n".join(map(json.dumps, ROWS)).encode(),
    "Parquet": pd.DataFrame(ROWS).astype({"id": float}).to_parquet(),
}


def read_bytes(data, folder, **options):
    (path := folder / "table.dat").write_bytes(data)
    return read_table(path, **options)


@pytest.mark.parametrize("how", SAVED)
def test_every_way_of_saving_gives_the_same_table(how, tmp_path):
    assert read_bytes(SAVED[how], tmp_path).to_pylist() == ROWS


def test_sheets_of_one_layout_join_and_others_are_counted(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "log.xlsx") as book:
        pd.DataFrame({"About": ["A log"]}).to_excel(book, sheet_name="Notes", index=False)
        for row in ROWS:
            pd.DataFrame([row]).astype({"id": int}).to_excel(book, sheet_name=row["id"], index=False, startrow=3)
    skipped = Counter()
    assert read_table(path, skipped=skipped).to_pylist() == ROWS
    assert skipped.total() == 1


@pytest.mark.parametrize("name", ["points.geojson", "points.gpkg", "points.shp", "points.shp.zip", "points.parquet"])
def test_shapes_become_degrees(name, tmp_path):
    points = geopandas.GeoDataFrame(ROWS, geometry=geopandas.points_from_xy([-86.7, -86.8], [36.1, 36.2]), crs=4326)
    feet = points.to_crs(2274)
    (feet.to_parquet if name.endswith("parquet") else feet.to_file)(tmp_path / name)
    table = read_table(tmp_path / name)
    assert table.select(list(ROWS[0])).to_pylist() == ROWS
    assert parse_numbers(table["geometry_x"]) == pytest.approx([-86.7, -86.8])


def test_a_socrata_location_is_unpacked(tmp_path):
    place = {"latitude": "36.1", "human_address": json.dumps({"address": "100 Alder St"})}
    table = read_bytes(json.dumps([{"place": place}]).encode(), tmp_path)
    assert table.to_pylist() == [{"place.latitude": "36.1", "place.address": "100 Alder St"}]


def test_a_zip_of_monthly_files_is_one_table(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "months.zip", "w") as archive:
        for month in "2020-01", "2020-02":
            archive.writestr(f"{month}/street.csv", CSV)
    assert read_table(path).to_pylist() == ROWS * 2


def test_an_accent_far_into_a_file_decides_its_encoding(tmp_path):
    table = read_bytes(("id,kind\n" + "1,Arson\n" * 40_000 + "2,Théft\n").encode("cp1252"), tmp_path)
    assert table["kind"][-1].as_py() == "Théft"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["Peña", "O’Neil", "€5", "10½", "41°"])
def test_one_accent_is_enough(word, encoding, tmp_path):
    assert decode(word.encode(encoding)) == word
    assert read_bytes(f"id,block\n1,{word}\n".encode(encoding), tmp_path)["block"].to_pylist() == [word]


@pytest.mark.parametrize("count", [3, 60_000])
def test_ragged_rows_keep_their_places(count, tmp_path):
    shapes = ["{},Arson,Elm St", "{},Arson", '\n{},"Arson,\nminor",Elm St,,""', "{},Arson,Elm St"]
    rows = "\n".join(shapes[number % 4].format(number) + " " * 80 for number in range(count))
    assert read_bytes(f"id,kind,block\n{rows}".encode(), tmp_path)["id"].to_pylist() == list(map(str, range(count)))


@pytest.mark.parametrize("rows_after", [2, 900_000])
def test_a_stray_quote_far_into_a_file_is_named(rows_after, tmp_path):
    data = "id,kind\n" + "1,Arson\n" * 30_000 + '2,"Theft\n' + "3,Arson, minor\n" * rows_after
    with pytest.raises(InputError, match="line 30002: a quotation mark"):
        read_bytes(data.encode(), tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_long_file_reads_alike_in_every_encoding(encoding, tmp_path):
    data = ("Crime log\r\n\r\nid,kind,block\r\n" + "1,Théft,€ Café\r\n" * 300_000).encode(encoding)
    table = read_bytes(data, tmp_path)
    assert (table.num_rows, table["block"].unique().to_pylist()) == (300_000, ["€ Café"])


def test_long_cells_of_many_lines_are_read_whole(tmp_path):
    story = "\n".join(["A line, of a story."] * 7)
    table = read_bytes(("id,text,day\n" + f'1,"{story}",Monday\n' * 3000).encode(), tmp_path)
    assert table.to_pylist() == [{"id": "1", "text": story, "day": "Monday"}] * 3000


def test_a_quote_left_open_on_the_last_line_swallows_nothing(tmp_path):
    assert read_bytes(f'{CSV}3,"Arson\n'.encode(), tmp_path)["kind"].to_pylist() == ["Théft, minor", "Arson", "Arson"]


def test_a_header_alone_is_a_table_with_no_rows(tmp_path):
    assert read_bytes(b"id,kind", tmp_path).to_pydict() == {"id": [], "kind": []}


def test_rows_with_extra_cells_are_counted_or_refused(tmp_path):
    data, skipped = f"{CSV}3,Theft, minor,200 Alder St\n".encode(), Counter()
    assert read_bytes(data, tmp_path, skipped=skipped).to_pylist() == ROWS
    assert skipped.total() == 1
    with pytest.raises(InputError, match="more cells"):
        read_bytes(data, tmp_path)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b'id,kind,block\n1,"Arson,here\n2,Theft,there\n', "line 2: a quotation mark"),
        (b'id,kind,block\n1,Arson,"here\n2,Theft,there\n3,Theft,there\n', "quotation mark"),
        (b"<!DOCTYPE html><p>Sign in", "web page"),
        (b'[{"id": 1}, {"id"', "cut short"),
        (b"PAR1 and no more", "cannot be read"),
        (b"\xd0\xcf\x11\xe0 and no more", "spreadsheet"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(data, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read_bytes(data, tmp_path)


def test_a_database_that_is_no_geopackage_is_refused(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "points.gpkg")) as database:
        database.execute("CREATE TABLE crimes (id)")
    with pytest.raises(InputError, match="not a plain GeoPackage"):
        read_table(path)


@given(st.lists(st.lists(st.text('ab1 ,;"\né−', max_size=6).map(lambda text: f"x{text}x"), min_size=3, max_size=3)))
def test_any_cells_survive_a_csv(tmp_path_factory, rows):
    csv.writer(text := io.StringIO()).writerows([["one", "two", "three"], *rows])
    table = read_bytes(text.getvalue().encode(), tmp_path_factory.getbasetemp())
    assert [list(row.values()) for row in table.to_pylist()] == rows


@given(st.sampled_from(list(SAVED.values())), st.integers(0, 200), st.binary(max_size=4), st.integers(0, 40))
def test_damage_never_gives_a_traceback(tmp_path_factory, data, at, junk, lost):
    with suppress(InputError):
        table = read_bytes(data[:at] + junk + data[at + lost :], tmp_path_factory.getbasetemp())
        assert all(column.type == pa.string() and not column.null_count for column in table.columns)


@given(st.text().filter(lambda text: not text.startswith("\ufeff")))
def test_utf8_is_always_read_as_utf8(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("cell", ["-1020.25", "-1,020.25", "−1 020,25", "-1.020,25", "(1020.25)", "1020.25 W"])
def test_numbers_as_spreadsheets_write_them(cell):
    np.testing.assert_array_equal(parse_numbers(pa.array([cell, "", "n/a"])), [-1020.25, np.nan, np.nan])
