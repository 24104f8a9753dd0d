"""The main reasons why incidents could not be checked, each with the one change that mends them all."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from darkfigure.pipeline.changes import Changes
from darkfigure.store.settings import Settings
from darkfigure.study.built import BuiltStudy
from darkfigure.study.obstacles import Obstacle, obstacles, unknown_places, with_local_names, with_named_places
from darkfigure.ui.data.jobs import start_build
from darkfigure.ui.markdown import literal
from darkfigure.ui.page_links import link_to, link_to_review
from darkfigure.ui.session import cached, exact_addresses
from darkfigure.views.mending import MAIN_REASONS, unchecked_in_words

Edit = Callable[[Settings], Settings]
_MOST_REASONS = 40


def show_mending(study: BuiltStudy) -> None:
    found = cached(obstacles, study) if study.coverage() else []
    if found:
        st.subheader(unchecked_in_words(study, found), anchor=False)
        for obstacle in found[:MAIN_REASONS]:
            _show_obstacle(study, obstacle)
    if rest := found[MAIN_REASONS:_MOST_REASONS]:
        with st.expander(f"More reasons: {len(rest):,}", type="compact"):
            for obstacle in rest:
                _show_obstacle(study, obstacle)
    if study.settings.named_places and all(obstacle.remedy != "places" for obstacle in found):
        _show_places(study, "The places that you have put on the map")


def _show_obstacle(study: BuiltStudy, obstacle: Obstacle) -> None:
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{literal(obstacle.sentence)}** {literal(obstacle.advice)}", width="stretch")
            label = {"town": "It is part of the city", "force": "The files hold its cases"}.get(obstacle.remedy)
            pressed = label and st.button(label, f"mend {study.build_version} {obstacle.key}")
            if obstacle.remedy in ("police", "streets"):
                st.markdown("[Add the file](#add-files)", width="content")
            if obstacle.remedy == "police":
                link_to("records", "Correct the coverage", view="Coverage")
            link_to_review("Review them", queue=obstacle.key)
        if pressed:
            _mend(study, partial(with_local_names, names=[obstacle.name]))
        if obstacle.remedy == "places":
            _show_places(study, "Put them on the map")


def _show_places(study: BuiltStudy, label: str) -> None:
    exact, placed = exact_addresses(), study.settings.named_places
    unknown = cached(unknown_places, study, exact=exact)
    rows: list[tuple] = [(name, count, placed.get(name, "")) for name, count in unknown.most_common()]
    # What was typed may be a house, or the building of a sexual offence.
    rows += [(name, None, where) for name, where in placed.items() if exact and name not in unknown]
    with st.expander(label, type="compact"), st.form(f"places {study.build_version} {exact}", border=False):
        st.caption(
            "Give an address, a latitude and longitude, or the name that your list of places uses. You can paste a "
            "column from a spreadsheet. Leave a place empty to keep it off the map."
            + " Tick “Show exact addresses” to see the buildings of sexual offences, and your earlier places."
            * (not exact)
        )
        table = pd.DataFrame(rows, columns=["Place", "Incidents", "Where it is"])
        edited = st.data_editor(table, hide_index=True, disabled=["Place", "Incidents"], placeholder="")
        if st.form_submit_button("Place them and rebuild", type="primary"):
            given = dict(zip(edited["Place"], edited["Where it is"].fillna(""), strict=True))
            _mend(study, partial(with_named_places, places=given))


def _mend(study: BuiltStudy, edit: Edit) -> None:
    if edit(study.settings) == study.settings:
        st.info("That changes none of the study's settings.", icon=":material/info:")
        return

    def outcome() -> str:
        before, after = (sum(len(one.ids) for one in obstacles(s)) for s in (study, BuiltStudy.open(study.path)))
        return f"Incidents that could not be checked: {before:,} before, {after:,} now."

    start_build(study.path, study.path, study.name, Changes(edit=edit), then=outcome)
    st.rerun()
