"""Bringing files in, by dropping them or by their paths, and taking them out."""

import streamlit as st

from darkfigure.ui.data.draft import Draft, Kind
from darkfigure.ui.data.fetching import offer_link
from darkfigure.ui.data.widgets import existing_path
from darkfigure.ui.markdown import literal
from darkfigure.ui.messages import showing_errors

KINDS: dict[Kind, tuple[str, str]] = {
    "police": ("Police records", "CSV, Excel, a PDF log, Parquet, JSON, GeoJSON or a zipped shapefile."),
    "news": ("News", "Exports from Nexis, Factiva or ProQuest, emails (.eml, .mbox), feeds, pages, tables or a ZIP."),
    "streets": (
        "Streets",
        "Centrelines, address points or an OpenStreetMap extract (.osm, .osm.pbf). "
        "Needed if the police file has no coordinates.",
    ),
    "boundary": ("Boundary", "The outline of the police force's area."),
    "areas": ("Neighbourhoods", "Named areas to compare."),
    "places": ("Places", "Bars, halls and the like, by address or coordinates."),
    "weather": ("Weather", "A table of daily weather."),
    "models": ("Models", "A folder made by training."),
}


def show_files(draft: Draft) -> None:
    kinds = list(KINDS)
    main, optional = kinds[:3], kinds[3:7]
    for column, kind in zip(st.columns(3, gap="large"), main, strict=True):
        with column:
            _show_kind(draft, kind)
    held = sum(len(draft.of_kind(kind)) for kind in optional)
    with st.expander(
        "Boundary, neighbourhoods, places and weather " + (f"({held} added)" if held else "(optional)"),
        key=f"{draft.key} optional",
    ):
        for column, kind in zip(st.columns(2, gap="large") + st.columns(2, gap="large"), optional, strict=True):
            with column:
                _show_kind(draft, kind)
    with st.expander("Fetch from a link", expanded="last link" in st.session_state and not draft.of_kind("police")):
        offer_link(draft)
    with st.expander("Add a large file or a folder by its path"):
        _show_path_form(draft)


def show_held(draft: Draft, kind: str) -> None:
    for file in draft.of_kind(kind):
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute", gap=None):
            st.markdown(f":material/description: {literal(file.path.name)}", width="stretch")
            st.button(
                "Remove",
                key=f"{draft.key} remove {file.key}",
                on_click=showing_errors()(draft.remove),
                args=(file,),
                type="tertiary",
                icon=":material/close:",
            )


def _show_kind(draft: Draft, kind: Kind) -> None:
    label, hint = KINDS[kind]
    # A new key empties the uploader once its files are in the draft, which frees their memory.
    round_key = f"{draft.key} uploads {kind}"
    key = f"{round_key} {st.session_state.get(round_key, 0)}"

    @showing_errors()
    def take_uploads() -> None:
        st.session_state[round_key] = st.session_state.get(round_key, 0) + 1
        for upload in st.session_state[key]:
            draft.add_upload(kind, upload.name, upload.getbuffer())

    with st.container(key=f"drop-{kind}", gap="xsmall"):
        # It takes any extension: the readers know a file by its contents, and say so if they do not.
        st.file_uploader(f"**{label}**", accept_multiple_files=True, key=key, on_change=take_uploads)
        show_held(draft, kind)
        if not draft.of_kind(kind):
            st.caption(hint)


def _show_path_form(draft: Draft) -> None:
    with st.form(f"{draft.key} path", clear_on_submit=True, border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            typed = st.text_input("A file or folder on this computer", placeholder="Its full path")
            kind = st.selectbox("It holds", list(KINDS), format_func=lambda kind: KINDS[kind][0], width=200)
            submitted = st.form_submit_button("Add")
        if submitted and typed.strip():
            with showing_errors():
                draft.add(kind, existing_path(typed))
                st.rerun()
