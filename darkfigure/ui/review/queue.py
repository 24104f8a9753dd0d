"""Which incident is before the reviewer, and the way to the others."""

import threading
from pathlib import Path

import numpy as np
import pandas as pd
import streamlit as st

from darkfigure.pipeline.relinking import load_linker
from darkfigure.statuses import STATUS_LABELS
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.study.obstacles import obstacles
from darkfigure.study.reviewing import DOUBTFUL_FIRST, review_queue
from darkfigure.study.searching import find_incidents
from darkfigure.ui.messages import show_nothing
from darkfigure.ui.review.case import show_case
from darkfigure.ui.review.position import Position, go_to, show_last_verdict, show_problem, show_undo
from darkfigure.ui.session import cached

_CHOICES = {
    "waiting": "All, doubtful first",
    **{s: STATUS_LABELS[s] for s in DOUBTFUL_FIRST},
    "done": "Already reviewed",
}
_MOST_OBSTACLES = 40


def show_queue(study: BuiltStudy, filters: Filters) -> None:
    every = cached(review_queue, study, filters)
    stuck = {obstacle.key: obstacle for obstacle in cached(obstacles, study)[:_MOST_OBSTACLES]}
    choices = _CHOICES | {key: obstacle.label for key, obstacle in stuck.items()}
    if (wanted := st.query_params.pop("queue", None)) in choices:
        st.session_state["review queue"], st.session_state["review search"] = wanted, ""
    shown = st.query_params.get("incident")
    with st.container(horizontal=True, vertical_alignment="center"):
        choice = st.selectbox(
            "Queue",
            choices,
            format_func=choices.__getitem__,
            key="review queue",
            label_visibility="collapsed",
            width=190,
            persist_state="session",
        )
        typed = st.text_input(
            "Search",
            key="review search",
            type="search",
            placeholder="Address, day or reference",
            label_visibility="collapsed",
            width=240,
            persist_state="session",
        ).strip()
        # Not by `on_change`, which also fires when a link cuts a run short, and would drop the link's incident.
        before, st.session_state["review chosen"] = st.session_state.get("review chosen"), (choice, typed)
        if shown and before and before[0] in choices and before != (choice, typed):
            Position(study, shown, None).leave_for(None)
            st.rerun()
        if typed:  # in the whole study, whatever the queue and the filters
            every = cached(review_queue, study, Filters())
            chosen = every.index.isin(find_incidents(study, typed))
        else:
            chosen = every["id"].isin(stuck[choice].ids).to_numpy() if choice in stuck else _chosen(every, choice)
        is_gone = shown is not None and not (study.reviewed.incidents["id"] == shown).any()
        current = next(iter(every["id"][chosen].head(1)), None) if shown is None or is_gone else shown
        go_to(current)
        next_id = _show_steps(study, every["id"], chosen, current, where="found" if typed else "in the queue")
        show_undo(study)
    show_last_verdict(study)
    show_problem()
    if is_gone:
        # No other incident takes its place unasked, or a click meant for one could fall on the other.
        go_to(shown)
        st.info("That incident has been rejected, or a rebuild has merged it with another.", icon=":material/info:")
        st.button("Go on with the queue", on_click=go_to, args=(None,), type="primary")
    elif current is not None:
        show_case(Position(study, current, next_id))
        _load_linker_once(study, study.path, study.build_version)
    elif typed:
        st.info("No incident has that address, day or reference. Try fewer words.", icon=":material/search_off:")
    elif every.empty:
        show_nothing("There are no news incidents of these years and types to review.", key="review")
    else:
        st.success("No incident is waiting in this queue.", icon=":material/check_circle:")


def _chosen(queue: pd.DataFrame, choice: str) -> np.ndarray:
    wanted = queue["reviewed"] if choice == "done" else ~queue["reviewed"]
    return (wanted & (queue["status"] == choice) if choice in DOUBTFUL_FIRST else wanted).to_numpy()


def _show_steps(
    study: BuiltStudy, ids: pd.Series, chosen: np.ndarray, current: str | None, *, where: str
) -> str | None:
    """Return the incident that comes next. One that a correction has taken out of the queue still marks the place."""
    here = next(iter(np.flatnonzero(ids == current).tolist()), -1)
    others = np.flatnonzero(chosen & (ids != current).to_numpy())
    before = int(np.searchsorted(others, here))
    previous, following = (ids.iloc[others[at % len(others)]] if len(others) else None for at in (before - 1, before))
    leave_for = Position(study, current, None).leave_for if current else go_to
    for label, icon, target in ("Back", "chevron_left", previous), ("Skip", "chevron_right", following):
        st.button(label, on_click=leave_for, args=(target,), icon=f":material/{icon}:", disabled=target is None)
    count = f"{before + 1:,} of {chosen.sum():,}" if here >= 0 and chosen[here] else f"{chosen.sum():,}"
    st.caption(f"{count} {where}", width="stretch")
    return following


@st.cache_resource(max_entries=2, show_spinner=False)
def _load_linker_once(_study: BuiltStudy, path: Path, build: str) -> None:
    """While the reviewer reads the first story."""
    threading.Thread(target=load_linker, args=(_study.results,), daemon=True).start()
