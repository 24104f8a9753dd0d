"""A day, a month or a year that stands alone, as in a cell or a byline, however it is spelled."""

import calendar
import re
from datetime import date, timedelta
from typing import Literal

from extraction.lexicon import MONTH_NAMES, WEEKDAYS

DateOrder = Literal["mdy", "dmy", "ymd"]

SHORT_WEEKDAYS = tuple(name[:3] for name in WEEKDAYS)
_MONTH_NUMBERS = {name[:length]: number for number, name in enumerate(MONTH_NAMES, 1) for length in range(3, 10)}
_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_FIRST_YEAR, _LAST_YEAR = 1900, 2099


def month_number(text: str) -> int | None:
    return _MONTH_NUMBERS.get(text.lower().rstrip("."))


def parse_days(text: str, order: DateOrder) -> tuple[date, date] | None:
    """The first and last day that the text can mean: the same day, or the ends of a month or a year."""
    tokens = _TOKEN.findall(text[:80])
    numbers = [token for token in tokens if token.isdecimal()]
    month = next(filter(None, map(month_number, tokens)), None)
    if month is None and len(numbers) == 1 and len(digits := numbers[0]) in (6, 7, 8):
        if len(digits) != 7 and digits[:2] in ("19", "20") and digits[4:6] <= "12":
            numbers = [part for part in (digits[:4], digits[4:6], digits[6:]) if part]
        elif len(digits) > 6:
            numbers = [digits[:-6], digits[-6:-4], digits[-4:]]
    try:
        if month:
            return _with_month_name(numbers, month, order, text)
        # Other words (a weekday aside) mean that this is not a date: "100 Main St", "A-12-3".
        if len(numbers) < len(tokens) and not all(token.isdecimal() or _is_filler(token) for token in tokens):
            return None
        return _all_numbers(numbers, order)
    except (ValueError, OverflowError):
        return None


def _is_filler(word: str) -> bool:
    word = word.lower()
    return word.startswith(SHORT_WEEKDAYS) or word in ("t", "at", "on", "between", "from", "about", "approx", "around")


def _with_month_name(numbers: list[str], month: int, order: DateOrder, text: str) -> tuple[date, date] | None:
    if len(numbers) == 1 and (len(numbers[0]) == 4 or re.fullmatch(r"[A-Za-z]{3}-\d\d", text)):
        return _month(_year(numbers[0]), month)
    if len(numbers) != 2:
        return None
    year, day = numbers if len(numbers[0]) == 4 or (order == "ymd" and len(numbers[1]) < 4) else numbers[::-1]
    return (date(_year(year), month, int(day)),) * 2


def _all_numbers(numbers: list[str], order: DateOrder) -> tuple[date, date] | None:
    lengths = [len(number) for number in numbers]
    if lengths == [4]:
        return date(_year(numbers[0]), 1, 1), date(_year(numbers[0]), 12, 31)
    if len(numbers) == 2 and max(lengths) == 4 and min(lengths) <= 2:
        month, year = sorted(numbers, key=len)
        return _month(_year(year), int(month))
    if len(numbers) != 3:
        return None
    layout = "ymd" if lengths[0] == 4 else "mdy" if order == "ymd" and lengths[2] == 4 else order
    parts = dict(zip(layout, numbers, strict=True))
    return (date(_year(parts["y"]), int(parts["m"]), int(parts["d"])),) * 2


def _month(year: int, month: int) -> tuple[date, date]:
    first = date(year, month, 1)
    return first, first + timedelta(calendar.monthrange(year, month)[1] - 1)


def _year(digits: str) -> int:
    year = int(digits)
    if len(digits) == 2:
        year += 2000 if year < 60 else 1900
    if not _FIRST_YEAR < year <= _LAST_YEAR:
        raise ValueError(year)
    return year
