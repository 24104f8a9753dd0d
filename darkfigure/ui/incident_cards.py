"""A list of incidents that shows each reason in full, and leads to the records of each day."""

from urllib.parse import quote

import pandas as pd
import streamlit as st

from darkfigure.ui.session import current_study, exact_addresses
from darkfigure.ui.text import literal

_CARDS_A_PAGE = 10


def show_incident_cards(table: pd.DataFrame, *, height: int) -> None:
    """`table` is that of `unreported_list`."""
    with st.container(height=height if len(table) > 3 else "content", border=False):
        cards = st.container()
    page = st.pagination(-(-len(table) // _CARDS_A_PAGE)) if len(table) > _CARDS_A_PAGE else 1
    for incident_id, row in table.iloc[(page - 1) * _CARDS_A_PAGE :].head(_CARDS_A_PAGE).iterrows():
        with cards.container(border=True, gap="xxsmall"):
            _show_card(row, current_study().incident(str(incident_id)))


def _show_card(row: pd.Series, incident: pd.Series) -> None:
    st.markdown(f"**{literal(row.get('Address', 'No address'))}** · {literal(row['Type'])} · {literal(row['Date'])}")
    st.markdown(literal(row["Reason"]))
    story = literal(" · ".join(filter(None, (row.get("Story"), row.get("Source")))))
    note = f"  \nNote: {literal(row['Note'])}" if row.get("Note") else ""
    st.caption(_linked(story, incident["exact_url" if exact_addresses() else "url"]) + note)
    with st.container(horizontal=True):
        wanted = {"incident": incident["id"]}
        st.page_link("pages/records.py", label="That day's records", icon=":material/table_rows:", query_params=wanted)
        st.page_link("pages/review.py", label="Review", icon=":material/fact_check:", query_params=wanted)


def _linked(label: str, url: str) -> str:
    is_web = url.lower().startswith(("http://", "https://"))
    return f"[{label}]({quote(url, safe=':/?&=%#+')})" if is_web else label
