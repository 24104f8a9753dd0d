"""Which part of a story tells of a scene: all of it, or only the sentences up to the next scene's."""

from typing import NamedTuple

from extraction.scenes.document import Document, Place

_SENTENCES_BEFORE, _SENTENCES_AFTER = 2, 5
_TURNS = frozenset(["earlier", "meanwhile", "elsewhere", "separately", "separate", "unrelated", "also"])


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
