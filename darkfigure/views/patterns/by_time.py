"""By time of day, by weekday or weekend, by season, and the hours of the week."""

from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.views.finding import Finding
from darkfigure.views.patterns.drawing import draw_periods
from darkfigure.views.patterns.selection import FEWEST_POINTS, Periods, Selection, even_footing, split_days
from darkfigure.views.patterns.sources import Source, SourceName, terrain_of, weekdays_of
from geo.stats.inference import uneven

Cycle = Literal["time of day", "weekday or weekend", "season"]

_WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
# Six hours each, with midnight inside one of them.
_BANDS = ["04:00–10:00", "10:00–16:00", "16:00–22:00", "22:00–04:00"]
_BAND_TITLES = ["Morning", "Midday", "Evening", "Night"]
_SEASONS = ["winter", "spring", "summer", "autumn"]
_SEASON_MONTHS = ["Dec–Feb", "Mar–May", "Jun–Aug", "Sep–Nov"]
_FEWEST_FOR_HOURS = 50


def by_time(
    study: BuiltStudy,
    filters: Filters,
    *,
    cycle: Cycle = "time of day",
    source: SourceName = "police",
    bandwidth: float | None = None,
) -> Finding:
    footing = even_footing(study, filters, source, streets=True)
    terrain, selection = footing.terrain, footing.selection
    title, days = f"{selection.source.name} by {cycle}", selection.source.calendar.days
    if cycle == "time of day":
        periods, preposition = _split_hours(selection, filters), "at"
        titles = [f"{name}, {band}" for name, band in zip(_BAND_TITLES, _BANDS, strict=True)]
    elif cycle == "season":
        names = _SEASONS if terrain.projection.latitude >= 0 else _SEASONS[2:] + _SEASONS[:2]
        periods = split_days(selection, filters, names, (days.astype("datetime64[M]").astype(int) + 1) % 12 // 3)
        titles = [f"{name.capitalize()}, {_SEASON_MONTHS[names.index(name)]}" for name in periods.names]
        preposition = "in"
    else:
        periods = split_days(selection, filters, ["weekdays", "weekends"], (weekdays_of(days) >= 5).astype(int))
        titles, preposition = ["Monday to Friday", "Saturday and Sunday"], "on"
    needed = FEWEST_POINTS * len(titles)
    if len(periods.names) < 2 and len(selection) >= needed and cycle != "time of day":
        sentence = f"Under these filters the {selection.source.noun} cover too short a time to compare by {cycle}."
        return Finding(title, sentence, too_few=True)
    if len(periods.names) < 2 or len(periods.selection) < needed:
        which = f"have a place and {'a time of day' if cycle == 'time of day' else 'an exact day'}"
        return Finding(title, periods.selection.too_few(needed=max(needed, 20), which=which), too_few=True)
    drawn = draw_periods(terrain, periods, bandwidth=bandwidth, titles=titles, preposition=preposition)
    cautions = footing.cautions + periods.cautions + _timing_cautions(selection, periods.selection)
    cautions += selection.placement_cautions()
    return Finding(title, drawn.sentence, map=drawn.map, cautions=cautions, method=drawn.method)


def hours_of_the_week(study: BuiltStudy, filters: Filters, *, source: SourceName = "police") -> Finding:
    import altair as alt

    selection = Selection.of(terrain_of(study).source(source), filters)
    name = selection.source.name
    title = f"{name} by hour and weekday"
    timed = selection.narrow(_has_true_time(selection.source))
    moments = selection.source.moment[timed.kept]
    if len(moments) < _FEWEST_FOR_HOURS:
        which = "have a time of day"
        return Finding(title, timed.too_few(needed=_FEWEST_FOR_HOURS, which=which, count=len(moments)), too_few=True)
    counts = np.bincount(weekdays_of(moments) * 24 + _minutes(moments) // 60, minlength=7 * 24)
    spells = counts + np.roll(counts, -1) + np.roll(counts, -2)
    day, hour = divmod(int(spells.argmax()), 24)
    sentence = (
        f"The busiest three hours of the week start at {hour:02}:00 on {_WEEKDAYS[day]}. They have "
        f"{spells.max() / spells.mean():.1f} times as many {selection.source.noun} as an average three hours."
    )
    if not uneven(counts.reshape(7, 8, 3).sum(axis=2).ravel() / timed.burst_in_a_day, np.ones(56)):
        sentence = f"No hours of the week have more {selection.source.noun} than chance would explain."
    cells = pd.DataFrame({"Day": np.repeat(_WEEKDAYS, 24), "Hour": np.tile(np.arange(24), 7), "Count": counts})
    chart = (
        alt.Chart(cells, height=400)
        .mark_rect(color=selection.source.colour, cornerRadius=2)
        .encode(
            alt.X("Hour:O", title="Hour of the day").axis(labelAngle=0).scale(paddingInner=0.06),
            alt.Y("Day:O", sort=_WEEKDAYS, title=None).scale(paddingInner=0.06),
            alt.Opacity("Count:Q").scale(range=[0.04, 1], zero=True).legend(title=None, orient="bottom"),
            tooltip=["Day", "Hour", "Count"],
        )
    )
    method = f"Counts of the {len(moments):,} {selection.source.noun} that have a clock time, placed or not."
    return Finding(title, sentence, chart=chart, cautions=_timing_cautions(selection, timed), method=method)


def _split_hours(selection: Selection, filters: Filters) -> Periods:
    source = selection.source
    whole = split_days(
        selection.narrow(_has_true_time(source)), filters, [""], np.zeros(len(source.calendar.days), int)
    )
    if not whole.names:
        return whole
    band = (_minutes(source.moment) // 60 - 4) % 24 // 6
    return replace(whole, names=_BANDS, period=band, years=np.tile(whole.years / 4, 4))


def _minutes(moments: np.ndarray) -> np.ndarray:
    return moments.astype(np.int64) % (24 * 60)


def _has_true_time(source: Source) -> np.ndarray:
    """Many files write an unknown time as 00:00, 00:01 or 12:00, which then towers over the hours beside it."""
    minutes = _minutes(source.moment)
    counts = np.bincount(minutes[source.has_time], minlength=24 * 60)
    genuine = np.ones(24 * 60, dtype=bool)
    for minute in 0, 1, 12 * 60:
        genuine[minute] = counts[minute] <= 2.5 * max(counts[minute - 60], counts[minute + 60]) + 10
    return source.has_time & genuine[minutes]


def _timing_cautions(whole: Selection, used: Selection) -> tuple[str, ...]:
    cautions = []
    share = used.kept.sum() / whole.kept.sum()
    if share < 0.85:
        cautions.append(f"Only {share:.0%} of the {whole.source.noun} have a usable time in a covered period.")
    return (*cautions, *used.report_time_cautions())
