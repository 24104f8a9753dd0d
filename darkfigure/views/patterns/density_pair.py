"""News beside police, each as a share of its own total."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from darkfigure.filters import Filters
from darkfigure.views.finding import Finding
from darkfigure.views.patterns.drawing import Canvas, markers, shared_scale
from darkfigure.views.patterns.selection import FEWEST_POINTS, select_pair
from darkfigure.views.patterns.sources import terrain_of
from geo.maps.layers import MapView, Panel
from geo.stats.density import kernel_density, share_of_total

if TYPE_CHECKING:
    from darkfigure.study import Study

TITLE = "News beside police records"


def density_pair(
    study: Study, filters: Filters, *, bandwidth: float | None = None, like_with_like: bool = True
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
        return Finding(TITLE, " ".join(missing), map=MapView(list(panels.values())) if panels else None, too_few=True)
    canvas = Canvas.fitting(terrain, min(shown, key=len), bandwidth=bandwidth)
    grid = canvas.grid
    shares = [
        share_of_total(grid, kernel_density(grid, blocks.x, blocks.y, blocks.counts, bandwidth=canvas.bandwidth))
        for blocks in (each.blocks for each in shown)
    ]
    scale = shared_scale("Share of the source's own total, % per km²", shares)
    peaks = [canvas.peak(each, share) for each, share in zip(shown, shares, strict=True)]
    if missing:
        sentence = f"{missing[0]} {shown[0].source.name} are densest {peaks[0]}."
    else:
        places = f"News incidents are densest {peaks[0]} and police records {peaks[1]}"
        if peaks[0] == peaks[1]:
            places = f"News incidents and police records are both densest {peaks[0]}"
        overlap = np.nansum(np.minimum(*shares)) / np.nansum(shares[0])
        sentence = f"{places}; the two patterns overlap by {overlap:.0%}."
    for each, share in zip(shown, shares, strict=True):
        panels[each] = Panel(each.title, [canvas.surface(share, scale)])
    return Finding(
        TITLE,
        sentence,
        map=MapView([panels[each] for each in (pair.news, pair.police) if each in panels]),
        too_few=bool(missing),
        cautions=pair.cautions,
        method=f"{canvas.method} Each map sums to 100%, and the overlap is the part that the two have in common. "
        "Neither map shows risk: the news shows what is newsworthy, and the records what police wrote down.",
    )
