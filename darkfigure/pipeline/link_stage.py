"""The last stage of a build: scenes become incidents, are linked to records, and are written as results."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from darkfigure.days import iso_day
from darkfigure.incidents.locating import locate_scenes, make_scenes, place_online
from darkfigure.incidents.merging import merge_scenes
from darkfigure.incidents.scenes import Incident
from darkfigure.incidents.towns import Towns, parts_of_town
from darkfigure.linking.jurisdiction import Jurisdiction
from darkfigure.linking.linker import Linkage, Linker
from darkfigure.linking.record_index import RECORD_COLUMNS, RecordIndex
from darkfigure.linking.status import Decision
from darkfigure.pipeline.geography import Geography
from darkfigure.pipeline.news_stage import News
from darkfigure.pipeline.online_geocoding import online_geocoder
from darkfigure.pipeline.workspace import Workspace
from darkfigure.police.coverage import CoverageCheck, FileCoverage, years_of
from darkfigure.privacy import hide_house_numbers
from darkfigure.store.parquet import read_columns, read_frame
from darkfigure.store.results import Results
from darkfigure.store.summary import NewsSummary
from extraction.incident_types import TYPE_LABELS
from geo.geocoding.geocoder import Geocoder
from geo.geocoding.location import Location
from geo.geocoding.street_index import StreetIndex

_TEXTS = ["address", "exact_address", "precision", "date", "date_from", "date_to", "time", "type", "town"]
_TEXTS += ["circumstance", "status", "reason"]
INCIDENT_ROW = pa.schema(
    [(name, pa.string()) for name in _TEXTS]
    + [(name, pa.float64()) for name in ("latitude", "longitude", "exact_latitude", "exact_longitude", "confidence")]
    + [("mappable", pa.bool_()), ("elsewhere", pa.bool_()), ("year", pa.int16()), ("radius_m", pa.float64())]
    + [("record_rows", pa.list_(pa.int64()))]
)


def incident_row(incident: Incident, decision: Decision) -> dict[str, Any]:
    lead, dated = incident.lead, incident.dated
    # Another town's Madison Street must not be drawn on this one's.
    spot = None if decision.in_another_town else lead.location
    last = dated.last_day if dated.last_day is not None else dated.published
    town = incident.town
    return {
        "address": lead.address.label() if lead.address else "",
        "exact_address": lead.address.label(exact=True) if lead.address else "",
        "latitude": spot and spot.block_latitude,
        "longitude": spot and spot.block_longitude,
        "exact_latitude": spot and spot.latitude,
        "exact_longitude": spot and spot.longitude,
        "precision": spot and spot.precision,
        "radius_m": spot and spot.radius_m,
        "mappable": bool(spot and spot.mappable),
        "date": iso_day(dated.day),
        "date_from": iso_day(dated.first_day),
        "date_to": iso_day(dated.last_day),
        "time": None if dated.minute is None else f"{dated.minute // 60:02}:{dated.minute % 60:02}",
        "year": int(day[:4]) if (day := iso_day(last)) else None,
        "type": incident.type,
        "town": town and hide_house_numbers(town),
        "circumstance": incident.circumstance,
        "confidence": incident.confidence,
        "status": decision.status,
        "reason": decision.reason,
        "elsewhere": decision.elsewhere,
        "record_rows": decision.rows,
    }


_ONLY_FOR_LINKING = ["people", "passage", "own_latitude", "own_longitude", "first_day", "last_day", "minute"]
_ONLY_FOR_LINKING += ["text", "parsed", "may_be_no_crime"]


def write_results(folder: Path, news: News, judgement: Linkage) -> pa.Table:
    """Return the incidents table. Tables refer to each other by row."""
    incidents = judgement.incidents
    rows = [incident_row(*pair) for pair in zip(incidents, judgement.decisions, strict=True)]
    leads = np.array([incident.lead.mention for incident in incidents], dtype=np.int64)
    table = pa.Table.from_pylist(rows, INCIDENT_ROW).append_column("lead_mention", pa.array(leads))
    table = table.add_column(0, "id", pa.array(_incident_ids(news, leads), pa.string()))
    articles = pa.array([sorted(incident.articles) for incident in incidents], pa.list_(pa.int64()))
    pq.write_table(table.append_column("article_rows", articles), folder / "incidents.parquet")

    incident_of = np.full(len(news.mentions), -1)
    incident_of[[scene.mention for incident in incidents for scene in incident.scenes]] = np.repeat(
        np.arange(len(incidents)), [len(incident.scenes) for incident in incidents]
    )
    mentions = news.mentions.drop_columns(_ONLY_FOR_LINKING).append_column("incident", pa.array(incident_of))
    pq.write_table(mentions, folder / "mentions.parquet")
    _with_year_and_type(news.articles, table, mentions).to_parquet(folder / "articles.parquet", index=False)
    judgement.links.to_parquet(folder / "links.parquet", index=False)
    return table


def _incident_ids(news: News, leads: np.ndarray) -> list[str]:
    """From the text and span that lead, so an id stays the same from build to build while its lead does."""
    hashes = news.articles["text_hash"].take(news.mentions["article"].to_numpy()[leads]).str[:8]
    ids = pd.Series(hashes.array + "-" + pd.array(news.mentions["start"].to_numpy()[leads], dtype="str"), dtype="str")
    turn = ids.groupby(ids).cumcount()
    return ids.where(turn == 0, ids + "-" + turn.astype("str")).tolist()


def _with_year_and_type(articles: pd.DataFrame, incidents: pa.Table, mentions: pa.Table) -> pd.DataFrame:
    """An article is filtered by its first incident, or failing that by its own date and topic."""
    rows, incident = mentions["article"].to_numpy(), mentions["incident"].to_numpy()
    told, first = np.unique(rows[incident >= 0], return_index=True)
    firsts = incidents.select(["year", "type"]).take(incident[incident >= 0][first]).to_pandas().set_axis(told)
    years = firsts["year"].reindex(articles.index).fillna(pd.to_numeric(articles["published"].str[:4]))
    topics = pd.Series(
        [next(filter(TYPE_LABELS.__contains__, own), "other") for own in articles["central"]], dtype="str"
    )
    return articles.assign(
        year=years.astype("Int16"),
        type=firsts["type"].astype("str").reindex(articles.index).fillna(topics),
        addresses=np.bincount(rows, minlength=len(articles)),
        scenes=np.bincount(rows[incident >= 0], minlength=len(articles)),
    )


def link_news(
    workspace: Workspace,
    news: News,
    surroundings: Geography,
    records_part: Path,
    coverage: Sequence[FileCoverage],
    results: Path,
) -> NewsSummary:
    settings = surroundings.settings
    has_news = bool(len(news.mentions))
    geocoder = surroundings.geocoder(records_part) if has_news else Geocoder(StreetIndex())
    locations = _locations(workspace, news, records_part, geocoder)
    scenes = list(make_scenes(news.mentions, locations, news.articles, geocoder))
    local_names = [
        *settings.local_names,
        *surroundings.area_names,
        *parts_of_town(settings.city, scenes, news.articles, coverage),
    ]
    towns = Towns(settings.city, local_names)
    if scenes and (online := online_geocoder(settings.city)):
        place_online(scenes, Geocoder(geocoder.index, online=online), towns)
    judge = _judge(records_part, geocoder, coverage, towns, needed=has_news)
    judgement = judge.judge(merge_scenes(scenes))
    chance_matches, chance_trials = judge.chance_rate(judgement)
    incidents = write_results(results, news, judgement).select(["mappable", "year"]).to_pandas()
    return NewsSummary(
        files=news.readings,
        articles=len(news.articles),
        repeats=int(news.articles["repeat"].sum()),
        mentions=len(news.mentions),
        scenes=len(scenes),
        incidents=len(incidents),
        placed=int(incidents["mappable"].sum()),
        in_period=int(incidents["year"].isin(years_of(span for file in coverage for span in file.spans)).sum()),
        statuses=dict(Counter(decision.status for decision in judgement.decisions)),
        chance_matches=chance_matches,
        chance_trials=chance_trials,
        city=towns.city,
        local_names=sorted(towns.local),
    )


def _locations(workspace: Workspace, news: News, records_part: Path, geocoder: Geocoder) -> dict[str, Location | None]:
    def write(name: str, part: Path) -> None:
        mentions = read_columns(workspace.folder.part(name) / "mentions.parquet", ["role", "parsed"])
        (part / "locations.json").write_bytes(msgspec.json.encode(locate_scenes(mentions, geocoder)))

    locations: dict[str, Location | None] = {}
    for name in news.parts:
        part = workspace.part("locations", (name, records_part.name, workspace.digests("places")), partial(write, name))
        locations |= msgspec.json.decode((part / "locations.json").read_bytes(), type=dict[str, Location | None])
    return locations


@lru_cache(maxsize=2)
def stored_linker(results: Results) -> tuple[Geocoder, Linker]:
    summary = results.summary
    records_part = results.folder.part(summary.records_part)
    geocoder = Geography(results.folder, summary.settings).geocoder(records_part)
    towns = Towns(summary.news.city, summary.news.local_names)
    return geocoder, _judge(records_part, geocoder, summary.records.coverage, towns)


def _judge(
    records_part: Path,
    geocoder: Geocoder,
    coverage: Sequence[FileCoverage],
    towns: Towns,
    *,
    needed: bool = True,
) -> Linker:
    rows = read_frame(records_part / "records.parquet", RECORD_COLUMNS, empty=not needed)
    records = RecordIndex(rows)
    return Linker(records, CoverageCheck(coverage), Jurisdiction(records, geocoder.index), towns)
