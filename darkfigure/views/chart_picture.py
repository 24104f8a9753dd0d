"""An Altair chart as a still SVG picture, for the report.

Vega itself needs a JavaScript engine of 84 MB, so this draws the part of Vega-Lite that the views use, and refuses
the rest. A chart is panels one above another, each of layers that share two axes.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from altair import TopLevelMixin

from geo import svg
from geo.maps import palette

Spec = dict[str, Any]

_WIDTH, _HEIGHT = 760, 280  # of the area inside the axes
_SIZE = 12
_WIDER = 1.13  # than the font that is measured, is the one that a browser finds
_ROW = 20  # of a title or a legend
_GRID, _AXIS, _INK = "#e6e9ec", "#c5c9cc", "#222b34"
_MARKS = {"bar", "circle", "line", "rect", "rule", "tick"}
_CHANNELS = {"x", "x2", "y", "color", "opacity", "order", "tooltip"}
_CHANNEL_KEYS = {"field", "datum", "type", "title", "sort", "scale", "axis", "legend"}


@dataclass(frozen=True)
class _Layer:
    mark: Spec
    encoding: Spec
    rows: list[Spec]

    def value(self, channel: str, row: Spec) -> Any:
        chosen = self.encoding.get(channel, {})
        return row[chosen["field"]] if "field" in chosen else chosen.get("datum")

    def values(self, channel: str) -> list[Any]:
        return [value for row in self.rows if (value := self.value(channel, row)) is not None]


def chart_svg(chart: TopLevelMixin) -> str:
    spec = chart.to_dict()
    panels = [_Panel(spec, part) for part in spec.get("vconcat", [spec])]
    left, y, parts = max(panel.y.label_room for panel in panels) + 12, 8.0, []
    for panel in panels:
        if panel.title:
            parts.append(svg.text(0, y + 6, panel.title, _SIZE + 1, bold=True))
            y += _ROW + 6
        parts.append(svg.moved(left, y, *panel.draw()))
        y += panel.y.length + 2 * _ROW + (_ROW if panel.x.title else 0)
    legend, height = _legend([layer for panel in panels for layer in panel.layers])
    parts.append(svg.moved(left, y, *legend))
    return svg.document(left + _WIDTH + 24, y + height, parts, font_family="Arial, Helvetica, sans-serif", fill=_INK)


class _Axis:
    """Where values lie along one side of a panel: in bands for names and years, else on a line."""

    def __init__(self, channel: str, layers: list[_Layer], length: float | Spec) -> None:
        given = [layer.encoding[channel] for layer in layers if channel in layer.encoding]
        spec = {key: value for one in reversed(given) for key, value in one.items()}
        self.style, self.scale = spec.get("axis", {}), spec.get("scale", {})
        self.title = spec.get("title", spec.get("field"))
        self.banded = spec["type"] != "quantitative"
        self._upwards = channel == "y" and not self.banded
        values = [value for layer in layers for end in (channel, f"{channel}2") for value in layer.values(end)]
        if self.banded:
            self._bands = self.scale.get("domain") or _in_order(values, spec.get("sort", "ascending"), layers)
            self.ticks = [(value, str(value)) for value in self.style.get("values", self._bands)]
        else:
            values += [end for layer in layers for _, _, end in _stacked(layer, channel)]
            self._fit(values)
        self.length: float = length["step"] * len(self._bands) if isinstance(length, dict) else length
        self.step = self.length / max(len(self._bands), 1) if self.banded else 0.0
        self.ticks = [(value, _cut(label, self.style.get("labelLimit", 260))) for value, label in self.ticks]
        self.label_room = max((_width(label) for _, label in self.ticks), default=0.0)

    def _fit(self, values: list[float]) -> None:
        count, percent = self.style.get("tickCount", 10), self.style.get("format", "").endswith("%")
        if self.scale.get("type") == "log":
            values = [value for value in values if value > 0]
            self._ends = min(values) / 1.05, max(values) * 1.05
            ticks = _round_ratios(*self._ends)
        else:
            low, high = self.scale.get("domain") or (min([0, *values]), max([0, *values]))
            ticks = _round_numbers(low, high, count, self.style.get("tickMinStep", 0))
            self._ends = ticks[0], ticks[-1]
        self.ticks = [(tick, f"{tick:.0%}" if percent else f"{tick:,.10g}") for tick in ticks]

    def at(self, value: Any) -> float:
        if self.banded:
            return (self._bands.index(value) + 0.5) * self.step
        low, high = self._ends
        value = min(max(value, low), high)
        if self.scale.get("type") == "log":
            low, high, value = map(math.log, (low, high, value))
        share = (value - low) / (high - low)
        return self.length * (1 - share if self._upwards else share)

    def span(self, value: Any, *, share: float) -> tuple[float, float]:
        """That share of a value's band, or the whole side for no value."""
        if value is None:
            return 0.0, self.length
        return self.at(value) - share * self.step / 2, self.at(value) + share * self.step / 2


class _Panel:
    def __init__(self, chart: Spec, spec: Spec) -> None:
        parts = spec.get("layer", [spec])
        self.layers = [_layer(part, chart["datasets"][(chart | spec | part)["data"]["name"]]) for part in parts]
        shared = {key: value for one in (*parts, spec) for key, value in one.items()}
        title = shared.get("title", "")
        self.title = title["text"] if isinstance(title, dict) else title
        self.x = _Axis("x", self.layers, _WIDTH)
        self.y = _Axis("y", self.layers, shared.get("height", _HEIGHT))

    def draw(self) -> Iterator[str]:
        width, height = self.x.length, self.y.length
        for value, label in self.x.ticks:
            x = self.x.at(value)
            yield svg.line(x, height if self.x.banded else 0, x, height + 4, stroke=_GRID)
            yield svg.text(x, height + 14, label, _SIZE, anchor="middle")
        for value, label in self.y.ticks:
            y = self.y.at(value)
            yield svg.line(-4, y, 0 if self.y.banded else width, y, stroke=_GRID)
            yield svg.text(-8, y, label, _SIZE, anchor="end")
        yield svg.tag("path", d=f"M0 0V{height}H{width}", fill="none", stroke=_AXIS)
        if self.x.title:
            yield svg.text(width / 2, height + 14 + _ROW, self.x.title, _SIZE, anchor="middle", bold=True)
        for layer in self.layers:
            kind = layer.mark["type"]
            yield from {"bar": self._bars, "line": self._lines}.get(kind, self._single_marks)(layer)

    def _bars(self, layer: _Layer) -> Iterator[str]:
        share, along = layer.mark.get("width", {}).get("band", 0.88), "y" if self.x.banded else "x"
        for row, start, end in _stacked(layer, along):
            if along == "y":
                box = self.x.span(layer.value("x", row), share=share), (self.y.at(start), self.y.at(end))
            else:
                box = (self.x.at(start), self.x.at(end)), self.y.span(layer.value("y", row), share=share)
            yield _box(*box, fill=_colour(layer, row), opacity=layer.mark.get("opacity"))

    def _lines(self, layer: _Layer) -> Iterator[str]:
        lines = defaultdict(list)
        for row in sorted(layer.rows, key=lambda row: layer.value("x", row)):
            lines[_colour(layer, row)].append((layer.value("x", row), layer.value("y", row)))
        for colour, values in lines.items():
            path, pen = "", "M"
            for x, y in values:
                if y is not None:
                    path += f"{pen}{self.x.at(x):.1f} {self.y.at(y):.1f}"
                    yield svg.tag("circle", cx=self.x.at(x), cy=self.y.at(y), r=3, fill=colour)
                pen = "M" if y is None else "L"
            yield svg.tag("path", d=path, fill="none", stroke=colour, stroke_width=2)

    def _single_marks(self, layer: _Layer) -> Iterator[str]:
        mark, most = layer.mark, max(layer.values("opacity"), default=0)
        for row in layer.rows:
            given = {name: layer.value(name, row) for name in ("x", "x2", "y") if name in layer.encoding}
            if None in given.values():
                continue
            colour, x, y = _colour(layer, row), given.get("x"), given.get("y")
            if mark["type"] == "rect":
                share = 1 - self.x.scale.get("paddingInner", 0)
                opacity = _opacity(layer, layer.value("opacity", row), most) if "opacity" in layer.encoding else None
                look = {"fill": colour, "opacity": opacity, "rx": mark.get("cornerRadius")}
                yield _box(self.x.span(x, share=share), self.y.span(y, share=share), **look)
            elif mark["type"] == "circle":
                yield svg.tag("circle", cx=self.x.at(x), cy=self.y.at(y), r=mark["size"] ** 0.5 / 2, fill=colour)
            elif mark["type"] == "tick":
                top, bottom = self.y.span(y, share=mark["size"] / self.y.step)
                yield svg.line(self.x.at(x), top, self.x.at(x), bottom, stroke=colour, stroke_width=mark["thickness"])
            else:
                (left, right), (top, bottom) = self.x.span(x, share=0), self.y.span(y, share=0)
                dashes = " ".join(map(str, mark.get("strokeDash", ()))) or None
                look = {"stroke": colour, "stroke_width": mark.get("strokeWidth"), "stroke_dasharray": dashes}
                yield svg.line(left, top, self.x.at(given["x2"]) if "x2" in given else right, bottom, **look)


def _layer(spec: Spec, rows: list[Spec]) -> _Layer:
    unknown = {spec["mark"]["type"]} - _MARKS | spec["encoding"].keys() - _CHANNELS
    unknown |= {key for name, one in spec["encoding"].items() if name != "tooltip" for key in one} - _CHANNEL_KEYS
    for step in spec.get("transform", ()):
        if other := re.fullmatch(r"\(datum\.(\w+) !== '(.*)'\)", str(step.get("filter"))):
            rows = [row for row in rows if row[other[1]] != other[2]]
        else:
            unknown.add(str(step))
    if unknown:
        raise NotImplementedError(f"The report cannot yet draw a chart with {', '.join(sorted(unknown))}.")
    return _Layer(spec["mark"], spec["encoding"], rows)


def _in_order(values: list[Any], sort: Any, layers: list[_Layer]) -> list[Any]:
    distinct = list(dict.fromkeys(values))
    if sort == "-x":
        ends = {layer.value("y", row): end for layer in layers for row, _, end in _stacked(layer, "x")}
        return sorted(distinct, key=lambda value: -ends[value])
    if isinstance(sort, list):
        return sorted(distinct, key=sort.index)
    return {None: distinct, "ascending": sorted(distinct)}[sort]


def _stacked(layer: _Layer, along: str) -> Iterator[tuple[Spec, float, float]]:
    """Each bar's row, and where it starts and ends when the bars of one band stand end to end."""
    if layer.mark["type"] != "bar":
        return
    reached: dict[Any, float] = defaultdict(float)
    for row in sorted(layer.rows, key=lambda row: layer.value("order", row) or 0):
        band, size = layer.value("x" if along == "y" else "y", row), layer.value(along, row) or 0
        yield row, reached[band], reached[band] + size
        reached[band] += size


def _round_numbers(low: float, high: float, count: int, least_step: float) -> list[float]:
    """About so many even steps that reach from `low` to `high`."""
    rough = max(((high - low) or 1) / count / 1.4, least_step)
    power = 10 ** math.floor(math.log10(rough))
    step = next(digit * power for digit in (1, 2, 5, 10) if digit * power >= rough)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [number * step for number in range(first, max(last, first + 1) + 1)]


def _round_ratios(low: float, high: float) -> list[float]:
    """Up to nine ticks for a logarithmic axis."""
    if high < 2.5 * low:
        return [tick for tick in _round_numbers(low, high, 6, 0) if low <= tick <= high]
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for digits in (1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1,):
        ticks = [tick for power in powers for digit in digits if low <= (tick := digit * 10.0**power) <= high]
        if len(ticks) <= 9:
            break
    return ticks[:: math.ceil(len(ticks) / 9)]


def _colours(layer: _Layer) -> dict[Any, str]:
    scale = layer.encoding["color"].get("scale", {})
    names = scale.get("domain") or sorted(set(layer.values("color")))
    return dict(zip(names, scale.get("range", palette.CATEGORIES), strict=False))


def _colour(layer: _Layer, row: Spec) -> str:
    return _colours(layer)[layer.value("color", row)] if "color" in layer.encoding else layer.mark["color"]


def _opacity(layer: _Layer, value: float, most: float) -> float:
    return float(np.interp(value, (0, most or 1), layer.encoding["opacity"]["scale"]["range"]))


def _legend(layers: list[_Layer]) -> tuple[list[str], float]:
    title = None
    keys: dict[str, tuple[str, float]] = {}  # each label's colour and opacity
    for layer in layers:
        for channel in "color", "opacity":
            if channel not in layer.encoding or (legend := layer.encoding[channel].get("legend", {})) is None:
                continue
            title = legend.get("title", layer.encoding[channel]["field"])
            if channel == "color":
                keys |= {str(name): (colour, 1.0) for name, colour in _colours(layer).items()}
            else:
                most = max(layer.values(channel))
                steps = (step for step in _round_numbers(0, most, 5, 1) if step <= most)
                keys |= {f"{step:,}": (layer.mark["color"], _opacity(layer, step, most)) for step in steps}
    parts, top = ([svg.text(0, 0, title, _SIZE, bold=True)], _ROW) if title else ([], 0)
    places = svg.in_rows([_width(name) + 34 for name in keys], _WIDTH)
    for (name, (colour, opacity)), (x, row) in zip(keys.items(), places, strict=True):
        swatch = _box((0, 12), (-6, 6), fill=colour, opacity=opacity, rx=2)
        parts.append(svg.moved(x, top + row * _ROW, swatch, svg.text(17, 0, name, _SIZE)))
    return parts, top + (places[-1][1] + 1) * _ROW if keys else 0


def _box(across: tuple[float, float], down: tuple[float, float], **style: object) -> str:
    (left, right), (top, bottom) = sorted(across), sorted(down)
    return svg.tag("rect", x=left, y=top, width=right - left, height=bottom - top, **style)


def _width(label: str) -> float:
    return _WIDER * svg.text_width(label, _SIZE)


def _cut(label: str, room: float) -> str:
    return label if _width(label) <= room else label[: int(len(label) * room / _width(label)) - 1] + "…"
