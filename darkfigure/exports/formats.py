"""Write a table as CSV, XLSX, GeoJSON or JSON Lines. Text stays text: no cell can become a formula."""

import io
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

import msgspec
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from geo.errors import InputError

MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "geojson": "application/geo+json",
    "jsonl": "application/jsonl",
}
_SHEET_ROWS = 1_048_575
_BATCH_ROWS = 20_000
_LIKE_A_FORMULA = r"^(\s*[=+\-@]|[\t\r])"


def to_bytes(frame: pd.DataFrame, format: str) -> bytes:
    buffer = io.BytesIO()
    write_table(frame, format, buffer)
    return buffer.getvalue()


def write_table(frame: pd.DataFrame, format: str, file: BinaryIO) -> None:
    _WRITERS[format](pa.Table.from_pandas(frame, preserve_index=False), file)


def _rows(table: pa.Table) -> Iterator[list[dict[str, Any]]]:
    for batch in table.to_batches(_BATCH_ROWS):
        plain = (c.dictionary_decode() if pa.types.is_dictionary(c.type) else c for c in batch.columns)
        columns = [column.to_pylist() for column in plain]
        yield [dict(zip(table.column_names, row, strict=True)) for row in zip(*columns, strict=True)]


def _write_jsonl(table: pa.Table, file: BinaryIO) -> None:
    encoder = msgspec.json.Encoder()
    for rows in _rows(table):
        file.write(encoder.encode_lines(rows))


def _write_geojson(table: pa.Table, file: BinaryIO) -> None:
    if "latitude" not in table.column_names:
        raise InputError("This table has no coordinates. Choose csv, xlsx or jsonl.")
    file.write(b'{"type":"FeatureCollection","features":[')
    for number, rows in enumerate(filter(None, _rows(table))):
        file.write(b"," * bool(number) + msgspec.json.encode([_feature(row) for row in rows])[1:-1])
    file.write(b"]}\n")


def _feature(row: dict[str, Any]) -> dict[str, Any]:
    point = [row.pop("longitude"), row.pop("latitude")]
    geometry = None if None in point else {"type": "Point", "coordinates": point}
    return {"type": "Feature", "geometry": geometry, "properties": row}


def _flat(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_list(column.type):
        return pc.binary_join(column.cast(pa.list_(pa.string())), "; ")
    is_text = pa.types.is_dictionary(column.type) or column.type in (pa.large_string(), pa.null())
    return column.cast(pa.string()) if is_text else column


def _write_csv(table: pa.Table, file: BinaryIO) -> None:
    def defused(column: Any) -> Any:
        if column.type != pa.string() or not pc.any(pc.match_substring_regex(column.unique(), _LIKE_A_FORMULA)).as_py():
            return column
        return pc.replace_substring_regex(column, _LIKE_A_FORMULA, r"'\1")

    names = defused(pa.array(table.column_names, pa.string())).to_pylist()
    pyarrow.csv.write_csv(pa.table([defused(_flat(column)) for column in table.columns], names), file)


def _write_xlsx(table: pa.Table, file: BinaryIO) -> None:
    import xlsxwriter

    table = pa.table([_flat(column) for column in table.columns], table.column_names)
    with xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": len(table) > _SHEET_ROWS}) as book:
        bold = book.add_format({"bold": True})
        for start in range(0, max(1, len(table)), _SHEET_ROWS):
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, table.num_columns - 1, 16)
            for column, name in enumerate(table.column_names):
                sheet.write_string(0, column, name, bold)
            # Each kind has its own call, because `write` would read "=..." and "{=...}" as formulas.
            kinds = {pa.string(): sheet.write_string, pa.bool_(): sheet.write_boolean}
            writers = [kinds.get(field.type, sheet.write_number) for field in table.schema]
            rows = (row for rows in _rows(table.slice(start, _SHEET_ROWS)) for row in rows)
            for number, row in enumerate(rows, start=1):
                for column, value in enumerate(row.values()):
                    if value is not None and value != "":
                        writers[column](number, column, value)


_WRITERS: dict[str, Callable[[pa.Table, BinaryIO], None]] = {
    "csv": _write_csv,
    "xlsx": _write_xlsx,
    "geojson": _write_geojson,
    "jsonl": _write_jsonl,
}
