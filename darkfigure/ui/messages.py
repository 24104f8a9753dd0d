"""What a page says where it cannot show what was asked for."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import streamlit as st

from darkfigure.errors import InputError, as_input_errors
from darkfigure.study.filters import Filters
from darkfigure.ui.markdown import literal
from darkfigure.ui.session import clear_filters, current_filters, pool_years


def show_input_error(error: InputError | OSError) -> None:
    st.error("  \n".join(literal(line) for line in str(error).splitlines()), icon=":material/error:")


@contextmanager
def showing_errors() -> Iterator[None]:
    """Whatever a command would print as one line is a message, not a traceback. It decorates callbacks too."""
    try:
        with as_input_errors():
            yield
    except (InputError, OSError) as error:
        show_input_error(error)


def show_nothing(message: str, *, key: str) -> None:
    """Say, in plain text, why there is nothing to show, and offer to lift the filters that may be the cause."""
    st.info(literal(message), icon=":material/info:")
    filters = current_filters()
    if filters == Filters():
        return
    with st.container(horizontal=True):
        if filters.years or filters.first_day or filters.last_day:
            st.button("Pool all years", on_click=pool_years, key=f"pool years: {key}")
        if replace(filters, years=None, first_day=None, last_day=None) != Filters():
            st.button("Clear the filters", on_click=clear_filters, key=f"clear filters: {key}")
