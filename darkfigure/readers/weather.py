"""A weather file: one row a day, with whatever measures it holds."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.errors import InputError
from darkfigure.readers.columns import is_missing, parse_numbers
from darkfigure.readers.dates import parse_dates
from darkfigure.readers.tables import read_table

_DATE_PARTS = (r"year|yyyy|yr", r"month|mm|mo", r"day|dd|dy")
_DATE_NAME = r"date|day|time|valid|^dt$"
# Numbers that describe the station, the calendar or the row.
_NOT_A_MEASURE = re.compile(
    r"station|attributes|flag|epoch|date|sunrise|sunset|^(id|index|unnamed.*|lat|latitude|lon|lng|longitude|elevation"
    rf"|zip|week|weekday|doy|hour|dt|time|{'|'.join(_DATE_PARTS)}|)$",
    re.IGNORECASE,
)
_MISSING_CODES = (-9999, -999, -999.9, -99.9, 999.9, 9999.9, 99.99)


def read_weather(path: Path) -> pd.DataFrame:
    """A `date` column and numeric measures. Several rows for one day (hours, or stations) are averaged."""
    table = read_table(path)
    date_column, days = _read_days(table, path.name)
    names = (name for name in table.column_names if name != date_column and not _NOT_A_MEASURE.search(name))
    measures = pd.DataFrame({name: values for name in names if (values := _read_measure(table[name])) is not None})
    if measures.empty:
        raise InputError(f"{path.name} has no column of numbers. It needs a measure such as temperature or rain.")
    kind = _named(table, r"^(datatype|element|variable|parameter)$")
    if kind and measures.shape[1] == 1:
        daily = measures.iloc[:, 0].groupby([days, table[kind[0]].to_numpy()]).mean().unstack()
    else:
        daily = measures.groupby(days).mean()
    return daily.rename_axis("date").reset_index()


def _named(table: pa.Table, pattern: str) -> list[str]:
    return [name for name in table.column_names if re.search(pattern, name, re.IGNORECASE)]


def _read_days(table: pa.Table, file_name: str) -> tuple[str, np.ndarray]:
    parts = [_named(table, f"^({pattern})$") for pattern in _DATE_PARTS]
    names = _named(table, _DATE_NAME) or table.column_names[:1]
    candidates = {name: table[name] for name in names}
    if all(parts):
        candidates = {"": pc.binary_join_element_wise(*(table[found[0]] for found in parts), "-")} | candidates
    for name, cells in candidates.items():
        dates = parse_dates(cells, name=f'The column "{name}" of {file_name}')
        # A month or a year comes back as a range, and is no day.
        readable = ~np.isnat(dates.start) & np.isnat(dates.end)
        if readable.sum() > len(table) / 2:
            return name, np.where(readable, dates.start, np.datetime64("NaT")).astype("datetime64[D]")
    raise InputError(
        f'{file_name} has no column of days. It needs a row for each day, and a "date" such as 2024-01-31.'
    )


def _read_measure(cells: pa.ChunkedArray) -> np.ndarray | None:
    # Weather services write T for a trace of rain or snow, and M for a missing value.
    cells = pc.replace_substring_regex(pc.replace_substring_regex(cells, r"^T$", "0"), r"^M$", "")
    values = parse_numbers(pc.replace_substring_regex(cells, r"(\d)\s*(°?[CF]|%|mm|cm|in|mph|km/h)$", r"\1"))
    filled = sum(not is_missing(cell) for cell in cells.to_pylist())
    if np.isfinite(values).sum() <= filled / 2:
        return None
    return np.where(np.isin(values, _MISSING_CODES), np.nan, values)
