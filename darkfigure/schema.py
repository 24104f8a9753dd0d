"""The columns of every table that a study stores. Tables refer to each other by row.

A column named `exact_...` holds house numbers or their points. The column of the plain name is at block level.
"""

from collections.abc import Mapping
from typing import Any, Protocol

import pyarrow as pa

TEXT, WHOLE, NUMBER, FLAG, DAY = pa.string(), pa.int64(), pa.float64(), pa.bool_(), pa.date32()
CATEGORY = pa.dictionary(pa.int32(), TEXT)
MOMENT = pa.timestamp("ms")  # local time
YEAR = pa.int16()
PARSED = TEXT  # an `Address` in its stored form, so that it is parsed only once


class Columns(Protocol):
    """A frame, or a stored table whose columns are read as they are asked for."""

    def __getitem__(self, name: str, /) -> Any: ...


def _table(*parts: pa.Schema, **columns: pa.DataType) -> pa.Schema:
    return pa.schema([*(field for part in parts for field in part), *columns.items()])


def _some(schema: pa.Schema, names: str) -> pa.Schema:
    return pa.schema([schema.field(name) for name in names.split()])


def conform(columns: pa.Table | Mapping[str, Any], schema: pa.Schema) -> pa.Table:
    """Just the schema's columns, in its order and of its types. Any that are not given are empty."""
    given = dict(zip(columns.column_names, columns.columns, strict=True)) if isinstance(columns, pa.Table) else columns
    rows = len(next(iter(given.values())))
    filled = {field.name: given[field.name] if field.name in given else pa.nulls(rows, field.type) for field in schema}
    return pa.table(filled).cast(schema)


_POINTS = _table(latitude=NUMBER, longitude=NUMBER, exact_latitude=NUMBER, exact_longitude=NUMBER)

# One news file, as it was read.

TEXTS = _table(text=TEXT)
READ_ARTICLES = _table(
    id=TEXT,
    headline=TEXT,
    exact_headline=TEXT,
    url=TEXT,
    exact_url=TEXT,
    source=TEXT,
    published=TEXT,  # as given: a day or a year
    published_day=DAY,  # the last day that this allows
    published_minute=WHOLE,
    text_hash=TEXT,
    extra=TEXT,  # a news table's other columns, as JSON
    house_numbers=pa.list_(WHOLE),
    neighbourhoods=pa.list_(TEXT),
    central=pa.list_(TEXT),
    english=FLAG,
    from_table=FLAG,
)
_MENTION = _table(
    article=WHOLE,
    start=WHOLE,
    end=WHOLE,
    sentence_start=WHOLE,
    sentence_end=WHOLE,
    role=TEXT,
    named=FLAG,  # a named place, and not an address
    parsed=PARSED,
    address=TEXT,
    exact_address=TEXT,
)
# What a story tells of a scene. Each column is a field of `Scene`.
_TOLD = _table(
    scene_probability=NUMBER,
    event=TEXT,
    crime_probability=NUMBER,
    type=TEXT,
    type_probability=NUMBER,
    subtype=TEXT,
    weapon=TEXT,
    death_probability=NUMBER,
    hit=FLAG,
    victims=pa.list_(pa.struct(_table(age=WHOLE, sex=TEXT))),
    day=DAY,
    first_day=DAY,
    last_day=DAY,
    date_probability=NUMBER,
    minute=WHOLE,
    town=TEXT,
    force=TEXT,
    case_numbers=pa.list_(pa.struct(_table(number=TEXT, force=TEXT))),
    circumstance=TEXT,
    people=pa.list_(WHOLE),
    passage=WHOLE,
)
READ_MENTIONS = _table(_MENTION, _TOLD, text=TEXT, own_latitude=NUMBER, own_longitude=NUMBER)

# The police files.

RECORDS = _table(
    _POINTS,
    id=TEXT,
    case=TEXT,
    first_of_case=FLAG,
    case_number=pa.int32(),  # its row among the cases
    file=CATEGORY,
    files_mask=WHOLE,  # a bit for each file that holds it
    date=MOMENT,
    has_time=FLAG,
    date_end=MOMENT,
    reported=MOMENT,
    date_is_report=FLAG,
    year=YEAR,
    offence=CATEGORY,
    type=CATEGORY,
    vague=FLAG,
    minor=FLAG,
    may_hide=CATEGORY,
    subtype=CATEGORY,
    charges=WHOLE,  # a bit for each type among its offences, in the order of INCIDENT_TYPES
    weapon=CATEGORY,
    fatal=FLAG,
    # These three help linking and reach no export. An age may be given as a range.
    victim_youngest=pa.int16(),
    victim_oldest=pa.int16(),
    victim_sex=CATEGORY,
    place=CATEGORY,  # the study's own name for the building or park; as exact as a house number
    parsed=CATEGORY,  # at block level
    address=CATEGORY,
    exact_address=CATEGORY,
    precision=CATEGORY,
    radius_m=pa.float32(),
    mappable=FLAG,
    stand_in=FLAG,
    masked=FLAG,
)
CASES = _table(
    _some(RECORDS, "date has_time date_is_report year type parsed address latitude longitude mappable stand_in"),
    row=WHOLE,  # its first record
)
KNOWN_POINTS = _table(address=CATEGORY, longitude=NUMBER, latitude=NUMBER)

# The results of a build.

ARTICLES = _table(
    READ_ARTICLES,
    part=WHOLE,
    part_row=WHOLE,
    file=TEXT,
    repeat=FLAG,
    year=YEAR,
    type=TEXT,
    addresses=WHOLE,
    scenes=WHOLE,
)
MENTIONS = _table(_MENTION, _some(_TOLD, "event type day town"), incident=WHOLE)  # -1 for no incident
LOCATION = pa.struct(
    _table(
        latitude=NUMBER,
        longitude=NUMBER,
        block_latitude=NUMBER,
        block_longitude=NUMBER,
        precision=TEXT,
        radius_m=NUMBER,
    )
)
SCENES = _table(
    _TOLD,
    mention=WHOLE,
    article=WHOLE,
    address=PARSED,
    location=LOCATION,
    place=TEXT,
    place_kind=TEXT,
    published=DAY,
    published_minute=WHOLE,
    from_table=FLAG,
    among_others=FLAG,
    glosses=FLAG,
)
# What linking makes of an incident, and so what a reviewer's correction can change.
FINDINGS = _table(
    _POINTS,
    parsed=PARSED,
    address=TEXT,
    exact_address=TEXT,
    precision=TEXT,
    radius_m=NUMBER,
    mappable=FLAG,
    date=DAY,
    date_from=DAY,
    date_to=DAY,
    time=TEXT,
    year=YEAR,
    type=TEXT,
    town=TEXT,
    circumstance=TEXT,
    event=TEXT,
    subtype=TEXT,
    confidence=NUMBER,
    record_probability=NUMBER,
    no_record_probability=NUMBER,
    status=TEXT,
    reason=TEXT,
    doubt=TEXT,  # for one that is not covered or unclear, the name of the doubt that decided so
    covered=FLAG,
    elsewhere=FLAG,
    record_rows=pa.list_(WHOLE),
)
INCIDENTS = _table(FINDINGS, id=TEXT, lead_mention=WHOLE, repeat_probability=NUMBER, article_rows=pa.list_(WHOLE))
LINKS = _table(
    incident=WHOLE,
    row=WHOLE,
    case=WHOLE,
    place=WHOLE,
    metres=NUMBER,
    street_similarity=NUMBER,
    days_later=NUMBER,
    minutes_later=NUMBER,
    kind=TEXT,
    to_the_day=FLAG,
    other_day=FLAG,
    by_publication=FLAG,
    odds=NUMBER,
    quoted=FLAG,
    details_differ=FLAG,
    probability=NUMBER,
)
