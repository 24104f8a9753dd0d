"""Write a table as CSV, XLSX, GeoJSON or JSON Lines. Text stays text: no cell can become a formula."""

import codecs
import io
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "geojson": "application/geo+json",
    "jsonl": "application/jsonl",
}
_SHEET_ROWS = 1_048_575
_BATCH_ROWS = 20_000
_TEXT = pa.large_string()
_LIKE_A_FORMULA = r"^([\s\pZ\pC]*[=+\-@＝＋－＠]|[\t\r])"
_COLUMN_WIDTHS = (10, 60)


def to_bytes(frame: pd.DataFrame, format: str) -> bytes:
    buffer = io.BytesIO()
    write_table(frame, format, buffer)
    return buffer.getvalue()


def write_table(frame: pd.DataFrame, format: str, file: BinaryIO, *, piped: bool = False) -> None:
    """Excel reads a CSV as UTF-8 only after a byte-order mark, which a program at the end of a pipe does not expect."""
    if format == "csv" and not piped:
        file.write(codecs.BOM_UTF8)
    _WRITERS[format](pa.Table.from_pandas(frame, preserve_index=False), file)


def _write_jsonl(table: pa.Table, file: BinaryIO) -> None:
    for batch in _json_batches(table):
        file.write(_run_together(_joined(*_object(batch), "\n")))


def _write_geojson(table: pa.Table, file: BinaryIO) -> None:
    file.write(b'{"type":"FeatureCollection","features":[')
    for number, batch in enumerate(_json_batches(table)):
        nowhere = pa.nulls(len(next(iter(batch.values()))), _TEXT)
        x, y = (batch.pop(name, nowhere) for name in ("longitude", "latitude"))
        geometry = _joined('{"type":"Point","coordinates":[', x, ",", y, "]}").fill_null("null")
        features = _joined(',{"type":"Feature","geometry":', geometry, ',"properties":', *_object(batch), "}")
        file.write(_run_together(features)[0 if number else 1 :])
    file.write(b"]}\n")


def _json_batches(table: pa.Table) -> Iterator[dict[str, pa.Array]]:
    """JSON is put together a column at a time: making a Python object of every cell takes five times as long."""
    for batch in filter(len, table.to_batches(_BATCH_ROWS)):
        yield {name: _json(column) for name, column in zip(batch.column_names, batch.columns, strict=True)}


def _json(column: pa.Array) -> pa.Array:
    """Each cell's JSON. A missing cell stays missing."""
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if pa.types.is_integer(column.type) or column.type == pa.bool_():
        return column.cast(_TEXT)
    if column.type == _TEXT and not _needs_escapes(column):
        return _joined('"', column, '"')
    cells = column.to_numpy(zero_copy_only=False).tolist() if column.type == pa.float64() else column.to_pylist()
    lines = pc.split_pattern(pa.array([msgspec.json.Encoder().encode_lines(cells)], _TEXT), "\n").flatten()
    return pc.if_else(column.is_valid(), lines[:-1], None)


def _needs_escapes(texts: pa.Array) -> bool:
    codes = np.frombuffer(_run_together(texts), np.uint8)
    return bool(((codes < ord(" ")) | (codes == ord('"')) | (codes == ord("\\"))).any())


def _object(columns: dict[str, pa.Array]) -> Iterator[str | pa.Array]:
    for number, (name, column) in enumerate(columns.items()):
        yield ("," if number else "{") + msgspec.json.encode(name).decode() + ":"
        yield column.fill_null("null")
    yield "}" if columns else "{}"


def _joined(*parts: str | pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(*(pa.scalar(p, _TEXT) if isinstance(p, str) else p for p in (*parts, "")))


def _run_together(texts: pa.Array) -> pa.Buffer:
    """Arrow already keeps a column's texts end to end."""
    _, offsets, content = texts.buffers()
    start, end = np.frombuffer(offsets, np.int64)[[texts.offset, texts.offset + len(texts)]]
    return content[start:end]


def _flat(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A column that a spreadsheet's cells can hold: numbers, truth values or text."""
    if pa.types.is_list(column.type) and pa.types.is_struct(column.type.value_type):
        return pa.chunked_array([[msgspec.json.encode(cell).decode() for cell in column.to_pylist()]], pa.string())
    if pa.types.is_list(column.type):
        return pc.binary_join(column.cast(pa.list_(pa.string())), "; ")
    if pa.types.is_floating(column.type):
        return pc.if_else(pc.is_finite(column), column, None)
    return column if pa.types.is_integer(column.type) or column.type == pa.bool_() else column.cast(pa.string())


def _flat_batches(table: pa.Table) -> Iterator[list[pa.ChunkedArray]]:
    for start in range(0, max(1, len(table)), _BATCH_ROWS):
        yield [_flat(column) for column in table.slice(start, _BATCH_ROWS).columns]


def _write_csv(table: pa.Table, file: BinaryIO) -> None:
    def defused(column: Any) -> Any:
        if column.type != pa.string() or not pc.any(pc.match_substring_regex(column.unique(), _LIKE_A_FORMULA)).as_py():
            return column
        return pc.replace_substring_regex(column, _LIKE_A_FORMULA, r"'\1")

    names = defused(pa.array(table.column_names, pa.string())).to_pylist()
    for number, columns in enumerate(_flat_batches(table)):
        batch = pa.table([defused(column) for column in columns], names)
        pyarrow.csv.write_csv(batch, file, pyarrow.csv.WriteOptions(include_header=not number))


def _write_xlsx(table: pa.Table, file: BinaryIO) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": len(table) > _SHEET_ROWS}) as book:
        bold = book.add_format({"bold": True})
        for start in range(0, max(1, len(table)), _SHEET_ROWS):
            _fill_sheet(book.add_worksheet(), table.slice(start, _SHEET_ROWS), bold)


def _fill_sheet(sheet: Any, table: pa.Table, heading_format: Any) -> None:
    # Each kind has its own call, because `write` would read "=..." and "{=...}" as formulas.
    kinds = {pa.string(): sheet.write_string, pa.bool_(): sheet.write_boolean}
    sheet.freeze_panes(1, 0)
    for place, (name, column) in enumerate(zip(table.column_names, table.slice(0, 200).columns, strict=True)):
        longest = max(len(str(cell or "")) for cell in [name, *_flat(column).to_pylist()])
        sheet.set_column(place, place, min(max(longest + 2, _COLUMN_WIDTHS[0]), _COLUMN_WIDTHS[1]))
        sheet.write_string(0, place, _cells(pa.array([name]))[0] or "", heading_format)
    for batch, columns in enumerate(_flat_batches(table)):
        writers = list(enumerate(kinds.get(column.type, sheet.write_number) for column in columns))
        for number, row in enumerate(zip(*map(_cells, columns), strict=True), start=1 + batch * _BATCH_ROWS):
            for place, write in writers:
                if row[place] is not None:
                    write(number, place, row[place])


def _cells(column: Any) -> list[Any]:
    if column.type == pa.string():
        # XlsxWriter takes text of the form <r>...</r> for its own markup, and writes it unescaped.
        column = pc.replace_substring_regex(pc.if_else(pc.equal(column, ""), None, column), "^<r>", " <r>")
    return column.to_pylist()


_WRITERS: dict[str, Callable[[pa.Table, BinaryIO], None]] = {
    "csv": _write_csv,
    "xlsx": _write_xlsx,
    "geojson": _write_geojson,
    "jsonl": _write_jsonl,
}
