"""Our labels of addresses and their roles alone, which only the tagger and the role models learn from."""

from dataclasses import replace
from pathlib import Path

from msgspec import Struct

from extraction.addresses.taggers import load_tagger
from extraction.labels import Label, Passage, read_rows
from extraction.training.corpus import read_more_articles, read_stories
from extraction.training.invented_places import invented_stories
from extraction.training.scene_labels import SceneLabels, labelled_documents


class _AddressRow(Struct):
    source: str
    id: str
    start: int
    end: int
    mentions: tuple[Label, ...]


def address_passages(corpus: Path | None, labels: Path | None) -> list[Passage]:
    """None for a user's own models, which learn from the user's labels only."""
    if corpus is None or labels is None:
        return []
    articles = {(story.source, story.article.id): story.article for story in read_stories(corpus)}
    articles |= read_more_articles(corpus, labels)
    rows = [row for path in sorted((labels / "addresses").glob("*.jsonl")) for _, row in read_rows(path, _AddressRow)]
    read = [Passage(articles[row.source, row.id], row.start, row.end, row.mentions) for row in rows]
    return [*read, *(story.addresses for story in invented_stories())]


def with_address_labels(labelled: SceneLabels) -> SceneLabels:
    if not (passages := address_passages(labelled.corpus, labelled.labels)):
        return labelled
    documents, places = labelled_documents(passages, load_tagger("crf", labelled.folder))
    return replace(labelled, documents=[*labelled.documents, *documents], places=[*labelled.places, *places])
