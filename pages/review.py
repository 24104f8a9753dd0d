"""A person checks each incident against its story and the nearest records."""

import streamlit as st

from darkfigure.ui.page_links import open_linked_view
from darkfigure.ui.review.audit import show_audit
from darkfigure.ui.review.lists import show_detached, show_exchange, show_rejected
from darkfigure.ui.review.position import ask_name
from darkfigure.ui.review.queue import show_queue
from darkfigure.ui.review.set_aside import show_set_aside
from darkfigure.ui.session import current_filters, current_study, exact_addresses

VIEWS = ["Incidents", "Set aside", "Check a sample", "Rejected", "Unattached", "Replies and labels"]

study, filters = current_study(), current_filters()
open_linked_view("review", VIEWS)

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Review", anchor=False, width="stretch")
    ask_name()
    view = st.segmented_control(
        "View",
        VIEWS,
        default="Incidents",
        required=True,
        key="review",
        bind="query-params",
        label_visibility="collapsed",
    )
if view == "Set aside":
    show_set_aside(study, filters)
elif view == "Check a sample":
    show_audit(study)
elif view == "Rejected":
    show_rejected(study)
elif view == "Unattached":
    show_detached(study)
elif view == "Replies and labels":
    show_exchange(study, filters, exact=exact_addresses())
else:
    if lost := len(study.reviewed.detached):
        st.caption(f":material/warning: Verdicts that no longer apply since a rebuild: {lost:,}. See “Unattached”.")
    show_queue(study, filters)
