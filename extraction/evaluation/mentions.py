"""Compare found addresses, and the role, type and day of each, with labelled ones."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import UNSET

from extraction.article import Extraction
from extraction.evaluation.results import WHOLE_ADDRESS, Counts
from extraction.labels import Passage
from extraction.retrieval import to_tags
from extraction.taggers import Tagger
from extraction.text import Span, tidy, tokenize

Key = tuple[int, int, int]


def score_tagger(tagger: Tagger, passages: Sequence[Passage]) -> dict[str, Counts]:
    return score_addresses(tagger.find([tidy(passage.article.text) for passage in passages]), passages)


def score_addresses(addresses: Sequence[Sequence[Span]], passages: Sequence[Passage]) -> dict[str, Counts]:
    """Tags are those of the addresses after retrieval, so that every kind of tagger is judged alike."""
    found: set[Key] = set()
    wanted: set[Key] = set()
    pairs: Counter[tuple[str, str]] = Counter()
    for index, (passage, everywhere) in enumerate(zip(passages, addresses, strict=True)):
        spans = [span for span in everywhere if passage.start <= span[0] < passage.end]
        labelled = [(label.start, label.end) for label in passage.labels]
        found.update(_key(index, passage, *span) for span in spans)
        wanted.update(_key(index, passage, *span) for span in labelled)
        tokens = tokenize(tidy(passage.article.text), passage.start, passage.end)
        pairs.update(zip(to_tags(tokens, spans), to_tags(tokens, labelled), strict=True))
    by_tag = {
        tag: Counts(pairs[tag, tag], *(sum(n for pair, n in pairs.items() if pair[side] == tag) for side in (0, 1)))
        for tag in "BIEO"
    }
    return {WHOLE_ADDRESS: Counts.of(found, wanted), **by_tag}


def score_scenes(extractions: Sequence[Extraction], passages: Sequence[Passage]) -> dict[str, Counts]:
    """A scene is right if its address and its role are. Types and days are judged on the scenes that are right."""
    labels = {_key(index, p, label.start, label.end): label for index, p in enumerate(passages) for label in p.labels}
    wanted = {key for key, label in labels.items() if label.role == "incident"}
    no_role = {key for key, label in labels.items() if label.role is UNSET}
    if not wanted:
        return {}
    found = {
        _key(index, passage, mention.start, mention.end): mention
        for index, (passage, extraction) in enumerate(zip(passages, extractions, strict=True))
        for mention in extraction.mentions
        if mention.role == "incident" and passage.start <= mention.start < passage.end
    }
    pairs = [(labels[key], found[key]) for key in wanted & found.keys()]
    shares = {
        "type right": [mention.type in label.types for label, mention in pairs if label.types],
        "day right": [mention.date == label.date for label, mention in pairs if label.date],
        "no day invented": [mention.date is None for label, mention in pairs if label.date is None],
    }
    counts = {name: Counts(sum(results), len(results), len(results)) for name, results in shares.items() if results}
    return {"scene": Counts.of(found.keys() - no_role, wanted), **counts}


def mistakes(tagger: Tagger, passages: Sequence[Passage]) -> Iterator[str]:
    for passage, spans in zip(passages, tagger.find([tidy(p.article.text) for p in passages]), strict=True):
        found = {_key(0, passage, *span) for span in spans if passage.start <= span[0] < passage.end}
        wanted = {_key(0, passage, label.start, label.end) for label in passage.labels}
        for key in sorted(found ^ wanted):
            kind, (_, start, end) = "missed" if key in wanted else "extra", key
            yield f"{kind} {passage.article.id} {start}-{end} {passage.article.text[start:end]!r}"


def _key(index: int, passage: Passage, start: int, end: int) -> Key:
    """An address's closing full stop does not count."""
    return index, start, end - (passage.article.text[end - 1] == ".")
