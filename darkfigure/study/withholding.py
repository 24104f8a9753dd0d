"""Which stories, incidents and records touch a sexual offence, and what is left of each by default.

No pattern finds every name in free text, so these go out with none. A doubt always counts for withholding.
"""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from darkfigure.privacy import WITHHELD, hide_house_numbers
from darkfigure.reviews.verdicts import Correction
from extraction.incident_types import INCIDENT_TYPES, TYPE_LABELS
from extraction.relevance.topics import SEXUAL_CUES
from geo.addresses.address import Address, from_stored_forms
from geo.addresses.parser import parse_address
from geo.gazetteer import town_key, towns_named
from geo.places.words import kind_ending, name_words, place_kind

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from darkfigure.reviews.overlay import Reviewed
    from darkfigure.store.results import Results

_SEXUAL = "sexual"
_CUE = rf"(?:{'|'.join(SEXUAL_CUES)}|sex[^a-z](?:assault|abuse|attack|crime|offen|traffick)[a-z]*)(?:$|[^a-z])"
_CUE_IN_TEXT, _CUE_IN_A_CELL = rf"(?:^|[^a-z]){_CUE}", rf'":"(?:[^"]*[^a-z"])?{_CUE}'
_FOUND_BY_ITS_STREET = ("block", "crossing", "interpolated", "nearby", "street", "online")
_HEX = re.compile(r"(?=[a-f-]*\d)[\da-f-]{8,}", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]{3,}")
_FEWEST_IN_A_COLLECTION = 10  # a file or a run of ids with fewer stories may be named after one victim
_FEWEST_IN_A_CATEGORY = 3  # cases; a rarer wording of an offence may be a narrative


class Withholding:
    def __init__(self, results: Results, reviewed: Reviewed) -> None:
        self._results, self._reviewed = results, reviewed

    def articles(self, articles: pd.DataFrame) -> pd.DataFrame:
        hidden = self._is_withheld_story
        return articles.assign(
            withheld=hidden,
            headline=_marked(articles["headline"], hidden),
            url=articles["url"].mask(hidden, ""),
            id=self._story_ids(articles),
            exact_id=articles["id"],
            file=self.files(articles["file"]),
            exact_file=articles["file"],
        )

    def files(self, names: pd.Series) -> pd.Series:
        return names.mask(names.isin(self._clippings), WITHHELD)

    def without_clippings(self, text: str) -> str:
        for name in sorted((name for name in self._clippings if name in text), key=len, reverse=True):
            text = text.replace(name, WITHHELD)
        return text

    @cached_property
    def _clippings(self) -> set[str]:
        """News files that may be named after a victim."""
        stories = pd.Series(self._is_withheld_story).groupby(self._results.table("articles")["file"].to_numpy())
        clippings = stories.all() & (stories.size() < _FEWEST_IN_A_COLLECTION)
        return set(clippings.index[clippings])

    def incidents(self, incidents: pd.DataFrame) -> pd.DataFrame:
        """One of another type is withheld too if it shares a story with a sexual offence."""
        stories = self._is_withheld_story
        hidden = np.array([stories[rows].any() for rows in incidents["article_rows"]], dtype=bool)
        shown = incidents.assign(withheld=hidden, exact_town=incidents["town"], exact_reason=incidents["reason"])
        if not hidden.any():
            return shown
        own = incidents[hidden]
        shown.loc[hidden, "address"] = self._places(own)
        shown["note"] = _marked(shown["note"], hidden)
        mentions = self._results.table("mentions")
        unsafe = self.no_towns([*own["town"].dropna(), *mentions["town"][stories[mentions["article"]]].dropna()])
        for town in sorted(unsafe, key=len, reverse=True):
            said = f"puts it in {hide_house_numbers(town)}."
            shown.loc[hidden, "reason"] = shown["reason"][hidden].str.replace(said, "puts it in another place.")
        shown["town"] = shown["town"].mask(hidden & shown["town"].isin(unsafe))
        return shown

    def mention_addresses(self, mentions: pd.DataFrame, incidents: pd.DataFrame) -> pd.Series:
        """Empty for one that may be a building or a person, read as a street."""
        own = mentions[self._is_withheld_story[mentions["article"]] & (mentions["address"] != "")]
        own = own[own["address"].to_numpy() != incidents["address"].reindex(own["incident"]).to_numpy()]
        typed = self._results.table("articles")["from_table"].to_numpy()[own["article"]]
        pairs = zip(own.index, _addresses(own["parsed"]), typed, strict=True)
        unsafe = [row for row, address, is_cell in pairs if not self._is_a_street(address, is_cell=is_cell)]
        return mentions["address"].mask(mentions.index.isin(unsafe), "")

    def no_towns(self, names: Iterable[str]) -> set[str]:
        """Those that neither the gazetteer nor any other story gives as a town: they may be buildings."""
        mentions, summary = self._results.table("mentions"), self._results.summary
        others = mentions["town"][~self._is_withheld_story[mentions["article"]]].dropna().unique()
        known = {"", *map(town_key, [*others, summary.settings.city, *summary.settings.local_names])}
        return {name for name in set(names) if town_key(name) not in known and not towns_named(town_key(name))}

    @cached_property
    def record_addresses(self) -> pd.Series:
        """The `address` of every record."""
        addresses, rows = self._results.records["address"], np.flatnonzero(self._is_withheld_record)
        places = np.array(self.record_places(rows), dtype=object)
        changed = places != addresses.take(rows).to_numpy(dtype=object, na_value="")
        if not changed.any():
            return addresses
        addresses = addresses.cat.add_categories(sorted(set(places[changed]) - set(addresses.cat.categories))).copy()
        addresses.iloc[rows[changed]] = places[changed]
        return addresses

    def record_places(self, rows: Collection[int]) -> list[str]:
        """The block of each of these records, or else its kind of place."""
        columns = (self._results.records[name].take(list(rows)) for name in ("parsed", "place", "address"))
        told = list(zip(*(column.to_numpy(dtype=object, na_value="") for column in columns), strict=True))
        distinct, places = list(set(told)), {}
        for one, address in zip(distinct, _addresses(form for form, _, _ in distinct), strict=True):
            _, name, label = one
            is_block = self._is_a_street(address, is_cell=False)
            places[one] = label if is_block or not label else place_kind(name) if name else WITHHELD
        return [places[one] for one in told]

    def offences(self, rows: Collection[int]) -> pd.Series:
        """The `offence` of these records. Some files describe it in free text, and there the type stands for it."""
        records = self._results.records
        offences = records["offence"].take(list(rows))
        hidden = self._is_withheld_record[list(rows)]
        long = [text for text in offences[hidden].dropna().unique() if len(_WORD.findall(text)) > 2]
        if not long:
            return offences
        alike = records["offence"].isin(long)
        cases = records["case_number"][alike].groupby(records["offence"][alike].astype("str")).nunique()
        rare = cases.index[cases < _FEWEST_IN_A_CATEGORY]
        told = hidden & offences.isin([text for text in rare if not self._offence_words.issuperset(_words(text))])
        types = records["type"].take(list(rows)).astype("str").map(TYPE_LABELS).astype("str")
        return offences.astype("str").mask(told, types + f" {WITHHELD}")

    @cached_property
    def _offence_words(self) -> set[str]:
        counts = self._results.records["offence"][self._results.records["first_of_case"]].value_counts()
        return {*SEXUAL_CUES, *_words(" ".join(counts.index[counts >= _FEWEST_IN_A_CATEGORY]))}

    @cached_property
    def _is_sexual_record(self) -> np.ndarray:
        """Every row of a case that holds such a charge."""
        records = self._results.records
        charged = records["charges"].fillna(0).to_numpy(dtype=np.int64) >> INCIDENT_TYPES.index(_SEXUAL) & 1 > 0
        return self._whole_cases(charged | (records["type"] == _SEXUAL).to_numpy())

    @cached_property
    def _is_withheld_record(self) -> np.ndarray:
        """A rape may be filed as an assault, and its record would then name the building."""
        incidents = self._reviewed.incidents
        linked = [row for rows in incidents["record_rows"][self._is_sexual[incidents.index]] for row in rows]
        return self._is_sexual_record | self._whole_cases(np.array(linked, dtype=np.int64))

    def _whole_cases(self, rows: np.ndarray) -> np.ndarray:
        cases = self._results.records["case_number"].to_numpy()
        return np.isin(cases, cases[rows])

    @cached_property
    def _is_sexual(self) -> np.ndarray:
        """For each incident of the build, rejected and set aside or not. No verdict takes one out of this set."""
        built, mentions = self._results.table("incidents"), self._results.table("mentions")
        sexual = (built["type"] == _SEXUAL).to_numpy(copy=True)
        scenes = mentions[mentions["incident"] >= 0]
        # A story that tells of one, but at none of its scenes, has been misread at some scene.
        unplaced = self._tells_of_one.copy()
        unplaced[scenes["article"][scenes["type"] == _SEXUAL]] = False
        sexual[scenes["incident"][(scenes["type"] == _SEXUAL) | unplaced[scenes["article"]]]] = True
        sexual[[row for row, own in self._reviewed.attached.items() if Correction.of(own).type == _SEXUAL]] = True
        held = self._reviewed.incidents["record_rows"].explode().dropna()
        sexual[held.index[self._is_sexual_record[held.to_numpy(dtype=np.int64)]]] = True
        return sexual

    @cached_property
    def _tells_of_one(self) -> np.ndarray:
        """The models pass over a trial or a column, whose headline may still name the victim."""
        articles = self._results.table("articles")
        labels = articles["exact_headline"].fillna("") + " " + articles["exact_url"].fillna("") + " " + articles["id"]
        cued = labels.str.lower().str.contains(_CUE_IN_TEXT) | articles["extra"].str.lower().str.contains(
            _CUE_IN_A_CELL
        )
        return cued.to_numpy(dtype=bool) | np.array([_SEXUAL in own for own in articles["central"]], dtype=bool)

    @cached_property
    def _is_withheld_story(self) -> np.ndarray:
        mentions, hashes = self._results.table("mentions"), self._results.table("articles")["text_hash"]
        told = self._tells_of_one.copy()
        is_sexual = np.append(self._is_sexual, False)[mentions["incident"]] | (mentions["type"] == _SEXUAL)
        told[mentions["article"][is_sexual]] = True
        return hashes.isin(hashes[told]).to_numpy()  # a repeat has no mentions of its own

    def _story_ids(self, articles: pd.DataFrame) -> pd.Series:
        """An id may be a link or a name. It stays if it is a code, or differs from others only in its number."""
        hidden = self._is_withheld_story
        wordy = {name: words for name in articles["id"][hidden] if (words := _WORD.findall(_HEX.sub("", name)))}
        if not wordy:
            return articles["id"]
        shapes = articles["id"].str.replace(r"\d+", "0", regex=True)
        harmless, runs = set(shapes[~hidden]), Counter(shapes[hidden & ~articles["repeat"]])
        unsafe = [
            name
            for name, shape in zip(articles["id"][hidden], shapes[hidden], strict=True)
            if name in wordy
            and shape not in harmless
            and (len(wordy[name]) > 1 or runs[shape] < _FEWEST_IN_A_COLLECTION)
        ]
        return articles["id"].mask(hidden & articles["id"].isin(unsafe), "story-" + articles["text_hash"].str[:8])

    def _places(self, incidents: pd.DataFrame) -> list[str]:
        """The block of each, or else its kind of place."""
        mentions, scenes = self._results.table("mentions"), self._results.stored("scenes")
        kinds = scenes["place_kind"].groupby(mentions["incident"].to_numpy()[scenes["mention"]]).first().dropna()
        leads = mentions["article"].to_numpy()[incidents["lead_mention"]]
        typed = self._results.table("articles")["from_table"].to_numpy()[leads]
        places = []
        for one, address, is_cell in zip(incidents.itertuples(), _addresses(incidents["parsed"]), typed, strict=True):
            if address and (one.precision in _FOUND_BY_ITS_STREET or self._is_a_street(address, is_cell=is_cell)):
                places.append(address.label())
            else:
                places.append(one.address and (kinds.get(one.Index, "").capitalize() or WITHHELD))
        return places

    def _is_a_street(self, address: Address | None, *, is_cell: bool) -> bool:
        """A table's cell is read as an address whatever it says, so the study's files must know its streets."""
        if address is None:
            return False
        if not is_cell and _looks_like_a_street(address):
            return True
        return all(street.name in self._street_names for street in (address.street, *address.cross))

    @cached_property
    def _street_names(self) -> set[str]:
        lines = self._results.part_table(self._results.summary.records_part, "lines")
        mapped = filter(None, map(parse_address, lines["name"][lines["kind"] == "street"].dropna().unique()))
        recorded = filter(None, _addresses(self._results.records["parsed"].dropna().unique()))
        return {one.name for at in (*mapped, *filter(_looks_like_a_street, recorded)) for one in (at.street, *at.cross)}


def _looks_like_a_street(address: Address) -> bool:
    bare = (name_words(street.name) for street in (address.street, *address.cross) if not street.suffix)
    is_a_building = any(len(words) > 1 and kind_ending(words) for words in bare)
    return bool(address.number is not None or address.cross or address.street.suffix) and not is_a_building


def _addresses(forms: Iterable[object]) -> list[Address | None]:
    return from_stored_forms(form if form and isinstance(form, str) else "null" for form in forms)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _marked(texts: pd.Series, hidden: np.ndarray) -> pd.Series:
    return texts.mask(hidden & (texts != ""), WITHHELD)
