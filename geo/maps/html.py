"""Maps as HTML that needs no network.

folium runs any text as a Jinja template, so it writes only the empty maps. Data goes in afterwards, packed, and the
scripts in `assets/` show its text with `textContent`.
"""

import json
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import folium
from xstatic.pkg import leaflet

from geo.maps.basemap import Basemap
from geo.maps.layers import MapView
from geo.maps.payload import pack_basemap, pack_view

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
