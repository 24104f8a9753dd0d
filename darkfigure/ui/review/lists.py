"""Verdicts in lists: an incident's history, the rejected incidents, and those that no longer attach."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from darkfigure.reviews import verdicts
from darkfigure.reviews.store import Verdict
from darkfigure.study import Study
from darkfigure.ui.review.desk import show_problem, undo
from darkfigure.ui.text import literal

Entry = tuple[int, str, Callable[[], None]]  # a verdict's id, its Markdown, and what its button does
_ENTRIES_A_PAGE = 20


def show_history(study: Study, row: int) -> None:
    if history := verdicts.history(study, row):
        st.markdown("**History**")
        _show_entries([(one.id, _in_words(one), partial(undo, study, one.id)) for one in history], "Undo this")


def show_rejected(study: Study) -> None:
    rejected = study.reviewed.rejected
    st.caption("These are left out of every map, count and download." if rejected else "No incident has been rejected.")
    entries: list[Entry] = [
        (row, f"**{literal(one.about)}**  \n{_in_words(one)}", partial(verdicts.restore, study, row))
        for row, one in sorted(rejected.items(), key=lambda item: item[1].id)
    ]
    _show_entries(entries, "Restore")


def show_detached(study: Study) -> None:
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
    changes = verdict.address, verdict.date, verdict.type, verdict.town, verdict.is_crime and "a crime"
    words = {
        "confirm": "Confirmed the status.",
        "link": f"Linked record {verdict.record.id if verdict.record else ''}.",
        "no_record": "Found no record.",
        "reject": "Rejected as a repeat." if verdict.repeat else "Rejected as no incident.",
        "correct": f"Corrected to: {', '.join(change for change in changes if isinstance(change, str))}.",
        "note": "",
    }[verdict.action]
    return f"{literal(f'{words} {verdict.note}')} :small[{literal(verdict.made[:16].replace('T', ' '))} UTC]"
