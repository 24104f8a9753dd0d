"""The news beside the police records in each year, or in each run of years where the news is thin."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd

from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.views.finding import Finding, counted, listed, type_names, year_span
from darkfigure.views.patterns.density_findings import NO_RISK, SHARE_LABEL
from darkfigure.views.patterns.drawing import Smoothing, bounds_of, edge, one_by_one, shared_scale
from darkfigure.views.patterns.grounds import WHOLE
from darkfigure.views.patterns.pairs import DIFFERENCE_METHOD, Difference, Pair, difference, own_share
from darkfigure.views.patterns.selection import FEWEST_POINTS, Selection, subject
from darkfigure.views.patterns.sources import terrain_of
from geo.maps.layers import Layer, MapView, Panel

_TITLE = "News beside police records, year by year"
_MOST_PAIRS, _MOST_FRAMES = 12, 30
_CELLS = 200
_TOO_THIN = (
    f"No period has the {FEWEST_POINTS} news incidents and {FEWEST_POINTS} police records that a comparison needs."
)


def pairs_by_year(
    study: BuiltStudy,
    filters: Filters,
    *,
    slider: bool = False,
    years_a_map: int | None = None,
    bandwidth: float | None = None,
) -> Finding:
    """Each pair has its own years, types and area, which its two maps share. All share a bandwidth and a scale."""
    whole = Pair.of(terrain_of(study, filters), filters, streets=True)
    if missing := [each.too_few(needed=1) for each in (whole.news, whole.police) if not len(each)]:
        return Finding(_TITLE, " ".join(missing), too_few=True)
    pools = _pools(whole, years_a_map, most=_MOST_FRAMES if slider else _MOST_PAIRS)
    pairs = [pair for years in pools if len((pair := _of_years(whole, years)).news) and len(pair.police)]
    if not pairs:
        sentence = (
            f"The news ({whole.news.span}) and the police records ({whole.police.span}) share no year, type and "
            "area, so there is no pair to draw. Each source can still be mapped alone."
        )
        return Finding(_TITLE, sentence, too_few=True)
    news = whole.news.narrow(np.any([pair.news.kept for pair in pairs], axis=0))
    police = whole.police.narrow(np.any([pair.police.kept for pair in pairs], axis=0))
    sparsest = news if len(news) >= FEWEST_POINTS else police
    common = Smoothing.fitting(whole.terrain, sparsest, bandwidth=bandwidth, size=_CELLS, maps=len(pairs))
    smoothings = [replace(common, terrain=pair.terrain, grid=pair.terrain.grid(_CELLS)) for pair in pairs]
    shares = {
        each: own_share(smoothing, each)
        for pair, smoothing in zip(pairs, smoothings, strict=True)
        for each in (pair.news, pair.police)
        if len(each) >= FEWEST_POINTS
    }
    scale = shared_scale(SHARE_LABEL, list(shares.values())) if shares else None

    names, panels, differences = [pair.news.span for pair in pairs], list[Panel](), list[Difference]()
    for pair, smoothing, name in zip(pairs, smoothings, names, strict=True):
        if pair.news in shares and pair.police in shares:
            found = difference(smoothing, pair, maps=len(pairs))
        else:
            thin = min(pair.news, pair.police, key=len)
            found = Difference(f"With only {_counted(thin)}, the two cannot be compared.", False, [])
        differences.append(found)
        for each in pair.news, pair.police:
            drawn: list[Layer] = (
                [smoothing.surface(shares[each], scale)] if scale and each in shares else [*one_by_one(each)]
            )
            panels.append(Panel(f"{name} · {_counted(each)}", [*edge(pair.terrain), *drawn, *found.rings]))
    compared = any(pair.news in shares and pair.police in shares for pair in pairs)
    return Finding(
        _TITLE,
        _summary(names, differences) if compared else _TOO_THIN,
        too_few=not compared,
        map=MapView(
            _as_frames(panels, names) if slider else panels,
            bounds=bounds_of(whole.terrain),
            paired=True,
            subject=subject(news, police),
        ),
        notes=tuple((name, found.sentence) for name, found in zip(names, differences, strict=True)),
        table=_table(pairs, names, differences),
        cautions=_cautions(whole, Pair(whole.terrain, news, police), pairs),
        method=f"{common.method} Each map sums to 100%, so it shows where the incidents lie and not how many there "
        f"were. {DIFFERENCE_METHOD} With no real difference, one set of maps in twenty would show a clear one in any "
        f"of its periods. {NO_RISK}",
    )


def _of_years(whole: Pair, years: list[int]) -> Pair:
    return replace(whole, news=whole.news.narrow(np.isin(whole.news.source.year, years))).alike()


def _pools(whole: Pair, years_a_map: int | None, *, most: int) -> list[list[int]]:
    """Runs of the years that both sources cover. None mixes a year of three wards with a year of the whole city."""
    terrain, ground_of_year, counts = whole.terrain, {}, {}
    for year in np.flatnonzero(whole.news.by_year[1:]) + 1:
        cut, news = replace(whole, news=whole.news.narrow(terrain.news.year == year)).shared_news()
        if len(news):
            ground_of_year[int(year)], counts[int(year)] = cut.ground, len(news)
    runs = [list(years) for _, years in groupby(ground_of_year, ground_of_year.get)]
    if years_a_map:
        return [run[start : start + years_a_map] for run in runs for start in range(0, len(run), years_a_map)]
    fewest = FEWEST_POINTS
    while len(pools := [pool for run in runs for pool in _filled(run, counts, fewest)]) > max(most, len(runs)):
        fewest += fewest // 4
    return pools


def _filled(years: list[int], counts: dict[int, int], fewest: int) -> Iterator[list[int]]:
    """A pool closes when it has enough news, unless the years after it have too little for one of their own."""
    pool: list[int] = []
    for position, year in enumerate(years):
        pool.append(year)
        if min(sum(counts[each] for each in some) for some in (pool, years[position + 1 :])) >= fewest:
            yield pool
            pool = []
    yield pool


def _counted(selection: Selection) -> str:
    return counted(len(selection), selection.source.noun.removesuffix("s"))


def _as_frames(panels: list[Panel], names: list[str]) -> list[Panel]:
    return [
        Panel(
            title,
            [replace(layer, frame=name) for panel, name in zip(own, names, strict=True) for layer in panel.layers],
        )
        for title, own in (("News incidents", panels[::2]), ("Police records", panels[1::2]))
    ]


def _summary(names: list[str], differences: list[Difference]) -> str:
    if len(names) == 1:
        return f"The two sources can be compared only for {names[0]}."
    clear = [name for name, found in zip(names, differences, strict=True) if found.is_clear]
    if not clear:
        return (
            f"In none of these {len(names)} periods do the places in the news differ from those in the police records "
            "by more than chance would explain. With little news, only a large difference would show."
        )
    return (
        f"The places in the news clearly differ from those in the police records in {len(clear)} of these "
        f"{len(names)} periods: {listed(clear)}."
    )


def _table(pairs: list[Pair], names: list[str], differences: list[Difference]) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "Years": names,
            "News incidents": [len(pair.news) for pair in pairs],
            "Police records": [len(pair.police) for pair in pairs],
            "Types": [type_names(np.flatnonzero(pair.news.by_kind)).capitalize() for pair in pairs],
            "Clear difference": ["Yes" if found.is_clear else "No" for found in differences],
        }
    )
    if any(pair.terrain.ground != WHOLE for pair in pairs):
        table.insert(4, "Share of the area", [f"{pair.terrain.share_of_whole:.0%}" for pair in pairs])
    return table


def _cautions(whole: Pair, kept: Pair, pairs: list[Pair]) -> tuple[str, ...]:
    cautions = ["Each pair keeps to the years, types and area that both sources cover then."]
    if lost := len(whole.news) - len(kept.news):
        cautions[0] += f" That leaves out {lost:,} of the {len(whole.news):,} news incidents that can be mapped."
    partial = [pair.news.by_year.nonzero()[0] for pair in pairs if pair.terrain.ground != WHOLE]
    if partial:
        years = year_span(np.unique(np.concatenate(partial)))
        cautions.append(f"For {years} the police files cover only part of the area, and both maps keep to that part.")
    return (
        *cautions,
        *whole.remarks,
        *kept.news.street_cautions(),
        *whole.news.share_cautions(),
        *whole.police.share_cautions(),
    )
