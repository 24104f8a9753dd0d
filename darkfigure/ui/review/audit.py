"""Check the study: draw a sample, judge it blind, and see the precision, the recall and the reviewers' agreement."""

import time
from typing import Any

import pandas as pd
import streamlit as st

from darkfigure.errors import InputError
from darkfigure.privacy import blank_units
from darkfigure.reviews.audits import Answer, Audit
from darkfigure.study import auditing
from darkfigure.study.auditing import INCIDENT_ANSWERS, STORY_ANSWERS, STRATUM_LABELS
from darkfigure.study.built import BuiltStudy
from darkfigure.study.nearest_records import nearest_records
from darkfigure.ui.displays import offer_table
from darkfigure.ui.markdown import literal
from darkfigure.ui.page_links import link_to_review
from darkfigure.ui.review.case import show_place_and_day, show_story_and_map
from darkfigure.ui.review.marking import MOST_CHARACTERS, show_story_heading, show_story_to_mark
from darkfigure.ui.review.position import DOUBLE_CLICK_SECONDS, keep_problem, reviewer, show_problem
from darkfigure.ui.review.records import show_records
from darkfigure.views.audit import audit_finding, disputes
from extraction.incident_types import TYPE_LABELS

_DISPUTES_A_PAGE = 10


def show_audit(study: BuiltStudy) -> None:
    show_problem()
    if not (audits := auditing.audits(study)):
        st.markdown(
            "Find out how right this study is. Draw a random sample, and judge each incident from its story and the "
            "police records, without being shown what the study made of it. A second reviewer can judge the same "
            "sample. The report then gives precision, recall and your agreement."
        )
        _show_drawing(study, seed=1)
        return
    audit, name = audits[-1], reviewer()
    rows, mine = auditing.rows_now(study, audit), auditing.judged_by(study, audit, name)
    waiting = [at for at, row in enumerate(rows) if row is not None and at not in mine]
    with st.container(horizontal=True, vertical_alignment="center"):
        counts = (f"{who} has judged {len(own):,}." for who, own in auditing.judgements(study, audit).items())
        st.caption(literal(" ".join([f"The sample holds {len(rows):,}.", *counts])), width="stretch")
        last = max((one.id for one in mine.values()), default=0)
        st.button(
            "Undo",
            f"unjudge {last}",
            None,
            auditing.take_back,
            (study, last),
            icon=":material/undo:",
            disabled=not last,
        )
    if name and waiting:
        _show_question(study, audit, waiting[0], rows[waiting[0]])
        return
    if not name:
        st.info("To judge the sample, give your name at the top of the page.", icon=":material/badge:")
    if auditing.judgements(study, audit):
        _show_results(study)
    if name:
        _show_disputes(study, audit, rows)
    with st.expander("Draw a new sample", type="compact"):
        st.caption("It takes this one's place, and the report says how many were drawn before it.")
        _show_drawing(study, seed=audit.seed + 1)


def _show_drawing(study: BuiltStudy, *, seed: int) -> None:
    with st.container(horizontal=True):
        size = st.number_input("How many of each kind", 1, 1000, auditing.USUAL_SIZE, width=190)
        seed = st.number_input("Seed", 0, 10**9, seed, help="The same seed draws the same sample.", width=190)
    counts = {STRATUM_LABELS[name]: len(ids) for name, ids in auditing.strata(study).items()}
    table = pd.DataFrame({"In the study": counts}).assign(
        **{"In the sample": lambda all_: all_.iloc[:, 0].clip(0, size)}
    )
    st.table(table, border="horizontal", width="content")

    def draw() -> None:
        try:
            auditing.draw(study, size=size, seed=seed)
        except InputError as error:
            keep_problem(error)

    st.button(f"Draw these {table['In the sample'].sum():,}", f"draw {seed}", on_click=draw, type="primary")


def _show_question(study: BuiltStudy, audit: Audit, position: int, row: Any) -> None:
    key, name = f"audit {audit.id} {position} {study.build_version} {reviewer()}", reviewer()

    def give(answer: Answer, record_row: int | None = None) -> None:
        # The second half of a double click would fall on the next question's button.
        if time.monotonic() - st.session_state.get("audit moved on", 0.0) >= DOUBLE_CLICK_SECONDS:
            st.session_state["audit moved on"] = time.monotonic()
            try:
                auditing.judge(study, audit, position, answer, reviewer=name, record_row=record_row)
            except InputError as error:
                keep_problem(error)

    def offer_answers(answers: dict[Answer, str]) -> None:
        with st.container(horizontal=True):
            for answer, label in answers.items():
                if answer != "record":
                    st.button(label, f"{key} {answer}", on_click=give, args=(answer,))

    bare = study.as_built
    if audit.drawn[position].is_story:
        with st.container(border=True):
            st.subheader("Does this story report a specific crime, and where it happened?", anchor=False)
            st.markdown("The place may be an address, a street, or a named building or park.")
            offer_answers(STORY_ANSWERS)
        show_story_heading(bare, bare.articles().loc[row], typed=False)
        st.text(blank_units(bare.article_text(row))[:MOST_CHARACTERS])
        return
    incident = bare.incident(bare.results.table("incidents").at[row, "id"])
    # By date, since the usual order puts the linked record first.
    records = nearest_records(bare, incident["id"]).sort_values(["date", "id"])
    with st.container(border=True):
        show_place_and_day(incident)
        st.markdown(f"Choose its record, if one is there. {literal(_covered(bare, incident['type']))}")
        offer_answers(INCIDENT_ANSWERS)
    story_column, records_column = st.columns(2, gap="medium")
    with story_column:
        show_story_and_map(bare, incident, records, markable=False)

    def offer(record_row: int, record: pd.Series, key: str) -> None:
        st.button(INCIDENT_ANSWERS["record"], key, on_click=give, args=("record", record_row))

    with records_column:
        show_records(bare, incident["id"], records, offer, key=key, blind=True)


def _covered(study: BuiltStudy, kind: str) -> str:
    spans = ", ".join(f"{first} to {last}" for first, last in study.covered_spans(kind))
    words = TYPE_LABELS[kind].lower()
    return f"The police files hold {words} from {spans}." if spans else f"The police files hold little or no {words}."


def _show_results(study: BuiltStudy) -> None:
    finding = audit_finding(study, named=True)
    st.subheader(finding.title, anchor=False)
    st.markdown(literal(finding.sentence))
    if (table := finding.table) is not None:
        st.table(table, border="horizontal", hide_index=True)
        st.caption(literal(" ".join(finding.cautions)))
        offer_table(lambda: table, title=finding.title)
    st.expander("How this was worked out", type="compact").caption(literal(finding.method))


def _show_disputes(study: BuiltStudy, audit: Audit, rows: list[int | None]) -> None:
    """Only for a reviewer who has finished."""
    if not (found := disputes(study, audit)):
        return
    st.subheader(f"Where a reviewer differs from the study, or from another: {len(found):,}", anchor=False)
    st.caption("A judgement changes nothing in the study. To mend a row, give it a verdict.")
    entries, pages = st.container(), -(-len(found) // _DISPUTES_A_PAGE)
    page = st.pagination(pages, key=f"disputes {pages}") if pages > 1 else 1
    for position, words in found[(page - 1) * _DISPUTES_A_PAGE :][:_DISPUTES_A_PAGE]:
        drawn, row = audit.drawn[position], rows[position]
        with entries.container(border=True, gap="xsmall"):
            st.markdown(f"**{literal(drawn.about)}**  \n{literal(words)}")
            if row is not None and drawn.is_story:
                show_story_to_mark(study, row, label="Read it, and mark the place", key=f"dispute {position}")
            elif row in study.incidents().index:
                link_to_review(incident=study.incidents().at[row, "id"])
