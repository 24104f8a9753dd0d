"""What surrounds every page: the logo and margins, and the filters and switches that all pages share."""

import datetime as dt
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import streamlit as st

from darkfigure.store.preferences import load_preferences, set_map_tiles
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import SUBTYPE_NAMES, Filters
from darkfigure.ui import link
from darkfigure.ui.markdown import literal
from darkfigure.ui.session import cached, clear_filters, current_study
from darkfigure.views.overview import subtypes_present, types_present, year_span
from extraction.incident_types import TYPE_LABELS

_ASSETS = Path(__file__).parent / "assets"
_SIDEBAR_PIXELS = 250
_EARLIEST, _LATEST = dt.date(1800, 1, 1), dt.date(2199, 12, 31)


def dress_page() -> None:
    """Call this before the menu, whose own icon would otherwise become the tab's."""
    mark = _ASSETS / "mark.svg"
    st.set_page_config(page_icon=mark, layout="wide", initial_sidebar_state=_SIDEBAR_PIXELS)
    st.logo(_ASSETS / "logo.svg", icon_image=mark, size="large")
    st.html(_ASSETS / "page.css")
    st.html(f"<script>{(_ASSETS / 'history.js').read_text('utf-8')}</script>", unsafe_allow_javascript=True)


def show_sidebar() -> None:
    study = current_study()
    if st.session_state.pop("filters stale", False):
        link.forget(link.SHARED)
        st.session_state["exact addresses"] = False
    filters = st.session_state["filters"] = _linked_filters(study)
    with st.sidebar:
        st.markdown(f"**{literal(study.name)}**")
        _show_filters(study, filters)
        # Not kept in the address bar: a shared link must never reveal houses.
        st.checkbox(
            "Show exact addresses",
            key="exact addresses",
            help="Lists and downloads give blocks. Tick this to see house numbers, which can identify a victim.",
        )
        st.toggle(
            "OpenStreetMap tiles",
            load_preferences().map_tiles,
            key="tiles",
            on_change=_remember_tiles,
            help="Your browser fetches them from openstreetmap.org, which then learns the area that you look at.",
        )


def _linked_filters(study: BuiltStudy) -> Filters:
    def day(texts: list[str]) -> dt.date | None:
        found = Filters.parse(days=texts[-1]).first_day
        return found and min(max(found, _EARLIEST), _LATEST)

    none: tuple[str, ...] = ()
    return Filters(
        link.linked_value("years", None, lambda texts: Filters.parse("-".join(texts)).years),
        tuple(sorted(link.linked_value("type", none, lambda texts: Filters.parse(types=texts).types))),
        link.linked_value("subtype", none, lambda texts: Filters.parse(subtypes=texts).subtypes),
        link.linked_value("area", none, lambda texts: Filters.parse(areas=texts).checked(study).areas),
        link.linked_value("outlet", none, lambda texts: Filters.parse(sources=texts).checked(study).sources),
        link.linked_value("from", None, day),
        link.linked_value("to", None, day),
    )


def _show_filters(study: BuiltStudy, filters: Filters) -> None:
    span = cached(year_span, study)
    years = filters.years or span
    # A link may ask for a stray year, which the slider otherwise leaves out.
    first, last = min(span[0] or years[0], years[0]), max(span[1], years[1])
    if first < last:
        st.slider("Years", first, last, **link.linked_widget("years", years, default=span, show=link.show_years))
    _choose_some("Incident types", "type", cached(types_present, study), filters.types, TYPE_LABELS.__getitem__)
    in_use = replace(filters, years=None, types=()) != Filters()
    with st.expander("More filters", expanded=st.session_state.setdefault("more filters at first", in_use)):
        hint = "Rows that do not say which they are, as in many police files, are left out."
        subtypes = cached(subtypes_present, study)
        _choose_some("Subtypes", "subtype", subtypes, filters.subtypes, SUBTYPE_NAMES.__getitem__, hint=hint)
        _choose_some("Areas", "area", study.area_names(), filters.areas, hint="Rows with no block have no area.")
        hint = "This narrows the news, and leaves the police records whole."
        _choose_some("News sources", "outlet", cached(BuiltStudy.source_names, study), filters.sources, hint=hint)
        for label, name, day in ("First day", "from", filters.first_day), ("Last day", "to", filters.last_day):
            widget = link.linked_widget(name, day, default=None)
            st.date_input(label, None, _EARLIEST, _LATEST, format="YYYY-MM-DD", **widget)
        if filters.first_day and filters.last_day and filters.first_day > filters.last_day:
            st.warning("The first day is after the last, so nothing passes.")
    if filters != Filters():
        st.button("Show everything", on_click=clear_filters, type="tertiary", icon=":material/filter_alt_off:")


def _choose_some(
    label: str,
    name: str,
    options: Sequence[str],
    chosen: Sequence[str],
    show: Callable[[str], str] = str,
    *,
    hint: str | None = None,
) -> None:
    if options or chosen:
        widget = link.linked_widget(name, list(chosen), default=[], show=list)
        options = list(dict.fromkeys([*options, *chosen]))
        st.multiselect(label, options, format_func=show, placeholder="All", help=hint, **widget)


def _remember_tiles() -> None:
    set_map_tiles(st.session_state["tiles"])
