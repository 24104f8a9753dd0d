"""Which part of a story tells of a scene: all of it, or only the sentences up to the next scene."""

from typing import NamedTuple

from extraction.scenes.document import Document, Place

_SENTENCES_AFTER = 5


class Setting(NamedTuple):
    standing: str  # entry of a blotter; the story's only scene; its first; or a later one
    before: range  # sentences
    after: range
    twins: list[Place]
    rivals: list[Place]  # the other scenes nearby


def setting_of(document: Document, place: Place) -> Setting:
    twins, rivals = [], []
    for other in document.neighbours(place):
        if other.role == "incident":
            (twins if place.is_twin(other) else rivals).append(other)
    first, stop = max(0, place.sentence - 2), min(place.sentence + 1 + _SENTENCES_AFTER, len(document.starts))
    for rival in rivals:
        if rival.sentence < place.sentence:
            first = max(first, rival.sentence + 1)
        elif rival.sentence > place.sentence:
            stop = min(stop, rival.sentence)
    if place.is_entry:
        standing, first = "entry", place.sentence
        if (line_end := document.text.find("\n", place.end, place.end + 2000)) > 0:
            stop = min(stop, document.sentence_at(line_end) + 1)
    elif not rivals:
        standing = "only"
    else:
        earliest = min(other.index for other in (place, *twins))
        standing = "first" if earliest < rivals[0].index else "later"
    return Setting(standing, range(first, place.sentence), range(place.sentence + 1, stop), twins, rivals)
