"""Which stories, incidents and records touch a sexual offence, and what is left of each by default.

No pattern finds every name in free text, so these go out with none. A doubt always counts for withholding.
"""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from darkfigure.linking.explanation import without_place
from darkfigure.privacy import WITHHELD, hide_house_numbers
from darkfigure.reviews.verdicts import Correction
from darkfigure.study.hidden_buildings import EXACT_POINT, POINT, PRECISION, HiddenBuildings, at_one_place
from extraction.incident_types import INCIDENT_TYPES, TYPE_LABELS
from extraction.relevance.topics import SEXUAL_CUES
from geo.addresses.address import Address, from_stored_forms, stored_form
from geo.addresses.parser import parse_address
from geo.gazetteer import town_key, towns_named
from geo.places.words import kind_ending, name_words, place_kind

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from darkfigure.reviews.overlay import Reviewed
    from darkfigure.store.results import Results

_SEXUAL = "sexual"
_NO_ADDRESS = stored_form(None)
_CUE = rf"(?:{'|'.join(SEXUAL_CUES)}|sex[^a-z](?:assault|abuse|attack|crime|offen|traffick)[a-z]*)(?:$|[^a-z])"
_CUE_IN_TEXT, _CUE_IN_A_CELL = rf"(?:^|[^a-z]){_CUE}", rf'":"(?:[^"]*[^a-z"])?{_CUE}'
_HEX = re.compile(r"(?=[a-f-]*\d)[\da-f-]{8,}", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]{3,}")
_FEWEST_IN_A_COLLECTION = 10  # a file or a run of ids with fewer stories may be named after one victim
_FEWEST_IN_A_CATEGORY = 3  # cases; a rarer wording of an offence may be a narrative


class Hidden(NamedTuple):
    """The rows whose building is hidden, each with the `kind` of place and the point that are shown for it."""

    incidents: pd.DataFrame
    records: pd.DataFrame

    def touches(self, links: pd.DataFrame) -> pd.Series:
        return links["incident"].isin(self.incidents.index) | links["row"].isin(self.records.index)


NOTHING_HIDDEN = Hidden(*[pd.DataFrame({"kind": "", "longitude": 0.0, "latitude": 0.0}, pd.RangeIndex(0))] * 2)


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
        stories, hidden = self._is_withheld_story, incidents.index.isin(self._incidents.index)
        exact = {f"exact_{name}": incidents[name] for name in ("town", "reason", "parsed", "precision")}
        shown = self.at_shown_points(incidents).assign(withheld=hidden, **exact)
        if not hidden.any():
            return shown
        own, moved = incidents[hidden], incidents.index.intersection(self.hidden.incidents.index)
        shown.loc[hidden, "address"] = self._incidents["label"].loc[own.index]
        shown.loc[moved, "address"] = self.hidden.incidents["kind"].loc[moved].map(str.capitalize)
        shown.loc[moved, "parsed"] = _NO_ADDRESS
        shown.loc[moved[shown["precision"].loc[moved].notna()], "precision"] = PRECISION
        linked = own["record_rows"].explode().isin(self.hidden.records.index).groupby(level=0).any()
        measured = moved.union(linked.index[linked])
        shown.loc[measured, "reason"] = shown["reason"].loc[measured].map(without_place)
        shown["note"] = _marked(shown["note"], hidden)
        mentions = self._results.table("mentions")
        unsafe = self.no_towns([*own["town"].dropna(), *mentions["town"][stories[mentions["article"]]].dropna()])
        for town in sorted(unsafe, key=len, reverse=True):
            said = f"puts it in {hide_house_numbers(town)}."
            shown.loc[hidden, "reason"] = shown["reason"][hidden].str.replace(said, "puts it in another place.")
        shown["town"] = shown["town"].mask(hidden & shown["town"].isin(unsafe))
        return shown

    def at_shown_points(self, incidents: pd.DataFrame) -> pd.DataFrame:
        return _moved(incidents, self.hidden.incidents)

    def records(self, records: pd.DataFrame) -> pd.DataFrame:
        """Records or cases, indexed by their rows among the records."""
        addresses = self.record_addresses.array.take(records.index.to_numpy())
        exact = {f"exact_{name}": records[name] for name in ("parsed", "precision")}
        shown = _moved(records, self.hidden.records).assign(address=addresses, **exact)
        if len(moved := records.index[records.index.isin(self.hidden.records.index)]):
            shown["parsed"] = _with(shown["parsed"], pd.Series(_NO_ADDRESS, moved))
            placed = moved[shown["latitude"].loc[moved].notna()]
            shown["precision"] = _with(shown["precision"], pd.Series(PRECISION, placed))
        return shown

    @cached_property
    def hidden(self) -> Hidden:
        if not (self._is_withheld_record.any() or len(self._incidents)):
            return NOTHING_HIDDEN
        buildings = HiddenBuildings(
            self._results, withheld_stories=self._is_withheld_story, withheld_records=self._is_withheld_record
        )
        incidents = buildings.named(self._incidents)
        pairs = incidents["record_rows"].explode().dropna().astype(np.int64)
        held = self._whole_cases(pairs[buildings.would_show(incidents).loc[pairs.index].to_numpy()].to_numpy())
        # A city's file has thousands of withheld rows, and only these can be at a building.
        tied = self._whole_cases(np.append(buildings.withheld_records(), pairs))
        records = buildings.named(self._records(np.flatnonzero(self._is_withheld_record & tied | held)))
        # An incident gives its record's id, and a case's rows give one number, so each would tell the others' building.
        pairs = pairs[pairs.isin(records.index)]
        pairs = pairs[at_one_place(incidents.loc[pairs.index], records.loc[pairs])]
        cases = self._results.records["case_number"]
        linked = cases.loc[pairs].set_axis(pairs.index)
        names = pd.concat([records["building"], incidents["building"].loc[pairs.index]])
        of_case = names.mask(names == "").groupby(np.concatenate([cases.loc[records.index], linked])).first()
        incidents = _or_building(incidents, linked.map(of_case).groupby(level=0).first())
        records = _or_building(records, cases.loc[records.index].map(of_case))
        rows = pd.concat({"incidents": incidents, "records": records})
        rows = rows[buildings.would_show(rows)]
        if rows.empty:
            return NOTHING_HIDDEN
        shown = buildings.shown_as(rows)
        return Hidden(*(shown[shown.index.get_level_values(0) == side].droplevel(0) for side in Hidden._fields))

    def mention_addresses(self, mentions: pd.DataFrame, incidents: pd.DataFrame) -> pd.Series:
        """Empty for one that may be a building or a person, read as a street, or that is a hidden building's."""
        own = mentions[self._is_withheld_story[mentions["article"]] & (mentions["address"] != "")]
        own = own[own["address"].to_numpy() != incidents["address"].reindex(own["incident"]).to_numpy()]
        at_a_building = own["article"].isin(mentions["article"][mentions["incident"].isin(self.hidden.incidents.index)])
        told = zip(own.index, _addresses(own["parsed"]), self._are_given(own), at_a_building, strict=True)
        unsafe = [row for row, address, given, hides in told if hides or not self._is_a_street(address, given=given)]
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
        rows = np.flatnonzero(self._is_withheld_record)
        places = self.hidden.records["kind"].combine_first(pd.Series(self.record_places(rows), rows, dtype="str"))
        return _with(self._results.records["address"], places)

    def hides_hour(self, rows: Collection[int]) -> np.ndarray:
        """Whether each of these records goes out with its day alone."""
        return self._is_withheld_record[np.asarray(rows, dtype=np.int64)]

    def record_places(self, rows: Collection[int]) -> list[str]:
        """The block of each of these records, or else its kind of place."""
        own = self._records(rows)
        kinds = self.hidden.records["kind"].reindex(own.index)
        return kinds.where(kinds.notna(), own["label"]).tolist()

    def _records(self, rows: Collection[int]) -> pd.DataFrame:
        """With the `building` and `block` of each, and the `label` that stands for them."""
        names = ("parsed", "place", "address", "exact_address", *POINT, *EXACT_POINT)
        own = pd.DataFrame({name: self._results.records[name].take(list(rows)) for name in names})
        own = own.astype(dict.fromkeys(names[:4], "str")).fillna(dict.fromkeys(names[:4], ""))
        forms = own["parsed"].unique()
        streets = [one.label() if one and self._is_a_street(one, given=False) else "" for one in _addresses(forms)]
        block = own["parsed"].map(dict(zip(forms, streets, strict=True))).astype("str")
        kinds = own["place"].map({name: place_kind(name) if name else WITHHELD for name in own["place"].unique()})
        label = own["address"].where((block != "") | (own["address"] == ""), kinds)
        return own.assign(building=own["place"], block=block, label=label)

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
        return np.isin(cases, cases[rows], kind="table")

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
        rows = held.to_numpy(dtype=np.int64)
        sexual[held.index[self._is_sexual_record[rows]]] = True
        # Two that may have one record may be one incident, and the other's row would name the building.
        sexual[held.index[self._whole_cases(rows[sexual[held.index]])[rows]]] = True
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

    @cached_property
    def _incidents(self) -> pd.DataFrame:
        """The withheld ones, with the `building` and `block` of each, and the `label` that stands for them."""
        every, stories = pd.concat([self._reviewed.incidents, self._reviewed.set_aside]), self._is_withheld_story
        own = every[np.array([stories[rows].any() for rows in every["article_rows"]], dtype=bool)]
        leads = self._results.table("mentions").take(own["lead_mention"])
        places = []
        for one, address, given in zip(
            own.itertuples(), _addresses(own["parsed"]), self._are_given(leads), strict=True
        ):
            exact = one.exact_address
            name = exact.removesuffix(address.label(exact=True) if address else "").removesuffix(", ")
            if address and (
                _was_found_by_its_streets(address, one.precision) or self._is_a_street(address, given=given)
            ):
                places.append((name, address.label(), address.label()))
            else:
                # Words that are no street and yet have a point name a place that the study knows.
                places.append((name or exact * pd.notna(one.latitude), "", exact and WITHHELD))
        return own.join(pd.DataFrame(places, own.index, columns=["building", "block", "label"], dtype="str"))

    def _are_given(self, mentions: pd.DataFrame) -> np.ndarray:
        """Whether each is a table's cell, or of an incident whose place a reviewer marked or typed."""
        attached = self._reviewed.attached
        chosen = [row for row, own in attached.items() if any(one.action == "add" or one.address for one in own)]
        cells = self._results.table("articles")["from_table"].to_numpy()[mentions["article"]]
        return cells | mentions["incident"].isin(chosen).to_numpy()

    def _is_a_street(self, address: Address | None, *, given: bool) -> bool:
        """What is `given` as an address is read as one whatever it says, so the study's files must know its streets."""
        if address is None:
            return False
        if not given and _looks_like_a_street(address):
            return True
        return all(street.name in _street_names(self._results) for street in (address.street, *address.cross))


@lru_cache(maxsize=3)
def _street_names(results: Results) -> set[str]:
    """No verdict changes these, so they outlast each opening of the study."""
    lines = results.part_table(results.summary.records_part, "lines")
    mapped = filter(None, map(parse_address, lines["name"][lines["kind"] == "street"].dropna().unique()))
    recorded = filter(None, _addresses(results.records["parsed"].dropna().unique()))
    return {one.name for at in (*mapped, *filter(_looks_like_a_street, recorded)) for one in (at.street, *at.cross)}


def _moved(rows: pd.DataFrame, hidden: pd.DataFrame) -> pd.DataFrame:
    moved = rows.index[rows.index.isin(hidden.index)]
    return rows.assign(**{axis: _with(rows[axis], hidden[axis].loc[moved]) for axis in POINT})


def _with(column: pd.Series, values: pd.Series) -> pd.Series:
    """A column may be millions long and shared, so it is copied only if it changes."""
    if len(values):
        values = values[values.to_numpy() != column.loc[values.index].to_numpy(dtype=object, na_value="")]
    if values.empty:
        return column
    if column.dtype == "category":
        # `add_categories` would go through a city's addresses one by one.
        known = column.cat.categories
        wider = known.append(pd.Index(values).difference(known))
        column = pd.Series(pd.Categorical.from_codes(column.cat.codes, wider), column.index, name=column.name)
    column = column.copy()
    column.loc[values.index] = values.to_numpy()
    return column


def _or_building(rows: pd.DataFrame, partners: pd.Series) -> pd.DataFrame:
    building = rows["building"].where(rows["building"] != "", partners.reindex(rows.index).astype("str").fillna(""))
    return rows[["block", *POINT, *EXACT_POINT]].assign(building=building)


def _was_found_by_its_streets(address: Address, precision: object) -> bool:
    """A place's name, read as a street, gets its block's precision. A crossing may be placed by one of its streets."""
    if address.number is not None:
        return bool(address.street.suffix) and precision in ("block", "crossing", "interpolated", "nearby", "online")
    return (
        precision in ("crossing", "online") if len(address.cross) == 1 else not address.cross and precision == "street"
    )


def _looks_like_a_street(address: Address) -> bool:
    bare = (name_words(street.name) for street in (address.street, *address.cross) if not street.suffix)
    is_a_building = any(len(words) > 1 and kind_ending(words) for words in bare)
    return bool(address.number is not None or address.cross or address.street.suffix) and not is_a_building


def _addresses(forms: Iterable[object]) -> list[Address | None]:
    return from_stored_forms(form if form and isinstance(form, str) else _NO_ADDRESS for form in forms)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _marked(texts: pd.Series, hidden: np.ndarray) -> pd.Series:
    return texts.mask(hidden & (texts != ""), WITHHELD)
