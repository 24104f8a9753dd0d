"""Each address in the news against the addresses in the police files, at any date: an exact, rough or absent match."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from darkfigure.exports.disclosure import disclose
from darkfigure.linking.record_index import RecordedStreets
from darkfigure.privacy import WITHHELD, hide_house_numbers
from darkfigure.reviews.verdicts import Correction
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from geo.addresses.address import Address, Street, from_stored_forms
from geo.addresses.parser import parse_address
from geo.addresses.similarity import MISSPELT, SAME_NAME
from geo.gazetteer import town_key

EXACT, ROUGH, ABSENT = MATCHES = ("exact", "rough", "absent")
_COLUMNS = ["address", "match", "block", "police_address", "records", "street_records", "articles", "role", "topic"]
_COLUMNS += ["other_town", "headline", "latitude", "longitude"]


class Match(NamedTuple):
    match: str
    block: int | None = None
    police_address: str = ""
    records: int = 0  # cases on the block or at the crossing; for a rough match, on the street
    street_records: int = 0


def addresses(study: BuiltStudy, filters: Filters, *, exact: bool) -> pd.DataFrame:
    """The types narrow both sides. The other filters narrow the news only."""
    police = _police_addresses(study, filters.types, exact=exact)
    told: dict[tuple[str, str], list[tuple]] = defaultdict(list)
    for address, town, *rest in _mentions(study, filters, exact=exact).itertuples(index=False):
        told[address, town].append(tuple(rest))
    rows = []
    for (address, town), own in told.items():
        forms, articles, roles, topics, headlines, latitudes, longitudes = zip(*own, strict=True)
        match = Match(ABSENT) if town else police.match(*from_stored_forms(forms[:1]))
        point = next(((y, x) for y, x in zip(latitudes, longitudes, strict=True) if not np.isnan(y)), (None, None))
        story = len(set(articles)), _commonest(roles), _commonest(topics), town, headlines[0]
        rows.append((address, *match, *story, *point))
    table = pd.DataFrame(rows, columns=_COLUMNS).astype({"block": "Int64", "latitude": float, "longitude": float})
    table = table.iloc[np.lexsort((-table["records"].to_numpy(int), table["match"].map(MATCHES.index).to_numpy(int)))]
    return table.assign(match_rate=round(float((table["match"] != ABSENT).mean()), 4)).reset_index(drop=True)


def _commonest(values: Iterable[str]) -> str:
    return "; ".join(value for value, _ in Counter(values).most_common())


def _mentions(study: BuiltStudy, filters: Filters, *, exact: bool) -> pd.DataFrame:
    """With the verdicts applied: a rejected scene has the role `other`, and a corrected one its new address."""
    reviewed, news = study.reviewed, study.summary.news
    mentions = filters.apply(study.mentions())
    told = disclose(mentions, ["parsed", "address", "article", "role", "type"], exact=exact)
    places = disclose(study.incidents(), ["parsed", "address", "latitude", "longitude", "mappable"], exact=exact)
    places = places.reindex(mentions["incident"]).set_axis(mentions.index)
    corrections = {row: Correction.of(own) for row, own in reviewed.attached.items() if row not in reviewed.rejected}
    moved = mentions["incident"].isin([row for row, correction in corrections.items() if correction.address])
    rejected = mentions["incident"].isin([row for row, verdict in reviewed.rejected.items() if not verdict.repeat])
    towns = mentions["incident"].map({row: one.town for row, one in corrections.items() if one.town})
    towns = mentions["town"].where(towns.isna(), towns).fillna("")
    local = {"", town_key(study.settings.city), news.city, *news.local_names}
    other_towns = {town: "" if town_key(town) in local else hide_house_numbers(town) for town in towns.unique()}
    towns = towns.map(other_towns)
    if not exact:
        withheld = study.articles()["withheld"].to_numpy()[told["article"]]
        towns = towns.mask(withheld & towns.isin(study.withholding.no_towns(towns[withheld])), WITHHELD)
    address = told["address"].where(~moved, places["address"])
    here = places["mappable"].eq(True) & (places["address"] == address)
    headlines = disclose(study.articles(), ["headline"], exact=exact)["headline"]
    columns = {
        "address": address,
        "town": towns,
        "parsed": told["parsed"].where(~moved, places["parsed"]),
        "article": told["article"],
        "role": told["role"].where(~rejected, "other"),
        "topic": told["type"],
        "headline": headlines.take(told["article"]).array,
        "latitude": places["latitude"].where(here),
        "longitude": places["longitude"].where(here),
    }
    return pd.DataFrame(columns)[address != ""]


class _PoliceAddresses:
    def __init__(self, addresses: pd.Series, mapped_streets: pd.Series) -> None:
        self._mapped = RecordedStreets([parse_address(name) for name in mapped_streets.dropna().unique()])
        counts = addresses.value_counts()
        counts = counts[counts > 0]
        parsed, self._counts = from_stored_forms(counts.index), counts.tolist()
        self._labels = [address.label() if address else "" for address in parsed]
        self._streets = RecordedStreets(parsed)
        self._names = [street.label() for street in self._streets.ids]
        self._on_street: Counter[int] = Counter()
        self._blocks: dict[tuple[int, int], list[int]] = defaultdict(list)
        self._crossings: dict[frozenset[int], list[int]] = defaultdict(list)
        for number, (street, cross, block) in enumerate(self._streets.parts.tolist()):
            self._on_street.update(dict.fromkeys({street, cross}, self._counts[number]))
            self._blocks[street, block].append(number)
            self._crossings[frozenset((street, cross))].append(number)

    def match(self, address: Address | None) -> Match:
        if not address:
            return Match(ABSENT)
        own = self._like(address.street)
        crossed = [one for cross in address.cross for one in self._like(cross)]
        if address.block is not None:
            found = {number for street in own for number in self._blocks.get((street, address.block), ())}
        else:
            pairs = (frozenset((street, cross)) for street in own for cross in crossed)
            found = {number for pair in pairs for number in self._crossings.get(pair, ())}
        streets = own or (crossed if len(address.cross) == 1 else [])
        on_street = sum(self._on_street[street] for street in streets)
        if found:
            cases = sum(self._counts[number] for number in found)
            return Match(EXACT, address.block, self._labels[min(found)], cases, on_street)
        if streets:
            return Match(ROUGH, None, self._names[max(streets, key=self._on_street.__getitem__)], on_street, on_street)
        return Match(ABSENT)

    def _like(self, street: Street) -> list[int]:
        """A street that the police or street files spell just so is not also taken for a misspelling of another."""
        scores = self._streets.like(street)
        is_real = max([0, *scores.values(), *self._mapped.like(street).values()]) >= SAME_NAME
        least = SAME_NAME if is_real else MISSPELT
        return [number for number, score in scores.items() if score >= least]


@lru_cache(maxsize=1)
def _police_addresses(study: BuiltStudy, types: tuple[str, ...], *, exact: bool) -> _PoliceAddresses:
    """Kept, with the streets that it has looked up, for the next change of a filter."""
    cases = disclose(Filters(types=types).apply(study.cases()), ["parsed"], exact=exact)
    return _PoliceAddresses(cases["parsed"], study.street_lines()["name"])
