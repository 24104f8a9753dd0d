"""Stories with labelled addresses and named places, from the patterns in invented_places.txt."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, cast

from extraction.addresses.forms import KINDS, invent_address
from extraction.article import Article
from extraction.labels import Label, Passage

Verdict = Literal["scene", "place", "none"]

PATTERNS = Path(__file__).with_name("invented_places.txt")

_CHOICE = re.compile(r"\{([^{}]+)\}")
_MARKED = re.compile(r"\[(scene|place|none) (?:([^\]^]*)\^)?(@?)([^\]]+)\]")
_COPIES = 6


class NamedStory(NamedTuple):
    source: str
    article: Article
    verdicts: Sequence[tuple[int, int, Verdict]]  # on some of its names


class InventedStory(NamedTuple):
    names: NamedStory
    addresses: Passage


def invented_stories() -> Iterator[InventedStory]:
    lines = [line for line in PATTERNS.read_text(encoding="utf8").splitlines() if line and line[0] != "#"]
    fillers = {line[1:].partition(":")[0]: line.partition(": ")[2].split(", ") for line in lines if line[0] == "="}
    chance = random.Random(0)
    for number, pattern in enumerate([line for line in lines if line[0] != "="] * _COPIES):
        yield _unmarked(f"invented-place-{number}", _fill(pattern, fillers, chance).replace("|", "\n"))


def _fill(pattern: str, fillers: Mapping[str, Sequence[str]], chance: random.Random) -> str:
    def choose(slot: re.Match[str]) -> str:
        if slot[1] in KINDS:
            return "@" + invent_address(slot[1], chance)
        return chance.choice(slot[1].split("/") if "/" in slot[1] else fillers[slot[1]])

    while _CHOICE.search(pattern):
        pattern = _CHOICE.sub(choose, pattern)
    return pattern


def _unmarked(name: str, marked: str) -> InventedStory:
    title, _, story = marked.rpartition(" :: ")
    text, position, names, addresses = "", 0, [], []
    for slot in _MARKED.finditer(story):
        verdict, lead, is_address, written = slot.groups("")
        text += story[position : slot.start()] + lead + written
        position = slot.end() + (text.endswith(".") and story.startswith(".", slot.end()))
        span = len(text) - len(written), len(text)
        if is_address:
            addresses.append(Label(*span, "incident" if verdict == "scene" else "other"))
        else:
            names.append((*span, cast(Verdict, verdict)))
    article = Article(name, title, None, text + story[position:])
    return InventedStory(
        NamedStory(PATTERNS.name, article, names), Passage(article, 0, len(article.text), tuple(addresses))
    )
