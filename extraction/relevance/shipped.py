"""The topic labels behind the shipped SVMs, one for each incident type, drawn from the training corpus."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from extraction.article import Article
from extraction.incident_types import INCIDENT_TYPES
from extraction.labelled_file import read_labelled_file
from extraction.labels import Passage, read_rows
from extraction.relevance.fit import Fitted, Judged, fit_topics, frequent_terms
from extraction.relevance.own_topic import judgements
from extraction.taggers import load_tagger
from extraction.training.corpus import BLOTTERS, GEOSTRINGS, Story, fold_of
from extraction.training.distant import distant_passages, implied_types
from extraction.training.vocabulary import likely_names

CAMPUS_PAPER = "cavalier.jsonl"

# The only source with policy pieces and columns on a crime, which are the hard negatives. It is small.
_CAMPUS_WEIGHT = 10.0
_ONE_SHOOTING_IN = 5
_ENTRIES_A_TYPE = 200
_MIN_ARTICLES = 5
_MIN_ENTITY_ARTICLES = 40
_RARE_IN_CITY_NEWS = {"sexual", "burglary", "vehicle_theft", "vandalism", "arson"}
# A database gives one type, but a story of that type often reports these too.
_COMPANIONS = {
    "homicide": {"assault"},
    "assault": {"weapons"},
    "burglary": {"theft", "vehicle_theft"},
    "vandalism": {"arson"},
}


class _TopicRow(Struct):
    id: str
    central: set[str]
    relevant: set[str]
    partial: bool = False  # it adds to what the corpus says of the article, and rules nothing out


def fit_incident_types(judged: Sequence[Judged]) -> Fitted:
    """Rare words and names are dropped. An entity is kept only if it is common and holds no name."""
    articles = [item.article for item in judged]
    names = {name.encode() for name in likely_names(articles)}
    words = {term for term in frequent_terms(articles, _MIN_ARTICLES) if b" " not in term}
    terms = words | frequent_terms(articles, _MIN_ENTITY_ARTICLES)
    return fit_topics(judged, INCIDENT_TYPES, {term for term in terms if names.isdisjoint(term.split())})


def judged_corpus(corpus: Path, labels: Path, stories: Sequence[Story], passages: Sequence[Passage]) -> list[Judged]:
    rows = {row.id: row for path in sorted(labels.glob("topics/*.jsonl")) for _, row in read_rows(path, _TopicRow)}
    scenes: dict[str, list[tuple[str, ...]]] = defaultdict(list)
    for passage in passages:
        scenes[passage.article.id] += [label.types for label in passage.labels if label.types]
    judged = list(_campus_articles(corpus, scenes))
    for story in stories:
        if item := _judge(story, rows.get(story.article.id), scenes[story.article.id]):
            judged.append(item)
    return judged + _blotter_entries([story for story in stories if story.source == BLOTTERS])


def _blotter_entries(blotters: Sequence[Story]) -> list[Judged]:
    """Each entry alone, typed by its heading. These are the only short reports, and most of those on property.

    Sexual offences are left out: hundreds of easy ones would raise the cutoff, which the hard stories should set.
    """
    by_type: dict[str, list[Judged]] = defaultdict(list)
    for passage in distant_passages(blotters, load_tagger("regex")):
        if len(types := passage.labels[0].types or ()) == 1 and types != ("sexual",):
            entry = passage.article.text[passage.start :].partition("\n")[0]
            article = Article(f"{passage.article.id}:{passage.start}", "", None, entry)
            by_type[types[0]].append(Judged(article, set(types), unknown=_COMPANIONS.get(types[0], set())))
    return [item for found in by_type.values() for item in found[:: 1 + len(found) // _ENTRIES_A_TYPE]]


def _campus_articles(corpus: Path, scenes: dict[str, list[tuple[str, ...]]]) -> Iterator[Judged]:
    for item in judgements(read_labelled_file(corpus / CAMPUS_PAPER).grades, "sexual"):
        has_scene = bool(scenes[item.article.id])
        unknown = set(INCIDENT_TYPES) - {"sexual"} if item.central or has_scene else set()
        reports = None if has_scene and not (item.central or item.relevant) else bool(item.central)
        yield item._replace(unknown=unknown, reports=reports, weight=_CAMPUS_WEIGHT)


def _judge(story: Story, row: _TopicRow | None, scenes: list[tuple[str, ...]]) -> Judged | None:
    if row and not row.partial:
        return Judged(story.article, row.central, row.relevant, reports=bool(row.central))
    if story.source == GEOSTRINGS:  # unlabelled, so presumed negative for the types that it seldom holds
        return Judged(story.article, unknown=set(INCIDENT_TYPES) - _RARE_IN_CITY_NEWS)
    implied = implied_types(story.incident) or ()
    if not (row or scenes) and (not implied or (not story.incident.type and fold_of(story, _ONE_SHOOTING_IN))):
        return None
    central = {types[0] for types in scenes} | (row.central if row else set())
    if implied and (len(implied) == 1 or not (central or "weapons" in implied[0])):
        central.add(implied[0])
    if scenes:
        unknown = {name for types in scenes for name in types}
    else:
        unknown = {*implied, *(name for found in central for name in _COMPANIONS.get(found, ()))}
    if not scenes and not story.incident.type:
        unknown |= {"robbery", "burglary"}  # the shootings database does not say
    return Judged(story.article, central, unknown=unknown, reports=True, group=story.incident.id or "")
