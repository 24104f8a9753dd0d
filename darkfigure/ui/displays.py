"""What several pages show: findings, maps, downloads, the funnel, lists of incidents and the analysis controls."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, Literal, cast
from urllib.parse import quote

import pandas as pd
import streamlit as st

from darkfigure.errors import InputError
from darkfigure.exports.disclosure import disclose_row
from darkfigure.exports.formats import MEDIA_TYPES, to_bytes
from darkfigure.study.filters import Filters
from darkfigure.ui import link
from darkfigure.ui.markdown import literal
from darkfigure.ui.messages import show_nothing
from darkfigure.ui.page_links import link_to, link_to_days_records, link_to_review
from darkfigure.ui.session import cached, current_basemap, current_filters, current_study, exact_addresses, tiles_wanted
from darkfigure.views.finding import Finding, counted
from darkfigure.views.funnel import Step, funnel_steps, left_out, step_rows
from darkfigure.views.overview import describe_map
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


def show_table(table: pd.DataFrame, **choosing: Any) -> None:
    """`choosing` holds Streamlit's options for a table whose rows can be ticked."""
    columns = {str(name): st.column_config.NumberColumn(format="%,d") for name in table.select_dtypes("integer")}
    has_reasons = "Reason" in table
    if has_reasons:  # which wrap, in rows that are tall enough
        columns["Reason"] = st.column_config.TextColumn(width=340)
    row_height = 66 if has_reasons else None
    st.dataframe(table, hide_index=True, placeholder="", column_config=columns, row_height=row_height, **choosing)


def show_finding(
    finding: Finding, *, heading: bool = True, opener: str = "", show_table: Callable[[pd.DataFrame], None] = show_table
) -> None:
    if heading:
        st.subheader(literal(finding.title), anchor=False)
    if finding.too_few:
        show_nothing(finding.sentence, key=finding.title)
    else:
        st.markdown(literal(finding.sentence))
    for caution in finding.cautions:
        st.caption(f":material/warning: {literal(caution)}")
    if finding.map:
        show_map(finding.map, key=finding.title, caption=" ".join((finding.sentence, *finding.cautions)), opener=opener)
    if finding.notes:
        st.markdown("\n\n".join(f"**{literal(name)}.** {literal(note)}" for name, note in finding.notes))
    if finding.chart is not None:
        st.altair_chart(cast("Chart", finding.chart), width="stretch")
    if finding.table is not None and len(finding.table):
        show_table(finding.table)
        _offer_table(finding.table, title=finding.title)
    if finding.method:
        st.expander("How this was worked out", type="compact").caption(literal(finding.method))


def show_map(
    view: MapView, *, key: str, caption: str = "", height: int | None = None, downloads: bool = True, opener: str = ""
) -> None:
    """Draw a map. `key` tells it from the page's other maps, and is the title of its downloads."""
    basemap = current_basemap()
    # Maps of one shape share a view, so that a reader who has zoomed in stays there from page to page.
    page = _map_page(view, basemap, tiles=tiles_wanted(), memory=f"{view.columns}x{view.rows}", opener=opener)
    st.iframe(page, height=height or map_height(view), alt=f"Map: {key}")
    if downloads:
        _offer_downloads(view, basemap, title=key, caption=caption)


def _offer_downloads(view: MapView, basemap: Basemap, *, title: str, caption: str) -> None:
    subtitle = describe_map(current_study(), current_filters(), view)
    name = f"{title} {subtitle}"

    def picture() -> bytes:
        from geo.maps.png import map_png

        return map_png(view, basemap, title=title, subtitle=subtitle, caption=caption)

    with st.container(horizontal=True, horizontal_alignment="right"):
        offer_file("Map as PNG", picture, title=name, suffix="png", look="tertiary")
        offer_file("Layers as GeoJSON", lambda: map_geojson(view), title=name, suffix="geojson", look="tertiary")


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
        link_to("review", "Read them in Review", view="Set aside")


def _show_rows(step: Step) -> None:
    rows = cached(step_rows, current_study(), current_filters(), step.label, exact_addresses())
    st.markdown(f"{counted(step.count, step.unit.removesuffix('s'))}. {step.meaning}")
    if len(rows):
        show_rows(rows)
        offer_table(lambda: rows, title=step.label)


def show_rows(rows: pd.DataFrame) -> None:
    """An export's rows, with the telling columns first and no empty ones."""
    first = [name for name in _FIRST_COLUMNS if name in rows]
    order = [*first, *rows.columns.drop([*first, "status"], errors="ignore")]
    shown = rows[order].assign(type=rows["type"].astype("str").map(TYPE_LABELS))
    shown = shown.loc[:, (shown.notna() & shown.ne("")).any()]
    headings = {name: name.replace("_", " ").capitalize() for name in order}
    st.dataframe(shown, hide_index=True, placeholder="", column_config=headings)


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
    st.markdown(f":small[*Nearest record:* {literal(row['Nearest record'])}]")
    story = literal(" · ".join(filter(None, (row.get("Story"), row.get("Source")))))
    note = f"  \nNote: {literal(row['Note'])}" if row.get("Note") else ""
    st.caption(_linked(story, disclose_row(incident, exact=exact_addresses())["url"]) + note)
    with st.container(horizontal=True):
        link_to_days_records(incident["id"])
        link_to_review(incident=incident["id"])


def _linked(label: str, url: str) -> str:
    is_web = url.lower().startswith(("http://", "https://"))
    return f"[{label}]({quote(url, safe=':/?&=%#+')})" if is_web else label


_SOURCES: dict[SourceName, str] = {"police": "Police records", "news": "News"}


def choose(label: str, options: Sequence[str], *, key: str) -> str:
    """One of a few options, kept in the address so that a link opens the same view."""
    widget = link.linked_widget(key, _linked_option(key, options), default="")
    return st.segmented_control(label, options, required=True, label_visibility="collapsed", **widget) or options[0]


def choose_with_captions(label: str, captions: dict[str, str], *, key: str) -> str:
    options = list(captions)
    widget = link.linked_widget(key, _linked_option(key, options), default=options[0])
    return st.radio(label, options, captions=list(captions.values()), **widget)


def _linked_option(key: str, options: Sequence[str]) -> str:
    """The link may hold an option of another view, which is kept for when the visitor returns to it."""
    asked = {text.casefold() for text in link.read(key)}
    return next((option for option in options if option.casefold() in asked), options[0])


def choose_source() -> SourceName:
    return "news" if choose("Source", list(_SOURCES.values()), key="source") == _SOURCES["news"] else "police"


def choose_source_or_both() -> SourceName | None:
    names = {label: name for name, label in _SOURCES.items()}
    return names.get(choose("Source", ["Both", *names], key="source"))


def optional_number(label: str, *, key: str, low: int, high: int, step: int = 1, hint: str) -> int | None:
    """None, until the user types a number, leaves the choice to the view."""

    def parse(texts: list[str]) -> int | None:
        if not re.fullmatch("[0-9]{1,9}", texts[-1]) or not low <= int(texts[-1]) <= high:
            raise InputError(f"Give a whole number from {low:,} to {high:,}.")
        return int(texts[-1])

    value = link.linked_value(key, None, parse)
    widget = link.linked_widget(key, value, default=None)
    return st.number_input(label, low, high, None, step, placeholder="Automatic", help=hint, **widget)


def switch(label: str, *, key: str, default: bool, hint: str) -> bool:
    asked = "".join(link.read(key)[-1:]).lower()
    value = {"yes": True, "true": True, "no": False, "false": False}.get(asked, default)
    widget = link.linked_widget(key, value, default=default, show=lambda value: ["yes" if value else "no"])
    return st.toggle(label, help=hint, **widget)


def choose_like_with_like() -> bool:
    return switch(
        "Keep to the years, types and area that both sources cover",
        key="like_with_like",
        default=True,
        hint="Otherwise a difference between the maps may only be a difference in what the files hold.",
    )


def choose_years(label: str, years: Sequence[int], default: tuple[int, int], *, key: str) -> tuple[int, int]:
    asked = link.linked_value(key, default, lambda texts: Filters.parse("-".join(texts)).years or default)
    within = max(asked[0], years[0]), min(asked[1], years[-1])
    widget = link.linked_widget(
        key, within if within[0] <= within[1] else default, default=(0, 0), show=link.show_years
    )
    first, last = st.slider(label, years[0], years[-1], **widget)
    return int(first), int(last)
