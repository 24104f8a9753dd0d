"""The funnel from articles to incidents with no record, each step opening its rows."""

import streamlit as st

from darkfigure.funnel import Step, funnel_steps, step_rows
from darkfigure.ui.downloads import offer_table
from darkfigure.ui.session import cached, current_filters, current_study, exact_addresses
from darkfigure.views.patterns.wording import counted
from extraction.incident_types import TYPE_LABELS

_FIRST_COLUMNS = ("finding", "date", "type", "address", "reason", "headline", "published")


def show_funnel() -> None:
    steps = cached(funnel_steps, current_study(), current_filters())
    largest = max(1, *(step.count for step in steps))
    with st.container(gap="xxsmall"):
        for step in steps:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                opened = st.button(step.label, key=f"step: {step.label}", help=step.meaning, width=170)
                st.progress(step.count / largest)
                st.markdown(counted(step.count, step.unit.removesuffix("s")), width=115)
            if opened:
                st.dialog(step.label, width="large")(_show_rows)(step)


def _show_rows(step: Step) -> None:
    rows = cached(step_rows, current_study(), current_filters(), step.label, exact_addresses())
    st.markdown(f"{counted(step.count, step.unit.removesuffix('s'))}. {step.meaning}")
    if len(rows):
        first = [name for name in _FIRST_COLUMNS if name in rows]
        order = [*first, *rows.columns.drop([*first, "status"], errors="ignore")]
        shown = rows[order].assign(type=rows["type"].map(TYPE_LABELS))
        shown = shown.loc[:, (shown.notna() & shown.ne("")).any()]
        headings = {name: name.replace("_", " ").capitalize() for name in order}
        st.dataframe(shown, hide_index=True, placeholder="", column_config=headings)
        offer_table(lambda: rows, title=step.label)
