"""Values as the text of table cells, alike for a file that is read and a table that is downloaded."""

from datetime import datetime, time
from typing import Any

import msgspec


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    if isinstance(value, time):
        return value.isoformat("seconds")
    return str(value)


def flatten(item: dict[str, Any], prefix: str = "") -> dict[str, str]:
    """An object's values as cells. Nested names are joined with dots."""
    row = {}
    for key, value in item.items():
        if key == "human_address" and isinstance(value, str) and value.startswith("{"):
            row.update(flatten(msgspec.json.decode(value), prefix))  # Socrata packs it as JSON within the JSON
        elif not isinstance(value, dict):
            row[prefix + key] = cell_text(value)
        elif value.get("type") == "Point" and value.get("coordinates"):
            row[prefix + key] = "POINT ({} {})".format(*value["coordinates"])
        else:
            row.update(flatten(value, f"{prefix}{key}."))
    return row
