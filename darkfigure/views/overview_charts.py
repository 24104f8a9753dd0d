"""The overview's charts, from tables that are already counted."""

import altair as alt
import pandas as pd

from geo.maps.palette import NEUTRAL, NEWS, POLICE

ENOUGH_PLACED = 0.85
SOURCES = {"News incidents": NEWS, "Police cases": POLICE}
_SOURCE_COLOURS = alt.Scale(domain=list(SOURCES), range=list(SOURCES.values()))
COVERED, PARTLY_COVERED, UNCOVERED = "Covered", "Partly covered", "Not covered by the police files"


def _year_axis(years: pd.Series) -> alt.X:
    span = list(range(int(years.min()), int(years.max()) + 1)) if len(years) else []
    step = next((step for step in (1, 2, 5, 10) if len(span) <= 11 * step), 25)
    axis = alt.Axis(labelAngle=0, values=[year for year in span if year % step == 0], ticks=False, labelPadding=6)
    return alt.X("Year:O", title=None, axis=axis, scale=alt.Scale(domain=span, paddingInner=0))


def year_bars(table: pd.DataFrame) -> alt.VConcatChart:
    base = alt.Chart(table, height=165).encode(_year_axis(table["Year"]))
    shades = alt.Scale(domain=[UNCOVERED, PARTLY_COVERED], range=[f"{NEUTRAL}40", f"{NEUTRAL}1c"])
    legend = alt.Legend(orient="bottom", title=None, labelLimit=300, direction="vertical", symbolType="square")
    shading = (
        base.transform_filter(alt.datum.Coverage != COVERED)
        .mark_rect()
        .encode(alt.Color("Coverage:N", scale=shades, legend=legend if (table["Coverage"] != COVERED).any() else None))
    )
    charts = (
        shading.properties(title=alt.Title(name, anchor="start", fontSize=13))
        + base.mark_bar(color=colour, width=alt.RelativeBandSize(0.72)).encode(
            alt.Y(f"{name}:Q", title=None, axis=alt.Axis(tickCount=4, tickMinStep=1, format=",d", minExtent=40)),
            tooltip=["Year:O", alt.Tooltip(f"{name}:Q", format=","), "Coverage:N"],
        )
        for name, colour in SOURCES.items()
        if name in table
    )
    return alt.vconcat(*charts, autosize={"type": "fit-x", "contains": "padding"})


def share_lines(table: pd.DataFrame) -> alt.TopLevelMixin:
    lines = (
        alt.Chart(table)
        .mark_line(point=True)
        .encode(
            _year_axis(table["Year"]),
            alt.Y("Share:Q", title=None, axis=alt.Axis(format="%", tickCount=5), scale=alt.Scale(domain=[0, 1])),
            alt.Color("Source:N", scale=_SOURCE_COLOURS, legend=alt.Legend(orient="bottom", title=None)),
            tooltip=["Source:N", "Year:O", "Rows:Q", "Placed:Q", alt.Tooltip("Share:Q", format=".1%")],
        )
    )
    enough = alt.Chart().mark_rule(strokeDash=[5, 4], color=NEUTRAL).encode(y=alt.datum(ENOUGH_PLACED))
    return alt.layer(enough, lines, data=table.head(1), height=290)
