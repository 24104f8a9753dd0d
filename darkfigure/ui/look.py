"""The icon, logo and margins of every page. Colours and type are in .streamlit/config.toml."""

from pathlib import Path

import streamlit as st

_ASSETS = Path(__file__).parent / "assets"
_SIDEBAR_PIXELS = 250


def dress_page() -> None:
    """Call this before the menu, whose own icon would otherwise become the tab's."""
    mark = _ASSETS / "mark.svg"
    st.set_page_config(page_icon=mark, layout="wide", initial_sidebar_state=_SIDEBAR_PIXELS)
    st.logo(_ASSETS / "logo.svg", icon_image=mark, size="large")
    st.html(_ASSETS / "page.css")
