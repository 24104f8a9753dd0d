"""Widgets that show a value of the draft and edit it in place. Another tab may change the value under them."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import streamlit as st

from darkfigure.errors import InputError
from darkfigure.files import user_path
from darkfigure.ui.messages import showing_errors


def bound(value: Any, change: Callable[[Any], None], *, key: str) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and hand each new one to `change`."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": showing_errors()(lambda: change(st.session_state[key]))}


def bound_choice(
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
        on_change=showing_errors()(lambda: change(values[st.session_state[key]])),
        **more,
    )


def bound_text(label: str, value: str, change: Callable[[str], None], *, key: str, **more: Any) -> None:
    st.text_input(label, **bound(value, lambda text: change(text.strip()), key=key), **more)


def typed_path(text: str) -> Path:
    """File managers copy paths with quotation marks round them."""
    return Path(os.path.realpath(user_path(text.strip().strip("\"'"))))


def existing_path(text: str) -> Path:
    if not (path := typed_path(text)).exists():
        raise InputError(f"There is nothing at {path}. Check the path.")
    return path
