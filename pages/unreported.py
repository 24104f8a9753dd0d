"""The incidents for which no record was found."""

import pandas as pd
import streamlit as st

from darkfigure.exports.catalogue import export_table
from darkfigure.exports.formats import to_bytes
from darkfigure.ui.displays import offer_file, offer_table, show_finding, show_incident_cards, show_map
from darkfigure.ui.page_links import link_to, link_to_review
from darkfigure.ui.session import cached, current_filters, current_study, exact_addresses
from darkfigure.views.overview import poor_overlap
from darkfigure.views.unreported import LEFT_OFF, left_off_list, unreported_list

study, filters, exact = current_study(), current_filters(), exact_addresses()
finding = cached(unreported_list, study, filters, exact=exact)


def table(name: str) -> pd.DataFrame:
    return export_table(study, name, filters, exact)


def show_list(rows: pd.DataFrame) -> None:
    st.markdown(finding.sentence)
    with st.container(horizontal=True):
        offer_table(lambda: table("unreported"), title="No record found", formats=("csv", "xlsx", "geojson"))
        offer_file(
            "Sheet for police comment",
            lambda: to_bytes(table("comment_sheet"), "xlsx"),
            title="For police comment",
            suffix="xlsx",
            hint="These rows with a column for the police's reply. Bring the replies back on the Review page.",
        )
    list_column, map_column = st.columns(2, gap="medium")
    with list_column:
        show_incident_cards(rows, height=590)
    with map_column:
        if finding.map:
            show_map(finding.map, key=finding.title, caption=finding.sentence, height=630)
        for caution in finding.cautions:
            st.caption(caution)


st.title(finding.title, anchor=False)
if statement := cached(poor_overlap, study, filters):
    st.warning(statement, icon=":material/info:")
if finding.table is None:
    show_finding(finding, heading=False)
else:
    show_list(finding.table)

if count := filters.apply(study.incidents())["status"].isin(LEFT_OFF).sum():
    label = f"Left off the list, and why: {count:,} that are doubtful or could not be checked"
    others = st.expander(label, expanded=finding.table is None, key="left off", on_change="rerun")
    if others.open:
        with others:
            show_finding(cached(left_off_list, study, filters, exact=exact), heading=False)
            with st.container(horizontal=True):
                link_to_review("Review them, doubtful first", queue="waiting")
                link_to("data", "Mend them in bulk", icon=":material/build:", task="mend")
link_to(
    "records",
    "See how the police filed the incidents that do have a record",
    icon=":material/swap_horiz:",
    view="How it was filed",
)
