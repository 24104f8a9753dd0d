"""The police records, searched by words and days, or opened on an incident's day."""

import datetime as dt

import pandas as pd
import streamlit as st

from darkfigure.exports.police import police_rows
from darkfigure.filters import Filters
from darkfigure.reviews.nearest import incident_days
from darkfigure.reviews.verdicts import EARLIEST_DAY, LATEST_DAY
from darkfigure.study import Study
from darkfigure.ui.downloads import offer_table
from darkfigure.ui.messages import show_nothing
from darkfigure.ui.review.desk import go_to
from darkfigure.ui.session import cached
from darkfigure.ui.text import literal
from darkfigure.views.incident_map import when
from darkfigure.views.record_search import distances, search_records
from extraction.incident_types import TYPE_LABELS

_ROWS_A_PAGE = 500


def show_search(study: Study, filters: Filters, *, exact: bool) -> None:
    if not study.summary.records.rows:
        st.info("The study has no police file. Add one on the Data page.", icon=":material/info:")
        return
    incident = _asked_incident(study, exact=exact)
    words, days = _ask(incident)
    point = None
    if incident is not None:
        filters = Filters()  # its record may be filed under another type, or in the next year
        point = (float(incident["longitude"]), float(incident["latitude"])) if incident["mappable"] else None
    rows = cached(search_records, study, filters, words, days, nearest_to=point)
    if not len(rows):
        message = "No record fits. Try fewer words or more days."
        st.info(message, icon=":material/info:") if incident is not None else show_nothing(message, key="records")
        return
    pages = -(-len(rows) // _ROWS_A_PAGE)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"Records: **{len(rows):,}**, {'nearest' if point else 'newest'} first.", width="stretch")
        offer_table(lambda: police_rows(study, study.records().take(rows), exact=exact), title="Police records")
    table = st.container()
    page = st.pagination(pages, key=f"records page {hash((filters, words, days))}") if pages > 1 else 1
    chosen = study.records().take(rows[(page - 1) * _ROWS_A_PAGE :][:_ROWS_A_PAGE])
    table.dataframe(
        _readable(study, chosen, point, exact=exact),
        hide_index=True,
        placeholder="",
        height=560 if len(chosen) > 15 else "content",
    )


def _asked_incident(study: Study, *, exact: bool) -> pd.Series | None:
    if (asked := st.query_params.get("incident")) is None:
        return None
    found = study.incidents()[study.incidents()["id"] == asked]
    if found.empty:
        st.info("That incident is no longer in the study, so these are all the records.", icon=":material/info:")
        return None
    incident = found.iloc[0]
    parts = incident["exact_address" if exact else "address"], TYPE_LABELS[incident["type"]], when(found).iloc[0]
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        about = literal(" · ".join(filter(None, parts)))
        st.markdown(f"**{about}**  \nEverything recorded then, whatever the sidebar's filters.", width="stretch")
        st.page_link("pages/review.py", label="Review", icon=":material/fact_check:", query_params={"incident": asked})
        st.button("All records", on_click=go_to, args=(None,), type="tertiary")
    return incident


def _ask(incident: pd.Series | None) -> tuple[str, tuple[dt.date, dt.date] | None]:
    span = None if incident is None else incident_days(incident)
    days = [min(max(dt.date.fromisoformat(str(day)), EARLIEST_DAY), LATEST_DAY) for day in span or ()]
    start: list[dt.date | None] = [*days] or [None, None]
    key = "" if incident is None else incident["id"]
    with st.container(horizontal=True):
        words = st.text_input("Search", key=f"record words {key}", placeholder="A street, an offence or a record's id")
        first, last = (
            st.date_input(label, day, EARLIEST_DAY, LATEST_DAY, key=f"{label} {key}", format="YYYY-MM-DD", width=140)
            for label, day in zip(("From", "To"), start, strict=True)
        )
    earliest, latest = sorted((first or EARLIEST_DAY, last or LATEST_DAY))
    return words, (earliest, latest) if first or last else None


def _readable(study: Study, chosen: pd.DataFrame, point: tuple[float, float] | None, *, exact: bool) -> pd.DataFrame:
    rows = police_rows(study, chosen, exact=exact)
    columns = {
        "Date": rows["date"].str.replace("T", " ").str[:16],
        "Metres away": distances(chosen, point).round(-1) if point else None,
        "Address": rows["address"].astype("str") + rows["stand_in"].map({True: " (stand-in)", False: ""}),
        "Offence": rows["offence"].astype("str"),
        "Type": rows["type"].astype("str").map(TYPE_LABELS),
        "Id": rows["id"].astype("str"),
        "In the news": rows["in_news"].map({True: "Yes", False: ""}),
        "File": rows["file"].astype("str") if len(study.coverage()) > 1 else None,
    }
    return pd.DataFrame({name: column for name, column in columns.items() if column is not None})
