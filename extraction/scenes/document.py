"""An article with its addresses, read only as far as the classifiers ask, and the part that tells of each scene."""

import re
import string
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from extraction import lexicon
from extraction.article import Article, Mention
from extraction.scenes.concepts import CONCEPTS, CRIMES, join_phrases
from extraction.text import Span, sentence_starts
from geo.places.words import KIND_WORDS, name_words

Found = TypeVar("Found")

_KEPT = dict(zip(string.ascii_letters + string.digits, string.ascii_lowercase * 2 + "0" * 10, strict=True))
_TO_PLAIN = bytes(ord(_KEPT.get(chr(code), " ")) for code in range(256))
_NOT_A_NAME = lexicon.SUFFIXES | lexicon.PLURAL_SUFFIXES | lexicon.DIRECTIONS
_NOT_A_NAME |= {"block", "of", "and", "at", "near", "the", "between", "place", "court", "way"}
_ADDRESS_WORD = re.compile(r"\w+")
_BLOCK = re.compile(r"(?<![a-z])(?:block|blk|b/o)\b")  # police write "600blk" and "7500 b/o"
_LINK_WORDS = frozenset(
    "and or near at off of the on in between by just north south east west to from intersection corner area".split()
)
# A short line; or capitals that end a line, where an export has run a heading into the text before it.
_HEADING = re.compile(r"\n *[A-Z][^\n.,]{2,60}(?=\n)|[A-Z]{4}[A-Z /-]{0,40}(?=\n)")
_THEMES = frozenset(
    ["sex", "murder", "shot", "fired", "stab", "rob", "burgle", "steal", "damage", "burn", "crash", "vice"]
) | {"beat", "carry", "car theft", "demand"}
_OFFICIALS = (" police", " officer", " deput", " sheriff", " victim", " suspect", " prosecut", " cop", " authorit")
_QUOTATION = re.compile(r'"[^"\n]*"')
_AFTER_ENTRY = re.compile(r"\.? ?(?:area|Area|AREA)? ?[,:]")
_AFTER_LINE_OPENER = re.compile(r"\. | [—-]|(?<=\.) +[A-Z]| +\d| +(?:and|AND) ")
_LIST_LINK = re.compile(r"\.? ?(?:area)? ?,? *(?:and|AND)? *")
_OPENING = 3000
_LONGEST_SENTENCE = 600

_SENTENCES_BEFORE, _SENTENCES_AFTER = 2, 5
_TURNS = frozenset(["earlier", "meanwhile", "elsewhere", "separately", "separate", "unrelated", "also"])


@dataclass(slots=True)
class Place:
    start: int
    end: int
    index: int
    sentence: int
    form: str  # block, house, crossing or street; or name, for a named place
    is_entry: bool  # opens a line of a blotter
    number: str
    names: frozenset[str]
    head: int  # the first of the addresses that describe one spot: "on A Street near B Road"
    entry: int | None = None  # in a blotter, the address whose entry this one is in
    role: str = "other"
    scene_probability: float = 0.0

    def is_twin(self, other: "Place") -> bool:
        """Whether both may name the same spot. A blotter's entries are separate incidents wherever they are."""
        if self.head == other.head:
            return True
        same_number = self.number == other.number or not (self.number and other.number)
        return same_number and not (self.is_entry or other.is_entry or self.names.isdisjoint(other.names))

    @property
    def twin_signs(self) -> list[int | str]:
        """Twins share at least one."""
        return [self.head, *(() if self.is_entry else self.names)]


class Document:
    def __init__(self, article: Article, text: str, addresses: Sequence[Span]) -> None:
        """`text` is the article's text, tidied."""
        self.article = article
        self.text = text
        self.plain = join_phrases(plain(text))
        self.starts = sentence_starts(text)
        self._words: dict[int, list[str]] = {}
        self._concepts: dict[int, list[str]] = {}
        self._found: dict[object, Any] = {}
        self.places: list[Place] = []
        for start, end in addresses:
            self.places.append(self._place(start, end))

    def with_names(self, names: Sequence[Span]) -> "Document":
        """A copy that holds named places among its addresses. The addresses keep the roles that they have here."""
        both = copy(self)
        both.places = []
        vars(both).pop("scenes", None)
        addresses = {(place.start, place.end): place for place in self.places}
        for span in sorted([*addresses, *names]):
            place = both._place(*span, is_name=span not in addresses)
            if address := addresses.get(span):
                place.role, place.scene_probability = address.role, address.scene_probability
            both.places.append(place)
        return both

    def once(self, find: Callable[..., Found], *given: Hashable) -> Found:
        """`find(text, *given)`, which is not worked out again for another scene or for the copy with names."""
        if (find, given) not in self._found:
            self._found[find, given] = find(self.text, *given)
        return self._found[find, given]

    def sentence_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def bounds(self, sentence: int) -> Span:
        return self.starts[sentence], self.starts[sentence + 1] if sentence + 1 < len(self.starts) else len(self.text)

    def bounds_around(self, place: Place) -> Span:
        """The address's sentence, cut short if it runs on without end."""
        start, end = self.bounds(place.sentence)
        if end < place.end:
            end = self.bounds(self.sentence_at(place.end - 1))[1]
        return max(start, place.start - _LONGEST_SENTENCE), min(end, place.end + _LONGEST_SENTENCE)

    def words(self, sentence: int) -> list[str]:
        """In lower case, with digits as zeros. A sentence before the first or after the last has none."""
        if (words := self._words.get(sentence)) is None:
            start, end = self.bounds(sentence) if 0 <= sentence < len(self.starts) else (0, 0)
            words = self._words[sentence] = self.plain[start : min(end, start + _LONGEST_SENTENCE)].split()
        return words

    def concepts(self, sentence: int) -> list[str]:
        if (found := self._concepts.get(sentence)) is None:
            found = self._concepts[sentence] = concepts_of(self.words(sentence))
        return found

    def opens_paragraph(self, sentence: int) -> bool:
        start = self.starts[sentence]
        return "\n" in self.text[max(0, start - 4) : start]

    def words_before(self, offset: int, count: int) -> list[str]:
        return self.plain[max(0, offset - 14 * count) : offset].split()[-count:]

    def neighbours(self, place: Place) -> list[Place]:
        """The other addresses nearby. A bound on them keeps the work linear in a blotter's length."""
        return self.places[max(0, place.index - 8) : place.index] + self.places[place.index + 1 : place.index + 9]

    def heading(self, place: Place) -> list[str]:
        """The words of the last short line above that names a kind of incident."""
        offsets, headings = self._headings
        return headings[bisect_right(offsets, place.start) - 1]

    @cached_property
    def scenes(self) -> list[Place]:
        """Ask only once the roles are set."""
        return [place for place in self.places if place.role == "incident"]

    @cached_property
    def title_words(self) -> list[str]:
        return plain(self.article.title).split()

    @cached_property
    def lead_concepts(self) -> frozenset[str]:
        return frozenset(concepts_of(self.title_words) + self.concepts(0) + self.concepts(1))

    @cached_property
    def concept_counts(self) -> Counter[str]:
        return Counter(concepts_of(self.plain[:_OPENING].split()))

    @cached_property
    def crime_count(self) -> int:
        return sum(count for concept, count in self.concept_counts.items() if concept in CRIMES)

    @cached_property
    def theme(self) -> str:
        """The kind of crime that the story names most. Words of death go with too many kinds."""
        counts = self.concept_counts
        return max((concept for concept in counts if concept in _THEMES), key=counts.__getitem__, default="")

    @cached_property
    def reports_crime(self) -> bool:
        """Whether it names the police or a victim, or a crime in its own voice: people say "killed" of anything."""
        if any(map(self.plain.__contains__, _OFFICIALS)):
            return True
        told = plain(f"{self.article.title} {_QUOTATION.sub('', self.text)}")
        return not CRIMES.isdisjoint(concepts_of(join_phrases(" " + told).split()))

    @cached_property
    def _headings(self) -> tuple[list[int], list[list[str]]]:
        lines = [(line.start(), plain(line[0]).split()) for line in _HEADING.finditer("\n" + self.text)]
        lines = [(offset, words[-5:]) for offset, words in lines if len(words) < 8 and concepts_of(words)]
        return [0, *(offset for offset, _ in lines)], [[], *(words for _, words in lines)]

    def _place(self, start: int, end: int, *, is_name: bool = False) -> Place:
        words = _ADDRESS_WORD.findall(_BLOCK.sub(" block", self.text[start:end].lower())) or [""]
        if is_name:
            form, number, words = (
                "name",
                "",
                [word for word in name_words(self.text[start:end]) if word not in KIND_WORDS],
            )
        elif "block" in words:
            form, number = "block", words[words.index("block") - 1]
        elif words[0].isdigit():
            form, number = "house", words[0]
        else:
            form, number = "street" if {"and", "at", "near"}.isdisjoint(words) else "crossing", ""
        names = frozenset(words) - _NOT_A_NAME - {number}
        before = self.text[max(0, start - 24) : start].rstrip(" •-")
        is_entry = (not before or before[-1] == "\n") and bool(_AFTER_ENTRY.match(self.text, end))
        is_entry = is_entry or (before[-1:] == "\n" and bool(_AFTER_LINE_OPENER.match(self.text, end)))
        index = head = len(self.places)
        sentence = self.sentence_at(start)
        last = self.places[-1] if self.places else None
        if last and last.sentence == sentence and _LINK_WORDS.issuperset(self.plain[last.end : start].split()):
            head = last.head
        if last and last.is_entry and _LIST_LINK.fullmatch(self.text, last.end, start):
            is_entry = True  # one entry may list several streets
        entry = index if is_entry else None
        if entry is None and last and self.text.find("\n", last.end, start) < 0:
            entry = last.entry
        return Place(start, end, index, sentence, form, is_entry, number[:-2] or (number and "0"), names, head, entry)


def plain(text: str) -> str:
    """Lower-case ASCII letters, zeros and spaces, one for each character."""
    return text.encode("ascii", "replace").translate(_TO_PLAIN).decode()


def concepts_of(words: Sequence[str]) -> list[str]:
    return [CONCEPTS[word] for word in words if word in CONCEPTS]


def pairs(words: Sequence[str]) -> set[str]:
    return set(_joined_pairs(words))


def with_pairs(words: Sequence[str]) -> set[str]:
    return {*words, *_joined_pairs(words)}


def _joined_pairs(words: Sequence[str]) -> Iterator[str]:
    return map(" ".join, zip(words, words[1:]))  # noqa: B905, RUF007 (both would slow it)


class Setting(NamedTuple):
    standing: str  # entry of a blotter; the story's only scene; its first; or a later one
    before: range  # sentences
    after: range
    twins: list[Place]
    rivals: list[Place]  # the other scenes nearby


def setting_of(document: Document, place: Place) -> Setting:
    twins: list[Place] = []
    rivals: list[Place] = []
    for other in document.neighbours(place):
        if other.role == "incident":
            (twins if place.is_twin(other) else rivals).append(other)
    here = place.sentence
    first, stop = max(0, here - _SENTENCES_BEFORE), min(here + 1 + _SENTENCES_AFTER, len(document.starts))
    if place.is_entry:
        stop = next((later for later in range(here + 1, stop) if document.opens_paragraph(later)), stop)
        return Setting("entry", range(here, here), range(here + 1, stop), twins, rivals)
    if not rivals:
        return Setting("only", range(first, here), range(here + 1, stop), twins, rivals)

    # Between two scenes, the later one's part begins with its paragraph.
    if earlier := [rival.sentence for rival in rivals if rival.sentence < here]:
        first = max(first, _opening(document, earlier[-1], here))
    if later := [rival.sentence for rival in rivals if rival.sentence > here]:
        stop = min(stop, _opening(document, here, later[0]))
    stop = next((turn for turn in range(here + 1, stop) if _turns_away(document, turn)), stop)
    is_first = min(other.index for other in (place, *twins)) < rivals[0].index
    return Setting("first" if is_first else "later", range(first, here), range(here + 1, stop), twins, rivals)


def _opening(document: Document, previous: int, sentence: int) -> int:
    """The sentence with which the story leaves the scene in `previous` for the one in `sentence`."""
    reach = range(sentence, max(previous, sentence - _SENTENCES_BEFORE - 1), -1)
    return next((at for at in reach if document.opens_paragraph(at) or _turns_away(document, at)), sentence)


def _turns_away(document: Document, sentence: int) -> bool:
    return document.text.startswith("•", document.starts[sentence]) or not _TURNS.isdisjoint(
        document.words(sentence)[:4]
    )


def mention_of(document: Document, place: Place) -> Mention:
    start, end = document.bounds_around(place)
    return Mention(
        start=place.start,
        end=place.end,
        text=document.article.text[place.start : place.end],
        sentence_start=start,
        sentence_end=max(place.end, start + len(document.text[start:end].rstrip())),
        role=place.role,
        scene_probability=round(place.scene_probability, 3),
    )


class TaggedScene(NamedTuple):
    """A scene as the models see it, and the mention in which they put what they find."""

    mention: Mention
    document: Document
    place: Place
    setting: Setting
