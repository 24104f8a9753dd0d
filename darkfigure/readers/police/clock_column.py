"""A column that holds only times of day."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from darkfigure.readers.columns import Column, distinct
from darkfigure.readers.dates import clock_seconds

_CLOCK_INSIDE = re.compile(r"\d\d?:\d\d(:\d\d)?(\s*[ap]\.?m)?", re.IGNORECASE)
_FRACTION_OF_A_DAY = re.compile(r"0[.,]\d{3,}|0[.,]\d")


def parse_clock_column(column: Column | Sequence[str]) -> np.ndarray:
    """Seconds after midnight, -1 where unreadable.

    Spreadsheets drop leading zeros, so "30" is half past midnight in a column that also holds "2230".
    """
    texts, positions = distinct(column if isinstance(column, Column) else pa.array(column, pa.string()))
    texts = [re.sub(r"^(\d+)[.,]0$|^(\d),(\d{3})$", r"\1\2\3", text.strip("'")) for text in texts]
    whole = [int(text) for text in texts if text.isdecimal() and len(text) < 7]
    usual = np.quantile(whole, 0.8, method="higher") if whole else 0
    width = 6 if usual > 9999 else 4 if usual > 24 else 2
    fractions = sum(bool(_FRACTION_OF_A_DAY.fullmatch(text)) for text in texts) > len(texts) / 2
    return clock_seconds([_plain(text, width, fractions) for text in texts])[0][positions]


def _plain(text: str, width: int, fractions: bool) -> str:
    if text.isdecimal():
        return text.zfill(width)
    if fractions and re.fullmatch(r"0[.,]\d+", text):
        return "{}:{:02}".format(*divmod(round(float(text.replace(",", ".")) * 1440), 60))
    inside = _CLOCK_INSIDE.search(text[:80])
    return inside[0] if inside else text
