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
from darkfigure.ui.data.draft import Draft, DraftFile
from darkfigure.ui.data.widgets import bound, bound_choice, bound_text
from darkfigure.ui.markdown import literal
from darkfigure.ui.messages import showing_errors
from darkfigure.views.police_files import coverage_table
from extraction.incident_types import TYPE_LABELS
from geo.addresses.parser import parse_address

_EARLIEST, _LATEST = dt.date(1901, 1, 1), dt.date(2099, 12, 31)
_AREAS = {None: "Work it out", "boundary": "The whole boundary", "records": "Only where it has records"}


def show_stand_ins(draft: Draft, found: list[StandIn]) -> None:
    def overrule(label: str, verdict: bool) -> None:
        draft.set(stand_ins={label: verdict})

    def mark(typed: str) -> None:
        if address := parse_address(typed):
            overrule(address.label(), True)

    with st.expander(f"Stand-in locations: {len(found) or 'none'} found", key=f"{draft.key} stand-ins"):
        st.caption("A stand-in is not where its records happened, so it is kept off the maps. Untick any that is real.")
        notes = dict.fromkeys(draft.settings.stand_ins, "Set by you.")
        notes |= {place.label: f"{place.rows:,} rows. {place.reason}" for place in found}
        for label, note in notes.items():
            verdict = draft.settings.stand_ins.get(label, True)
            widget = bound(verdict, partial(overrule, label), key=f"{draft.key} stand-in {label}")
            st.checkbox(f"**{literal(label)}**: {literal(note)}", **widget)
        bound_text("Mark another block", "", mark, key=f"{draft.key} mark", placeholder="600 Main St")


def show_coverage(draft: Draft, study: BuiltStudy, *, of: str | None = None) -> bool:
    """Whether the period as edited is impossible. `of` names the file, on a page that has chosen one already."""
    inferred = {coverage.file: coverage for coverage in study.coverage()}
    files = {file.path.name: file for file in draft.of_kind("police") if not file.is_new and file.path.name in inferred}
    if not files or (of and of not in files):
        return False
    label = f"Correct the coverage of {of}" if of else "Coverage: the area, period and types that each file holds"
    with st.expander(literal(label), key=f"{draft.key} coverage"):
        if not of:
            finding = coverage_table(study)
            st.caption(finding.sentence)
            st.dataframe(finding.table, hide_index=True)
            of = st.selectbox("Correct the coverage of", list(files), key=f"{draft.key} covered file")
        return _edit_coverage(draft, files[of], inferred[of])


def _edit_coverage(draft: Draft, file: DraftFile, inferred: FileCoverage) -> bool:
    edit: CoverageEdit = draft.option(file, "coverage", CoverageEdit())
    key = f"{draft.key} {file.key} coverage"
    choose = partial(draft.edit, file, "coverage")
    start, end = (inferred.spans[0][0], inferred.spans[-1][1]) if inferred.spans else (None, None)

    def change(name: str, value: Any) -> None:
        choose(replace(draft.option(file, "coverage", CoverageEdit()), **{name: value}))

    first, last = edit.first or start, edit.last or end
    cells = st.columns(3)
    for cell, name, label, day in (cells[0], "first", "First day", first), (cells[1], "last", "Last day", last):
        day = day and min(max(day, _EARLIEST), _LATEST)
        cell.date_input(label, None, _EARLIEST, _LATEST, **bound(day, partial(change, name), key=f"{key} {name}"))
    with cells[2]:
        bound_choice("Area", _AREAS, edit.area, partial(change, "area"), key=f"{key} area")
    if backwards := bool(first and last and first > last):
        st.error("The first day is after the last. Correct one of them.", icon=":material/error:")
    covered = [name for name, one in inferred.types.items() if one.spans] if edit.types is None else list(edit.types)
    widget = bound(covered, lambda types: change("types", tuple(types)), key=f"{key} types")
    st.multiselect("Types that it holds", list(TYPE_LABELS), format_func=TYPE_LABELS.__getitem__, **widget)
    shown = inferred.gaps if edit.gaps is None else list(edit.gaps)
    if (gaps := _edit_gaps(shown, f"{key} gaps {shown}")) != shown:
        change("gaps", tuple(gaps))
        st.rerun()
    if edit != CoverageEdit():
        st.button("Infer it all again", key=f"{key} reset", on_click=showing_errors()(choose), args=(CoverageEdit(),))
    return backwards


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
