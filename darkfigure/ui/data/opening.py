"""Choose a study that is already built."""

from pathlib import Path

import streamlit as st

from darkfigure.sample import sample_study
from darkfigure.ui.data.draft import studies_folder, typed_path
from darkfigure.ui.text import literal


def choose_study() -> Path | None:
    chosen = None
    saved = sorted(studies_folder().glob("*/current"), key=lambda pointer: -pointer.stat().st_mtime)
    for folder in (pointer.parent for pointer in saved):
        if st.button(literal(folder.name), icon=":material/folder:", key=f"open {folder}"):
            chosen = folder
    if st.button("The sample town", icon=":material/folder_special:"):
        with st.spinner("Opening the sample…"):
            chosen = sample_study()
    with st.form("open by path", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input("A study's folder, such as one from a colleague", placeholder="Its full path")
        if st.form_submit_button("Open") and typed.strip():
            chosen = typed_path(typed)
    return chosen
