"""News beside police: each as a share of its own total, and where records are likelier to make the news."""

from dataclasses import dataclass

import numpy as np

from darkfigure.statuses import MATCHED, UNREPORTED
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.views.finding import Finding
from darkfigure.views.patterns.drawing import Smoothing, markers, shared_scale
from darkfigure.views.patterns.selection import FEWEST_POINTS, Selection, newsworthy_strata, select_pair, sites_of
from darkfigure.views.patterns.sources import Terrain, terrain_of
from geo.maps.layers import Layer, MapView, Panel, Scale
from geo.stats.contrast import SIMULATIONS, relative_risk
from geo.stats.density import kernel_density, share_of_total

_PAIR_TITLE = "News beside police records"
# A ratio is noisier than a density, so it needs more smoothing.
_RATIO_WIDENING = 1.5
_RATIO_TICKS = ((-2, "a quarter"), (-1, "half"), (0, "as expected"), (1, "twice"), (2, "4 times"))


def density_pair(
    study: BuiltStudy, filters: Filters, *, bandwidth: float | None = None, like_with_like: bool = True
) -> Finding:
    terrain = terrain_of(study)
    pair = select_pair(terrain, filters, like_with_like=like_with_like)
    shown = [each for each in (pair.news, pair.police) if len(each) >= FEWEST_POINTS]
    missing = [each.too_few() for each in (pair.news, pair.police) if len(each) < FEWEST_POINTS]
    # Too few for a density can still be shown one by one.
    panels = {
        each: Panel(each.title, [markers(each)]) for each in (pair.news, pair.police) if 0 < len(each) < FEWEST_POINTS
    }
    if not shown:
        return Finding(
            _PAIR_TITLE, " ".join(missing), map=MapView(list(panels.values())) if panels else None, too_few=True
        )
    smoothing = Smoothing.fitting(terrain, min(shown, key=len), bandwidth=bandwidth)
    grid = smoothing.grid
    shares = [
        share_of_total(grid, kernel_density(grid, blocks.x, blocks.y, blocks.counts, bandwidth=smoothing.bandwidth))
        for blocks in (each.blocks for each in shown)
    ]
    scale = shared_scale("Share of the source's own total, % per km²", shares)
    peaks = [smoothing.peak(each, share) for each, share in zip(shown, shares, strict=True)]
    if missing:
        sentence = f"{missing[0]} {shown[0].source.name} are densest {peaks[0]}."
    else:
        places = f"News incidents are densest {peaks[0]} and police records {peaks[1]}"
        if peaks[0] == peaks[1]:
            places = f"News incidents and police records are both densest {peaks[0]}"
        overlap = np.nansum(np.minimum(*shares)) / np.nansum(shares[0])
        sentence = f"{places}; the two patterns overlap by {overlap:.0%}."
    for each, share in zip(shown, shares, strict=True):
        panels[each] = Panel(each.title, [smoothing.surface(share, scale)])
    return Finding(
        _PAIR_TITLE,
        sentence,
        map=MapView([panels[each] for each in (pair.news, pair.police) if each in panels]),
        too_few=bool(missing),
        cautions=pair.cautions,
        method=f"{smoothing.method} Each map sums to 100%, and the overlap is the part that the two have in common. "
        "Neither map shows risk: the news shows what is newsworthy, and the records what police wrote down.",
    )


@dataclass(frozen=True)
class _Question:
    title: str
    whole: str  # the rows compared
    did: str  # what the marked ones among them did
    are: str  # the same, to follow "None of them"
    legend: str
    expectation: str


_COVERAGE = _Question(
    "Where records make the news",
    "police records of the years and offences that the news covers",
    "made the news",
    "are linked to a story",
    "News coverage, against what the records suggest",
    "Records that made the news are compared with those that did not. The expected number allows for each record's "
    "type and year, so a place does not stand out merely for having more of what papers always report.",
)
_UNREPORTED = _Question(
    "Where stories lack a record",
    "news incidents that could be checked",
    "had no record found",
    "are on the Unreported list",
    "Stories with no record found, against the expected number",
    "Incidents with no record found are compared with those that have one; doubtful and uncovered ones are left out.",
)


def coverage_ratio(study: BuiltStudy, filters: Filters, *, bandwidth: float | None = None) -> Finding:
    terrain = terrain_of(study)
    in_news = terrain.police.rows["in_news"].to_numpy(dtype=bool)
    records, stratum = newsworthy_strata(Selection.of(terrain.police, filters))
    return _ratio(terrain, _COVERAGE, records, in_news, stratum, bandwidth)


def unreported_ratio(study: BuiltStudy, filters: Filters, *, bandwidth: float | None = None) -> Finding:
    terrain = terrain_of(study)
    status = terrain.news.rows["status"]
    decided = Selection.of(terrain.news, filters).narrow(status.isin([MATCHED, UNREPORTED]).to_numpy())
    unreported = (status == UNREPORTED).to_numpy()
    return _ratio(terrain, _UNREPORTED, decided, unreported, np.zeros(len(status), dtype=int), bandwidth)


def _ratio(
    terrain: Terrain,
    question: _Question,
    everything: Selection,
    marks: np.ndarray,
    stratum: np.ndarray,
    bandwidth: float | None,
) -> Finding:
    marked, source = everything.narrow(marks), everything.source
    if len(marked) < FEWEST_POINTS:
        unplaced = " and can be mapped" * bool(marked.kept.sum() > len(marked))
        return Finding(question.title, marked.too_few(which=question.are + unplaced), too_few=True)
    if len(everything) - len(marked) < FEWEST_POINTS:
        sentence = f"Nearly all the {source.noun} under these filters {question.did}, so no place can stand out."
        return Finding(question.title, sentence, too_few=True)
    smoothing = Smoothing.fitting(terrain, marked, bandwidth=bandwidth, widen=_RATIO_WIDENING)
    contrast = relative_risk(smoothing.grid, sites_of(everything, stratum, marks), bandwidth=smoothing.bandwidth)
    ratio = np.log2(contrast.surface)
    places = [
        f"{side} common {smoothing.outlined_places(everything, area, sign * ratio)}"
        for side, area, sign in (("more", contrast.higher, 1), ("less", contrast.lower, -1))
        if not area.is_empty
    ]
    verdict = "no place differs from the rest by more than chance would explain"
    if places:
        verdict = f"that is clearly {', and '.join(places)}"
    # Chance differences stay pale on the wide scale.
    limit = 1 if places and np.nanmax(np.abs(ratio), initial=0) <= 1.2 else 2
    ticks = tuple(tick for tick in _RATIO_TICKS if abs(tick[0]) <= limit)
    layers: list[Layer] = [
        smoothing.surface(ratio, Scale(question.legend, -limit, limit, ramp="diverging", ticks=ticks)),
        *smoothing.contours(contrast, higher="Clearly more", lower="Clearly less"),
    ]
    return Finding(
        question.title,
        f"Of {len(everything):,} {question.whole}, {len(marked):,} {question.did}; {verdict}.",
        map=MapView([Panel(everything.title, layers)]),
        cautions=everything.placement_cautions(),
        method=f"{question.expectation} {smoothing.method} The map is blank where less than one is seen or expected "
        f"nearby. Outlines come from {SIMULATIONS} random relabellings: with no real difference, one map in twenty "
        "would have an outline anywhere. Colour with no outline may be chance.",
    )
