"""Stories that gave no incident: scenes read as no crime, to bring back, and crimes with no place, to mark."""

import pandas as pd
import streamlit as st

from darkfigure.errors import InputError
from darkfigure.exports.disclosure import disclose_row
from darkfigure.study import reviewing
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.study.searching import find_stories
from darkfigure.ui.markdown import literal
from darkfigure.ui.review.case import show_stories
from darkfigure.ui.review.marking import show_link_to_added, show_story_heading, show_story_to_mark
from darkfigure.ui.review.position import keep_problem, remember, reviewer, show_last_verdict, show_problem, show_undo
from extraction.incident_types import EVENT_LABELS

_A_PAGE = 8
_NO_PLACE = "no place"


def show_set_aside(study: BuiltStudy, filters: Filters) -> None:
    scenes = filters.apply(study.set_aside())
    groups = {str(event): own for event, own in scenes.groupby("event", observed=True)}
    if len(placeless := filters.apply(study.placeless_stories())):
        groups[_NO_PLACE] = placeless
    labels = EVENT_LABELS | {_NO_PLACE: "A crime with no place"}
    with st.container(horizontal=True, vertical_alignment="center"):
        typed = st.text_input(
            "Find any story",
            type="search",
            placeholder="Any story, by headline, day or id",
            label_visibility="collapsed",
            width=290,
        ).strip()
        about = "These stories gave no incident, so they are on no map or list." if groups else "Nothing is set aside."
        st.caption("Open a story to add an incident that was missed." if typed else about, width="stretch")
        show_link_to_added(study)
        show_undo(study)
    show_last_verdict(study)
    show_problem()
    if typed:
        groups, labels = {_NO_PLACE: find_stories(study, typed)}, {_NO_PLACE: "Stories found"}
    if not groups:
        return
    reason = st.pills(
        "Reason",
        list(groups),
        default=next(iter(groups)),
        required=True,
        format_func=lambda name: f"{labels[name]} ({len(groups[name]):,})",
        label_visibility="collapsed",
    )
    rows, entries = groups[reason], st.container()
    pages = -(-len(rows) // _A_PAGE)
    page = st.pagination(pages, key=f"set aside {reason} {pages}") if pages > 1 else 1
    for _, row in rows.iloc[(page - 1) * _A_PAGE :].head(_A_PAGE).iterrows():
        with entries.container(border=True):
            (_show_story if reason == _NO_PLACE else _show_scene)(study, row)


def _show_scene(study: BuiltStudy, scene: pd.Series) -> None:
    place = disclose_row(scene, exact=True)["address"]

    def bring_back() -> None:
        try:
            verdict = reviewing.correct(study, scene["id"], is_crime=True, reviewer=reviewer())
        except InputError as error:
            keep_problem(error)
        else:
            remember(study, verdict, scene["id"], f"Saved. {place} is now an incident.")

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{literal(place)}** · {literal(scene['reason'])}", width="stretch")
        st.button("It is a crime", f"bring back {study.build_version} {scene['id']}", on_click=bring_back)
    show_stories(study, scene)


def _show_story(study: BuiltStudy, article: pd.Series) -> None:
    show_story_heading(study, article)
    show_story_to_mark(study, article.name, label="Read it, and mark the place", key=f"story {article.name}")
