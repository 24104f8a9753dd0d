"""What a build read, skipped, placed and matched. It is stored with the results that it describes."""

from collections.abc import Iterator

from msgspec import Struct

from darkfigure.linking.weights import LinkWeights
from darkfigure.police.counts import OffenceCount, StandIn
from darkfigure.police.coverage import FileCoverage, Span
from darkfigure.readers.police.layout import Layout
from darkfigure.statuses import STATUS_LABELS
from darkfigure.store.settings import Settings

_FEW_IN_COVERAGE = 0.25


class Input(Struct, frozen=True):
    role: str
    name: str
    sha256: str


class PoliceReading(Struct, frozen=True, kw_only=True):
    file: str
    rows: int
    skipped: dict[str, int]  # rows, by reason
    warnings: list[str]
    layout: Layout  # as given or guessed
    cut_into: list[Span] = []  # days whose records may have been lost with the file's end


class NewsReading(Struct, frozen=True, kw_only=True):
    file: str
    articles: int  # rows of a table of incidents count too
    skipped: int
    not_english: int
    problems: list[str]


class RecordsSummary(Struct, frozen=True, kw_only=True):
    files: list[PoliceReading]
    rows: int
    merged: int  # rows that another file also held
    cases: int
    placed: int
    undated: int
    offences: list[OffenceCount]
    stand_ins: list[StandIn]
    street_warnings: list[str] = []
    credits: list[str] = []  # for the sources that placed the addresses; maps and the report show them
    coverage: list[FileCoverage]


class NewsSummary(Struct, frozen=True, kw_only=True):
    files: list[NewsReading]
    articles: int
    repeats: int  # articles that an earlier file or line already gave
    mentions: int
    scenes: int
    incidents: int
    placed: int
    in_period: int  # incidents dated within the police files' period
    statuses: dict[str, int]
    chance_matches: int  # of `chance_trials` incidents, moved a year from their true dates
    chance_trials: int
    city: str
    local_names: list[str]
    set_aside: int = 0  # scenes of no crime, merged as incidents are
    weights: LinkWeights | None = None  # as they were adapted to this study


class Summary(Struct, frozen=True, kw_only=True):
    format: int
    version: str
    built: str
    settings: Settings
    inputs: list[Input]
    records: RecordsSummary
    news: NewsSummary
    records_part: str
    news_parts: list[str]
    other_parts: dict[str, str]
    kept_parts: list[str]
    notices: list[str]

    def lines(self) -> Iterator[str]:
        """The outcome in plain sentences."""
        records, news = self.records, self.news
        read = sum(file.rows for file in records.files)
        yield (
            f"Police: {read:,} rows read, {sum(sum(f.skipped.values()) for f in records.files):,} skipped, "
            f"{records.merged:,} merged as overlap between files. {records.cases:,} cases; "
            f"{_share(records.placed, records.rows)} rows placed."
        )
        if not news.files:
            yield "News: none yet."
            return
        yield (
            f"News: {news.articles:,} articles read, {sum(file.skipped for file in news.files):,} skipped, "
            f"{news.repeats:,} repeated. {news.mentions:,} places named, {news.scenes:,} of them scenes. "
            f"{news.set_aside:,} set aside as no crime. "
            f"{news.incidents:,} incidents; {_share(news.placed, news.incidents)} placed."
        )
        if news.incidents:
            yield "; ".join(f"{label}: {news.statuses.get(key, 0):,}" for key, label in STATUS_LABELS.items()) + "."
        if news.chance_trials:
            yield (
                f"Chance rate: with their dates moved by a year, {_share(news.chance_matches, news.chance_trials)} "
                "incidents still find a record."
            )

    def warnings(self) -> Iterator[str]:
        records, news = self.records, self.news
        yield from self.notices
        yield from records.street_warnings
        if records.rows and not records.placed:
            yield "No police row could be put on the map. Add a street file."
        is_cut = any(file.cut_into for file in records.files)
        if records.rows and not is_cut and news.in_period < _FEW_IN_COVERAGE * news.incidents:
            yield (
                f"The news and the police records barely overlap in time: {news.in_period:,} of {news.incidents:,} "
                "incidents fall within the police files' period. Both are mapped, but few can be compared."
            )
        for file in records.files:
            yield from (f"{file.file}: {count:,} rows skipped: {why}" for why, count in file.skipped.items() if count)
            yield from (f"{file.file}: {warning}" for warning in file.warnings)
        for source in news.files:
            yield from source.problems
            if source.not_english:
                yield f"{source.file}: {source.not_english:,} articles are very short or not in English."
        if unmapped := [f"“{one.offence}”" for one in records.offences if one.source == "unmapped" and one.offence]:
            more = f" and {len(unmapped) - 8:,} more" if len(unmapped) > 8 else ""
            yield f'Offences that were not recognised, and count as "other": {", ".join(unmapped[:8])}{more}.'
        for place in (place for place in records.stand_ins if place.applied):
            rows = f"{place.rows:,} row{'s' * (place.rows != 1)}"
            yield f'Kept off the maps as a stand-in: "{place.label}" ({rows}). {place.reason}'


def _share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / whole:.1%})" if whole else "0"
