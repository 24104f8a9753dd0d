"""A weather file: one row a day, with whatever measures it holds, and their units where those can be known."""

import re
from dataclasses import dataclass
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
_UNIT_IN_CELL = r"(\d)\s*(°?[CF]|%|mm|cm|in|mph|km/h|m/s)$"
_UNITS = {
    "°F": r"°\s?f|deg_?f|fahrenheit|f",
    "°C": r"°\s?c|deg_?c|celsius|c",
    "inches": r"inch(es)?|in",
    "mm": "mm",
    "cm": "cm",
    "mph": "mph",
    "km/h": r"km/?h|kph",
    "m/s": r"m/s|mps",
    "%": r"%|pct|percent",
    "hPa": r"hpa|mb",
}
_TEMPERATURE, _RAIN, _SNOW, _WIND = "temperature", "rain", "snow", "wind"
# The first that fits a heading gives its label and its quantity.
_KNOWN = (
    (r"tmax|(max\w*|high\w*) ?temp\w*|temp\w* ?(2m )?(max|high)\w*|high", "Highest temperature", _TEMPERATURE),
    (r"tmin|(min\w*|low\w*) ?temp\w*|temp\w* ?(2m )?(min|low)\w*|low", "Lowest temperature", _TEMPERATURE),
    (r"tavg|((mean|avg|average) ?)?temp(erature)?( 2m)?( (mean|avg))?", "Mean temperature", _TEMPERATURE),
    (r"tobs", "Temperature at the daily reading", _TEMPERATURE),
    (r"prcp|(total )?(precip(itation)?|rain(fall)?)( sum)?", "Rain", _RAIN),
    (r"snwd|snow ?depth", "Snow on the ground", _SNOW),
    (r"snow(fall)?( sum)?", "Snowfall", _SNOW),
    (r"awnd|wind ?speed", "Wind speed", _WIND),
)
# NOAA's daily files name no units. They come in one of three systems, which the temperatures tell apart.
_NOAA_HEADINGS = {"TMAX", "TMIN", "TAVG", "TOBS", "PRCP", "SNOW", "SNWD", "AWND"}
_NOAA_SYSTEMS = {
    ("°F", 1.0): {_RAIN: ("inches", 1.0), _SNOW: ("inches", 1.0), _WIND: ("mph", 1.0)},
    ("°C", 1.0): {_RAIN: ("mm", 1.0), _SNOW: ("mm", 1.0), _WIND: ("m/s", 1.0)},
    ("°C", 0.1): {_RAIN: ("mm", 0.1), _SNOW: ("mm", 1.0), _WIND: ("m/s", 0.1)},
}


@dataclass(frozen=True)
class WeatherMeasure:
    label: str
    unit: str  # empty where it cannot be known
    scale: float = 1.0  # turns the file's numbers into that unit
    known: bool = False  # the label is ours, and not the file's heading


def describe_measures(daily: pd.DataFrame) -> dict[str, WeatherMeasure]:
    """What each column holds. A unit comes from its heading, or else from the temperatures that the file reaches."""
    parts = {name: _split_heading(name) for name in daily.columns}
    degrees = {name: _degrees(daily[name]) for name, (_, quantity, _) in parts.items() if quantity == _TEMPERATURE}
    # A day's low may stay under 55 °F all year, so the warmest column speaks for all.
    system = degrees[max(degrees, key=lambda name: daily[name].fillna(-np.inf).max())] if degrees else ("", 1.0)
    of_noaa = _NOAA_SYSTEMS.get(system, {}) if _NOAA_HEADINGS & degrees.keys() else {}
    measures: dict[str, WeatherMeasure] = {}
    for name, (label, quantity, stated) in parts.items():
        unit, scale = stated, 1.0
        if not stated and quantity == _TEMPERATURE:
            unit, scale = system
        elif not stated and name in _NOAA_HEADINGS:
            unit, scale = of_noaa.get(quantity, ("", 1.0))
        taken = any(label == other.label for other in measures.values())
        measures[name] = WeatherMeasure(name if taken else label, unit, scale, known=bool(quantity) and not taken)
    return measures


def _split_heading(name: str) -> tuple[str, str, str]:
    """Its label, its quantity and the unit that it states."""
    stem, stated = name, ""
    for unit, pattern in _UNITS.items():
        if found := re.fullmatch(rf"(.+?)[ _(\[,]+(?:{pattern})[)\]]?", name, re.IGNORECASE):
            stem, stated = found[1], unit
            break
    words = stem.replace("_", " ").strip().lower()
    known = ((label, quantity) for pattern, label, quantity in _KNOWN if re.fullmatch(pattern, words))
    return (*next(known, (stem, "")), stated)


def _degrees(values: pd.Series) -> tuple[str, float]:
    """A year's warm days are under 50 in Celsius and over 55 in Fahrenheit, wherever there is a town."""
    if values.count() < 365:
        return "", 1.0
    cold, warm = values.quantile([0.01, 0.99])
    if warm < 50:
        return "°C", 1.0
    if 55 < warm < 130:
        return "°F", 1.0
    is_kelvin = cold > 220 and 280 < warm < 325
    return ("°C", 0.1) if 130 <= warm < 500 and not is_kelvin else ("", 1.0)


def read_weather(path: Path) -> pd.DataFrame:
    """A `date` column and numeric measures. Several rows for one day (hours, or stations) are averaged."""
    table = read_table(path)
    date_column, days = _read_days(table, path.name)
    names = (name for name in table.column_names if name != date_column and not _NOT_A_MEASURE.search(name))
    read = {_with_unit(name, table[name]): _read_measure(table[name]) for name in names}
    measures = pd.DataFrame({name: values for name, values in read.items() if values is not None})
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


def _with_unit(name: str, cells: pa.ChunkedArray) -> str:
    """A unit that the cells give moves to the heading."""
    units = {found[2] for cell in cells.unique().to_pylist() if (found := re.search(_UNIT_IN_CELL, cell or ""))}
    return f"{name} ({units.pop()})" if len(units) == 1 and not _split_heading(name)[2] else name


def _read_measure(cells: pa.ChunkedArray) -> np.ndarray | None:
    # Weather services write T for a trace of rain or snow, and M for a missing value.
    cells = pc.replace_substring_regex(pc.replace_substring_regex(cells, r"^T$", "0"), r"^M$", "")
    values = parse_numbers(pc.replace_substring_regex(cells, _UNIT_IN_CELL, r"\1"))
    filled = sum(not is_missing(cell) for cell in cells.to_pylist())
    if np.isfinite(values).sum() <= filled / 2:
        return None
    return np.where(np.isin(values, _MISSING_CODES), np.nan, values)
