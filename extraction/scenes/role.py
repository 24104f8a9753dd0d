"""Is an address the scene of an incident, or a home, an arrest or something else?"""

import re
from collections.abc import Sequence

from extraction.linear import Features, Linear
from extraction.scenes.concepts import CONCEPTS, CRIMES
from extraction.scenes.document import Document, Place, concepts_of, with_pairs

FILE = "roles.npz"
# Hospitals and courts are seldom given a street, too seldom to learn: they are told from `other` by a word.
LEARNED_ROLES = ("incident", "home", "arrest", "other")

_LOCATION_LINE = re.compile(
    r"^ *(?:\w+ )?(?:location|where|place|address|building|scene|site)\b[\w ]{0,16}(?::| - |\??\n)\s*", re.I | re.M
)
_PHONE = re.compile(r"\D{0,25}\d{3}[) -]+\d{3}")
_ALERT_CHARACTERS = 1500
_PAST_TENSE = ("ed", "shot", "stole", "stolen", "beaten")


def assign_roles(model: Linear, documents: Sequence[Document]) -> None:
    places = [(document, place) for document in documents for place in document.places]
    probabilities = model.probabilities(role_features(*pair) for pair in places).tolist()
    for (document, place), (scene, *others) in zip(places, probabilities, strict=True):
        place.scene_probability = scene
        place.role = "incident" if scene >= 0.5 else LEARNED_ROLES[1 + others.index(max(others))]
        if place.role == "other":
            named = set(document.words_before(place.start, 5))
            place.role = "hospital" if "hospital" in named else "court" if named & {"court", "courthouse"} else "other"


def role_features(document: Document, place: Place) -> Features:
    start, end = document.bounds_around(place)
    head = document.places[place.head]
    left = document.plain[start : head.start].split()
    right = document.plain[place.end : end].split()
    left_concepts, right_concepts = concepts_of(left), concepts_of(right)
    here = {*left_concepts, *right_concepts}
    last = ["^", "^", "^", "^", *left[-4:]]
    following = [*right[:2], "$", "$"]
    nearest = ["^", "^", *left_concepts[-2:]]
    earlier = document.places[max(0, place.index - 8) : place.index]
    twin = next((other for other in earlier if other.head != place.head and place.is_twin(other)), None)
    order = "again" if twin else str(min(place.head, 3))
    crime = f"{not CRIMES.isdisjoint(here)} {not CRIMES.isdisjoint(document.lead_concepts)}"
    mark_before = document.text[max(0, head.start - 12) : head.start].rpartition(" of")[0][-1:]
    facts = [
        f"form {place.form}",
        f"form {place.form} {order}",
        f"form {place.form} {last[-2]} {last[-1]}",
        f"order {order} {crime}",
        f"crime {crime} {place.form}",
        f"entry {place.is_entry}",
        f"reports crime {document.reports_crime or place.is_entry}",
        f"count {min(len(document.places), 6)} {order}",
        f"sentence {min(place.sentence // 2, 8)}",
        f"left1 {last[-1]}",
        f"left2 {last[-2]} {last[-1]}",
        f"left3 {last[-3]} {last[-2]} {last[-1]}",
        f"left4 {last[-4]} {last[-3]} {last[-2]}",
        f"right1 {following[0]}",
        f"right2 {following[0]} {following[1]}",
        f"marks {mark_before == ','} {document.text[place.end : place.end + 1] == ','}",
        f"nearest {nearest[-1]}",
        f"nearest {nearest[-2]} {nearest[-1]}",
        f"nearest-left {nearest[-1]} {last[-1]}",
        f"next {right_concepts[:1]}",
        f"around {nearest[-1]} {right_concepts[:1]}",
    ]
    if head is not place:
        link = document.plain[earlier[-1].end : place.start].split()
        facts += [f"linked {head.form} {place.form}", f"link {link[:1]} {head.form}", f"link {link}"]
    elif earlier and earlier[-1].sentence == place.sentence:
        facts.append(f"second in sentence {nearest[-1]}")
    if twin:
        facts.append(f"twin {concepts_of(document.words_before(twin.start, 8))[-1:]} {min(twin.head, 2)}")
    return {
        "facts": facts,
        **story_features(document, place),
        "close left": with_pairs(left[-6:]),
        "close right": set(right[:5]),
        "sentence": {*left, *right},
        "left concepts": set(left_concepts),
        "close concepts": set(concepts_of(left[-7:])),
        "right concepts": set(right_concepts),
        "previous concepts": set(document.concepts(place.sentence - 1)),
        "next concepts": set(document.concepts(place.sentence + 1)),
        "lead concepts": document.lead_concepts,
    }


def story_features(document: Document, place: Place) -> Features:
    """For addresses and names alike: whether a deed is told, how much crime the story has, and how it is laid out."""
    text, start = document.text, document.places[place.head].start
    crimes = min(document.crime_count, 16).bit_length()
    lines = _LOCATION_LINE.finditer(text, max(0, start - _ALERT_CHARACTERS), start + _ALERT_CHARACTERS)
    is_own_line = [0 <= start - line.end() < 60 and "\n" not in text[line.end() : start] for line in lines]
    facts = [
        f"crimes {crimes}",
        f"crimes {crimes} {place.form}",
        f"entry {place.is_entry} {document.reports_crime}",
        f"entry {place.is_entry} crimes {crimes}",
        *["phone"] * bool(_PHONE.match(text, place.end)),
    ]
    return {
        "story": facts,
        "deed": _deed(document.plain[document.bounds_around(place)[0] : start].split()),
        "location line": [f"{any(is_own_line)} {document.reports_crime}"] if is_own_line else [],
        "story concepts": document.concept_counts.keys(),
        "headline": set(document.title_words),
    }


def _deed(left: Sequence[str]) -> list[str]:
    """ "Was groped in" tells of a crime, where "groping on campus" may only name the subject."""
    deeds = [at for at, word in enumerate(left) if word.endswith(_PAST_TENSE) and CONCEPTS.get(word) in CRIMES]
    if not deeds:
        return []
    between = [word for word in left[deeds[-1] + 1 :] if word not in ("the", "a", "an")]
    return [f"gap {len(between).bit_length()}", f"link {between[-1:]}", f"then {concepts_of(between)[-1:]}"]
