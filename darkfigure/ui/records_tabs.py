"""The tabs of the Records page: the search, how incidents were filed, the news addresses, and what each file covers."""

import datetime as dt
from dataclasses import replace
from typing import Literal

import pandas as pd
import streamlit as st

from darkfigure.exports.address_matches import ABSENT, EXACT, ROUGH, addresses
from darkfigure.exports.disclosure import disclose_row
from darkfigure.exports.filed_offences import DIFFERENT, count_pairs, filed_incidents
from darkfigure.exports.study_tables import police_rows
from darkfigure.police.coverage import FileCoverage, Span
from darkfigure.store.summary import NewsSummary
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.study.nearest_records import incident_days
from darkfigure.study.reviewing import EARLIEST_DAY, LATEST_DAY
from darkfigure.ui.data.building import editable_draft, show_build
from darkfigure.ui.data.inferred import show_coverage, show_stand_ins
from darkfigure.ui.displays import offer_table, show_finding, show_map, show_table
from darkfigure.ui.markdown import literal
from darkfigure.ui.messages import show_nothing
from darkfigure.ui.page_links import link_to_review
from darkfigure.ui.review.position import go_to
from darkfigure.ui.session import cached
from darkfigure.views.filing import how_it_was_filed, readable_incidents
from darkfigure.views.finding import Finding, counted
from darkfigure.views.maps import coverage_map, when
from darkfigure.views.marked_text import ROLE_LABELS
from darkfigure.views.police_files import area_in_words, distances, search_records, type_in_words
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


def show_filing(study: BuiltStudy, filters: Filters, *, exact: bool) -> None:
    rows, pairs, finding = cached(_filing, study, filters, exact=exact)
    show_finding(replace(finding, table=None, method=""), heading=False)
    if finding.table is None:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Tick a line to see its incidents below.", width="stretch")
        offer_table(lambda: pairs, title=finding.title)
    key = f"filing {study.version} {filters}"
    ticked = _ticked(finding.table, key=key, mode="multi-row")
    differing = pairs.index[pairs["filed"].isin(DIFFERENT)].tolist()
    chosen = rows[rows["id"].isin(pairs["ids"][ticked or differing or pairs.index].explode())].iloc[::-1]
    which = "on the ticked lines" if ticked else "that were filed differently" if differing else "with a record"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**Incidents {which}: {len(chosen):,}.** Tick one to read its story.", width="stretch")
        offer_table(lambda: chosen, title="Filed incidents")
    if opened := _ticked(readable_incidents(chosen), key=f"{key} {ticked}", mode="single-row"):
        link_to_review("Read the story beside its record", incident=chosen["id"].iloc[opened[0]])
    st.expander("How this was worked out", type="compact").caption(literal(finding.method))


def _filing(study: BuiltStudy, filters: Filters, *, exact: bool) -> tuple[pd.DataFrame, pd.DataFrame, Finding]:
    rows = filed_incidents(study, filters, exact=exact)
    pairs = count_pairs(rows)
    return rows, pairs, how_it_was_filed(pairs)


def _ticked(table: pd.DataFrame, *, key: str, mode: Literal["single-row", "multi-row"]) -> list[int]:
    state = st.dataframe(table, hide_index=True, placeholder="", key=key, on_select="rerun", selection_mode=mode)
    return list(state["selection"]["rows"])


def show_addresses(study: BuiltStudy, filters: Filters, *, exact: bool) -> None:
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


def show_file_coverage(study: BuiltStudy) -> None:
    files = {file.file: file for file in study.coverage()}
    if not files:
        st.info("The study has no police file. Add one on the Data page.", icon=":material/info:")
        return
    st.markdown("A news incident outside what the police files cover is never listed as having no record.")
    name = st.selectbox("Police file", files, width=400) if len(files) > 1 else next(iter(files))
    _show_file(files[name])

    st.subheader("Stand-ins and corrections", anchor=False)
    for place in study.summary.records.stand_ins:
        state = "is kept off the maps" if place.applied else "looks like a stand-in, but you have marked it as real"
        st.markdown(f"**{literal(place.label)}** ({counted(place.rows, 'row')}) {state}. {literal(place.reason)}")
    if draft := editable_draft(study.path):
        show_stand_ins(draft, study.summary.records.stand_ins)
        show_build(draft, blocked=show_coverage(draft, study, of=name))

    st.subheader("Matches by chance", anchor=False)
    st.markdown(_chance_in_words(study.summary.news))


def _show_file(file: FileCoverage) -> None:
    map_column, words_column = st.columns(2, gap="medium")
    with map_column:
        if view := coverage_map(file):
            show_map(view, key="The area covered", height=500, downloads=False)
        else:
            st.caption("Its records give no area to draw. Add a boundary on the Data page.")
    with words_column:
        whole = [(file.spans[0][0], file.spans[-1][1])] if file.spans else []
        lines = {"Area": area_in_words(file), "Period": _dates(whole), "Gaps": _dates(file.gaps)}
        heading = f"**{literal(file.file)}**: {file.cases:,} cases" + ", with your corrections" * file.edited
        st.markdown("  \n".join([heading, *(f"{label}: {literal(words)}" for label, words in lines.items())]))
        types = [(TYPE_LABELS[kind], f"{own.cases:,}", type_in_words(file, kind)) for kind, own in file.types.items()]
        st.table(pd.DataFrame(types, columns=["Type", "Cases", "Covered"]).set_index("Type"), border="horizontal")


def _chance_in_words(news: NewsSummary) -> str:
    if not news.chance_trials:
        return "Too few dated incidents lie well within the police files' period to measure how many match by chance."
    return (
        f"With their dates moved by 364 days, {news.chance_matches:,} of {news.chance_trials:,} incidents "
        f"(**{news.chance_matches / news.chance_trials:.1%}**) still find a record. About that share of the incidents "
        "that truly have no record will be matched by coincidence."
    )


def _dates(spans: list[Span]) -> str:
    return ", ".join(f"{first} to {last}" for first, last in spans) or "none"


_ROWS_A_PAGE = 500


def show_search(study: BuiltStudy, filters: Filters, *, exact: bool) -> None:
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


def _asked_incident(study: BuiltStudy, *, exact: bool) -> pd.Series | None:
    if (asked := st.query_params.get("incident")) is None:
        return None
    found = study.incidents()[study.incidents()["id"] == asked]
    if found.empty:
        st.info("That incident is no longer in the study, so these are all the records.", icon=":material/info:")
        return None
    incident = found.iloc[0]
    parts = disclose_row(incident, exact=exact)["address"], TYPE_LABELS[incident["type"]], when(found).iloc[0]
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        about = literal(" · ".join(filter(None, parts)))
        st.markdown(f"**{about}**  \nEverything recorded then, whatever the sidebar's filters.", width="stretch")
        link_to_review(incident=asked)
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


def _readable(
    study: BuiltStudy, chosen: pd.DataFrame, point: tuple[float, float] | None, *, exact: bool
) -> pd.DataFrame:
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
