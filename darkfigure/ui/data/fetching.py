"""Fetch a police table from a portal, or a county's streets from the Census."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from darkfigure.ui.data.draft import Draft
from darkfigure.ui.messages import show_input_error
from geo.errors import InputError

_Fetch = Callable[[Path, Callable[[int, int | None], None]], Path]


def show_fetching(draft: Draft) -> None:
    from darkfigure.fetch.census import fetch_streets
    from darkfigure.fetch.police_table import fetch_table

    with st.form(f"{draft.key} portal", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            link = st.text_input("A police table's Socrata or ArcGIS link", placeholder="https://")
            where = st.text_input("Only rows where (optional)", placeholder="year >= 2020", width=200)
            wanted = st.form_submit_button("Fetch records")
        if wanted:
            _fetch(draft, "police", lambda folder, show: fetch_table(link.strip(), folder, where=where, progress=show))
    with st.form(f"{draft.key} census", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            county = st.text_input(
                "A US county's five-digit FIPS code, for its streets from census.gov", placeholder="17031"
            )
            wanted = st.form_submit_button("Fetch streets")
        if wanted:
            _fetch(draft, "streets", lambda folder, show: fetch_streets(county.strip(), folder, progress=show))


def _fetch(draft: Draft, kind: str, fetch: _Fetch) -> None:
    bar = st.progress(0.0, "Fetching…")

    def show(done: int, total: int | None) -> None:
        bar.progress(
            min(1.0, done / total) if total else 0.0, f"Fetching… {done:,}" + (f" of {total:,}" if total else "")
        )

    try:
        draft.add(kind, fetch(draft.new_folder(), show))
    except InputError as error:
        bar.empty()
        show_input_error(error)
    else:
        st.rerun()
