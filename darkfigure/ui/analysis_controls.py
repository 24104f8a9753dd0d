"""The widgets that the Density, Clusters and Context pages share."""

from collections.abc import Sequence

import streamlit as st

from darkfigure.views.patterns.sources import SourceName

_SOURCES: dict[SourceName, str] = {"police": "Police records", "news": "News"}


def choose(label: str, options: Sequence[str], *, key: str) -> str:
    """One of a few options, kept in the address so that a link opens the same view."""
    chosen = st.segmented_control(
        label, options, default=options[0], required=True, key=key, bind="query-params", label_visibility="collapsed"
    )
    return chosen or options[0]


def choose_source() -> SourceName:
    return "news" if choose("Source", list(_SOURCES.values()), key="source") == _SOURCES["news"] else "police"


def optional_number(label: str, *, low: int, high: int, step: int = 1, hint: str) -> int | None:
    """None, until the user types a number, leaves the choice to the view."""
    return st.number_input(label, low, high, None, step, placeholder="Automatic", help=hint, key=label)


def choose_like_with_like() -> bool:
    return st.toggle(
        "Keep to the years and types that both sources cover",
        value=True,
        key="like with like",
        help="Otherwise a difference between the maps may only be a difference of years or of types.",
    )
