"""The form that corrects what was read from a story."""

import datetime as dt

import pandas as pd
import streamlit as st

from darkfigure.reviews import verdicts
from darkfigure.statuses import UNCLEAR
from darkfigure.ui.review.desk import Desk
from extraction.incident_types import INCIDENT_TYPES, TYPE_LABELS


def show_correction(desk: Desk, incident: pd.Series) -> None:
    known = incident.where(incident.notna(), None)
    shown = {
        "address": known["exact_address"],
        "date": dt.date.fromisoformat(known["date"]) if known["date"] else None,
        "type": known["type"],
        "town": known["town"] or "",
        "is_crime": False,
    }
    # The keys change with each verdict, which closes the form and fills it afresh.
    turn = len(verdicts.history(desk.study, incident.name))
    keys = {name: desk.key(f"correct {name} {turn}") for name in shown}
    sure_key = desk.key(f"correct sure {turn}")

    def save() -> None:
        typed = {name: st.session_state.get(key) for name, key in keys.items()}
        typed = {name: value.strip() if isinstance(value, str) else value for name, value in typed.items()}
        changes = {name: value for name, value in typed.items() if value and value != shown[name]}
        if st.session_state.get(sure_key):
            changes["type"] = typed["type"]
        desk.give(verdicts.correct, **changes)

    with st.popover("Correct", key=desk.key(f"correct {turn}")), st.form(desk.key(f"form {turn}"), border=False):
        st.text_input("Address", shown["address"], key=keys["address"])
        earliest = min(verdicts.EARLIEST_DAY, shown["date"] or verdicts.EARLIEST_DAY)
        latest = max(verdicts.LATEST_DAY, shown["date"] or verdicts.LATEST_DAY)
        st.date_input("Day", shown["date"], earliest, latest, key=keys["date"], format="YYYY-MM-DD")
        st.selectbox("Type", INCIDENT_TYPES, INCIDENT_TYPES.index(shown["type"]), TYPE_LABELS.__getitem__, keys["type"])
        if known["status"] == UNCLEAR:
            st.checkbox("The story leaves no doubt about this type", key=sure_key)
        st.text_input("Town", shown["town"], key=keys["town"])
        if known["circumstance"]:
            st.checkbox("It is a crime: no accident, suicide or police shooting", key=keys["is_crime"])
        st.form_submit_button("Save and look again", on_click=save, type="primary")
