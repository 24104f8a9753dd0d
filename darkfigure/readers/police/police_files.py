"""Read a police file of any layout into the one shape that records are made from. Unused columns are never read."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.errors import InputError
from darkfigure.privacy import headings_in_words, hide_house_numbers
from darkfigure.readers.columns import Column, from_distinct, is_missing, map_text, plain_text, read_flag
from darkfigure.readers.dates import AmbiguousDatesError, MixedDatesError
from darkfigure.readers.offence_names import CHARGE_SEPARATOR, DETAIL_SEPARATOR, VIOLENT_TYPES, classify_offence
from darkfigure.readers.police.coordinates import POINT_PATTERN, read_coordinates
from darkfigure.readers.police.cuts import Span, cap_on_rows, cut_warning, days_cut_into, why_cut
from darkfigure.readers.police.guessing import guess_columns, guess_town, name_in_words
from darkfigure.readers.police.layout import Layout
from darkfigure.readers.police.times import read_when
from darkfigure.readers.police.victims import VICTIM_COLUMNS, read_fatal, read_victims
from darkfigure.readers.tables import TableFile, some_of
from extraction.dates.spellings import DateOrder, parse_days
from extraction.incident_types import TYPE_LABELS
from geo.gazetteer import find_town, nearest_town

_ADDRESS_PARTS = ("number", "direction", "street", "street_type", "direction_after", "cross_street")
_POINT = re.compile(rf"(POINT\s*)?\(?{POINT_PATTERN}\)?")
_NUMBERED = re.compile(r"\d+X*\s+(?!(st|ave?)\b)\S", re.IGNORECASE)


NOT_A_RECORD = "with no date, offence or place (totals or notes)"

_NO_WORDS = r"(?i)^((grand )?totals?|sum|count)?[^a-z]*$"
# "N/A", "REDACTED", "00-0000", "22-XXXXX", and 2.015E+11, which a spreadsheet makes of 201500004153.
_NO_ID = r"^[^1-9]*$|[Xx*#]{3}|E\+"
_LONGEST_LABEL = 400
_LABEL = pa.dictionary(pa.int32(), pa.string())
ROW_SCHEMA = pa.schema(
    {
        **dict.fromkeys(("id", "case"), pa.string()),
        **dict.fromkeys(("date", "date_end", "reported"), pa.timestamp("s")),
        **dict.fromkeys(("has_time", "date_is_report"), pa.bool_()),
        **dict.fromkeys(("offence", "address", "district", "premises", "weapon"), _LABEL),
        **dict.fromkeys(("longitude", "latitude"), pa.float64()),
        **VICTIM_COLUMNS,
    }
)


@dataclass
class PoliceTable:
    rows: pa.Table  # as in ROW_SCHEMA
    layout: Layout  # with every guess filled in
    skipped: dict[str, int]
    warnings: list[str]
    latest: np.datetime64
    cut_into: list[Span] = field(default_factory=list)  # days whose records may have been lost with the file's end


def read_police(path: Path, layout: Layout, *, city: str = "") -> PoliceTable:
    return read_open_file(TableFile(path), layout, city=city)


def read_open_file(file: TableFile, chosen: Layout, *, city: str) -> PoliceTable:
    read, unread = read_each_header(file, chosen, city=city)
    tables = [police for _, police in read]
    rows = pa.concat_tables(police.rows for police in tables)
    whole = PoliceTable(
        rows.unify_dictionaries() if len(tables) > 1 else rows,
        tables[0].layout,
        sum((Counter(police.skipped) for police in tables), unread),
        [*dict.fromkeys(warning for police in tables for warning in police.warnings), *file.notes],
        max(police.latest for police in tables),
    )
    for table, police in read[1:]:
        names = some_of([part.name for part in table.parts])
        whole.warnings.append(f"{names}: the columns differ, and are read as {police.layout.in_words()}.")
    # Each cause of a cut, with the rows that came before it.
    cuts = [(f"It {cause}", rows) for cause in [why_cut(whole.skipped)] if cause and not file.parts]
    for table, police in read:
        for part in table.parts:
            if cause := why_cut(part.skipped):
                own = _read_columns(table.part_alone(part), police.layout, city) if len(part.table) else police
                cuts.append((f"{part.name} {cause}", own.rows))
    if not cuts and (cause := cap_on_rows(rows, count=len(rows) + sum(whole.skipped.values()))):
        cuts.append((f"It {cause}", rows))
    for cause, before in cuts:
        whole.cut_into.append(days := days_cut_into(before, rows))
        whole.warnings.insert(0, cut_warning(cause, days))
    return whole


def read_each_header(
    file: TableFile, chosen: Layout, *, city: str
) -> tuple[list[tuple[TableFile, PoliceTable]], Counter[str]]:
    """The records under each header in the file, and counts of the rows in sheets or members that hold none."""
    tables = file.by_header()
    elsewhere = {name for table in tables for name in table.head.column_names}
    read: list[tuple[TableFile, PoliceTable]] = []
    unread, problems = Counter[str](), []
    for table in tables:
        own = chosen.without(elsewhere - set(table.head.column_names), keep_absences=not read)
        try:
            layout = guess_columns(table.head, own, file_name=table.name)
            check_layout(table, layout)
        except InputError as problem:
            problems.append(problem)
            why = "where no records were found"
        else:
            main = read[0][1] if read else None
            why = _what_it_lacks(layout, main.layout) if main else ""
            if not why:
                police = _read_columns(table, layout, city, _likely_order(table, main, city))
                why = "whose cases are in the other tables" if main and _repeats(police.rows, main.rows) else ""
        if why:
            names = some_of([part.name for part in table.parts])
            unread[f"in {names}, {why}"] += sum(len(part.table) for part in table.parts)
        else:
            read.append((table, police))
    if not read:
        raise problems[0]
    return read, +unread


def _what_it_lacks(layout: Layout, main: Layout) -> str:
    """Tables of outcomes, arrests or monthly totals often come with the records."""
    if main.has_offence() and not layout.has_offence():
        return "where no column of offences was found"
    return "where no column of places was found" if main.has_place() and not layout.has_place() else ""


def _repeats(rows: pa.Table, main: pa.Table) -> bool:
    """Whether most rows tell of a case and a day that the main table has."""
    own, known = (
        pc.binary_join_element_wise(one["case"], one["date"].cast(pa.date32()).cast(pa.string()), " ")
        for one in (rows, main.filter(pc.not_equal(main["case"], "")))
    )
    return bool(len(rows)) and pc.mean(pc.is_in(own, known.drop_null().combine_chunks())).as_py() > 0.9


def _likely_order(file: TableFile, main: PoliceTable | None, city: str) -> DateOrder | None:
    """A few days' records may not show whether the day or the month comes first."""
    if main and main.layout.date_order:
        return main.layout.date_order
    # A spreadsheet may turn a table's dates round, but a PDF is as the police printed it.
    home = find_town(city) if file.parts and all(part.is_printed for part in file.parts) else None
    return "mdy" if home and home.countrycode == "US" else None


def _read_columns(file: TableFile, layout: Layout, city: str, likely_order: DateOrder | None = None) -> PoliceTable:
    skipped = Counter[str]()
    table = file.read(layout.columns_to_read(), skipped=skipped)
    try:
        police = shape_rows(table, file, layout, city=city)
    except AmbiguousDatesError as error:
        if not likely_order or isinstance(error, MixedDatesError):
            raise
        police = shape_rows(table, file, msgspec.structs.replace(layout, date_order=likely_order), city=city)
    police.skipped.update(skipped)
    if police.rows["date"].null_count > police.rows.num_rows / 2:
        column = layout.date or layout.year
        raise InputError(f'{file.name}: most of the column "{column}" is not dates. Choose the date column or order.')
    return police


def check_layout(file: TableFile, layout: Layout) -> None:
    if not file.head.num_rows:
        raise InputError(f"{file.name} has no rows under its header. Export it again.")
    if layout.date and _is_a_day(layout.date):
        raise InputError(f"{file.name} starts with a record, not a header. Add a first row that names the columns.")
    if layout.file_type and layout.file_type not in TYPE_LABELS:
        raise InputError(f'{file.name}: the type "{layout.file_type}" is not one of {", ".join(TYPE_LABELS)}.')
    for found, what in (
        (layout.date or layout.year, "dates"),
        (layout.has_place() or layout.has_offence(), "offences, addresses or coordinates"),
    ):
        if not found:
            raise InputError(
                f"{file.name}: no column of {what} was found among {headings_in_words(file.head.column_names)}. "
                "Check that the file has a header row, or choose the column on the Data page."
            )


def _is_a_day(heading: str) -> bool:
    day = heading.replace("T", " ").partition(" ")[0]
    return not day.isdecimal() and bool(parse_days(day, "mdy") or parse_days(day, "dmy"))


def shape_rows(table: pa.Table, file: TableFile, layout: Layout, *, city: str) -> PoliceTable:
    """Rows of a file, all or some, under a layout whose columns are settled."""
    town = city or guess_town(file.head)

    def find_zone() -> str | None:
        centre = locating.result().centre()
        home = find_town(town) or (nearest_town(*centre) if centre else None)
        return home.timezone if home else None

    # Dates are mostly Arrow's work and addresses mostly Python's, so the two can share the cores.
    with ThreadPoolExecutor(1) as helper:
        addresses = helper.submit(_read_addresses, table, layout)
        locating = helper.submit(read_coordinates, table, layout, town=town, file_name=file.name)
        identifiers = helper.map(partial(_identifiers, table), (layout.id or layout.case, layout.case or layout.id))
        offences, file_type, warnings = _offences(table, layout, file.name)
        violent_share = _violent_share(offences)
        when = read_when(
            table, file.head, layout, file_name=file.name, find_zone=find_zone, violent_share=violent_share
        )
    points = locating.result()
    rows = pa.table(
        {
            **dict(zip(("id", "case"), identifiers, strict=True)),
            **when.columns,
            "offence": offences,
            "address": addresses.result(),
            "longitude": points.longitude,
            "latitude": points.latitude,
            "district": _labels(table, layout.district),
            "premises": _labels(table, layout.premises),
            "weapon": _weapons(table, layout.weapon),
            **read_victims(table, layout),
        },
        schema=ROW_SCHEMA,
    )
    rows, skipped = _without_notes(rows, table, layout)
    if undated := rows["date"].null_count:
        warnings.append(f"{undated:,} of its rows have no readable date.")
    if not layout.has_place():
        warnings.append("No column of addresses or coordinates was found, so nothing in it can be mapped or matched.")
    if not layout.date and not layout.day:
        warnings.append(f"It dates its rows only to the {'month' if layout.month else 'year'}.")
    resolved = msgspec.structs.replace(
        layout, date_order=when.order, utc=when.utc, time_zone=when.time_zone, crs=points.crs, file_type=file_type
    )
    return PoliceTable(rows, resolved, skipped, [*points.warnings, *when.warnings, *warnings], when.latest)


def _violent_share(offences: pa.DictionaryArray) -> float:
    kinds = [classify_offence(name) for name in offences[:: len(offences) // 500 + 1].to_pylist()]
    return sum(bool(kind and kind.type in VIOLENT_TYPES and not kind.minor) for kind in kinds) / max(len(kinds), 1)


def _without_notes(rows: pa.Table, table: pa.Table, layout: Layout) -> tuple[pa.Table, dict[str, int]]:
    """Drop undated rows that are not records, such as a line of totals under a report."""
    undated = np.flatnonzero(rows["date"].is_null())
    filled = sum(np.asarray(pc.not_equal(column.take(undated), ""), int) for column in table.columns)
    offence, address = (rows[name].take(undated).cast(pa.string()) for name in ("offence", "address"))
    wordless = pc.match_substring_regex(pc.binary_join_element_wise(offence, address, ""), _NO_WORDS)
    notes = undated[(filled <= 1) | (np.asarray(wordless) & bool(layout.offence))]
    if not len(notes):
        return rows, {}
    return rows.take(np.delete(np.arange(rows.num_rows), notes)), {NOT_A_RECORD: len(notes)}


def _identifiers(table: pa.Table, name: str | None) -> Column:
    if not name:
        return pa.repeat("", table.num_rows)
    column = table[name]
    if pc.any(pc.ends_with(column, ".0")).as_py():
        column = pc.replace_substring_regex(column, r"^(\d+)\.0$", r"\1")
    lost = pc.match_substring_regex(column, _NO_ID)
    return pc.if_else(lost, "", column) if pc.any(lost).as_py() else column


def _labels(table: pa.Table, name: str | None) -> pa.DictionaryArray:
    return map_text(_tidy, table[name]) if name else from_distinct([""], np.zeros(table.num_rows, int))


def _tidy(*cells: str) -> str:
    parts = (" ".join(plain_text(cell).split())[:_LONGEST_LABEL] for cell in cells if not is_missing(cell))
    return DETAIL_SEPARATOR.join(dict.fromkeys(parts))


def _weapons(table: pa.Table, name: str | None) -> pa.DictionaryArray:
    return map_text(partial(_cell_or_heading, name), table[name]) if name else _labels(table, None)


def _cell_or_heading(heading: str, cell: str) -> str:
    """In a yes-or-no column such as "Robbery" or "Firearm used", the heading says what happened."""
    flag = read_flag(cell)
    return _tidy(cell) if flag is None else name_in_words(heading).capitalize() * flag


def _offences(table: pa.Table, layout: Layout, file_name: str) -> tuple[pa.DictionaryArray, str | None, list[str]]:
    """Each row's offence, the type of the whole file if it has no column of them, and warnings."""
    file_type, warnings = None, list[str]()
    if layout.has_offence():
        offences = _listed_offences(table, layout)
    else:
        offence, file_type, warnings = _whole_file_offence(layout, file_name)
        offences = from_distinct([offence], np.zeros(table.num_rows, int))
    return map_text(_with_death, offences, table[layout.fatal]) if layout.fatal else offences, file_type, warnings


def _listed_offences(table: pa.Table, layout: Layout) -> pa.DictionaryArray:
    main = [name for name in (layout.offence, layout.detail) if name]
    more = layout.more_offences or ()

    def join(*cells: str) -> str:
        first, *detail = [cell.strip().replace("\n", CHARGE_SEPARATOR) for cell in cells[: len(main)]] or [""]
        charges = [_tidy(first), *map(_cell_or_heading, more, cells[len(main) :])]
        # Officers sometimes type an address where the offence should be.
        return hide_house_numbers(_tidy(CHARGE_SEPARATOR.join(filter(None, charges)), *detail))

    return map_text(join, *(table[name] for name in (*main, *more)))


def _whole_file_offence(layout: Layout, file_name: str) -> tuple[str, str | None, list[str]]:
    """The offence of every row, its type, and a warning if that is a guess."""
    words = name_in_words(file_name.partition(".")[0]).capitalize()
    kind = classify_offence(words)
    named = kind.type if kind and not kind.vague and kind.type != "other" else None
    # Police publish a table that sorts victims into the dead and the living only of people who were shot.
    if layout.fatal and layout.file_type in (None, "assault"):
        warning = "It has no offence column but says who died, so every row is taken as a person who was shot."
        return "Assault" if layout.weapon else "Shooting", "assault", [] if layout.file_type else [warning]
    if layout.file_type:
        return words if layout.file_type == named else TYPE_LABELS[layout.file_type], layout.file_type, []
    if named:
        warning = f"It has no offence column; by its name, every row is taken as {TYPE_LABELS[named].lower()}."
        return words, named, [warning]
    return "", None, ["It has no offence column, so its rows have no type. Choose a type for the whole file."]


def _with_death(offence: str, fatal_cell: str) -> str:
    kind = classify_offence(offence)
    is_killing = read_fatal(fatal_cell) and kind and kind.type in ("assault", "weapons")
    return _tidy(TYPE_LABELS["homicide"], offence) if is_killing else offence


def _read_addresses(table: pa.Table, layout: Layout) -> pa.DictionaryArray:
    columns = layout.columns()
    if layout.address:
        columns = {"street": layout.address, "cross_street": layout.cross_street or ""}
    roles = [role for role in _ADDRESS_PARTS if columns.get(role)]
    if "street" not in roles:
        return from_distinct([""], np.zeros(table.num_rows, int))
    return map_text(partial(_join_address, roles), *(table[columns[role]] for role in roles))


def _join_address(roles: list[str], *cells: str) -> str:
    parts = {role: plain_text(cell).strip() for role, cell in zip(roles, cells, strict=True) if not is_missing(cell)}
    street = parts.get("street", "")[:300]
    if "." in street or "\n" in street:
        street = _POINT.sub("", street).strip().replace("\n", ", ")
    if not street or len(parts) == 1:
        return " ".join(street.split())
    number = _plain_number(parts.get("number", ""))
    if number and re.fullmatch(r"\d+\s*(-|to)\s*\d+", number):
        number += " BLOCK OF"
    if _NUMBERED.match(street) and (not number or street.startswith(f"{number} ")):
        number = ""
    elif "cross_street" in parts and number in ("", "0"):
        return _street_words("", parts, street) + " & " + " ".join(parts["cross_street"].split())
    return _street_words(number, parts, street)


def _plain_number(text: str) -> str:
    """Undo a spreadsheet's number formats: 2100.0, 2,100, 2 100 and 2.1E+03."""
    if not text or text.isdecimal():
        return text
    if re.fullmatch(r"\d([.,]\d+)?[eE]\+?0?[0-6]", text):
        return str(round(float(text.replace(",", "."))))
    return re.sub(r"[.,]0{1,2}$|(?<=\d)[.,\s'](?=\d{3}\b)", "", text)


def _street_words(number: str, parts: dict[str, str], street: str) -> str:
    words = street.split()
    # Some files repeat the direction or the type in the street's name.
    if (before := parts.get("direction")) and words[0] != before:
        words.insert(0, before)
    for role in "street_type", "direction_after":
        if (after := parts.get(role)) and after not in words[1:][-2:]:
            words.append(after)
    return " ".join([number, *words]).strip()
