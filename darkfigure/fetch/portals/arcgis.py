"""Layers of ArcGIS feature and map services."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

import httpx
import shapely

from darkfigure.errors import InputError
from darkfigure.fetch.client import get_json
from darkfigure.fetch.portals.portal import Row, TableLink, centre, only_one

SERVICE = re.compile(r"(.*/(?:Feature|Map)Server)(?:/(\d+))?(?=/|$)", re.IGNORECASE)
_FILTERS = ("objectIds", "time", "text", "geometry", "geometryType", "inSR", "spatialRel", "distance", "units")
_MAX_PAGE_ROWS = 5_000

# For each field, the names of its codes.
_Names = dict[str, dict[str, str]]


def find(client: httpx.Client, link: TableLink) -> "ArcGISLayer | None":
    return ArcGISLayer(client, link) if SERVICE.match(link.url.path) else None


def describe(client: httpx.Client, url: httpx.URL, parameters: dict[str, Any] | None = None) -> dict[str, Any]:
    reply = get_json(client, url, {"f": "json"} | (parameters or {}))
    if not isinstance(reply, dict):
        raise InputError(f"{url.host} did not answer as ArcGIS does. Check the link.")
    return reply


def moment(milliseconds: float, *, in_utc: bool = True) -> str:
    """A date as ArcGIS sends it, in ISO form. One that no calendar holds is left empty, and its row is kept."""
    try:
        time = datetime(1970, 1, 1, tzinfo=UTC if in_utc else None) + timedelta(milliseconds=milliseconds)
    except OverflowError:
        return ""
    return time.isoformat(" ", "seconds")


class ArcGISLayer:
    def __init__(self, client: httpx.Client, link: TableLink) -> None:
        self._client = client
        service, layer = SERVICE.findall(link.url.path)[0]
        self._url = link.at(f"{service}/{layer}") if layer else self._only_layer(link.at(service))
        self._about = describe(client, self._url)
        self.name = str(self._about.get("name") or "layer")
        self.fields = {field["name"]: field for field in self._about.get("fields") or []}
        self.where = link.condition(link.url.params.get("where"))
        given = {name.lower(): value for name, value in link.url.params.items() if value}
        self._filters = {name: given[name.lower()] for name in _FILTERS if name.lower() in given}
        # Such a layer holds times as the clock showed them, and answers only a client that says it knows so.
        self._in_utc = not self._about.get("datesInUnknownTimezone")
        if not self._in_utc:
            self._filters["timeReferenceUnknownClient"] = "true"
        self._id = self._about.get("objectIdField") or next(iter(self._of_type("OID")), "OBJECTID")
        self._page_rows = min(self._about.get("maxRecordCount") or 1000, _MAX_PAGE_ROWS)

    def count(self) -> int | None:
        return self._query(returnCountOnly="true").get("count")

    def pages(self) -> Iterator[list[Row]]:
        names = _coded({name: field.get("domain") for name, field in self.fields.items()})
        type_field, names_by_type = self._subtypes(names)
        dates = self._of_type("Date")
        can_page = (self._about.get("advancedQueryCapabilities") or {}).get("supportsPagination")
        for features in self._by_offset() if can_page else self._by_ids():
            rows = []
            for feature in features:
                row = dict(feature["attributes"])
                for field, codes in names_by_type.get(str(row.get(type_field)), names).items():
                    if str(row.get(field)) in codes:
                        row[field] = codes[str(row[field])]
                for field in dates:
                    if isinstance(row.get(field), int | float):
                        row[field] = moment(row[field], in_utc=self._in_utc)
                if point := _point(feature.get("geometry") or {}):
                    row["point_longitude"], row["point_latitude"] = point
                rows.append(row)
            yield rows

    def _subtypes(self, names: _Names) -> tuple[str, dict[str, _Names]]:
        """The field that sorts rows into subtypes, and each subtype's names: one code may differ between them."""
        about = self._about
        if about.get("subtypes"):
            field, subtypes = about.get("subtypeField") or about.get("subtypeFieldName"), about["subtypes"]
        else:
            field, subtypes = about.get("typeIdField") or about.get("subtypeField"), about.get("types") or []
        # The layer's description may spell a field in another case than its rows do.
        spelling = {name.lower(): name for name in self.fields}
        field = spelling.get(str(field).lower(), "")
        by_type = {}
        for subtype in subtypes if field else ():
            code = str(subtype.get("code", subtype.get("id")))
            own = _coded(
                {spelling.get(name.lower(), name): one for name, one in (subtype.get("domains") or {}).items()}
            )
            by_type[code] = {field: {code: subtype.get("name") or code}} | names | own
        return field, by_type

    def _of_type(self, kind: str) -> list[str]:
        return [name for name, field in self.fields.items() if field.get("type") == f"esriFieldType{kind}"]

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
            if features := self._features(where=" AND ".join(filter(None, (self.where, between)))).get("features"):
                yield features

    def _only_layer(self, service: httpx.URL) -> httpx.URL:
        about = describe(self._client, service)
        layers = [*(about.get("layers") or ()), *(about.get("tables") or ())]
        choices = {f"{service}/{layer['id']}": layer["name"] for layer in layers if not layer.get("subLayerIds")}
        return httpx.URL(only_one(choices, of="service"))

    def _features(self, **parameters: Any) -> dict[str, Any]:
        return self._query(outFields="*", outSR=4326, returnGeometry="true", **parameters)

    def _query(self, **parameters: Any) -> dict[str, Any]:
        url = self._url.copy_with(path=f"{self._url.path}/query")
        return describe(self._client, url, {"where": self.where or "1=1"} | self._filters | parameters)


def _coded(domains: dict[str, Any]) -> _Names:
    return {
        field: {str(value["code"]): value["name"] for value in domain["codedValues"]}
        for field, domain in domains.items()
        if domain and domain.get("codedValues")
    }


def _point(shape: dict[str, Any]) -> tuple[float, float] | None:
    if "x" in shape:
        # An empty point has null or "NaN" in it.
        return (shape["x"], shape["y"]) if isinstance(shape["x"], int | float) else None
    if shape.get("points"):
        return centre(shapely.MultiPoint([point[:2] for point in shape["points"]]))
    parts = shape.get("paths") or shape.get("rings") or ()
    lines = shapely.MultiLineString([[point[:2] for point in part] for part in parts if len(part) > 1])
    # Outer rings and holes come in one list.
    return ("rings" in shape and centre(shapely.build_area(lines))) or centre(lines)
