"""Keep a withheld building from being found again by its point, its block or the record that it is linked to.

Other rows name the same building and show its block and point. So a row that hides its building shows neither: it gives
a kind of place, at a point that several buildings share.
"""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from geo.addresses.address import from_stored_forms
from geo.geocoding.blocks import BLUR_M, blur
from geo.geocoding.named_places import PLACE_BLUR_M, SAME_PLACE_M
from geo.geocoding.place_groups import group_points
from geo.places.words import UNKNOWN_KIND, place_kind
from geo.projection import metres_between

if TYPE_CHECKING:
    from darkfigure.store.results import Results

PRECISION = "shared"
POINT, EXACT_POINT = ["longitude", "latitude"], ["exact_longitude", "exact_latitude"]
_LONE_BLUR_M = 1000.0  # for a building with too few others near it


class HiddenBuildings:
    """Its methods take rows with a `building` and a `block` ("" for none), an `exact_address` and both points."""

    def __init__(self, results: Results, *, withheld_stories: np.ndarray, withheld_records: np.ndarray) -> None:
        self._results, self._withheld_stories, self._withheld_records = results, withheld_stories, withheld_records

    def named(self, rows: pd.DataFrame) -> pd.DataFrame:
        """A row that gives only a house number is at the building that others give that number."""
        at_a_house = rows["exact_address"].map(self._houses).astype("str").fillna("")
        return rows.assign(building=rows["building"].where(rows["building"] != "", at_a_house))

    def withheld_records(self) -> np.ndarray:
        """The rows of those that give a building's name or its house number."""
        records, rows = self._results.records, np.flatnonzero(self._withheld_records)
        is_named = records["place"].take(rows).astype("str").fillna("") != ""
        return rows[is_named | records["exact_address"].take(rows).isin(self._houses.index)]

    def would_show(self, rows: pd.DataFrame) -> pd.Series:
        """A block may stand for a building only if no other row ties the two, and if the point is the block's own."""
        shown = self._known[self._known["shown"]]
        telling = (rows["block"] == "") | rows["building"].isin(shown["name"]) | rows["block"].isin(shown["block"])
        for metres in BLUR_M, PLACE_BLUR_M:
            cells = np.column_stack(blur(*rows[EXACT_POINT].to_numpy(dtype=float).T, metres=metres))
            telling |= (cells == rows[POINT].to_numpy(dtype=float)).all(axis=1)
        return telling & (rows["building"] != "")

    def shown_as(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The `kind` of place and the point to show for each. One that had no point gets none."""
        own = rows[EXACT_POINT].set_axis(POINT, axis="columns").astype(float)
        known = pd.concat([self._known, own.assign(name=rows["building"], kind=rows["building"].map(place_kind))])
        buildings = known.groupby("name", sort=False).agg({"kind": "first"} | dict.fromkeys(POINT, "median"))
        groups = group_points(buildings.dropna(subset=POINT))
        at, group = (frame.reindex(rows["building"]).set_axis(rows.index) for frame in (buildings, groups))
        is_a_branch = metres_between(*own.to_numpy().T, *at[POINT].to_numpy().T) > 2 * SAME_PLACE_M
        is_grouped = group["latitude"].notna().to_numpy() & ~is_a_branch
        # From the building's point, or its rows might fall on both sides of a cell's edge and so mark it.
        cells = np.column_stack(blur(*np.where(is_a_branch[:, None], own, at[POINT]).T, metres=_LONE_BLUR_M))
        points = np.where(is_grouped[:, None], group[POINT], cells)
        shown = pd.DataFrame(points, index=rows.index, columns=POINT).where(own.notna())
        keeps_kind = (group["of_one_kind"].eq(True) & is_grouped) | at["latitude"].isna()
        return shown.assign(kind=at["kind"].where(keeps_kind, UNKNOWN_KIND))

    @cached_property
    def _houses(self) -> pd.Series:
        return self._known[self._known["house"] != ""].groupby("house")["name"].first()

    @cached_property
    def _known(self) -> pd.DataFrame:
        """Each building that the study names, its list of places first. `shown` is false for a withheld row."""
        known = pd.concat([*self._listed(), self._in_stories(), self._in_records()], ignore_index=True)
        return known.fillna({"block": "", "house": ""}).astype({"shown": bool} | dict.fromkeys(POINT, float))

    def _listed(self) -> list[pd.DataFrame]:
        if not (part := self._results.summary.other_parts.get("places")):
            return []
        places = self._results.part_table(part, "places")
        kinds = list(map(place_kind, places["name"], places["category"]))
        return [places[["name", *POINT]].assign(kind=kinds, shown=True)]

    def _in_stories(self) -> pd.DataFrame:
        stored = self._results.stored("scenes")
        scenes = pd.DataFrame({name: stored[name] for name in ("article", "place", "place_kind", "address")})
        scenes = scenes[scenes["place"].notna()]
        addresses = from_stored_forms(scenes["address"].fillna("null"))
        spots = stored.arrow["location"].take(scenes.index.to_numpy()).to_pylist()
        columns = {
            "name": scenes["place"].to_numpy(),
            "kind": scenes["place_kind"].to_numpy(),
            "block": [one.label() if one else "" for one in addresses],
            "house": [one.label(exact=True) if one and one.number and not one.is_block else "" for one in addresses],
            "shown": ~self._withheld_stories[scenes["article"]],
        }
        return pd.DataFrame(columns | {axis: [spot and spot[axis] for spot in spots] for axis in POINT})

    def _in_records(self) -> pd.DataFrame:
        records = self._results.records
        rows = np.flatnonzero(records["place"].notna() & (records["place"] != ""))
        named = pd.DataFrame({name: records[name].take(rows) for name in ("place", "address", "exact_address")})
        named = named.assign(**{axis: records[f"exact_{axis}"].take(rows) for axis in POINT})
        named = named.assign(withheld=self._withheld_records[rows])
        named = named.groupby(["place", "address", "exact_address", "withheld"], observed=True).median().reset_index()
        names, labels, exact = (named[name].astype("str") for name in ("place", "address", "exact_address"))
        houses = [text.removeprefix(name).removeprefix(", ") for text, name in zip(exact, names, strict=True)]
        return named[POINT].assign(
            name=names,
            kind=names.map(place_kind),
            house=[house if house != label else "" for house, label in zip(houses, labels, strict=True)],
            shown=~named["withheld"],
        )


def at_one_place(one: pd.DataFrame, other: pd.DataFrame) -> np.ndarray:
    """For pairs of rows, whether the place of either would tell the building of the other."""
    here, there = (rows[EXACT_POINT].to_numpy(dtype=float).T for rows in (one, other))
    metres = metres_between(*here, *there)
    same = [(one[name].to_numpy() == other[name].to_numpy()) & (one[name] != "") for name in ("building", "block")]
    return np.any([~(metres > SAME_PLACE_M), *same], axis=0)
