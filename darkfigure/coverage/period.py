"""Which days a run of records covers. A stray old record, or a silence too long for chance, covers nothing."""

import numpy as np
from numpy.typing import NDArray

Days = NDArray[np.int64]
Flags = NDArray[np.bool_]

_MISSED_IN_A_GAP = 20  # records that a silence would usually hold, before it counts as a gap
_MISSED_AT_AN_END = 6
_THIN_WINDOW_RECORDS = 50
_THIN_SHARE = 0.2
_EXTRACT_SHARE = 0.3


def covered_days(days: Days, *, first: int, last: int) -> Flags:
    """One flag for each day from `first` to `last`."""
    days = np.sort(days[(days >= first) & (days <= last)])
    length = last - first + 1
    if not len(days):
        return np.zeros(length, dtype=bool)
    rate = _usual_rate(days, length)
    totals = np.concatenate([[0], np.cumsum(np.bincount(days - first, minlength=length))])
    thin_width = max(14, round(_THIN_WINDOW_RECORDS / rate))
    uncovered = _in_a_quiet_window(totals, width=max(3, round(_MISSED_IN_A_GAP / rate)), most=0)
    uncovered |= _in_a_quiet_window(totals, width=thin_width, most=_THIN_SHARE * rate * thin_width)
    if (days[0] - first) * rate > _MISSED_AT_AN_END:
        uncovered[: days[0] - first] = True
    if (last - days[-1]) * rate > _MISSED_AT_AN_END:
        uncovered[days[-1] - first + 1 :] = True
    # A window that reaches into a gap is thin as a whole, though its other end is not: give back the busy days.
    busy = np.diff(totals) >= max(3, rate / 2)
    if len(days) < 30 or rate >= 6:
        uncovered &= ~busy
    return ~uncovered & (np.diff(totals) > 0 if _is_an_extract(np.diff(totals)[~uncovered]) else True)


def _is_an_extract(records_a_day: Days) -> bool:
    """Whether the records bunch on far fewer days than chance would give, as when only some days were exported."""
    if records_a_day.sum() < 30:
        return False
    by_chance = 1 - np.exp(-records_a_day.mean())
    return bool(np.mean(records_a_day > 0) < _EXTRACT_SHARE * by_chance)


def _usual_rate(days: Days, length: int) -> float:
    """Records a day around the median record, which neither strays nor gaps move."""
    step = max(min(len(days) // 2, 40), len(days) // 20)
    if step < 4:
        return len(days) / length
    return step / max(1.0, float(np.median(days[step:] - days[:-step])))


def _in_a_quiet_window(totals: Days, *, width: int, most: float) -> Flags:
    length = len(totals) - 1
    if width > length:
        return np.zeros(length, dtype=bool)
    starts = np.flatnonzero(totals[width:] - totals[:-width] <= most)
    edges = np.bincount(starts, minlength=length + 1) - np.bincount(starts + width, minlength=length + 1)
    return np.cumsum(edges)[:length] > 0


def runs(flags: Flags) -> list[tuple[int, int]]:
    """The first and last position of each run of true flags."""
    edges = np.flatnonzero(np.diff(np.concatenate([[False], flags, [False]])))
    return [(int(start), int(end) - 1) for start, end in zip(edges[::2], edges[1::2], strict=True)]
