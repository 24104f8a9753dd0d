"""Year by year: small multiples, a slider that plays, and the change between two periods."""

import numpy as np

from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.views.finding import Finding, counted, rounded, type_names, year_span
from darkfigure.views.patterns.drawing import Smoothing, draw_periods, framed, two_figures
from darkfigure.views.patterns.selection import (
    FEWEST_POINTS,
    Periods,
    Selection,
    covered_years,
    even_footing,
    halves,
    sites_of,
    split_years,
)
from darkfigure.views.patterns.sources import SourceName
from geo.maps.layers import Panel, Scale
from geo.stats.contrast import SIMULATIONS, rate_change

_MOST_PANELS, _MOST_FRAMES = 12, 30
_ONE_YEAR = "Under these filters the {} cover one calendar year at most, so there is nothing to compare."


def comparable_years(study: BuiltStudy, filters: Filters, source: SourceName) -> list[int]:
    return covered_years(even_footing(study, filters, source).selection, filters).tolist()


def by_year(
    study: BuiltStudy,
    filters: Filters,
    *,
    source: SourceName = "police",
    slider: bool = False,
    years_a_map: int | None = None,
    bandwidth: float | None = None,
) -> Finding:
    """Unless `years_a_map` is given, years are pooled until the maps are few enough and each has enough points."""
    footing = even_footing(study, filters, source, streets=True)
    terrain, selection = footing.terrain, footing.selection
    title = f"{selection.source.name} by year"
    years = covered_years(selection, filters)
    if len(selection) < 2 * FEWEST_POINTS:
        return Finding(title, selection.too_few(needed=2 * FEWEST_POINTS), too_few=True)
    if len(years) < 2:
        return Finding(title, _ONE_YEAR.format(selection.source.noun), too_few=True)
    most = min(_MOST_FRAMES if slider else _MOST_PANELS, len(selection) // FEWEST_POINTS)
    step = min(years_a_map or -(-len(years) // most), len(years) - 1)
    groups = [years[start : start + step] for start in range(0, len(years), step)]
    periods = split_years(selection, filters, [(int(group[0]), int(group[-1])) for group in groups])
    if len(periods.selection) < 2 * FEWEST_POINTS:
        return Finding(title, periods.selection.too_few(needed=2 * FEWEST_POINTS, which="have a year"), too_few=True)
    covered = periods.years[selection.by_kind.argmax()]
    titles = [
        name if time > len(group) - 0.1 else f"{name} ({counted(round(time * 12), 'month')})"
        for name, time, group in zip(periods.names, covered, groups, strict=True)
    ]
    drawn = draw_periods(terrain, periods, bandwidth=bandwidth, titles=titles, slider=slider)
    cautions = footing.cautions + _years_left_out(selection, years) + _cautions(periods, source)
    if len(periods.selection) < FEWEST_POINTS * len(groups):
        cautions += ("Most maps hold too few points to show a pattern. Pool more years in each map.",)
    return Finding(title, drawn.sentence, map=drawn.map, cautions=cautions, method=drawn.method)


def change_between_periods(
    study: BuiltStudy,
    filters: Filters,
    *,
    source: SourceName = "police",
    spans: tuple[tuple[int, int], tuple[int, int]] | None = None,
    bandwidth: float | None = None,
) -> Finding:
    """`spans` are the earlier and the later years; by default, the two halves of those covered."""
    footing = even_footing(study, filters, source)
    terrain, selection = footing.terrain, footing.selection
    noun = selection.source.noun
    title = f"Change in {noun}"
    if len(selection) < 2 * FEWEST_POINTS:
        return Finding(title, selection.too_few(needed=2 * FEWEST_POINTS), too_few=True)
    if spans and spans[0][1] >= spans[1][0]:
        return Finding(title, "The earlier period must end before the later one begins. Move one of them.")
    periods = split_years(selection, filters, list(spans or halves(selection, filters)))
    both = periods.selection
    if len(periods.names) < 2:
        return Finding(title, _ONE_YEAR.format(noun), too_few=True)
    if len(both) < 2 * FEWEST_POINTS:
        return Finding(title, both.too_few(needed=2 * FEWEST_POINTS, which="fall in the two periods"), too_few=True)
    smoothing = Smoothing.fitting(terrain, both, bandwidth=bandwidth, maps=2)
    before, after = periods.years.clip(1e-9).T
    sites = sites_of(both, both.source.kind, periods.period == 1)
    contrast = rate_change(smoothing.grid, sites, years_before=before, years_after=after, bandwidth=smoothing.bandwidth)
    places = [
        f"They clearly {verb} {smoothing.outlined_places(both, area, sign * contrast.surface)}."
        for verb, area, sign in (("rose", contrast.higher, 1), ("fell", contrast.lower, -1))
        if not area.is_empty
    ]
    verdict = " ".join(places) or "No one place changed by more than chance would explain."
    rows = np.flatnonzero(both.kept)
    names = [year_span(np.unique(both.source.year[periods.part(number).kept])) for number in (0, 1)]
    names = [span if name == "undated" else name for name, span in zip(names, periods.names, strict=True)]
    earlier, later = (rounded(rate) for rate in periods.totals(rows, periods.weights(rows)))
    most = two_figures(np.nanmax(np.abs(contrast.surface)))
    ticks = ((-most, f"{rounded(most)} fewer"), (0, "no change"), (most, f"{rounded(most)} more"))
    scale = Scale(f"Change in {noun} per km² a year", -most, most, ramp="diverging", ticks=ticks)
    contours = smoothing.contours(contrast, higher="Clear rise", lower="Clear fall")
    return Finding(
        title,
        f"{both.source.name} went from {earlier} a year in {names[0]} to {later} a year in {names[1]}. {verdict}",
        map=framed(terrain, [Panel(" to ".join(names), [smoothing.surface(contrast.surface, scale), *contours])], both),
        cautions=footing.cautions + _cautions(periods, source),
        method=f"The later period's yearly rate less the earlier one's, each over the days that the files cover. "
        f"{smoothing.method} Outlines come from {SIMULATIONS} random relabellings: with no real change, one map in "
        "twenty would have an outline anywhere. A change in how incidents are recorded looks like any other.",
    )


def _years_left_out(selection: Selection, years: np.ndarray) -> tuple[str, ...]:
    missed = np.setdiff1d(np.flatnonzero(selection.by_year >= FEWEST_POINTS), [0, *years])
    missed = np.intersect1d(missed, selection.source.calendar.years)
    kind = type_names([int(selection.by_kind.argmax())])
    kind += ", the commonest type" * bool(np.count_nonzero(selection.by_kind) > 1)
    return (f"This leaves out {year_span(missed)}, when the files do not cover {kind}.",) * bool(len(missed))


def _cautions(periods: Periods, source: SourceName) -> tuple[str, ...]:
    collected = ("A year can also look busy because more of its articles were collected.",) if source == "news" else ()
    return periods.cautions + periods.selection.placement_cautions() + collected
