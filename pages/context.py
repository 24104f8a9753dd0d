"""Context: neighbourhoods, nearness to places, and weather."""

import streamlit as st

from darkfigure.ui.displays import choose, choose_source, show_finding
from darkfigure.ui.session import cached, current_filters, current_study
from darkfigure.views.patterns.areas import areas
from darkfigure.views.patterns.factor_findings import place_factors, weather_factors

st.title("Context")
study, filters = current_study(), current_filters()

with st.container(horizontal=True, gap="medium"):
    view = choose("View", ["Areas", "Places", "Weather"], key="view")
    source = "police" if view == "Areas" else choose_source()

if view == "Areas":
    finding = cached(areas, study, filters)
else:
    finding = cached(place_factors if view == "Places" else weather_factors, study, filters, source=source)

show_finding(finding)
