"""The main reasons why incidents could not be checked, each with the one change that mends them all."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from darkfigure.pipeline.changes import Changes
from darkfigure.statuses import UNREPORTED
from darkfigure.store.settings import Settings
from darkfigure.study.built import BuiltStudy
from darkfigure.study.obstacles import (
    Obstacle,
    listed_off_the_map,
    obstacles,
    unknown_places,
    with_local_names,
    with_named_places,
)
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
    places_offered = any(obstacle.remedy == "places" for obstacle in found[:_MOST_REASONS])
    if len(listed := cached(listed_off_the_map, study)):
        with st.container(border=True, gap="xsmall"):
            _show_listed(len(listed))
            if not places_offered and listed["place"].ne("").any():
                _show_places(study, "Put them on the map")
                places_offered = True
    if study.settings.named_places and not places_offered:
        _show_places(study, "The places that you have put on the map")


def _show_listed(count: int) -> None:
    rows = "1 row with no record found is" if count == 1 else f"{count:,} rows with no record found are"
    st.markdown(
        f"**{rows} not on the map.** A record that words the place differently would have been missed. "
        "Put each named place on the map, or correct its address in Review. "
        "A list of places or a fuller street file may also help."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("[Add the file](#add-files)", width="content")
        link_to_review("Review the list", queue=UNREPORTED)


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
        both = study, BuiltStudy.open(study.path)
        counts = {
            "Incidents that could not be checked": [sum(len(one.ids) for one in obstacles(each)) for each in both],
            "Rows with no record found": [each.incidents()["status"].eq(UNREPORTED).sum() for each in both],
        }
        return " ".join(f"{what}: {before:,} before, {after:,} now." for what, (before, after) in counts.items())

    start_build(study.path, study.path, study.name, Changes(edit=edit), then=outcome)
    st.rerun()
