"""Fit the models that find named places and tell which are scenes."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import UNSET, Struct

from extraction.addresses.taggers import Tagger, load_tagger
from extraction.article import Article
from extraction.labels import read_labelled_file, read_rows
from extraction.linear import Linear
from extraction.model_files import model_path
from extraction.places import finder, roles
from extraction.places.candidates import find_candidates
from extraction.scenes import role
from extraction.scenes.document import Document
from extraction.text import Span, tidy
from extraction.training.address_labels import with_address_labels
from extraction.training.corpus import LABELLED_FILES, read_more_articles, read_stories
from extraction.training.invented_places import PATTERNS, NamedStory, Verdict, invented_stories
from extraction.training.linear_fit import Case, fit_linear
from extraction.training.role_model import STORY_SCALES
from extraction.training.scene_labels import Labelled, SceneLabels
from extraction.vocabulary import unlisted_words
from geo.places.words import KIND_WORDS, is_vague, name_words

# The features' own wording is never dropped as rare. Only lower case is read, so "True" counts as "rue".
_FEATURE_WORDS = {"possessive", "owned", "digit", "concepts", "headline", "rue", "alse", "one"}
_INVENTED_WEIGHT = 0.5
_ADDRESS_WEIGHT = 0.2
_ROLE_SCALES = {"sentence": 0.4, "close right": 0.6, "nearby concepts": 0.5, "lead concepts": 0.6} | STORY_SCALES


class _NamesRow(Struct):
    source: str
    id: str
    names: list[tuple[int, int, Verdict]]


class PlaceCases(NamedTuple):
    names: list[Case]
    roles: list[Case]


def fit_places(labelled: SceneLabels) -> dict[str, int]:
    """A user's labels mark only addresses, so their models leave the shipped ones for places in use."""
    if labelled.corpus is None or labelled.labels is None:
        return {}
    stories = [*read_named_stories(labelled.corpus, labelled.labels), *(one.names for one in invented_stories())]
    tagger = load_tagger("crf", labelled.folder)
    cases = place_cases(stories, tagger, Linear.load(model_path(labelled.folder, role.FILE)))
    cases.roles.extend(address_cases(with_address_labels(labelled).places))
    rare = rare_words([*(story.article for story in stories), *(one.article for one in labelled.documents)])
    fit_names(cases.names, rare).save(labelled.folder / finder.FILE)
    fit_place_roles(cases.roles, rare).save(labelled.folder / roles.FILE)
    return {finder.FILE: len(cases.names), roles.FILE: len(cases.roles)}


def rare_words(articles: Sequence[Article]) -> set[str]:
    return unlisted_words(articles) - KIND_WORDS - _FEATURE_WORDS


def fit_names(cases: Sequence[Case], rare: set[str]) -> Linear:
    return fit_linear(cases, finder.CLASSES, rare=rare, penalty=1.0, scales={"left": 0.5, "right": 0.5})


def fit_place_roles(cases: Sequence[Case], rare: set[str]) -> Linear:
    return fit_linear(cases, roles.CLASSES, rare=rare, penalty=3.0, scales=_ROLE_SCALES)


def read_named_stories(corpus: Path, labels: Path) -> list[NamedStory]:
    articles = {(story.source, story.article.id): story.article for story in read_stories(corpus)}
    articles |= read_more_articles(corpus, labels)
    for name in LABELLED_FILES:
        articles |= {(name, one.article.id): one.article for one in read_labelled_file(corpus / name).passages}
    rows = read_rows(labels / "places" / "names.jsonl", _NamesRow)
    return [NamedStory(row.source, articles[row.source, row.id], row.names) for _, row in rows]


def place_cases(stories: Sequence[NamedStory], tagger: Tagger, address_roles: Linear) -> PlaceCases:
    cases = PlaceCases([], [])
    texts = [tidy(story.article.text) for story in stories]
    for story, text, addresses in zip(stories, texts, tagger.find(texts), strict=True):
        weight = _INVENTED_WEIGHT if story.source == PATTERNS.name else 1.0
        judged: dict[Span, Verdict] = {
            span: verdict
            for span in find_candidates(text, addresses)
            if not is_vague(name_words(text[span[0] : span[1]]))
            for start, end, verdict in story.verdicts
            if start < span[1] and span[0] < end
        }
        for span, verdict in judged.items():
            right = [verdict == "none", verdict != "none"]
            cases.names.append(Case(story.article.id, [finder.name_features(text, span, addresses)], right, weight))
        document = Document(story.article, text, addresses)
        role.assign_roles(address_roles, [document])
        document = document.with_names([span for span, verdict in judged.items() if verdict != "none"])
        for place in document.places:
            if place.form == "name":
                is_scene = judged[place.start, place.end] == "scene"
                features = roles.place_features(document, place)
                cases.roles.append(Case(story.article.id, [features], [not is_scene, is_scene], weight))
    return cases


def address_cases(labelled: Sequence[Labelled]) -> Iterator[Case]:
    for document, place, label, distant in labelled:
        if label.role is not UNSET and not distant and place.entry is None:
            is_scene = label.role == "incident"
            features = roles.place_features(document, place)
            yield Case(document.article.id, [features], [not is_scene, is_scene], _ADDRESS_WEIGHT)
