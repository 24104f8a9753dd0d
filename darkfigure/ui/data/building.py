"""The build button, its progress, and what came of it."""

from pathlib import Path

import streamlit as st

from darkfigure.study import Study
from darkfigure.ui.data.draft import Draft, free_folder, typed_path
from darkfigure.ui.messages import show_input_error
from darkfigure.ui.text import literal
from geo.errors import InputError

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
    from darkfigure.build.study import build_study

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


def show_summary(study: Study, *, just_built: bool) -> None:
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
        notes = list(summary.warnings())
        for note in notes[:_NOTES_SHOWN]:
            st.markdown(f":material/warning: {literal(note)}")
        if len(notes) > _NOTES_SHOWN:
            with st.expander(f"All {len(notes):,} notes and problems"):
                st.dataframe({"Note": notes}, hide_index=True)
        st.caption(f"Saved in {literal(study.path)}, which holds a copy of every file that you gave it.")
