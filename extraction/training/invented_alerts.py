"""Labelled alerts, put together from the parts in invented_alerts.toml, and the reports of invented_reports.txt."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from extraction.article import Article
from extraction.text import Span
from extraction.training.detail_labels import DetailLabel, DetailPassage

_PARTS = Path(__file__).with_name("invented_alerts.toml")
_REPORTS = Path(__file__).with_name("invented_reports.txt")
_COPIES = 5  # of each name and each account
_PLACES = (
    "300 block of Alder Street",
    "1417 Quarry Road",
    "Garnet Avenue and Larch Street",
    "Tanner Hall",
    "Mill Park",
)
_TIMES = ("March 4, 2021, at 9:15 p.m.", "10/12/22 at 0130 hours", "Tuesday night", "Friday, Sept. 6, about 2 a.m.")
_DAYS = ("on Tuesday", "Friday night", "early Sunday", "about 9:15 p.m. Monday", "on March 4")
_CLOSINGS = ("", "", " Police are investigating.", " No arrests have been made.", "|The case is open, police said.")
_VICTIM = re.compile(r"<([^>]*)>")
# A notice may name the weapon less exactly than its account does.
_VAGUER = {"armed": ("gun", "knife", "other"), "shooting": ("shot",)}


class _Offence(Struct):
    names: list[str]
    told: list[str]


class _Parts(Struct):
    styles: list[str]
    suspects: list[str]
    footers: list[str]
    offences: dict[str, _Offence]


class _AlertWording(NamedTuple):
    text: str
    means: str = "unsaid"
    act: str = "unsaid"

    def fits(self, told: "_AlertWording") -> bool:
        same_means = self.means in ("unsaid", told.means) or told.means in _VAGUER.get(self.means, ())
        return same_means and self.act in ("unsaid", told.act)


def _parts() -> _Parts:
    return msgspec.toml.decode(_PARTS.read_bytes(), type=_Parts)


def invented_footers() -> list[str]:
    return [footer.replace("|", "\n") for footer in _parts().footers]


def invented_alerts(*, with_footers: bool) -> Iterator[DetailPassage]:
    chance, parts = random.Random(0), _parts()
    footers = invented_footers()
    for kind, offence in parts.offences.items():
        names, accounts = list(map(_wording, offence.names)), list(map(_wording, offence.told))
        pairs = [(name, told) for name in names for told in accounts if name.fits(told)]
        for number, wording in enumerate([*names, *accounts] * _COPIES):
            name, told = chance.choice([pair for pair in pairs if wording in pair])
            style = chance.choice([one for one in parts.styles if ("{name}" if wording is name else "{told}") in one])
            filled = style.replace("|", "\n").format(
                name=chance.choice([name.text, name.text.title(), name.text.upper()]),
                told=told.text,
                when=chance.choice(_TIMES),
                suspect=chance.choice(parts.suspects),
            )
            place, footer = chance.choice(_PLACES), chance.sample(footers, chance.randrange(3))
            title, _, marked = filled.replace("@", place).partition("#")
            text, victims = _unmarked(marked)
            said, start = told if "{told}" in style else name, text.index(place)
            label = DetailLabel(start, start + len(place), (kind,), said.means, said.act, victims)
            whole = "\n\n".join([text, *footer]) if with_footers else text
            yield DetailPassage(
                Article(f"alert-{kind}-{number}", title, None, whole), 0, len(text), (label,), invented=True
            )


def invented_reports() -> Iterator[DetailPassage]:
    chance, kind = random.Random(0), ""
    for number, line in enumerate(_REPORTS.read_text(encoding="utf8").splitlines()):
        if line.startswith("["):
            kind = line.strip("[]")
        elif not line.startswith("#"):
            said = _wording(line)
            title, _, story = said.text.rpartition("#")
            for copy, (place, day) in enumerate(zip(_PLACES, chance.sample(_DAYS, len(_DAYS)), strict=True)):
                link = "in the" if "block" in place else chance.choice(["at", "near"])
                filled = story.format(when=day).replace("@", f"{link} {place}") + chance.choice(_CLOSINGS)
                text, victims = _unmarked(filled.replace("|", "\n"))
                start = text.index(place)
                label = DetailLabel(start, start + len(place), (kind,), said.means, said.act, victims)
                article = Article(f"invented-report-{number}-{copy}", title, None, text)
                yield DetailPassage(article, 0, len(text), (label,), invented=True)


def _wording(written: str) -> _AlertWording:
    text, _, labels = written.partition("=")
    return _AlertWording(text, *labels.split())


def _unmarked(marked: str) -> tuple[str, tuple[Span, ...]]:
    found = enumerate(_VICTIM.finditer(marked))
    victims = tuple((victim.start() - 2 * before, victim.end() - 2 * before - 2) for before, victim in found)
    return _VICTIM.sub(r"\1", marked), victims
