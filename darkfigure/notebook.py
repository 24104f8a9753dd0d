"""The Python interface. It calls the same functions as the commands and pages, so it has their defaults and errors."""

from __future__ import annotations

import json
import os
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

import msgspec
import pandas as pd

from darkfigure.commands.extract import read_articles
from darkfigure.commands.options import opened_output
from darkfigure.errors import InputError, as_input_errors, printable
from darkfigure.exports.catalogue import export_table
from darkfigure.files import user_path
from darkfigure.reviews.losses import review_warnings
from darkfigure.statuses import UNREPORTED
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Days, Filters, Names, Years
from extraction.article import Mention

if TYPE_CHECKING:
    import folium

    from darkfigure.views.finding import Finding

File = str | os.PathLike[str]
Files = File | Iterable[File] | None
News = File | Mapping[str, Any]
DateOrder = Literal["mdy", "dmy"] | None


class FilterOptions(TypedDict, total=False):
    """What every table, map and report can be narrowed to."""

    years: Years
    days: Days
    types: Names
    subtypes: Names
    areas: Names
    sources: Names


class Study:
    """A study's folder. Each call reads it afresh, and so sees the latest build and verdicts."""

    def __init__(self, path: File) -> None:
        with _users_errors():
            self.path = BuiltStudy.open(_path(path)).path

    def __repr__(self) -> str:
        try:
            study = BuiltStudy.open(self.path)
        except InputError as error:
            return f"<Study at {self.path}: {error}>"
        statuses = study.incidents()["status"]
        return (
            f"<Study {study.name!r} at {self.path}: {len(study.cases()):,} police cases, "
            f"{len(statuses):,} news incidents, {(statuses == UNREPORTED).sum():,} with no record found>"
        )

    def table(self, name: str, *, exact: bool = False, **filters: Unpack[FilterOptions]) -> pd.DataFrame:
        """A table of `darkfigure export`: a GeoDataFrame in WGS84 if it has coordinates. `exact` gives houses."""
        import geopandas

        with _users_errors():
            study, chosen = self._narrowed(filters)
            rows = export_table(study, name, chosen, exact)
        rows = rows.reset_index(drop=True)
        if "latitude" not in rows:
            return rows
        x, y = (rows[column].astype(float) for column in ("longitude", "latitude"))
        points = geopandas.GeoSeries.from_xy(x, y, crs="EPSG:4326")
        return geopandas.GeoDataFrame(rows, geometry=points.where(x.notna() & y.notna(), None))

    def map(
        self, kind: str, *, exact: bool = False, tiles: bool = False, **filters: Unpack[FilterOptions]
    ) -> folium.Map:
        """One of the dashboard's maps. Where it has several side by side, this is the first, and `.panels` has all."""
        from darkfigure.views.maps import study_basemap
        from darkfigure.views.overview import describe_map
        from geo.maps.html import folium_map

        with _users_errors():
            study, chosen = self._narrowed(filters)
            finding = _finding(kind, study, chosen, exact=exact)
            if finding.map is None:
                raise InputError(f"There is nothing to map. {finding.sentence}")
            caption = " ".join((f"{describe_map(study, chosen, finding.map)}.", finding.sentence, *finding.cautions))
            return folium_map(finding.map, study_basemap(study), tiles=tiles, caption=caption)

    def report(self, path: File, **filters: Unpack[FilterOptions]) -> Path:
        """Write the maps, charts, list and methods as one HTML file."""
        from darkfigure.views.report import write_report

        with _users_errors(), opened_output(_path(path)) as file:
            file.write(write_report(*self._narrowed(filters)).encode())
        return _path(path)

    def _narrowed(self, filters: FilterOptions) -> tuple[BuiltStudy, Filters]:
        names = FilterOptions.__annotations__
        if unknown := [name for name in filters if name not in names]:
            raise InputError(f"There is no filter named {unknown[0]!r}. The filters are {', '.join(names)}.")
        study = BuiltStudy.open(self.path)
        _warn(review_warnings(study))
        return study, Filters.parse(**filters).checked(study)


def open(path: File) -> Study:
    """Open a study that has been built."""
    return Study(path)


def build(
    path: File,
    *,
    police: Files = None,
    news: Files = None,
    streets: Files = None,
    boundary: File | None = None,
    areas: File | None = None,
    city: str | None = None,
    places: File | None = None,
    weather: File | None = None,
    remove: Files = None,
    date_order: DateOrder = None,
    models: File | None = None,
    tagger: str | None = None,
    workers: int = 1,
    scheduler: str | None = None,
) -> Study:
    """Add files to a study, making it if need be, and rebuild it. The build's notes come as Python warnings."""
    from darkfigure.pipeline.build import build_study
    from darkfigure.pipeline.changes import Changes

    _check_options(date_order, workers)
    changes = Changes(
        police=_paths(police),
        news=_paths(news),
        streets=_paths(streets),
        boundary=_optional_path(boundary),
        areas=_optional_path(areas),
        places=_optional_path(places),
        weather=_optional_path(weather),
        models=_optional_path(models),
        city=city,
        tagger=tagger,
        remove=_paths(remove),
        date_order=date_order,
    )
    with _users_errors():
        summary = build_study(_path(path), changes, workers=workers, scheduler=scheduler)
        lost = review_warnings(BuiltStudy.open(_path(path)))
    _warn([*lost, *summary.warnings()])
    return Study(path)


def extract(
    news: News | Iterable[News] | pd.DataFrame,
    *,
    date_order: DateOrder = None,
    models: File | None = None,
    tagger: str = "crf",
    workers: int = 1,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """A row for each address and named place in some texts, articles (as dicts or a DataFrame) or news files."""
    from darkfigure.pipeline.shards import extract_stream

    _check_options(date_order, workers)
    notes: list[str] = []
    with _users_errors(), TemporaryDirectory(prefix="darkfigure-") as folder:
        files = list(_as_files(news, Path(folder)))
        articles = read_articles(files, date_order=date_order, counts=Counter(), notify=notes.append) if files else ()
        found = extract_stream(
            articles, models=_optional_path(models), tagger=tagger, workers=workers, scheduler=scheduler
        )
        try:
            rows = [
                (article.id, *msgspec.structs.astuple(mention), named)
                for article, extraction in found
                for named, mentions in ((False, extraction.mentions), (True, extraction.places))
                for mention in mentions
            ]
        finally:
            _warn(notes)
    return pd.DataFrame(rows, columns=["article", *Mention.__struct_fields__, "named"])


def _finding(kind: str, study: BuiltStudy, filters: Filters, *, exact: bool) -> Finding:
    from darkfigure.views.maps import record_map
    from darkfigure.views.overview import outcomes
    from darkfigure.views.patterns.areas import areas
    from darkfigure.views.patterns.by_year import by_year
    from darkfigure.views.patterns.cluster_findings import clusters, hot_spots
    from darkfigure.views.patterns.density_findings import coverage_ratio, density_pair
    from darkfigure.views.patterns.pairs_by_year import pairs_by_year
    from darkfigure.views.unreported import unreported_list

    views: dict[str, Any] = {
        "incidents": partial(outcomes, exact=exact),
        "unreported": partial(unreported_list, exact=exact),
        "records": record_map,
        "density": density_pair,
        "gaps": coverage_ratio,
        "density_by_year": pairs_by_year,
        "by_year": by_year,
        "clusters": clusters,
        "hot_spots": hot_spots,
        "areas": areas,
    }
    if kind not in views:
        raise InputError(f"There is no map named {kind!r}. The maps are {', '.join(views)}.")
    return views[kind](study, filters)


def _as_files(news: Any, folder: Path) -> Iterator[Path]:
    """Texts and dicts are written as JSON Lines, so that they are read by the same rules as a file."""
    if isinstance(news, pd.DataFrame):
        news = news.astype(object).where(news.notna(), None).to_dict("records")
    runs = groupby(enumerate(_listed(news)), key=lambda numbered: _names_a_file(numbered[1]))
    for run, (are_files, items) in enumerate(runs):
        if are_files:
            yield from (_path(item) for _, item in items)
            continue
        file = folder / str(run) / "articles.jsonl"
        file.parent.mkdir()
        file.write_text("".join(json.dumps(_article(*item), default=str) + "\n" for item in items), "utf-8")
        yield file


def _names_a_file(item: object) -> bool:
    """A mistyped name such as "nwes.jsonl" must be an error, not a text with no address in it."""
    if isinstance(item, str):
        return os.path.exists(item) or re.fullmatch(r"\S+\.\w+|~\S*/\S+", item) is not None  # noqa: PTH110 (Path raises on a long text)
    return isinstance(item, os.PathLike)


def _article(position: int, item: object) -> dict[str, Any]:
    if isinstance(item, str):
        return {"id": str(position), "text": item}
    if isinstance(item, Mapping):
        return dict(item)
    raise InputError(f"Item {position} is not a text, a dict or a path: it is {item!r:.60}.")


def _listed(given: Any) -> list[Any]:
    is_one = isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable)
    return [given] if is_one else list(given)


def _path(file: object) -> Path:
    if not isinstance(file, str | os.PathLike):
        raise InputError(f"Give the path of one file or folder, not a {type(file).__name__}.")
    return user_path(file)


def _optional_path(file: File | None) -> Path | None:
    return None if file is None else _path(file)


def _paths(files: Files) -> list[Path]:
    return (
        []
        if files is None
        else [_path(file) for file in ([files] if isinstance(files, pd.DataFrame) else _listed(files))]
    )


def _check_options(date_order: DateOrder, workers: int) -> None:
    if date_order not in (None, "mdy", "dmy"):
        raise InputError(f'date_order is "mdy" or "dmy", not {date_order!r}.')
    if not isinstance(workers, int) or workers < 1:
        raise InputError(f"workers is a whole number, 1 or more, not {workers!r}.")


@contextmanager
def _users_errors() -> Iterator[None]:
    """Whatever the command would show as one line is an InputError."""
    try:
        with as_input_errors():
            yield
    except OSError as error:
        raise InputError(str(error)) from error


def _warn(notes: Iterable[str]) -> None:
    for note in notes:
        warnings.warn(printable(note), stacklevel=3)
