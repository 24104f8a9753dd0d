"""Maps in a browser, with no network: as a folium map, as a page, or as one of many on a page.

folium builds the maps, surfaces, shapes and tiles. It runs any text as a Jinja template, so users' text goes round it,
packed, and the scripts in `assets/` show it with `textContent`. The base map is packed too: folium would repeat it for
every panel.
"""

import base64
import gzip
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import folium
import msgspec
import numpy as np
import shapely
from branca.element import Element
from folium.map import CustomPane
from folium.raster_layers import ImageOverlay
from xstatic.pkg import leaflet

from geo.maps.layers import UNITS_A_DEGREE, Basemap, Layer, MapView, Points, Scale, Shapes, Surface, gather, resample
from geo.maps.palette import BASEMAP_COLOURS, RAMPS
from geo.maps.ramps import data_url, ramp_colours, ramp_picture

_MAX_SIDE = 640
_MAX_PIXELS = 2_400_000  # shared by all the surfaces of one map
_LEGEND_PIXELS = 64  # a slider or a caption takes as much
_INK = BASEMAP_COLOURS["light"]["ink"]
_ASSETS = Path(__file__).parent / "assets"
_LEAFLET = Path(leaflet.BASE_DIR)
_SCRIPTS = ("common.js", "basemap.js", "points.js", "view.js")
_MAP_OPTIONS: dict[str, Any] = {
    "prefer_canvas": True,
    "zoom_snap": 0.25,
    "fade_animation": False,
    "track_resize": False,
}


class OfflineMap(folium.Map):
    """A folium map whose page carries Leaflet itself. `panels` lists it and the maps beside it, in reading order."""

    default_js: list[tuple[str, str]] = []  # noqa: RUF012
    default_css: list[tuple[str, str]] = []  # noqa: RUF012
    panels: list[folium.Map]


class _Verbatim(Element):
    """Text for a figure's header, html or script, which is never run as a template."""

    def __init__(self, section: Element, text: str) -> None:
        super().__init__()
        self.section, self.text = section, text

    def render(self, **kwargs: Any) -> str:
        # A figure renders its children, which fill its sections in order, and then renders the sections.
        if self._parent is not self.section:
            self.section.add_child(_Verbatim(self.section, self.text), name=self.get_name())
        return self.text


def folium_map(view: MapView, basemap: Basemap, *, tiles: bool = False, caption: str = "") -> OfflineMap:
    """The first panel, which draws or saves the whole view, and to which a user can add."""
    figure, panels = _figure(view, basemap, slot=0, options={"tiles": tiles, "caption": caption})
    figure.height = f"{map_height(view) + _LEGEND_PIXELS}px"
    figure.add_child(_Verbatim(figure.header, map_head(basemap) + _marker_support()), index=0)
    for panel in panels:
        panel.panels = list(panels)
    return panels[0]


def map_page(
    view: MapView, basemap: Basemap, *, tiles: bool = False, memory: str | None = None, opener: str = ""
) -> str:
    """A whole page holding one map.

    `tiles` puts OpenStreetMap's under the data. Maps with the same `memory` keep one view through a browser session.
    With `opener`, a labelled shape's popup has a button of that text, which fires `darkfigure-open` on the window that
    holds the map's frame, with the shape's title as its detail.
    """
    body = map_body(view, basemap, tiles=tiles, memory=memory, opener=opener)
    return (
        f'<!doctype html><html lang="en" class="map-page"><head><meta charset="utf-8"><title>Map</title>'
        f"{map_head(basemap)}</head><body>{body}</body></html>"
    )


def map_head(basemap: Basemap) -> str:
    """What all the maps of a page share."""
    return (
        f'{_libraries()}<script>const pageBasemap = unpack("{_pack_basemap(basemap)}").then(prepareBasemap);</script>'
    )


def map_body(
    view: MapView, basemap: Basemap, *, slot: int = 0, tiles: bool = False, memory: str | None = None, opener: str = ""
) -> str:
    """One map, which fills the element that holds it. Each map on a page needs its own `slot`."""
    figure, _ = _figure(view, basemap, slot=slot, options={"tiles": tiles, "memory": memory, "opener": opener})
    figure.render()
    script = re.sub(r"\n\s+", "\n", figure.script.render())
    body = f"{figure.html.render()}<script>inTurn(() => {{{script}\nreturn drawn;}});</script>"
    # folium's names are random, and an unchanged map must give unchanged HTML, or the dashboard would redraw it.
    numbers: dict[str, int] = {}
    return re.sub("_[0-9a-f]{32}", lambda name: f"_{slot}_{numbers.setdefault(name[0], len(numbers))}", body)


def map_height(view: MapView) -> int:
    """The height in pixels that suits the map."""
    panel = 480 if view.rows == 1 else 340 if view.columns == 2 else 240
    return view.rows * panel + _LEGEND_PIXELS * (2 if view.frames else 1)


def _figure(
    view: MapView, basemap: Basemap, *, slot: int, options: dict[str, Any]
) -> tuple[folium.Figure, list[OfflineMap]]:
    west, south, east, north = bounds = [float(edge) for edge in view.bounds or basemap.bounds]
    surfaces = sum(isinstance(layer, Surface) for layer in view.layers())
    side = min(_MAX_SIDE, int((_MAX_PIXELS / max(surfaces, 1)) ** 0.5))
    figure, maps, names = folium.Figure(), list[OfflineMap](), []
    columns = f"--columns:{view.columns};--narrow-columns:{min(view.columns, 2 if view.paired else 3)}"
    opening = (
        f'<div class="map-view" id="map-view-{slot}"><div class="panels{" paired" * view.paired}" style="{columns}">'
    )
    figure.add_child(_Verbatim(figure.html, opening))
    for panel in view.panels:
        one = OfflineMap([(south + north) / 2, (west + east) / 2], tiles=None, zoom_control=not maps, **_MAP_OPTIONS)
        if options["tiles"]:
            folium.TileLayer("OpenStreetMap", name="OpenStreetMap").add_to(one)
        CustomPane("surface", z_index=300, pointer_events=True).add_to(one)
        layers = [_folium_layer(layer, side=side).add_to(one) for layer in panel.layers]
        names.append(f"[{','.join(element.get_name() for element in (one, *layers))}]")
        figure.add_child(one)
        maps.append(one)
    data = {
        "bounds": bounds,
        "frames": view.frames,
        "panels": [{"title": panel.title, "layers": list(map(_layer_text, panel.layers))} for panel in view.panels],
        "scales": [_scale(scale) for scale in view.scales()],
        "keys": [_key(layer) for layer in view.keyed_layers()],
    }
    root = f'document.getElementById("map-view-{slot}")'
    figure.add_child(_Verbatim(figure.html, "</div></div>"))
    script = f'var drawn = drawView({root}, [{",".join(names)}], "{_pack(data | options)}");'
    figure.add_child(_Verbatim(figure.script, script))
    return figure, maps


def _folium_layer(layer: Layer, *, side: int) -> Element:
    """Points are an empty group, which the script fills. The slider shows the layers that have a frame."""
    name = layer.scale.label if isinstance(layer, Surface) else layer.name
    # A layer control shows the name as HTML, after folium has run it as a template.
    name = re.sub(r"[^\w ]", lambda sign: f"&#{ord(sign[0])};", name)
    shown: dict[str, Any] = {"name": name, "show": layer.frame is None, "control": layer.frame is None}
    if isinstance(layer, Points):
        return folium.FeatureGroup(**shown)
    if isinstance(layer, Surface):
        positions, (west, south, east, north) = resample(layer, longest_side=side)
        picture = ramp_picture(layer.scale, positions)
        return ImageOverlay(picture, [[south, west], [north, east]], pixelated=False, pane="surface", **shown)
    styles = _shape_styles(layer)
    features = [
        {"type": "Feature", "id": number, "geometry": msgspec.json.decode(geometry)}
        for number, geometry in enumerate(_geometries([shape.geometry for shape in layer.shapes]))
    ]
    return folium.GeoJson(
        {"type": "FeatureCollection", "features": features},
        style_function=lambda feature: styles[feature["id"]],
        interactive=any(shape.title for shape in layer.shapes),
        pane="surface" if layer.scale else "overlayPane",
        **shown,
    )


def _shape_styles(layer: Shapes) -> list[dict[str, Any]]:
    if not layer.scale:
        style = {"color": layer.colour or _INK, "weight": 0.7 if layer.fill > 0.4 else 1.6, "fillOpacity": layer.fill}
        if layer.are_lines:
            style |= {"weight": 3.5, "opacity": 0.75}
        return [style | {"dashArray": "5 4" if layer.dashed else None}] * len(layer.shapes)
    positions = layer.scale.position(np.array([shape.value for shape in layer.shapes], dtype=float))
    edge = {"color": _INK, "opacity": 0.5, "weight": 0.7, "fillOpacity": 1}
    return [edge | {"fillColor": f"#{colour.tobytes().hex()}"} for colour in ramp_colours(layer.scale, positions)]


def _layer_text(layer: Layer) -> dict[str, Any]:
    """What the script adds to folium's layer."""
    if isinstance(layer, Surface):
        return {"frame": layer.frame}
    if isinstance(layer, Points):
        return {"frame": layer.frame, **_key(layer), **_points(layer)}
    popups = [[shape.title, *shape.lines] for shape in layer.shapes]
    labels = [
        {"shape": number, "text": shape.label, "at": shape.geometry.point_on_surface().coords[0]}
        for number, shape in enumerate(layer.shapes)
        if shape.label
    ]
    inked = not (layer.colour or layer.scale)
    return {"frame": layer.frame, **_key(layer), "popups": popups, "labels": labels, "inked": inked}


def _key(layer: Shapes | Points) -> dict[str, Any]:
    if isinstance(layer, Points):
        return {"name": layer.name, "kind": "points", "colour": layer.colour}
    kind = "lines" if layer.are_lines else "shapes"
    return {"name": layer.name, "kind": kind, "colour": layer.colour, "fill": layer.fill, "dashed": layer.dashed}


def _scale(scale: Scale) -> dict[str, Any]:
    ticks = [(float(scale.position(value)), label) for value, label in scale.labelled_ticks()]
    return {"label": scale.label, "stops": RAMPS[scale.ramp], "ticks": ticks}


def _points(layer: Points) -> dict[str, Any]:
    spots = gather(layer)
    return {
        "grouped": layer.grouped,
        "labelled": layer.labelled,
        "shapes": spots.shapes.tolist() if layer.within else None,
        "x": _steps(spots.x),
        "y": _steps(spots.y),
        "counts": spots.counts.tolist(),
        "titles": spots.titles,
        "details": spots.details,
        "detailSpots": _steps(spots.detail_spots),
        "detailCodes": spots.detail_codes.tolist(),
        "detailCounts": spots.detail_counts.tolist(),
    }


@lru_cache(maxsize=8)
def _pack_basemap(basemap: Basemap) -> str:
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
            "credit": basemap.credit,
            "themes": BASEMAP_COLOURS,
        }
    )


def _pack(data: dict[str, Any]) -> str:
    return base64.b64encode(gzip.compress(msgspec.json.encode(data, enc_hook=np.generic.item), 2, mtime=0)).decode()


def _steps(values: np.ndarray) -> list[int]:
    return np.diff(values, prepend=0).tolist()


def _geometries(geometries: Any) -> list[msgspec.Raw]:
    simple = shapely.simplify(np.asarray(geometries, dtype=object), 2 / UNITS_A_DEGREE)
    return [msgspec.Raw(text) for text in shapely.to_geojson(shapely.transform(simple, lambda xy: xy.round(5)))]


@cache
def _libraries() -> str:
    styles = "".join(path.read_text("utf-8") for path in (_LEAFLET / "leaflet.css", _ASSETS / "map.css"))
    library = (_LEAFLET / "leaflet.js").read_text("utf-8").partition("//# sourceMappingURL")[0]
    ours = "".join((_ASSETS / name).read_text("utf-8") for name in _SCRIPTS)
    return f"<style>{styles}</style><script>{library}</script><script>{ours}</script>"


@cache
def _marker_support() -> str:
    """What a user's markers, popups and layer control would otherwise fetch: Leaflet's pictures, and jQuery."""
    pin, shadow, layers = (
        data_url((_LEAFLET / "images" / f"{name}.png").read_bytes())
        for name in ("marker-icon-2x", "marker-shadow", "layers-2x")
    )
    return (
        f"<style>.map-view .leaflet-control a.leaflet-control-layers-toggle {{ background: url({layers}) center / 26px "
        f'no-repeat; }}</style><script>supportMarkers("{pin}", "{shadow}");</script>'
    )
