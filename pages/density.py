"""Density: news beside police, the gaps between them, and how both vary by year and by time."""

import streamlit as st

from darkfigure.ui.displays import choose, choose_like_with_like, choose_source, optional_number, show_finding
from darkfigure.ui.session import cached, current_filters, current_study
from darkfigure.views.patterns.by_time import Cycle, by_time, hours_of_the_week
from darkfigure.views.patterns.by_year import by_year, change_between_periods, comparable_years
from darkfigure.views.patterns.density_findings import coverage_ratio, density_pair, unreported_ratio

CYCLES: dict[str, Cycle] = {"Time of day": "time of day", "Weekend": "weekday or weekend", "Season": "season"}

st.title("Density")
study, filters = current_study(), current_filters()

with st.container(horizontal=True, horizontal_alignment="distribute"):
    view = choose("View", ["News and police", "Gaps", "By year", "By time"], key="view")
    settings = st.popover("Settings", icon=":material/tune:")
with settings:
    hint = "How far each incident is spread. Less shows single blocks; more shows districts."
    bandwidth = optional_number("Bandwidth, in metres", low=100, high=10_000, step=50, hint=hint)

if view == "News and police":
    with settings:
        like_with_like = choose_like_with_like()
    finding = cached(density_pair, study, filters, bandwidth=bandwidth, like_with_like=like_with_like)
elif view == "Gaps":
    questions = {"Records that made the news": coverage_ratio, "Stories with no record": unreported_ratio}
    finding = cached(questions[choose("Question", list(questions), key="of")], study, filters, bandwidth=bandwidth)
elif view == "By year":
    with st.container(horizontal=True, gap="medium"):
        form, source = choose("Form", ["Side by side", "Play", "Change"], key="form"), choose_source()
    if form == "Change":
        years, spans = cached(comparable_years, study, filters, source), None
        if len(years) > 2:
            middle = (len(years) + 1) // 2
            left, right = st.columns(2, gap="large")
            spans = (
                left.select_slider("Earlier period", years, (years[0], years[middle - 1])),
                right.select_slider("Later period", years, (years[middle], years[-1])),
            )
        finding = cached(change_between_periods, study, filters, source=source, spans=spans, bandwidth=bandwidth)
    else:
        with settings:
            pooled = optional_number("Years in each map", low=1, high=50, hint="Pool years where points are few.")
        finding = cached(
            by_year, study, filters, source=source, slider=form == "Play", years_a_map=pooled, bandwidth=bandwidth
        )
else:
    with st.container(horizontal=True, gap="medium"):
        cycle, source = choose("Cycle", [*CYCLES, "Hour and weekday"], key="cycle"), choose_source()
    if cycle in CYCLES:
        finding = cached(by_time, study, filters, cycle=CYCLES[cycle], source=source, bandwidth=bandwidth)
    else:
        finding = cached(hours_of_the_week, study, filters, source=source)

show_finding(finding)
