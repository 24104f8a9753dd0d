"""The incidents for which no record was found, as a list and a map."""

from textwrap import shorten

import pandas as pd

from darkfigure.exports.catalogue import export_table
from darkfigure.exports.study_tables import incident_rows
from darkfigure.privacy import WITHHELD
from darkfigure.statuses import NOT_COVERED, POSSIBLE, STATUS_LABELS, STATUS_MEANINGS, UNCLEAR, UNREPORTED
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.views.finding import Finding
from darkfigure.views.maps import incident_map, status_layers, street_layers, when
from extraction.incident_types import TYPE_LABELS
from geo.maps.layers import Layer

TITLE = STATUS_LABELS[UNREPORTED]
LEFT_OFF = (POSSIBLE, UNCLEAR, NOT_COVERED)
_LONGEST_OFFENCE = 70


def unreported_list(study: BuiltStudy, filters: Filters, *, exact: bool = False) -> Finding:
    """The table holds the download's rows, newest first, and its index is the incidents' ids."""
    incidents = filters.apply(study.incidents())
    listed = incidents[incidents["status"] == UNREPORTED]
    if listed.empty:
        return Finding(TITLE, _why_empty(incidents["status"]), too_few=True)
    streets, along = street_layers(study, listed, exact=exact)
    layers: list[Layer] = [*streets, *status_layers(listed, exact=exact, grouped=len(listed) > 150)]
    unplaced = int((~listed["mappable"]).sum()) - along
    return Finding(
        TITLE,
        f"No record was found for {len(listed):,} of {len(incidents):,} news incidents. {STATUS_MEANINGS[UNREPORTED]}",
        map=incident_map(study, filters, layers, listed),
        table=_readable(export_table(study, "unreported", filters, exact).iloc[::-1]),
        cautions=(f"Listed, but not placed well enough to map: {unplaced:,}.",) if unplaced else (),
    )


def left_off_list(study: BuiltStudy, filters: Filters, *, exact: bool = False) -> Finding:
    """The incidents that are neither matched nor listed, each with its reason."""
    incidents = filters.apply(study.incidents())
    rows = incident_rows(study, incidents[incidents["status"].isin(LEFT_OFF)], exact=exact).iloc[::-1]
    rows = rows.sort_values("status", key=lambda statuses: statuses.map(LEFT_OFF.index), kind="stable")
    table = _readable(rows)
    table.insert(0, "Status", rows["finding"].to_numpy())
    counts = rows["status"].value_counts()
    sentence = " ".join(
        f"{STATUS_LABELS[status]} ({counts[status]:,}): {STATUS_MEANINGS[status]}"
        for status in LEFT_OFF
        if status in counts
    )
    return Finding("Left off the list", sentence, table=table)


def _readable(rows: pd.DataFrame) -> pd.DataFrame:
    columns = {
        "Date": when(rows),
        "Type": rows["type"].map(TYPE_LABELS),
        "Address": rows["address"],
        "Reason": rows["reason"],
        "Nearest record": _nearest_record(rows) if "nearest_record_id" in rows else "",
        "Story": rows["headline"],
        "Source": _sources(rows),
        "Note": rows["note"],
    }
    table = pd.DataFrame(columns).set_axis(rows["id"]).astype("str").fillna("")
    return table.loc[:, (table != "").any()]


def _sources(rows: pd.DataFrame) -> list[str]:
    """With the story's id where no outlet or headline would find it."""
    told = zip(rows["source"], rows["headline"], rows["articles"], strict=True)
    return [
        source if source and headline != WITHHELD else ", ".join(filter(None, [source, f"id {ids[0]}"]))
        for source, headline, ids in told
    ]


def _nearest_record(rows: pd.DataFrame) -> list[str]:
    sentences = []
    for record in rows.filter(regex="^nearest_record_").fillna("").itertuples(index=False):
        name, date, offence, address, why_not = record
        about = ", ".join(filter(None, [shorten(offence, _LONGEST_OFFENCE, placeholder="…"), address, date]))
        sentences.append(f"{about} ({name}). {why_not}" if name else "The police files hold no record of those days.")
    return sentences


def _why_empty(statuses: pd.Series) -> str:
    if statuses.empty:
        return "There are no news incidents under these filters, so there is nothing to look for."
    unchecked = statuses.isin([NOT_COVERED, UNCLEAR]).sum()
    if unchecked == len(statuses):
        return (
            "None of the news incidents under these filters could be checked: they lie outside what the "
            "police files cover, or the stories are too vague."
        )
    return (
        "Nothing is listed: every news incident that could be checked "
        f"({len(statuses) - unchecked:,} of {len(statuses):,}) has a record or a possible one."
    )
