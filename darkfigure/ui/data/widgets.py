"""Widgets that show a value of the draft and write changes straight back to it."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st


def choice(
    label: str, options: Mapping[Any, str], value: Any, change: Callable[[Any], None], *, key: str, **more: Any
) -> None:
    # With the value in the key, the widget follows a guess that changes under it.
    key = f"{key} {value!r}"
    values = list(options) if value in options else [*options, value]
    st.selectbox(
        label,
        list(range(len(values))),
        values.index(value),
        lambda position: options.get(values[position], str(values[position])),
        key=key,
        on_change=lambda: change(values[st.session_state[key]]),
        **more,
    )


def text(label: str, value: str, change: Callable[[str], None], *, key: str, **more: Any) -> None:
    st.text_input(label, value, key=key, on_change=lambda: change(st.session_state[key].strip()), **more)
