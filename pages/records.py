"""The police records: a search of them, their offences and addresses against the news's, and what they cover."""

import streamlit as st

from darkfigure.ui.page_links import open_linked_view
from darkfigure.ui.records_tabs import show_addresses, show_file_coverage, show_filing, show_search
from darkfigure.ui.session import current_filters, current_study, exact_addresses

VIEWS = ["Search", "How it was filed", "Addresses", "Coverage"]

study, filters, exact = current_study(), current_filters(), exact_addresses()
open_linked_view("records", VIEWS)

st.title("Records", anchor=False)
view = st.segmented_control(
    "View",
    VIEWS,
    default="Search",
    required=True,
    key="records",
    bind="query-params",
    label_visibility="collapsed",
)
if view == "How it was filed":
    show_filing(study, filters, exact=exact)
elif view == "Addresses":
    show_addresses(study, filters, exact=exact)
elif view == "Coverage":
    show_file_coverage(study)
else:
    show_search(study, filters, exact=exact)
