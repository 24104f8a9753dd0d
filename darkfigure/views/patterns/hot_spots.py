"""Hot spots by Gi* on hexagons, classed as new, persistent or fading."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import shapely

from darkfigure.filters import Filters
from darkfigure.views.finding import Finding
from darkfigure.views.patterns.cluster_table import main_streets
from darkfigure.views.patterns.periods import halves, split_years
from darkfigure.views.patterns.selection import FEWEST_POINTS, Selection
from darkfigure.views.patterns.sources import SourceName, terrain_of
from darkfigure.views.patterns.wording import counted, listed
from geo.maps import palette
from geo.maps.layers import MapView, Panel, Shape, Shapes
from geo.stats.bandwidth import BLOCK_METRES
from geo.stats.hexagons import Hexagons, width_for
from geo.stats.hot_spots import COLD, FADING, NEW, PERSISTENT, UNCLASSED, classify_hot_spots

if TYPE_CHECKING:
    from darkfigure.study import Study

_COLOURS = {
    NEW: palette.UNREPORTED,
    PERSISTENT: palette.POSSIBLE,
    FADING: palette.MATCHED,
    UNCLASSED: palette.NEUTRAL,
    COLD: palette.POLICE,
}
_MOST_CELLS = 40_000


def hot_spots(study: Study, filters: Filters, *, source: SourceName = "police", width: float | None = None) -> Finding:
    terrain = terrain_of(study)
    selection = Selection.of(terrain.source(source), filters)
    noun, cautions = selection.source.noun, selection.placement_cautions()
    title = f"Hot spots of {noun}"
    periods = split_years(selection, filters, halves(selection, filters))
    has_history = len(periods.names) == 2 and len(periods.selection) >= 2 * FEWEST_POINTS
    if has_history:
        selection, cautions = periods.selection, periods.cautions + cautions
    if len(selection) < 2 * FEWEST_POINTS:
        return Finding(title, selection.too_few(needed=2 * FEWEST_POINTS), too_few=True)
    # Narrower hexagons would differ merely in how many block points they happen to catch.
    automatic = width_for(terrain.window, cells=min(3000, max(150, len(selection))), floor=2 * BLOCK_METRES)
    width = width_for(terrain.window, cells=_MOST_CELLS, floor=width or round(automatic, -1))
    blocks = selection.blocks
    hexagons = Hexagons.over(terrain.window, blocks.x, blocks.y, width=width)
    cell = hexagons.cell_of(blocks.x, blocks.y)
    total = np.bincount(cell, blocks.counts, len(hexagons))
    later = np.bincount(cell, periods.part(1).by_block[blocks.ids], len(hexagons)) if has_history else total
    classes = classify_hot_spots(hexagons, total - later, later)

    counts = {selection.source.name: total}
    if has_history:
        counts |= dict(zip(periods.names, (total - later, later), strict=True))
    layers, rows = [], []
    for name, colour in _COLOURS.items():
        shapes = []
        for patch, members in _patches(hexagons, np.flatnonzero(classes == name)):
            # A cell is judged together with its neighbours, so the counts that explain its class include them.
            around = hexagons.neighbourhood_sums(np.bincount(members, minlength=len(hexagons))) > 0
            streets = main_streets(selection, blocks.ids[around[cell]])
            sums = {heading: int(each[around].sum()) for heading, each in counts.items()}
            facts: dict[str, str | float] = {"Class": name, "Streets": streets, "Hexagons": len(members), **sums}
            lines = [streets, "In and beside it:", *(f"{heading}: {count:,}" for heading, count in sums.items())]
            shapes.append(Shape(terrain.projection.geometry_to_degrees(patch), name, lines, properties=facts))
            rows += [facts] if name != COLD else []
        layers += [Shapes(name, shapes, colour=colour, fill=0.15 if name == COLD else 0.55)] if shapes else []

    history = (
        f"New and fading cells are hot in only one of {listed(periods.names)}, and their share of the {noun} clearly "
        "moved, by a quarter or more; persistent ones stand out in both."
        if has_history
        else "There are too few years to tell new hot spots from old."
    )
    return Finding(
        title,
        _summary(selection, hexagons, classes, total),
        map=MapView([Panel(selection.title, layers)]),
        table=pd.DataFrame(rows).sort_values(selection.source.name, ascending=False) if rows else None,
        cautions=cautions,
        method=f"Getis-Ord Gi* on {len(hexagons):,} hexagons {width:,.0f} m wide, empty ones included, each with its "
        "six neighbours. P-values are two-sided, never smaller than the exact test of an even scatter gives, and "
        f"corrected to hold false discoveries to 5%. {history} The table counts each patch with the hexagons "
        "beside it. Counts are not divided by population.",
    )


def _patches(hexagons: Hexagons, cells: np.ndarray) -> Iterator[tuple[shapely.Geometry, np.ndarray]]:
    """Each group of touching cells: its outline, and its members."""
    # A hair's overlap lets neighbouring hexagons merge despite rounding.
    merged = shapely.union_all(shapely.buffer(hexagons.polygons(cells), 0.1, quad_segs=1))
    for patch in shapely.get_parts(merged):
        yield patch.simplify(1), cells[shapely.contains_xy(patch, *hexagons.centres[cells].T)]


def _summary(selection: Selection, hexagons: Hexagons, classes: np.ndarray, total: np.ndarray) -> str:
    hot, noun = (classes != "") & (classes != COLD), selection.source.noun
    if not hot.any():
        return f"No place has more {noun} than chance would explain."
    around = hexagons.neighbourhood_sums(hot.astype(float)) > 0
    sentence = (
        f"Hot spots and their edges cover {around.mean():.0%} of the area and hold "
        f"{total[around].sum() / total.sum():.0%} of the {noun}"
    )
    counts = {name.lower(): int((classes == name).sum()) for name in (PERSISTENT, NEW, FADING)}
    kinds = [f"{count:,} {'is' if count == 1 else 'are'} {name}" for name, count in counts.items() if count]
    if kinds and (rest := int((classes == UNCLASSED).sum())):
        kinds.append(f"{rest:,} {'has' if rest == 1 else 'have'} no clear trend")
    return f"{sentence}; of {counted(hot.sum(), 'hot hexagon')}, {listed(kinds)}." if kinds else f"{sentence}."
