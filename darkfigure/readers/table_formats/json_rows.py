"""Tables in JSON: a list of objects (Socrata's API), Socrata's export, GeoJSON, Esri's JSON and JSON Lines."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import msgspec
import pyarrow as pa

from darkfigure.cell_text import flatten
from darkfigure.errors import InputError
from darkfigure.readers.table_formats.cells import BATCH_ROWS, NOT_SENT, Loaded
from darkfigure.readers.table_formats.spatial import with_points
from darkfigure.readers.text import decode

_Row = dict[str, str]
_ESRI_LIMIT = re.compile(r'"exceededTransferLimit"\s*:\s*true')
_LIST_KEYS = ("features", "data", "rows", "records", "results", "result", "value", "items")


def open_json(name: str, data: bytes) -> Loaded:
    text = decode(data).strip()
    try:
        return Loaded(_document_table(text), Counter([NOT_SENT] if _ESRI_LIMIT.search(text) else []))
    except (msgspec.DecodeError, RecursionError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{name} is not a table in JSON, or is cut short ({error}). Download it again.") from error


def _document_table(text: str) -> pa.Table:
    # Rows stay undecoded until their batch is due: as Python objects they take ten times the room.
    if text.startswith("["):
        return _table(msgspec.json.decode(text, type=list[msgspec.Raw]), _object_row)
    documents = msgspec.json.Decoder(msgspec.Raw).decode_lines(text)
    if len(documents) > 1:
        return _table(documents, _object_row)
    parts = msgspec.json.decode(documents[0], type=dict[str, msgspec.Raw])
    if "type" in parts and ("coordinates" in parts or "geometry" in parts or "geometries" in parts):
        return _table(documents, _object_row, crs=_declared_crs(msgspec.json.decode(documents[0])))
    lists = [key for key, value in parts.items() if memoryview(value)[0] in b"[{"]
    key = next((key for key in _LIST_KEYS if key in lists), lists[0] if len(parts) == len(lists) == 1 else None)
    if key is None:
        return _table(documents, _object_row)
    if memoryview(parts[key])[0] == ord("{"):
        return _document_table(bytes(parts[key]).decode())
    rows = msgspec.json.decode(parts.pop(key), type=list[msgspec.Raw])
    about = {name: msgspec.json.decode(value) for name, value in parts.items()}
    if "view" in (about.get("meta") or {}):
        columns = about["meta"]["view"]["columns"]
        return _table(rows, lambda values: _socrata_row(columns, values))
    if "columns" in about:
        return _table(rows, lambda values: flatten(dict(zip(about["columns"], values, strict=False))))
    return _table(rows, _object_row, crs=_declared_crs(about))


def _declared_crs(about: dict[str, Any]) -> str | None:
    if reference := about.get("spatialReference"):
        code = reference.get("latestWkid") or reference.get("wkid")
        return f"{'EPSG' if code < 100_000 else 'ESRI'}:{code}" if code else reference.get("wkt")
    return (about.get("crs") or {}).get("properties", {}).get("name")


def _table(rows: Sequence[msgspec.Raw], to_row: Callable[[Any], _Row], *, crs: str | None = None) -> pa.Table:
    batches = [pa.table({})]
    for start in range(0, len(rows), BATCH_ROWS):
        batch = [to_row(msgspec.json.decode(raw)) for raw in rows[start : start + BATCH_ROWS]]
        names = dict.fromkeys(name for row in batch for name in row)
        batches.append(pa.table({name: pa.array([row.get(name) for row in batch], pa.string()) for name in names}))
    table = pa.concat_tables(batches, promote_options="default")
    if "geometry" not in table.column_names:
        return table
    import shapely

    shapes = shapely.from_geojson(table["geometry"].to_numpy(), on_invalid="ignore")
    return with_points(table.drop_columns("geometry"), shapes, crs)


def _object_row(item: dict[str, Any]) -> _Row:
    if "type" in item and (isinstance(item.get("coordinates"), list) or "geometries" in item):
        return {"geometry": msgspec.json.encode(item).decode()}
    if "geometry" not in item and "attributes" not in item:
        return flatten(item)
    own = {key: value for key, value in item.items() if key != "geometry"}
    row = flatten(item.get("properties") or item.get("attributes") or item.get("fields") or own)
    if shape := item.get("geometry"):
        row["geometry"] = msgspec.json.encode(_from_esri(shape) if isinstance(shape, dict) else shape).decode()
    return row


def _from_esri(shape: dict[str, Any]) -> dict[str, Any]:
    if "x" in shape:
        return {"type": "Point", "coordinates": [shape["x"], shape["y"]]}
    kinds = {"points": "MultiPoint", "paths": "MultiLineString", "rings": "Polygon"}
    return next(({"type": kind, "coordinates": shape[key]} for key, kind in kinds.items() if key in shape), shape)


def _socrata_row(columns: list[dict[str, Any]], values: list[Any]) -> _Row:
    item = {}
    for column, value in zip(columns, values, strict=False):
        if not column.get("fieldName", "").startswith(":") and column.get("dataTypeName") != "meta_data":
            parts = column.get("subColumnTypes")
            item[column["name"]] = dict(zip(parts, value, strict=False)) if parts and isinstance(value, list) else value
    return flatten(item)
