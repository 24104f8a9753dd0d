"""What kind of incident happened at a scene."""

from itertools import chain

from extraction.linear import Features
from extraction.scenes.concepts import FATAL
from extraction.scenes.document import Document, Place, concepts_of, pairs
from extraction.scenes.setting import Setting

FILE = "types.npz"


def type_features(document: Document, place: Place, setting: Setting) -> Features:
    here = document.concepts(place.sentence)
    after = [document.concepts(sentence) for sentence in setting.after]
    following = list(chain.from_iterable(after))
    words = document.words(place.sentence)
    next_words = document.words(place.sentence + 1) if after else []
    if place.is_entry:
        heading = document.heading(place)
        topic = " ".join(heading)
        story = concepts_of(next_words) or here
        return {
            "heading": {*heading, *pairs(heading)},
            "heading concepts": set(concepts_of(heading)),
            "entry": {*words, *next_words, *pairs(next_words)},
            "entry concepts": {*here, *following, *pairs(story)},
            "any concepts": {*here, *following},
            "heading and entry": {f"{topic}: {concept}" for concept in (*story, *pairs(story))},
        }
    before = list(chain.from_iterable(map(document.concepts, setting.before)))
    at_twins = [concept for twin in setting.twins for concept in document.concepts(twin.sentence)]
    whole = document.lead_concepts if setting.standing != "later" else frozenset()
    close = concepts_of(document.words_before(document.places[place.head].start, 12))
    outcomes = [_outcome(part) for part in (here, after[0] if after else [], following, before, whole)]
    sort = setting.standing
    return {
        "facts": [
            f"{sort} here {outcomes[0]} lead {outcomes[4]}",
            f"{sort} here {outcomes[0]} next {outcomes[1]}",
            f"{sort} here {outcomes[0]} after {outcomes[2]}",
            f"{sort} here {outcomes[0]} after {outcomes[2]} before {outcomes[3]}",
            f"close {_outcome(close)} here {outcomes[0]}",
            f"nearest {close[-1:]}",
        ],
        "sentence": set(words),
        "next sentence": set(next_words),
        "concepts": {*here, *pairs(here)},
        "after": {*following, *pairs(following)},
        "before": set(before),
        "twins": set(at_twins),
        "any concepts": {*here, *following, *before, *whole},
        "lead": {*whole, *pairs(document.concepts(0))} if whole else (),
        f"lead of {sort}": document.lead_concepts,
        "article of only" if sort == "only" else "article": document.all_concepts,
    }


def _outcome(concepts: list[str] | frozenset[str]) -> str:
    """Whether the words tell of a death, of a survivor, of both or of neither."""
    survived = "survive" in concepts or "hurt" in concepts
    return ("neither", "hurt", "fatal", "both")[survived + 2 * (not FATAL.isdisjoint(concepts))]
