"""A map as a picture for print. It uses no pyplot and no global settings, so visitors' downloads can run together."""

import io
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PatchCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from mpl_toolkits.axes_grid1.anchored_artists import AnchoredSizeBar
from shapely.plotting import patch_from_polygon

from geo.maps.layers import (
    UNITS_A_DEGREE,
    Basemap,
    Bounds,
    MapView,
    Panel,
    Points,
    Scale,
    Shapes,
    Surface,
    gather,
    mercator,
    resample,
)
from geo.maps.palette import BASEMAP_COLOURS, RAMPS

DOTS_AN_INCH = 300
WIDTH_INCHES = 9
_COLOURS = BASEMAP_COLOURS["light"]
_METRES_A_DEGREE = 111_320
_TEXT: dict[str, Any] = {"parse_math": False, "color": _COLOURS["ink"]}  # users' dollar signs are not mathematics


def map_png(view: MapView, basemap: Basemap, *, title: str, caption: str = "") -> bytes:
    view = _with_frames_as_panels(view)
    west, south, east, north = bounds = view.bounds or basemap.bounds
    tallness = np.clip((mercator(north) - mercator(south)) / max(east - west, 1e-6), 0.6, 1.4)
    width = WIDTH_INCHES if view.columns > 1 else WIDTH_INCHES * 0.8
    lines = textwrap.wrap(caption, int(width * 14))
    heights = [0.45 + 0.17 * len(lines), view.rows * (width / view.columns * tallness + 0.25), 0.9]
    figure = Figure(figsize=(width, sum(heights)), layout="constrained")
    bands = figure.add_gridspec(3, height_ratios=heights)
    heading, body, foot = (figure.add_subfigure(bands[index]) for index in range(3))
    heading.text(0.01, 1 - 0.1 / heights[0], title, size=13, weight="bold", va="top", **_TEXT)
    heading.text(0.01, 1 - 0.4 / heights[0], "\n".join(lines), size=8.5, va="top", **_TEXT)
    for index, panel in enumerate(view.panels):
        axes = body.add_subplot(view.rows, view.columns, index + 1)
        _draw_basemap(axes, basemap, thin=1 / view.columns**0.5)
        _draw_panel(axes, panel)
        _frame(axes, bounds, tallness=tallness, scale_bar=index == 0)
    _draw_legend(foot, view)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=DOTS_AN_INCH, pil_kwargs={"compress_level": 3})
    return picture.getvalue()


def _with_frames_as_panels(view: MapView) -> MapView:
    if not view.frames:
        return view
    panels = [
        Panel(f"{panel.title} {frame}".strip(), [layer for layer in panel.layers if layer.frame in (None, frame)])
        for panel in view.panels
        for frame in view.frames
    ]
    return MapView(panels, bounds=view.bounds)


def _draw_basemap(axes: Axes, basemap: Basemap, *, thin: float) -> None:
    axes.set_facecolor(_COLOURS["land" if basemap.boundary is None else "outside"])
    if basemap.boundary is not None:
        _draw(axes, [basemap.boundary], fills=[_COLOURS["land"]], edge=to_rgba(_COLOURS["ink"], 0.5), width=0.6)
    for areas, colour in ((basemap.parks, _COLOURS["park"]), (basemap.water, _COLOURS["water"])):
        _draw(axes, areas, fills=[colour] * len(areas), edge=colour, width=thin)
    _draw(axes, basemap.streets, edge=_COLOURS["street"], width=(0.6 if len(basemap.streets) < 3000 else 0.3) * thin)
    axes.collections[-1].set_zorder(1.5)  # streets show faintly over a surface


def _draw_panel(axes: Axes, panel: Panel) -> None:
    axes.set_title(panel.title, size=9, loc="left", **_TEXT)
    for layer in panel.layers:
        if isinstance(layer, Surface):
            positions, (west, south, east, north) = resample(layer, longest_side=1024)
            extent = (west, east, float(mercator(south)), float(mercator(north)))
            axes.imshow(
                _colour_map(layer.scale)(positions, bytes=True), extent=extent, zorder=1, interpolation="bilinear"
            )
        elif isinstance(layer, Points):
            spots = gather(layer)
            largest = min(160, 40_000 / max(len(spots.counts), 1))
            areas = np.sqrt(spots.counts) * min(28, largest / np.sqrt(spots.counts.max(initial=1)))
            x, y = spots.x / UNITS_A_DEGREE, mercator(spots.y / UNITS_A_DEGREE)
            axes.scatter(x, y, areas, color=layer.colour, alpha=0.8, edgecolors="white", linewidths=0.2, zorder=2)
        else:
            _draw_shapes(axes, layer)


def _draw_shapes(axes: Axes, layer: Shapes) -> None:
    geometries = [shape.geometry for shape in layer.shapes]
    colour = layer.colour or _COLOURS["ink"]
    if layer.scale:
        values = np.array([shape.value for shape in layer.shapes], dtype=float)
        _draw(axes, geometries, fills=_colour_map(layer.scale)(layer.scale.position(values)), edge=colour, width=0.3)
    else:
        fills = [to_rgba(colour, layer.fill)] * len(geometries)
        _draw(axes, geometries, fills=fills, edge=colour, width=0.4 if layer.fill > 0.4 else 0.9, dashed=layer.dashed)


def _draw(axes: Axes, geometries: Any, *, edge: Any, width: float, fills: Any = (), dashed: bool = False) -> None:
    flat = shapely.transform(np.asarray(geometries, dtype=object), lambda xy: np.c_[xy[:, 0], mercator(xy[:, 1])])
    parts, owners = shapely.get_parts(flat, return_index=True)
    drawable = ~shapely.is_empty(parts)
    polygons, lines = (drawable & (shapely.get_dimensions(parts) == dimensions) for dimensions in (2, 1))
    style: dict[str, Any] = {"edgecolors": [edge], "linewidths": width, "linestyles": "--" if dashed else "-"}
    patches = [patch_from_polygon(polygon) for polygon in shapely.orient_polygons(parts[polygons])]
    faces = [fills[owner] for owner in owners[polygons]]
    axes.add_collection(PatchCollection(patches, facecolors=faces, zorder=1, **style), autolim=False)
    paths = [shapely.get_coordinates(line) for line in parts[lines]]
    axes.add_collection(LineCollection(paths, zorder=1, **style), autolim=False)


def _frame(axes: Axes, bounds: Bounds, *, tallness: float, scale_bar: bool) -> None:
    west, south, east, north = bounds
    x, y = (west + east) / 2, float(mercator(south) + mercator(north)) / 2
    reach = 0.52 * max(east - west, float(mercator(north) - mercator(south)) / tallness, 0.004)
    axes.set(xlim=(x - reach, x + reach), ylim=(y - reach * tallness, y + reach * tallness), xticks=[], yticks=[])
    axes.set_aspect("equal")
    axes.spines[:].set_color(_COLOURS["street"])
    if scale_bar:
        metres_a_unit = _METRES_A_DEGREE * np.cos(np.radians((south + north) / 2))
        round_lengths = (digit * 10**power for power in range(1, 7) for digit in (1, 2, 5))
        metres = max((length for length in round_lengths if length <= reach / 2 * metres_a_unit), default=10)
        label = f"{metres // 1000} km" if metres >= 1000 else f"{metres} m"
        style = {"frameon": False, "pad": 0.6, "sep": 3, "fontproperties": {"size": 7}}
        axes.add_artist(AnchoredSizeBar(axes.transData, metres / metres_a_unit, label, "lower left", **style))


def _colour_map(scale: Scale) -> LinearSegmentedColormap:
    return LinearSegmentedColormap.from_list(scale.ramp, RAMPS[scale.ramp])


def _draw_legend(foot: Any, view: MapView) -> None:
    scales = view.scales()
    for index, scale in enumerate(scales):
        axes = foot.add_axes((0.04 + 0.5 * index / len(scales), 0.5, 0.44 / len(scales), 0.13))
        bar = foot.colorbar(ScalarMappable(Normalize(0, 1), _colour_map(scale)), cax=axes, orientation="horizontal")
        values, labels = zip(*scale.labelled_ticks(), strict=True)
        bar.set_ticks(scale.position(np.array(values)), labels=labels, size=7, **_TEXT)
        axes.set_title(scale.label, size=8, loc="left", **_TEXT)
    if layers := view.keyed_layers():
        _draw_keys(foot, layers, beside_scale=bool(scales))


def _draw_keys(foot: Any, layers: Sequence[Shapes | Points], *, beside_scale: bool) -> None:
    handles = [
        Line2D([], [], marker="o", linestyle="", color=layer.colour)
        if isinstance(layer, Points)
        else Patch(
            edgecolor=layer.colour or _COLOURS["ink"],
            facecolor=to_rgba(layer.colour or _COLOURS["ink"], layer.fill),
            linestyle="--" if layer.dashed else "-",
        )
        for layer in layers
    ]
    names = [layer.name for layer in layers]
    note = "Larger dots hold more" if any(isinstance(layer, Points) for layer in layers) else ""
    place = "upper right" if beside_scale else "upper left"
    style = {"frameon": False, "fontsize": 8, "title_fontsize": 7, "alignment": "left"}
    legend = foot.legend(handles, names, title=note, loc=place, ncols=1 if beside_scale else 3, **style)
    for text in legend.get_texts():
        text.set(**_TEXT)
