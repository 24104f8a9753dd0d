"""The steps from files to a built study: choosing or starting one, the build button, and what came of it."""

from collections import Counter
from pathlib import Path

import streamlit as st

from darkfigure.errors import InputError
from darkfigure.reviews.losses import review_warnings
from darkfigure.study.built import BuiltStudy
from darkfigure.study.sample import sample_study
from darkfigure.ui.data.draft import Draft, bound_text, free_folder, studies_folder, typed_path
from darkfigure.ui.data.inferred import show_coverage, show_stand_ins
from darkfigure.ui.data.more_settings import show_options
from darkfigure.ui.data.police_file import show_offences, show_police_file
from darkfigure.ui.data.uploads import show_files
from darkfigure.ui.markdown import literal
from darkfigure.ui.messages import show_input_error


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


_NOTES_SHOWN = 6
# The build button is at the foot of the page, and the outcome at its head.
_TO_THE_TOP = "<script>document.querySelector('[data-testid=stMain]').scrollTo(0, 0)</script>"


def show_build(draft: Draft, *, blocked: bool) -> Path | None:
    """The study's folder, if a build has just ended well."""
    folder = draft.study
    if folder is None:
        usual = free_folder(draft.settings.city)
        typed = st.text_input("Save it in", key=f"{draft.key} folder", placeholder=str(usual))
        folder = typed_path(typed) if typed.strip() else usual
        if (folder / "study.toml").exists():
            st.error("That folder already holds a study. Open it to add files, or name another folder.")
            return None
    has_files = bool(draft.of_kind("police") or draft.of_kind("news"))
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button(
            "Rebuild the study" if draft.study else "Build the study",
            type="primary" if draft.is_changed else "secondary",
            disabled=blocked or not has_files,
            key="build",
        )
        if blocked or not has_files:
            st.caption(
                "Correct or remove the police file marked above." if blocked else "Add a police or news file first."
            )
        elif draft.study and draft.is_changed:
            st.caption("Your changes take effect when you rebuild. Reviews are kept.")
    return _build(draft, folder) if pressed else None


def _build(draft: Draft, folder: Path) -> Path | None:
    from darkfigure.pipeline.build import build_study

    bar = st.progress(0.0, "Starting")

    def show_progress(share: float, doing: str) -> None:
        bar.progress(min(share, 1.0), literal(doing))

    try:
        build_study(folder, draft.changes(), progress=show_progress)
    except (InputError, OSError) as error:
        bar.empty()
        show_input_error(InputError(f"{error}\nNothing was changed."))
        return None
    return folder


def show_summary(study: BuiltStudy, *, just_built: bool) -> None:
    summary = study.summary
    with st.container(border=True):
        if just_built:
            st.success(f"{literal(study.name)} is built.", icon=":material/check_circle:")
            st.html(_TO_THE_TOP, unsafe_allow_javascript=True)
        st.markdown("\n".join(f"- {literal(line)}" for line in summary.lines()))
        with st.container(horizontal=True):
            if st.button("See the maps", type="primary", icon=":material/map:"):
                st.switch_page("pages/density.py")
            if st.button("See what has no record", icon=":material/search_off:"):
                st.switch_page("pages/unreported.py")
        notes = [*review_warnings(study), *summary.warnings()]
        for note in notes[:_NOTES_SHOWN]:
            st.markdown(f":material/warning: {literal(note)}")
        if len(notes) > _NOTES_SHOWN:
            with st.expander(f"All {len(notes):,} notes and problems"):
                st.dataframe({"Note": notes}, hide_index=True)
        st.caption(f"Saved in {literal(study.path)}, which holds a copy of every file that you gave it.")


def edit_study(study: BuiltStudy | None) -> Path | None:
    """The study's folder, if a build has just ended well."""
    drafts: dict[Path | None, Draft] = st.session_state.setdefault("drafts", {})
    path = study.path if study else None
    # An untouched draft follows the settings file, which another tab or the command line may have changed.
    if path not in drafts or (not drafts[path].is_changed and Draft(path).saved != drafts[path].saved):
        drafts[path] = Draft(path)
    draft = drafts[path]

    st.subheader("1. Add files", anchor="add-files")
    bound_text(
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


def _show_checks(draft: Draft, study: BuiltStudy | None) -> bool:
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
