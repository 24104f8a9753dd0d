"""What the stories tell against the offences that the police recorded, as a sentence, a chart and two tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from darkfigure.exports.filed_offences import (
    AMONG_CHARGES,
    CATCH_ALL,
    DIFFERENT,
    OTHER_SUBTYPE,
    OTHER_TYPE,
    SAME_TYPE,
)
from darkfigure.study.filters import SUBTYPE_NAMES
from darkfigure.views.finding import Finding, counted
from extraction.incident_types import TYPE_LABELS
from geo.maps import palette

if TYPE_CHECKING:
    from altair import TopLevelMixin

TITLE = "How it was filed"
TOLD, RECORDED, FILED = "The story tells of", "The police recorded", "Filed"

_FILINGS = {
    OTHER_TYPE: ("As another type", palette.UNREPORTED),
    CATCH_ALL: ("Under a catch-all label", palette.NEWS),
    OTHER_SUBTYPE: ("As another form of that type", palette.POSSIBLE),
    AMONG_CHARGES: ("As one of several charges", palette.SKY),
    SAME_TYPE: ("As the same type", palette.POLICE),
}
_IN_A_SENTENCE = {TYPE_LABELS["weapons"]: "a weapons offence", TYPE_LABELS["other"]: "an offence of no listed type"}
_LABELS = {name: label for name, (label, _) in _FILINGS.items()}


def how_it_was_filed(pairs: pd.DataFrame, *, most: int | None = None) -> Finding:
    """`pairs` is the export `filing`. The table's lines are its own, in its order, up to the `most` given."""
    if pairs.empty:
        sentence = "No news incident under these filters has a police record, so there is no filing to compare."
        return Finding(TITLE, sentence, too_few=True)
    table = pd.DataFrame(
        {
            TOLD: _told(pairs),
            RECORDED: pairs["offence"],
            FILED: pairs["filed"].map(_LABELS),
            "Incidents": pairs["incidents"],
            "Of such stories, %": (100 * pairs["share"]).round().astype(int),
        }
    )
    cautions: tuple[str, ...] = (
        "A different label is a lead, not proof of an error: the story, our reading of it or the match may be wrong, "
        "and the police may have learned more. Read the stories before you quote a line.",
        "A record of another type is harder to match, so this table is likely to miss some differences.",
    )
    if most and len(table) > most:
        cautions += (f"These are the first {most} of {len(table):,} lines. The export “filing” has them all.",)
    return Finding(
        TITLE,
        _summary(table, pairs["filed"].isin(DIFFERENT)),
        chart=_chart(table),
        table=table[:most],
        cautions=cautions,
        method="Each news incident whose record was found is set beside the offence on that record, in the police "
        "file's own words. Possible records are left out until a reviewer confirms them. An incident is filed "
        "differently only if no charge in its case is of the story's type, or if the two name different forms of it, "
        "such as a rape and a fondling. A catch-all label, such as “Suspicious activity”, names no crime. The "
        "filters apply to what the story tells, not to the record.",
    )


def filed_differently(rows: pd.DataFrame, *, most: int) -> list[Finding]:
    """Of the export `filed_incidents`, for a report, where nothing can be clicked. Empty if there are none."""
    rows = rows[rows["filed"].isin(DIFFERENT)].iloc[::-1]
    sentence = "These are the incidents that were filed as something other than what the story tells, newest first."
    rest = (f"These are the first {most} of {len(rows):,}. The export “filed_incidents” has them all.",)
    table = readable_incidents(rows[:most])
    finding = Finding("Filed differently", sentence, table=table, cautions=rest * (len(rows) > most))
    return [finding] if len(rows) else []


def readable_incidents(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows of the export `filed_incidents`, with the headings that readers see."""
    columns = {
        "Date": rows["date"].fillna(rows["recorded_date"].str[:10]),
        "Address": rows["address"],
        TOLD: _told(rows),
        RECORDED: rows["offence"],
        "Record": rows["record"],
        "Story": rows["headline"],
        "Source": rows["source"],
        "Reviewed": rows["reviewed"].map({True: "Yes", False: ""}),
    }
    table = pd.DataFrame(columns).astype("str").fillna("")
    return table.loc[:, (table != "").any()]


def _told(rows: pd.DataFrame) -> pd.Series:
    subtypes = rows["subtype"].map({name: f" ({label.lower()})" for name, label in SUBTYPE_NAMES.items()})
    return rows["type"].map(TYPE_LABELS).astype("str") + subtypes.astype("str").fillna("")


def _summary(table: pd.DataFrame, differs: pd.Series) -> str:
    total, different = table["Incidents"].sum(), table["Incidents"][differs].sum()
    whole = f"the {counted(total, 'news incident')} with a police record"
    if not different:
        return f"Of {whole}, none was filed as something other than what the story tells."
    first = table.iloc[0]
    told = _IN_A_SENTENCE.get(first[TOLD], first[TOLD].lower())
    alike = table["Incidents"][table[TOLD] == first[TOLD]].sum()
    return (
        f"Of {whole}, {different:,} ({different / total:.0%}) {'was' if different == 1 else 'were'} filed as something "
        f"other than what the story tells. {'Most often' if first['Incidents'] > 1 else 'For example'}, the police "
        f"recorded “{first[RECORDED]}” where the story tells of {told}: {first['Incidents']:,} of "
        f"{counted(alike, 'such incident')}."
    )


def _chart(table: pd.DataFrame) -> TopLevelMixin:
    import altair as alt

    counts = table.groupby([TOLD, FILED], as_index=False)[["Incidents"]].sum()
    colours = {label: colour for label, colour in _FILINGS.values() if (counts[FILED] == label).any()}
    counts["Order"] = counts[FILED].map(list(colours).index)
    return (
        alt.Chart(counts, height=alt.Step(24))
        .mark_bar()
        .encode(
            alt.X("Incidents:Q", title="News incidents with a police record").axis(tickMinStep=1, tickCount=6),
            alt.Y(f"{TOLD}:N", sort="-x", title=None).axis(labelLimit=260),
            alt.Color(f"{FILED}:N", scale=alt.Scale(domain=list(colours), range=list(colours.values()))).legend(
                orient="bottom", labelLimit=220
            ),
            alt.Order("Order:Q"),
            tooltip=[TOLD, FILED, "Incidents"],
        )
    )
