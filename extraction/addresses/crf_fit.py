"""Fit the default CRF with sklearn-crfsuite, on labelled text and altered copies, and store its weights as arrays."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn_crfsuite import CRF

from extraction.addresses.forms import invent_address
from extraction.addresses.spans import TAGS, to_tags
from extraction.addresses.windows import TokenTable, Window, candidate_windows, token_spans
from extraction.addresses.word_kinds import TOKEN, base_form, kind_of
from extraction.errors import ExtractionError
from extraction.labels import Passage
from extraction.model_files import pack_words, save_arrays
from extraction.text import Span, tidy
from extraction.vocabulary import unlisted_words

_SAME_MEANING = (
    ("Street", "St.", "St", "Avenue", "Ave.", "Ave", "Road", "Rd.", "Drive", "Dr.", "Boulevard", "Blvd.", "Lane"),
    ("North", "South", "East", "West", "N.", "S.", "E.", "W."),
    ("NW", "NE", "SE", "SW", "N.W.", "S.E."),
    ("streets", "avenues", "roads", "Streets", "drives", "lanes", "terraces"),
)
_RARE_SUFFIXES = ("Court", "Place", "Way", "Circle", "Terrace", "Trail", "Parkway", "Pike", "Ct.", "Pl.", "Ln.", "Tpk.")
_ALTERNATIVES = {word: group for group in _SAME_MEANING for word in group}
_SUFFIX = re.compile(r"(?<=\w) (?:Street|Avenue|Road|Drive|Boulevard|streets|avenues)(?=$| and )")
_PLAIN_STREET = re.compile(r"(?:[A-Z][a-z]+ ){1,2}(?:Street|Avenue|Road|Drive)")
_OTHER_FORMS = (
    *("Route {}", "U.S. {}", "Interstate {}", "I-{}", "Highway {}", "Hwy. {}", "County Road {}", "State Route {}"),
    *("Route {} North", "Rt. {}", "U.S. Route {}", "State Highway {}", "Broadway", "North Broadway", "{}th Street NW"),
)
_HUNDRED = re.compile(r"\d+00 block")
_OTHER_BLOCKS = ("unit block", "1-100 block", "1 to 100 block", "400 and 500 blocks", "700-block", "900 Block")
_DEFINITE_FORM = re.compile(r"block of | and ")

# An address may give way to an invented one of its kind, which fits the words around it.
_KIND = re.compile(
    r"(?P<block>\d+ block of .*)|(?P<house>\d+ [A-Z].*)|(?P<stretch>.* (?:near|between|at) .*)"
    r"|(?P<crossing>.* and .*)|(?P<street>[A-Z][a-z]+ (?:Street|Avenue|Road|Drive))"
)
_INVENTED_SHARE = 0.12

_COPIES = 2  # altered copies of each window that was labelled by reading
_MIN_USES = 4


class TaggedText(NamedTuple):
    text: str
    addresses: list[Span]


class Swapper:
    def __init__(self, examples: Sequence[TaggedText], chance: random.Random) -> None:
        self._chance = chance
        tokens = (TOKEN.findall(text[start:end]) for text, addresses in examples for start, end in addresses)
        self._names = sorted({token for address in tokens for token in address if kind_of(token) == "C"})

    def alter(self, example: TaggedText) -> TaggedText:
        text, addresses, position = "", [], 0
        for start, end in example.addresses:
            text += example.text[position:start]
            address = TOKEN.sub(lambda token: self._swap(token[0]), example.text[start:end])
            if _PLAIN_STREET.fullmatch(address) and self._chance.random() < 0.12:
                address = self._chance.choice(_OTHER_FORMS).format(self._chance.randint(1, 699))
            if self._chance.random() < 0.06:
                address = _HUNDRED.sub(self._chance.choice(_OTHER_BLOCKS), address)
            if _DEFINITE_FORM.search(address) and self._chance.random() < 0.15:
                address = _SUFFIX.sub("", address)
            if self._chance.random() < _INVENTED_SHARE and (kind := _KIND.fullmatch(example.text[start:end])):
                address = invent_address(str(kind.lastgroup), self._chance).rstrip(".") + "." * address.endswith(".")
            addresses.append((len(text), len(text) + len(address)))
            text += address
            position = end
        return TaggedText(text + example.text[position:], addresses)

    def _swap(self, token: str) -> str:
        roll, choose = self._chance.random(), self._chance.choice
        if token in _SAME_MEANING[0] and roll < 0.12:
            return choose(_RARE_SUFFIXES)
        if token in _ALTERNATIVES:
            return choose(_ALTERNATIVES[token]) if roll < 0.5 else token
        if kind_of(token) == "C" and roll < 0.7:
            return choose(self._names) + (f" {choose(self._names)}" if roll < 0.1 else "")
        return token


def fit_crf(passages: Sequence[Passage], path: Path) -> CRF:
    examples = _with_copies(passages)
    if not any(example.addresses for _, example in examples):
        raise ExtractionError("The labelled articles hold no address to learn from. Add some with `mentions`.")
    uses = Counter(token for _, example in examples for token in set(TOKEN.findall(example.text)))
    names = unlisted_words(passage.article for passage in passages)
    words = {
        base_form(token)
        for token, count in uses.items()
        if count >= _MIN_USES
        and base_form(token) not in names
        and kind_of(token) not in "nNhgx"
        and not token[0].isdigit()
    }
    vocabulary = {word: code for code, word in enumerate(sorted(words), 1)}
    table = TokenTable([Window(article, example.text) for article, example in examples], vocabulary)
    crf = CRF(c1=0.15, c2=0.5, max_iterations=90, all_possible_transitions=True)
    tags = [
        to_tags(token_spans(text, tokens, 0), addresses)
        for (_, (text, addresses)), tokens in zip(examples, table.tokens, strict=True)
    ]
    crf.fit(crfsuite_items(table), tags)
    save_arrays(path, _arrays(crf, vocabulary))
    return crf


def crfsuite_items(table: TokenTable) -> Iterator[list[list[str]]]:
    codes = np.column_stack(list(table.feature_codes()))
    for start, length in zip(table.starts, table.lengths, strict=True):
        yield [
            [f"{template}:{code}" for template, code in enumerate(row)]
            for row in codes[start : start + length].tolist()
        ]


def _with_copies(passages: Sequence[Passage]) -> list[tuple[int, TaggedText]]:
    originals = [(index, example) for index, passage in enumerate(passages) for example in _examples(passage)]
    swapper = Swapper([example for _, example in originals], random.Random(0))
    examples = []
    for index, example in originals:
        examples.append((index, example))
        copies = int(index % 4 == 0 and bool(example.addresses)) if passages[index].distant else _COPIES
        examples += [(index + len(passages) * (copy + 1), swapper.alter(example)) for copy in range(copies)]
    return examples


def _examples(passage: Passage) -> Iterator[TaggedText]:
    """The passage's part of each candidate window, unless that cuts through an address."""
    text = tidy(passage.article.text)
    for start, end in candidate_windows(text):
        start, end = max(start, passage.start), min(end, passage.end)
        labels = [label for label in passage.labels if label.start < end and label.end > start]
        if text[start:end].strip() and all(start <= label.start and label.end <= end for label in labels):
            yield TaggedText(text[start:end], [(label.start - start, label.end - start) for label in labels])


def _arrays(crf: CRF, vocabulary: Mapping[str, int]) -> dict[str, np.ndarray]:
    weights: dict[tuple[int, ...], list[float]] = {}
    for (attribute, tag), weight in crf.state_features_.items():
        weights.setdefault(tuple(map(int, attribute.split(":"))), [0.0] * len(TAGS))[TAGS.index(tag)] = weight
    transitions = [[crf.transition_features_.get((before, after), 0.0) for after in TAGS] for before in TAGS]
    keys = np.array(list(weights), dtype=np.int32).reshape(-1, 2)
    return {
        "words": pack_words(vocabulary),
        "templates": keys[:, 0],
        "codes": keys[:, 1],
        "weights": np.array(list(weights.values()), dtype=np.float32),
        "transitions": np.array(transitions, dtype=np.float32),
    }
