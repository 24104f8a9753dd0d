"""Opening a cluster, from the map, the table or a link, to the incidents and records inside it."""

from functools import partial

import pandas as pd
import streamlit as st

from darkfigure.ui import link
from darkfigure.ui.displays import offer_table, show_finding, show_rows, show_table
from darkfigure.ui.markdown import literal
from darkfigure.ui.session import current_study, exact_addresses
from darkfigure.views.finding import counted
from darkfigure.views.patterns.cluster_findings import ClusterFinding, cluster_rows
from darkfigure.views.patterns.sources import SourceName

_MOST_ROWS_SHOWN = 1000
_LISTENER = """
export default function ({ setTriggerValue }) {
  const opened = ({ detail }) => setTriggerValue("opened", detail);
  window.addEventListener("darkfigure-open", opened);
  return () => window.removeEventListener("darkfigure-open", opened);
}
"""
_listen_to_map = st.components.v2.component("map_listener", js=_LISTENER)


def show_clusters(finding: ClusterFinding) -> None:
    # A new key clears the table's tick, so that the same row can be opened again.
    table_key = f"cluster table {st.session_state.setdefault('clusters closed', 0)}"

    def open_row() -> None:
        link.write("cluster", [list(finding.members)[row] for row in st.session_state[table_key].selection.rows])

    def show_choices(table: pd.DataFrame) -> None:
        st.caption("To list a cluster's incidents, click its name on the map or tick its row here.")
        show_table(table, key=table_key, on_select=open_row, selection_mode="single-row")

    show_finding(finding, opener="List its incidents", show_table=show_choices)
    if opened := _listen_to_map(key="map listener", height=0, on_opened_change=lambda: None).opened:
        link.write("cluster", [str(opened)])
    for name in link.read("cluster")[-1:]:
        if name in finding.members:
            st.dialog(f"Cluster: {name}", width="large", on_dismiss=_close)(_show_members)(finding, name)
        else:
            link.forget(["cluster"])


def _close() -> None:
    link.forget(["cluster"])
    st.session_state["clusters closed"] += 1


def _show_members(finding: ClusterFinding, name: str) -> None:
    members, study = finding.members[name], current_study()
    rows = partial(cluster_rows, study, members, exact=exact_addresses())
    counts = counted(len(members[0]), "news incident"), counted(len(members[1]), "police record")
    st.markdown(literal(f"Its outline holds {counts[0]} and {counts[1]}."))
    sources: tuple[SourceName, ...] = ("news", "police")
    parts = list(zip(sources, counts, members, strict=True))
    for source, heading, own in parts if name.startswith("News") else parts[::-1]:
        if len(own):
            st.subheader(heading, anchor=False)
            if len(own) > _MOST_ROWS_SHOWN:
                st.caption(f"These are the first {_MOST_ROWS_SHOWN:,}. The downloads hold them all.")
            show_rows(rows(source, most=_MOST_ROWS_SHOWN))
            offer_table(
                partial(rows, source), title=f"{study.name} cluster {name} {source}", formats=("csv", "xlsx", "geojson")
            )
