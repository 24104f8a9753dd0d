"""Layers of ArcGIS feature and map services."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

import httpx

from darkfigure.errors import InputError
from darkfigure.fetch.client import get_json

_LAYER = re.compile(r"(.*/(?:Feature|Map)Server)(?:/(\d+))?", re.IGNORECASE)
_MAX_PAGE_ROWS = 5_000
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class ArcGIS:
    def __init__(self, client: httpx.Client, url: httpx.URL, where: str) -> None:
        self._client = client
        service, layer = _LAYER.findall(url.path)[0]
        self._url = url.copy_with(path=service, query=None, fragment=None)
        self._url = self._url.copy_with(path=f"{service}/{layer or self._only_layer()}")
        conditions = [condition for condition in (url.params.get("where"), where) if condition]
        self._where = " AND ".join(f"({condition})" for condition in conditions) or "1=1"
        self._about = self._get(self._url, {})
        self.name = str(self._about.get("name") or "layer")
        self._fields = self._about.get("fields") or []
        ids = [field["name"] for field in self._fields if field.get("type") == "esriFieldTypeOID"]
        self._id = self._about.get("objectIdField") or next(iter(ids), "OBJECTID")
        self._page_rows = min(self._about.get("maxRecordCount") or 1000, _MAX_PAGE_ROWS)

    @staticmethod
    def recognises(url: httpx.URL) -> bool:
        return _LAYER.match(url.path) is not None

    def count(self) -> int | None:
        return self._query(returnCountOnly="true").get("count")

    def pages(self) -> Iterator[list[dict[str, Any]]]:
        can_page = (self._about.get("advancedQueryCapabilities") or {}).get("supportsPagination")
        for features in self._by_offset() if can_page else self._by_ids():
            yield self._rows(features)

    def _by_offset(self) -> Iterator[list[dict[str, Any]]]:
        offset, more = 0, True
        while more:
            reply = self._features(orderByFields=self._id, resultOffset=offset, resultRecordCount=self._page_rows)
            features = reply.get("features") or []
            if not features:
                return
            yield features
            offset += len(features)
            more = reply.get("exceededTransferLimit") or len(features) >= self._page_rows

    def _by_ids(self) -> Iterator[list[dict[str, Any]]]:
        ids = sorted(map(int, self._query(returnIdsOnly="true").get("objectIds") or []))
        for start in range(0, len(ids), self._page_rows):
            batch = ids[start : start + self._page_rows]
            between = f"{self._id} >= {batch[0]} AND {self._id} <= {batch[-1]}"
            where = between if self._where == "1=1" else f"{self._where} AND {between}"
            if features := self._features(where=where).get("features"):
                yield features

    def _rows(self, features: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Rows as the portal's own CSV export spells them: dates in UTC, and names for coded values."""
        rows = [dict(feature["attributes"]) for feature in features]
        for field in self._fields:
            name = field["name"]
            names = {value["code"]: value["name"] for value in (field.get("domain") or {}).get("codedValues", ())}
            is_date = field.get("type") == "esriFieldTypeDate"
            for row in rows if names or is_date else ():
                if is_date and isinstance(row.get(name), int | float):
                    row[name] = (_EPOCH + timedelta(milliseconds=row[name])).isoformat(" ", "seconds")
                elif row.get(name) in names:
                    row[name] = names[row[name]]
        for row, feature in zip(rows, features, strict=True):
            if "x" in (point := feature.get("geometry") or {}):
                row |= {"point_longitude": point["x"], "point_latitude": point["y"]}
        return rows

    def _only_layer(self) -> int:
        about = self._get(self._url, {})
        layers = [*(about.get("layers") or ()), *(about.get("tables") or ())]
        if len(layers) != 1:
            choices = ", ".join(f"/{layer['id']} for {layer['name']}" for layer in layers)
            raise InputError(f"This service has {len(layers)} layers. Add one to the end of the link: {choices}.")
        return layers[0]["id"]

    def _features(self, **parameters: Any) -> dict[str, Any]:
        return self._query(outFields="*", outSR=4326, returnGeometry="true", **parameters)

    def _query(self, **parameters: Any) -> dict[str, Any]:
        return self._get(self._url.copy_with(path=f"{self._url.path}/query"), {"where": self._where} | parameters)

    def _get(self, url: httpx.URL, parameters: dict[str, Any]) -> dict[str, Any]:
        reply = get_json(self._client, url, {"f": "json"} | parameters)
        if not isinstance(reply, dict):
            raise InputError(f"{url.host} did not answer as an ArcGIS layer does. Check the link.")
        return reply
