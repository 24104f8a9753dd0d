"""News beside police: each as a share of its own total, and where records are likelier to make the news."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from darkfigure.statuses import MATCHED, UNREPORTED
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.views.finding import Finding
from darkfigure.views.patterns.drawing import Smoothing, framed, one_by_one, shared_scale
from darkfigure.views.patterns.pairs import DIFFERENCE_METHOD, difference, own_share, select_pair
from darkfigure.views.patterns.selection import FEWEST_POINTS, Selection, newsworthy_strata, sites_of
from darkfigure.views.patterns.sources import Terrain, terrain_of
from geo.maps.layers import Layer, MapView, Panel, Scale
from geo.stats.contrast import SIMULATIONS, relative_risk

_PAIR_TITLE = "News beside police records"
SHARE_LABEL = "Share of the source's own total, % per km²"
NO_RISK = "Neither map shows risk: the news shows what is newsworthy, and the records what police wrote down."
# A ratio is noisier than a density, so it needs more smoothing.
_RATIO_WIDENING = 1.5
_RATIO_TICKS = ((-2, "a quarter"), (-1, "half"), (0, "as expected"), (1, "twice"), (2, "4 times"))


def density_pair(
    study: BuiltStudy, filters: Filters, *, bandwidth: float | None = None, like_with_like: bool = True
) -> Finding:
    pair = select_pair(terrain_of(study, filters), filters, like_with_like=like_with_like, streets=True)
    terrain, both = pair.terrain, (pair.news, pair.police)
    shown = [each for each in both if len(each) >= FEWEST_POINTS]
    missing = [each.too_few() for each in both if len(each) < FEWEST_POINTS]
    layers: dict[Selection, list[Layer]] = {each: [*one_by_one(each)] for each in both if 0 < len(each) < FEWEST_POINTS}

    def view() -> MapView:
        return framed(terrain, [Panel(each.title, layers[each]) for each in both if each in layers], *both)

    if not shown:
        return Finding(_PAIR_TITLE, " ".join(missing), map=view() if layers else None, too_few=True)
    smoothing = Smoothing.fitting(terrain, min(shown, key=len), bandwidth=bandwidth)
    shares = [own_share(smoothing, each) for each in shown]
    scale = shared_scale(SHARE_LABEL, shares)
    peaks = [smoothing.peak(each, share) for each, share in zip(shown, shares, strict=True)]
    layers |= {each: [smoothing.surface(share, scale)] for each, share in zip(shown, shares, strict=True)}
    if missing:
        sentence, method = f"{missing[0]} {shown[0].source.name} are most concentrated {peaks[0]}.", ""
    else:
        places = f"News incidents are most concentrated {peaks[0]}, and police records {peaks[1]}."
        if peaks[0] == peaks[1]:
            places = f"News incidents and police records are both most concentrated {peaks[0]}."
        found = difference(smoothing, pair)
        layers = {each: [*own, *found.rings] for each, own in layers.items()}
        overlap = np.nansum(np.minimum(*shares)) / np.nansum(shares[0])
        sentence, method = f"{places} {found.sentence}", f"The two overlap by {overlap:.0%}. {DIFFERENCE_METHOD} "
    return Finding(
        _PAIR_TITLE,
        sentence,
        map=view(),
        too_few=bool(missing),
        cautions=pair.cautions,
        method=f"{smoothing.method} Each map sums to 100%. {method}{NO_RISK}",
    )


@dataclass(frozen=True)
class _Question:
    title: str
    whole: str  # the rows compared
    did: str  # what the marked ones among them did
    are: str  # the same, to follow "None of them"
    leaning: str  # a sentence with room for "more" or "less", and for a place
    legend: str
    expectation: str


_COVERAGE = _Question(
    "Where records make the news",
    "police records of the years and offences that the news covers",
    "made the news",
    "are linked to a story",
    "A record was clearly {} likely to make the news {}.",
    "News coverage, against what the records suggest",
    "Records that made the news are compared with those that did not. The expected number allows for each record's "
    "type and year, so a place does not stand out merely for having more of what papers always report.",
)
_UNREPORTED = _Question(
    "Where stories lack a record",
    "news incidents that could be checked",
    "had no record found",
    "are on the Unreported list",
    "An incident was clearly {} likely to have no record {}.",
    "Stories with no record found, against the expected number",
    "Incidents with no record found are compared with those that have one; doubtful and uncovered ones are left out.",
)


def coverage_ratio(study: BuiltStudy, filters: Filters, *, bandwidth: float | None = None) -> Finding:
    terrain = terrain_of(study, filters)
    in_news = terrain.police.rows["in_news"].to_numpy(dtype=bool)
    records, stratum = newsworthy_strata(Selection.of(terrain.police, filters))
    # Records of three wards and records of the whole city are not alike, even within a year.
    stratum = pd.factorize(stratum * (len(terrain.grounds.outlines) + 1) + terrain.ground_of(terrain.police))[0]
    return _ratio(terrain, _COVERAGE, records, in_news, stratum, bandwidth)


def unreported_ratio(study: BuiltStudy, filters: Filters, *, bandwidth: float | None = None) -> Finding:
    terrain = terrain_of(study, filters)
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
        question.leaning.format(side, smoothing.outlined_places(everything, area, sign * ratio))
        for side, area, sign in (("more", contrast.higher, 1), ("less", contrast.lower, -1))
        if not area.is_empty
    ]
    verdict = " ".join(places) or "No place differs from the rest by more than chance would explain."
    # Chance differences stay pale on the wide scale.
    limit = 1 if places and np.nanmax(np.abs(ratio), initial=0) <= 1.2 else 2
    ticks = tuple(tick for tick in _RATIO_TICKS if abs(tick[0]) <= limit)
    layers: list[Layer] = [
        smoothing.surface(ratio, Scale(question.legend, -limit, limit, ramp="diverging", ticks=ticks)),
        *smoothing.contours(contrast, higher="Clearly more", lower="Clearly less"),
    ]
    return Finding(
        question.title,
        f"Of {len(everything):,} {question.whole}, {len(marked):,} {question.did}. {verdict}",
        map=framed(terrain, [Panel(everything.title, layers)], everything),
        cautions=everything.placement_cautions(),
        method=f"{question.expectation} {smoothing.method} The map is blank where less than one is seen or expected "
        f"nearby. Outlines come from {SIMULATIONS} random relabellings: with no real difference, one map in twenty "
        "would have an outline anywhere. Colour with no outline may be chance.",
    )
