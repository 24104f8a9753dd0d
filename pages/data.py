"""Make a study from files, add to one, or open another."""

import streamlit as st

from darkfigure.errors import InputError
from darkfigure.study.built import BuiltStudy
from darkfigure.ui.data.draft import has_changes
from darkfigure.ui.data.editor import choose_study, edit_study, show_summary
from darkfigure.ui.data.jobs import JOBS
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
if wanted := st.session_state.pop("data task wanted", None) or st.query_params.pop("task", None):
    st.session_state["data task"] = CURRENT if study and wanted != "new" else NEW
elif st.session_state.get("data task") not in tasks:
    # A reload comes back to the work that was under way.
    at_work = study and (has_changes(study.path) or not (showing_sample() or has_changes(None)))
    st.session_state["data task"] = CURRENT if at_work else NEW
task = st.segmented_control("What to do", tasks, key="data task", required=True, label_visibility="collapsed")
just_built = st.session_state.pop("just built", False)

if task == OPEN:
    if folder := choose_study():
        if not study or folder != study.path:
            open_study(folder)
        st.session_state["data task wanted"] = "current"
        st.rerun()
elif task == CURRENT and study:
    show_summary(study, just_built=just_built)
    if not JOBS.running(study.path):
        show_mending(study)
    if showing_sample():
        st.caption(f"This is the fictional sample. For files of your own, choose {NEW}.")
    edit_study(study)
else:
    st.caption(
        "Drop in your files as you downloaded them. They stay on this computer, "
        "and are kept here until you build the study or discard them."
    )
    edit_study(None)
