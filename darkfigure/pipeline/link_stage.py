"""The last stage of a build: scenes become incidents, are linked to records, and are written as results."""

import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from darkfigure.days import to_date
from darkfigure.incidents.locating import locate_addresses, locate_scenes, place_online, scenes_from
from darkfigure.incidents.merging import Closeness, closeness, merge_scenes
from darkfigure.incidents.scenes import Incident
from darkfigure.incidents.towns import Towns, parts_of_town
from darkfigure.linking.linker import Linkage, Linker
from darkfigure.linking.status import Decision
from darkfigure.pipeline.geography import Geography
from darkfigure.pipeline.news_stage import News
from darkfigure.pipeline.online_geocoding import online_geocoder
from darkfigure.pipeline.workspace import Workspace
from darkfigure.police.coverage import FileCoverage, years_of
from darkfigure.privacy import hide_house_numbers, hide_units
from darkfigure.reviews.attaching import find_unchanged
from darkfigure.schema import ARTICLES, INCIDENTS, LINKS, MENTIONS, READ_ARTICLES, RECORDS, Columns, conform
from darkfigure.statuses import SET_ASIDE
from darkfigure.store.parquet import StoredTable, read_columns, to_frame
from darkfigure.store.preferences import load_preferences
from darkfigure.store.summary import NewsSummary
from extraction.incident_types import TYPE_LABELS
from geo.addresses.address import stored_form
from geo.geocoding.geocoder import Geocoder
from geo.geocoding.location import Location
from geo.geocoding.street_index import StreetIndex


def link_news(
    workspace: Workspace,
    news: News,
    geography: Geography,
    records_part: Path,
    coverage: Sequence[FileCoverage],
    results: Path,
) -> NewsSummary:
    """Write the tables into `results`. They are a part too, so a build that changes nothing links nothing."""
    locations = [_locations_part(workspace, name, geography, records_part) for name in news.parts]

    def write(part: Path) -> None:
        summary = _link(news, geography, records_part, locations, coverage, part)
        (part / "news.json").write_bytes(msgspec.json.encode(summary))

    geocoder = load_preferences().geocoder
    taught = [verdict for verdict in news.verdicts if verdict.action in ("link", "no_record", "add")]
    depends_on = workspace.settings, workspace.inputs, records_part.name, taught, geocoder and geocoder.url
    part = workspace.part("links", depends_on, write)
    for table in part.glob("*.parquet"):
        shutil.copy(table, results)
    return msgspec.json.decode((part / "news.json").read_bytes(), type=NewsSummary)


def _link(
    news: News,
    geography: Geography,
    records_part: Path,
    locations_parts: Sequence[Path],
    coverage: Sequence[FileCoverage],
    results: Path,
) -> NewsSummary:
    settings = geography.settings
    has_news = bool(len(news.mentions))
    geocoder = geography.geocoder(records_part) if has_news else Geocoder(StreetIndex())
    locations = locate_addresses(news.added, geocoder) if news.added else {}
    for part in locations_parts:
        locations |= msgspec.json.decode((part / "locations.json").read_bytes(), type=dict[str, Location | None])
    articles = conform(pa.Table.from_pandas(news.articles), READ_ARTICLES)
    located = locate_scenes(news.mentions, articles, locations, geocoder)
    scenes = scenes_from(located)
    parts = parts_of_town(settings.city, scenes, news.articles, coverage)
    towns = Towns(settings.city, [*settings.local_names, *geography.area_names, *parts])
    if scenes and (online := online_geocoder(settings.city)):
        located = place_online(located, scenes, Geocoder(geocoder.index, online=online), towns)
        scenes = scenes_from(located)
    records: Columns = StoredTable(records_part / "records.parquet") if has_news else to_frame(RECORDS.empty_table())
    linker = Linker(records, geocoder, coverage, towns)
    linkage = linker.link(merge_scenes(scenes), _judged(news, records))
    chance_matches, chance_trials = linker.chance_rate(linkage)
    incidents = write_results(results, news, located, linkage).select(["mappable", "year", "status"]).to_pandas()
    set_aside = incidents["status"] == SET_ASIDE
    incidents = incidents[~set_aside]
    return NewsSummary(
        files=news.readings,
        articles=len(news.articles),
        repeats=int(news.articles["repeat"].sum()),
        mentions=len(news.mentions),
        scenes=len(scenes),
        incidents=len(incidents),
        placed=int(incidents["mappable"].sum()),
        in_period=int(incidents["year"].isin(years_of(span for file in coverage for span in file.spans)).sum()),
        statuses=dict(Counter(incidents["status"])),
        set_aside=int(set_aside.sum()),
        weights=linkage.weights,
        chance_matches=chance_matches,
        chance_trials=chance_trials,
        city=towns.city,
        local_names=sorted(towns.local),
    )


def _judged(news: News, records: Columns) -> dict[int, int | None]:
    """For each mention whose record a reviewer has settled, that record's row, or None. The weights learn from them."""
    verdicts = [one for one in news.verdicts if one.action in ("link", "no_record")]
    if not verdicts or not len(news.mentions):
        return {}
    rows = find_unchanged(records, {verdict.record for verdict in verdicts if verdict.record})
    hashes = news.articles["text_hash"].take(news.mentions["article"].to_numpy())
    mention_at = {key: row for row, key in enumerate(zip(hashes, news.mentions["start"].to_pylist(), strict=True))}
    return {
        mention_at[key]: rows[verdict.record] if verdict.record else None
        for verdict in verdicts
        for anchor in verdict.anchors[:1]
        if (key := (anchor.text_hash, anchor.start)) in mention_at and (not verdict.record or verdict.record in rows)
    }


def _locations_part(workspace: Workspace, news_part: str, geography: Geography, records_part: Path) -> Path:
    def write(part: Path) -> None:
        mentions = read_columns(workspace.folder.part(news_part) / "mentions.parquet", ["role", "parsed"])
        locations = locate_addresses(mentions, geography.geocoder(records_part)) if len(mentions) else {}
        (part / "locations.json").write_bytes(msgspec.json.encode(locations))

    return workspace.part("locations", (news_part, records_part.name, workspace.digests("places")), write)


def finding(incident: Incident, decision: Decision) -> dict[str, Any]:
    """A row of `FINDINGS`."""
    lead, dated = incident.lead, incident.dated
    # Another town's Madison Street must not be drawn on this one's.
    spot = None if decision.in_another_town else lead.location
    last = next((day for day in (dated.day, dated.last_day, dated.published) if day is not None), None)
    address, exact_address = _labels(incident)
    town = incident.town
    return {
        "parsed": stored_form(lead.address),
        "address": address,
        "exact_address": exact_address,
        "latitude": spot and spot.block_latitude,
        "longitude": spot and spot.block_longitude,
        "exact_latitude": spot and spot.latitude,
        "exact_longitude": spot and spot.longitude,
        "precision": spot and spot.precision,
        "radius_m": spot and spot.radius_m,
        "mappable": bool(spot and spot.mappable),
        "date": dated.day,
        "date_from": dated.first_day,
        "date_to": dated.last_day,
        "time": None if dated.minute is None else f"{dated.minute // 60:02}:{dated.minute % 60:02}",
        "year": None if last is None else to_date(last).year,
        "type": incident.type,
        "town": town and hide_house_numbers(town),
        "circumstance": incident.circumstance,
        "event": incident.event,
        "subtype": incident.subtype,
        "confidence": incident.confidence,
        "record_probability": decision.record_probability,
        "no_record_probability": decision.no_record_probability,
        "status": decision.status,
        "reason": decision.reason,
        "doubt": decision.doubt,
        "covered": decision.covered,
        "elsewhere": decision.elsewhere,
        "record_rows": decision.rows,
    }


def _labels(incident: Incident) -> tuple[str, str]:
    """Its place by default, and exactly. The building of a sexual offence can name its victim, so it is withheld."""
    lead = incident.lead
    named = next(
        (scene for scene in (lead, *incident.scenes) if scene.place and closeness(scene, lead) >= Closeness.NEAR), lead
    )
    block, house = (lead.address.label(exact=exact) if lead.address else "" for exact in (False, True))
    if not named.place:
        return block, house
    exact = ", ".join(filter(None, [hide_units(named.place).strip(), house]))
    if any(scene.type == "sexual" for scene in incident.scenes):
        return block or (named.place_kind or "a named place").capitalize(), exact
    return ", ".join(filter(None, [hide_house_numbers(named.place).strip(), block])), exact


def write_results(folder: Path, news: News, scenes: pa.Table, linkage: Linkage) -> pa.Table:
    """Return the incidents table."""
    incidents = linkage.incidents
    leads = np.array([incident.lead.mention for incident in incidents], dtype=np.int64)
    rows = [
        finding(incident, decision)
        | {"id": name, "lead_mention": incident.lead.mention, "article_rows": sorted(incident.articles)}
        | {"repeat_probability": incident.repeat_probability}
        for incident, decision, name in zip(incidents, linkage.decisions, _incident_ids(news, leads), strict=True)
    ]
    table = pa.Table.from_pylist(rows, INCIDENTS)
    incident_of = np.full(len(news.mentions), -1)
    incident_of[[scene.mention for incident in incidents for scene in incident.scenes]] = np.repeat(
        np.arange(len(incidents)), [len(incident.scenes) for incident in incidents]
    )
    mentions = conform(news.mentions.append_column("incident", pa.array(incident_of)), MENTIONS)
    tables = {
        "incidents": table,
        "mentions": mentions,
        "scenes": scenes,
        "articles": conform(pa.Table.from_pandas(_with_year_and_type(news.articles, table, mentions)), ARTICLES),
        "links": conform(pa.Table.from_pandas(linkage.links), LINKS),
    }
    for name, written in tables.items():
        pq.write_table(written, folder / f"{name}.parquet")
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
    scenes = np.bincount(rows[incident >= 0], minlength=len(articles))
    is_crime = np.append(pc.not_equal(incidents["status"], SET_ASIDE).to_numpy(), False)
    incident = np.where(is_crime[incident], incident, -1)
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
        scenes=scenes,
    )
