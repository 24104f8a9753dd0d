"""A map as a picture for print. It is laid out in points as SVG, and resvg turns that into pixels."""

import io
import struct
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import resvg_py
import shapely
from PIL.PngImagePlugin import putchunk

from geo import svg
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
from geo.maps.palette import BASEMAP_COLOURS
from geo.maps.ramps import ramp_colours, ramp_picture

DOTS_AN_INCH = 300
WIDTH_INCHES = 9
_COLOURS = BASEMAP_COLOURS["light"]
_MARGIN, _GAP = 8, 5
_PANEL_TITLE_POINTS = 9.5
_LABEL_POINTS = 7.5
_KEY_POINTS = 9
_DASHES = "3.3 1.5"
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
_HEADER_BYTES = 33  # a PNG's signature and its IHDR chunk


def map_png(view: MapView, basemap: Basemap, *, title: str, subtitle: str = "", caption: str = "") -> bytes:
    drawing = map_svg(view, basemap, title=title, subtitle=subtitle, caption=caption)
    pixels = resvg_py.svg_to_bytes(
        drawing, background="white", zoom=DOTS_AN_INCH / 72, font_files=svg.FONT_FILES, image_rendering="optimize_speed"
    )
    # The resolution goes in after the header. To have Pillow save it would pack every pixel a second time.
    resolution, dots_a_metre = io.BytesIO(), round(DOTS_AN_INCH / 0.0254)
    putchunk(resolution, b"pHYs", struct.pack(">II?", dots_a_metre, dots_a_metre, True))
    return pixels[:_HEADER_BYTES] + resolution.getvalue() + pixels[_HEADER_BYTES:]


def map_svg(view: MapView, basemap: Basemap, *, title: str, subtitle: str = "", caption: str = "") -> str:
    view = _with_frames_as_panels(view)
    width = 72 * WIDTH_INCHES * (1 if view.columns > 1 else 0.8)
    page = _Page(width - 2 * _MARGIN)
    for words, size, bold in (title, 15, True), (subtitle, 11, True), (caption, 10, False):
        page.write(words, size, bold=bold)
    frame = _Frame(view.bounds or basemap.bounds, (page.width + _GAP) / view.columns - _GAP)
    ground, streets = _ground(frame, basemap, thin=1 / view.columns**0.5)
    titles = [svg.wrapped(panel.title, frame.width, _PANEL_TITLE_POINTS) for panel in view.panels]
    above = max(map(len, titles)) * _PANEL_TITLE_POINTS * svg.LINE_HEIGHT + 2
    for first in range(0, len(view.panels), view.columns):
        row = []
        for column, panel in enumerate(view.panels[first : first + view.columns]):
            parts = [ground, *_panel(frame, panel, streets), "" if first or column else _scale_bar(frame)]
            border = svg.tag("rect", width="100%", height="100%", fill="none", stroke=_COLOURS["street"])
            picture = svg.tag("svg", *parts, border, y=above, width=frame.width, height=frame.height)
            heading = _lines(titles[first + column], _PANEL_TITLE_POINTS)
            row.append(svg.moved(column * (frame.width + _GAP), 0, *heading, picture))
        page.add(row, above + frame.height)
    _add_scales(page, view.scales())
    _add_keys(page, view.keyed_layers())
    page.write(basemap.credit, 8)
    return svg.document(width, page.height + _GAP, page.parts, font_family=svg.FONT, fill=_COLOURS["ink"])


class _Page:
    """Bands, each under the last."""

    def __init__(self, width: float) -> None:
        self.width, self.height = width, float(_MARGIN)
        self.parts: list[str] = []

    def add(self, parts: Sequence[str], height: float) -> None:
        if parts:
            self.parts.append(svg.moved(_MARGIN, self.height, *parts))
            self.height += height + _GAP

    def write(self, words: str, size: float, *, bold: bool = False) -> None:
        lines = svg.wrapped(words, self.width, size, bold=bold)
        self.add(_lines(lines, size, bold=bold), len(lines) * size * svg.LINE_HEIGHT)


class _Frame:
    """The part of the earth that every panel shows, in Web Mercator."""

    def __init__(self, bounds: Bounds, width: float) -> None:
        west, south, east, north = bounds
        tall = float(mercator(north) - mercator(south))
        tallness = float(np.clip(tall / max(east - west, 1e-6), 0.6, 1.4))
        self.width, self.height = width, width * tallness
        self._middle = (west + east) / 2, float(mercator(south) + mercator(north)) / 2
        self._points_a_degree = width / (1.04 * max(east - west, tall / tallness, 0.004))
        self.metres_a_point = _METRES_A_DEGREE * np.cos(np.radians((south + north) / 2)) / self._points_a_degree

    def place(self, degrees: np.ndarray) -> np.ndarray:
        east, south = degrees[:, 0] - self._middle[0], self._middle[1] - mercator(degrees[:, 1])
        return np.column_stack([east, south]) * self._points_a_degree + (self.width / 2, self.height / 2)

    def draw(self, geometries: Any, *, fill: str = "none", **style: object) -> str:
        parts = shapely.get_parts(shapely.transform(np.asarray(geometries, dtype=object), self.place))
        polygons, lines = (parts[shapely.get_dimensions(parts) == dimensions] for dimensions in (2, 1))
        style["stroke_linejoin"] = "round"
        rings = shapely.get_rings(shapely.orient_polygons(polygons))  # holes run the other way, and so stay empty
        paths = (_path(rings), fill), (_path(lines), "none")
        return "".join(svg.tag("path", d=path, fill=inside, **style) for path, inside in paths if path)


def _path(lines: np.ndarray) -> str:
    places, line = shapely.get_coordinates(lines, return_index=True)
    pens = np.where(np.diff(line, prepend=-1), "M", "L").tolist()
    return "".join(f"{pen}{x:.2f} {y:.2f}" for pen, (x, y) in zip(pens, places.tolist(), strict=True))


def _lines(lines: Sequence[str], size: float, *, bold: bool = False) -> list[str]:
    return [svg.text(0, (at + 0.5) * size * svg.LINE_HEIGHT, one, size, bold=bold) for at, one in enumerate(lines)]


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


def _ground(frame: _Frame, basemap: Basemap, *, thin: float) -> tuple[str, str]:
    """What lies under the data, and the streets, which show faintly over it."""
    around = _COLOURS["land" if basemap.boundary is None else "outside"]
    parts = [svg.tag("rect", width="100%", height="100%", fill=around)]
    if basemap.boundary is not None:
        parts.append(
            frame.draw([basemap.boundary], fill=_COLOURS["land"], stroke=f"{_COLOURS['ink']}80", stroke_width=0.6)
        )
    for areas, colour in (basemap.parks, _COLOURS["park"]), (basemap.water, _COLOURS["water"]):
        parts.append(frame.draw(areas, fill=colour, stroke=colour, stroke_width=thin))
    width = (0.6 if len(basemap.streets) < 3000 else 0.3) * thin
    return "".join(parts), frame.draw(basemap.streets, stroke=_COLOURS["street"], stroke_width=width)


def _panel(frame: _Frame, panel: Panel, streets: str) -> Iterator[str]:
    shapes = [layer for layer in panel.layers if isinstance(layer, Shapes)]
    yield from (_surface(frame, layer) for layer in panel.layers if isinstance(layer, Surface))
    for layer in shapes:
        yield from _shapes(frame, layer)
    yield streets
    yield from _dots(frame, [layer for layer in panel.layers if isinstance(layer, Points)])
    yield from _labels(frame, shapes)


def _image(scale: Scale, positions: np.ndarray, x: float, y: float, width: float, height: float) -> str:
    content = ramp_picture(scale, positions)
    return svg.tag("image", href=content, x=x, y=y, width=width, height=height, preserveAspectRatio="none")


def _surface(frame: _Frame, layer: Surface) -> str:
    positions, (west, south, east, north) = resample(layer, longest_side=min(1024, round(3 * frame.width)))
    (left, top), (right, bottom) = frame.place(np.array([(west, north), (east, south)])).tolist()
    return _image(layer.scale, positions, left, top, right - left, bottom - top)


def _shapes(frame: _Frame, layer: Shapes) -> Iterator[str]:
    geometries = [shape.geometry for shape in layer.shapes]
    if layer.scale:
        positions = layer.scale.position(np.array([shape.value for shape in layer.shapes], dtype=float))
        for geometry, fill in zip(geometries, ramp_colours(layer.scale, positions), strict=True):
            yield frame.draw(
                [geometry], fill=f"#{fill.tobytes().hex()}", stroke=layer.colour or _COLOURS["ink"], stroke_width=0.3
            )
    else:
        yield frame.draw(geometries, **_look(layer))


def _look(layer: Shapes) -> dict[str, Any]:
    colour = layer.colour or _COLOURS["ink"]
    if layer.are_lines:
        return {"stroke": colour, "stroke_width": 1.8, "stroke_opacity": 0.75}
    edge = {"stroke_width": 0.4 if layer.fill > 0.4 else 0.9, "stroke_dasharray": _DASHES if layer.dashed else None}
    return {"stroke": colour, "fill": colour, "fill_opacity": layer.fill, **edge}


def _dots(frame: _Frame, layers: list[Points]) -> Iterator[str]:
    dots, colours = [np.empty((0, 3))], []
    for layer in reversed(layers):
        spots = gather(layer)
        largest = min(160, 40_000 / max(len(spots.counts), 1))
        areas = np.sqrt(spots.counts) * min(28, largest / np.sqrt(spots.counts.max(initial=1)))
        places = frame.place(np.column_stack([spots.x, spots.y]) / UNITS_A_DEGREE)
        dots.append(np.column_stack([places, np.sqrt(areas) / 2]))
        colours += [layer.colour] * len(areas)
    places, radii = np.concatenate(dots)[:, :2], np.concatenate(dots)[:, 2]
    if len(layers) > 1 and len(places) <= _MOST_DOTS_TO_PART:
        places = _parted(places, radii)
    each = zip(places.tolist(), radii.tolist(), colours, strict=True)
    circles = (svg.tag("circle", cx=x, cy=y, r=radius, fill=colour) for (x, y), radius, colour in each)
    yield svg.tag("g", *circles, fill_opacity=0.8, stroke="white", stroke_width=0.2)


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


def _labels(frame: _Frame, layers: list[Shapes]) -> Iterator[str]:
    """Inside a shape that is wide enough, else beside it on a leader. One with no room is left out."""
    labelled = [(shape, layer.colour) for layer in reversed(layers) for shape in layer.shapes if shape.label]
    outlines = [shapely.transform(shape.geometry, frame.place) for shape, _ in labelled]
    middles = [outline.point_on_surface() for outline in outlines]
    taken: list[shapely.Geometry] = []
    for (shape, colour), outline, middle in zip(labelled, outlines, middles, strict=True):
        half = np.array([svg.text_width(shape.label, _LABEL_POINTS) / 2 + 2, 5.5])
        is_wide = bool(np.ptp(outline.bounds[::2]) > 2.5 * half[0])
        others = [other for other in middles if other != middle]
        for x, y in (middle.x, middle.y) + half * (1, -1) * np.array([(0, 0)] * is_wide + _LABEL_STEPS):
            box = shapely.box(x - half[0], y - half[1], x + half[0], y + half[1])
            if not shapely.intersects(box, taken + others).any():
                taken.append(box)
                look = {"fill": "white", "stroke": colour or _COLOURS["ink"], "stroke_width": 0.6, "rx": 1.5}
                yield svg.line(x, y, middle.x, middle.y, stroke=_COLOURS["ink"], stroke_width=0.5)
                yield svg.tag("rect", x=x - half[0], y=y - 5, width=2 * half[0], height=10, **look)
                yield svg.text(x, y, shape.label, _LABEL_POINTS, anchor="middle")
                break


def _scale_bar(frame: _Frame) -> str:
    round_lengths = (digit * 10**power for power in range(1, 7) for digit in (1, 2, 5))
    metres = max((length for length in round_lengths if length <= frame.width / 4 * frame.metres_a_point), default=10)
    label, length = f"{metres // 1000} km" if metres >= 1000 else f"{metres} m", metres / frame.metres_a_point
    bar = svg.line(0, 0, length, 0, stroke=_COLOURS["ink"])
    return svg.moved(6, frame.height - 15, bar, svg.text(length / 2, 7, label, 8, anchor="middle"))


def _add_scales(page: _Page, scales: Sequence[Scale]) -> None:
    """Side by side, with room at each end for half of a tick's label."""
    room, inset, parts = page.width / max(2, len(scales)), 22, []
    length = room - 2 * inset
    titles = [svg.wrapped(scale.label, room - inset, _KEY_POINTS) for scale in scales]
    top = max(map(len, titles), default=0) * _KEY_POINTS * svg.LINE_HEIGHT + 2
    for index, (scale, title) in enumerate(zip(scales, titles, strict=True)):
        bar = [*_lines(title, _KEY_POINTS), _image(scale, np.linspace(0, 1, 256)[None], 0, top, length, 9)]
        bar.append(svg.tag("rect", y=top, width=length, height=9, fill="none", stroke=_COLOURS["street"]))
        for value, label in scale.labelled_ticks():
            x = length * float(scale.position(value))
            bar.append(svg.line(x, top + 9, x, top + 12, stroke=_COLOURS["ink"], stroke_width=0.6))
            bar.append(svg.text(x, top + 18, label, 8, anchor="middle"))
        parts.append(svg.moved(inset + index * room, 0, *bar))
    page.add(parts, top + 24)


def _add_keys(page: _Page, layers: Sequence[Shapes | Points]) -> None:
    places = svg.in_rows([svg.text_width(layer.name, _KEY_POINTS) + 34 for layer in layers], page.width)
    keys = [
        svg.moved(x, 14 * row + 7, _key(layer), svg.text(20, 0, layer.name, _KEY_POINTS))
        for layer, (x, row) in zip(layers, places, strict=True)
    ]
    page.add(keys, 14 * len({row for _, row in places}))
    if any(isinstance(layer, Points) for layer in layers):
        page.write("Larger dots hold more.", 8)


def _key(layer: Shapes | Points) -> str:
    if isinstance(layer, Points):
        return svg.tag("circle", cx=8, r=3.5, fill=layer.colour)
    return svg.tag("path", d="M0 0H16" if layer.are_lines else "M0 -3.5h16v7H0z", **_look(layer))
