"""Work on a text column once for each distinct value, since a city's file repeats most of them."""

import html
import re
import unicodedata
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Column: TypeAlias = pa.Array | pa.ChunkedArray

_MISSING = re.compile(r"[-?.\s]*|#?n/?a|nan|nat|none|\(?<?null>?\)?|unk(nown)?|\\n", re.IGNORECASE)
_MAY_BE_MARKED_UP = re.compile(r"[^\n -%'-;=-~]|&\S+;")
_MARKUP = re.compile(
    r"</?(a|b|i|u|p|br|em|div|span|font|strong)\b[^<>]*>|\x1b\[[\d;]*m|[\0-\x08\x0e-\x1f]", re.IGNORECASE
)
_PLAIN_PUNCTUATION = str.maketrans("‘’“”–—", "''\"\"--", "\u200b\ufeff")
_PLAIN_NUMBER = r"^-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"


def is_missing(text: str) -> bool:
    """Whether a cell is empty or one of the ways that programs write "nothing"."""
    return _MISSING.fullmatch(text) is not None


def plain_text(cell: str) -> str:
    """Without what web pages and word processors add, so that one street or offence has one spelling."""
    if not _MAY_BE_MARKED_UP.search(cell):
        return cell
    unescaped = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), _MARKUP.sub(" ", cell))
    return unicodedata.normalize("NFC", unescaped).translate(_PLAIN_PUNCTUATION)


def encode(column: Column) -> pa.DictionaryArray:
    encoded = column if pa.types.is_dictionary(column.type) else pc.dictionary_encode(column)
    return encoded.combine_chunks() if isinstance(encoded, pa.ChunkedArray) else encoded


def distinct(column: Column) -> tuple[list[str], np.ndarray]:
    """The distinct values, and each row's position among them."""
    encoded = encode(column)
    return encoded.dictionary.to_pylist(), encoded.indices.to_numpy()


def from_distinct(values: list[str], positions: np.ndarray) -> pa.DictionaryArray:
    """The reverse of `distinct`; `values` may repeat."""
    encoded = encode(pa.array(values, pa.string()))
    return pa.DictionaryArray.from_arrays(encoded.indices.to_numpy()[positions], encoded.dictionary)


def map_text(function: Callable[..., str], *columns: Column) -> pa.DictionaryArray:
    """`function(*cells)` for each row, called once for each distinct combination."""
    combinations, positions = distinct_together(*columns)
    return from_distinct([function(*cells) for cells in combinations], positions)


def distinct_together(*columns: Column) -> tuple[list[tuple[str, ...]], np.ndarray]:
    """The distinct combinations of values, and each row's position among them."""
    first, positions = distinct(columns[0])
    combinations: list[tuple[str, ...]] = [(value,) for value in first]
    for column in columns[1:]:
        values, codes = distinct(column)
        pairs = encode(pa.array(positions.astype(np.int64) * len(values) + codes))
        combinations = [
            (*combinations[pair // len(values)], values[pair % len(values)]) for pair in pairs.dictionary.to_pylist()
        ]
        positions = pairs.indices.to_numpy()
    return combinations, positions


def read_flag(cell: str) -> bool | None:
    """Yes, no, or None for anything else. A count above zero is a yes."""
    if re.fullmatch(r"(?i)y|yes|t|true|x|[1-9]\d?(\.0)?", cell):
        return True
    return False if re.fullmatch(r"(?i)n|no|f|false|0(\.0)?", cell) else None


def parse_numbers(column: Column) -> np.ndarray:
    """Floats, NaN where unreadable. The whole column decides whether a comma groups thousands or marks decimals."""
    cells = pc.if_else(pc.equal(column, ""), None, column)
    try:
        numbers = cells.cast(pa.float64())
    except pa.ArrowInvalid:
        cells = pc.replace_substring_regex(
            pc.replace_substring(pc.utf8_normalize(cells, "NFKC"), "−", "-"), r"[\s\x{a0}\x{202f}'°+]", ""
        )
        cells = pc.replace_substring_regex(cells, r"^\(([\d.,]+)\)$|^([\d.,]+)[-WS]$", r"-\1\2")
        cells = pc.utf8_rtrim(cells, "NE")
        decimal_comma = pc.match_substring_regex(cells, r"^-?[\d.]*,(\d{1,2}|\d{4,})$")
        decimal_point = pc.match_substring_regex(cells, r"^-?[\d,]*\.(\d{1,2}|\d{4,})$")
        if (pc.sum(decimal_comma).as_py() or 0) > (pc.sum(decimal_point).as_py() or 0):
            cells = pc.replace_substring(pc.replace_substring(cells, ".", ""), ",", ".")
        cells = pc.replace_substring(cells, ",", "")
        numbers = pc.if_else(pc.match_substring_regex(cells, _PLAIN_NUMBER), cells, None).cast(pa.float64())
    values = numbers.to_numpy(zero_copy_only=False)
    return np.where(np.isfinite(values), values, np.nan)
