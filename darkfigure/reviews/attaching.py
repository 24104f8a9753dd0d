"""Find, in this build, the incidents and the police records that each verdict is about."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from darkfigure.reviews.verdicts import Anchor, RecordKey, Verdict
from darkfigure.schema import Columns
from darkfigure.store.results import Results


class SceneSpan(NamedTuple):
    """A scene of this build."""

    mention: int
    incident: int
    anchor: Anchor


def spans_of(results: Results, mentions: pd.DataFrame) -> list[SceneSpan]:
    articles = results.table("articles")
    hashes, days = (articles[name].take(mentions["article"]).fillna("").tolist() for name in ("text_hash", "published"))
    anchors = map(Anchor, hashes, mentions["start"].tolist(), mentions["end"].tolist(), days)
    return list(map(SceneSpan, mentions.index.tolist(), mentions["incident"].tolist(), anchors))


def scenes_in(results: Results, chosen_articles: pd.Series) -> list[SceneSpan]:
    """`chosen_articles` has a flag for each article."""
    mentions = results.table("mentions")
    return spans_of(results, mentions[chosen_articles.to_numpy()[mentions["article"]] & (mentions["incident"] >= 0)])


def attach(results: Results, verdicts: Sequence[Verdict]) -> dict[int, list[SceneSpan]]:
    """For each verdict's id, the scenes that its anchors fall on, its lead's first."""
    hashes = {anchor.text_hash for verdict in verdicts for anchor in verdict.anchors}
    by_text = defaultdict(list)
    for span in scenes_in(results, results.table("articles")["text_hash"].isin(hashes)):
        by_text[span.anchor.text_hash].append(span)
    return {
        verdict.id: [span for anchor in verdict.anchors for span in _under(anchor, by_text[anchor.text_hash])]
        for verdict in verdicts
    }


def _under(anchor: Anchor, spans: Iterable[SceneSpan]) -> list[SceneSpan]:
    overlapping = [span for span in spans if span.anchor.start < anchor.end and anchor.start < span.anchor.end]
    same_day = [span for span in overlapping if span.anchor.published == anchor.published]
    # A story's date may be read anew in a rebuild, but among several copies only the date says which is meant.
    return same_day or (overlapping if len({span.anchor.published for span in overlapping}) == 1 else [])


def keys_of(records: Columns, rows: Sequence[int]) -> list[RecordKey]:
    positions = np.array(rows, dtype=np.int64)
    dates = records["date"].to_numpy()[positions].astype("datetime64[s]").astype(str).tolist()
    ids, addresses, offences = (
        records[name].take(positions).astype("str").fillna("").tolist() for name in ("id", "address", "offence")
    )
    return list(map(RecordKey, ids, dates, addresses, offences))


def find_unchanged(records: Columns, keys: Collection[RecordKey]) -> dict[RecordKey, int]:
    """The row of each record that is still as it was seen. One with a new id counts if nothing else is like it."""
    if not keys:
        return {}
    wanted = np.array([key.date for key in keys], dtype="datetime64[s]")
    dates = records["date"]
    near = dates.isin(wanted) & records["address"].isin({key.address for key in keys} | {None})
    rows = np.flatnonzero(near).tolist()
    cases = records["case_number"].to_numpy()
    alike: dict[tuple[str, ...], dict[str, int]] = defaultdict(dict)
    for row, key in zip(rows, keys_of(records, rows), strict=True):
        alike[key.date, key.address, key.offence].setdefault(key.id, row)
    found = {}
    for key in keys:
        rows_by_id = alike[key.date, key.address, key.offence]
        if key.id in rows_by_id:
            found[key] = rows_by_id[key.id]
        elif len({cases[row] for row in rows_by_id.values()}) == 1:
            found[key] = min(rows_by_id.values())
    return found


def find_amended(records: Columns, keys: Collection[RecordKey]) -> dict[RecordKey, int]:
    """The row of each record that kept its id, and its day or its address, while the police changed the rest."""
    if not keys:
        return {}
    rows = np.flatnonzero(records["id"].isin({key.id for key in keys})).tolist()
    by_id = defaultdict(list)
    for row, key in zip(rows, keys_of(records, rows), strict=True):
        if not key.id.startswith("row "):  # given where a file has no ids, and so not the record's own
            by_id[key.id].append((row, key))
    return {
        old: row
        for old in keys
        for row, new in reversed(by_id[old.id])
        if new.date[:10] == old.date[:10] or new.address == old.address
    }
