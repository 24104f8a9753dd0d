"""One result, as both the pages and the report draw it."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd
    from altair import TopLevelMixin

    from geo.maps.layers import MapView


@dataclass(frozen=True, eq=False)
class Finding:
    """All text is plain, never Markdown, so it may quote users' streets and names."""

    title: str
    sentence: str  # what the result shows; where `too_few`, why there is none
    _: KW_ONLY
    map: MapView | None = None
    chart: TopLevelMixin | None = None
    table: pd.DataFrame | None = None  # with the headings that readers see
    cautions: tuple[str, ...] = ()  # what limits the result
    too_few: bool = False  # a page then offers to pool the years, and still draws any map
    method: str = ""  # how it was worked out, with its settings: folded away on a page, listed in the report
