"""Pages of ArcGIS Hub sites and of ArcGIS items, which lead to a layer or to a file.

Esri's hub.js shows the steps: a page's name leads to an item's id, and the item to its service.
"""

import base64
import re
from typing import Any

import httpx
import msgspec

from darkfigure.errors import InputError
from darkfigure.fetch.client import get_json, web_address
from darkfigure.fetch.portals.arcgis import SERVICE, ArcGISLayer, describe, moment
from darkfigure.fetch.portals.portal import TableLink, filter_not_kept, only_one

ARCGIS_ONLINE = "https://www.arcgis.com"

_ID = re.compile(r"([0-9a-f]{32})(?:_(\d+))?")
_PAGE = re.compile(r"/(?:datasets|maps|documents|content)/([^/.]+)(?:/(?:about|explore|data|api|geoservice))?/?$")
_DOWNLOAD = re.compile(r"/(?:api/download/v1/items|(?:api/v3/)?datasets)/([0-9a-f]{32}(?:_\d+)?|[^/.]+::[^/.]+)[/.]")
_ITEM_PAGE = re.compile(r"(.*)/home/item\.html$")
_FILES = {"CSV", "CSV Collection", "Microsoft Excel", "GeoJson", "Shapefile", "GeoPackage", "PDF"}


def find(client: httpx.Client, link: TableLink) -> ArcGISLayer | TableLink | None:
    parameters = link.url.params
    if page := _ITEM_PAGE.match(link.url.path):
        home, name, listed = str(link.at(page[1] or "/")).rstrip("/"), parameters.get("id", ""), {}
    elif page := _PAGE.search(link.url.path) or _DOWNLOAD.match(link.url.path):
        home, listed = ARCGIS_ONLINE, _listing(client, link, page[1])
        name = listed.get("id", page[1])
    else:
        return None
    if not (found := _ID.fullmatch(name)):
        if "::" in name:
            raise InputError(f"{link.url.host} lists no dataset called {name}. Check the link.")
        return None
    item_url = web_address(f"{home}/sharing/rest/content/items/{found[1]}")
    item = listed.get("attributes") or {}
    if not SERVICE.match(item.get("url") or ""):
        item = describe(client, item_url)
    data = item_url.copy_with(path=f"{item_url.path}/data")
    if item.get("type") in _FILES:
        if parameters.get("filters") or parameters.get("where"):
            raise filter_not_kept("the page's filter on a file")
        return link._replace(url=data)
    address, own_condition = _layer_of_map(client, data) if item.get("type") == "Web Map" else (item.get("url"), None)
    if not (service := SERVICE.match(address or "")):
        raise InputError(f"This page is of the kind '{item.get('type')}', not a table. Give the dataset's own link.")
    asked = found[2] or parameters.get("layer") or parameters.get("sublayer") or parameters.get("layers")
    url = web_address(f"{service[1]}/{asked or service[2] or ''}")
    layer = ArcGISLayer(client, TableLink(url, link.condition(own_condition, parameters.get("where"))))
    layer.where = TableLink(url, layer.where).condition(*_conditions(parameters.get("filters", ""), layer))
    return layer


def _listing(client: httpx.Client, link: TableLink, name: str) -> dict[str, Any]:
    """What the site's catalogue says of the page, which is nothing if the site is no Hub."""

    def ask(path: str, parameters: dict[str, str]) -> dict[str, Any]:
        reply = get_json(client, link.at(f"/api/v3/{path}"), parameters, may_lack=True)
        return reply if isinstance(reply, dict) else {}

    if _ID.fullmatch(name):
        return ask(f"datasets/{name}", {}).get("data") or {}
    if "::" not in name:
        if not (owner := ask(f"domains/{link.url.host}", {}).get("orgKey")):
            return {}
        name = f"{owner}::{name}"
    return next(iter(ask("datasets", {"filter[slug]": name}).get("data") or ()), {"id": name})


def _layer_of_map(client: httpx.Client, data: httpx.URL) -> tuple[str, str | None]:
    """The address of a web map's one layer, and the condition that the map puts on it."""
    about = describe(client, data)
    layers = [*about.get("operationalLayers", ()), *about.get("tables", ())]
    for layer in layers:
        layers += layer.get("layers", ()) if layer.get("layerType") == "GroupLayer" else ()
    layers = [layer for layer in layers if SERVICE.match(layer.get("url") or "")]
    address = only_one({layer["url"]: layer.get("title", "a layer") for layer in layers}, of="map")
    conditions = [(layer.get("layerDefinition") or {}).get("definitionExpression") for layer in layers]
    return address, " OR ".join(f"({one})" for one in conditions) if all(conditions) else None


def _conditions(filters: str, layer: ArcGISLayer) -> list[str]:
    """A page keeps its filters in its link, as JSON in base 64: the ticked values, or the two ends of a slider."""
    try:
        text = base64.urlsafe_b64decode(filters.replace(" ", "+") + "==") or b"{}"
        chosen = msgspec.json.decode(text, type=dict[str, list[str | int | float]])
    except (ValueError, msgspec.DecodeError):
        raise filter_not_kept("filters=") from None
    conditions = []
    for name, values in chosen.items():
        if not values:
            continue
        field = layer.fields.get(name, {})
        numbers = [value for value in values if not isinstance(value, str)]
        if field and (not numbers or (field.get("domain") or {}).get("codedValues")):
            quoted = ("'" + one.replace("'", "''") + "'" if isinstance(one, str) else str(one) for one in values)
            conditions.append(f"{name} IN ({', '.join(quoted)})")
        elif field and len(numbers) == len(values) == 2:
            is_date = "Date" in field.get("type", "")
            low, high = (f"timestamp '{moment(end, in_utc=False)}'" if is_date else end for end in numbers)
            conditions.append(f"{name} >= {low} AND {name} <= {high}")
        else:
            raise filter_not_kept(f"on {name}")
    return conditions
