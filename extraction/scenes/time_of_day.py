"""The clock time that a story gives for a scene."""

from extraction.dates.clock import clock_times
from extraction.scenes.document import Document, Place
from extraction.scenes.setting import Setting

_NOT_THE_INCIDENT = frozenset(["pronounced", "died", "arrested", "updated", "posted", "published", "modified"])
_LONGEST_SENTENCE = 1200


def time_near(document: Document, place: Place, setting: Setting, dated_in: int | None) -> str | None:
    """The time in the scene's sentence, else in the one that dates it, else in those either side."""
    sentences = [place.sentence]
    if dated_in is not None and (setting.standing == "only" or dated_in in (*setting.before, *setting.after)):
        sentences.append(dated_in)
    sentences += [*setting.after[:1], *setting.before[-1:]]
    return next(filter(None, (time_in(document, place, sentence) for sentence in dict.fromkeys(sentences))), None)


def time_in(document: Document, place: Place, sentence: int) -> str | None:
    """The time nearest the address. In a blotter's "5 p.m. to 7 a.m." that is the start."""
    start, end = document.bounds_around(place) if sentence == place.sentence else document.bounds(sentence)
    times = [
        (min(abs(offset - place.start), abs(offset - place.end)), time)
        for offset, time in clock_times(document.text, start, min(end, start + _LONGEST_SENTENCE))
        if _NOT_THE_INCIDENT.isdisjoint(document.plain[max(start, offset - 40) : offset].split())
    ]
    return min(times)[1] if times else None
