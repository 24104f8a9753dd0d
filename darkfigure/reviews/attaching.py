"""Find, in this build, the incidents and the police records that each verdict is about."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

from darkfigure.reviews.rewording import moved, moves_of
from darkfigure.reviews.verdicts import Anchor, RecordKey, Verdict
from darkfigure.schema import Columns
from darkfigure.store.results import Results

Copy = TypeVar("Copy")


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
    found = scenes_under(results, [verdict.anchors for verdict in verdicts])
    return dict(zip((verdict.id for verdict in verdicts), found, strict=True))


def scenes_under(results: Results, anchor_lists: Sequence[Sequence[Anchor]]) -> list[list[SceneSpan]]:
    moves = moves_of(results)
    anchor_lists = [moved(anchors, moves) for anchors in anchor_lists]
    hashes = {anchor.text_hash for anchors in anchor_lists for anchor in anchors}
    by_text = defaultdict(list)
    for span in scenes_in(results, results.table("articles")["text_hash"].isin(hashes)):
        by_text[span.anchor.text_hash].append(span)
    return [[span for anchor in own for span in _under(anchor, by_text[anchor.text_hash])] for own in anchor_lists]


def anchor_at(results: Results, article: int, span: tuple[int, int]) -> Anchor:
    text_hash, published = results.table("articles").loc[article, ["text_hash", "published"]].fillna("")
    return Anchor(text_hash, *span, published)


def anchors_of(results: Results, row: int) -> list[Anchor]:
    """The scenes of the incident in this row of the build, its lead first."""
    mentions, lead = results.table("mentions"), results.table("incidents").at[row, "lead_mention"]
    spans = spans_of(results, mentions[mentions["incident"] == row])
    return [span.anchor for span in sorted(spans, key=lambda span: span.mention != lead)]


def articles_under(articles: pd.DataFrame, anchors: Sequence[Anchor]) -> list[list[int]]:
    """For each anchor, the rows of the articles that have its text, whether or not a scene was found in them."""
    copies = articles[articles["text_hash"].isin({anchor.text_hash for anchor in anchors}) & ~articles["repeat"]]
    by_text = defaultdict(list)
    for row, text_hash, published in zip(
        copies.index, copies["text_hash"], copies["published"].fillna(""), strict=True
    ):
        by_text[text_hash].append((row, published))
    return [_of_its_day(anchor, by_text[anchor.text_hash]) for anchor in anchors]


def _under(anchor: Anchor, spans: Iterable[SceneSpan]) -> list[SceneSpan]:
    overlapping = [span for span in spans if span.anchor.start < anchor.end and anchor.start < span.anchor.end]
    return _of_its_day(anchor, [(span, span.anchor.published) for span in overlapping])


def _of_its_day(anchor: Anchor, dated: Sequence[tuple[Copy, str]]) -> list[Copy]:
    """A story's date may be read anew in a rebuild, but among several copies only the date says which is meant."""
    is_one_day = len({published for _, published in dated}) == 1
    return [copy for copy, published in dated if is_one_day or published == anchor.published]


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
