"""Score articles from 0 to 1000 for each topic, from their words, and tell central from merely relevant.

From Kjersten and McNamee come the preprocessing, stop words, English filter, binary word and entity features, hash,
presumed negatives and scale. We add scaling by length, features for the headline and opening, classes of words outside
quotation marks, an SVM that tells reports from other writing, and one a topic for articles that only discuss it.
"""

import math
import re
import string
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass
from functools import cache
from itertools import chain, compress, pairwise
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from extraction.article import Article
from extraction.model_files import model_path, open_arrays, pack_words, save_arrays, unpack_words

_LEAD_WORDS = 60
_LEAD_BYTES = 600
_LAST_LATIN_LETTER = "\u024f"
_FOREIGN = "\x01"
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_FOREIGN_WORD = re.compile(rf'(?<![^\s"])[^\s"{_FOREIGN}]*{_FOREIGN}[^\s"]*')
_PUNCTUATION = string.punctuation.replace('"', "").encode()
_ENTITY = re.compile(rb" ([A-Z][a-z]+(?: [A-Z][a-z]+)+)")

_CUE_CLASSES = {
    "sexual": "rape raped rapes raping rapist rapists sexual sexually sodomy sodomized fondled fondling groped groping "
    "groper molested molesting molestation defile indecent lewd peeping masturbating",
    "homicide": "homicide homicides murder murdered murders killed killing killer slain slaying fatal fatally "
    "manslaughter died dead autopsy coroner",
    "assault": "wounded stabbed stabbing slashed punched beaten beating injured injuries battery nonlifethreatening "
    "stable condition shot wound wounds hospital",
    "robbery": "robbery robberies robbed robber robbers robbing mugged mugging mugger carjacked carjacking holdup "
    "demanded gunpoint",
    "burglary": "burglary burglaries burglar burglars burglarized breakin breakins intruder pried ransacked entry "
    "broke broken entered",
    "theft": "theft thefts stole stolen steal stealing thief thieves larceny shoplifting shoplifter",
    "vehicle": "car cars vehicle vehicles suv truck van motorcycle keys ignition",
    "vandalism": "vandalism vandalized vandal vandals graffiti spraypainted defaced smashed damaged mischief",
    "arson": "arson arsons arsonist blaze flames firefighters ablaze torched accelerant molotov fires",
    "weapons": "shots gunshots gunfire casings casing firearm handgun fired",
    "police": "police detective detectives investigators investigator investigating investigation sgt capt lt "
    "sergeant sheriff sheriffs deputies officers authorities spokesperson spokesman spokeswoman",
    "suspect": "suspect suspects suspected assailant attacker perpetrator arrested arrest custody warrant dna "
    "forensic description sketch fled wanted reward apprehended",
    "court": "charged charges indicted indictment pleaded plea guilty sentenced sentencing arraigned jury trial "
    "hearing prosecutors prosecutor prosecution defense testified bond bail jail judge counts",
    "event": "occurred incident incidents attack attacks attacked assaulted abducted abduction allegedly reported "
    "victim victims",
    "day": "monday tuesday wednesday thursday friday saturday sunday yesterday jan feb aug sept oct nov dec pm morning",
    "policy": "policy policies bill legislation awareness prevention education program programs culture survivors "
    "advocacy issue issues discussion event organization council committee survey study research percent",
    "opinion": "should must our we us my me ourselves column columnist opinion editorial perhaps simply why society "
    "you your",
    "attribution": "said according",
}
SEXUAL_CUES = tuple(_CUE_CLASSES["sexual"].split())
_CLASS_OF = {word.encode(): name for name, words in _CUE_CLASSES.items() for word in words.split()}
_CUE_WORDS = frozenset(_CLASS_OF)
_CUE_STEPS = (1, 2, 3, 5, 7)
_CUES_REACHED = {
    name: [
        [f"{name} {step}".encode() for step in _CUE_STEPS if step <= count] for count in range(len(words.split()) + 1)
    ]
    for name, words in _CUE_CLASSES.items()
}

BUCKETS = 2**22
_ZONES = 5
_MULTIPLIER = np.uint64(int(2**64 / math.sqrt(math.pi)) | 1)
_SHIFT = np.uint64(64 - int(math.log2(BUCKETS)))
_LEAD_WEIGHT = 0.5
_CUE_WEIGHT = 0.3

FILE = "topics.npz"
NEUTRAL = 500  # the score of an article on the SVM's boundary, and the usual cutoff

_MIN_STOP_WORDS = 6
_MOST_FROM_REPORTING = 0.3
_BATCH = 64


class Words(NamedTuple):
    whole: set[bytes]
    lead: set[bytes]  # the headline and the opening
    narration: set[bytes]  # outside quotation marks: the writer's own voice
    entities: set[bytes]  # runs of capitalised words


def words_of(article: Article) -> Words:
    """Lower case, punctuation removed within words ("can't" is "cant"), and no word of another script."""
    text = f"{article.title}\n{article.text}"
    if not text.isascii():
        text = _BEYOND_ASCII.sub(lambda found: _plain_form(found[0]), text)
        if _FOREIGN in text:
            text = _FOREIGN_WORD.sub(" ", text)
    raw = text.encode()
    parts = raw.lower().translate(None, _PUNCTUATION).split(b'"')
    narration = set(b" ".join(parts[::2]).split())
    return Words(
        whole=narration.union(b" ".join(parts[1::2]).split()),
        lead=set(b" ".join(parts)[:_LEAD_BYTES].split()[:_LEAD_WORDS]),
        narration=narration,
        entities={name.lower().removeprefix(b"the ") for name in _ENTITY.findall(raw)},
    )


@cache
def _plain_form(character: str) -> str:
    category = unicodedata.category(character)
    if character in "“”«»":
        return '"'
    if category[0] == "L":
        return character.lower() if character <= _LAST_LATIN_LETTER else _FOREIGN
    return " " if category[0] == "Z" or character in "—–…•" else ""


def cue_features(words: Set[bytes]) -> list[bytes]:
    """Binary features such as "court 3": at least three different words of that class."""
    counts = Counter(map(_CLASS_OF.__getitem__, _CUE_WORDS & words))
    return [feature for name, count in counts.items() for feature in _CUES_REACHED[name][count]]


class Features(NamedTuple):
    """A sparse matrix, an entry at a time."""

    articles: np.ndarray
    buckets: np.ndarray
    values: np.ndarray


def hashed_features(batch: Sequence[Words], stop_words: Set[bytes], *, kept: Set[bytes] | None = None) -> Features:
    """Words count once however often they occur, scaled so that a long article does not outscore a short one.

    Training gives `kept`, so that other words and entities are dropped before they are hashed.
    """
    zones: list[Collection[bytes]] = []
    values: list[float] = []
    for words in batch:
        whole, lead = words.whole - stop_words, words.lead - stop_words
        scale = (len(whole) or 1) ** -0.5
        values += (scale, _LEAD_WEIGHT * (len(lead) or 1) ** -0.5, scale, _CUE_WEIGHT, _CUE_WEIGHT)
        zones += (zone if kept is None else zone & kept for zone in (whole, lead, words.entities))
        zones += (cue_features(words.narration), cue_features(words.lead))
    sizes = np.fromiter(map(len, zones), dtype=np.intp, count=len(zones))
    numbers = np.fromiter(map(crc32, chain.from_iterable(zones)), dtype=np.uint64, count=sizes.sum())
    articles, zone = np.divmod(np.repeat(np.arange(len(zones)), sizes), _ZONES)
    # The paper's hash, the fractional part of a number times 1/sqrt(pi), in 64-bit fixed point.
    buckets = ((numbers * np.uint64(_ZONES) + zone.astype(np.uint64)) * _MULTIPLIER) >> _SHIFT
    return Features(articles, buckets.astype(np.intp), np.repeat(values, sizes))


class Relevance(NamedTuple):
    scores: dict[str, int]
    central: list[str]  # it reports a specific incident of these, the highest score first
    relevant: list[str]  # it is about these without being central: policy, opinion
    english: bool


@dataclass(frozen=True)
class TopicModel:
    """Linear SVMs as columns: each topic's `central`, each topic's `about`, then any one for `reporting`."""

    names: list[str]
    cutoffs: np.ndarray
    buckets: np.ndarray
    weights: np.ndarray
    biases: np.ndarray
    stop_words: frozenset[bytes]

    def save(self, path: Path) -> None:
        words = {"names": self.names, "stop_words": sorted(word.decode() for word in self.stop_words)}
        numbers = {"cutoffs": self.cutoffs, "buckets": self.buckets.astype(np.int32), "biases": self.biases}
        packed = {key: pack_words(value) for key, value in words.items()}
        save_arrays(path, packed | numbers | {"weights": self.weights.astype(np.float16)})


class Scorer:
    def __init__(self, model: TopicModel) -> None:
        self.model = model
        self._row_of = np.zeros(BUCKETS, dtype=np.int32)
        self._row_of[model.buckets] = np.arange(1, len(model.buckets) + 1)
        self._weights = np.vstack([np.zeros_like(model.biases), model.weights]).astype(np.float64)

    def margins(self, features: Features, articles: int) -> np.ndarray:
        # Products of half-precision numbers add up exactly in doubles, so the order of a set cannot change a score.
        rows, values = self._row_of.take(features.buckets), features.values.astype(np.float16).astype(np.float64)
        edges = np.searchsorted(features.articles, np.arange(articles + 1)).tolist()
        sums = [values[start:end] @ self._weights.take(rows[start:end], axis=0) for start, end in pairwise(edges)]
        return np.array(sums) + self.model.biases


@dataclass(frozen=True)
class Topics:
    scorers: Sequence[Scorer]

    @classmethod
    def load(cls, models: Path | None = None) -> "Topics":
        """The incident types, and each topic of the user's own, which replaces a type of the same name."""
        paths = [model_path(models, FILE), *(sorted(models.glob(topic_file("*"))) if models else ())]
        return cls([_read_scorer(path) for path in paths])

    @property
    def cutoffs(self) -> dict[str, int]:
        models = (scorer.model for scorer in self.scorers)
        return {name: int(cutoff) for model in models for name, cutoff in zip(model.names, model.cutoffs, strict=True)}

    def score(self, articles: Sequence[Article]) -> list[Relevance]:
        """An article that fails the English filter scores 0 for every topic."""
        batches = (articles[start : start + _BATCH] for start in range(0, len(articles), _BATCH))
        return [relevance for batch in batches for relevance in self._score_batch(batch)]

    def _score_batch(self, articles: Sequence[Article]) -> list[Relevance]:
        stop_words = self.scorers[0].model.stop_words
        batch = [words_of(article) for article in articles]
        english = np.array([is_english(words.whole, stop_words) for words in batch])
        features = hashed_features(batch, stop_words)
        columns: dict[str, np.ndarray] = {}
        for scorer in self.scorers:
            names, margins = scorer.model.names, scorer.margins(features, len(batch))
            both = np.stack([central_margins(margins, len(names)), margins[:, len(names) : 2 * len(names)]])
            columns |= zip(names, both.transpose(2, 0, 1), strict=True)
        scores, about = to_scores(np.stack(list(columns.values()), axis=2)) * english[:, None]
        central = scores >= np.array(list(self.cutoffs.values()))
        rows = (table.tolist() for table in (scores, central, (about >= NEUTRAL) & ~central, english))
        found = []
        for row, is_central, is_relevant, is_kept in zip(*rows, strict=True):
            by_topic = dict(zip(columns, row, strict=True))
            best_first = sorted(compress(columns, is_central), key=by_topic.__getitem__, reverse=True)
            found.append(Relevance(by_topic, best_first, [*compress(columns, is_relevant)], is_kept))
        return found


def topic_file(name: str) -> str:
    return f"topic-{name}.npz"


def is_english(words: set[bytes], stop_words: frozenset[bytes]) -> bool:
    """The paper's filter, which also turns away the very shortest English texts."""
    return len(words & stop_words) >= _MIN_STOP_WORDS


def central_margins(margins: np.ndarray, topics: int) -> np.ndarray:
    """A column about a rape has the topic's words too, so each margin is averaged with that for reporting.

    Reporting lifts it only a little, or every crime story would be central to every type.
    """
    own, reporting = margins[:, :topics], margins[:, 2 * topics :]
    return np.minimum((own + reporting) / 2, own + _MOST_FROM_REPORTING) if reporting.size else own


def to_scores(margins: np.ndarray) -> np.ndarray:
    return np.clip(np.floor(margins * NEUTRAL + NEUTRAL), 0, 2 * NEUTRAL).astype(int)


def _read_scorer(path: Path) -> Scorer:
    with open_arrays(path) as arrays:
        names = unpack_words(arrays["names"])
        stop_words = frozenset(map(str.encode, unpack_words(arrays["stop_words"])))
        if not 0 <= len(arrays["biases"]) - 2 * len(names) <= 1 or len(arrays["cutoffs"]) != len(names):
            raise ValueError("its columns do not match its topics")
        return Scorer(
            TopicModel(names, arrays["cutoffs"], arrays["buckets"], arrays["weights"], arrays["biases"], stop_words)
        )
