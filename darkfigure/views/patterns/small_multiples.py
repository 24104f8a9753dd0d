"""One density map for each period, all on one scale of yearly rates."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from darkfigure.views.patterns.drawing import Canvas, shared_scale
from darkfigure.views.patterns.periods import Periods
from darkfigure.views.patterns.sources import Terrain
from darkfigure.views.patterns.wording import rounded
from geo.maps.layers import MapView, Panel
from geo.stats.density import kernel_density
from geo.stats.inference import uneven


@dataclass(frozen=True)
class Multiples:
    map: MapView
    sentence: str
    method: str


def draw_periods(
    terrain: Terrain,
    periods: Periods,
    *,
    bandwidth: float | None,
    titles: list[str] | None = None,
    slider: bool = False,
    preposition: str = "in",
) -> Multiples:
    selection, names = periods.selection, periods.names
    source, rows = selection.source, selection.placed
    canvas = Canvas.fitting(terrain, selection, bandwidth=bandwidth, size=240, maps=len(names))
    cells = periods.period[rows] * len(source.x) + source.block[rows]
    rates = np.bincount(cells, periods.weights(rows), len(names) * len(source.x)).reshape(len(names), -1)
    surfaces = [
        kernel_density(canvas.grid, source.x[rate > 0], source.y[rate > 0], rate[rate > 0], bandwidth=canvas.bandwidth)
        for rate in rates
    ]
    scale = shared_scale(f"{source.name} per km², as a yearly rate", surfaces)
    titled = [
        (f"{title} · {count:,}", surface)
        for title, count, surface in zip(titles or names, periods.totals(rows), surfaces, strict=True)
    ]
    if slider:
        panels = [Panel(selection.title, [canvas.surface(surface, scale, frame=title) for title, surface in titled])]
    else:
        panels = [Panel(title, [canvas.surface(surface, scale)]) for title, surface in titled]
    return Multiples(
        MapView(panels),
        f"{_pace(periods, preposition)}; {_densest(canvas, periods, surfaces)}.",
        f"{canvas.method} The maps share one scale. Each is divided by the time that the files cover in it, so a "
        "short or partly covered period does not look quiet. The number by each name is its count on the map.",
    )


def _pace(periods: Periods, preposition: str) -> str:
    # Rows with no place count here, or a year that was geocoded badly would look like a fall.
    name, rows = periods.selection.source.name, np.flatnonzero(periods.selection.kept)
    if not uneven(periods.totals(rows), periods.expected_shares()):
        return f"{name} come at much the same rate in each period"
    rates = periods.totals(rows, periods.weights(rows))
    most, least = (f"{preposition} {periods.names[at]}".strip() for at in (rates.argmax(), rates.argmin()))
    if not rates.min():
        return f"{name} are most frequent {most}, and there are none {least}"
    ratio = rates.max() / rates.min()
    gap = f"at {rounded(ratio)} times" if ratio >= 2 else f"{ratio - 1:.0%} above"
    lowest = f"the lowest rate ({periods.names[rates.argmin()]})" if len(rates) > 2 else f"the rate {least}"
    return f"{name} are most frequent {most}, {gap} {lowest}"


def _densest(canvas: Canvas, periods: Periods, surfaces: list[np.ndarray]) -> str:
    whole = np.sum(surfaces, axis=0)
    centre = np.array(canvas.grid.peak(whole))
    near = (np.hypot(*(canvas.grid.peak(surface) - centre)) <= 2 * canvas.bandwidth for surface in surfaces)
    staying = sum(near)
    place = canvas.peak(periods.selection, whole)
    if staying == len(surfaces):
        return f"they are densest {place} in every map"
    moved = len(surfaces) - staying
    return f"overall they are densest {place}, but the busiest spot is elsewhere in {moved} of the {len(surfaces)} maps"
