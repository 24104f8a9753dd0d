"""Resources on CKAN portals: from the DataStore, which can be counted and filtered, or else as the file itself."""

import re
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import unquote

import httpx
import msgspec

from darkfigure.errors import InputError
from darkfigure.fetch.client import Refused, get_json, web_address
from darkfigure.fetch.portals.portal import PAGE_ROWS, Row, Table, TableLink, filter_not_kept, only_one
from darkfigure.fetch.portals.sql import Query

_PAGE = re.compile(r"(.*?)/dataset/([^/.]+)(?:/resource/([^/.]+)(?:/view/[^/]+)?)?/?")
_API = re.compile(r"(.*?)/(?:api/(?:3/)?action/datastore_search(?:_sql)?|datastore/dump/([^/]+))/?")
_FORMATS = {"csv", "tsv", "xls", "xlsx", "json", "geojson", "zip", "parquet", "arcgis geoservices rest api"}
_SEARCH = ("q", "full_text", "plain", "language")

_Action = Callable[[str, dict[str, Any]], Any]


def find(client: httpx.Client, link: TableLink) -> Table | TableLink | None:
    api, page = _API.fullmatch(link.url.path), _PAGE.fullmatch(link.url.path)
    if not (found := api or page):
        return None
    parameters = link.url.params

    def action(name: str, asked: dict[str, Any]) -> Any:
        # Other sites have a /dataset/ too.
        reply = get_json(client, link.at(f"{found[1]}/api/3/action/{name}"), asked, may_lack=name.endswith("_show"))
        return reply and reply["result"]

    if api:
        if query := parameters.get("sql"):
            return _query(action, query, link.where, "table")
        resource = api[2] or parameters.get("resource_id") or parameters.get("id", "")
        return _stored(action, link, resource, resource)
    about = action("resource_show", {"id": found[3]}) if found[3] else _only_table(action, link, found[2])
    if not about:
        return None
    if _is_stored(about):
        return _stored(action, link, about["id"], about.get("name") or found[2])
    if _filters(link):
        raise filter_not_kept("a search, in a table that is published only as a file")
    return link._replace(url=web_address(about["url"]))


def _only_table(action: _Action, link: TableLink, dataset: str) -> dict[str, Any] | None:
    if not (about := action("package_show", {"id": dataset})):
        return None
    tables = [one for one in about["resources"] if _is_stored(one) or str(one.get("format")).lower() in _FORMATS]
    by_link = {str(link.at(f"{link.url.path.rstrip('/')}/resource/{one['id']}")): one for one in tables}
    names = {address: f"{one.get('name') or 'a table'} ({one.get('format')})" for address, one in by_link.items()}
    return by_link[only_one(names, of="dataset")]


def _is_stored(resource: dict[str, Any]) -> bool:
    return str(resource.get("datastore_active")).lower() == "true"


def _filters(link: TableLink) -> dict[str, str]:
    filters = {name: value for name in (*_SEARCH, "filters") if (value := link.url.params.get(name))}
    if not filters.get("filters", "{").lstrip().startswith("{"):
        # A page writes column:value|column:value, and the API takes JSON.
        values: dict[str, list[str]] = {}
        for pair in filters["filters"].split("|"):
            column, _, value = pair.partition(":")
            values.setdefault(unquote(column), []).append(unquote(value))
        filters["filters"] = msgspec.json.encode(values).decode()
    return filters


def _stored(action: _Action, link: TableLink, resource: str, name: str) -> Table:
    if not link.where:
        return Resource(action, name, {"resource_id": resource} | _filters(link))
    if _filters(link):
        raise InputError("CKAN takes the link's filter or a condition, but not both. Put it all in the condition.")
    return _query(action, f'SELECT * FROM "{resource}"', link.where, name)


def _query(action: _Action, query: str, where: str, name: str) -> Query:
    def run(statement: str) -> list[Row]:
        try:
            rows = action("datastore_search_sql", {"sql": statement})["records"]
        except Refused as refusal:
            if "not known" not in refusal.reason:
                raise
            raise InputError("This portal has switched conditions off. Fetch the table without one.") from refusal
        return [{column: value for column, value in row.items() if column != "_full_text"} for row in rows]

    return Query(run, query, where=where, name=name, key="_id")


class Resource:
    def __init__(self, action: _Action, name: str, asked: dict[str, Any]) -> None:
        self._action, self.name, self._asked = action, name, asked

    def count(self) -> int | None:
        found = self._search(limit=1)
        return None if found.get("total_was_estimated") else found.get("total")

    def pages(self) -> Iterator[list[Row]]:
        offset = 0
        # Each site has its own largest page, so only an empty one ends the table.
        while rows := self._search(limit=PAGE_ROWS, offset=offset, sort="_id", include_total="false")["records"]:
            yield rows
            offset += len(rows)

    def _search(self, **parameters: Any) -> dict[str, Any]:
        return self._action("datastore_search", self._asked | parameters)
