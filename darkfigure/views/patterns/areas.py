"""For each of the user's neighbourhoods: its records, the share that made the news, and its unreported incidents."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import shapely

from darkfigure.statuses import STATUS_LABELS, UNREPORTED
from darkfigure.study.filters import Filters
from darkfigure.views.finding import Finding, listed, rounded
from darkfigure.views.patterns.selection import FEWEST_POINTS, Selection, newsworthy_strata
from darkfigure.views.patterns.sources import terrain_of
from geo.maps import palette
from geo.maps.layers import MapView, Panel, Scale, Shape, Shapes
from geo.stats.density import BLOCK_METRES
from geo.stats.inference import departures, share_interval, uneven

if TYPE_CHECKING:
    from altair import TopLevelMixin

    from darkfigure.study.built import BuiltStudy

TITLE = "Area by area"
SHARE, LOW, HIGH, VERDICT = "Made the news, %", "At least, %", "At most, %", "Coverage"
NO_RECORD = STATUS_LABELS[UNREPORTED]

_VERDICTS = np.array(["As expected", "Higher", "Lower"])  # by the sign of the difference
_MOST_IN_CHART = 30


def areas(study: BuiltStudy, filters: Filters) -> Finding:
    outlines = study.areas()
    if outlines is None:
        return Finding(TITLE, "This study has no areas. Add a file of neighbourhoods on the Data page to compare them.")
    terrain = terrain_of(study)
    police = terrain.police
    records = Selection.of(police, filters)
    if len(records) < FEWEST_POINTS:
        return Finding(TITLE, records.too_few(), too_few=True)
    tree = shapely.STRtree(terrain.projection.geometry_to_metres(outlines.geometry.to_numpy()))
    area_of = {source: _area_of_blocks(tree, source.x, source.y) for source in (police, terrain.news)}

    def count(selection: Selection, weights: np.ndarray | None = None) -> np.ndarray:
        area = area_of[selection.source][selection.source.block[selection.placed]]
        return np.bincount(area, weights, len(outlines) + 1)[:-1]

    comparable, stratum = newsworthy_strata(records)
    in_news = police.rows["in_news"].to_numpy(dtype=bool)
    strata = stratum[comparable.placed]
    rates = np.bincount(strata, in_news[comparable.placed]) / np.bincount(strata).clip(1)
    trials, reported = count(comparable), count(comparable.narrow(in_news))
    expected = count(comparable, rates[strata])
    telling = expected >= 2
    differ = telling.sum() > 1 and uneven(reported[telling], expected[telling])
    low, high = share_interval(reported, trials)
    unreported = Selection.of(terrain.news, filters).narrow((terrain.news.rows["status"] == UNREPORTED).to_numpy())
    table = pd.DataFrame({"Area": outlines["name"].to_numpy(), "Records": count(records)})
    if reported.any():
        table["In years and types with news"] = trials
        table["Made the news"] = reported
        for heading, share in (SHARE, reported / np.where(trials, trials, np.nan)), (LOW, low), (HIGH, high):
            table[heading] = np.round(100 * share, 1 if np.nanmax(high) > 0.05 else 2)
        verdicts = _VERDICTS[departures(reported, trials, (expected / trials.clip(1)).clip(0, 1))]
        table[VERDICT] = np.where(trials >= FEWEST_POINTS, verdicts, "Too few to tell")
    table[NO_RECORD] = count(unreported)

    cautions = records.placement_cautions()
    for selection, heading in (records, "Records"), (unreported, NO_RECORD):
        if missed := int(selection.kept.sum() - table[heading].sum()):
            what = "police records" if selection is records else "incidents with no record"
            cautions += (f"Not counted, for lying in no area or having no usable place: {missed:,} of the {what}.",)
    if SHARE in table and trials.min() < FEWEST_POINTS:
        cautions += (f"The map gives no share for an area with under {FEWEST_POINTS} records to compare.",)
    return Finding(
        TITLE,
        _summary(table, differ=differ),
        map=_choropleths(table, outlines.geometry.to_numpy(), trials),
        chart=_intervals(table[trials >= FEWEST_POINTS]) if SHARE in table and trials.max() >= FEWEST_POINTS else None,
        table=table.sort_values("Records", ascending=False),
        cautions=cautions,
        method="The share is of records from the years and types in which any record made the news, with Wilson's 95% "
        "interval. Coverage is higher or lower where it differs from what the area's mix of types and years would "
        "suggest, by an exact test with false discoveries held to 5%. A block on a border counts in one area only.",
    )


def _area_of_blocks(tree: shapely.STRtree, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each block's area; one past the last where it has none."""
    area, points = np.full(len(x), len(tree.geometries)), shapely.points(x, y)
    outline, block = shapely.STRtree(points).query(tree.geometries, predicate="intersects")
    area[block] = outline
    # Borders follow streets, and a street can fall in the sliver between two areas.
    outside = np.flatnonzero(area == len(tree.geometries))
    block, outline = tree.query_nearest(points[outside], max_distance=BLOCK_METRES / 2, all_matches=False)
    area[outside[block]] = outline
    return area


def _summary(table: pd.DataFrame, *, differ: bool) -> str:
    if not table["Records"].any():
        return "No record lies in any of the areas. Check that the file of areas is for this city."
    if SHARE not in table:
        busiest = table.loc[table["Records"].idxmax()]
        return (
            f"{busiest['Area']} has the most records ({busiest['Records']:,}); no record under these filters is "
            "linked to a story, so coverage cannot be compared."
        )
    sides = []
    for verdict, word in ("Higher", "more"), ("Lower", "less"):
        names = table[table[VERDICT] == verdict].sort_values(SHARE, ascending=word == "less")["Area"].tolist()
        if names:
            sides.append(
                f"{word} often in {listed(names if len(names) < 5 else [*names[:3], f'{len(names) - 3} others'])}"
            )
    overall = rounded(100 * table["Made the news"].sum() / table["In years and types with news"].sum())
    verdict = "no area differs by more than chance"
    if sides:
        verdict = f"they did so clearly {', and '.join(sides)}"
    elif differ:
        verdict = "the areas differ by more than chance, though no single one clearly stands out"
    return f"In the years and types with any news, {overall}% of records made the news; {verdict}."


def _choropleths(table: pd.DataFrame, outlines: np.ndarray, trials: np.ndarray) -> MapView:
    rows = [{str(key): value for key, value in row.items() if pd.notna(value)} for row in table.to_dict("records")]
    first = (SHARE, "Records that made the news, %") if SHARE in table else ("Records", "Police records")
    panels: list[Panel] = []
    for heading, label in first, (NO_RECORD, "News incidents with no record found"):
        values = table[heading].where(trials >= FEWEST_POINTS) if heading == SHARE else table[heading]
        if not values.max() > 0 and panels:
            continue
        shapes = [
            Shape(
                outline,
                row["Area"],
                [f"{key}: {fact}" for key, fact in row.items() if key != "Area"],
                value=None if pd.isna(value) else float(value),
                properties=row,
            )
            for outline, row, value in zip(shapely.simplify(outlines, 5e-5), rows, values, strict=True)
        ]
        top = float(values.fillna(0).max())
        scale = Scale(label, 0, (top or 1) if heading == SHARE else max(4, top + top % 2))
        panels.append(Panel(label, [Shapes(label, shapes, scale=scale, fill=0.85)]))
    return MapView(panels)


def _intervals(table: pd.DataFrame) -> TopLevelMixin:
    import altair as alt

    shown = table.nlargest(_MOST_IN_CHART, "Records").sort_values(SHARE, ascending=False)
    shown = shown[["Area", SHARE, LOW, HIGH, VERDICT]].set_axis(["Area", "Share", "Low", "High", VERDICT], axis=1)
    colours = alt.Scale(domain=_VERDICTS.tolist(), range=[palette.NEUTRAL, palette.NEWS, palette.POLICE])
    title = f"The {_MOST_IN_CHART} areas with most records" if len(table) > _MOST_IN_CHART else ""
    base = alt.Chart(shown, title=title, height=alt.Step(20)).encode(
        alt.Y("Area:N", sort=None, title=None).axis(labelLimit=220),
        alt.Color(f"{VERDICT}:N", scale=colours).legend(orient="bottom"),
        tooltip=list(shown.columns),
    )
    x = alt.X("Low:Q", title="Records that made the news, % (95% interval)").axis(tickCount=6)
    return base.mark_rule(strokeWidth=2).encode(x, x2="High:Q") + base.mark_circle(size=70, opacity=1).encode(
        x="Share:Q"
    )
