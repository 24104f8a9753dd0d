"""Evaluate the shipped models, or a user's, on one labelled file. The results hold none of the articles' text."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from pathlib import Path

import msgspec
from msgspec import UNSET, Struct

from extraction.addresses.spans import to_tags
from extraction.addresses.taggers import Tagger, load_tagger
from extraction.article import Extraction
from extraction.errors import ExtractionError
from extraction.extractor import Extractor
from extraction.labels import LabelledFile, Passage
from extraction.relevance.topics import Topics
from extraction.text import Span, tidy, tokenize

MEASURED = Path(__file__).parent / "measured.json"
WHOLE_ADDRESS = "whole address"


class Counts(Struct, frozen=True, array_like=True):
    right: int
    found: int
    wanted: int

    @classmethod
    def of(cls, found: Set[object], wanted: Set[object]) -> "Counts":
        return cls(len(found & wanted), len(found), len(wanted))

    @property
    def precision(self) -> float:
        return self.right / (self.found or 1)

    @property
    def recall(self) -> float:
        return self.right / (self.wanted or 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.found + self.wanted or 1)

    @property
    def scaled_utility(self) -> float:
        """TREC's T11SU: a hit earns 2 and a false alarm costs 1, with a floor. Returning nothing scores a third."""
        utility = (2 * self.right - (self.found - self.right)) / (2 * self.wanted or 1)
        return (max(utility, -0.5) + 0.5) / 1.5


class TopicResult(Struct):
    cutoff: int
    scores: list[int]
    central: list[bool]

    def at(self, cutoff: int) -> Counts:
        passed = [central for score, central in zip(self.scores, self.central, strict=True) if score >= cutoff]
        return Counts(sum(passed), len(passed), sum(self.central))

    def by_rank(self) -> list[Counts]:
        """For the best-scored article, the best two, and so on. Ties count against the model."""
        counts, right, wanted = [], 0, sum(self.central)
        ranked = sorted(zip(self.scores, self.central, strict=True), key=lambda pair: (-pair[0], pair[1]))
        for rank, (_, central) in enumerate(ranked, 1):
            right += central
            counts.append(Counts(right, rank, wanted))
        return counts


class Evaluation(Struct):
    """The results on one labelled file."""

    name: str
    articles: int
    taggers: dict[str, dict[str, Counts]] = {}  # by tagger, then by tag or for whole addresses
    scenes: dict[str, Counts] = {}  # with the first tagger
    topics: dict[str, TopicResult] = {}


def shipped_evaluations() -> list[Evaluation]:
    return msgspec.json.decode(MEASURED.read_bytes(), type=list[Evaluation])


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
        "day right": [str(mention.date) == label.date for label, mention in pairs if label.date],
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


def evaluate_file(
    labelled: LabelledFile, *, models: Path | None = None, taggers: Sequence[str] = ("crf",), topic: str = "sexual"
) -> Evaluation:
    """`topic` is the one that the file's `relevance` labels speak of."""
    evaluation = Evaluation(labelled.name, labelled.articles)
    if passages := labelled.passages:
        evaluation.taggers = {name: score_tagger(load_tagger(name, models), passages) for name in taggers}
        extractions = Extractor.load(models, tagger=taggers[0]).extract([passage.article for passage in passages])
        evaluation.scenes = score_scenes(extractions, passages)
    if labelled.grades:
        topics = Topics.load(models)
        if topic not in topics.cutoffs:
            raise ExtractionError(f"There is no topic named {topic!r}. The topics are {', '.join(topics.cutoffs)}.")
        scores = [relevance.scores[topic] for relevance in topics.score([article for article, _ in labelled.grades])]
        central = [grade == "central" for _, grade in labelled.grades]
        evaluation.topics = {topic: TopicResult(topics.cutoffs[topic], scores, central)}
    return evaluation
