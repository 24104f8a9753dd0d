"""Where records are more or less likely to make the news, and where stories are more or less likely to lack one."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from darkfigure.filters import Filters
from darkfigure.statuses import MATCHED, UNREPORTED
from darkfigure.views.finding import Finding
from darkfigure.views.patterns.drawing import Canvas
from darkfigure.views.patterns.selection import FEWEST_POINTS, Selection
from darkfigure.views.patterns.sources import Terrain, terrain_of
from darkfigure.views.patterns.strata import newsworthy_strata, sites_of
from geo.maps.layers import Layer, MapView, Panel, Scale
from geo.stats.contrast import SIMULATIONS, relative_risk

if TYPE_CHECKING:
    from darkfigure.study import Study

# A ratio is noisier than a density, so it needs more smoothing.
_WIDER = 1.5
_TICKS = ((-2, "a quarter"), (-1, "half"), (0, "as expected"), (1, "twice"), (2, "4 times"))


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
    "police records from the years and types with any news",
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


def coverage_ratio(study: Study, filters: Filters, *, bandwidth: float | None = None) -> Finding:
    terrain = terrain_of(study)
    in_news = terrain.police.rows["in_news"].to_numpy(dtype=bool)
    records, stratum = newsworthy_strata(Selection.of(terrain.police, filters))
    return _ratio(terrain, _COVERAGE, records, in_news, stratum, bandwidth)


def unreported_ratio(study: Study, filters: Filters, *, bandwidth: float | None = None) -> Finding:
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
    canvas = Canvas.fitting(terrain, marked, bandwidth=bandwidth, widen=_WIDER)
    contrast = relative_risk(canvas.grid, sites_of(everything, stratum, marks), bandwidth=canvas.bandwidth)
    ratio = np.log2(contrast.surface)
    places = [
        f"{side} common {canvas.outlined_places(everything, area, sign * ratio)}"
        for side, area, sign in (("more", contrast.higher, 1), ("less", contrast.lower, -1))
        if not area.is_empty
    ]
    verdict = "no place differs from the rest by more than chance would explain"
    if places:
        verdict = f"that is clearly {', and '.join(places)}"
    # Chance differences stay pale on the wide scale.
    limit = 1 if places and np.nanmax(np.abs(ratio), initial=0) <= 1.2 else 2
    ticks = tuple(tick for tick in _TICKS if abs(tick[0]) <= limit)
    layers: list[Layer] = [
        canvas.surface(ratio, Scale(question.legend, -limit, limit, ramp="diverging", ticks=ticks)),
        *canvas.contours(contrast, higher="Clearly more", lower="Clearly less"),
    ]
    return Finding(
        question.title,
        f"Of {len(everything):,} {question.whole}, {len(marked):,} {question.did}; {verdict}.",
        map=MapView([Panel(everything.title, layers)]),
        cautions=everything.placement_cautions(),
        method=f"{question.expectation} {canvas.method} The map is blank where less than one is seen or expected "
        f"nearby. Outlines come from {SIMULATIONS} random relabellings: with no real difference, one map in twenty "
        "would have an outline anywhere. Colour with no outline may be chance.",
    )
