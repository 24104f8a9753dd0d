"""Binary word and entity features, hashed, for a batch of articles."""

import math
from collections.abc import Collection, Sequence, Set
from itertools import chain
from typing import NamedTuple
from zlib import crc32

import numpy as np

from extraction.relevance.cues import cue_features
from extraction.relevance.words import Words

BUCKETS = 2**22
_ZONES = 5
_MULTIPLIER = np.uint64(int(2**64 / math.sqrt(math.pi)) | 1)
_SHIFT = np.uint64(64 - int(math.log2(BUCKETS)))
_LEAD_WEIGHT = 0.5
_CUE_WEIGHT = 0.3


class Features(NamedTuple):
    """A sparse matrix, an entry at a time."""

    articles: np.ndarray
    buckets: np.ndarray
    values: np.ndarray


def hashed_features(batch: Sequence[Words], stop_words: Set[bytes], *, kept: Set[bytes] | None = None) -> Features:
    """Words count once however often they occur, scaled so that a long article does not outscore a short one.

    Training gives `kept`, so that other words and entities are dropped before they are hashed.
    """
    zones: list[Collection[bytes]] = []
    values: list[float] = []
    for words in batch:
        whole, lead = words.whole - stop_words, words.lead - stop_words
        scale = (len(whole) or 1) ** -0.5
        values += (scale, _LEAD_WEIGHT * (len(lead) or 1) ** -0.5, scale, _CUE_WEIGHT, _CUE_WEIGHT)
        zones += (zone if kept is None else zone & kept for zone in (whole, lead, words.entities))
        zones += (cue_features(words.narration), cue_features(words.lead))
    sizes = np.fromiter(map(len, zones), dtype=np.intp, count=len(zones))
    numbers = np.fromiter(map(crc32, chain.from_iterable(zones)), dtype=np.uint64, count=sizes.sum())
    articles, zone = np.divmod(np.repeat(np.arange(len(zones)), sizes), _ZONES)
    # The paper's hash, the fractional part of a number times 1/sqrt(pi), in 64-bit fixed point.
    buckets = ((numbers * np.uint64(_ZONES) + zone.astype(np.uint64)) * _MULTIPLIER) >> _SHIFT
    return Features(articles, buckets.astype(np.intp), np.repeat(values, sizes))
