"""Tables on Socrata portals, through the SODA API."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

import httpx

from darkfigure.errors import InputError
from darkfigure.fetch.client import Refused, get_json
from darkfigure.fetch.portals.portal import PAGE_ROWS, Row, TableLink, filter_not_kept

_ID = r"[a-z0-9]{4}-[a-z0-9]{4}"
_API = re.compile(
    rf"/(?:resource|d|api/(?:id|odata/v4|(?:v3/)?views)|foundry/(?P<host>[\w.-]+))/(?P<id>{_ID})(?:$|/(?!files/)|\.)"
)
# A page's link has the id after the title. Real ids have no l or o, which sets aside words such as open-data.
_IN_PAGE = re.compile(rf"/(?![a-z-]*[lo][a-z-]*(?:/|$))({_ID})(?=/|$)")
_FILE = re.compile(r"\.\w{2,7}$|^/download/|/files/")
_QUOTED = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*"|`[^`]*`""")
_CLAUSE = re.compile(
    r"\b(?:select\s+distinct|select|where|search|order\s+by|limit|offset|group\s+by|having|join|union|intersect|except)\b|\|>",
    re.IGNORECASE,
)
# These choose columns, an order or one page, and the whole table is wanted.
_NO_FILTER = {"select", "order by", "order", "limit", "offset", "bom"}


def find(client: httpx.Client, link: TableLink) -> "SocrataDataset | None":
    path = link.url.raw_path.decode().partition("?")[0]
    if found := _API.match(path):
        name = found["id"]
        if found["host"]:  # the page that documents a portal's API
            link = link._replace(url=link.url.copy_with(host=found["host"]))
    elif not (name := _id_in_page(client, link, path)):
        return None
    if token := link.token or link.url.params.get("$$app_token") or link.url.params.get("app_token"):
        client.headers["X-App-Token"] = token
    return SocrataDataset(client, link.at(f"/resource/{name}.json"), name, _filters(link, path))


def _id_in_page(client: httpx.Client, link: TableLink, path: str) -> str | None:
    """A title or any site's folder may look like an id, so the site is asked."""
    for name in () if _FILE.search(path) else reversed(_IN_PAGE.findall(path)):
        if isinstance(get_json(client, link.at(f"/resource/{name}.json"), {"$limit": 1}, may_lack=True), list):
            return name
    return None


def _filters(link: TableLink, path: str) -> dict[str, Any]:
    """The link's filters, wherever it keeps them, as parameters that can be counted and paged."""
    clauses = [clause for query in re.findall(r"/explore/query/([^/]+)", path) for clause in _clauses(unquote(query))]
    filters: dict[str, Any] = {}
    for name, value in link.url.params.multi_items():
        if name in ("$query", "query"):
            clauses += _clauses(value)
        elif name in ("$q", "search"):
            clauses.append(("search", value))
        elif name.startswith(("$$", "utm_")) or not value:
            continue
        elif name.startswith("$"):
            clauses.append((name[1:], value))
        elif path.startswith(("/resource/", "/api/id/")):
            filters.setdefault(name, []).append(value)  # column=value
    if others := [word for word, _ in clauses if word not in {*_NO_FILTER, "where", "search"}]:
        raise filter_not_kept(others[0].upper())
    if condition := link.condition(*(text for word, text in clauses if word == "where")):
        filters["$where"] = condition
    if words := " ".join(text for word, text in clauses if word == "search").strip():
        filters["$q"] = words
    return filters


def _clauses(query: str) -> list[tuple[str, str]]:
    """A SoQL query's clauses, each with its keyword."""
    starts = list(_CLAUSE.finditer(_QUOTED.sub(lambda quoted: "?" * len(quoted[0]), query)))
    if query[: starts[0].start() if starts else None].strip():
        raise filter_not_kept(query[:80])
    clauses = []
    for start, following in zip(starts, [*starts[1:], None], strict=False):
        word = " ".join(start[0].lower().split())
        text = query[start.end() : following.start() if following else None].strip()
        clauses.append((word, text.strip("'\"") if word == "search" else text))
    return clauses


class SocrataDataset:
    def __init__(self, client: httpx.Client, url: httpx.URL, name: str, filters: dict[str, Any]) -> None:
        self._client, self._url, self.name, self._filters = client, url, name, filters

    def count(self) -> int | None:
        try:
            rows = self._rows({"$select": "count(*)"})
        except Refused as refusal:
            if refusal.status != 400:
                raise
            return None
        values = [str(value) for row in rows for name, value in row.items() if name.lower().startswith("count")]
        return int(values[0]) if len(rows) == len(values) == 1 and values[0].isdecimal() else None

    def pages(self) -> Iterator[list[Row]]:
        offset = 0
        # A server may send fewer rows than asked, so only an empty page ends the table.
        while rows := self._rows({"$order": ":id", "$limit": PAGE_ROWS, "$offset": offset}):
            yield rows
            offset += len(rows)

    def _rows(self, parameters: dict[str, Any]) -> list[Row]:
        rows = get_json(self._client, self._url, self._filters | parameters)
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise InputError(f"{self._url.host} did not answer with a table. Check that the link is to a dataset.")
        return rows
