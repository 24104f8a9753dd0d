"""JSON Lines, which stream, and JSON: one article, a list of them, or an API's reply that holds a list."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import msgspec

from darkfigure.errors import InputError
from darkfigure.limits import MAX_ARTICLE_CHARACTERS
from darkfigure.readers.news.news_rows import read_rows
from darkfigure.readers.news.row_fields import Row, find_roles
from darkfigure.readers.news.source import Item, NewsFile, Problem

_LONGEST_LINE = 16 * MAX_ARTICLE_CHARACTERS
_DEEPEST = 4
# Python's parser also takes what Python programs write: NaN, raw tabs and line breaks, half of an emoji.
_LENIENT = json.JSONDecoder(strict=False)
_BETWEEN = re.compile(r"(?:[\s,\ufeff]|(?:```|//|#).*)*+")  # comments, and the fence of a pasted block
_NEXT_OBJECT = re.compile(r"\}\s*,\s*(?=\{)|\n(?=\{)")
_WRAPPER = re.compile(r'\{[^\[\]]{0,2000}"\s*:\s*\[\s*(?=\{)')
_LAST_COMMA = re.compile(r",(?=\s*\}[\s,]*$)")  # left by whoever deletes a line's last field
_MOST_BROKEN = 1000
_Entries = Iterator[tuple[str, Row] | Problem]


def recognises(file: NewsFile) -> bool:
    return file.suffix in (".json", ".jsonl", ".ndjson") or re.match(r'(\[\s*)?\{\s*"', file.opening) is not None


def read(file: NewsFile) -> Iterator[Item]:
    return read_rows(file, partial(_lines if _is_lines(file) else _document, file))


def _is_lines(file: NewsFile) -> bool:
    if b"\0" in file.head or re.match(r"\[|\{\s*\n", file.opening) or re.search(rb"\r[^\n]", file.head):
        return False
    if file.suffix in (".jsonl", ".ndjson"):
        return True
    with file.path.open("rb") as stream:
        return stream.readline(_LONGEST_LINE).rstrip().endswith(b"}") and stream.read(1) == b"{"


def _lines(file: NewsFile) -> _Entries:
    with file.path.open("rb") as stream:
        for number, line in enumerate(iter(partial(stream.readline, _LONGEST_LINE), b""), 1):
            where = f"line {number}"
            if len(line) == _LONGEST_LINE and not line.endswith(b"\n"):
                while line and not line.endswith(b"\n"):
                    line = stream.readline(_LONGEST_LINE)
                yield file.skip(where, f"it is over the limit of {MAX_ARTICLE_CHARACTERS:,} characters an article.")
                continue
            try:
                value = msgspec.json.decode(line)
            except (msgspec.DecodeError, ValueError, RecursionError):
                from darkfigure.readers.text import decode

                text = _LAST_COMMA.sub("", decode(line))
                yield from _values(file, text, first_line=number, whole_file=False)
            else:
                yield from _rows(file, where, value)


def _document(file: NewsFile) -> _Entries:
    return _values(file, file.text, first_line=1, whole_file=True)


def _values(file: NewsFile, text: str, *, first_line: int, whole_file: bool) -> _Entries:
    """A list's items are parsed one by one, so that a broken one costs only itself."""
    text = text.rstrip(" \t\r\n\x1a,")
    in_list = text.lstrip().startswith("[")
    at, line = text.index("[") + 1 if in_list else 0, first_line
    counted = broken = 0
    while (gap := _BETWEEN.match(text, at)) and (at := gap.end()) < len(text):
        if text[at] in "[]}" and in_list:
            at += 1
            continue
        line, counted = line + text.count("\n", counted, at), at
        try:
            value, at = _LENIENT.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            if whole_file and not in_list and (wrapper := _WRAPPER.match(text, at)):
                at, in_list = wrapper.end(), True
                continue
            if (broken := broken + 1) > _MOST_BROKEN:
                raise InputError(
                    f"{file.name} is not valid JSON, from line {line} or before. Export it again."
                ) from error
            yield file.skip(f"line {line}", f"it is not valid JSON ({getattr(error, 'msg', 'too large')}).")
            following = _NEXT_OBJECT.search(text, at + 1)
            at = following.end() if following else len(text)
        else:
            for entry in _rows(file, f"line {line}", value):
                yield entry if isinstance(entry, Problem) else (entry[0], _whole_characters(entry[1]))


def _whole_characters(row: Row) -> Row:
    return {key.encode(errors="replace").decode(): cell.encode(errors="replace").decode() for key, cell in row.items()}


def _rows(file: NewsFile, where: str, value: Any) -> _Entries:
    objects = _objects(value, depth=0)
    for number, item in enumerate(objects, 1):
        place = where if len(objects) == 1 else f"{where}, item {number}"
        if isinstance(item, dict):
            yield place, _flatten(item, prefix="", depth=0)
        else:
            yield file.skip(place, 'it is not an object such as {"title": "…", "text": "…"}.')


def _objects(value: Any, *, depth: int) -> list[Any]:
    """The articles within a value: itself, or what a wrapper round them holds."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or isinstance(value.get("text"), str) or depth > _DEEPEST:
        return [value]
    parts = list(value.values())
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):  # pandas, orient="split"
        names = [str(name) for name in value["columns"]]
        return [dict(zip(names, row, strict=False)) if isinstance(row, list) else row for row in value["data"]]
    if isinstance(value.get("meta"), dict) and isinstance(view := value["meta"].get("view"), dict):  # Socrata
        columns = view.get("columns") if isinstance(view.get("columns"), list) else []
        names = [str(column.get("name")) for column in columns or [] if isinstance(column, dict)]
        return _objects({"columns": names, "data": value.get("data")}, depth=depth + 1)
    if _fullness(value) and all(isinstance(part, dict) and "0" in part for part in parts):  # pandas' default
        return [{name: column.get(key) for name, column in value.items()} for key in parts[0]]
    if _fullness(value) and all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts) and parts[1:]:
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    if len(parts) > 1 and all(_fullness(part) for part in parts):
        return [{"id": key} | part for key, part in value.items()]
    inner = (_objects(part, depth=depth + 1) for part in parts if isinstance(part, dict | list))
    best = max((found for found in inner if any(map(_fullness, found[:20]))), key=len, default=[])
    own = _fullness(_flatten(value, prefix="", depth=0))
    return best if best and max(map(_fullness, best[:20])) > own else [value]


def _fullness(value: Any) -> int:
    """How much an object looks like an article or an incident."""
    if not isinstance(value, dict):
        return 0
    roles = find_roles((*value, *_flatten(value, prefix="", depth=0)))
    weights = {"text": 3, "title": 1, "summary": 1, "address": 1}
    score = sum(weight for role, weight in weights.items() if roles[role])
    return score and score + bool(roles["published"])


def _flatten(item: dict[str, Any], *, prefix: str, depth: int) -> Row:
    row = {}
    for key, value in item.items():
        if isinstance(value, str):
            row[prefix + key] = value
        elif isinstance(value, dict):
            row |= _flatten(value, prefix=f"{prefix}{key}.", depth=depth + 1) if depth < _DEEPEST else {}
        elif isinstance(value, list):
            if all(isinstance(part, str) for part in value):
                row[prefix + key] = "\n\n".join(value)
        else:
            row[prefix + key] = "" if value is None else str(value).removesuffix(".0")
    return row
