"""Link a study's news to its records: at build time, and again for an incident that a reviewer corrects."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

import msgspec

from darkfigure.build.news import News
from darkfigure.build.results import write_results
from darkfigure.build.surroundings import Surroundings
from darkfigure.build.workspace import Workspace
from darkfigure.coverage.check import CoverageCheck
from darkfigure.coverage.model import FileCoverage, years_of
from darkfigure.linking.ground import Ground
from darkfigure.linking.judge import Judge
from darkfigure.linking.merging import merge_scenes
from darkfigure.linking.placing import locate_scenes, make_scenes, place_online
from darkfigure.linking.record_index import RECORD_COLUMNS, RecordIndex
from darkfigure.linking.towns import Towns, parts_of_town
from darkfigure.online_geocoding import online_rung
from darkfigure.store.results import Results
from darkfigure.store.tables import read_columns, read_frame
from darkfigure.summary import NewsSummary
from geo.geocoder import Geocoder
from geo.location import Location
from geo.street_index import StreetIndex


def link_news(
    workspace: Workspace,
    news: News,
    surroundings: Surroundings,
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
    if scenes and (online := online_rung(settings.city)):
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
def stored_linker(results: Results) -> tuple[Geocoder, Judge]:
    summary = results.summary
    records_part = results.folder.part(summary.records_part)
    geocoder = Surroundings(results.folder, summary.settings).geocoder(records_part)
    towns = Towns(summary.news.city, summary.news.local_names)
    return geocoder, _judge(records_part, geocoder, summary.records.coverage, towns)


def _judge(
    records_part: Path,
    geocoder: Geocoder,
    coverage: Sequence[FileCoverage],
    towns: Towns,
    *,
    needed: bool = True,
) -> Judge:
    rows = read_frame(records_part / "records.parquet", RECORD_COLUMNS, empty=not needed)
    records = RecordIndex(rows)
    return Judge(records, CoverageCheck(coverage), Ground(records, geocoder.index), towns)
