"""Labelled scenes from the patterns in invented_towns.txt, with real towns of every size and made-up ones."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from extraction.article import Article
from extraction.scenes.document import Document
from geo.gazetteer import towns_around

_PATTERNS = Path(__file__).with_name("invented_towns.txt")
_COPIES = 8
_MIDDLE_OF_THE_STATES = -95.0, 38.0, 2_500_000


class InventedScene(NamedTuple):
    document: Document  # with one place
    town: str | None
    force: str | None


def invented_scenes() -> Iterator[InventedScene]:
    chance = random.Random(0)
    towns = [t for t in towns_around(*_MIDDLE_OF_THE_STATES) if t.county.endswith("county") and t.name.isalpha()]
    small, large = [t.name for t in towns], [t.name for t in towns if t.population > 20_000]
    made_up = [f"{start}{end}" for start in ("Brindle", "Osk", "Quen", "Tarl") for end in ("wick", "bury", "mouth")]
    patterns = [line for line in _PATTERNS.read_text(encoding="utf8").splitlines() if not line.startswith("#")]
    for number, pattern in enumerate(patterns * _COPIES):
        names = {slot: chance.choice(chance.choice([small, large, large, made_up])) for slot in "ABN"}
        names |= {slot: chance.choice(towns).county.title() for slot in "CD"}
        names |= {"AA": names["A"].upper(), "BB": names["B"].upper(), "S": chance.choice(["Va.", "Ohio", "Ill."])}
        title, _, marked = (part.strip() for part in pattern.format(**names).replace("~", "\n").partition("|"))
        force = re.search("<(.*?)>", f"{marked} {title}")
        title, text = (re.sub("[<>]", "", part) for part in (title, marked))
        street = chance.choice(["Alder Street", "Quarry Road", "Wren Avenue"])
        address = f"{street}, 400 block" if "%" in text else f"400 block of {street}"
        text = text.replace("%", address).replace("@", f"in the {address}")
        start = text.index(address)
        document = Document(
            Article(f"invented-town-{number}", title, None, text), text, [(start, start + len(address))]
        )
        document.places[0].role = "incident"
        yield InventedScene(
            document, names["A"] if "{A" in pattern else names["C"] if "{C" in pattern else None, force and force[1]
        )
