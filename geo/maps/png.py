"""A map as a picture for print. It uses no pyplot and no global settings, so visitors' downloads can run together."""

import io
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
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
_PANEL_TITLE_POINTS = 8.5
_MOST_DOTS_TO_PART = 3000
# Where a label is tried, in halves of its own width and height.
_LABEL_STEPS = [
    (0, 3),
    (0, -3),
    (1.5, 0),
    (-1.5, 0),
    *product((1.5, -1.5), (3, -3)),
    (0, 6),
    (0, -6),
    (2.5, 0),
    (-2.5, 0),
]
_METRES_A_DEGREE = 111_320
_TEXT: dict[str, Any] = {"parse_math": False, "color": _COLOURS["ink"]}  # users' dollar signs are not mathematics


def map_png(view: MapView, basemap: Basemap, *, title: str, subtitle: str = "", caption: str = "") -> bytes:
    picture = io.BytesIO()
    figure = map_figure(view, basemap, title=title, subtitle=subtitle, caption=caption)
    figure.savefig(picture, format="png", dpi=DOTS_AN_INCH, pil_kwargs={"compress_level": 3})
    return picture.getvalue()


def map_figure(view: MapView, basemap: Basemap, *, title: str, subtitle: str = "", caption: str = "") -> Figure:
    view = _with_frames_as_panels(view)
    west, south, east, north = bounds = view.bounds or basemap.bounds
    tallness = np.clip((mercator(north) - mercator(south)) / max(east - west, 1e-6), 0.6, 1.4)
    width = WIDTH_INCHES if view.columns > 1 else WIDTH_INCHES * 0.8
    panel_width = width / view.columns
    texts = [
        (_wrapped(text, width, size), size, weight)
        for text, size, weight in ((title, 13, "bold"), (subtitle, 10, "bold"), (caption, 8.5, "normal"))
        if text
    ]
    tops = np.cumsum([0.1, *(_height(text, size) + 0.07 for text, size, _ in texts)])
    titles = [_wrapped(panel.title, panel_width, _PANEL_TITLE_POINTS) for panel in view.panels]
    title_height = max(_height(text, _PANEL_TITLE_POINTS) for text in titles)
    heights = [tops[-1], view.rows * (panel_width * tallness + title_height + 0.1), 1.05]
    figure = Figure(figsize=(width, sum(heights)), layout="constrained")
    bands = figure.add_gridspec(3, height_ratios=heights)
    heading, body, foot = (figure.add_subfigure(bands[index]) for index in range(3))
    for (text, size, weight), top in zip(texts, tops, strict=False):
        heading.text(0.01, 1 - top / heights[0], text, size=size, weight=weight, va="top", **_TEXT)
    for index, panel in enumerate(view.panels):
        axes = body.add_subplot(view.rows, view.columns, index + 1)
        axes.set_title(titles[index], size=_PANEL_TITLE_POINTS, loc="left", **_TEXT)
        _draw_basemap(axes, basemap, thin=1 / view.columns**0.5)
        _frame(axes, bounds, tallness=tallness, scale_bar=index == 0)
        _draw_panel(axes, panel, points_a_degree=72 * panel_width / np.ptp(axes.get_xlim()))
    _draw_legend(foot, view)
    if basemap.credit:
        foot.text(0.99, 0.04, _wrapped(basemap.credit, width, 7), size=7, ha="right", va="bottom", **_TEXT)
    return figure


def _wrapped(text: str, inches: float, size: float) -> str:
    """A letter of this font is on average some 0.6 of its size wide."""
    return textwrap.fill(text, max(8, int(72 * (inches - 0.15) / (0.62 * size))))


def _height(text: str, size: float) -> float:
    return (text.count("\n") + 1) * size * 1.3 / 72


def _with_frames_as_panels(view: MapView) -> MapView:
    """A panel's own title tells of all its frames, so it is kept only to tell it from another panel."""
    if not view.frames:
        return view
    panels = [
        Panel(
            f"{panel.title}, {frame}" if len(view.panels) > 1 else frame,
            [layer for layer in panel.layers if layer.frame in (None, frame)],
        )
        for frame in view.frames
        for panel in view.panels
    ]
    return replace(view, panels=panels)


def _draw_basemap(axes: Axes, basemap: Basemap, *, thin: float) -> None:
    axes.set_facecolor(_COLOURS["land" if basemap.boundary is None else "outside"])
    if basemap.boundary is not None:
        _draw(axes, [basemap.boundary], fills=[_COLOURS["land"]], edge=to_rgba(_COLOURS["ink"], 0.5), width=0.6)
    for areas, colour in ((basemap.parks, _COLOURS["park"]), (basemap.water, _COLOURS["water"])):
        _draw(axes, areas, fills=[colour] * len(areas), edge=colour, width=thin)
    _draw(axes, basemap.streets, edge=_COLOURS["street"], width=(0.6 if len(basemap.streets) < 3000 else 0.3) * thin)
    axes.collections[-1].set_zorder(1.5)  # streets show faintly over a surface


def _draw_panel(axes: Axes, panel: Panel, *, points_a_degree: float) -> None:
    for layer in panel.layers:
        if isinstance(layer, Surface):
            positions, (west, south, east, north) = resample(layer, longest_side=1024)
            extent = (west, east, float(mercator(south)), float(mercator(north)))
            axes.imshow(
                _colour_map(layer.scale)(positions, bytes=True), extent=extent, zorder=1, interpolation="bilinear"
            )
        elif isinstance(layer, Shapes):
            _draw_shapes(axes, layer)
    _draw_dots(axes, [layer for layer in panel.layers if isinstance(layer, Points)], points_a_degree)
    _draw_labels(axes, [layer for layer in panel.layers if isinstance(layer, Shapes)], points_a_degree)


def _draw_dots(axes: Axes, layers: list[Points], points_a_degree: float) -> None:
    dots, colours = [np.empty((0, 3))], []
    for layer in reversed(layers):
        spots = gather(layer)
        largest = min(160, 40_000 / max(len(spots.counts), 1))
        areas = np.sqrt(spots.counts) * min(28, largest / np.sqrt(spots.counts.max(initial=1)))
        dots.append(np.column_stack([spots.x / UNITS_A_DEGREE, mercator(spots.y / UNITS_A_DEGREE), areas]))
        colours += [to_rgba(layer.colour, 0.8)] * len(areas)
    places, areas = np.split(np.concatenate(dots), [2], axis=1)
    if len(layers) > 1 and len(places) <= _MOST_DOTS_TO_PART:
        places = _parted(places * points_a_degree, np.sqrt(areas[:, 0]) / 2) / points_a_degree
    axes.scatter(places[:, 0], places[:, 1], areas[:, 0], color=colours, edgecolors="white", linewidths=0.2, zorder=2)


def _parted(places: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """As on screen, each dot steps aside until its centre is clear of the earlier ones, and theirs of it."""
    places, steps = places.copy(), np.arange(400)
    spiral = np.sqrt(steps)[:, None] / 2 * np.column_stack([np.cos(2.4 * steps), np.sin(2.4 * steps)])
    for dot, radius in enumerate(radii):
        near = np.flatnonzero(np.hypot(*(places[:dot] - places[dot]).T) < 10 * radius + 2 * radii.max())
        tried = places[dot] + radius * spiral
        gaps = np.linalg.norm(tried[:, None] - places[near], axis=2)
        places[dot] = tried[(gaps >= 1.2 * np.maximum(radius, radii[near])).all(axis=1).argmax()]
    return places


def _draw_labels(axes: Axes, layers: list[Shapes], points_a_degree: float) -> None:
    """Inside a shape that is wide enough, else beside it on a leader. One with no room is left out."""
    labelled = [(shape, layer.colour) for layer in reversed(layers) for shape in layer.shapes if shape.label]
    middles = [(at.x, float(mercator(at.y))) for at in (shape.geometry.point_on_surface() for shape, _ in labelled)]
    taken: list[shapely.Geometry] = []
    for (shape, colour), middle in zip(labelled, middles, strict=True):
        half = np.array([2 * len(shape.label) + 3, 5.5]) / points_a_degree
        is_wide = bool(np.ptp(shape.geometry.bounds[::2]) > 2.5 * half[0])
        others = [shapely.Point(other) for other in middles if other != middle]
        for x, y in middle + half * np.array([(0, 0)] * is_wide + _LABEL_STEPS):
            box = shapely.box(x - half[0], y - half[1], x + half[0], y + half[1])
            if not shapely.intersects(box, taken + others).any():
                taken.append(box)
                edge = {"boxstyle": "round,pad=0.2", "fc": "white", "ec": colour or _COLOURS["ink"], "lw": 0.6}
                axes.plot((x, middle[0]), (y, middle[1]), color=_COLOURS["ink"], linewidth=0.5, zorder=2.5)
                axes.text(x, y, shape.label, size=6.5, ha="center", va="center", bbox=edge, clip_on=True, **_TEXT)
                break


def _draw_shapes(axes: Axes, layer: Shapes) -> None:
    geometries = [shape.geometry for shape in layer.shapes]
    colour = layer.colour or _COLOURS["ink"]
    if layer.scale:
        values = np.array([shape.value for shape in layer.shapes], dtype=float)
        _draw(axes, geometries, fills=_colour_map(layer.scale)(layer.scale.position(values)), edge=colour, width=0.3)
    elif layer.are_lines:
        _draw(axes, geometries, edge=to_rgba(colour, 0.75), width=1.8)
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
        else Line2D([], [], color=layer.colour)
        if layer.are_lines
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
