"""The days on which a file was publishing a stream of records: all of them, or those of one type or one zone."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Days = NDArray[np.int64]
Flags = NDArray[np.bool_]

# Against the usual rate, a slow season still brings the first share, and late reports trickle into a gap at the second.
_SLOW, _TRICKLE = 0.4, 0.04
# In natural logs. A silence is thus a gap once it has missed some 22 records, or 7 at either end.
_COST_OF_A_GAP, _COST_OF_AN_END = 8.0, 2.5
_LEAST_WHEN_QUIET = 0.07  # of its usual rate, which one type or zone keeps up in its quietest years
_FEWEST_TO_TELL = 30
_OPENING_DAYS = 60
_EXTRACT_SHARE = 0.3


class Stream(NamedTuple):
    counts: Days  # records a day
    rate: float  # around the median record, which neither strays nor gaps move

    @classmethod
    def of(cls, counts: Days) -> "Stream":
        days = np.repeat(np.arange(len(counts)), counts)
        step = max(min(len(days) // 2, 40), len(days) // 20)
        if step < 4:
            return cls(counts, len(days) / max(1, len(counts)))
        return cls(counts, step / max(1.0, float(np.median(days[step:] - days[:-step]))))

    def published(self) -> Flags:
        """For each day, by the likeliest sequence of publishing and not publishing."""
        evidence = self.counts * math.log(_SLOW / _TRICKLE) - (_SLOW - _TRICKLE) * self.rate
        switch = _COST_OF_A_GAP / 2
        at_an_end = _COST_OF_AN_END - switch
        leads, lead = [], at_an_end  # how much likelier the best sequence that ends in publishing is
        for today in evidence.tolist():
            leads.append(lead := lead + today)
            lead = switch if lead > switch else -switch if lead < -switch else lead
        ahead = np.array(leads)
        ahead[-1:] = np.where(ahead[-1:] + at_an_end > 0, np.inf, -np.inf)
        # A day that leaves no doubt settles the doubtful days before it.
        settled = np.flatnonzero(np.abs(ahead) > switch)
        return ahead[settled[np.searchsorted(settled, np.arange(len(ahead)))]] > 0

    def is_an_extract(self, published: Flags) -> bool:
        """Whether the records bunch on far fewer days than chance would give, as when only some days were exported."""
        counts = self.counts[published]
        return counts.sum() >= _FEWEST_TO_TELL and np.mean(counts > 0) < _EXTRACT_SHARE * (1 - np.exp(-counts.mean()))

    def goes_on(self, during: Flags) -> Flags:
        """Those of the days on which it runs at its usual pace, and so shows that the file is being published."""
        going = self.published() & during
        for start, end in runs(going):
            count, usual = self.counts[start : end + 1].sum(), self.rate * (end - start + 1)
            going[start : end + 1] = count >= usual / 2 and count * math.log(1 / _TRICKLE) - usual > 2 * _COST_OF_A_GAP
        return going

    def without_ramps(self, published: Flags) -> Flags:
        """A file that is cut by the day of the report holds only some of the cases from just before it starts."""
        kept = published.copy()
        for start, end in runs(published):
            opening = self.counts[start : end + 1][:_OPENING_DAYS]
            shortfall = np.cumsum(opening.mean() / 2 - opening)
            if shortfall.max() > _COST_OF_AN_END:
                kept[start : start + shortfall.argmax() + 1] = False
        return kept


def missing_days(counts: Days, active: Flags) -> Flags:
    """The days on which a type or a zone is left out, judged over those on which the file is being published."""
    if not active.any():
        return np.zeros_like(active)
    stream = Stream.of(counts[active])
    missing = ~stream.published()
    for start, end in runs(missing):
        missing[start : end + 1] = stream.counts[start : end + 1].mean() < _LEAST_WHEN_QUIET * stream.rate
    return missing[np.maximum(np.cumsum(active) - 1, 0)]


def runs(flags: Flags) -> list[tuple[int, int]]:
    """The first and last position of each run of true flags."""
    edges = np.flatnonzero(np.diff(np.concatenate([[False], flags, [False]])))
    return [(int(start), int(end) - 1) for start, end in zip(edges[::2], edges[1::2], strict=True)]
