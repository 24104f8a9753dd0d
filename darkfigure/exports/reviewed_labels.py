"""The reviewed stories as labelled articles, which `darkfigure train` reads."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from darkfigure.errors import InputError
from darkfigure.exports.disclosure import disclose_row
from darkfigure.privacy import blank_units, hide_units
from darkfigure.reviews.verdicts import Correction
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from geo.addresses.address import from_stored_forms

Label = dict[str, Any]
_NO_SCENE: Label = {"role": "other", "types": [], "date": None}


def labels(study: BuiltStudy, filters: Filters, *, exact: bool) -> pd.DataFrame:
    """`start` and `end` bound the reviewed sentences, so that training does not learn the extractor's own guesses.

    A tagger needs every address of that stretch, so any others in it are given too, with `reviewed` false.
    """
    if not exact:
        raise InputError("Labels hold the stories' full text, house numbers included. Add --exact-addresses.")
    judged = dict(_judged_scenes(study, filters))
    mentions, articles = study.results.table("mentions"), study.articles()
    told = mentions[mentions["article"].isin(mentions["article"].loc[list(judged)])]
    rows = []
    for row, own in told.groupby("article"):
        article = disclose_row(articles.loc[row], exact=True)
        if not article["from_table"]:  # a table's row has no text to learn from
            text, seen = blank_units(study.article_text(row)), own[own.index.isin(list(judged))]
            start, end = seen[["start", "sentence_start"]].min(axis=None), seen[["end", "sentence_end"]].max(axis=None)
            within = own[(own["start"] >= start) & (own["end"] <= end)].to_dict("index")
            found = [_as_extracted(one, text) | judged.get(number, {}) for number, one in within.items()]
            heading = hide_units(article["id"]), article["headline"], article["published"]
            rows.append((*heading, text, start, end, found))
    return pd.DataFrame(rows, columns=["id", "title", "published", "text", "start", "end", "mentions"])


def _as_extracted(mention: dict[str, Any], text: str) -> Label:
    span = text[mention["start"] : mention["end"]]
    (address,) = from_stored_forms([mention["parsed"]])
    label = {"start": mention["start"], "end": mention["end"], "text": span, "number": address and address.number}
    date = f"{mention['day']:%Y-%m-%d}" if pd.notna(mention["day"]) else None
    scene = {"role": "incident", "types": [mention["type"]], "date": date} if mention["incident"] >= 0 else _NO_SCENE
    return label | scene | {"reviewed": False}


def _judged_scenes(study: BuiltStudy, filters: Filters) -> Iterator[tuple[int, Label]]:
    """Each scene that a verdict fell on, with what the verdict changes in its label."""
    reviewed, mentions = study.reviewed, study.results.table("mentions")
    built = study.results.table("incidents")
    rejected = study.with_sources_and_area(built.loc[list(reviewed.rejected)])
    shown = {*filters.apply(study.incidents()).index, *filters.apply(rejected).index}
    for row, verdicts in reviewed.attached.items():
        said = [verdict for verdict in verdicts if verdict.action != "note"] if row in shown else []
        correction, rejection = Correction.of(said), reviewed.rejected.get(row)
        for span in (span for verdict in said for span in reviewed.spans[verdict.id] if span.incident == row):
            change: Label = {"types": [correction.type]} if correction.type else {}
            # A follow-up that gives no day must not be taught one.
            is_lead = span.mention == built.at[row, "lead_mention"]
            if correction.date and (is_lead or pd.notna(mentions.at[span.mention, "day"])):
                change["date"] = correction.date
            yield span.mention, (_NO_SCENE if rejection and not rejection.repeat else change) | {"reviewed": True}
