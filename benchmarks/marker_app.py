"""The baseline dashboard: a folium Marker for each row in a MarkerCluster, and a HeatMap.

Its scripts are inlined in place of folium's CDN links, so that it draws with no network.
"""

import sys
from pathlib import Path

import folium
import pandas as pd
import streamlit as st
from folium.plugins import HeatMap, MarkerCluster
from xstatic.pkg import leaflet, leaflet_markercluster

SCRIPTS = (
    Path(leaflet.BASE_DIR) / "leaflet.js",
    Path(leaflet_markercluster.BASE_DIR) / "leaflet.markercluster.js",
    Path(folium.__file__).parent / "templates" / "leaflet_heat.min.js",
)
STYLES = (Path(leaflet.BASE_DIR) / "leaflet.css", Path(leaflet_markercluster.BASE_DIR) / "MarkerCluster.Default.css")
DRAWN = "<script>requestAnimationFrame(() => (document.body.dataset.drawn = Date.now()))</script>"

rows = st.cache_data(pd.read_parquet)(sys.argv[1])
st.title("Markers")
span = int(rows["year"].min()), int(rows["year"].max())
first, last = st.slider("Years", *span, span)
# Drawing every row before the first change would only double the wait.
if (first, last) != span:
    places = rows.loc[rows["year"].between(first, last), ["latitude", "longitude"]].to_numpy().tolist()
    city = folium.Map(places[0], zoom_start=12, tiles=None, max_zoom=18)
    cluster = MarkerCluster().add_to(city)
    for place in places:
        folium.Marker(place).add_to(cluster)
    for part in (city, cluster, HeatMap(places).add_to(city)):
        part.default_js, part.default_css = [], []
    head = "".join(f"<script>{path.read_text()}\n</script>" for path in SCRIPTS)
    head += "".join(f"<style>{path.read_text()}</style>" for path in STYLES)
    st.iframe(city.get_root().render().replace("<head>", f"<head>{head}", 1) + DRAWN, height=500)
