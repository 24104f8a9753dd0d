"""Find the incidents of this build that each verdict is about."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd

from darkfigure.reviews.store import Anchor, Verdict
from darkfigure.store.results import Results


class Span(NamedTuple):
    """A scene of this build."""

    mention: int
    incident: int
    anchor: Anchor


def spans_of(results: Results, mentions: pd.DataFrame) -> list[Span]:
    articles = results.table("articles")
    hashes, days = (articles[name].take(mentions["article"]).fillna("").tolist() for name in ("text_hash", "published"))
    anchors = map(Anchor, hashes, mentions["start"].tolist(), mentions["end"].tolist(), days)
    return list(map(Span, mentions.index.tolist(), mentions["incident"].tolist(), anchors))


def scenes_in(results: Results, chosen_articles: pd.Series) -> list[Span]:
    """`chosen_articles` has a flag for each article."""
    mentions = results.table("mentions")
    return spans_of(results, mentions[chosen_articles.to_numpy()[mentions["article"]] & (mentions["incident"] >= 0)])


def attach(results: Results, verdicts: Sequence[Verdict]) -> dict[int, list[Span]]:
    """For each verdict's id, the scenes that its anchors fall on, its lead's first."""
    hashes = {anchor.text_hash for verdict in verdicts for anchor in verdict.anchors}
    by_text = defaultdict(list)
    for span in scenes_in(results, results.table("articles")["text_hash"].isin(hashes)):
        by_text[span.anchor.text_hash].append(span)
    return {
        verdict.id: [span for anchor in verdict.anchors for span in _under(anchor, by_text[anchor.text_hash])]
        for verdict in verdicts
    }


def _under(anchor: Anchor, spans: Iterable[Span]) -> list[Span]:
    overlapping = [span for span in spans if span.anchor.start < anchor.end and anchor.start < span.anchor.end]
    same_day = [span for span in overlapping if span.anchor.published == anchor.published]
    # A story's date may be read anew in a rebuild, but among several copies only the date says which is meant.
    return same_day or (overlapping if len({span.anchor.published for span in overlapping}) == 1 else [])
