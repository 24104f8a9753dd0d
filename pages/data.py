"""Make a study from files, add to one, or open another."""

from pathlib import Path

import streamlit as st

from darkfigure.errors import InputError
from darkfigure.study.built import BuiltStudy
from darkfigure.ui.data.editor import choose_study, edit_study, show_summary
from darkfigure.ui.data.mending import show_mending
from darkfigure.ui.session import current_study, open_study, showing_sample

NEW, CURRENT, OPEN = "New study", "This study", "Open a study"

st.title("Data")
study: BuiltStudy | None
try:
    study = current_study()
except InputError:
    study = None  # The sidebar has said why.

tasks = [NEW, CURRENT, OPEN] if study else [NEW, OPEN]
outcome = st.session_state.pop("data outcome", None) or st.query_params.pop("task", None)
if outcome or st.session_state.get("data task") not in tasks:
    st.session_state["data task"] = CURRENT if study and (outcome or not showing_sample()) else NEW
task = st.segmented_control("What to do", tasks, key="data task", required=True, label_visibility="collapsed")

folder: Path | None
if task == OPEN:
    folder = choose_study()
elif task == CURRENT and study:
    show_summary(study, just_built=outcome == "built")
    show_mending(study)
    if showing_sample():
        st.caption(f"This is the fictional sample. For files of your own, choose {NEW}.")
    folder = edit_study(study)
else:
    st.caption("Drop in your files as you downloaded them. They stay on this computer.")
    folder = edit_study(None)

if folder:
    if not study or folder != study.path:
        open_study(folder)
    st.session_state["data outcome"] = "opened" if task == OPEN else "built"
    st.rerun()
