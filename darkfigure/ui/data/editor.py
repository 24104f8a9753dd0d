"""The steps from files to a built study, for a new study or an existing one."""

from collections import Counter
from pathlib import Path

import streamlit as st

from darkfigure.study import Study
from darkfigure.ui.data import widgets
from darkfigure.ui.data.building import show_build
from darkfigure.ui.data.draft import Draft
from darkfigure.ui.data.files import show_files
from darkfigure.ui.data.inferred import show_coverage, show_stand_ins
from darkfigure.ui.data.offences import show_offences
from darkfigure.ui.data.options import show_options
from darkfigure.ui.data.police_file import show_police_file


def edit_study(study: Study | None) -> Path | None:
    """The study's folder, if a build has just ended well."""
    drafts: dict[Path | None, Draft] = st.session_state.setdefault("drafts", {})
    path = study.path if study else None
    # An untouched draft follows the settings file, which another tab or the command line may have changed.
    if path not in drafts or (not drafts[path].is_changed and Draft(path).saved != drafts[path].saved):
        drafts[path] = Draft(path)
    draft = drafts[path]

    st.subheader("1. Add files", anchor=False)
    widgets.text(
        "City",
        draft.settings.city,
        lambda city: draft.set(city=city),
        key=f"{draft.key} city",
        placeholder="Such as Chicago, IL",
        help="It keeps other towns' stories out, and gives the time zone.",
        width=400,
    )
    show_files(draft)
    st.subheader("2. Check how they are read", anchor=False)
    blocked = _show_checks(draft, study)
    show_options(draft)
    st.subheader("3. Build", anchor=False)
    built = show_build(draft, blocked=blocked)
    if built:
        del drafts[path]
    return built


def _show_checks(draft: Draft, study: Study | None) -> bool:
    """Whether any police file cannot be read as things stand."""
    files = draft.of_kind("police")
    shown = [file for file in files if file.is_new or "layout" in file.edits]
    if held := {file.path.name: file for file in files if not file.is_new}:
        name = st.selectbox("Look again at", held, None, placeholder="A police file of this study", width=400)
        shown += [held[name]] if name and held[name] not in shown else []
    elif not files:
        st.caption("Each police file appears here with a preview. Columns, dates and coordinates are found for you.")
    previews = [(file, show_police_file(draft, file)) for file in files if file in shown]
    if not draft.of_kind("streets") and any(not one.has_points and not one.problem for _, one in previews):
        st.info(
            "A police file has no coordinates. Add a street file, or fetch one, so that its addresses can be mapped."
        )

    counts = Counter({one.offence: one.rows for one in study.summary.records.offences} if study else {})
    for file, preview in previews:
        counts = counts + Counter(preview.offences) if file.is_new else counts | Counter(preview.offences)
    show_offences(draft, counts)
    if study and held:
        show_stand_ins(draft, study.summary.records.stand_ins)
        show_coverage(draft, study)
    return any(preview.problem for _, preview in previews)
