"""One address text for each row, from a whole address or its parts."""

import re
from functools import partial

import numpy as np
import pyarrow as pa

from darkfigure.readers.columns import from_distinct, is_missing, map_text
from darkfigure.readers.police.coordinates import POINT_PATTERN
from darkfigure.readers.police.layout import Layout

_PARTS = ("number", "direction", "street", "street_type", "direction_after", "cross_street")
_POINT = re.compile(rf"(POINT\s*)?\(?{POINT_PATTERN}\)?")
_NUMBERED = re.compile(r"\d+X*\s+(?!(st|ave?)\b)\S", re.IGNORECASE)


def read_addresses(table: pa.Table, layout: Layout) -> pa.DictionaryArray:
    columns = layout.columns()
    if layout.address:
        columns = {"street": layout.address, "cross_street": layout.cross_street or ""}
    roles = [role for role in _PARTS if columns.get(role)]
    if "street" not in roles:
        return from_distinct([""], np.zeros(table.num_rows, int))
    return map_text(partial(_join, roles), *(table[columns[role]] for role in roles))


def _join(roles: list[str], *cells: str) -> str:
    parts = {role: cell for role, cell in zip(roles, cells, strict=True) if not is_missing(cell)}
    street = parts.get("street", "")[:300]
    if "." in street or "\n" in street:
        street = _POINT.sub("", street).strip().replace("\n", ", ")
    if not street or len(parts) == 1:
        return " ".join(street.split())
    number = _plain_number(parts.get("number", ""))
    if number and re.fullmatch(r"\d+\s*(-|to)\s*\d+", number):
        number += " BLOCK OF"
    if _NUMBERED.match(street) and (not number or street.startswith(f"{number} ")):
        number = ""
    elif "cross_street" in parts and number in ("", "0"):
        return _words("", parts, street) + " & " + " ".join(parts["cross_street"].split())
    return _words(number, parts, street)


def _plain_number(text: str) -> str:
    """Undo a spreadsheet's number formats: 2100.0, 2,100, 2 100 and 2.1E+03."""
    if not text or text.isdecimal():
        return text
    if re.fullmatch(r"\d([.,]\d+)?[eE]\+?0?[0-6]", text):
        return str(round(float(text.replace(",", "."))))
    return re.sub(r"[.,]0{1,2}$|(?<=\d)[.,\s'](?=\d{3}\b)", "", text)


def _words(number: str, parts: dict[str, str], street: str) -> str:
    words = street.split()
    # Some files repeat the direction or the type in the street's name.
    if (before := parts.get("direction")) and words[0] != before:
        words.insert(0, before)
    for role in "street_type", "direction_after":
        if (after := parts.get(role)) and after not in words[1:][-2:]:
            words.append(after)
    return " ".join([number, *words]).strip()
