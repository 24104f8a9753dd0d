"""The one place where a table's block-level columns are swapped for their exact twins."""

from collections.abc import Sequence

import pandas as pd


def disclose(frame: pd.DataFrame, columns: Sequence[str], *, exact: bool) -> pd.DataFrame:
    """Just these columns. With `exact`, each that has an `exact_` twin holds the twin's values."""
    twins = [f"exact_{name}" if exact and f"exact_{name}" in frame else name for name in columns]
    return frame[twins].set_axis(list(columns), axis="columns")
