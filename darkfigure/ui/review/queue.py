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
from darkfigure.study.reviewing import DOUBTFUL_FIRST, review_queue
from darkfigure.ui.messages import show_nothing
from darkfigure.ui.review.case import show_case
from darkfigure.ui.review.position import Position, go_to, show_last_verdict, show_problem
from darkfigure.ui.session import cached

_CHOICES = {
    "waiting": "All, doubtful first",
    **{s: STATUS_LABELS[s] for s in DOUBTFUL_FIRST},
    "done": "Already reviewed",
}


def show_queue(study: BuiltStudy, filters: Filters) -> None:
    every = cached(review_queue, study, filters)
    with st.container(horizontal=True, vertical_alignment="center"):
        choice = st.selectbox(
            "Queue",
            _CHOICES,
            format_func=_CHOICES.__getitem__,
            key="review queue",
            on_change=go_to,
            args=(None,),
            label_visibility="collapsed",
            width=190,
        )
        ids = _chosen(every, choice)
        asked = st.query_params.get("incident")
        is_gone = asked is not None and not (study.reviewed.incidents["id"] == asked).any()
        current = next(iter(ids.head(1)), None) if asked is None or is_gone else asked
        go_to(current)
        next_id = _show_steps(ids, current)
        show_last_verdict(study)
    show_problem()
    if is_gone:
        # No other incident takes its place unasked, or a click meant for one could fall on the other.
        go_to(asked)
        st.info("That incident has been rejected, or a rebuild has merged it with another.", icon=":material/info:")
        st.button("Go on with the queue", on_click=go_to, args=(None,), type="primary")
    elif current is not None:
        show_case(Position(study, current, next_id))
        _load_linker_once(study, study.path, study.build_version)
    elif every.empty:
        show_nothing("There are no news incidents of these years and types to review.", key="review")
    else:
        st.success("No incident is waiting in this queue.", icon=":material/check_circle:")


def _chosen(queue: pd.DataFrame, choice: str) -> pd.Series:
    wanted = queue["reviewed"] if choice == "done" else ~queue["reviewed"]
    return queue["id"][wanted & (queue["status"] == choice) if choice in DOUBTFUL_FIRST else wanted]


def _show_steps(ids: pd.Series, current: str | None) -> str | None:
    """Return the incident that comes next."""
    place = next(iter(np.flatnonzero(ids == current).tolist()), None)
    previous = following = next(iter(ids.head(1)), None)
    if place is not None:
        previous, following = (ids.iloc[(place + step) % len(ids)] if len(ids) > 1 else None for step in (-1, 1))
    for label, icon, target in ("Back", "chevron_left", previous), ("Skip", "chevron_right", following):
        st.button(label, on_click=go_to, args=(target,), icon=f":material/{icon}:", disabled=target is None)
    st.caption(f"{len(ids):,} in the queue" if place is None else f"{place + 1:,} of {len(ids):,}", width="content")
    return following


@st.cache_resource(max_entries=2, show_spinner=False)
def _load_linker_once(_study: BuiltStudy, path: Path, build: str) -> None:
    """While the reviewer reads the first story."""
    threading.Thread(target=load_linker, args=(_study.results,), daemon=True).start()
