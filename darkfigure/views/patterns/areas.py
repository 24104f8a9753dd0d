"""For each of the user's neighbourhoods: its records, the share that made the news, and its unreported incidents."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import shapely

from darkfigure.statuses import MATCHED, STATUS_LABELS, UNREPORTED
from darkfigure.study.filters import Filters
from darkfigure.views.finding import Finding, counted, listed, rounded
from darkfigure.views.patterns.naming import rows_named
from darkfigure.views.patterns.selection import FEWEST_POINTS, Selection, newsworthy_strata
from darkfigure.views.patterns.sources import terrain_of
from geo.maps import palette
from geo.maps.layers import MapView, Panel, Scale, Shape, Shapes
from geo.stats.inference import departures, share_interval, uneven

if TYPE_CHECKING:
    from altair import TopLevelMixin

    from darkfigure.study.built import BuiltStudy

TITLE = "Area by area"
COMPARED, REPORTED, VERDICT = "Compared", "Made the news", "Coverage"
SHARE, EXPECTED, LOW, HIGH = "Made the news, %", "Expected, %", "At least, %", "At most, %"
CHECKED, NO_RECORD = "News checked", STATUS_LABELS[UNREPORTED]
HIGHER, LOWER, WITHIN_CHANCE = "Higher", "Lower", "Within chance"
NONE_LOWER, NONE_BY_CHANCE, TOO_FEW = "Lower: none at all", "None, but within chance", "Too few to tell"

_COLOURS = {HIGHER: palette.NEWS, LOWER: palette.POLICE, NONE_LOWER: palette.POLICE}
# Where fewer stories than this are expected, even none at all would be no surprise.
_FEWEST_EXPECTED = 3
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
    shapes = pd.Series({name: _joined(parts["geometry"]) for name, parts in outlines.groupby("name", sort=False)})
    shapes = shapes[list(filters.areas) or shapes.index]
    area_of = {each: each.rows["area"].cat.set_categories(shapes.index).cat.codes for each in (police, terrain.news)}

    def count(selection: Selection, weights: np.ndarray | None = None) -> np.ndarray:
        area = area_of[selection.source].to_numpy(dtype=np.intp)[selection.placed]
        return np.bincount(area + 1, weights, len(shapes) + 1)[1:]

    in_an_area = (area_of[police].to_numpy() >= 0) & (police.block >= 0)
    in_news = police.rows["in_news"].to_numpy(dtype=bool)
    compared, stratum = newsworthy_strata(records.narrow(in_an_area))
    strata, told = stratum[compared.placed], compared.narrow(in_news)
    rates = np.bincount(strata, in_news[compared.placed]) / np.bincount(strata).clip(1)
    trials, reported, expected = count(compared), count(told), count(compared, rates[strata])
    news, status = Selection.of(terrain.news, filters), terrain.news.rows["status"]
    unreported = news.narrow((status == UNREPORTED).to_numpy())
    table = pd.DataFrame({"Area": shapes.index, "Records": count(records)})
    if reported.any():
        table = table.join(_coverage(reported, trials, expected, burst=told.burst_on_a_block))
    table[CHECKED] = count(news.narrow(status.isin([MATCHED, UNREPORTED]).to_numpy()))
    table[NO_RECORD] = count(unreported)

    cautions = records.placement_cautions()
    missed = [
        f"{number:,} of the {what}"
        for number, what in (
            (records.kept.sum() - table["Records"].sum(), "police records"),
            (unreported.kept.sum() - table[NO_RECORD].sum(), "news incidents with no record found"),
        )
        if number
    ]
    if missed:
        cautions += (f"The table leaves out {listed(missed)}, which have no usable place or lie in no area.",)
    if strays := len(records.narrow(in_an_area & in_news)) - len(told):
        cautions += (
            f"The shares leave out offences and years that the news hardly ever covers, and with them "
            f"{counted(strays, 'record')} that did make the news.",
        )
    sentence = _busiest(table)
    if reported.any():
        sentence = (
            f"{_overall(records, compared, told, filters)} {_differences(table, expected, burst=told.burst_on_a_block)}"
        )
    telling = table[table[VERDICT] != TOO_FEW] if VERDICT in table else table[:0]
    return Finding(
        TITLE,
        sentence,
        map=_choropleths(table, shapes.to_numpy(), shares=bool(len(telling))),
        chart=_intervals(telling) if len(telling) else None,
        table=table.sort_values(COMPARED if COMPARED in table else "Records", ascending=False, kind="stable"),
        cautions=cautions,
        method="“Compared” counts an area's records of the years and offences that the news covers. The expected share "
        "is what the area would have if each kind of offence, in each year, made the news as often there as in all "
        "the areas together. “At least” and “At most” give the actual share's 95% confidence interval (Wilson's). "
        "Coverage is called higher or lower only if an exact test finds the gap after allowing for the number of "
        f"areas. There are too few records to tell where under {_FEWEST_EXPECTED} would be expected to make the news. "
        "“News checked” counts the news incidents for which a record was either found or not found. A block on a "
        "border counts in one area only.",
    )


def _joined(parts: pd.Series) -> shapely.Geometry:
    """An area that is in pieces may have a row for each."""
    return shapely.union_all(shapely.make_valid(parts.to_numpy())) if len(parts) > 1 else parts.iloc[0]


def _coverage(reported: np.ndarray, trials: np.ndarray, expected: np.ndarray, *, burst: float) -> pd.DataFrame:
    base = np.where(trials, trials, np.nan)
    low, high = share_interval(reported / burst, trials / burst)
    shares = {SHARE: reported / base, EXPECTED: expected / base, LOW: low, HIGH: high}
    side = departures(reported / burst, trials / burst, (expected / trials.clip(1)).clip(0, 1))
    few = (expected / burst < _FEWEST_EXPECTED) | (trials < FEWEST_POINTS)
    verdicts = np.select(
        [side > 0, (side < 0) & (reported == 0), side < 0, few, reported == 0],
        [HIGHER, NONE_LOWER, LOWER, TOO_FEW, NONE_BY_CHANCE],
        WITHIN_CHANCE,
    )
    digits = 1 if reported.sum() > 0.01 * trials.sum() else 2
    percentages = {heading: np.round(100 * share, digits) for heading, share in shares.items()}
    return pd.DataFrame({VERDICT: verdicts, COMPARED: trials, REPORTED: reported, **percentages})


def _busiest(table: pd.DataFrame) -> str:
    if not table["Records"].any():
        return "No record lies in any of the areas. Check that the file of areas is for this city."
    busiest = table.loc[table["Records"].idxmax()]
    return (
        f"{busiest['Area']} has the most police records, with {busiest['Records']:,}. None of the records under these "
        "filters is linked to a news story, so the areas' coverage cannot be compared."
    )


def _overall(records: Selection, compared: Selection, told: Selection, filters: Filters) -> str:
    minor = compared.source.rows["minor"].to_numpy(dtype=bool)
    without_minor = (compared.by_kind > 0) & (records.narrow(minor).by_kind > 0) & (compared.narrow(minor).by_kind == 0)
    return (
        f"In {compared.span}, {len(told):,} of {len(compared):,} "
        f"{rows_named(compared, filters, with_types=True)}{', minor offences aside,' * bool(without_minor.any())} were "
        f"matched to a story in the news that this study holds, or {rounded(100 * len(told) / len(compared))}%."
    )


def _differences(table: pd.DataFrame, expected: np.ndarray, *, burst: float) -> str:
    sentences = []
    for verdicts, word in ([HIGHER], "more"), ([LOWER, NONE_LOWER], "less"):
        rows = table[table[VERDICT].isin(verdicts)]
        rows = rows.loc[(rows[REPORTED] - expected[rows.index]).abs().sort_values(ascending=False).index]
        if len(rows):
            first, names = rows.iloc[0], rows["Area"].tolist()
            shown = listed(names if len(names) < 5 else [*names[:3], f"{len(names) - 3} other areas"])
            sentences.append(
                f"Records made the news clearly {word} often than expected in {shown}: "
                f"{f'in {names[0]}, ' * (len(names) > 1)}{first[REPORTED] or 'none'} of {first[COMPARED]:,} did"
                f"{f' ({rounded(first[SHARE])}%)' * bool(first[REPORTED])}, where its mix of offences and years "
                f"would suggest {rounded(first[EXPECTED])}%."
            )
    if sentences:
        return " ".join(sentences)
    telling = (table[VERDICT] != TOO_FEW).to_numpy()
    if telling.sum() < 2:
        return "That is too few to tell whether some areas get more coverage than others."
    if uneven(table[REPORTED].to_numpy()[telling] / burst, expected[telling]):
        return "The areas differ by more than chance, though no single one clearly stands out."
    rest = f"; the other {counted((~telling).sum(), 'area')} had too few to tell" * (not telling.all())
    return f"In none of the {telling.sum()} areas with enough records did coverage differ by more than chance{rest}."


def _choropleths(table: pd.DataFrame, outlines: np.ndarray, *, shares: bool) -> MapView:
    """An area with none is clear, as on every scale, so one of which nothing can be said is grey."""
    rows = [{str(key): value for key, value in row.items() if pd.notna(value)} for row in table.to_dict("records")]
    maps = [("Police records", table["Records"], "")]
    if shares:
        maps = [("Records that made the news, %", table[SHARE].where(table[VERDICT] != TOO_FEW), TOO_FEW)]
    if table[NO_RECORD].any():
        maps += [("News incidents with no record found", table[NO_RECORD].where(table[CHECKED] > 0), "No news checked")]
    panels: list[Panel] = []
    for label, values, blank in maps:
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
        scale = Scale(label, 0, (top or 1) if blank == TOO_FEW else max(4, top + top % 2))
        layers = [
            Shapes(blank, [shape for shape in shapes if shape.value is None], colour=palette.NEUTRAL, fill=0.3),
            Shapes(label, [shape for shape in shapes if shape.value is not None], scale=scale, fill=0.85),
        ]
        panels.append(Panel(label, [layer for layer in layers if layer.shapes]))
    return MapView(panels)


def _intervals(table: pd.DataFrame) -> TopLevelMixin:
    import altair as alt

    shown = table.nlargest(_MOST_IN_CHART, COMPARED).sort_values(SHARE, ascending=False)
    names = {"Area": "Area", SHARE: "Actual", EXPECTED: "Expected", LOW: "Low", HIGH: "High", VERDICT: VERDICT}
    shown = shown[list(names)].rename(columns=names)
    verdicts = sorted(set(shown[VERDICT]))
    colours = alt.Scale(domain=verdicts, range=[_COLOURS.get(verdict, palette.NEUTRAL) for verdict in verdicts])
    title = f"The {_MOST_IN_CHART} areas with most records" if len(table) > _MOST_IN_CHART else ""
    base = alt.Chart(shown, title=title, height=alt.Step(22)).encode(
        alt.Y("Area:N", sort=None, title=None).axis(labelLimit=220), tooltip=list(shown.columns)
    )
    coloured = base.encode(alt.Color(f"{VERDICT}:N", scale=colours).legend(orient="bottom"))
    x = alt.X("Low:Q", title="Records that made the news, %: actual (dot), likely range (line), expected (tick)")
    return (
        coloured.mark_rule(strokeWidth=2).encode(x.axis(tickCount=6), x2="High:Q")
        + coloured.mark_circle(size=70, opacity=1).encode(x="Actual:Q")
        + base.mark_tick(color=palette.MATCHED, thickness=3, size=16, opacity=1).encode(x="Expected:Q")
    )
