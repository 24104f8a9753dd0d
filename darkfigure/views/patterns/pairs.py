"""The news and the police records, cut to the same years, types and area, and a sentence on where they differ."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import shapely

from darkfigure.study.filters import Filters
from darkfigure.views.finding import listed, type_names
from darkfigure.views.patterns.drawing import Smoothing
from darkfigure.views.patterns.grounds import WHOLE
from darkfigure.views.patterns.selection import FEWEST_POINTS, Selection, burst_between
from darkfigure.views.patterns.sources import Terrain
from geo.maps.layers import Shape, Shapes
from geo.stats.contrast import Sites, relative_risk
from geo.stats.density import disc_sums, share_of_total

_AMPLE_POINTS = 30
_TEST_CELLS = 120
DIFFERENCE_METHOD = (
    "To see whether chance could explain a difference, the news incidents are shuffled at random with the police "
    "records that did not make the news. Those known only by their street take no part in that. A difference can "
    "come from the mix of types, since the news favours the gravest."
)


@dataclass(frozen=True)
class Pair:
    terrain: Terrain
    news: Selection
    police: Selection
    remarks: tuple[str, ...] = ()

    @classmethod
    def of(cls, terrain: Terrain, filters: Filters, *, streets: bool = False) -> Pair:
        news, police = (Selection.of(each, filters, streets=streets) for each in (terrain.news, terrain.police))
        return cls(terrain, news, police, _unknown_subtypes(news, police, filters))

    @property
    def cautions(self) -> tuple[str, ...]:
        return self.remarks + self.news.placement_cautions() + self.police.placement_cautions()

    def alike(self) -> Pair:
        terrain, news = self.shared_news()
        source = terrain.police
        in_news_years = np.append(news.by_year > 0, False)[source.year.clip(max=len(news.by_year))]
        shared = terrain.coverable(source) & (news.by_kind > 0)[source.kind] & in_news_years
        return Pair(terrain, news, self.police.on(source).narrow(shared))

    def shared_news(self) -> tuple[Terrain, Selection]:
        """The whole area is given up for a part of it only if that more than doubles the news to compare."""
        cuts = (self.terrain.cut_to(ground) for ground in self.terrain.ground_numbers)
        choices = [(cut, self.news.on(cut.news).narrow(cut.coverable(cut.news))) for cut in cuts]
        return max(choices, key=lambda choice: len(choice[1]) * (2 if choice[0].ground == WHOLE else 1))


def _unknown_subtypes(news: Selection, police: Selection, filters: Filters) -> tuple[str, ...]:
    """Where a file says only "assault", its shootings are lost to a filter that the news passes."""
    if not filters.subtypes:
        return ()
    source = police.source
    alike = Selection.of(source, replace(filters, subtypes=())).kept & (news.by_kind > 0)[source.kind]
    unknown = int((alike & source.rows["subtype"].isna().to_numpy()).sum())
    remark = f"Another {unknown:,} police records of these types do not give their subtype, and are left out."
    return (remark,) * (unknown > 0.1 * len(police))


def select_pair(terrain: Terrain, filters: Filters, *, like_with_like: bool, streets: bool = False) -> Pair:
    """Both sources, cut to the years, types and area that they share unless that leaves too little of the news."""
    whole = Pair.of(terrain, filters, streets=streets)
    news, police = whole.news, whole.police
    if not (len(news) and len(police)):
        return whole
    shared = whole.alike()
    fewest_news = max(FEWEST_POINTS, min(len(news) / 2, _AMPLE_POINTS))
    if like_with_like and len(shared.police) >= FEWEST_POINTS and len(shared.news) >= fewest_news:
        return Pair(shared.terrain, shared.news, shared.police, whole.remarks + _left_out(whole, shared))
    if len(shared.news) >= 0.9 * len(news) and len(shared.police) >= 0.9 * len(police):
        return whole
    remark = (
        f"These maps do not compare like with like. Of the {len(news):,} news incidents ({news.span}) and "
        f"{len(police):,} police records ({police.span}), {len(shared.news):,} and {len(shared.police):,} are of a "
        "year, type and area that both sources cover. A difference between the maps may only reflect that."
    )
    return replace(whole, remarks=(*whole.remarks, remark))


def _left_out(whole: Pair, kept: Pair) -> tuple[str, ...]:
    losses = [
        f"{len(before) - len(after):,} of the {before.source.noun}"
        for before, after in ((whole.news, kept.news), (whole.police, kept.police))
        if len(after) < len(before)
    ]
    kinds = np.flatnonzero(kept.police.by_kind)
    types = f" ({type_names(kinds)})" if len(kinds) <= 3 else ""
    remarks = [
        f"To compare like with like, the maps keep to the years, area and types{types} that both sources cover. "
        f"That leaves out {listed(losses)}."
    ] * bool(losses)
    return (*remarks, *kept.terrain.remarks(whole.police.kept))


@dataclass(frozen=True)
class Difference:
    sentence: str
    is_clear: bool
    rings: list[Shapes]  # around the places that the sentence names


def own_share(smoothing: Smoothing, selection: Selection) -> np.ndarray:
    return share_of_total(smoothing.grid, smoothing.density(selection))


def difference(smoothing: Smoothing, pair: Pair, *, maps: int = 1) -> Difference:
    """So many `maps` together have one chance in twenty of showing a clear difference that is not there."""
    radius = round(1.5 * smoothing.bandwidth, -2)
    reach = f"{radius / 1000:g} km" if radius >= 1000 else f"{radius:.0f} m"
    # The circles that are tried lie around the places that either source names.
    records, stories = pair.police.points(), pair.news.points()
    xs, ys = np.r_[records.x, stories.x], np.r_[records.y, stories.y]
    is_block = np.r_[records.ids, stories.ids] >= 0
    gaps = disc_sums(xs, ys, np.r_[-records.counts / len(pair.police), stories.counts / len(pair.news)], radius=radius)

    def place(sign: int, area: shapely.Geometry | None = None) -> tuple[str, Shape]:
        inside = np.ones(len(xs), dtype=bool) if area is None else shapely.intersects_xy(area, xs, ys)
        # A block is easier to find than a point along a street.
        inside = inside & is_block if (inside & is_block).any() else inside
        merit = (
            np.where(inside, sign * gaps, -np.inf) if inside.any() else -shapely.distance(area, shapely.points(xs, ys))
        )
        x, y = xs[best := merit.argmax()], ys[best]
        name = (pair.police if best < len(records.x) else pair.news).spot(x, y, within=1)
        news, police = (_percent(each.share_near(x, y, radius=radius)) for each in (pair.news, pair.police))
        where, held = f"within {reach} of {name}", f"{news} of the news incidents and {police} of the police records"
        ring = smoothing.terrain.projection.geometry_to_degrees(shapely.Point(x, y).buffer(radius))
        return f"the area {where}, which has {held}", Shape(ring, f"The area {where}", [f"It has {held}."])

    areas = _clear_areas(smoothing, pair, maps)
    clear = {sign: place(sign, area) for sign, area in (areas or {}).items() if not area.is_empty}
    if clear:
        leanings = (f"{'dwells more' if sign > 0 else 'dwells less'} on {words}" for sign, (words, _) in clear.items())
        sentence = f"Compared with the police records, the news {'. It '.join(leanings)}."
        rings = [Shapes("A clear difference", [ring for _, ring in clear.values()], fill=0)]
        return Difference(f"{sentence} That is more than chance would explain.", True, rings)
    words, ring = place(1 if gaps.max() >= -gaps.min() else -1)
    verdict = "There are too few to rule out chance." if areas is None else "Chance could explain a gap of that size."
    sentence = f"The news and the police records differ most in {words}. {verdict}"
    return Difference(sentence, False, [Shapes("The widest gap, which may be chance", [ring], fill=0, dashed=True)])


def _clear_areas(smoothing: Smoothing, pair: Pair, maps: int) -> dict[int, shapely.Geometry] | None:
    """A matched incident is in both sources, so its record is left out to keep the two groups apart."""
    others = pair.police.narrow(~pair.police.source.rows["in_news"].to_numpy(dtype=bool))
    news, police = pair.news.blocks, others.blocks
    if min(news.counts.sum(), police.counts.sum()) < FEWEST_POINTS:
        return None
    totals = np.r_[news.counts, police.counts]
    marked = np.r_[news.counts, 0 * police.counts]
    sites = Sites(
        np.r_[news.x, police.x], np.r_[news.y, police.y], 0 * totals, totals, marked, burst_between(pair.news, others)
    )
    grid = smoothing.terrain.grid(_TEST_CELLS)
    contrast = relative_risk(grid, sites, bandwidth=max(smoothing.bandwidth, 2 * grid.cell), maps=maps)
    return {1: contrast.higher, -1: contrast.lower}


def _percent(share: float) -> str:
    return "none" if not share else "under 1%" if share < 0.005 else f"{share:.0%}"
