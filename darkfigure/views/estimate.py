"""The study's one number, as a sentence that can be quoted, and the same number for each part of the study."""

import altair as alt
import numpy as np
import pandas as pd

from darkfigure.exports.estimates import countable, estimates
from darkfigure.linking.estimate import FEWEST_INCIDENTS
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.views.finding import Finding
from extraction.incident_types import TYPE_LABELS
from geo.maps.palette import NEWS

TITLE = "The share with no record"
_PLURALS = {
    "sexual": "sexual offences",
    "homicide": "killings",
    "assault": "assaults",
    "robbery": "robberies",
    "burglary": "burglaries",
    "theft": "thefts",
    "vehicle_theft": "vehicle thefts",
    "shooting": "shootings",
}
_MOST_IN_CHART = 30
_NO_TOTAL = (
    "This is a share of what the news tells, and not of all crime. It does not show that nobody told the police, "
    "because published files omit some cases that police attended."
)
_METHOD = (
    "Each incident has a probability of having a record in the files, and one of having none. The share adds these up "
    "over the incidents whose place, day and type the files cover, so an undecided incident counts in part. The range "
    "in brackets is a 95% interval. It allows for the undecided incidents and for errors in linking, and it narrows as "
    f"you review. A group of fewer than {FEWEST_INCIDENTS} incidents is given no share."
)


def share_with_no_record(study: BuiltStudy, filters: Filters) -> Finding:
    if study.summary.news.weights is None:
        return Finding(TITLE, "Rebuild this study on the Data page to estimate the share with no record.")
    table = estimates(study, filters, exact=False)
    count, share = table.at[0, "incidents"], table.at[0, "share"]
    if pd.isna(share):
        return Finding(
            TITLE,
            f"Too few of the crimes in the news could be in these files to give a share with no record: "
            f"{count:,}, where at least {FEWEST_INCIDENTS} are needed.",
        )
    about = "under 1%" if share < 0.005 else f"about {share:.0%}"
    parts = _for_readers(table)
    sentence = (
        f"Of {count:,} {_noun(countable(study, filters))} in the news that these files could hold, {about} "
        f"({parts.at[0, 'At least, %']}% to {parts.at[0, 'At most, %']}%) have no record in them."
    )
    return Finding(TITLE, sentence, chart=_ranges(parts), table=parts, cautions=(_NO_TOTAL,), method=_METHOD)


def _noun(incidents: pd.DataFrame) -> str:
    for column in "type", "subtype":
        if len(kinds := incidents[column].unique()) == 1 and kinds[0] in _PLURALS:
            return _PLURALS[kinds[0]]
    return "crimes"


def _for_readers(table: pd.DataFrame) -> pd.DataFrame:
    """A group with one value says no more than the whole, and is left out."""
    rows = table[(table["group"] == "all") | (table.groupby("group")["value"].transform("size") > 1)]
    names = rows["value"].where(rows["group"] != "type", rows["value"].map(TYPE_LABELS))
    percent = {
        "No record, %": np.round(100 * rows["share"]),
        "At least, %": np.floor(100 * rows["low"]),
        "At most, %": np.ceil(100 * rows["high"]),
    }
    return pd.DataFrame(
        {"By": rows["group"].str.capitalize(), "Group": names.replace("", "All"), "Incidents": rows["incidents"]}
        | {heading: pd.Series(numbers, dtype="Int64") for heading, numbers in percent.items()}
    )


def _ranges(parts: pd.DataFrame) -> alt.TopLevelMixin | None:
    shown = parts.dropna().nlargest(_MOST_IN_CHART, "Incidents").sort_index()
    if len(shown) < 2:
        return None
    labels = shown["Group"] + " (" + shown["Incidents"].map("{:,}".format) + ")"
    numbers = shown.iloc[:, 3:].astype(int).set_axis(["share", "low", "high"], axis="columns")
    base = alt.Chart(numbers.assign(label=labels)).encode(alt.Y("label:N", sort=None, title=None))
    across = alt.X("low:Q", title="Incidents with no record, % (dot), and the 95% interval (line)")
    return alt.layer(
        base.mark_rule(color=NEWS, strokeWidth=2).encode(across, alt.X2("high:Q")),
        base.mark_circle(color=NEWS, size=70, opacity=1).encode(alt.X("share:Q")),
        height=alt.Step(24),
    )
