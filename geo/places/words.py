"""The words of a place's name, spelt alike whoever wrote them, and the kind of place that they tell of."""

import re
import unicodedata
from functools import lru_cache

Words = tuple[str, ...]

_WORD = re.compile(r"[a-z]+|\d+[a-z]{0,2}\b|\d+")
_UNSAID = frozenset(["the", "and", "of", "for", "at", "jr", "no"])
_SHORT_FORMS = {
    short: group.split(":")[0].strip()
    for group in """building: bldg bld bldng, center: ctr centre cntr, library: lib libr, apartment: apt apts,
    residence hall: rh dorm dorms dormitory dormitories, residence: res residential, gym: gymnasium,
    lab: laboratory laboratories, recreation: rec recreational, theater: theatre, plaza: plz pz, park: pk,
    garage: structure struct deck ramp gar, parking: pkg, high school: hs, elementary: elem, school: sch,
    station: sta stn, university: univ, hospital: hosp, saint: st, mount: mt, path: pathway, cafe: caffe,
    auditorium: aud, fraternity: frat, medical: med, field house: fieldhouse, martin luther king: mlk,
    lane: ln, drive: dr, road: rd, avenue: av ave, way: wy, boulevard: blvd, court: ct, circle: cir,
    1: one i, 2: two ii, 3: three iii, 4: four iv""".split(",")
    for short in group.split(":")[1].split()
}

UNKNOWN_KIND = "a named place"
BUILDING, RESIDENCE_HALL, HOUSING = "a building", "a residence hall", "an apartment building"
PARKING, GROUNDS, UNIVERSITY = "a parking lot or garage", "an outdoor area", "a university"
HOSPITAL, COURT, POLICE, BUSINESS = "a hospital or clinic", "a courthouse", "a police building", "a business"
_ENDINGS = {
    BUILDING: "hall building center annex tower complex house lab institute pavilion facility commons addition wing "
    "office observatory quarters unit",
    RESIDENCE_HALL: "residence_hall residence_college residence_commons residence housing",
    HOUSING: "apartment apartment_complex apartment_building village manor condominium condo townhome loft suite flat "
    "housing_complex housing_project housing_development mobile_home_park trailer_park co_op",
    "a fraternity or sorority house": "fraternity sorority fraternity_house sorority_house",
    "a student center": "union student_center campus_center",
    "a library": "library",
    "a park": "park playground garden arboretum preserve beach grove recreation_area",
    GROUNDS: "plaza quad quadrangle lawn glade courtyard green square trail path gate bridge fountain site pier lake "
    "creek pond cemetery boardwalk greenway dock",
    PARKING: "lot garage parking",
    "a station": "station stop terminal airport depot transit_center",
    "a school": "school academy elementary high prep preschool daycare",
    "a sports ground or gym": "stadium arena gym field pool track coliseum ballpark field_house recreation_center "
    "fitness fitness_center sports_facility tennis_court basketball_court golf_course ymca",
    "a theater or museum": "theater auditorium museum gallery cinema playhouse amphitheater ballroom zoo",
    "a place of worship": "church chapel cathedral temple mosque synagogue",
    "a hotel": "hotel motel inn lodge hostel resort",
    "a bar or restaurant": "bar pub tavern lounge club nightclub saloon grill grille restaurant cafe diner pizza "
    "pizzeria kitchen bistro coffee bakery brewery cafeteria dining dining_hall dining_commons steakhouse",
    BUSINESS: "store shop market mart mall supermarket grocery deli pharmacy bank liquor bookstore salon barbershop "
    "casino outlet express gas_station shopping_center credit_union laundromat jeweler food wireless",
    HOSPITAL: "hospital clinic medical_center health_center emergency_room infirmary",
    COURT: "courthouse circuit_court district_court superior_court supreme_court criminal_court county_court",
    POLICE: "police police_department police_station precinct jail prison headquarters sheriff_office public_safety",
    UNIVERSITY: "university college campus",
}
# A name of none but these says what sort of place it was, and not which.
_VAGUE = """on off in near non noncampus oncampus offcampus campus student public private property location area
    residence hall housing house home apartment building parking lot garage fraternity sorority street sidewalk alley
    roadway way other various multiple general outside inside city county town state out internet online
    cyberspace email
    phone social media a an facility room office unit business vehicle see narrative report rear front
    n s e w"""
_WITHHELD = "unknown unk unspecified withheld redacted confidential undisclosed suppressed restricted null none"


@lru_cache(maxsize=2**16)
def name_words(name: str) -> Words:
    """In lower case and in full, with no plural or possessive: "The Peoples' Bldg." gives people, building."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower().replace("'", "")
    words = " ".join(_SHORT_FORMS.get(word, word) for word in _WORD.findall(plain) if word not in _UNSAID)
    singular = (word.removesuffix("s") if len(word) > 3 else word for word in words.split())
    return tuple(" ".join(singular).replace("parking garage", "garage").replace("parking lot", "lot").split())


_KINDS = {name_words(ending): kind for kind, endings in _ENDINGS.items() for ending in endings.split()}
PLACE_KINDS = frozenset({*_ENDINGS, UNKNOWN_KIND})
KIND_WORDS = frozenset(word for ending in _KINDS for word in ending)
_VAGUE_WORDS, _WITHHELD_WORDS = frozenset(name_words(_VAGUE)), frozenset(name_words(_WITHHELD))


def kind_ending(words: Words) -> str | None:
    """The kind of place that the very last words name."""
    return _KINDS.get(words[-3:]) or _KINDS.get(words[-2:]) or _KINDS.get(words[-1:])


@lru_cache(maxsize=2**16)
def kind_in(words: Words) -> str | None:
    """The kind that the last telling word names: "Alder Park Garage 2" is a garage."""
    kind = next(filter(None, (kind_ending(words[:stop]) for stop in range(len(words), 0, -1))), None)
    return UNIVERSITY if kind is None and words[:1] == ("uc",) else kind


def place_kind(name: str, category: str = "") -> str:
    """A phrase that can stand for the name. It never holds a word of the user's, which might give the place away."""
    own, listed = kind_in(name_words(name)), kind_in(name_words(category))
    if own in (None, BUILDING) and listed not in (None, UNIVERSITY):
        own = listed
    return own or UNKNOWN_KIND


def is_vague(words: Words) -> bool:
    """True of "Off campus", "Residence hall", "Location withheld" and a university as a whole."""
    is_whole_university = kind_in(words) == UNIVERSITY and not {"university", "uc"}.isdisjoint(words)
    return _VAGUE_WORDS.issuperset(words) or not _WITHHELD_WORDS.isdisjoint(words) or is_whole_university


def is_designator(word: str) -> bool:
    """What tells Lot 4 from Lot 5, and Garage A from Garage B."""
    return len(word) == 1 or word[0].isdigit()


def is_surely_a_place(name: str) -> bool:
    """A lone word that tells of no kind, in a police file's column of locations, may be a remark or a code."""
    words = name_words(name)
    return kind_in(words) is not None or sum(not is_designator(word) and word not in _VAGUE_WORDS for word in words) > 1
