"""Download buttons whose files are made only when someone asks for them."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

import pandas as pd
import streamlit as st

from darkfigure.exports.formats import MEDIA_TYPES, to_bytes

_MEDIA_TYPES = MEDIA_TYPES | {"png": "image/png", "html": "text/html"}
_FORMAT_NAMES = {"csv": "CSV", "xlsx": "XLSX", "geojson": "GeoJSON", "jsonl": "JSON Lines"}


def offer_file(
    label: str,
    make: Callable[[], bytes | str],
    *,
    title: str,
    suffix: str,
    look: Literal["primary", "secondary", "tertiary"] = "secondary",
    hint: str | None = None,
) -> None:
    """`make` runs outside the page's script, so it must not read the session or draw."""
    stem = "-".join(re.findall(r"\w+", title.lower()))[:80] or "darkfigure"
    st.download_button(
        label,
        make,
        f"{stem}.{suffix}",
        _MEDIA_TYPES[suffix],
        key=f"{label}: {title}",
        help=hint,
        on_click="ignore",
        type=look,
        icon=":material/download:",
    )


def offer_table(make: Callable[[], pd.DataFrame], *, title: str, formats: Sequence[str] = ("csv", "xlsx")) -> None:
    def file(suffix: str) -> bytes:
        return to_bytes(make(), suffix)

    with st.container(horizontal=True, width="content"):
        for suffix in formats:
            offer_file(_FORMAT_NAMES[suffix], partial(file, suffix), title=title, suffix=suffix)
