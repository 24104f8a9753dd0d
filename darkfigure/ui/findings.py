"""Findings and maps on a page."""

from functools import lru_cache
from typing import TYPE_CHECKING, cast

import pandas as pd
import streamlit as st

from darkfigure.exports.formats import to_bytes
from darkfigure.ui.downloads import offer_file
from darkfigure.ui.messages import show_nothing
from darkfigure.ui.session import current_basemap, tiles_wanted
from darkfigure.ui.text import literal
from darkfigure.views.finding import Finding
from geo.maps.basemap import Basemap
from geo.maps.geojson import map_geojson
from geo.maps.html import map_height, map_page
from geo.maps.layers import MapView

if TYPE_CHECKING:
    from altair import Chart

# Cached findings keep their identity, so a rerun that changes no map does not pack it again.
_map_page = lru_cache(maxsize=16)(map_page)


def show_finding(finding: Finding, *, heading: bool = True) -> None:
    if heading:
        st.subheader(literal(finding.title), anchor=False)
    if finding.too_few:
        show_nothing(finding.sentence, key=finding.title)
    else:
        st.markdown(literal(finding.sentence))
    for caution in finding.cautions:
        st.caption(f":material/warning: {literal(caution)}")
    if finding.map:
        show_map(finding.map, key=finding.title, caption=" ".join((finding.sentence, *finding.cautions)))
    if finding.chart is not None:
        st.altair_chart(cast("Chart", finding.chart), width="stretch")
    if finding.table is not None and len(finding.table):
        show_table(finding.table)
        _offer_table(finding.table, title=finding.title)
    if finding.method:
        st.expander("How this was worked out", type="compact").caption(literal(finding.method))


def show_table(table: pd.DataFrame) -> None:
    columns = {str(name): st.column_config.NumberColumn(format="%,d") for name in table.select_dtypes("integer")}
    has_reasons = "Reason" in table
    if has_reasons:  # which wrap, in rows that are tall enough
        columns["Reason"] = st.column_config.TextColumn(width=340)
    st.dataframe(table, hide_index=True, placeholder="", column_config=columns, row_height=66 if has_reasons else None)


def show_map(view: MapView, *, key: str, caption: str = "", height: int | None = None, downloads: bool = True) -> None:
    """Draw a map. `key` tells it from the page's other maps, and is the title of its downloads."""
    basemap = current_basemap()
    # Maps of one shape share a view, so that a reader who has zoomed in stays there from page to page.
    page = _map_page(view, basemap, tiles=tiles_wanted(), memory=f"{view.columns}x{view.rows}")
    st.iframe(page, height=height or map_height(view), alt=f"Map: {key}")
    if downloads:
        _offer_downloads(view, basemap, title=key, caption=caption)


def _offer_downloads(view: MapView, basemap: Basemap, *, title: str, caption: str) -> None:
    def picture() -> bytes:
        from geo.maps.png import map_png  # matplotlib takes half a second to import

        return map_png(view, basemap, title=title, caption=caption)

    with st.container(horizontal=True, horizontal_alignment="right"):
        offer_file("Map as PNG", picture, title=title, suffix="png", look="tertiary")
        offer_file("Layers as GeoJSON", lambda: map_geojson(view), title=title, suffix="geojson", look="tertiary")


def _offer_table(table: pd.DataFrame, *, title: str) -> None:
    with st.container(horizontal=True, horizontal_alignment="right"):
        offer_file("Table as CSV", lambda: to_bytes(table, "csv"), title=title, suffix="csv", look="tertiary")
