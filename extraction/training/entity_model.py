"""Fit the light entity tagger to its teacher's marks, which are stored as ids and offsets."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec import Struct

from extraction.article import Article
from extraction.labels import read_rows
from extraction.linear import Linear
from extraction.text import tidy, tokenize
from extraction.thesis.entities import LEARNED_TYPES, name_runs, run_features
from extraction.training.linear_fit import Case, fit_linear
from extraction.vocabulary import likely_names


class _MarkedOpening(Struct):
    id: str
    end: int
    entities: list[tuple[int, int, str]]


def fit_entities(labels: Path, articles: Mapping[str, Article]) -> Linear:
    cases = list(_entity_cases(labels, articles))
    return fit_linear(cases, LEARNED_TYPES, rare=likely_names(articles.values()), penalty=1.0)


def _entity_cases(labels: Path, articles: Mapping[str, Article]) -> Iterator[Case]:
    """One case for each run of capitalised words, with the class that most of its words were given."""
    for _, row in read_rows(labels / "entities" / "openings.jsonl", _MarkedOpening):
        if row.id not in articles:
            continue
        text = tidy(articles[row.id].text)
        tokens = tokenize(text, 0, row.end)
        words = [text[start:end] for start, end in tokens]
        marked = {position: kind for start, end, kind in row.entities for position in range(start, end)}
        for run in name_runs(words):
            [(kind, _)] = Counter(marked.get(start, "none") for start, _ in tokens[run]).most_common(1)
            yield Case(row.id, [run_features(words, run)], [name == kind for name in LEARNED_TYPES])
