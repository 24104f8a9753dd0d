"""Clusters in each source, with their outlines, and a table of what both sources hold inside them."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

import pandas as pd
import shapely

from darkfigure.filters import Filters
from darkfigure.views.finding import Finding
from darkfigure.views.patterns.cluster_table import NEWS_ONLY, POLICE_ONLY, describe_clusters
from darkfigure.views.patterns.drawing import markers
from darkfigure.views.patterns.selection import FEWEST_POINTS, Selection, select_pair
from darkfigure.views.patterns.sources import Terrain, terrain_of
from darkfigure.views.patterns.wording import counted
from geo.maps.layers import MapView, Panel, Shape, Shapes
from geo.stats import clusters as clustering
from geo.stats.bandwidth import BLOCK_METRES, automatic_bandwidth

if TYPE_CHECKING:
    from darkfigure.study import Study

Method = Literal["DBSCAN", "HDBSCAN"]
TITLE = "Where incidents gather"


@dataclass(frozen=True)
class _Found:
    selection: Selection
    outlines: list[shapely.Geometry]
    minimum: int


def clusters(
    study: Study,
    filters: Filters,
    *,
    method: Method = "DBSCAN",
    radius: float | None = None,
    news_minimum: int | None = None,
    police_minimum: int | None = None,
    like_with_like: bool = True,
    all_markers: bool = False,
) -> Finding:
    terrain = terrain_of(study)
    pair = select_pair(terrain, filters, like_with_like=like_with_like)
    sources = ((pair.news, news_minimum), (pair.police, police_minimum))
    if not len(pair.news) + len(pair.police):
        return Finding(TITLE, f"{pair.news.too_few()} {pair.police.too_few()}", too_few=True)
    enough = [each for each, _ in sources if len(each) >= FEWEST_POINTS]
    radius = radius or _automatic_radius(min(enough or [pair.police], key=len))
    found = [_find(terrain, each, method, radius, minimum) for each, minimum in sources]
    table = describe_clusters(pair, filters, news=found[0].outlines, police=found[1].outlines, area=terrain.window.area)
    thin = [each.too_few() for each, _ in sources if len(each) < FEWEST_POINTS]
    rule = f"DBSCAN joins blocks within {radius:,.0f} m of each other, starting from those that have within that reach"
    if method == "HDBSCAN":
        rule = "HDBSCAN finds groups of any density, and keeps those half as dense again as the average that hold"
    minimums = " or ".join(f"{each.minimum:,} {each.selection.source.noun}" for each in found if each.minimum)
    return Finding(
        TITLE,
        " ".join([*thin, _summary(found, table)] if enough else thin),
        map=MapView([_panel(terrain, each, table, all_markers) for each in found if len(each.selection)]),
        table=table,
        too_few=bool(thin),
        cautions=pair.cautions,
        method=f"{rule} at least {minimums}. Clusters describe and do not test. A cluster is one source's alone if "
        "the other has no cluster touching it, is under twice its own average density there, and has under half "
        "as large a share of its total there. The trend "
        "sets the later half of the years against the earlier, with false discoveries held to 5%."
        if enough
        else "",
    )


def _automatic_radius(sparsest: Selection) -> float:
    blocks = sparsest.blocks
    return max(1.5 * BLOCK_METRES, round(automatic_bandwidth(blocks.x, blocks.y, blocks.counts) * 0.7, -1))


def _find(terrain: Terrain, selection: Selection, method: Method, radius: float, minimum: int | None) -> _Found:
    if len(selection) < FEWEST_POINTS:
        return _Found(selection, [], 0)
    blocks, area = selection.blocks, terrain.window.area
    if method == "DBSCAN":
        minimum = minimum or clustering.automatic_minimum(len(selection), area, radius=radius)
        labels = clustering.dbscan(blocks.x, blocks.y, blocks.counts, radius=radius, minimum=minimum)
    else:
        minimum = minimum or max(5, len(selection) // 50)
        labels = clustering.hdbscan(blocks.x, blocks.y, blocks.counts, minimum=minimum, area=area)
    return _Found(selection, clustering.outlines(blocks.x, blocks.y, labels, margin=max(60, radius / 3)), minimum)


def _summary(found: list[_Found], table: pd.DataFrame) -> str:
    formed = [
        f"{each.selection.source.noun} form {counted(len(each.outlines), 'cluster') if each.outlines else 'no cluster'}"
        for each in found
        if each.minimum
    ]
    sentence = " and ".join(formed).capitalize()
    if len(formed) < 2 or table.empty:
        return f"{sentence}."
    seen = Counter(table["Seen by"])
    alone = [
        f"{seen[label]} {'shows' if seen[label] == 1 else 'show'} only in {where}"
        for label, where in ((NEWS_ONLY, "the news"), (POLICE_ONLY, "the records"))
        if seen[label]
    ]
    return f"{sentence}; {' and '.join(alone) or 'none clearly belongs to one source alone'}."


def _panel(terrain: Terrain, found: _Found, table: pd.DataFrame, all_markers: bool) -> Panel:
    selection, source = found.selection, found.selection.source
    described = table[table["Cluster"].str.startswith(source.name.split()[0])].to_dict("records")
    shapes: dict[bool, list[Shape]] = {False: [], True: []}
    for outline, row in zip(found.outlines, described, strict=True):
        facts = {str(heading): value for heading, value in row.items()}
        lines = [f"{heading}: {value}" for heading, value in facts.items() if heading != "Cluster" and value != ""]
        shape = Shape(terrain.projection.geometry_to_degrees(outline), row["Cluster"], lines, properties=facts)
        shapes[row["Seen by"] in (NEWS_ONLY, POLICE_ONLY)].append(shape)
    layers = [
        Shapes(f"Cluster of {source.noun}", shapes[False], colour=source.colour, fill=0.25),
        Shapes("Seen by one source only", shapes[True], fill=0.2, dashed=True),
    ]
    if found.outlines and not all_markers:
        inside = shapely.intersects_xy(shapely.union_all(found.outlines), source.x, source.y)
        points = replace(markers(selection.narrow(inside[source.block.clip(0)])), name=f"{source.name} in clusters")
    else:
        points = markers(selection)
    return Panel(selection.title, [*(layer for layer in layers if layer.shapes), points])
