"""Links between pages. Each names its study and its view, so that it opens the same thing in any tab."""

from collections.abc import Sequence

import streamlit as st

_VIEWS = {"review": "Incidents", "records": "Search"}


def link_to(page: str, label: str, *, icon: str | None = None, view: str | None = None, **wanted: str) -> None:
    study = {"study": token} if (token := st.session_state.get("study token")) else {}
    shown = {"open": view or _VIEWS[page]} if page in _VIEWS else {}
    st.page_link(f"pages/{page}.py", label=label, icon=icon, query_params=study | shown | wanted)


def open_linked_view(page: str, views: Sequence[str]) -> None:
    """Call this before the page's control of views. Left alone, that prefers the last view used to a link's."""
    if (view := st.query_params.pop("open", None)) in views and view != st.session_state.get(page, views[0]):
        st.session_state[page] = view


def link_to_review(label: str = "Review", **wanted: str) -> None:
    link_to("review", label, icon=":material/fact_check:", view=None, **wanted)


def link_to_days_records(incident_id: str) -> None:
    link_to("records", "That day's records", icon=":material/table_rows:", incident=incident_id)
