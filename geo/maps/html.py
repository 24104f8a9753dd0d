"""Maps as HTML that needs no network.

folium runs any text as a Jinja template, so it writes only the empty maps. Data goes in afterwards, packed, and the
scripts in `assets/` show its text with `textContent`.
"""

import base64
import gzip
import io
import json
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import folium
import msgspec
import numpy as np
import shapely
from PIL import Image
from xstatic.pkg import leaflet

from geo.maps.layers import UNITS_A_DEGREE, Basemap, Layer, MapView, Points, Scale, Shapes, Surface, gather, resample
from geo.maps.palette import GROUNDS, RAMPS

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


_ASSETS = Path(__file__).parent / "assets"
_SCRIPTS = ("common.js", "ground.js", "points.js", "layers.js", "view.js")
_FURNITURE_PIXELS = 64  # the legend, or the slider


def map_page(view: MapView, basemap: Basemap, *, tiles: bool = False, memory: str | None = None) -> str:
    """A whole page holding one map.

    `tiles` puts OpenStreetMap's under the data. Maps with the same `memory` keep one view through a browser session.
    """
    return (
        f'<!doctype html><html lang="en" class="map-page"><head><meta charset="utf-8"><title>Map</title>'
        f"{map_head(basemap)}</head><body>{map_body(view, tiles=tiles, memory=memory)}</body></html>"
    )


def map_head(basemap: Basemap) -> str:
    """What all the maps of a page share."""
    return f'{_libraries()}<script>const basemap = unpack("{pack_basemap(basemap)}").then(prepareGround);</script>'


def map_body(view: MapView, *, slot: int = 0, tiles: bool = False, memory: str | None = None) -> str:
    """One map, which fills the element that holds it. Each map on a page needs its own `slot`."""
    names, panels, script = _empty_maps(len(view.panels), slot)
    options = json.dumps({"tiles": tiles, "memory": memory}).replace("<", "\\u003c")
    return (
        f'<div class="map-view" id="map-view-{slot}"><div class="panels" style="--columns:{view.columns}">{panels}'
        f'</div></div><script>queueView(document.getElementById("map-view-{slot}"), '
        f'() => {{{script} return [{names}];}}, "{pack_view(view)}", {options});</script>'
    )


def map_height(view: MapView) -> int:
    """The height in pixels that suits the map."""
    panel = 480 if view.rows == 1 else 340 if view.columns == 2 else 240
    return view.rows * panel + _FURNITURE_PIXELS * (2 if view.frames else 1)


@cache
def _libraries() -> str:
    shipped = Path(leaflet.BASE_DIR)
    styles = "".join(path.read_text("utf-8") for path in (shipped / "leaflet.css", _ASSETS / "map.css"))
    library = (shipped / "leaflet.js").read_text("utf-8").partition("//# sourceMappingURL")[0]
    ours = "".join((_ASSETS / name).read_text("utf-8") for name in _SCRIPTS)
    return f"<style>{styles}</style><script>{library}</script><script>{ours}</script>"


@lru_cache(maxsize=256)
def _empty_maps(count: int, slot: int) -> tuple[str, str, str]:
    """Cached for speed, and because folium's names are random: an unchanged map must give unchanged HTML."""
    figure = folium.Figure()
    options: dict[str, Any] = {"prefer_canvas": True, "zoom_snap": 0.25, "fade_animation": False, "track_resize": False}
    maps = [folium.Map(tiles=None, zoom_control=index == 0, **options) for index in range(count)]
    for one in maps:
        figure.add_child(one)
    # Only the body and the script are kept: the header would load libraries from the network.
    figure.render()
    return ",".join(one.get_name() for one in maps), figure.html.render(), figure.script.render()
