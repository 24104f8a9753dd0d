"""One tab's place in the review: the incident before it, and the verdicts that it can undo."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import streamlit as st

from darkfigure.errors import InputError
from darkfigure.exports.disclosure import disclose_row
from darkfigure.statuses import MATCHED, STATUS_LABELS
from darkfigure.study import reviewing
from darkfigure.study.built import BuiltStudy
from darkfigure.ui.markdown import literal
from darkfigure.ui.messages import show_input_error
from darkfigure.ui.review.records import named
from darkfigure.ui.session import current_study

DOUBLE_CLICK_SECONDS = 0.5


class Saved(NamedTuple):
    verdict_id: int
    incident_id: str | None  # to go back to, if it is undone
    message: str


def ask_name() -> None:
    """It is not kept in the address bar, or whoever opened a shared link would sign as its sender."""
    st.text_input(
        "Your name",
        key="reviewer",
        max_chars=60,
        placeholder="Your name",
        icon=":material/badge:",
        label_visibility="collapsed",
        width=170,
        persist_state="session",
    )


def reviewer() -> str:
    return reviewing.signature(st.session_state.get("reviewer", ""))


def go_to(incident_id: str | None) -> None:
    """The address bar holds the incident, so that another tab's verdict never swaps it for a different one."""
    if incident_id is None:
        st.query_params.pop("incident", None)
    elif st.query_params.get("incident") != incident_id:
        st.query_params["incident"] = incident_id


@dataclass(frozen=True)
class Position:
    """A button's callback keeps the position that drew it, so a click is about what was shown, even after a rebuild."""

    study: BuiltStudy
    incident_id: str
    next_id: str | None

    def key(self, name: object) -> str:
        return f"review {self.study.build_version} {self.incident_id} {name}"

    @property
    def note_key(self) -> str:
        """The same after a rebuild, so that a note that is being typed stays."""
        return f"review note {self.study.path} {self.incident_id}"

    def leave_for(self, incident_id: str | None) -> None:
        """A note that was typed is saved on the way."""
        if st.session_state.get(self.note_key, "").strip():
            self.give(reviewing.add_note)
        if not st.session_state.get(self.note_key, "").strip():
            go_to(incident_id)

    def give(self, verdict: Callable[..., int], *args: Any, **options: Any) -> None:
        # The second half of a double click would fall on the next incident's button.
        if time.monotonic() - st.session_state.get("review moved on", 0.0) < DOUBLE_CLICK_SECONDS:
            return
        clicked, note = time.monotonic(), st.session_state.get(self.note_key, "")
        try:
            verdict_id = verdict(self.study, self.incident_id, *args, note=note, reviewer=reviewer(), **options)
            now = current_study()
            message, is_settled = self._outcome(now)
            message = "Saved the note." if verdict is reviewing.add_note else message + self._taken(now)
        except InputError as error:
            keep_problem(error)
            return
        st.session_state[self.note_key] = ""
        remember(self.study, verdict_id, self.incident_id, message)
        if is_settled and verdict not in (reviewing.add_note, reviewing.correct):
            st.session_state["review moved on"] = clicked
            go_to(self.next_id)

    def _taken(self, now: BuiltStudy) -> str:
        """Words for another incident whose record this one has just taken."""
        if now.build_version != self.study.build_version:
            return ""
        before, after = (one["id"][one["status"] == MATCHED] for one in (self.study.incidents(), now.incidents()))
        lost = before[~before.isin(after) & (before != self.incident_id) & before.index.isin(now.incidents().index)]
        return "".join(f" {named(now, other)} lost its record, and is back in the queue." for other in lost)

    def _outcome(self, now: BuiltStudy) -> tuple[str, bool]:
        shown = self.study.incident(self.incident_id)
        name = disclose_row(shown, exact=True)["address"] or "The incident"
        if now.build_version != self.study.build_version:
            return f"Saved for {name}. The study was rebuilt meanwhile.", False
        if shown.name in now.reviewed.rejected:
            return f"Saved. {name} is rejected.", True
        if shown.name in now.reviewed.set_aside.index:
            return f"Saved. {name} is set aside, because its story tells of no crime.", True
        fields = now.reviewed.incidents.loc[shown.name]
        message = f"Saved. {name}: {STATUS_LABELS[fields['status']].lower()}."
        if len(reviewing.history(now, shown.name)) > len(reviewing.history(self.study, shown.name)) + 1:
            return f"{message} Someone else has reviewed it too: see its history.", False
        return message, bool(fields["reviewed"])


def remember(study: BuiltStudy, verdict_id: int, incident_id: str | None, message: str) -> None:
    """So that the page can say what was saved, and undo it."""
    _saved(study).append(Saved(verdict_id, incident_id, message))


def show_last_verdict(study: BuiltStudy) -> None:
    """Always a line, so that the buttons below stay where they are."""
    saved = _saved(study)
    st.caption(literal(saved[-1].message) if saved else "&nbsp;", text_alignment="right")


def show_undo(study: BuiltStudy) -> None:
    last = saved[-1].verdict_id if (saved := _saved(study)) else 0
    st.button("Undo", f"undo last {last}", on_click=undo, args=(study, last), icon=":material/undo:", disabled=not last)


def keep_problem(error: InputError) -> None:
    """A button's callback cannot draw, so the next run shows it."""
    st.session_state["review error"] = error


def take_problem() -> InputError | None:
    return st.session_state.pop("review error", None)


def show_problem() -> None:
    if error := take_problem():
        show_input_error(error)


def undo(study: BuiltStudy, verdict_id: int) -> None:
    try:
        reviewing.undo(study, verdict_id)
    except InputError as error:
        keep_problem(error)
        return
    if current_study().build_version != study.build_version:  # an added incident has gone
        go_to(None)
    for saved in [saved for saved in _saved(study) if saved.verdict_id == verdict_id]:
        _saved(study).remove(saved)
        go_to(saved.incident_id)


def _saved(study: BuiltStudy) -> list[Saved]:
    return st.session_state.setdefault(f"review saved {study.path}", [])
