"""Is a named place the scene of a crime? A hospital and the offices in an alert's footer are not."""

from collections.abc import Sequence

from extraction.linear import Features, Linear
from extraction.scenes.concepts import CRIMES
from extraction.scenes.document import Document, Place, concepts_of, with_pairs
from extraction.scenes.role import story_features
from geo.places import words as kinds
from geo.places.words import KIND_WORDS, kind_in, name_words

FILE = "place_roles.npz"
CLASSES = ("other", "incident")

_ROLES: dict[str | None, str] = {kinds.HOSPITAL: "hospital", kinds.COURT: "court"}


def assign_place_roles(model: Linear, documents: Sequence[Document]) -> None:
    places = [(document, place) for document in documents for place in document.places if place.form == "name"]
    shares = model.probabilities(place_features(*pair) for pair in places)[:, 1].tolist()
    for (document, place), share in zip(places, shares, strict=True):
        words = name_words(document.text[place.start : place.end])
        place.scene_probability = share
        place.role = "incident" if place.scene_probability >= 0.5 else _ROLES.get(kind_in(words), "other")


def place_features(document: Document, place: Place) -> Features:
    """An address has them too, so that the many labelled addresses teach what the words around a scene are."""
    start, end = document.bounds_around(place)
    head = document.places[place.head]
    left = [word for word in document.plain[start : head.start].split() if word not in ("the", "a", "an")]
    right = document.plain[place.end : end].split()
    left_concepts, right_concepts = concepts_of(left), concepts_of(right)
    last, following = ["^", "^", "^", *left[-3:]], [*right[:2], "$", "$"]
    nearest = ["^", "^", *left_concepts[-2:]]
    here = not CRIMES.isdisjoint((*left_concepts, *right_concepts))
    lead = not CRIMES.isdisjoint(document.lead_concepts)
    earlier = document.places[max(0, place.index - 8) : place.index]
    order = (
        "again" if any(other.head != place.head and place.is_twin(other) for other in earlier) else min(place.head, 3)
    )
    shared = [
        f"left {last[-1]}",
        f"left {last[-2]} {last[-1]}",
        f"left {last[-3]} {last[-2]} {last[-1]}",
        f"right {following[0]}",
        f"right {following[0]} {following[1]}",
        f"nearest {nearest[-1]}",
        f"nearest {nearest[-2]} {nearest[-1]}",
        f"nearest {nearest[-1]} left {last[-1]}",
        f"next {right_concepts[:1]}",
        f"crime {here} {lead}",
        f"crime {here} left {last[-1]}",
        f"order {order} {here} {lead}",
        f"reports crime {document.reports_crime}",
        f"sentence {min(place.sentence // 2, 8)}",
    ]
    return {
        "facts": shared,
        "name": [*shared, *_name_facts(document, place, last[-1], here)] if place.form == "name" else ["address"],
        "close left": with_pairs(left[-6:]),
        "close right": set(right[:5]),
        "sentence": {*left, *right},
        "left concepts": set(left_concepts),
        "right concepts": set(right_concepts),
        "nearby concepts": {*document.concepts(place.sentence - 1), *document.concepts(place.sentence + 1)},
        "lead concepts": document.lead_concepts,
        **story_features(document, place),
    }


def _name_facts(document: Document, place: Place, before: str, by_a_crime: bool) -> list[str]:
    words = name_words(document.text[place.start : place.end])
    kind = kind_in(words)
    telling = set(words) - KIND_WORDS or set(words)
    in_headline = telling <= set(name_words(document.article.title))
    headline_crime = not CRIMES.isdisjoint(concepts_of(document.title_words))
    addresses = [other for other in document.neighbours(place) if other.form != "name"]
    same_spot = [other.role == "incident" for other in addresses if other.head == place.head]
    same_sentence = [other.role == "incident" for other in addresses if other.sentence == place.sentence]
    link = document.plain[document.places[place.index - 1].end : place.start].split() * (place.head != place.index)
    return [
        f"kind {kind}",
        f"kind {kind} {before}",
        f"kind {kind} {by_a_crime}",
        f"headline {in_headline} {headline_crime}",
        f"address of the spot {same_spot[:1]}",
        f"address in the sentence {same_sentence[:1]}",
        f"scene nearby {any(other.role == 'incident' for other in addresses)} {bool(same_sentence)}",
        f"follows a place {place.head != place.index}",
        f"link {link[-2:]}",
        f"marks {document.text[max(0, place.start - 2) : place.start].strip(' ')[-1:] in ':('} {before}",
    ]
