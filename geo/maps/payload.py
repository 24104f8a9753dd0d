"""A map's data as the browser's script reads it: gzipped JSON in Base64, which is small and can hold no markup."""

import base64
import gzip
import io
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np
import shapely
from PIL import Image

from geo.maps.basemap import Basemap
from geo.maps.layers import Layer, MapView, Points, Scale, Shapes, Surface
from geo.maps.palette import GROUNDS, RAMPS
from geo.maps.raster import resample
from geo.maps.spots import UNITS_A_DEGREE, gather

LEVELS = 96
MAX_SIDE = 640
MAX_PIXELS = 2_400_000  # shared by all the surfaces of one map


@lru_cache(maxsize=8)
def pack_basemap(basemap: Basemap) -> str:
    vertices = np.rint(shapely.get_coordinates(basemap.streets) * UNITS_A_DEGREE).astype(np.int64)
    return _pack(
        {
            "bounds": [float(edge) for edge in basemap.bounds],
            "units": UNITS_A_DEGREE,
            "x": _steps(vertices[:, 0]),
            "y": _steps(vertices[:, 1]),
            "lengths": shapely.get_num_coordinates(basemap.streets).tolist(),
            "names": basemap.names,
            "water": _geometries(basemap.water),
            "parks": _geometries(basemap.parks),
            "boundary": _geometries([] if basemap.boundary is None else [basemap.boundary]),
            "grounds": GROUNDS,
            "ramps": RAMPS,
        }
    )


def pack_view(view: MapView) -> str:
    surfaces = sum(isinstance(layer, Surface) for layer in view.layers())
    side = min(MAX_SIDE, int((MAX_PIXELS / max(surfaces, 1)) ** 0.5))
    return _pack(
        {
            "bounds": [float(edge) for edge in view.bounds] if view.bounds else None,
            "frames": view.frames,
            "panels": [
                {"title": panel.title, "layers": [_layer(layer, side=side) for layer in panel.layers]}
                for panel in view.panels
            ],
            "scales": [_scale(scale) for scale in view.scales()],
            "keys": [{"name": layer.name, **_style(layer)} for layer in view.keyed_layers()],
        }
    )


def _pack(data: dict[str, Any]) -> str:
    return base64.b64encode(gzip.compress(msgspec.json.encode(data, enc_hook=np.generic.item), 2, mtime=0)).decode()


def _layer(layer: Layer, *, side: int) -> dict[str, Any]:
    if isinstance(layer, Surface):
        return {"kind": "surface", "frame": layer.frame, **_surface(layer, side=side)}
    content = _points(layer) if isinstance(layer, Points) else _shapes(layer)
    return {"frame": layer.frame, "name": layer.name, **_style(layer), **content}


def _style(layer: Shapes | Points) -> dict[str, Any]:
    if isinstance(layer, Points):
        return {"kind": "points", "colour": layer.colour}
    return {"kind": "shapes", "colour": layer.colour, "fill": layer.fill, "dashed": layer.dashed}


def _scale(scale: Scale) -> dict[str, Any]:
    ticks = [(float(scale.position(value)), label) for value, label in scale.labelled_ticks()]
    return {"label": scale.label, "ramp": scale.ramp, "ticks": ticks}


def _surface(surface: Surface, *, side: int) -> dict[str, Any]:
    """A grey picture of levels, 0 for blank, which the browser colours to suit its theme."""
    positions, bounds = resample(surface, longest_side=side)
    levels = np.nan_to_num(positions * LEVELS + 1.5).astype(np.uint8)
    picture = io.BytesIO()
    Image.fromarray(levels).save(picture, "png", compress_level=3)
    return {"picture": picture.getvalue(), "levels": LEVELS, "bounds": bounds, "ramp": surface.scale.ramp}


def _shapes(layer: Shapes) -> dict[str, Any]:
    scale = layer.scale
    return {
        "ramp": scale and scale.ramp,
        "geometries": _geometries([shape.geometry for shape in layer.shapes]),
        "popups": [[shape.title, *shape.lines] for shape in layer.shapes],
        "positions": scale and scale.position(np.array([shape.value for shape in layer.shapes], dtype=float)).tolist(),
    }


def _points(layer: Points) -> dict[str, Any]:
    spots = gather(layer)
    return {
        "grouped": layer.grouped,
        "labelled": layer.labelled,
        "x": _steps(spots.x),
        "y": _steps(spots.y),
        "counts": spots.counts.tolist(),
        "titles": spots.titles,
        "details": spots.details,
        "detailSpots": _steps(spots.detail_spots),
        "detailCodes": spots.detail_codes.tolist(),
        "detailCounts": spots.detail_counts.tolist(),
    }


def _steps(values: np.ndarray) -> list[int]:
    return np.diff(values, prepend=0).tolist()


def _geometries(geometries: Any) -> list[msgspec.Raw]:
    simple = shapely.simplify(np.asarray(geometries, dtype=object), 2 / UNITS_A_DEGREE)
    return [msgspec.Raw(text) for text in shapely.to_geojson(shapely.transform(simple, lambda xy: xy.round(5)))]
