"""Days as whole numbers since 1970, which is how linking and coverage count them."""

import datetime as dt
from functools import lru_cache

_EPOCH = dt.date(1970, 1, 1).toordinal()


@lru_cache(maxsize=2**16)
def day_number(day: str | dt.date) -> int:
    return (dt.date.fromisoformat(day[:10]) if isinstance(day, str) else day).toordinal() - _EPOCH


def to_date(day: int) -> dt.date:
    return dt.date.fromordinal(int(day) + _EPOCH)


def days_of(published: str | None) -> tuple[int, int] | None:
    """The first and last day of an ISO day or a year."""
    if not published:
        return None
    if len(published) == 4:
        return day_number(f"{published}-01-01"), day_number(f"{published}-12-31")
    return day_number(published), day_number(published)


@lru_cache(maxsize=2**16)
def day_in_words(day: int) -> str:
    date = to_date(day)
    return f"{date.day} {date:%b} {date.year}"
