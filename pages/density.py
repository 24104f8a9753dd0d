"""Density: news beside police, the gaps between them, and how both vary by year and by time."""

from typing import Any

import streamlit as st

from darkfigure.ui.displays import (
    choose,
    choose_like_with_like,
    choose_source,
    choose_source_or_both,
    choose_years,
    optional_number,
    show_finding,
)
from darkfigure.ui.session import cached, current_filters, current_study
from darkfigure.views.patterns.by_time import Cycle, by_time, hours_of_the_week
from darkfigure.views.patterns.by_year import by_year, change_between_periods, comparable_years
from darkfigure.views.patterns.density_findings import coverage_ratio, density_pair, unreported_ratio
from darkfigure.views.patterns.pairs_by_year import pairs_by_year

CYCLES: dict[str, Cycle] = {"Time of day": "time of day", "Weekend": "weekday or weekend", "Season": "season"}

st.title("Density")
study, filters = current_study(), current_filters()

with st.container(horizontal=True, horizontal_alignment="distribute"):
    view = choose("View", ["News and police", "Gaps", "By year", "By time"], key="view")
    settings = st.popover("Settings", icon=":material/tune:")
with settings:
    hint = "How far each incident is spread. Less shows single blocks; more shows districts."
    bandwidth = optional_number("Bandwidth, in metres", key="bandwidth", low=100, high=10_000, step=50, hint=hint)

if view == "News and police":
    with settings:
        like_with_like = choose_like_with_like()
    finding = cached(density_pair, study, filters, bandwidth=bandwidth, like_with_like=like_with_like)
elif view == "Gaps":
    questions = {"Records that made the news": coverage_ratio, "Stories with no record": unreported_ratio}
    finding = cached(questions[choose("Question", list(questions), key="of")], study, filters, bandwidth=bandwidth)
elif view == "By year":
    with st.container(horizontal=True, gap="medium"):
        form = choose("Form", ["Side by side", "Play", "Change"], key="form")
        only = choose_source() if form == "Change" else choose_source_or_both()
    if form == "Change":
        source = only or "police"
        years, spans = cached(comparable_years, study, filters, source), None
        if len(years) > 2:
            middle = (len(years) + 1) // 2
            left, right = st.columns(2, gap="large")
            with left:
                earlier = choose_years("Earlier period", years, (years[0], years[middle - 1]), key="earlier")
            with right:
                spans = earlier, choose_years("Later period", years, (years[middle], years[-1]), key="later")
        finding = cached(change_between_periods, study, filters, source=source, spans=spans, bandwidth=bandwidth)
    else:
        with settings:
            hint = "Pool years where points are few."
            pooled = optional_number("Years in each map", key="pool", low=1, high=50, hint=hint)
        options: dict[str, Any] = {"slider": form == "Play", "years_a_map": pooled, "bandwidth": bandwidth}
        if only:
            finding = cached(by_year, study, filters, source=only, **options)
        else:
            finding = cached(pairs_by_year, study, filters, **options)
else:
    with st.container(horizontal=True, gap="medium"):
        cycle, source = choose("Cycle", [*CYCLES, "Hour and weekday"], key="cycle"), choose_source()
    if cycle in CYCLES:
        finding = cached(by_time, study, filters, cycle=CYCLES[cycle], source=source, bandwidth=bandwidth)
    else:
        finding = cached(hours_of_the_week, study, filters, source=source)

show_finding(finding)
