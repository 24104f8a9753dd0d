"""One incident: what is said of it, the verdicts to choose from, and its story beside its nearest records."""

import pandas as pd
import streamlit as st

from darkfigure.privacy import hide_units
from darkfigure.reviews import verdicts
from darkfigure.reviews.nearest import nearest_records
from darkfigure.statuses import MATCHED, NOT_COVERED, POSSIBLE, STATUS_LABELS, UNCLEAR, UNREPORTED
from darkfigure.ui.findings import show_map
from darkfigure.ui.review.correction import show_correction
from darkfigure.ui.review.desk import Desk
from darkfigure.ui.review.lists import show_history
from darkfigure.ui.review.story import show_stories
from darkfigure.ui.text import literal
from darkfigure.views.incident_map import when
from darkfigure.views.small_maps import case_map
from extraction.incident_types import TYPE_LABELS

_BADGES = {MATCHED: "blue", POSSIBLE: "violet", UNREPORTED: "orange", NOT_COVERED: "gray", UNCLEAR: "gray"}


def show_case(desk: Desk) -> None:
    incident = desk.study.incident(desk.incident_id)
    records = nearest_records(desk.study, desk.incident_id)
    with st.container(border=True):
        _show_heading(incident)
        _show_verdicts(desk, incident, records)
    story_column, records_column = st.columns(2, gap="medium")
    with story_column:
        show_stories(desk.study, incident)
        if view := case_map(incident, records):
            show_map(view, key="The story and its nearest records", height=320, downloads=False)
        if pd.isna(incident["latitude"]):
            st.caption("The story's place is not on the map.")
    with records_column:
        _show_records(desk, records)
    show_history(desk.study, incident.name)


def _show_heading(incident: pd.Series) -> None:
    day = when(incident.to_frame().T).iloc[0] + (f", at {incident['time']}" if pd.notna(incident["time"]) else "")
    place = ", ".join(part for part in (incident["exact_address"], incident["town"]) if isinstance(part, str) and part)
    st.subheader(f"{literal(place or 'No address')} · {TYPE_LABELS[incident['type']]} · {literal(day)}", anchor=False)
    checked = " :green-badge[Reviewed]" if incident["reviewed"] else ""
    status = incident["status"]
    st.markdown(f":{_BADGES[status]}-badge[{STATUS_LABELS[status]}]{checked} {literal(incident['reason'])}")


def _show_verdicts(desk: Desk, incident: pd.Series, records: pd.DataFrame) -> None:
    status, has_record = incident["status"], len(incident["record_rows"]) > 0

    def offer(label: str, *verdict: object, hint: str | None = None, main: bool = False, **options: object) -> None:
        key = desk.key((label, status, records.index.tolist()))
        st.button(
            label, key, hint, on_click=desk.give, args=verdict, kwargs=options, type="primary" if main else "secondary"
        )

    with st.container(horizontal=True):
        # The commonest two have no hint: it would stay up after the click, over the next incident's reason.
        confirm = "Confirm record 1" if has_record else f"Confirm: {STATUS_LABELS[status].lower()}"
        offer(confirm, verdicts.confirm, main=True)
        if status in (MATCHED, POSSIBLE, UNCLEAR):
            offer("None of these records", verdicts.no_record)
        offer("Not an incident", verdicts.reject, hint="Reject it: the address is a home, a court or the like.")
        offer("A repeat", verdicts.reject, hint="Reject it: another row tells of the same incident.", repeat=True)
        show_correction(desk, incident)
    with st.container(horizontal=True):
        hint = "Note, saved with your verdict (optional)"
        st.text_input("Note", key=desk.key("note"), placeholder=hint, label_visibility="collapsed")
        st.button(
            "Save the note alone", desk.key("save note"), on_click=desk.give, args=(verdicts.add_note,), type="tertiary"
        )


def _show_records(desk: Desk, records: pd.DataFrame) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Nearest police records**", width="stretch")
        wanted = {"incident": desk.incident_id}
        st.page_link("pages/records.py", label="That day's records", icon=":material/table_rows:", query_params=wanted)
    if records.empty:
        st.caption("The police files hold no record of those days.")
    for number, (row, record) in enumerate(records.iterrows(), start=1):
        with st.container(border=True, horizontal=True, wrap=False, vertical_alignment="center"):
            st.markdown(_record_in_words(number, record), width="stretch")
            if record["linked"]:
                st.badge("Linked", color="blue")
            else:
                st.button("Link", desk.key(f"link {row}"), on_click=desk.give, args=(verdicts.link, row))

    def link_typed() -> None:
        desk.give(verdicts.link_by_id, st.session_state[desk.key("id")])

    with st.expander("Link another record", type="compact"), st.form(desk.key("by id"), border=False):
        st.text_input("Its id, from the Records page", key=desk.key("id"))
        st.form_submit_button("Link this id", on_click=link_typed)


def _record_in_words(number: int, record: pd.Series) -> str:
    day = (
        "undated" if pd.isna(record["date"]) else f"{record['date']:%Y-%m-%d %H:%M}"[: 16 if record["has_time"] else 10]
    )
    address = record["exact_address"] if isinstance(record["exact_address"], str) else ""
    address += " (a stand-in)" * record["stand_in"]
    lines = [
        f"**{number}\\. {literal(hide_units(record['offence']) or 'No offence given')}**",
        literal(" · ".join(filter(None, (address, day, record["id"])))),
        f":small[{literal(record['evidence'].capitalize())}.]",
    ]
    return "  \n".join([*lines, f":small[*Not linked:* {literal(record['why_not'])}]"] if record["why_not"] else lines)
