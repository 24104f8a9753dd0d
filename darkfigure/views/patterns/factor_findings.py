"""Whether incidents go with kinds of place or with the weather, each as a sentence, a chart and a table."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import shapely
from scipy.spatial import KDTree

from darkfigure.study.filters import Filters
from darkfigure.views.finding import Finding, listed, rounded
from darkfigure.views.patterns.selection import Selection, days_wanted
from darkfigure.views.patterns.sources import SourceName, Terrain, terrain_of, weekdays_of
from geo.maps import palette
from geo.stats.density import BLOCK_METRES
from geo.stats.factors import MINIMUM_GROUPS, Factors, Odds, Trials, fit_factors
from geo.stats.hot_spots import Hexagons, width_for

if TYPE_CHECKING:
    from altair import TopLevelMixin

    from darkfigure.study.built import BuiltStudy


_FEWEST_INCIDENTS = 50
_MOST_MEASURES = 12
MORE, FEWER, ALONE = "More incidents", "Fewer incidents", "Only when taken alone"
DOUBTFUL, UNCLEAR = "Borderline", "No clear link"

_COLOURS = {
    MORE: palette.NEWS,
    FEWER: palette.POLICE,
    ALONE: palette.MATCHED,
    DOUBTFUL: palette.POSSIBLE,
    UNCLEAR: palette.NEUTRAL,
}

_BETTER_THAN_CHANCE = 0.52
_STRENGTHS = ((0.8, "well"), (0.7, "fairly well"), (_BETTER_THAN_CHANCE, "only weakly"), (0, "no better than chance"))


_TILES_A_SIDE = 5
_SHIFTS = 60
# Beyond a walk, distance to a place only says which side of town one is on.
_FAR_METRES = 1000
_DAYS_A_SPELL = 56
_NOAA_NAMES = {
    "TMAX": "Highest temperature",
    "TMIN": "Lowest temperature",
    "TAVG": "Mean temperature",
    "TOBS": "Temperature when read",
    "PRCP": "Rain",
    "SNOW": "Snowfall",
    "SNWD": "Snow depth",
    "AWND": "Wind speed",
}


def place_factors(study: BuiltStudy, filters: Filters, *, source: SourceName = "police") -> Finding:
    title, places = "Nearness to places", study.places()
    if places is None or (places := places.dropna(subset=["latitude", "category"])).empty:
        return Finding(title, "This study has no places. Add a list of bars, schools or the like on the Data page.")
    terrain = terrain_of(study)
    selection = Selection.of(terrain.source(source), filters)
    selection = selection.narrow(selection.source.year > 0)
    if len(selection) < _FEWEST_INCIDENTS:
        return Finding(title, selection.too_few(needed=_FEWEST_INCIDENTS), too_few=True)
    hexagons = _built_up_cells(study, terrain)
    # A cell cut by the boundary has fewer records for that reason alone, which would favour any central place.
    window = terrain.window
    shapely.prepare(window)
    whole = shapely.contains(window, hexagons.polygons(np.arange(len(hexagons))))
    centres = hexagons.centres[whole]
    if len(centres) < 4 * _TILES_A_SIDE**2:
        return Finding(title, "The study's streets cover too small an area to hold parts of it out for testing.")
    kinds = places["category"].value_counts().index
    nearness = []
    for kind in kinds[:_MOST_MEASURES]:
        these = places[places["category"] == kind]
        points = np.column_stack(terrain.projection.to_metres(these["longitude"], these["latitude"]))
        nearness.append(_nearness(centres, points))
    measures, decoys = np.array(nearness)[:, :, 0].T, np.array(nearness)[:, :, 1:]
    spell, successes, trials = _spells_with_an_incident(selection, hexagons)
    factors = fit_factors(
        Trials(measures - measures.mean(axis=0), successes[:, whole], trials[:, whole], _tiles(centres), decoys)
    )
    noun = selection.source.noun
    omitted = (
        (f"Only the {_MOST_MEASURES} commonest kinds of place are tested.",) if len(kinds) > _MOST_MEASURES else ()
    )
    return _factor_finding(
        title,
        factors,
        names=[str(kind)[:1].upper() + str(kind)[1:] for kind in kinds[:_MOST_MEASURES]],
        steps=["half the distance"] * measures.shape[1],
        subject=f"where {noun} fall",
        lead_in="nearness to ",
        held_out="areas and periods",
        cautions=omitted + selection.placement_cautions(),
        method=f"The outcome is whether a hexagon {hexagons.width:,.0f} m wide had one of the {len(selection):,} "
        f"{noun} in a spell of {spell:,} days, for the {len(centres):,} whole hexagons with a street or a record. "
        f"Distances over {_FAR_METRES:,} m count as {_FAR_METRES:,} m. The models learn on three quarters of the area "
        "in one half of the period, and are tested on the rest of the area in the other half. Intervals allow for "
        f"how much each kind of place seems to matter when slid across the map {_SHIFTS} times at random. Places "
        "are taken as they stand in the list, for all years.",
    )


def _nearness(centres: np.ndarray, places: np.ndarray) -> np.ndarray:
    """For each cell, halvings of distance to the nearest place: as they stand, then after each random shift of all."""
    corner, size = centres.min(axis=0), np.ptp(centres, axis=0)
    shifts = np.random.default_rng(0).uniform(0, size, (_SHIFTS, 2))
    layouts = [places, *(corner + (places - corner + shift) % size for shift in shifts)]
    distances = np.column_stack([KDTree(each).query(centres, distance_upper_bound=_FAR_METRES)[0] for each in layouts])
    return -np.log2(distances.clip(max=_FAR_METRES) + BLOCK_METRES / 2)


def _built_up_cells(study: BuiltStudy, terrain: Terrain) -> Hexagons:
    """Incidents and places both lie on streets. With lakes and fields included, every place would seem to matter."""
    lines = study.street_lines()
    width = width_for(terrain.window, cells=2500, floor=1.5 * BLOCK_METRES)
    points = [
        np.column_stack([each.x, each.y])[np.unique(each.block[each.block >= 0])]
        for each in (terrain.police, terrain.news)
    ]
    streets = terrain.projection.geometry_to_metres(np.asarray(lines.loc[lines["kind"] == "street", "geometry"]))
    along = shapely.get_coordinates(shapely.segmentize(streets, width / 2))
    x, y = np.vstack([*points, along[shapely.intersects_xy(terrain.window, *along.T)]]).T
    hexagons = Hexagons.over(terrain.window, x, y, width=width)
    return Hexagons(hexagons.centres[np.unique(hexagons.cell_of(x, y))], width)


def _spells_with_an_incident(selection: Selection, hexagons: Hexagons) -> tuple[int, np.ndarray, np.ndarray]:
    """The days in a spell; then, for each half of the period and each cell, the spells with an incident, and all."""
    source, rows = selection.source, selection.placed
    midyear = (source.year[rows] - 1970).astype("datetime64[Y]").astype("datetime64[D]") + 182
    day = np.where(np.isnat(source.moment[rows]), midyear, source.moment[rows].astype("datetime64[D]")).astype(int)
    day -= day.min()
    # Asking only whether a spell had any keeps one very busy block from deciding the result.
    length = int(np.clip(len(hexagons) * day.max() / len(rows), 1, 1 + day.max() // 4))
    cell = hexagons.cell_of(source.x, source.y)[source.block[rows]]
    spell, cell = np.divmod(np.unique(day // length * len(hexagons) + cell), len(hexagons))
    first_half = int(np.clip(np.median(spell) + 1, 1, max(1, spell.max())))
    halves = spell < first_half, spell >= first_half
    successes = np.array([np.bincount(cell[half], minlength=len(hexagons)) for half in halves])
    return length, successes, np.broadcast_to([[first_half], [max(1, spell.max() + 1 - first_half)]], successes.shape)


def _tiles(centres: np.ndarray) -> np.ndarray:
    """Districts of equal numbers of cells: strips from west to east, each cut from south to north."""
    tile = np.zeros(len(centres), dtype=int)
    for column, strip in enumerate(np.array_split(np.argsort(centres[:, 0]), _TILES_A_SIDE)):
        for row, cells in enumerate(np.array_split(strip[np.argsort(centres[strip, 1])], _TILES_A_SIDE)):
            tile[cells] = column * _TILES_A_SIDE + row
    return tile


def weather_factors(study: BuiltStudy, filters: Filters, *, source: SourceName = "police") -> Finding:
    title, weather = "Weather", study.weather()
    if weather is None:
        return Finding(title, "This study has no weather. Add a file with a row for each day on the Data page.")
    selection = Selection.of(terrain_of(study).source(source), filters)
    calendar, noun = selection.source.calendar, selection.source.noun
    daily = weather.set_index("date").reindex(calendar.days.astype("datetime64[s]"))
    daily = daily.rename(columns=lambda name: _NOAA_NAMES.get(name.upper(), name))
    wanted = days_wanted(selection, filters) & daily.notna().any(axis=1).to_numpy()
    measures, repeats = _distinct_measures(daily[wanted])
    wanted &= daily[measures].notna().all(axis=1).to_numpy()
    day = calendar.position(selection.source.moment[selection.kept])
    counts = pd.Series(np.bincount(day[day >= 0], minlength=len(wanted))[wanted])
    if not measures or wanted.sum() < MINIMUM_GROUPS * _DAYS_A_SPELL:
        sentence = (
            f"The weather file and the {noun} share {wanted.sum():,} days with varying weather under these filters, "
            f"and this needs at least {MINIMUM_GROUPS * _DAYS_A_SPELL}."
        )
        return Finding(title, sentence, too_few=True)
    if counts.sum() < _FEWEST_INCIDENTS:
        which = "fall on a day in the weather file"
        return Finding(
            title, selection.too_few(needed=_FEWEST_INCIDENTS, which=which, count=int(counts.sum())), too_few=True
        )
    # Setting each day against its own year keeps a long trend, or a change in recording, out of the result.
    busy = (counts > counts.groupby(calendar.years[wanted]).transform("median")).to_numpy(dtype=float)
    values = daily.loc[wanted, measures]
    spread = values.std().replace(0, 1)
    columns = np.column_stack([(values - values.mean()) / spread, weekdays_of(calendar.days[wanted]) >= 5])
    spell = np.arange(len(busy)) // _DAYS_A_SPELL
    return _factor_finding(
        title,
        fit_factors(Trials(columns, busy[None], np.ones((1, len(busy))), spell)),
        names=[*measures, "Weekend (for comparison)"],
        steps=[*(f"a rise of {rounded(step)} (the file's units)" for step in spread), "a Saturday or Sunday"],
        subject=f"which days have more {noun} than usual",
        held_out="periods",
        controls=1,
        cautions=selection.report_time_cautions(),
        method=f"The outcome is whether a day had more {noun} than the median day of its year, for {len(busy):,} days "
        f"and {counts.sum():,} {noun}. Steps are one standard deviation, in the file's own units. The models are "
        "tested on eight-week spells that they did not learn from, and intervals come from leaving out each spell "
        "in turn. Weather moves with the seasons, and so with terms, holidays and daylight."
        + (f" Left out for repeating another measure: {listed(repeats)}." if repeats else ""),
    )


def _distinct_measures(daily: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The measures to test, and those left out: two that move together would each hide the other's importance."""
    usable = daily.loc[:, (daily.notna().mean() >= 0.7) & (daily.std() > 0)]
    correlation = usable.corr().abs()
    kept: list[str] = []
    for name in usable.columns:
        if not (correlation.loc[name, kept] > 0.85).any():
            kept.append(name)
    return kept[:_MOST_MEASURES], [name for name in usable.columns if name not in kept]


def _factor_finding(
    title: str,
    factors: Factors,
    *,
    names: list[str],
    steps: list[str],
    subject: str,
    held_out: str,
    cautions: tuple[str, ...],
    method: str,
    lead_in: str = "",
    controls: int = 0,
) -> Finding:
    """The last `controls` measures are shown, but the sentence is not about them."""
    odds, alone = factors.odds, factors.odds_alone
    # A link that does not carry over to unseen data is not reported, whatever its p-value.
    best_auc = max(factors.forest_auc, factors.logistic_auc)
    predicts = best_auc >= _BETTER_THAN_CHANCE
    links = np.select(
        [
            odds.clear & predicts,
            alone.clear & predicts,
            (np.maximum(odds.low, alone.low) > 1) | (np.minimum(odds.high, alone.high) < 1),
        ],
        [np.where(odds.ratio > 1, MORE, FEWER), ALONE, DOUBTFUL],
        UNCLEAR,
    )
    table = pd.DataFrame(
        {
            "Factor": names,
            "Link": links,
            "Importance": factors.importance.round(3) + 0,  # no minus zero
            "For": steps,
            "Odds ratio, others equal": _with_intervals(odds),
            "Odds ratio, alone": _with_intervals(alone),
        }
    )
    sentence = _summary(table.iloc[: len(table) - controls], subject, lead_in)
    scores = (
        f"On {held_out} that they had not seen, the random forest scores {factors.forest_auc:.2f} and the logistic "
        f"regression {factors.logistic_auc:.2f}, where 0.5 is chance and 1 is perfect (AUC)."
    )
    strength = next(words for least, words in _STRENGTHS if best_auc >= least)
    caution = (
        f"A link is not a cause. Tried on other {held_out}, these factors together predict {strength}: "
        f"{best_auc:.2f}, where 0.5 is a guess and 1 is perfect."
    )
    table = table.sort_values("Importance", ascending=False)
    return Finding(
        title,
        sentence,
        chart=_importance_chart(table),
        table=table,
        cautions=(caution, *cautions),
        method=f"{method} {scores} Importance is how far the forest's held-out AUC falls when the factor is shuffled. "
        "Odds ratios are from logistic regression with 95% intervals; a link is clear if it survives a false-discovery "
        "correction and a model beats chance on held-out data, and borderline if an interval merely excludes 1.",
    )


def _with_intervals(odds: Odds) -> list[str]:
    return [
        f"{ratio:.2f} ({low:.2f} to {high:.2f})"
        for ratio, low, high in zip(odds.ratio, odds.low, odds.high, strict=True)
    ]


def _summary(table: pd.DataFrame, subject: str, lead_in: str) -> str:
    def named(rows: pd.DataFrame) -> str:
        return lead_in + listed([f"“{name}”" for name in rows["Factor"]])

    table = table.sort_values("Importance", ascending=False)
    linked, alone = table[table["Link"].isin([MORE, FEWER])], table[table["Link"] == ALONE]
    if len(linked):
        best = linked.iloc[0]
        others = f"; there is also one to {named(linked[1:])}" if len(linked) > 1 else ""
        return (
            f"The strongest clear link to {subject} is {named(linked[:1])}, where {best['For']} multiplies the odds "
            f"by {best['Odds ratio, others equal']}{others}."
        )
    if len(alone):
        return (
            f"Taken one at a time, {named(alone)} clearly {'go' if len(alone) > 1 and not lead_in else 'goes'} with "
            f"{subject}, but no factor does with the others held equal."
        )
    doubtful = table[table["Link"] == DOUBTFUL]
    hint = f"; the evidence for {named(doubtful)} is borderline" if len(doubtful) else ""
    return f"Of the factors tested, none has a clear link to {subject}{hint}."


def _importance_chart(table: pd.DataFrame) -> TopLevelMixin:
    import altair as alt

    links = [link for link in _COLOURS if (table["Link"] == link).any()]
    colours = alt.Scale(domain=links, range=[_COLOURS[link] for link in links])
    return (
        alt.Chart(table, height=alt.Step(30))
        .mark_bar(cornerRadiusEnd=3)
        .encode(
            alt.X("Importance:Q", title="Importance: how much worse the prediction is without it").axis(tickCount=5),
            alt.Y("Factor:N", sort=None, title=None).axis(labelLimit=220),
            alt.Color("Link:N", scale=colours).legend(orient="bottom", title=None),
            tooltip=list(table.columns),
        )
    )
