"""Clusters of both sources, and hot spots."""

from typing import cast

import streamlit as st

from darkfigure.ui.clusters import show_clusters
from darkfigure.ui.displays import (
    choose,
    choose_like_with_like,
    choose_source,
    choose_with_captions,
    optional_number,
    show_finding,
    switch,
)
from darkfigure.ui.session import cached, current_filters, current_study
from darkfigure.views.patterns.cluster_findings import Method, clusters, hot_spots

METHODS = {"DBSCAN": "One reach for the whole map", "HDBSCAN": "Adapts to busy and quiet parts"}

st.title("Clusters")
study, filters = current_study(), current_filters()

with st.container(horizontal=True, horizontal_alignment="distribute"):
    view = choose("View", ["Clusters", "Hot spots"], key="view")
    settings = st.popover("Settings", icon=":material/tune:")

if view == "Clusters":
    with settings:
        method = cast("Method", choose_with_captions("Method", METHODS, key="method"))
        radius = None
        if method == "DBSCAN":
            radius = optional_number(
                "Reach, in metres", key="reach", low=50, high=2000, step=50, hint="Blocks this close can join."
            )
        hint = "A higher number keeps only the strongest clusters."
        news_minimum = optional_number("Fewest news incidents", key="fewest_news", low=2, high=1_000_000, hint=hint)
        police_minimum = optional_number("Fewest police records", key="fewest_police", low=2, high=1_000_000, hint=hint)
        like_with_like = choose_like_with_like()
    hint = "Click a number to zoom in, and a block to see what is there."
    all_markers = switch("Show markers outside the clusters too", key="all_markers", default=False, hint=hint)
    finding = cached(
        clusters,
        study,
        filters,
        method=method,
        radius=radius,
        news_minimum=news_minimum,
        police_minimum=police_minimum,
        like_with_like=like_with_like,
        all_markers=all_markers,
    )
    show_clusters(finding)
else:
    with settings:
        hint = "Wider hexagons find districts; narrower ones find corners."
        width = optional_number("Hexagon width, in metres", key="hexagon", low=100, high=5000, step=50, hint=hint)
    show_finding(cached(hot_spots, study, filters, source=choose_source(), width=width))
