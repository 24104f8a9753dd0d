"""A built study, as pages and exports see it: the last build's results with the reviews laid over them.

`address`, `latitude`, `longitude`, `headline`, `url` and `note` are at block level everywhere, and a story or incident
that is `withheld` has no free text in them. Their `exact_` forms are shown only when the user asks.
Frames are shared, so callers must not change them.
"""

from __future__ import annotations

from functools import cached_property, lru_cache
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import shapely

from darkfigure.errors import InputError
from darkfigure.police.coverage import FileCoverage, Span, covered_spans, years_of
from darkfigure.privacy import hide_house_numbers, hide_in_name, mark_units
from darkfigure.reviews.overlay import Outcome, Question, Reviewed, apply_verdicts
from darkfigure.reviews.verdicts import ReviewStore
from darkfigure.statuses import MATCHED
from darkfigure.store.folder import StudyFolder
from darkfigure.store.parquet import read_row
from darkfigure.store.results import Results, shared_results
from darkfigure.store.settings import Settings, load_settings
from darkfigure.store.summary import Input, Summary
from darkfigure.study.neighbourhoods import area_of
from darkfigure.study.withholding import Withholding
from extraction.incident_types import INCIDENT_TYPES

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

_FROM_LEAD_ARTICLE = ["source", "url", "exact_url", "headline", "exact_headline", "published", "file", "extra"]


class BuiltStudy:
    """A snapshot: open it again to see a later build or verdict."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.path = results.folder.path
        self.review_store = ReviewStore(results.folder.reviews_file)
        self.build_version = results.build
        self.version = f"{results.build}.{self.review_store.revision()}"

    @classmethod
    def open(cls, path: Path | str) -> BuiltStudy:
        folder = StudyFolder(Path(path).resolve())
        if not folder.settings_file.is_file():
            raise InputError(f"{path} is not a study: it has no study.toml. Make one with `darkfigure build`.")
        build = folder.current_build()
        if not build:
            load_settings(folder.settings_file)  # a newer format may keep its results elsewhere
            raise InputError(f"The study {folder.path.name} has not been built. Run `darkfigure build {path}`.")
        results = shared_results(folder, build)
        results.check()
        return cls(results)

    @cached_property
    def as_built(self) -> BuiltStudy:
        """The same build with no verdict laid over it."""
        bare = BuiltStudy(self.results)
        bare.reviewed, bare.version = apply_verdicts(self.results, [], _relink), f"{self.build_version}.0"
        return bare

    @property
    def summary(self) -> Summary:
        return self.results.summary

    @property
    def settings(self) -> Settings:
        """As they were when it was last built."""
        return self.summary.settings

    @property
    def name(self) -> str:
        return self.settings.city or self.path.name

    def inputs(self) -> list[Input]:
        return self.summary.inputs

    def records(self) -> pd.DataFrame:
        return self._records

    def cases(self) -> pd.DataFrame:
        """A row for each case, with what maps and counts need. `row` is its first row among the records."""
        return self._cases

    def incidents(self) -> pd.DataFrame:
        return self._incidents

    def set_aside(self) -> pd.DataFrame:
        """Scenes that the stories tell of as no crime, with the incidents' columns."""
        return self._set_aside

    def placeless_stories(self) -> pd.DataFrame:
        """Articles that report a specific crime, and in which no scene was found."""
        built = self.results.table("articles")
        return self.articles()[(built["scenes"] == 0) & ~built["repeat"] & (built["central"].map(len) > 0)]

    def incident(self, incident_id: str) -> pd.Series:
        """One incident; its `name` is the row by which mentions and links refer to it."""
        found = self._incidents[self._incidents["id"] == incident_id]
        found = self._set_aside[self._set_aside["id"] == incident_id] if found.empty else found
        if found.empty:
            raise InputError("That incident is no longer in the study: it was rejected, or the study was rebuilt.")
        return found.iloc[0]

    def links(self) -> pd.DataFrame:
        return self.reviewed.links

    def articles(self) -> pd.DataFrame:
        return self._articles

    def article_text(self, row: int) -> str:
        part, part_row = self.articles()[["part", "part_row"]].iloc[row]
        return read_row(self.results.part_file(self.summary.news_parts[part], "texts"), part_row)["text"]

    def mentions(self) -> pd.DataFrame:
        """Every address in the news. One that is no scene has its article's year, days and type."""
        return self._mentions

    def coverage(self) -> list[FileCoverage]:
        return self.summary.records.coverage

    def covered_spans(self, type: str) -> list[Span]:
        return covered_spans(self.coverage(), type)

    def covered_years(self, types: Iterable[str] = ()) -> set[int]:
        """The years of which the police files cover some part, for any of these types (by default, for any type)."""
        return years_of(span for kind in types or INCIDENT_TYPES for span in self.covered_spans(kind))

    def boundary(self) -> Any:
        shapes = self._other("boundary")
        return None if shapes is None else shapes["geometry"].iloc[0]

    def window(self) -> Any:
        """The area that maps and densities cover: the boundary, or else where the data lie. None if nowhere."""
        return self._window

    def street_lines(self) -> pd.DataFrame:
        return self.results.part_table(self.summary.records_part, "lines")

    def areas(self) -> pd.DataFrame | None:
        return self._other("areas")

    def area_names(self) -> list[str]:
        areas = self.areas()
        return [] if areas is None else sorted(set(areas["name"].dropna()))

    def source_names(self) -> list[str]:
        return sorted(name for (name,) in set(self._sources))

    def with_sources_and_area(self, incidents: pd.DataFrame) -> pd.DataFrame:
        """Incidents as the build stored them, with the columns that filters need too."""
        sources = _look_up(self._sources.map(itemgetter(0)), incidents["article_rows"])
        return incidents.assign(sources=sources, area=self._area_of(incidents))

    def _area_of(self, incidents: pd.DataFrame) -> pd.Categorical:
        return area_of(self.withholding.at_shown_points(incidents), self.areas())

    def places(self) -> pd.DataFrame | None:
        return self._other("places")

    def weather(self) -> pd.DataFrame | None:
        return self._other("weather")

    def _other(self, name: str) -> pd.DataFrame | None:
        part = self.summary.other_parts.get(name)
        return self.results.part_table(part, name) if part else None

    @cached_property
    def reviewed(self) -> Reviewed:
        return apply_verdicts(self.results, self.review_store.verdicts(), _relink)

    @cached_property
    def withholding(self) -> Withholding:
        return Withholding(self.results, self.reviewed)

    @cached_property
    def _incidents(self) -> pd.DataFrame:
        return self._with_stories(self.reviewed.incidents)

    @cached_property
    def _set_aside(self) -> pd.DataFrame:
        return self._with_stories(self.reviewed.set_aside)

    def _with_stories(self, incidents: pd.DataFrame) -> pd.DataFrame:
        articles = self.articles()
        leads = self.results.table("mentions")["article"].to_numpy()[incidents["lead_mention"]]
        frame = incidents.join(articles[[*_FROM_LEAD_ARTICLE, "house_numbers"]].take(leads).set_axis(incidents.index))
        frame = self.with_sources_and_area(frame)
        frame["articles"] = _look_up(articles["id"], frame["article_rows"])
        frame["exact_articles"] = _look_up(articles["exact_id"], frame["article_rows"])
        frame["records"] = _look_up(self.results.records["id"], frame["record_rows"])
        noted = frame[frame["exact_note"] != ""]
        written = [mark_units(note) for note in noted["exact_note"]]
        notes = map(hide_house_numbers, written, noted["house_numbers"].map(set))
        frame["note"] = pd.Series(list(notes), index=noted.index, dtype="str").reindex(frame.index, fill_value="")
        frame.loc[noted.index, "exact_note"] = written
        return self.withholding.incidents(frame)

    @cached_property
    def _articles(self) -> pd.DataFrame:
        articles, mentions = self.results.table("articles"), self.results.table("mentions")
        rejected = mentions["article"][mentions["incident"].isin(list(self.reviewed.rejected))].to_numpy()
        incidents = self.reviewed.incidents
        return self.withholding.articles(articles).assign(
            scenes=articles["scenes"] - np.bincount(rejected, minlength=len(articles)),
            date_from=pd.to_datetime(articles["published"].str[:10], format="ISO8601", errors="coerce"),
            date_to=articles["published_day"],
            sources=self._sources,
            areas=_by_article(pd.Series(self._area_of(incidents), incidents.index), incidents, len(articles)),
            subtypes=_by_article(incidents["subtype"], incidents, len(articles)),
        )

    @cached_property
    def _sources(self) -> pd.Series:
        """For each article, its one source: the outlet, or else the file that it came in."""
        articles = self.results.table("articles")
        files = self.withholding.files(articles["file"])
        codes, names = pd.factorize(articles["source"].where(articles["source"].fillna("") != "", files))
        return pd.Series([(hide_in_name(name),) for name in names], dtype=object).take(codes).set_axis(articles.index)

    @cached_property
    def _records(self) -> pd.DataFrame:
        records = self.withholding.records(self.results.records.frame)
        return records.assign(area=self._cases["area"].array.take(records["case_number"].to_numpy()))

    @cached_property
    def _cases(self) -> pd.DataFrame:
        built = _built_cases(self.results)
        cases = self.withholding.records(built.set_axis(built["row"].to_numpy())).set_axis(built.index)
        if (moved := cases["row"].isin(self.withholding.hidden.records.index)).any():
            cases.loc[moved, "area"] = area_of(cases[moved], self.areas())
        incidents = self.reviewed.incidents
        rows = np.array([rows[0] for rows in incidents["record_rows"][incidents["status"] == MATCHED]], dtype=np.int64)
        in_news = np.zeros(len(cases), dtype=bool)
        in_news[self.results.records["case_number"].to_numpy()[rows]] = True
        return cases.assign(in_news=in_news, minor=self.results.records["minor"].to_numpy(dtype=bool)[cases["row"]])

    @cached_property
    def _mentions(self) -> pd.DataFrame:
        mentions = self.results.table("mentions")
        columns = ["year", "type", "date", "date_from", "date_to", "subtype", "area"]
        own = self._incidents[columns].reindex(mentions["incident"]).set_axis(mentions.index)
        told = self.articles()[["year", "type", "date_from", "date_to", "sources"]]
        told = told.take(mentions["article"]).set_axis(mentions.index)
        is_scene = own["type"].notna()
        own = own.assign(**{name: own[name].where(is_scene, told[name]) for name in ("type", "date_from", "date_to")})
        own = own.assign(year=own["year"].fillna(told["year"]), sources=told["sources"])
        address = self.withholding.mention_addresses(mentions, self._incidents)
        return mentions.assign(**{name: own[name] for name in own}, address=address)

    @cached_property
    def _window(self) -> Any:
        if (boundary := self.boundary()) is not None:
            return boundary
        areas = [shapely.from_wkt(file.area) for file in self.coverage() if file.area]
        placed = self._incidents[self._incidents["mappable"]]
        points = shapely.multipoints(placed[["longitude", "latitude"]].to_numpy(dtype=float)) if len(placed) else None
        area = shapely.union_all(shapely.make_valid(areas)) if areas else points and points.convex_hull.buffer(0.003)
        return None if area is None or area.is_empty else area


@lru_cache(maxsize=3)
def _built_cases(results: Results) -> pd.DataFrame:
    """No verdict changes these columns, so they outlast each opening of the study."""
    cases = results.part_table(results.summary.records_part, "cases")
    first = {name: results.records[name].array.take(cases["row"].to_numpy()) for name in ("subtype", "precision")}
    return cases.assign(**first, area=area_of(cases, BuiltStudy(results).areas()))


def _by_article(values: pd.Series, incidents: pd.DataFrame, articles: int) -> pd.Series:
    """For each article, the values of the incidents that it tells of."""
    found: list[tuple[str, ...]] = [()] * articles
    known = values.notna()
    for value, rows in zip(values[known].tolist(), incidents["article_rows"][known], strict=True):
        for row in rows:
            found[row] += (value,)
    return pd.Series(found, dtype=object)


def _relink(results: Results, questions: Sequence[Question]) -> list[Outcome]:
    from darkfigure.pipeline.relinking import relink  # slow to import, and most openings need no linker

    return relink(results, questions)


def _look_up(values: pd.Series, row_lists: pd.Series) -> pd.Series:
    """For each list of rows, the list of their values."""
    found = iter(values.take(np.array([row for rows in row_lists for row in rows], dtype=np.int64)).tolist())
    return pd.Series([[next(found) for _ in rows] for rows in row_lists], index=row_lists.index, dtype=object)
