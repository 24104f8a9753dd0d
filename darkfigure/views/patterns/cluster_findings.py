"""Where incidents gather: clusters and hot spots in each source, and what both sources hold inside them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd
import shapely

from darkfigure.exports.study_tables import incident_rows, police_rows
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.views.finding import Finding, counted, listed
from darkfigure.views.patterns.drawing import framed, markers
from darkfigure.views.patterns.pairs import Pair, select_pair
from darkfigure.views.patterns.selection import FEWEST_POINTS, Selection, even_footing, halves, split_years
from darkfigure.views.patterns.sources import Source, SourceName, Terrain, terrain_of
from darkfigure.views.patterns.streets import street_of
from geo.maps import palette
from geo.maps.layers import Layer, Panel, Shape, Shapes
from geo.stats import clusters as clustering
from geo.stats.density import BLOCK_METRES, automatic_bandwidth
from geo.stats.hot_spots import COLD, FADING, NEW, PERSISTENT, UNCLASSED, Hexagons, classify_hot_spots, width_for
from geo.stats.inference import binomial_p, departures

BOTH, NEWS_ONLY, POLICE_ONLY, UNSURE = "Both", "News only", "Police only", "Too few to tell"

_TRENDS = np.array(["No clear change", "Rising", "Falling"])  # by the sign of the change


Method = Literal["DBSCAN", "HDBSCAN"]
_CLUSTERS_TITLE = "Where incidents gather"
_HOT_SPOT_COLOURS = {
    NEW: palette.UNREPORTED,
    PERSISTENT: palette.POSSIBLE,
    FADING: palette.MATCHED,
    UNCLASSED: palette.NEUTRAL,
    COLD: palette.POLICE,
}
_MOST_CELLS = 40_000


@dataclass(frozen=True, eq=False)
class ClusterFinding(Finding):
    # By a cluster's name: the positions of the incidents and of the cases inside its outline.
    members: dict[str, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict, kw_only=True)


@dataclass(frozen=True)
class _Clusters:
    selection: Selection
    outlines: list[shapely.Geometry]
    minimum: int


def clusters(
    study: BuiltStudy,
    filters: Filters,
    *,
    method: Method = "DBSCAN",
    radius: float | None = None,
    news_minimum: int | None = None,
    police_minimum: int | None = None,
    like_with_like: bool = True,
    all_markers: bool = False,
) -> ClusterFinding:
    pair = select_pair(terrain_of(study, filters), filters, like_with_like=like_with_like)
    terrain = pair.terrain
    sources = ((pair.news, news_minimum), (pair.police, police_minimum))
    if not len(pair.news) + len(pair.police):
        return ClusterFinding(_CLUSTERS_TITLE, f"{pair.news.too_few()} {pair.police.too_few()}", too_few=True)
    enough = [each for each, _ in sources if len(each) >= FEWEST_POINTS]
    radius = radius or _automatic_radius(min(enough or [pair.police], key=len))
    found = [_find_clusters(terrain, each, method, radius, minimum) for each, minimum in sources]
    table = _describe_clusters(
        pair, filters, news=found[0].outlines, police=found[1].outlines, area=terrain.window.area
    )
    panels = [_cluster_panel(terrain, each, table, all_markers) for each in found if len(each.selection)]
    inside = [[rows for own in found for rows in _rows_inside(each, own.outlines)] for each in (pair.news, pair.police)]
    thin = [each.too_few() for each, _ in sources if len(each) < FEWEST_POINTS]
    rule = f"DBSCAN joins blocks within {radius:,.0f} m of each other, starting from those that have within that reach"
    if method == "HDBSCAN":
        rule = "HDBSCAN finds groups of any density, and keeps those half as dense again as the average that hold"
    minimums = " or ".join(f"{each.minimum:,} {each.selection.source.noun}" for each in found if each.minimum)
    return ClusterFinding(
        _CLUSTERS_TITLE,
        " ".join([*thin, _cluster_summary(found, table)] if enough else thin),
        map=framed(terrain, panels, pair.news, pair.police),
        members=dict(zip(table["Cluster"], zip(*inside, strict=True), strict=True)),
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


def cluster_rows(
    study: BuiltStudy,
    members: tuple[np.ndarray, np.ndarray],
    source: SourceName,
    *,
    exact: bool,
    most: int | None = None,
) -> pd.DataFrame:
    """What one source has in a cluster, with the columns of its export. Each case has its first row."""
    if source == "news":
        return incident_rows(study, study.incidents().take(members[0][:most]), exact=exact)
    rows = study.cases()["row"].to_numpy()[members[1][:most]]
    return police_rows(study, study.records().take(rows), exact=exact)


def _rows_inside(selection: Selection, outlines: list[shapely.Geometry]) -> list[np.ndarray]:
    rows = selection.on_blocks
    cluster = _cluster_of_blocks(selection.source, outlines)[selection.source.block[rows]]
    rows, cluster = rows[cluster >= 0], cluster[cluster >= 0]
    order = np.argsort(cluster, kind="stable")
    return np.split(rows[order], np.cumsum(np.bincount(cluster, minlength=len(outlines))))[:-1]


def _automatic_radius(sparsest: Selection) -> float:
    blocks = sparsest.blocks
    return max(1.5 * BLOCK_METRES, round(automatic_bandwidth(blocks.x, blocks.y, blocks.counts) * 0.7, -1))


def _find_clusters(
    terrain: Terrain, selection: Selection, method: Method, radius: float, minimum: int | None
) -> _Clusters:
    if len(selection) < FEWEST_POINTS:
        return _Clusters(selection, [], 0)
    blocks, area = selection.blocks, terrain.window.area
    if method == "DBSCAN":
        minimum = minimum or clustering.automatic_minimum(len(selection), area, radius=radius)
        labels = clustering.dbscan(blocks.x, blocks.y, blocks.counts, radius=radius, minimum=minimum)
    else:
        minimum = minimum or max(5, len(selection) // 50)
        labels = clustering.hdbscan(blocks.x, blocks.y, blocks.counts, minimum=minimum, area=area)
    outlines = clustering.outlines(blocks.x, blocks.y, labels, margin=max(60, radius / 3))
    # A cluster is all that lies inside its outline, so that the map, the table and its list of rows agree.
    totals = _totals(selection, _members(selection.source, outlines))
    return _Clusters(selection, [outlines[at] for at in np.argsort(-totals, kind="stable") if totals[at]], minimum)


def _describe_clusters(
    pair: Pair, filters: Filters, *, news: list[shapely.Geometry], police: list[shapely.Geometry], area: float
) -> pd.DataFrame:
    tables = []
    for name, alone, own, other, outlines, rivals in (
        ("News", NEWS_ONLY, pair.news, pair.police, news, police),
        ("Police", POLICE_ONLY, pair.police, pair.news, police, news),
    ):
        members = {each: _members(each.source, outlines) for each in (own, other)}
        counts = {each: _totals(each, blocks) for each, blocks in members.items()}
        share = counts[own] / max(1, len(own))
        touched = shapely.intersects(np.array(outlines, dtype=object), shapely.union_all(rivals))
        if_evenly_spread = shapely.area(np.array(outlines, dtype=object)) / area
        seen = touched | (counts[other] >= np.maximum(2, np.minimum(share / 2, 2 * if_evenly_spread) * len(other)))
        # A sparse source can miss a place by luck, so its silence counts only where a gap that wide is unlikely.
        telling = (binomial_p(counts[other], len(other), share) < 0.1) & (len(other) >= FEWEST_POINTS)
        columns = {
            "Cluster": pd.array([f"{name} {number + 1}" for number in range(len(outlines))], dtype="str"),
            "Streets": [_main_streets(own, blocks) for blocks in members[own]],
            "News incidents": counts[pair.news],
            "Police records": counts[pair.police],
            "Trend": _trends(own, filters, members[own]),
            "Seen by": np.where(seen, BOTH, np.where(telling, alone, UNSURE)),
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)


def _main_streets(selection: Selection, blocks: np.ndarray) -> str:
    """The three streets with most of the selection's rows among these blocks."""
    counts = selection.by_block[blocks]
    busiest = np.argsort(-counts, kind="stable")[: min(40, np.count_nonzero(counts))]
    streets = Counter[str]()
    for address, count in zip(selection.source.address[blocks[busiest]], counts[busiest], strict=True):
        streets[street.label() if (street := street_of(address)) else ""] += count
    return ", ".join([street for street, _ in streets.most_common() if street][:3])


def _cluster_of_blocks(source: Source, outlines: list[shapely.Geometry]) -> np.ndarray:
    x, y, cluster = source.x, source.y, np.full(len(source.x), clustering.NOISE)
    for number, outline in enumerate(outlines):
        west, south, east, north = outline.bounds
        near = np.flatnonzero((x >= west) & (x <= east) & (y >= south) & (y <= north))
        cluster[near[shapely.intersects_xy(outline, x[near], y[near])]] = number
    return cluster


def _members(source: Source, outlines: list[shapely.Geometry]) -> list[np.ndarray]:
    cluster = _cluster_of_blocks(source, outlines)
    return [np.flatnonzero(cluster == number) for number in range(len(outlines))]


def _totals(selection: Selection, members: list[np.ndarray]) -> np.ndarray:
    return np.array([selection.by_block[blocks].sum() for blocks in members], dtype=int)


def _trends(selection: Selection, filters: Filters, members: list[np.ndarray]) -> np.ndarray:
    years = np.flatnonzero(selection.by_year[1:]) + 1
    within = replace(filters, years=(int(years[0]), int(years[-1]))) if len(years) else filters
    # Years that were cut to compare like with like must not count as quiet ones, so those in between come back.
    source = selection.source
    unbroken = Selection.of(source, within).narrow((selection.by_kind > 0)[source.kind])
    periods = split_years(unbroken, within, halves(unbroken, within))
    if len(periods.names) < 2:
        return np.full(len(members), "")
    earlier, later = (_totals(periods.part(number), members) / unbroken.burst_on_a_block for number in (0, 1))
    return _TRENDS[departures(later, earlier + later, periods.expected_shares()[1])]


def _cluster_summary(found: list[_Clusters], table: pd.DataFrame) -> str:
    sentences = []
    for each in (each for each in found if each.minimum):
        source = each.selection.source
        own = table[table["Cluster"].str.startswith(source.name.split()[0])]
        if own.empty:
            sentences.append(f"The {source.noun} form no cluster.")
            continue
        top = own.iloc[0]
        where = f"around {top['Streets'].split(', ')[0]}" if top["Streets"] else "where the map shows"
        holds = f"holds {top[source.name]:,} of the {len(each.selection):,}"
        several = f"{len(own):,} clusters. The largest is {where} and"
        sentences.append(
            f"The {source.noun} form {several if len(own) > 1 else f'one cluster, {where}, which'} {holds}."
        )
    if len(sentences) < 2 or table.empty:
        return " ".join(sentences)
    seen = Counter(table["Seen by"])
    alone = [
        f"{counted(seen[label], 'cluster')} {'shows' if seen[label] == 1 else 'show'} only in {where}"
        for label, where in ((NEWS_ONLY, "the news"), (POLICE_ONLY, "the police records"))
        if seen[label]
    ]
    verdict = f"In all, {' and '.join(alone)}." if alone else "No cluster clearly belongs to one source alone."
    return " ".join([*sentences, verdict])


def _cluster_panel(terrain: Terrain, found: _Clusters, table: pd.DataFrame, all_markers: bool) -> Panel:
    selection, source = found.selection, found.selection.source
    described = table[table["Cluster"].str.startswith(source.name.split()[0])].to_dict("records")
    shapes: dict[bool, list[Shape]] = {False: [], True: []}
    for outline, row in zip(found.outlines, described, strict=True):
        facts = {str(heading): value for heading, value in row.items()}
        lines = [f"{heading}: {value}" for heading, value in facts.items() if heading != "Cluster" and value != ""]
        label, degrees = f"{row['Cluster']} ({row[source.name]:,})", terrain.projection.geometry_to_degrees(outline)
        shape = Shape(degrees, row["Cluster"], lines, label=label, properties=facts)
        shapes[row["Seen by"] in (NEWS_ONLY, POLICE_ONLY)].append(shape)
    outlines = [
        Shapes("Seen by one source only", shapes[True], fill=0.2, dashed=True),
        Shapes(f"Cluster of {source.noun}", shapes[False], colour=source.colour, fill=0.25),
    ]
    layers: list[Layer] = [layer for layer in outlines if layer.shapes]
    if not found.outlines:
        return Panel(selection.title, [markers(selection)])
    cluster = _cluster_of_blocks(source, found.outlines)[source.block.clip(0)]
    if all_markers:
        outside = markers(selection.narrow(cluster == clustering.NOISE))
        layers.append(replace(outside, name="Outside the clusters", colour=palette.NEUTRAL))
    inside = selection.narrow(cluster != clustering.NOISE)
    points = markers(inside)
    rows = points.rows.assign(cluster=cluster[inside.on_blocks])
    layers.append(replace(points, name=f"{source.name} in clusters", rows=rows, within="cluster"))
    return Panel(selection.title, layers)


def hot_spots(
    study: BuiltStudy, filters: Filters, *, source: SourceName = "police", width: float | None = None
) -> Finding:
    footing = even_footing(study, filters, source)
    terrain, selection = footing.terrain, footing.selection
    noun, cautions = selection.source.noun, footing.cautions + selection.placement_cautions()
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
    recent = periods.part(1).by_block[blocks.ids] if has_history else blocks.counts
    later = np.bincount(cell, recent, len(hexagons))
    events = np.array([blocks.counts - recent, recent]) / selection.burst_on_a_block
    classes = classify_hot_spots(hexagons, *hexagons.share_out(blocks.x, blocks.y, events, side=BLOCK_METRES))

    counts = {selection.source.name: total}
    if has_history:
        counts |= dict(zip(periods.names, (total - later, later), strict=True))
    layers, rows = [], []
    for name, colour in _HOT_SPOT_COLOURS.items():
        shapes = []
        for patch, members in _patches(hexagons, np.flatnonzero(classes == name)):
            # A cell is judged together with its neighbours, so the counts that explain its class include them.
            around = hexagons.neighbourhood_sums(np.bincount(members, minlength=len(hexagons))) > 0
            streets = _main_streets(selection, blocks.ids[around[cell]])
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
        _hot_spot_summary(selection, hexagons, classes, total),
        map=framed(terrain, [Panel(selection.title, layers)], selection),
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


def _hot_spot_summary(selection: Selection, hexagons: Hexagons, classes: np.ndarray, total: np.ndarray) -> str:
    hot, noun = (classes != "") & (classes != COLD), selection.source.noun
    if not hot.any():
        return f"No place has more {noun} than chance would explain."
    around = hexagons.neighbourhood_sums(hot.astype(float)) > 0
    sentence = (
        f"Hot spots and their edges cover {around.mean():.0%} of the area and hold "
        f"{total[around].sum() / total.sum():.0%} of the {noun}"
    )
    changes = ((PERSISTENT, "stood out in both halves of the period"), (NEW, "is new"), (FADING, "is fading"))
    kinds = [f"{share:.0%} {words}" for name, words in changes if (share := (classes == name).sum() / hot.sum())]
    return f"{sentence}. Of the ground that is hot, {listed(kinds)}." if kinds else f"{sentence}."
