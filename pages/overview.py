"""The study at a glance."""

from dataclasses import replace

import streamlit as st

from darkfigure.ui.displays import offer_file, show_finding, show_funnel
from darkfigure.ui.markdown import literal
from darkfigure.ui.session import cached, current_filters, current_study, exact_addresses, showing_sample
from darkfigure.views.estimate import share_with_no_record
from darkfigure.views.overview import (
    describe_filters,
    headlines,
    incidents_by_year,
    outcomes,
    poor_overlap,
    share_placed,
)

study, filters = current_study(), current_filters()


def report() -> str:
    from darkfigure.views.report import write_report

    return write_report(study, filters)


with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Overview", anchor=False)
    hint = "One HTML file with the maps, charts, list and methods under these filters. It takes a moment to make."
    offer_file("Report", report, title=f"{study.name} report", suffix="html", hint=hint)
invented = " · An invented town, to explore. Bring your own files on the Data page." if showing_sample() else ""
st.caption(literal(f"{study.name} · {describe_filters(filters)}{invented}"))
if statement := cached(poor_overlap, study, filters):
    st.warning(statement, icon=":material/info:")

if study.summary.news.incidents and study.summary.records.rows:
    estimate = cached(share_with_no_record, study, filters)
    st.subheader(literal(estimate.sentence), anchor=False)
    if estimate.table is not None:
        st.caption(literal(" ".join(estimate.cautions)))
        parts = st.expander("By type, year, area and source", type="compact", key="estimates", on_change="rerun")
        if parts.open:
            with parts:
                show_finding(replace(estimate, sentence="", cautions=()), heading=False)

with st.container(horizontal=True):
    for headline in cached(headlines, study, filters):
        st.metric(headline.label, f"{headline.count:,}", help=headline.meaning, border=True)

left, right = st.columns([3, 2], gap="large")
with left:
    if study.summary.news.incidents:
        show_finding(cached(outcomes, study, filters, exact=exact_addresses()))
    else:
        from darkfigure.views.maps import record_map

        show_finding(cached(record_map, study, filters))
with right:
    show_finding(cached(incidents_by_year, study, filters))

left, right = st.columns([3, 2], gap="large")
with left:
    if study.summary.news.articles:
        st.subheader("From articles to the list", anchor=False)
        st.markdown("Click a step to see its rows.")
        show_funnel()
with right:
    show_finding(cached(share_placed, study, filters))
