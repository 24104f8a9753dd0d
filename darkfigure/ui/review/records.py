"""The police records beside a story: a card for each, all that its file says of it, and any other by its id."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from darkfigure.errors import InputError
from darkfigure.exports.disclosure import disclose_row, without_units
from darkfigure.privacy import hide_units
from darkfigure.study import reviewing
from darkfigure.study.built import BuiltStudy
from darkfigure.study.nearest_records import nearest_records
from darkfigure.study.record_columns import file_rows
from darkfigure.ui.markdown import literal
from darkfigure.ui.messages import show_input_error
from darkfigure.ui.page_links import link_to_days_records, link_to_review
from darkfigure.views.maps import when

Offer = Callable[[int, pd.Series, str], None]  # draws what can be done with a row's record, under a key
_MOST_FOUND = 8


def show_records(
    study: BuiltStudy, incident_id: str, records: pd.DataFrame, offer: Offer, *, key: str, blind: bool = False
) -> None:
    """With `blind`, nothing tells what was made of each record."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Nearest police records**", width="stretch")
        link_to_days_records(incident_id)
    if records.empty:
        st.caption("The police files hold no record of those days.")
    for number, (_, record) in enumerate(records.iterrows(), start=1):
        _show_record(study, record, offer, title=f"{number}\\. ", key=f"{key} {record.name}", blind=blind)
    with st.expander("Look up another record", type="compact"):
        typed = st.text_input("Its id, from the Records page", key=f"{key} id", placeholder="Type it and press Enter")
        try:
            rows = reviewing.records_with_id(study, typed) if typed.strip() else []
        except InputError as error:
            show_input_error(error)
            return
        for _, record in nearest_records(study, incident_id, only=rows[:_MOST_FOUND]).iterrows() if rows else ():
            _show_record(study, record, offer, title="", key=f"{key} found {record.name}", blind=blind)


def _show_record(study: BuiltStudy, record: pd.Series, offer: Offer, *, title: str, key: str, blind: bool) -> None:
    lines = _record_in_words(title, record)
    if record["why_not"] and not blind:
        lines.append(f":small[*Not linked:* {literal(record['why_not'])}]")
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.markdown("  \n".join(lines), width="stretch")
            offer(record.name, record, f"{key} offer")
        if record["holder"] and not blind:
            link_to_review(f"Linked to {literal(named(study, record['holder']))}", incident=record["holder"])
        columns = st.expander("All its columns", type="compact", key=f"{key} columns", on_change="rerun")
        if columns.open:
            with columns:
                _show_columns(study, record.name)


def named(study: BuiltStudy, incident_id: str) -> str:
    incident = study.incident(incident_id)
    return f"{disclose_row(incident, exact=True)['address'] or 'No address'}, {when(incident.to_frame().T).iloc[0]}"


def _record_in_words(title: str, record: pd.Series) -> list[str]:
    day = "undated" if pd.isna(record["date"]) else _moment(record["date"], has_time=record["has_time"])
    address = disclose_row(record, exact=True).fillna("")["address"]
    address += " (a stand-in)" * record["stand_in"]
    details = [f"Weapon: {record['weapon']}."] * (isinstance(record["weapon"], str) and bool(record["weapon"]))
    if pd.notna(reported := record["reported"]):
        details.append(f"Reported {_moment(reported, has_time=reported != reported.normalize())}.")
    evidence = [f"{record['evidence'].capitalize()}."] * bool(record["evidence"])
    return [
        f"**{title}{literal(hide_units(record['offence']) or 'No offence given')}**",
        literal(" · ".join(filter(None, (address, day, record["id"])))),
        *([f":small[{literal(' '.join(evidence + details))}]"] if evidence + details else ()),
    ]


def _moment(moment: pd.Timestamp, *, has_time: bool) -> str:
    return f"{moment:%Y-%m-%d %H:%M}"[: 16 if has_time else 10]


def _show_columns(study: BuiltStudy, row: int) -> None:
    try:
        with st.spinner("Reading the police file…"):
            found = file_rows(study, row)
    except InputError as error:
        show_input_error(error)
        return
    for cells in map(without_units, found):
        st.caption("  \n".join(f"**{literal(name)}:** {literal(cell)}" for name, cell in cells.items()))
    st.caption("As the file has them. They reach no other page and no download." if found else "Its row was not found.")
