"""What surrounds every page: the logo and margins, and the filters and switches that all pages share."""

from pathlib import Path

import streamlit as st

from darkfigure.store.preferences import load_preferences, set_map_tiles
from darkfigure.study.filters import Filters
from darkfigure.ui.markdown import literal
from darkfigure.ui.session import cached, clear_filters, current_filters, current_study, pool_years
from darkfigure.views.overview import types_present, year_span
from extraction.incident_types import TYPE_LABELS

_ASSETS = Path(__file__).parent / "assets"
_SIDEBAR_PIXELS = 250


def dress_page() -> None:
    """Call this before the menu, whose own icon would otherwise become the tab's."""
    mark = _ASSETS / "mark.svg"
    st.set_page_config(page_icon=mark, layout="wide", initial_sidebar_state=_SIDEBAR_PIXELS)
    st.logo(_ASSETS / "logo.svg", icon_image=mark, size="large")
    st.html(_ASSETS / "page.css")


def show_sidebar() -> None:
    study = current_study()
    first, last = span = cached(year_span, study)
    span_changed = st.session_state.get("all years", span) != span
    was_pooled = current_filters().years is None
    st.session_state["all years"] = span
    if span_changed and was_pooled:  # or else the years that a rebuild added would be filtered out
        pool_years()
    if st.session_state.pop("filters stale", False):
        clear_filters()
        st.session_state["exact addresses"] = False
    with st.sidebar:
        st.markdown(f"**{literal(study.name)}**")
        years = span
        if first < last:
            years = st.slider("Years", first, last, years, key="years", bind="query-params")
        types = st.multiselect(
            "Incident types",
            cached(types_present, study),
            format_func=TYPE_LABELS.__getitem__,
            placeholder="All types",
            key="type",
            bind="query-params",
        )
        st.session_state["filters"] = Filters(None if years == span else years, tuple(sorted(types)))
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


def _remember_tiles() -> None:
    set_map_tiles(st.session_state["tiles"])
