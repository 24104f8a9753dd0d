"""Tables on Socrata portals, through the SODA API."""

import re
from collections.abc import Iterator
from typing import Any

import httpx

from darkfigure.errors import InputError
from darkfigure.fetch.client import Refused, get_json

PAGE_ROWS = 20_000

_DATASET = re.compile(r"/([a-z0-9]{4}-[a-z0-9]{4})(?=$|[/.])")


class Socrata:
    def __init__(self, client: httpx.Client, url: httpx.URL, where: str) -> None:
        # A dataset's title comes before its id in a page's link, and may look like one.
        self.name = _DATASET.findall(url.path)[-1]
        self._client = client
        self._url = url.copy_with(path=f"/resource/{self.name}.json", query=None, fragment=None)
        conditions = [condition for condition in (url.params.get("$where"), where) if condition]
        self._filter = {
            name: value for name, value in url.params.items() if "/resource/" in url.path and name[:1] != "$"
        }
        if conditions:
            self._filter["$where"] = " AND ".join(f"({condition})" for condition in conditions)

    @staticmethod
    def recognises(url: httpx.URL) -> bool:
        return _DATASET.search(url.path) is not None

    def count(self) -> int | None:
        try:
            rows = self._rows({"$select": "count(*)"})
        except Refused as refusal:
            if refusal.status != 400:
                raise
            return None
        values = [str(value) for row in rows for name, value in row.items() if name.lower().startswith("count")]
        return int(values[0]) if len(rows) == len(values) == 1 and values[0].isdecimal() else None

    def pages(self) -> Iterator[list[dict[str, Any]]]:
        offset = 0
        # A server may send fewer rows than asked, so only an empty page ends the table.
        while rows := self._rows({"$order": ":id", "$limit": PAGE_ROWS, "$offset": offset}):
            yield rows
            offset += len(rows)

    def _rows(self, parameters: dict[str, Any]) -> list[dict[str, Any]]:
        rows = get_json(self._client, self._url, self._filter | parameters)
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise InputError(f"{self._url.host} did not answer with a table. Check that the link is to a dataset.")
        return rows
