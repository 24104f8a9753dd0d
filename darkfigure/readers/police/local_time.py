"""Whether a file's times are UTC or local. The mark "+00" does not say: some portals add it to local times."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np

from geo.errors import InputError

HOUR, DAY = 3600, 86_400
# Roughly how records spread over the local hours: crime at large, and violence, which comes later in the day.
_USUAL = np.array([10, 7, 6, 5, 3, 3, 3, 5, 7, 8, 9, 9, 11, 10, 10, 11, 11, 12, 12, 11, 11, 11, 10, 9])
_VIOLENT = np.array([15, 14, 13, 10, 7, 5, 4, 4, 4, 5, 6, 7, 7, 8, 8, 9, 10, 11, 12, 13, 13, 14, 15, 15])
# How much likelier, in natural logs, the local reading must be to overrule a file's own mark.
_OVERRULING_EVIDENCE = 3


def time_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise InputError(f'"{name}" is not a time zone. Give a name such as America/Chicago.') from error


def seconds_of_day(stamps: np.ndarray) -> np.ndarray:
    return stamps.astype(np.int64) % DAY


def zone_offsets(stamps: np.ndarray, zone: ZoneInfo) -> np.ndarray:
    """Seconds to add to each UTC stamp. Looked up by the day, and by the row only on days when clocks change."""

    def offset(seconds: int) -> int:
        return int(datetime.fromtimestamp(seconds, UTC).astimezone(zone).utcoffset().total_seconds())  # type: ignore[union-attr]

    seconds = np.where(np.isnat(stamps), 0, stamps.astype(np.int64)).clip(0)
    days, day_of_row = np.unique(seconds // DAY, return_inverse=True)
    at_start, at_end = (np.array([offset(int(day + later) * DAY) for day in days], int) for later in (0, 1))
    offsets = at_start[day_of_row]
    changing = (at_start != at_end)[day_of_row]
    offsets[changing] = [offset(value) for value in seconds[changing].tolist()]
    return offsets


def offsets_from_clock(stamps: np.ndarray, clock: np.ndarray) -> np.ndarray | None:
    """Seconds to add to each stamp to reach the file's own local time column; None if the two are unrelated."""
    known = (clock >= 0) & ~np.isnat(stamps)
    if not known.any():
        return None
    hours_only = not np.any(clock[known] % HOUR)
    written = seconds_of_day(stamps)
    hours = np.round((clock - (written - written % HOUR if hours_only else written)) / HOUR).astype(int)
    hours = (hours + 10) % 24 - 10
    counts = np.bincount(hours[known] + 10, minlength=24)
    usual = int(counts.argmax()) - 10
    agreeing = known & (np.abs(hours - usual) <= 1)
    if agreeing.sum() < 0.8 * known.sum():
        return None
    # A report's time trails an incident's by an hour or so; a zone's offset shows in nearly every row.
    if np.mean(hours[known] == 0) > 0.7 or (abs(usual) <= 1 and not hours_only and _minutes_differ(written, clock)):
        return np.zeros(len(stamps), int)
    return np.where(agreeing, hours, usual) * HOUR


def _minutes_differ(written: np.ndarray, clock: np.ndarray) -> bool:
    return bool(np.mean((written // 60 - clock // 60) % 60 != 0) > 0.5)


def rhythm_fit(stamps: np.ndarray, violent_share: float) -> np.ndarray:
    """The log-likelihood of the stamps' hours after adding 0, 1, ... 23 hours."""
    # Each time counts once a day: a pile of records at a default midnight is not a rhythm.
    counts = np.bincount(seconds_of_day(np.unique(stamps[~np.isnat(stamps)])) // HOUR, minlength=24)
    expected = np.log(violent_share * _VIOLENT / _VIOLENT.sum() + (1 - violent_share) * _USUAL / _USUAL.sum())
    return np.array([np.roll(counts, shift) @ expected for shift in range(24)])


def rhythm_says_local(stamps: np.ndarray, offsets: np.ndarray, violent_share: float) -> bool:
    converted = stamps + offsets.astype("timedelta64[s]")
    return bool(rhythm_fit(stamps, violent_share)[0] - rhythm_fit(converted, violent_share)[0] > _OVERRULING_EVIDENCE)


def offset_from_rhythm(stamps: np.ndarray, violent_share: float) -> int:
    """Hours to add where the time zone is unknown: none unless the rhythm is plainly shifted."""
    fit = rhythm_fit(stamps, violent_share)
    hours = (int(fit.argmax()) + 10) % 24 - 10
    return hours if abs(hours) > 2 and fit.max() - fit[0] > _OVERRULING_EVIDENCE else 0
