"""Whether incidents go with kinds of place or with the weather, each as a sentence, a chart and a table."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import shapely
from scipy.spatial import KDTree

from darkfigure.readers.weather import WeatherMeasure, describe_measures
from darkfigure.study.filters import Filters
from darkfigure.views.finding import Finding, listed, rounded, year_span
from darkfigure.views.patterns.naming import rows_named
from darkfigure.views.patterns.selection import Selection, days_wanted, even_footing
from darkfigure.views.patterns.sources import SourceName, Terrain, weekdays_of
from geo.maps import palette
from geo.stats.density import BLOCK_METRES
from geo.stats.factors import Odds, Trials, counts_as_trials, held_out_scores, odds_ratios
from geo.stats.hot_spots import Hexagons, width_for
from geo.stats.inference import SIGNIFICANCE, discoveries, dispersion

if TYPE_CHECKING:
    from altair import TopLevelMixin

    from darkfigure.study.built import BuiltStudy


_FEWEST_INCIDENTS = 50
_MOST_MEASURES = 12
MORE, FEWER, ALONE = "More incidents", "Fewer incidents", "Only when taken alone"
DOUBTFUL, UNCLEAR, TOO_RARE = "Borderline", "No clear link", "Too few to tell"

_COLOURS = {
    MORE: palette.NEWS,
    FEWER: palette.POLICE,
    ALONE: palette.MATCHED,
    DOUBTFUL: palette.POSSIBLE,
    UNCLEAR: palette.NEUTRAL,
    TOO_RARE: "#d3d8dd",
}

_TILES_A_SIDE = 5
_SHIFTS = 60
# Beyond a walk, distance to a place only says which side of town one is on.
_FAR_METRES = 1000

_FEWEST_DAYS, _FEWEST_SPELLS = 448, 8
# A kind of day must come this often, and be expected to hold this many incidents, for its rate to mean anything.
_FEWEST_RARE_DAYS, _FEWEST_EXPECTED = 10, 5
_STEPS = {"°F": 10, "°C": 5, "mph": 5, "km/h": 10, "m/s": 2, "%": 10, "hPa": 10}


@dataclass(frozen=True)
class _Factor:
    word: str  # its name inside a sentence
    subject: str  # what its ratio is for, as a sentence's subject: "days with snowfall"
    against: str = ""  # what that is set against, where the subject does not say
    too_rare: bool = False
    is_control: bool = False  # shown for comparison, and never the sentence's subject

    @property
    def name(self) -> str:
        return _capitalised(self.word.strip("“”"))


@dataclass(frozen=True)
class _Wording:
    years: str
    outcome: str  # what a ratio multiplies, to follow "10% more"
    more: str
    fewer: str
    ratio: str
    units: str
    setting: str  # what else the units that are compared have in common
    rival: str  # what else may explain a link that holds only alone
    nothing: str  # the clause for no link, with a gap for the factors' names
    task: str  # what the held-out score is of


def place_factors(study: BuiltStudy, filters: Filters, *, source: SourceName = "police") -> Finding:
    title, places = "Nearness to places", study.places()
    if places is None or (places := places.dropna(subset=["latitude", "category"])).empty:
        return Finding(title, "This study has no places. Add a list of bars, schools or the like on the Data page.")
    footing = even_footing(study, filters, source)
    terrain, selection = footing.terrain, footing.selection.narrow(footing.selection.source.year > 0)
    if len(selection) < _FEWEST_INCIDENTS:
        return Finding(title, selection.too_few(needed=_FEWEST_INCIDENTS), too_few=True)
    hexagons = _built_up_cells(study, terrain)
    # A cell cut by the boundary has fewer records for that reason alone, which would favour any central place.
    window = terrain.window
    shapely.prepare(window)
    whole = shapely.contains(window, hexagons.polygons(np.arange(len(hexagons))))
    centres = hexagons.centres[whole]
    if len(centres) < 4 * _TILES_A_SIDE**2:
        return Finding(title, "This area has too few streets to tell whether incidents gather near these places.")
    kinds = places["category"].value_counts().index
    nearness = []
    for kind in kinds[:_MOST_MEASURES]:
        these = places[places["category"] == kind]
        points = np.column_stack(terrain.projection.to_metres(these["longitude"], these["latitude"]))
        nearness.append(_nearness(centres, points))
    measures, decoys = np.array(nearness)[:, :, 0].T, np.array(nearness)[:, :, 1:]
    spell, successes, trials = _spells_with_an_incident(selection, hexagons)
    data = Trials(measures - measures.mean(axis=0), successes[:, whole], trials[:, whole], _tiles(centres), decoys)
    noun = rows_named(selection, filters)
    omitted = (
        (f"Only the {_MOST_MEASURES} commonest kinds of place are tested.",) if len(kinds) > _MOST_MEASURES else ()
    )
    return _factor_finding(
        title,
        [
            _Factor(f"“{kind}”", f"spots half as far from the nearest place listed as “{kind}”")
            for kind in map(str, kinds[:_MOST_MEASURES])
        ],
        _Wording(
            selection.span,
            outcome=f"odds of having {noun}",
            more="higher",
            fewer="lower",
            ratio="Odds ratio",
            units="spots",
            setting="",
            rival="other kinds of place nearby",
            nothing=f"the data are not strong enough to show that {noun} were more or less common near places listed "
            "as {}",
            task=f"Asked which of two spots had {noun}, a model that knew only the distances to these places",
        ),
        adjusted=data,
        plain=data,
        cautions=footing.cautions + omitted + selection.placement_cautions(),
        method=f"The town was cut into hexagons {hexagons.width:,.0f} m wide, of which {len(centres):,} are whole and "
        f"hold a street or a record. A logistic regression asked whether each had any of the {len(selection):,} {noun} "
        f"in each spell of {spell:,} days. Distances over {_FAR_METRES:,} m count as {_FAR_METRES:,} m, and the places "
        "are taken as they stand in the list, for all years. Clumped patterns can line up by luck, so each kind of "
        f"place was also slid across the map {_SHIFTS} times at random, and the ranges allow for how much it seemed to "
        "matter then. The models learned from three quarters of the area in one half of the period, and were tested "
        "on the rest of the area in the other half.",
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
    footing = even_footing(study, filters, source)
    selection = footing.selection
    calendar, noun = selection.source.calendar, rows_named(selection, filters)
    described = describe_measures(weather.drop(columns="date"))
    daily = weather.set_index("date").reindex(calendar.days.astype("datetime64[s]"))
    wanted = days_wanted(selection, filters) & daily.notna().any(axis=1).to_numpy()
    measures, repeats = _distinct_measures(daily[wanted])
    wanted &= daily[measures].notna().all(axis=1).to_numpy()
    day = calendar.position(selection.source.moment[selection.kept])
    counts, days = np.bincount(day[day >= 0], minlength=len(wanted))[wanted], calendar.days[wanted]
    if not measures or len(days) < _FEWEST_DAYS:
        sentence = (
            f"The weather file and the {selection.source.noun} have {len(days) if measures else 0:,} usable days in "
            f"common under these filters, and a comparison needs at least {_FEWEST_DAYS}."
        )
        return Finding(title, sentence, too_few=True)
    if counts.sum() < _FEWEST_INCIDENTS:
        which = "fall on a day in the weather file"
        return Finding(
            title, selection.too_few(needed=_FEWEST_INCIDENTS, which=which, count=int(counts.sum())), too_few=True
        )
    years, months = calendar.years[wanted], days.astype("datetime64[M]").astype(int)
    if len(np.unique(months[counts > 0] // 2)) < _FEWEST_SPELLS:
        sentence = f"The {noun} fall in too few different months to tell the weather from the time of year."
        return Finding(title, sentence, too_few=True)
    events = counts / dispersion(np.repeat(days.astype(int), counts), lag=7)
    usual = pd.Series(events).groupby(months).transform("mean").to_numpy()
    factors, columns = zip(
        *(_weather_factor(described[name], daily[name].to_numpy()[wanted], usual) for name in measures),
        (_Factor("weekend (for comparison)", "Saturdays and Sundays", is_control=True), weekdays_of(days) >= 5),
        strict=True,
    )
    # Setting each day against its own month or year keeps a trend, or a change in recording, out of the result.
    adjusted, plain = (
        counts_as_trials(np.column_stack(columns).astype(float), events, stratum=stratum, group=months // 2)
        for stratum in (months, years)
    )
    unknown = [f"“{described[name].label}”" for name in measures if not described[name].unit]
    left_out = listed([f"“{described[name].label}”" for name in repeats])
    return _factor_finding(
        title,
        list(factors),
        _Wording(
            year_span(np.unique(years)),
            outcome=noun,
            more="more",
            fewer="fewer",
            ratio="Rate ratio",
            units="days",
            setting=" in the same month",
            rival="the time of year or other weather",
            nothing=f"the data do not show that the daily number of {noun} rose or fell with {{}}",
            task="Asked which of two days an incident fell on, a model that knew only the weather and the weekends",
        ),
        adjusted=adjusted,
        plain=plain,
        cautions=footing.cautions + selection.report_time_cautions(),
        method=f"This compares the daily counts of {counts.sum():,} {noun} on {len(days):,} days, by Poisson "
        "regression. “Others equal” sets each day against the rest of its own month, so that seasons, school terms and "
        "changes in recording play no part. “Alone” sets it against the rest of its year, and so includes the seasons. "
        "The ranges come from leaving out each two-month spell in turn, and are never narrower than the number of "
        "separate events allows. The models were tested on spells that they had not learned from."
        + (f" These measures were left out because each closely follows another: {left_out}." if repeats else "")
        + (
            f" The file gives no unit for {listed(unknown)}; a heading such as “rain (mm)” would supply one."
            if unknown
            else ""
        ),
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


def _weather_factor(measure: WeatherMeasure, values: np.ndarray, usual: np.ndarray) -> tuple[_Factor, np.ndarray]:
    """A measure in steps that a reader can picture. `usual` is each day's expected count."""
    values, unit = values * measure.scale, measure.unit
    label = measure.label.lower() if measure.known else f"“{measure.label}”"
    if values.min() == 0 and (values == 0).mean() >= 0.4:
        # Rain or snow is a kind of day. Taken by the inch, one storm would outweigh all other days.
        least = float(f"{np.median(values[values > 0]):.1g}")
        if unit and (values >= least).mean() >= 0.1:
            chosen, subject = values >= least, f"days with at least {_amount(least, unit)} of {label}"
        else:
            chosen, subject = values > 0, f"days with {label}" + " above zero" * (not measure.known)
        too_rare = chosen.sum() < _FEWEST_RARE_DAYS or usual[chosen].sum() < _FEWEST_EXPECTED
        return _Factor(label, subject, too_rare=bool(too_rare)), chosen
    low, high = np.quantile(values, [0.25, 0.75])
    low, high = (low, high) if high > low else (values.min(), values.max())
    if unit in _STEPS:
        step = "10 points" if unit == "%" else _amount(_STEPS[unit], unit)
        subject = f"days {step} warmer" if measure.known and "°" in unit else f"days with {label} {step} higher"
        return _Factor(label, subject), values / _STEPS[unit]
    factor = _Factor(label, f"days with {label} at {_amount(high, unit)}", f"days at {_amount(low, unit)}")
    return factor, values / ((high - low) or 1)


def _amount(value: float, unit: str) -> str:
    return f"{rounded(value)} {'inch' if (value, unit) == (1, 'inches') else unit}".strip()


def _factor_finding(
    title: str,
    factors: list[_Factor],
    wording: _Wording,
    *,
    adjusted: Trials,
    plain: Trials,
    cautions: tuple[str, ...],
    method: str,
) -> Finding:
    odds, alone, scores = odds_ratios(adjusted), odds_ratios(plain, alone=True), held_out_scores(plain)
    links = _links(factors, odds, alone)
    table = pd.DataFrame(
        {
            "Factor": [factor.name for factor in factors],
            "Link": links,
            "For": [", against ".join(filter(None, (factor.subject, factor.against))) for factor in factors],
            f"{wording.ratio}, others equal": np.where(links == TOO_RARE, "", _with_intervals(odds)),
            f"{wording.ratio}, alone": np.where(links == TOO_RARE, "", _with_intervals(alone)),
            "Importance": scores.importance.round(3) + 0,  # no minus zero
        }
    ).sort_values("Importance", ascending=False, kind="stable")
    caution = (
        f"A link is not a cause. {wording.task} chose rightly {100 * max(scores.forest_auc, scores.logistic_auc):.0f} "
        "times in 100, where a guess gets 50."
    )
    return Finding(
        title,
        _summary(factors, links, odds, alone, wording),
        chart=_chart(table, odds, wording),
        table=table,
        cautions=(caution, *cautions),
        method=f"{method} A ratio of 1 means no link, and 1.2 means 20% {wording.more}; each range is a 95% confidence "
        "interval. A link is called clear only if it stands after allowing for the number of factors tested, and "
        "borderline if its range merely leaves out 1. A random forest chose rightly "
        f"{100 * scores.forest_auc:.0f} times in 100 and the regression {100 * scores.logistic_auc:.0f} (their AUC). "
        "A factor's importance is how far the forest's AUC falls when that factor is shuffled.",
    )


def _links(factors: list[_Factor], odds: Odds, alone: Odds) -> np.ndarray:
    too_rare, control = np.array([(factor.too_rare, factor.is_control) for factor in factors]).T
    p = np.array([odds.p, alone.p])
    # A control's sure link must not ease the others' test.
    clear = np.zeros(p.shape, dtype=bool)
    for family in ~too_rare & ~control, control:
        clear[:, family] = [discoveries(each[family]) for each in p]
    return np.select(
        [too_rare, clear[0], clear[1], p.min(axis=0) < SIGNIFICANCE],
        [TOO_RARE, np.where(odds.ratio > 1, MORE, FEWER), ALONE, DOUBTFUL],
        UNCLEAR,
    )


def _with_intervals(odds: Odds) -> list[str]:
    return [
        f"{ratio:.2f} ({low:.2f} to {high:.2f})"
        for ratio, low, high in zip(odds.ratio, odds.low, odds.high, strict=True)
    ]


def _percent(ratio: float) -> str:
    change = abs(100 * (ratio - 1))
    return f"{change:,.0f}" if change >= 1 else f"{change:.1g}"


def _summary(factors: list[_Factor], links: np.ndarray, odds: Odds, alone: Odds, wording: _Wording) -> str:
    def having(*kinds: str) -> list[int]:
        order = np.argsort(np.minimum(odds.p, alone.p), kind="stable")
        return [at for at in order if links[at] in kinds and not factors[at].is_control]

    def names(chosen: list[int], last: str = "and") -> str:
        *rest, final = (factors[at].word for at in chosen)
        return f"{', '.join(rest)} {last} {final}" if rest else final

    def claim(at: int, ratios: Odds, peers: str) -> str:
        factor, side = factors[at], wording.more if ratios.ratio[at] > 1 else wording.fewer
        size, *ends = (_percent(each[at]) for each in (ratios.ratio, ratios.low, ratios.high))
        span = " to ".join(f"{end}%" for end in (ends if side == wording.more else ends[::-1]))
        than = f" than {peers.format(factor.against or wording.units)}"
        return f"{factor.subject} had about {size}% {side} {wording.outcome}{than} (likely range {span})"

    clauses = [claim(at, odds, "otherwise similar {}" + wording.setting) for at in having(MORE, FEWER)]
    clauses += [f"{claim(at, alone, 'other {}')}, but that may be down to {wording.rival}" for at in having(ALONE)]
    if not clauses and (tested := having(DOUBTFUL, UNCLEAR)):
        clauses = [wording.nothing.replace("{}", names(sorted(tested), "or"))]
    clauses = clauses[:3] + [f"the table gives {len(clauses) - 3} more"] * (len(clauses) > 3)
    if doubtful := having(DOUBTFUL):
        clauses.append(f"the evidence for {names(doubtful)} is borderline, and may be chance")
    if rare := having(TOO_RARE):
        clauses.append(f"for {names(sorted(rare))}, there were too few such days or too few incidents to tell")
    first, *others = clauses
    return " ".join([f"In {wording.years}, {first}.", *(f"{_capitalised(each)}." for each in others)])


def _capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def _chart(table: pd.DataFrame, odds: Odds, wording: _Wording) -> TopLevelMixin:
    """How large each link is, and below that how much the forest leans on it."""
    import altair as alt

    ratios = pd.DataFrame({"Ratio": odds.ratio, "Low": odds.low, "High": odds.high}).round(3)
    shown = table[["Factor", "For", "Link", "Importance"]].join(ratios)
    links = [link for link in _COLOURS if (shown["Link"] == link).any()]
    colours = alt.Scale(domain=links, range=[_COLOURS[link] for link in links])
    base = alt.Chart(shown, height=alt.Step(26)).encode(
        alt.Y("Factor:N", sort=shown["Factor"].tolist(), title=None).axis(labelLimit=220),
        alt.Color("Link:N", scale=colours).legend(orient="bottom", title=None),
        tooltip=list(shown.columns),
    )
    sized = base.transform_filter(alt.datum.Link != TOO_RARE)
    title = f"{wording.ratio}, others equal, with its likely range (1 means no link)"
    x = alt.X("Low:Q", title=title).scale(type="log", nice=False, padding=12).axis(tickCount=6, format=".2~f")
    sizes = alt.layer(
        sized.mark_rule(strokeWidth=2).encode(x, x2="High:Q"),
        sized.mark_circle(size=80, opacity=1).encode(x="Ratio:Q"),
        alt.Chart(pd.DataFrame({"Ratio": [1]})).mark_rule(color=palette.NEUTRAL, strokeDash=[4, 3]).encode(x="Ratio:Q"),
    )
    importance = alt.X("Importance:Q", title="Importance: how much worse a random forest predicts without it")
    bars = base.mark_bar(cornerRadiusEnd=3).encode(importance.axis(tickCount=5))
    return alt.vconcat(sizes, bars, autosize=alt.AutoSizeParams(type="fit-x", contains="padding"))
