"""Tables on Carto, through its SQL API."""

import re

import httpx
import shapely

from darkfigure.errors import InputError
from darkfigure.fetch.client import get_json
from darkfigure.fetch.portals.portal import Row, TableLink
from darkfigure.fetch.portals.sql import Query

_API = re.compile(r"(?:/(?:u|user)/[^/]+)?/api/v[12]/sql/?")
_PAGE = re.compile(r"(?:/u/([^/]+))?/(?:tables|dataset)/(?:[\w-]+\.)?(\w+)(/public)?(?:/(?:map|table))?/?")


def find(client: httpx.Client, link: TableLink) -> Query | None:
    parameters, page = link.url.params, _PAGE.fullmatch(link.url.path)
    if _API.fullmatch(link.url.path):
        url, query = link.at(link.url.path), parameters.get("q", "")
    elif page and (page[3] or link.url.host.endswith((".carto.com", ".cartodb.com"))):
        url, query = link.at(f"/user/{page[1]}/api/v2/sql" if page[1] else "/api/v2/sql"), f"SELECT * FROM {page[2]}"
    else:
        return None
    if not (table := re.search(r'(?i)\bfrom[\s("]+(\w+)', query)):
        raise InputError("This Carto link names no table. It should hold ?q=SELECT * FROM and the table's name.")
    key = {"api_key": parameters["api_key"]} if "api_key" in parameters else {}

    def run(statement: str) -> list[Row]:
        rows = get_json(client, url, key | {"q": statement})["rows"]
        for row in rows:
            row.pop("the_geom_webmercator", None)
            if row.get("the_geom"):
                row["the_geom"] = shapely.from_wkb(row["the_geom"], on_invalid="ignore")
        return rows

    return Query(run, query, where=link.where, name=parameters.get("filename") or table[1], key="cartodb_id")
