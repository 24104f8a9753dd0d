"""Verdicts in lists (history, rejected, unattached), and the sheets that leave the review and come back to it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from darkfigure.errors import InputError
from darkfigure.exports.catalogue import export_table
from darkfigure.exports.formats import to_bytes
from darkfigure.reviews.verdicts import Verdict
from darkfigure.study import reviewing
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.study.replies import import_replies
from darkfigure.ui.displays import offer_file, offer_table
from darkfigure.ui.markdown import literal
from darkfigure.ui.review.position import show_problem, undo

Entry = tuple[int, str, Callable[[], None]]  # a verdict's id, its Markdown, and what its button does
_ENTRIES_A_PAGE = 20


def show_history(study: BuiltStudy, row: int) -> None:
    if history := reviewing.history(study, row):
        st.markdown("**History**")
        _show_entries([(one.id, _in_words(one), partial(undo, study, one.id)) for one in history], "Undo this")


def show_rejected(study: BuiltStudy) -> None:
    rejected = study.reviewed.rejected
    st.caption("These are left out of every map, count and download." if rejected else "No incident has been rejected.")
    entries: list[Entry] = [
        (row, f"**{literal(one.about)}**  \n{_in_words(one)}", partial(reviewing.restore, study, row))
        for row, one in sorted(rejected.items(), key=lambda item: item[1].id)
    ]
    _show_entries(entries, "Restore")


def show_detached(study: BuiltStudy) -> None:
    detached = study.reviewed.detached
    show_problem()
    st.caption(
        "These verdicts are kept, and apply again if their story or record comes back."
        if detached
        else "All your verdicts still apply. If a rebuild leaves one without its story, it is kept here."
    )
    entries: list[Entry] = [
        (one.id, f"**{literal(one.about)}**: {literal(why)}  \n{_in_words(one)}", partial(undo, study, one.id))
        for one, why in detached
    ]
    _show_entries(entries, "Withdraw")


def _show_entries(entries: Sequence[Entry], action: str) -> None:
    """Newest first."""
    pages = -(-len(entries) // _ENTRIES_A_PAGE)
    page = st.pagination(pages, key=f"{action} {pages}") if pages > 1 else 1
    for number, words, act in entries[::-1][(page - 1) * _ENTRIES_A_PAGE :][:_ENTRIES_A_PAGE]:
        with st.container(border=True, horizontal=True, wrap=False, vertical_alignment="center"):
            st.markdown(words, width="stretch")
            st.button(action, f"{action} {number}", on_click=act)


def _in_words(verdict: Verdict) -> str:
    town = "no town" if verdict.town == "" else verdict.town
    changes = verdict.address, verdict.date, verdict.type, town, verdict.is_crime and "a crime"
    words = {
        "confirm": "Confirmed the status.",
        "link": f"Linked record {verdict.record.id if verdict.record else ''}.",
        "no_record": "Found no record.",
        "reject": "Rejected as a repeat." if verdict.repeat else "Rejected as no incident.",
        "correct": f"Corrected to: {', '.join(change for change in changes if isinstance(change, str))}.",
        "add": f"Marked “{verdict.about}” as the place of an incident.",
        "note": "",
    }[verdict.action]
    signed = ", ".join(filter(None, [verdict.reviewer, verdict.made[:16].replace("T", " ")]))
    return f"{literal(f'{words} {verdict.note}')} :small[{literal(signed)} UTC]"


def show_exchange(study: BuiltStudy, filters: Filters, *, exact: bool) -> None:
    st.subheader("Ask the police", anchor=False)
    st.markdown(
        "**1.** Send them the rows with no record. The sheet has an empty reply column, and none of your notes."
    )
    offer_table(lambda: export_table(study, "comment_sheet", filters, exact), title="For police comment")
    st.markdown("**2.** Bring the filled sheet back. Each reply goes into its incident's notes, once.")
    upload = st.file_uploader("The filled sheet", key=f"replies {study.path}", label_visibility="collapsed")
    if upload:
        # Once for each upload, or the next rerun would bring back a reply that has been undone.
        read = st.session_state.setdefault("replies read", {})
        if upload.file_id not in read:
            read[upload.file_id] = _read_replies(study, upload.getvalue())
        is_whole, lines = read[upload.file_id]
        (st.success if is_whole else st.warning)("  \n".join(map(literal, lines)))

    st.subheader("Training labels", anchor=False)
    st.markdown("The stories that you have reviewed, with your verdicts as labels for `darkfigure train`.")
    if exact:
        offer_file(
            "Labels as JSON Lines",
            lambda: to_bytes(export_table(study, "labels", filters, exact), "jsonl"),
            title="Labels",
            suffix="jsonl",
        )
    else:
        st.caption("They hold the stories' full text, so tick “Show exact addresses” in the sidebar to download them.")


def _read_replies(study: BuiltStudy, content: bytes) -> tuple[bool, list[str]]:
    with TemporaryDirectory(prefix="darkfigure-") as folder:
        path = Path(folder, "The sheet")
        path.write_bytes(content)
        try:
            read = import_replies(study, path)
        except InputError as error:
            return False, [str(error)]
    return not (read.unmatched or read.skipped.total()), read.lines()
