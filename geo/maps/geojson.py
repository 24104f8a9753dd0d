"""A map's layers as one GeoJSON feature collection."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import contourpy
import msgspec
import numpy as np
import shapely

from geo.maps.layers import UNITS_A_DEGREE, Layer, MapView, Points, Shapes, Surface, gather

BANDS = 10

_Feature = tuple[shapely.Geometry, dict[str, Any]]


def map_geojson(view: MapView) -> bytes:
    """Points come as one feature a spot, with a count, and a surface as bands between contours."""
    features = [
        {
            "type": "Feature",
            "geometry": msgspec.Raw(shapely.to_geojson(_standard(geometry))),
            "properties": {"panel": panel.title, "frame": layer.frame, **properties},
        }
        for panel in view.panels
        for layer in panel.layers
        for geometry, properties in _features(layer)
    ]
    return msgspec.json.encode({"type": "FeatureCollection", "features": features}, enc_hook=np.generic.item)


def _standard(geometry: shapely.Geometry) -> shapely.Geometry:
    """RFC 7946 asks for anticlockwise outer rings, and advises six decimals."""
    return shapely.orient_polygons(shapely.transform(geometry, lambda xy: xy.round(6)))


def _features(layer: Layer) -> Iterator[_Feature]:
    if isinstance(layer, Surface):
        return _bands(layer)
    return _spots(layer) if isinstance(layer, Points) else _shapes(layer)


def _shapes(layer: Shapes) -> Iterator[_Feature]:
    for shape in layer.shapes:
        text = {"layer": layer.name, "name": shape.title, "description": "; ".join(shape.lines)}
        yield shape.geometry, {**text, "value": shape.value, **shape.properties}


def _spots(layer: Points) -> Iterator[_Feature]:
    spots = gather(layer)
    places = shapely.points(spots.x / UNITS_A_DEGREE, spots.y / UNITS_A_DEGREE)
    for place, title, count in zip(places, spots.titles, spots.counts, strict=True):
        yield place, {"layer": layer.name, "name": title, "count": count}


def _bands(surface: Surface) -> Iterator[_Feature]:
    west, south, east, north = surface.extent
    rows, columns = surface.values.shape
    contours = contourpy.contour_generator(
        west + (np.arange(columns) + 0.5) * (east - west) / columns,
        south + (np.arange(rows) + 0.5) * (north - south) / rows,
        np.ma.masked_invalid(surface.values),
        fill_type="OuterOffset",
    )
    # The outer bands are open, as the colours at the ends of the scale are.
    inner_edges = surface.scale.steps(BANDS + 1)[1:-1]
    for low, high in pairwise([-np.inf, *np.unique(inner_edges), np.inf]):
        parts = (np.split(points, offsets[1:-1]) for points, offsets in zip(*contours.filled(low, high), strict=True))
        band = shapely.MultiPolygon([(outer, holes) for outer, *holes in parts])
        if not band.is_empty:
            properties = {"layer": surface.scale.label, "from": low, "to": high}
            yield surface.projection.geometry_to_degrees(band), properties
