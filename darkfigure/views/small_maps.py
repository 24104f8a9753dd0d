"""The small maps of the Review and Records pages."""

import numpy as np
import pandas as pd
import shapely
from shapely.affinity import scale

from darkfigure.coverage.model import FileCoverage
from darkfigure.exports.disclosure import disclose
from geo.maps import palette
from geo.maps.layers import Layer, MapView, Panel, Points, Shape, Shapes

_LEAST_REACH_DEGREES = 0.003  # about 300 m
_FRAMED_M = 1500  # records further off are drawn, but do not widen the view


def case_map(incident: pd.Series, records: pd.DataFrame) -> MapView | None:
    """The story's place among its nearest records, which are numbered as in `nearest_records`."""
    numbers = pd.Series(np.arange(1, len(records) + 1), index=records.index).astype("str")
    placed = disclose(records, ["latitude", "longitude", "address", "metres"], exact=True)
    what = "Record " + numbers + ": " + records["offence"].astype("str") + " · " + placed["address"].astype("str")
    placed = placed.assign(what=what, number=numbers)[~records["masked"]].dropna(subset="latitude")
    placed["number"] = placed.groupby(["latitude", "longitude"])["number"].transform(", ".join)
    is_first = placed.index.isin(records.index[:1])
    story = [] if pd.isna(incident["exact_latitude"]) else [(incident["exact_longitude"], incident["exact_latitude"])]
    framed = placed[is_first | ~(placed["metres"] > _FRAMED_M)]
    points = np.array([*story, *zip(framed["longitude"], framed["latitude"], strict=True)], dtype=float)
    if not len(points):
        return None
    margin = np.maximum(_LEAST_REACH_DEGREES, 0.2 * np.ptp(points, axis=0))
    (west, south), (east, north) = (points.min(axis=0) - margin).tolist(), (points.max(axis=0) + margin).tolist()
    # A ring, because its own record's dot often stands on the very same spot.
    rings = [Shape(_ring(*point, radius=0.07 * (north - south)), incident["exact_address"]) for point in story]
    layers: list[Layer] = [Shapes("The story's place", rings, colour=palette.NEWS, fill=0.45)] if rings else []
    dots = ("Other records", placed[~is_first], palette.NEUTRAL), ("Record 1", placed[is_first], palette.POLICE)
    layers += [
        Points(name, rows, colour=hue, title="number", detail="what", grouped=False, labelled=True)
        for name, rows, hue in dots
        if len(rows)
    ]
    return MapView([Panel("", layers)], bounds=(west, south, east, north))


def _ring(longitude: float, latitude: float, *, radius: float) -> shapely.Geometry:
    """`radius` is in degrees of latitude."""
    return scale(shapely.Point(longitude, latitude).buffer(radius), xfact=1 / np.cos(np.radians(latitude)))


def coverage_map(file: FileCoverage) -> MapView | None:
    area = shapely.from_wkt(file.area)
    if area is None or area.is_empty:
        return None
    shape = Shape(area, "Covered", [f"Taken from {file.area_note}."])
    return MapView([Panel("", [Shapes("The area that this file covers", [shape], colour=palette.POLICE)])])
