"""Each address in the news as an exact, rough or absent match."""

import streamlit as st

from darkfigure.exports.addresses import ABSENT, EXACT, ROUGH, addresses
from darkfigure.filters import Filters
from darkfigure.study import Study
from darkfigure.ui.downloads import offer_table
from darkfigure.ui.findings import show_table
from darkfigure.ui.messages import show_nothing
from darkfigure.ui.session import cached
from darkfigure.views.marked_text import ROLE_LABELS
from extraction.incident_types import TYPE_LABELS

_MOST_ROWS = 5000
_TABLES = {
    ROUGH: (
        "Rough matches",
        "The police files name the street, but not this block or crossing (or the story gives none).",
        {"police_address": "Police street", "records": "Cases on the street"},
    ),
    EXACT: (
        "Exact matches",
        "The police files name this block or crossing.",
        {"block": "Block", "police_address": "Police address", "records": "Cases there"},
    ),
    ABSENT: (
        "Absent addresses",
        "The police files never name the street, or it is another town's. Many are homes or courts, not scenes.",
        {"role": "Role", "topic": "Topic", "other_town": "Other town", "headline": "Story"},
    ),
}


def show_addresses(study: Study, filters: Filters, *, exact: bool) -> None:
    table = cached(addresses, study, filters, exact=exact)
    if table.empty:
        show_nothing("The news of these years and types names no address.", key="addresses")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"The match rate is **{table['match_rate'].iloc[0]:.0%}**: the police files name "
            f"{(table['match'] != ABSENT).sum():,} of the {len(table):,} addresses in the news, at some date. "
            "This compares addresses, not incidents: the Unreported page does that.",
            width="stretch",
        )
        offer_table(lambda: table, title="Addresses")
    for match, (title, meaning, own) in _TABLES.items():
        rows = table[table["match"] == match]
        st.subheader(f"{title}: {len(rows):,}", anchor=False)
        st.caption(meaning + f" The first {_MOST_ROWS:,} are shown." * (len(rows) > _MOST_ROWS))
        names = {"address": "News address", **own, "articles": "Articles"}
        if len(rows):
            shown = rows.head(_MOST_ROWS).astype({"block": "str"}).replace({"role": ROLE_LABELS, "topic": TYPE_LABELS})
            show_table(shown[list(names)].rename(columns=names))
