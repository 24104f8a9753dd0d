"""What several pages show: findings, maps, downloads, the funnel, lists of incidents and the analysis controls."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Literal, cast
from urllib.parse import quote

import pandas as pd
import streamlit as st

from darkfigure.exports.disclosure import disclose_row
from darkfigure.exports.formats import MEDIA_TYPES, to_bytes
from darkfigure.ui.markdown import literal
from darkfigure.ui.messages import show_nothing
from darkfigure.ui.session import cached, current_basemap, current_filters, current_study, exact_addresses, tiles_wanted
from darkfigure.views.finding import Finding, counted
from darkfigure.views.funnel import Step, funnel_steps, left_out, step_rows
from darkfigure.views.patterns.sources import SourceName
from extraction.incident_types import TYPE_LABELS
from geo.maps.geojson import map_geojson
from geo.maps.html import map_height, map_page
from geo.maps.layers import Basemap, MapView

if TYPE_CHECKING:
    from altair import Chart


_MEDIA_TYPES = MEDIA_TYPES | {"png": "image/png", "html": "text/html"}
_FORMAT_NAMES = {"csv": "CSV", "xlsx": "XLSX", "geojson": "GeoJSON", "jsonl": "JSON Lines"}


def offer_file(
    label: str,
    make: Callable[[], bytes | str],
    *,
    title: str,
    suffix: str,
    look: Literal["primary", "secondary", "tertiary"] = "secondary",
    hint: str | None = None,
) -> None:
    """`make` runs outside the page's script, so it must not read the session or draw."""
    stem = "-".join(re.findall(r"\w+", title.lower()))[:80] or "darkfigure"
    st.download_button(
        label,
        make,
        f"{stem}.{suffix}",
        _MEDIA_TYPES[suffix],
        key=f"{label}: {title}",
        help=hint,
        on_click="ignore",
        type=look,
        icon=":material/download:",
    )


def offer_table(make: Callable[[], pd.DataFrame], *, title: str, formats: Sequence[str] = ("csv", "xlsx")) -> None:
    def file(suffix: str) -> bytes:
        return to_bytes(make(), suffix)

    with st.container(horizontal=True, width="content"):
        for suffix in formats:
            offer_file(_FORMAT_NAMES[suffix], partial(file, suffix), title=title, suffix=suffix)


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
        from geo.maps.png import map_png

        return map_png(view, basemap, title=title, caption=caption)

    with st.container(horizontal=True, horizontal_alignment="right"):
        offer_file("Map as PNG", picture, title=title, suffix="png", look="tertiary")
        offer_file("Layers as GeoJSON", lambda: map_geojson(view), title=title, suffix="geojson", look="tertiary")


def _offer_table(table: pd.DataFrame, *, title: str) -> None:
    with st.container(horizontal=True, horizontal_alignment="right"):
        offer_file("Table as CSV", lambda: to_bytes(table, "csv"), title=title, suffix="csv", look="tertiary")


_FIRST_COLUMNS = ("finding", "date", "type", "address", "reason", "headline", "published")


def show_funnel() -> None:
    steps = cached(funnel_steps, current_study(), current_filters())
    largest = max(1, *(step.count for step in steps))
    with st.container(gap="xxsmall"):
        for step in steps:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                opened = st.button(step.label, key=f"step: {step.label}", help=step.meaning, width=170)
                st.progress(step.count / largest)
                st.markdown(counted(step.count, step.unit.removesuffix("s")), width=115)
            if opened:
                st.dialog(step.label, width="large")(_show_rows)(step)
    if sentences := cached(left_out, current_study(), current_filters()):
        st.caption(" ".join(sentences))
        st.page_link("pages/review.py", label="Read them in Review", query_params={"review": "Set aside"})


def _show_rows(step: Step) -> None:
    rows = cached(step_rows, current_study(), current_filters(), step.label, exact_addresses())
    st.markdown(f"{counted(step.count, step.unit.removesuffix('s'))}. {step.meaning}")
    if len(rows):
        first = [name for name in _FIRST_COLUMNS if name in rows]
        order = [*first, *rows.columns.drop([*first, "status"], errors="ignore")]
        shown = rows[order].assign(type=rows["type"].map(TYPE_LABELS))
        shown = shown.loc[:, (shown.notna() & shown.ne("")).any()]
        headings = {name: name.replace("_", " ").capitalize() for name in order}
        st.dataframe(shown, hide_index=True, placeholder="", column_config=headings)
        offer_table(lambda: rows, title=step.label)


_CARDS_A_PAGE = 10


def show_incident_cards(table: pd.DataFrame, *, height: int) -> None:
    """`table` is that of `unreported_list`."""
    with st.container(height=height if len(table) > 3 else "content", border=False):
        cards = st.container()
    page = st.pagination(-(-len(table) // _CARDS_A_PAGE)) if len(table) > _CARDS_A_PAGE else 1
    for incident_id, row in table.iloc[(page - 1) * _CARDS_A_PAGE :].head(_CARDS_A_PAGE).iterrows():
        with cards.container(border=True, gap="xxsmall"):
            _show_card(row, current_study().incident(str(incident_id)))


def _show_card(row: pd.Series, incident: pd.Series) -> None:
    st.markdown(f"**{literal(row.get('Address', 'No address'))}** · {literal(row['Type'])} · {literal(row['Date'])}")
    st.markdown(literal(row["Reason"]))
    story = literal(" · ".join(filter(None, (row.get("Story"), row.get("Source")))))
    note = f"  \nNote: {literal(row['Note'])}" if row.get("Note") else ""
    st.caption(_linked(story, disclose_row(incident, exact=exact_addresses())["url"]) + note)
    with st.container(horizontal=True):
        wanted = {"incident": incident["id"]}
        st.page_link("pages/records.py", label="That day's records", icon=":material/table_rows:", query_params=wanted)
        st.page_link("pages/review.py", label="Review", icon=":material/fact_check:", query_params=wanted)


def _linked(label: str, url: str) -> str:
    is_web = url.lower().startswith(("http://", "https://"))
    return f"[{label}]({quote(url, safe=':/?&=%#+')})" if is_web else label


_SOURCES: dict[SourceName, str] = {"police": "Police records", "news": "News"}


def choose(label: str, options: Sequence[str], *, key: str) -> str:
    """One of a few options, kept in the address so that a link opens the same view."""
    chosen = st.segmented_control(
        label, options, default=options[0], required=True, key=key, bind="query-params", label_visibility="collapsed"
    )
    return chosen or options[0]


def choose_source() -> SourceName:
    return "news" if choose("Source", list(_SOURCES.values()), key="source") == _SOURCES["news"] else "police"


def optional_number(label: str, *, low: int, high: int, step: int = 1, hint: str) -> int | None:
    """None, until the user types a number, leaves the choice to the view."""
    return st.number_input(label, low, high, None, step, placeholder="Automatic", help=hint, key=label)


def choose_like_with_like() -> bool:
    return st.toggle(
        "Keep to the years and types that both sources cover",
        value=True,
        key="like with like",
        help="Otherwise a difference between the maps may only be a difference of years or of types.",
    )
