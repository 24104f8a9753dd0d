"""Swap a table's block-level columns for their exact twins, and take out of its text what must not be shown."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd


def disclose(frame: pd.DataFrame, columns: Sequence[str], *, exact: bool) -> pd.DataFrame:
    """Just these columns. With `exact`, each that has an `exact_` twin holds the twin's values."""
    twins = [f"exact_{name}" if exact and f"exact_{name}" in frame else name for name in columns]
    return frame[twins].set_axis(list(columns), axis="columns")


def rewrite(texts: pd.Series, hide: Callable[[str], str]) -> pd.Series:
    """Apply `hide` once to each distinct text."""
    codes, distinct = pd.factorize(texts)
    new_codes, rewritten = pd.factorize(pd.Index([hide(text) for text in distinct], dtype="str"))
    column = pd.Series(pd.Categorical.from_codes(np.append(new_codes, -1)[codes], rewritten), index=texts.index)
    return column if texts.dtype == "category" else column.astype("str")
