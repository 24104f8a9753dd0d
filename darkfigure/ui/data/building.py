"""The last step on the Data and Coverage pages: the unbuilt changes, and the buttons that build or discard them."""

from collections.abc import Iterator
from pathlib import Path

import streamlit as st

from darkfigure.errors import InputError
from darkfigure.ui.data.draft import Draft, discard, free_folder, has_changes
from darkfigure.ui.data.jobs import JOBS
from darkfigure.ui.data.uploads import KINDS
from darkfigure.ui.data.widgets import bound_text, typed_path
from darkfigure.ui.markdown import literal
from darkfigure.ui.messages import show_input_error, showing_errors
from darkfigure.views.finding import counted

_FILE_EDITS = {"layout": "how {} is read", "coverage": "the coverage of {}", "date_order": "the date order of {}"}


def editable_draft(study: Path | None) -> Draft | None:
    """None where the draft cannot be edited now, which the page then says."""
    if job := JOBS.running(study):
        st.info(
            f"{literal(job.title)} is under way. You can use the other pages or close this tab, and it will go on.",
            icon=":material/hourglass_top:",
        )
        return None
    try:
        draft = Draft(study)
        draft.changes()
    except InputError as error:
        show_input_error(error)
        if has_changes(study):
            _offer_discard(study)
        return None
    return draft


def show_build(draft: Draft, *, blocked: bool) -> None:
    folder = draft.study or _choose_folder(draft)
    if draft.is_changed:
        with st.container(border=True, key="unbuilt"):
            st.markdown("\n".join(["**Not built yet**", *(f"- {literal(line)}" for line in _in_words(draft))]))
            if draft.unbuilt.attempts:
                st.caption("The last build of these changes did not finish.")
    obstacle = "Correct what is marked in red above, or remove its file." if blocked else _obstacle(draft, folder)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Rebuild the study" if draft.study else "Build the study",
            type="primary" if draft.is_changed else "secondary",
            disabled=bool(obstacle),
            key="build",
            on_click=_start,
            args=(draft.study,),
        )
        if draft.is_changed:
            _offer_discard(draft.study)
        if obstacle:
            st.caption(literal(obstacle))
        elif draft.study and draft.is_changed:
            st.caption("Your changes take effect when you rebuild. Reviews are kept.")


@showing_errors()
def _start(study: Path | None) -> None:
    draft = Draft(study)  # the click may have come with a last edit
    draft.build(study or _new_folder(draft))


def _choose_folder(draft: Draft) -> Path | None:
    usual = str(free_folder(draft.settings.city))
    bound_text("Save it in", draft.unbuilt.save_in, draft.save_in, key=f"{draft.key} folder", placeholder=usual)
    with showing_errors():
        return _new_folder(draft)
    return None


def _new_folder(draft: Draft) -> Path:
    folder = typed_path(draft.unbuilt.save_in) if draft.unbuilt.save_in else free_folder(draft.settings.city)
    if (folder / "study.toml").exists():
        raise InputError("That folder already holds a study. Open it to add files, or name another folder.")
    return folder


def _obstacle(draft: Draft, folder: Path | None) -> str:
    if not (draft.of_kind("police") or draft.of_kind("news")):
        return "Add a police or news file first."
    try:
        draft.edited(draft.saved).check()
    except InputError as error:
        return str(error)
    return "" if folder else "Correct the folder first."


def _offer_discard(study: Path | None) -> None:
    with st.popover("Discard the changes", icon=":material/delete:"):
        st.markdown("This deletes the unbuilt settings, and Darkfigure's copies of the files that you added.")
        st.button("Discard them", on_click=showing_errors()(discard), args=(study,), type="primary")


def _in_words(draft: Draft) -> Iterator[str]:
    yield from (f"Remove {file.path.name} from {KINDS[file.kind][0]}." for file in draft.dropped())
    yield from (f"Add {file.path.name} to {KINDS[file.kind][0]}." for file in draft.files if file.is_new)
    yield from (f"{name} is part of a shapefile, and is not used without its .shp." for name in draft.stray_parts())
    for file in draft.files:
        yield from (f"Correct {_FILE_EDITS[name].format(file.path.name)}." for name in file.edits)
    edits = draft.unbuilt.settings
    if "city" in edits:
        yield f"Set the city to “{edits['city']}”."
    if "local_names" in edits:
        yield f"Set the parts of the city to “{', '.join(edits['local_names'])}”."
    if "tagger" in edits:
        yield f"Use the address tagger {edits['tagger']}."
    if types := edits.get("offence_types"):
        yield f"Set the type of {counted(len(types), 'offence')}."
    for label, verdict in edits.get("stand_ins", {}).items():
        yield f"Treat {label} as {'a stand-in' if verdict else 'a real place'}."
    if draft.unbuilt.save_in:
        yield f"Save the study in {draft.unbuilt.save_in}."
