"""Read the tables of a study in an earlier format as today's. Its folder is unchanged until it is built again."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure import schema
from darkfigure.incidents.locating import locate_scenes
from darkfigure.readers.columns import distinct, from_distinct
from darkfigure.statuses import NOT_COVERED
from darkfigure.store.folder import StudyFolder
from darkfigure.store.parquet import read_columns
from darkfigure.store.summary import Summary
from geo.addresses.address import stored_form
from geo.addresses.parser import parse_address
from geo.geocoding.location import Location

_LOCATION_COLUMNS = ["exact_latitude", "exact_longitude", "latitude", "longitude", "precision", "radius_m"]


class FormatOne:
    """Format 1 held days as text and addresses only as labels, and kept what linking needs in the news parts."""

    def __init__(self, folder: StudyFolder, build: str, summary: Summary) -> None:
        self._folder, self._build, self._summary = folder, build, summary

    def read(self, path: Path) -> pa.Table:
        upgrades: dict[str, Callable[[], pa.Table]] = {
            "articles": lambda: schema.conform(self._articles, schema.ARTICLES),
            "mentions": lambda: schema.conform(self._mentions, schema.MENTIONS),
            "scenes": self._scenes,
            "incidents": lambda: _incidents(read_columns(path)),
            "links": lambda: _links(read_columns(path)),
            "records": lambda: schema.conform(_with_parsed(read_columns(path), "address"), schema.RECORDS),
            "cases": lambda: schema.conform(_with_parsed(read_columns(path), "address"), schema.CASES),
        }
        return upgrades[path.stem]() if path.stem in upgrades else read_columns(path)

    def _result(self, name: str) -> pa.Table:
        return read_columns(self._folder.inside("results", self._build, f"{name}.parquet"))

    @cached_property
    def _articles(self) -> pa.Table:
        return _with_days(self._result("articles"), "published_day")

    @cached_property
    def _mentions(self) -> pa.Table:
        built = self._result("mentions")
        if not len(built):
            return schema.READ_MENTIONS.append(pa.field("incident", schema.WHOLE)).empty_table()
        repeat, part_of = self._articles["repeat"].to_numpy(), self._articles["part"].to_numpy()
        parts = []
        for number, name in enumerate(self._summary.news_parts):
            read = read_columns(self._folder.inside("parts", name, "mentions.parquet"))
            parts.append(read.filter(~repeat[part_of == number][read["article"].to_numpy()]))
        read = _with_days(pa.concat_tables(parts), "first_day", "last_day").drop_columns("article")
        usual = {"named": False, "event": "crime", "date_probability": 1.0}
        usual |= {"victims": [], "case_numbers": []}
        return _with(
            read,
            article=built["article"],
            incident=built["incident"],
            day=read["date"].cast(schema.DAY),
            crime_probability=pc.if_else(read["may_be_no_crime"], 0.5, 1.0),
            death_probability=pc.equal(read["type"], "homicide").cast(schema.NUMBER),
            **{
                name: pa.repeat(pa.scalar(value, schema.READ_MENTIONS.field(name).type), len(read))
                for name, value in usual.items()
            },
        )

    def _scenes(self) -> pa.Table:
        locations: dict[str, Location | None] = {}
        for name in self._summary.kept_parts:
            if name.startswith("locations-"):
                stored = self._folder.inside("parts", name, "locations.json").read_bytes()
                locations |= msgspec.json.decode(stored, type=dict[str, Location | None])
        scenes = locate_scenes(self._mentions, schema.conform(self._articles, schema.ARTICLES), locations)
        # A named place's point, or an online geocoder's, was kept only for the scene that leads an incident.
        placed = self._result("incidents").filter(pc.is_valid(pc.field("precision")))
        points = zip(*(placed[name].to_pylist() for name in _LOCATION_COLUMNS), strict=True)
        of_lead = dict(zip(placed["lead_mention"].to_pylist(), points, strict=True))
        pairs = zip(scenes["mention"].to_pylist(), scenes["location"].to_pylist(), strict=True)
        found = [Location(*of_lead[mention])._asdict() if mention in of_lead else own for mention, own in pairs]
        return _with(scenes, location=pa.array(found, schema.LOCATION))


def _incidents(table: pa.Table) -> pa.Table:
    usual = {"event": pa.repeat("crime", len(table)), "repeat_probability": np.zeros(len(table))}
    usual["covered"] = pc.not_equal(table["status"], NOT_COVERED)
    return schema.conform(_with(_with_parsed(table, "exact_address"), **usual), schema.INCIDENTS)


def _links(table: pa.Table) -> pa.Table:
    flags = dict.fromkeys(["other_day", "by_publication", "quoted", "details_differ"], np.zeros(len(table), dtype=bool))
    return schema.conform(_with(table, **flags), schema.LINKS)


def _with(table: pa.Table, **columns: object) -> pa.Table:
    return pa.table(dict(zip(table.column_names, table.columns, strict=True)) | columns)


def _with_days(table: pa.Table, *names: str) -> pa.Table:
    return _with(table, **{name: table[name].cast(pa.int32()).cast(schema.DAY) for name in names})


def _with_parsed(table: pa.Table, column: str) -> pa.Table:
    labels, of_row = distinct(table[column])
    forms = [stored_form(parse_address(label) if label else None) for label in labels]
    return _with(table, parsed=from_distinct(forms, np.asarray(of_row)))
