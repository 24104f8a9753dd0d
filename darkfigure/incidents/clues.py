"""What linking needs from a story's text. People and passages become hashes, so that no name is stored."""

import re
import zlib
from bisect import bisect_right

from extraction.article import Mention

_NAME = r"([A-Z][\w'’-]+)\s+(?:[A-Z]\.\s+|[A-Z][\w'’-]+\s+)?([A-Z][\w'’-]+)"
# Victims and suspects come with an age; officials, who appear in every story, do not.
_AGE = re.compile(r",\s+\d\d?[,.]|-year-old\s")
_NAME_BEFORE = re.compile(_NAME + r"(?:,?\s+(?:Jr|Sr)\.?)?$")
_NAME_AFTER = re.compile(_NAME)
_IS_A_PART = re.compile(r"neighbou?rhood")
_NEIGHBOURHOOD = re.compile(r"(?:\bthe|['’]s)\s+((?:[A-Z][a-z]+\s+){1,3})$")
_SHORTEST_PASSAGE = 160


def people_near(text: str, scenes: list[Mention]) -> list[list[int]]:
    """For each scene, the people whom the story names in its part of the text."""
    starts = [scene.sentence_start for scene in scenes]
    people: list[set[int]] = [set() for _ in scenes]
    for age in _AGE.finditer(text) if scenes else ():
        at = age.start()
        if text[at] == ",":
            name = _NAME_BEFORE.search(text, max(0, at - 50), at)
        else:
            name = _NAME_AFTER.match(text, age.end())
        if name:
            people[max(0, bisect_right(starts, at) - 1)].add(_mark(f"{name[1]} {name[2]}"))
    return [sorted(marks) for marks in people]


def passage_mark(text: str, scene: Mention) -> int:
    """The same for a wire copy's passage as for the original's; 0 where it is short enough to be a formula."""
    passage = " ".join(text[scene.sentence_start : scene.sentence_end + 400].split())[:300]
    return _mark(passage) if len(passage) >= _SHORTEST_PASSAGE else 0


def neighbourhoods_in(text: str) -> list[str]:
    """The names that the story itself calls neighbourhoods, which other stories may give as if they were towns."""
    names = (_NEIGHBOURHOOD.search(text, max(0, word.start() - 40), word.start()) for word in _IS_A_PART.finditer(text))
    return sorted({" ".join(name[1].split()) for name in names if name})


def _mark(words: str) -> int:
    return zlib.crc32(words.lower().encode(errors="replace"))
