"""Whether busy days go with the weather."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from darkfigure.filters import Filters
from darkfigure.views.finding import Finding
from darkfigure.views.patterns.calendars import weekdays_of
from darkfigure.views.patterns.factor_results import FEWEST_INCIDENTS, MOST_MEASURES, factor_finding
from darkfigure.views.patterns.periods import days_wanted
from darkfigure.views.patterns.selection import Selection
from darkfigure.views.patterns.sources import SourceName, terrain_of
from darkfigure.views.patterns.wording import listed, rounded
from geo.stats.factors import MINIMUM_GROUPS, fit_factors
from geo.stats.odds import Trials

if TYPE_CHECKING:
    from darkfigure.study import Study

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


def weather_factors(study: Study, filters: Filters, *, source: SourceName = "police") -> Finding:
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
    if counts.sum() < FEWEST_INCIDENTS:
        which = "fall on a day in the weather file"
        return Finding(
            title, selection.too_few(needed=FEWEST_INCIDENTS, which=which, count=int(counts.sum())), too_few=True
        )
    # Setting each day against its own year keeps a long trend, or a change in recording, out of the result.
    busy = (counts > counts.groupby(calendar.years[wanted]).transform("median")).to_numpy(dtype=float)
    values = daily.loc[wanted, measures]
    spread = values.std().replace(0, 1)
    columns = np.column_stack([(values - values.mean()) / spread, weekdays_of(calendar.days[wanted]) >= 5])
    spell = np.arange(len(busy)) // _DAYS_A_SPELL
    return factor_finding(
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
    return kept[:MOST_MEASURES], [name for name in usable.columns if name not in kept]
