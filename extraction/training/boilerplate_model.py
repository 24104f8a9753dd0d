"""Fit the model of which sentences are a notice's standing text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from extraction.article import Article
from extraction.scenes import boilerplate
from extraction.scenes.document import Document
from extraction.text import sentences, tidy
from extraction.training.invented_alerts import invented_alerts, invented_footers
from extraction.training.linear_fit import Case
from extraction.training.scene_labels import SceneLabels

_NOTICES = "../sets/berkeley/news.jsonl"
_REPEATS = 3  # a line in this many notices is standing text
_STORY_WEIGHT = 0.3
_STORIES = 2500

Text = tuple[Article, bool, float]  # whether it is standing text, and its weight


def fit_boilerplate(labelled: SceneLabels, more: Mapping[tuple[str, str], Article]) -> dict[str, int]:
    notices = [article for (source, _), article in more.items() if source == _NOTICES]
    stories = [document.article for document in labelled.documents]
    texts = list(labelled_texts(notices, stories[:: 1 + len(stories) // _STORIES], invented_footers()))
    read = replace(labelled, documents=[Document(article, article.text, []) for article, _, _ in texts])
    return read.fit(boilerplate.FILE, sentence_cases(texts), boilerplate.CLASSES, penalty=0.5, scales={})


def labelled_texts(notices: Sequence[Article], stories: Sequence[Article], footers: Iterable[str]) -> Iterator[Text]:
    counts = Counter(line for notice in notices for line in dict.fromkeys(_lines(notice)))
    for number, text in enumerate([*footers, *(line for line, count in counts.items() if count >= _REPEATS)]):
        for copy in range(_REPEATS):  # or its words would be dropped as rare
            yield Article(f"footer-{number}-{copy}", "", None, text + " " * copy), True, 1.0
    for notice in notices:
        # Further down, even a line that is not repeated is mostly advice.
        opening = [line for line in _lines(notice)[:3] if counts[line] < _REPEATS]
        yield Article(notice.id, "", None, "\n".join(opening)), False, 1.0
    for story in (*stories, *(alert.article for alert in invented_alerts(with_footers=False))):
        yield Article(story.id, "", None, tidy(story.text[:3000])), False, _STORY_WEIGHT


def sentence_cases(texts: Iterable[Text]) -> Iterator[Case]:
    for article, is_standing, weight in texts:
        for start, end in sentences(article.text):
            rows = [boilerplate.sentence_features(article.text[start:end])]
            yield Case(article.id, rows, [not is_standing, is_standing], weight)


def _lines(notice: Article) -> list[str]:
    return [line.strip() for line in tidy(notice.text).split("\n") if line.strip()]
