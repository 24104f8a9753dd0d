"""Datasets on OpenDataSoft portals, through the Explore API 2.1."""

import re
import tempfile
from collections.abc import Iterator
from itertools import islice

import httpx
import msgspec

from darkfigure.fetch.client import download, get_json, silent
from darkfigure.fetch.portals.portal import PAGE_ROWS, Row, TableLink, filter_not_kept

_DATASET = re.compile(
    r"/(?:explore/(?:embed/)?(?:dataset|assets)|api/(?:explore/)?v2[.\d]*/catalog/datasets)/([^/]+)"
    r"(?!.*/(?:files|attachments|alternative_exports)/)(?:/|$)"
)
_RANGE = re.compile(r"""(\w+):\["?([\dTZ:.+-]+)"? TO "?([\dTZ:.+-]+)"?\]""")
_WORDS = re.compile(r"(?!.*\b(?:AND|OR|NOT)\b)\w[\w '-]*")


def find(client: httpx.Client, link: TableLink) -> "ExploreDataset | None":
    if found := _DATASET.match(link.url.path):
        return ExploreDataset(client, link, found[1])
    if link.url.path.startswith("/api/records/1.0/") and "dataset" in link.url.params:
        return ExploreDataset(client, link, link.url.params["dataset"])
    return None


def _filters(link: TableLink) -> dict[str, list[str]]:
    """Pages still write their filters as the first API took them."""
    filters: dict[str, list[str]] = {}
    conditions = []
    for name, value in link.url.params.multi_items():
        kind, _, column = name.partition(".")
        if kind == "disjunctive" and value != "false":  # any of the column's ticked values will do
            filters.setdefault("facet", []).append(f'facet(name="{column}", disjunctive=true)')
        elif not value:
            continue
        elif kind in ("refine", "exclude", "timezone") or (kind == "facet" and "disjunctive" in value):
            filters.setdefault(kind, []).append(f"{column}:{value}" if column else value)
        elif kind == "where":
            conditions.append(value)
        elif kind in ("q", "qv1"):
            conditions.append(_search(value.strip("() ")))
        elif kind in ("geofilter", "group_by"):
            raise filter_not_kept(name)
    return filters | ({"where": [where]} if (where := link.condition(*conditions)) else {})


def _search(text: str) -> str:
    if period := _RANGE.fullmatch(text):
        column, first, last = period.groups()
        return f"{column} >= date'{first}' AND {column} <= date'{last}'"
    if _WORDS.fullmatch(text):
        return " AND ".join(f'"{word}"' for word in text.split())
    raise filter_not_kept(text[:80])


class ExploreDataset:
    def __init__(self, client: httpx.Client, link: TableLink, name: str) -> None:
        self._client, self._link, self.name, self._filters = client, link, name, _filters(link)

    def count(self) -> int | None:
        return get_json(self._client, self._url("records"), {"limit": 0}).get("total_count")

    def pages(self) -> Iterator[list[Row]]:
        # Paging stops at 10,000 rows, and an export has no limit.
        with tempfile.TemporaryFile() as file:
            download(self._client, self._url("exports/jsonl"), file, silent)
            file.seek(0)
            while rows := msgspec.json.Decoder().decode_lines(b"".join(islice(file, PAGE_ROWS))):
                yield rows

    def _url(self, path: str) -> httpx.URL:
        return self._link.at(f"/api/explore/v2.1/catalog/datasets/{self.name}/{path}").copy_merge_params(self._filters)
