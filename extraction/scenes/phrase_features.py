"""What can be said of a phrase that may give a scene's day or hour: the words round it, and where it lies."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from extraction.scenes.concepts import CRIMES
from extraction.scenes.document import Document, Place, Setting, concepts_of, pairs, plain

_LONGEST_LABEL = 40
_OPENING_WORDS = 45


class Context(NamedTuple):
    """The words of a phrase's sentence."""

    left: list[str]
    right: list[str]
    label: list[str]  # those of "Date reported:", before the phrase or on the line above
    verb: str  # the last concept before the phrase
    coming: str  # the first after it

    @classmethod
    def of(cls, document: Document, start: int, end: int) -> "Context":
        first, last = document.bounds(document.sentence_at(start))
        left = document.plain[max(first, start - 120) : start].split()
        right = document.plain[end : min(last, end + 80)].split()
        verb, coming = "".join(concepts_of(left)[-1:]), "".join(concepts_of(right)[:1])
        return cls(left, right, _label_before(document.text, start), verb, coming)

    def features(self) -> dict[str, set[str]]:
        last, following = ["^", "^", *self.left[-2:]], [*self.right, "$"][0]
        verb, coming = self.verb, self.coming
        facts = {f"left1 {last[-1]}", f"left2 {last[-2]} {last[-1]}", f"right1 {following}"}
        return {
            "phrase": facts | {f"verb {verb}", f"coming {coming}", f"around {verb} {coming}"},
            "left": set(self.left[-4:]),
            "far left": {*self.left[-12:], *pairs(self.left[-6:])},
            "right": {*self.right[:8], *pairs(self.right[:4])},
            "label": set(self.label),
        }


def _label_before(text: str, offset: int) -> list[str]:
    lines = text[max(0, offset - 4 * _LONGEST_LABEL) : offset].rstrip().rpartition("\n")[2]
    label, colon, value = (lines + " ").rpartition(": ")
    is_label = colon and len(value) < 2 * _LONGEST_LABEL
    return plain(label[-_LONGEST_LABEL:].rpartition(". ")[2]).split()[-4:] if is_label else []


def opening_words(document: Document) -> list[str]:
    """The headline and the lead, which tell fresh news from a follow-up."""
    return f"{plain(document.article.title)} {document.plain[: 10 * _OPENING_WORDS]}".split()[:_OPENING_WORDS]


def nearby(starts: Sequence[int], place: Place) -> list[int]:
    """Of the phrases that begin at `starts`, those nearest the place, and the story's first."""
    at = bisect_left(starts, place.start)
    nearest = range(max(0, at - 5), min(at + 4, len(starts)))
    return [*range(min(3, nearest.start) if place.entry is None else 0), *nearest]


def position(document: Document, place: Place, setting: Setting, start: int, starts: Sequence[int]) -> list[str]:
    """How the phrase at `start`, one of those at `starts`, lies to the scene and to the story's other scenes."""
    sentence, standing = document.sentence_at(start), setting.standing
    gap = max(-4, min(4, sentence - place.sentence))
    is_before = start < place.start
    low, high = (start, place.start) if is_before else (place.start, start)
    between = min(2, bisect_left(starts, high) - bisect_left(starts, low + 1))
    crossed = any(low < rival.start < high for rival in setting.rivals)
    taken = any(rival.sentence == sentence for rival in setting.rivals)
    is_own = gap == 0 or sentence in setting.before or sentence in setting.after
    facts = [
        f"gap {gap} {standing}",
        f"side {is_before} {between} {gap == 0} {standing}",
        f"rivals {crossed} {taken} {gap == 0} {is_before}",
        f"own {is_own} {standing}",
        f"first {starts[0] == start} {standing}",
        f"distance {(high - low).bit_length()} {gap == 0}",
        f"crime {not CRIMES.isdisjoint(document.concepts(sentence))} {gap == 0} {standing}",
        f"paragraphs {min(3, document.text.count(chr(10), low, min(high, low + 2000)))} {is_before} {standing}",
    ]
    if any(twin.sentence == sentence for twin in setting.twins):
        facts.append(f"twin {gap == 0}")
    return facts
