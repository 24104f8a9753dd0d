"""Write the town as the ordinary input files that a user would bring."""

import csv
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from pathlib import Path
from random import Random

import msgspec
import numpy as np
import shapely
from shapely.geometry import mapping

from data.sample_town import plan
from data.sample_town.campus import LOG_HEADER, log_rows, make_campus_events, send_alerts
from data.sample_town.events import Event, make_events
from data.sample_town.newsroom import Newsroom
from data.sample_town.streets import Segment, lay_streets, neighbourhood_shapes
from data.sample_town.surroundings import LAST_DAY, RECORDS_BEGIN, Place, make_weather, open_places
from data.sample_town.wording import OFFENCES, Wording
from extraction.article import Article
from geo.projection import Projection

_PROJECTION = Projection.around(plan.LONGITUDE, plan.LATITUDE)
_NEWS_FIELDS = ("title", "published", "text", "source", "url")


def write_sample(folder: Path, *, seed: int = 1) -> dict[str, dict[Event, str | None]]:
    """Return what was planted: for each article's id, its incidents, each with its case number if it has one."""
    # A stream of its own for each part, so that a new sentence moves no street.
    segments = lay_streets(Random(seed))
    places = open_places(segments, Random(seed + 1))
    days = make_weather(Random(seed + 2))
    events = make_events(segments, places, days, Random(seed + 3))
    newsroom = Newsroom(Wording(segments, places, Random(seed + 4)), Random(seed + 5))
    articles = newsroom.cover(events)
    articles += Newsroom(Wording(segments, places, Random(seed + 7)), Random(seed + 8)).ordinary_news(events)
    campus_events = make_campus_events(segments, days, Random(seed + 9))
    alerts = send_alerts(campus_events + events, Wording(segments, places, Random(seed + 10)), Random(seed + 11))
    station = next(place.segment for place in places if place.name == "Police headquarters")

    folder.mkdir(parents=True, exist_ok=True)
    numbered = _write_articles(folder / "news.jsonl", "news", articles)
    numbered |= _write_articles(folder / "alerts.jsonl", "alert", alerts)
    records = dict(_police_rows(events, station, Random(seed + 6)))
    _write_table(folder / "police.csv", "case_number,occurred,offense,address,latitude,longitude", records.values())
    log = dict(log_rows(campus_events, Random(seed + 12)))
    _write_table(folder / "campus-log.csv", LOG_HEADER, log.values())
    _write_table(folder / "places.csv", "name,category,address,longitude,latitude", _place_rows(places))
    _write_table(
        folder / "weather.csv",
        "DATE,TMAX,TMIN,PRCP",
        ((day.date, day.high, day.low, day.rain) for day in days if day.date >= RECORDS_BEGIN),
    )
    _write_features(folder / "streets.geojson", _street_features(segments))
    _write_features(folder / "boundary.geojson", [({"name": "Quillhaven"}, plan.OUTLINE)])
    _write_features(folder / "areas.geojson", [({"name": a.name}, s) for a, s in neighbourhood_shapes().items()])
    cases, told = {event: str(row[0]) for event, row in (records | log).items()}, newsroom.told | alerts
    return {name: {event: cases.get(event) for event in told.get(story, ())} for name, story in numbered.items()}


def _place_rows(places: list[Place]) -> Iterator[Sequence[object]]:
    yield from ((p.name, p.category, f"{p.number} {p.segment.street}", "", "") for p in places if p.category != "civic")
    for name, (category, position) in plan.CAMPUS_BUILDINGS.items():
        yield name, category, "", *_in_degrees(shapely.Point(position), digits=5).coords[0]


def _police_rows(events: list[Event], station: Segment, random: Random) -> Iterator[tuple[Event, Sequence[object]]]:
    cases: Counter[int] = Counter()
    for event in events:
        when = event.when + timedelta(days=random.choice([1, 2]) if random.random() < 0.04 else 0)
        if not event.recorded or not RECORDS_BEGIN <= when.date() <= LAST_DAY:
            continue
        # Reports made at the front desk get the station's address.
        at_desk = random.random() < {"fraud": 0.35, "package_theft": 0.1, "rape": 0.06}.get(event.kind, 0.008)
        segment = station if at_desk else event.segment
        address, point = f"{segment.block} BLOCK {segment.street}", segment.middle
        if event.at_corner and not at_desk:
            address, point = f"{segment.street} / {segment.cross}", shapely.Point(segment.line.coords[0])
        longitude, latitude = _in_degrees(point, digits=5).coords[0] if random.random() > 0.04 else ("", "")
        cases[when.year] += 1
        case, offence = f"Q{when:%y}-{cases[when.year]:04}", OFFENCES[event.kind]["police"]
        yield event, (case, f"{when:%Y-%m-%d %H:%M}", offence, address.upper(), latitude, longitude)


def _street_features(segments: list[Segment]) -> Iterator[tuple[dict[str, object], shapely.Geometry]]:
    for s in segments:
        ranges = {"from_left": s.first + 1, "to_left": s.last + 1, "from_right": s.first, "to_right": s.last}
        yield {"name": s.street, "kind": "street", **ranges}, s.line
    yield {"name": "Tarn River", "kind": "water"}, plan.RIVER & plan.OUTLINE.buffer(150)
    for name, park in plan.PARKS.items():
        yield {"name": name, "kind": "park"}, park


def _in_degrees(shape: shapely.Geometry, *, digits: int) -> shapely.Geometry:
    return shapely.transform(_PROJECTION.geometry_to_degrees(shape), lambda points: np.round(points, digits))


def _write_articles(path: Path, prefix: str, articles: Iterable[Article]) -> dict[str, Article]:
    numbered = {f"{prefix}-{number:03}": article for number, article in enumerate(articles, 1)}
    lines = []
    for name, article in numbered.items():
        lines.append(line := {"id": name} | {field: getattr(article, field) for field in _NEWS_FIELDS})
        if article.published_minute is not None:
            line["published"] += "T{:02}:{:02}".format(*divmod(article.published_minute, 60))
    path.write_bytes(msgspec.json.Encoder().encode_lines(lines))
    return numbered


def _write_table(path: Path, header: str, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="", encoding="utf8") as file:
        csv.writer(file, lineterminator="\n").writerows([header.split(","), *rows])


def _write_features(path: Path, features: Iterable[tuple[dict[str, object], shapely.Geometry]]) -> None:
    lines = (
        json.dumps(
            {"type": "Feature", "properties": properties, "geometry": mapping(_in_degrees(shape, digits=6))},
            separators=(",", ":"),
        )
        for properties, shape in features
    )
    path.write_text('{"type":"FeatureCollection","features":[\n' + ",\n".join(lines) + "\n]}\n", encoding="utf8")
