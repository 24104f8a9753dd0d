"""What each police file covers and its stand-in locations, both open to correction, and the chance rate."""

import pandas as pd
import streamlit as st

from darkfigure.coverage.model import FileCoverage, Span
from darkfigure.study import Study
from darkfigure.summary import NewsSummary
from darkfigure.ui.data.building import show_build
from darkfigure.ui.data.draft import Draft
from darkfigure.ui.data.inferred import show_coverage, show_stand_ins
from darkfigure.ui.findings import show_map
from darkfigure.ui.text import literal
from darkfigure.views.small_maps import coverage_map
from extraction.incident_types import TYPE_LABELS


def show_file_coverage(study: Study) -> None:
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
        st.markdown(f"**{literal(place.label)}** ({place.rows:,} rows) {state}. {literal(place.reason)}")
    _show_editors(study)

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
        lines = {"Area": file.area_note, "Period": _dates(whole), "Gaps": _dates(file.gaps)}
        heading = f"**{literal(file.file)}**: {file.cases:,} cases" + ", with your corrections" * file.edited
        st.markdown("  \n".join([heading, *(f"{label}: {literal(words)}" for label, words in lines.items())]))
        types = [
            (
                TYPE_LABELS[kind],
                f"{own.cases:,}",
                "Yes"
                if own.spans and own.spans == file.spans
                else _dates(own.spans)
                if own.spans
                else f"No: {own.note}",
            )
            for kind, own in file.types.items()
        ]
        st.table(pd.DataFrame(types, columns=["Type", "Cases", "Covered"]).set_index("Type"), border="horizontal")


def _show_editors(study: Study) -> None:
    """The Data page's editors, on a draft of their own, so that a rebuild here takes in nothing half done there."""
    key = f"coverage draft {study.path} {study.build_version}"
    if key not in st.session_state:
        st.session_state[key] = Draft(study.path)
    draft = st.session_state[key]
    show_stand_ins(draft, study.summary.records.stand_ins)
    show_coverage(draft, study)
    if show_build(draft, blocked=False):
        st.rerun()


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
