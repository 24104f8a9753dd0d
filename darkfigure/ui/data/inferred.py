"""What the last build inferred from the police files, and the user's say over it."""

import datetime as dt
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from msgspec.structs import replace

from darkfigure.police.counts import StandIn
from darkfigure.police.coverage import CoverageEdit, FileCoverage, Span
from darkfigure.study.built import BuiltStudy
from darkfigure.ui.data.draft import Draft, DraftFile, bound_choice
from darkfigure.ui.markdown import literal
from darkfigure.views.police_files import coverage_table
from extraction.incident_types import TYPE_LABELS
from geo.addresses.parser import parse_address

_EARLIEST, _LATEST = dt.date(1901, 1, 1), dt.date(2099, 12, 31)
_AREAS = {None: "Work it out", "boundary": "The whole boundary", "records": "Only where it has records"}


def show_stand_ins(draft: Draft, found: list[StandIn]) -> None:
    def overrule(label: str, verdict: bool) -> None:
        draft.set(stand_ins=draft.settings.stand_ins | {label: verdict})

    def mark_typed() -> None:
        if address := parse_address(st.session_state[f"{draft.key} mark"]):
            overrule(address.label(), True)
        st.session_state[f"{draft.key} mark"] = ""

    with st.expander(f"Stand-in locations: {len(found) or 'none'} found", key=f"{draft.key} stand-ins"):
        st.caption("A stand-in is not where its records happened, so it is kept off the maps. Untick any that is real.")
        notes = dict.fromkeys(draft.settings.stand_ins, "Set by you.")
        notes |= {place.label: f"{place.rows:,} rows. {place.reason}" for place in found}
        for label, note in notes.items():
            verdict = draft.settings.stand_ins.get(label, True)
            st.checkbox(
                f"**{literal(label)}**: {literal(note)}",
                verdict,
                key=f"{draft.key} stand-in {label} {verdict}",
                on_change=overrule,
                args=(label, not verdict),
            )
        st.text_input("Mark another block", key=f"{draft.key} mark", on_change=mark_typed, placeholder="600 Main St")


def show_coverage(draft: Draft, study: BuiltStudy) -> None:
    inferred = {coverage.file: coverage for coverage in study.coverage()}
    files = {file.path.name: file for file in draft.of_kind("police") if not file.is_new and file.path.name in inferred}
    if not files:
        return
    with st.expander("Coverage: the area, period and types that each file holds", key=f"{draft.key} coverage"):
        finding = coverage_table(study)
        st.caption(finding.sentence)
        st.dataframe(finding.table, hide_index=True)
        name = st.selectbox("Correct the coverage of", list(files), key=f"{draft.key} covered file")
        _edit_coverage(draft, files[name], inferred[name])


def _edit_coverage(draft: Draft, file: DraftFile, inferred: FileCoverage) -> None:
    edit: CoverageEdit = draft.option(file, "coverage", CoverageEdit())
    resets = f"{draft.key} {file.path} coverage resets"
    key = f"{resets} {st.session_state.get(resets, 0)}"

    def change(name: str, value: Any) -> None:
        file.edits["coverage"] = replace(draft.option(file, "coverage", CoverageEdit()), **{name: value})

    def from_widget(name: str) -> None:
        value = st.session_state[f"{key} {name}"]
        change(name, tuple(value) if isinstance(value, list) else value)

    def reset() -> None:
        file.edits["coverage"] = CoverageEdit()
        st.session_state[resets] = st.session_state.get(resets, 0) + 1

    first, last = (inferred.spans[0][0], inferred.spans[-1][1]) if inferred.spans else (None, None)
    cells = st.columns(3)
    for cell, name, label, day in (cells[0], "first", "First day", first), (cells[1], "last", "Last day", last):
        value = getattr(edit, name) or day
        cell.date_input(label, value, _EARLIEST, _LATEST, key=f"{key} {name}", on_change=from_widget, args=(name,))
    with cells[2]:
        bound_choice("Area", _AREAS, edit.area, partial(change, "area"), key=f"{key} area")
    covered = (
        [name for name, coverage in inferred.types.items() if coverage.spans] if edit.types is None else edit.types
    )
    st.multiselect(
        "Types that it holds",
        list(TYPE_LABELS),
        covered,
        TYPE_LABELS.__getitem__,
        key=f"{key} types",
        on_change=from_widget,
        args=("types",),
    )
    shown = st.session_state.setdefault(f"{key} first gaps", inferred.gaps if edit.gaps is None else list(edit.gaps))
    if (gaps := _edit_gaps(shown, f"{key} gaps")) != shown or (edit.gaps and "coverage" in file.edits):
        change("gaps", tuple(gaps))
    if edit != CoverageEdit():
        st.button("Infer it all again", key=f"{key} reset", on_click=reset)


def _edit_gaps(gaps: list[Span], key: str) -> list[Span]:
    columns = ["Gap from", "Gap to"]
    edited = st.data_editor(
        pd.DataFrame(gaps, columns=columns, dtype="datetime64[s]"),
        num_rows="dynamic",
        hide_index=True,
        column_config={name: st.column_config.DateColumn() for name in columns},
        key=key,
    )
    days = (sorted(pd.Timestamp(day).date() for day in row) for row in edited.dropna().itertuples(index=False))
    return [(first, last) for first, last in days]
