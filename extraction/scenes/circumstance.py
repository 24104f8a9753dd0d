"""Accidents, suicides and police shootings, which crime files often leave out."""

import re
from collections.abc import Sequence
from pathlib import Path

from extraction.scenes.document import Document, Place, Setting, TaggedScene

_OFFICER = r"(?:officers?|deputy|deputies|troopers?|cops?|police)"
_SHOT = r"(?:shot|killed|wounded|shoots?|kills?)"
_AN = r"(?:an?|the|him|her|one|two|and|at|man|woman|suspect|teen|armed|unarmed)"
# Each pattern reads plain text, and is tried only if one of its clues is there.
_CIRCUMSTANCES = {
    "police_shooting": (
        ("involved", " by ", "officer", "deput", "trooper", "police sho", "police fatal", "police kill", " cop"),
        re.compile(
            rf" (?:{_OFFICER} +involved +shooting|police +shooting(?! (?:victim|suspect))"
            rf"|{_OFFICER} +(?:who +|then +)?(?:fatally +)?{_SHOT} +{_AN} "
            rf"|{_OFFICER} +(?:then +)?(?:returned +fire|opened +fire|fired) "
            rf"|(?:shot|killed|wounded|death|dead) +by +(?:\w+ +){{0,3}}{_OFFICER} )"
        ),
    ),
    "suicide": (
        ("suicide", "own life"),
        re.compile(r" (?<!murder )(?<!homicide )(?:suicide|(?:took|take|taken) (?:his|her) own life) "),
    ),
    "accident": (
        ("accident", "unintentional"),
        re.compile(r" (?:accidental(?:ly)?|unintentional(?:ly)?|(?:by|an|tragic) accident) "),
    ),
}
_DELIBERATE = frozenset(["shot", "fired", "stab", "beat", "murder", "rob", "weapon"])
_KILLING = frozenset(["kill", "murder"])
_CRASH = re.compile(
    r" (?:crash|colli[sd]|accident|hit and run|run over"
    r"|(?:struck|hit) by an? (?:\w+ )?(?:car|truck|bus|train|vehicle|driver))"
)
_DOUBTED = re.compile(r"\b(?:not|whether|if|no|claimed|claims|or)\b")
_MURDER = re.compile(r"(?:murder|homicide) +suicide|(?:before|then) +(?:\w+ +){0,3}(?:himself|herself|own life)")


def circumstance_of(document: Document, place: Place, setting: Setting, incident_type: str) -> str | None:
    if incident_type not in ("homicide", "assault", "weapons", "other"):
        return None
    start = document.starts[setting.before.start]
    end = document.bounds(max(place.sentence, setting.after.stop - 1))[1]
    told = " " + document.plain[max(start, place.start - 1500) : min(end, place.end + 1500)]
    if setting.standing in ("only", "first"):
        told += " " + document.plain[: min(start, 400)]
    for circumstance, (clues, pattern) in _CIRCUMSTANCES.items():
        found = any(map(told.__contains__, clues)) and pattern.search(told + " ")
        if not found or _DOUBTED.search(told, max(0, found.start() - 30), found.start()):
            continue
        if circumstance != "suicide" or not _MURDER.search(told):
            return circumstance
    if incident_type == "homicide" and " self inflicted " in told and _KILLING.isdisjoint(document.concept_counts):
        return "suicide"
    nearby = {*document.concepts(place.sentence), *document.concepts(place.sentence + 1), *document.lead_concepts}
    return "accident" if nearby.isdisjoint(_DELIBERATE) and _CRASH.search(told) else None


class EventReader:
    def __init__(self, models: Path | None) -> None:
        self.models = models

    def read(self, scenes: Sequence[TaggedScene]) -> None:
        for mention, document, place, setting in scenes:
            mention.event, mention.crime_probability = "crime", 1.0
            mention.circumstance = circumstance_of(document, place, setting, mention.type or "other")
