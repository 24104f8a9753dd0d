"""The steps from files to a built study: choosing or starting one, checking its files, and what came of it."""

import os
from collections import Counter
from pathlib import Path

import streamlit as st

from darkfigure.reviews.losses import review_warnings
from darkfigure.store.known_paths import known_paths
from darkfigure.study.built import BuiltStudy
from darkfigure.study.sample import data_folder, sample_study
from darkfigure.ui.data.building import editable_draft, show_build
from darkfigure.ui.data.draft import Draft, has_changes, studies_folder
from darkfigure.ui.data.fetching import offer_city
from darkfigure.ui.data.inferred import show_coverage, show_stand_ins
from darkfigure.ui.data.jobs import JOBS
from darkfigure.ui.data.more_settings import show_options
from darkfigure.ui.data.news_file import show_news_files
from darkfigure.ui.data.police_file import show_offences, show_police_file
from darkfigure.ui.data.uploads import show_files
from darkfigure.ui.data.widgets import bound_text, typed_path
from darkfigure.ui.markdown import literal


def _saved_studies() -> list[Path]:
    """The latest first. One that has been moved, or whose disk is away, is left out."""
    folders = {path.resolve() for path in (*studies_folder().glob("*"), *known_paths())}
    folders -= {(data_folder() / "sample").resolve()}
    built = [folder for folder in folders if os.path.isfile(folder / "current")]  # noqa: PTH113 (Path may raise)
    return sorted(built, key=lambda folder: -(folder / "current").stat().st_mtime)


def choose_study() -> Path | None:
    chosen = None
    for folder in _saved_studies():
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button(literal(folder.name), icon=":material/folder:", key=f"open {folder}"):
                chosen = folder
            st.caption(literal(folder) + " · It has unbuilt changes." * has_changes(folder))
    if st.button("The sample town", icon=":material/folder_special:"):
        with st.spinner("Opening the sample…"):
            chosen = sample_study()
    with st.form("open by path", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input("A study's folder, such as one from a colleague", placeholder="Its full path")
        if st.form_submit_button("Open") and typed.strip():
            chosen = typed_path(typed)
    return chosen


_NOTES_SHOWN = 6
# The build button is at the foot of the page, and the outcome at its head.
_TO_THE_TOP = "<script>document.querySelector('[data-testid=stMain]').scrollTo(0, 0)</script>"


def show_summary(study: BuiltStudy, *, just_built: bool) -> None:
    summary = study.summary
    with st.container(border=True):
        if has_changes(study.path) and not JOBS.running(study.path):
            st.info("This study has changes that are not built yet. [See them](#build).", icon=":material/edit:")
        if just_built:
            st.html(_TO_THE_TOP, unsafe_allow_javascript=True)
        st.markdown("\n".join(f"- {literal(line)}" for line in summary.lines()))
        if study.reviewed.attached:
            st.caption("These are the build's own counts. The other pages include your verdicts.")
        with st.container(horizontal=True):
            if st.button("See the maps", type="primary", icon=":material/map:"):
                st.switch_page("pages/density.py")
            if st.button("See what has no record", icon=":material/search_off:"):
                st.switch_page("pages/unreported.py")
        notes = [*review_warnings(study), *summary.warnings()]
        for note in notes[:_NOTES_SHOWN]:
            st.markdown(f":material/warning: {literal(note)}")
        if rest := notes[_NOTES_SHOWN:]:
            with st.expander(f"More notes and problems: {len(rest):,}"):
                st.container(height=300 if len(rest) > _NOTES_SHOWN else "content", border=False).text(
                    "\n\n".join(rest)
                )
        st.caption(f"Saved in {literal(study.path)}, which holds a copy of every file that you gave it.")


def edit_study(study: BuiltStudy | None) -> None:
    if not (draft := editable_draft(study.path if study else None)):
        return
    st.subheader("1. Add files", anchor="add-files")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound_text(
            "City",
            draft.settings.city,
            lambda city: draft.set(city=city),
            key=f"{draft.key} city",
            placeholder="Such as Chicago, IL",
            help="It keeps other towns' stories out, and gives the time zone.",
            width=300,
        )
        offer_city(draft)
    show_files(draft)
    st.subheader("2. Check how they are read", anchor=False)
    blocked = _show_checks(draft, study)
    show_options(draft)
    st.subheader("3. Build", anchor="build")
    show_build(draft, blocked=blocked)


def _show_checks(draft: Draft, study: BuiltStudy | None) -> bool:
    """Whether anything here stands in the way of a build."""
    files = draft.of_kind("police") + draft.of_kind("news")
    again = None
    if held := {file.key: file.path.name for file in files if not file.is_new}:
        again = st.selectbox(
            "Look again at", held, None, held.__getitem__, placeholder="A file of this study", width=400
        )
    elif not files:
        st.caption("Each police and news file appears here with a preview. Columns and dates are found for you.")
    shown = [file for file in files if file.is_new or file.key == again or file.edits.keys() - {"coverage"}]
    previews = [(file, show_police_file(draft, file)) for file in shown if file.kind == "police"]
    faults = [bool(preview.problem) for _, preview in previews]
    faults.append(show_news_files(draft, [file for file in shown if file.kind == "news"]))
    if not draft.of_kind("streets") and any(not one.has_points and not one.problem for _, one in previews):
        st.info("A police file has no coordinates. Add or fetch the streets, so that its addresses can be mapped.")

    counts = Counter({one.offence: one.rows for one in study.summary.records.offences} if study else {})
    for file, preview in previews:
        counts = counts + Counter(preview.offences) if file.is_new else counts | Counter(preview.offences)
    show_offences(draft, counts)
    if study and any(not file.is_new for file in draft.of_kind("police")):
        show_stand_ins(draft, study.summary.records.stand_ins)
        faults.append(show_coverage(draft, study))
    return any(faults)
