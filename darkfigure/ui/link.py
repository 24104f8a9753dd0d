"""Filters and settings that live in the address bar, so that a link opens the same view.

Streamlit's own binding forgets a page's settings when the page changes, and reads only the forms that it writes.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from darkfigure.errors import InputError
from darkfigure.ui.markdown import literal

Value = TypeVar("Value")

TIME_FILTERS = ("years", "from", "to")
FILTERS = (*TIME_FILTERS, "type", "subtype", "area", "outlet")
# These follow the visitor to every page. Any other name, such as `view`, is remembered for its own page.
SHARED = (
    *FILTERS,
    *("source", "bandwidth", "like_with_like", "pool", "earlier", "later"),
    *("method", "reach", "fewest_news", "fewest_police", "all_markers", "hexagon"),
)


@dataclass
class _Link:
    page: str = ""
    texts: dict[tuple[str, str], list[str]] = field(default_factory=dict)
    in_address: dict[str, list[str]] = field(default_factory=dict)  # as it was last read or written
    notices: Any = None  # the top of the page, since the setting at fault may be in a closed menu

    def slot(self, name: str) -> tuple[str, str]:
        return "" if name in SHARED else self.page, name


def _link() -> _Link:
    return st.session_state.setdefault("link", _Link())


def follow_link(page: str) -> None:
    """Call this at the start of each run. A change of page empties the address, and this fills it again."""
    link = _link()
    if link.page != page:
        link.page, link.in_address = page, {}
    link.notices = st.container()
    for name in SHARED:
        read(name)


def read(name: str) -> list[str]:
    link, given = _link(), st.query_params.get_all(name)
    is_new = given and given != link.in_address.get(name)
    write(name, texts := given if is_new else link.texts.get(link.slot(name), []))
    return texts


def write(name: str, texts: Sequence[str]) -> None:
    link = _link()
    link.texts[link.slot(name)] = link.in_address[name] = list(texts)
    if st.query_params.get_all(name) == list(texts):
        return
    if texts:
        st.query_params[name] = texts
    else:
        del st.query_params[name]


def forget(names: Sequence[str]) -> None:
    for name in names:
        write(name, [])


def linked_value(name: str, default: Value, parse: Callable[[list[str]], Value]) -> Value:
    """`parse` raises an InputError for what it cannot take, which the page then explains and leaves out."""
    try:
        return parse(texts) if (texts := read(name)) else default
    except InputError as error:
        _link().notices.warning(literal(f"The link's “{name}” was ignored. {error}"), icon=":material/link_off:")
        write(name, [])
        return default


def linked_widget(
    name: str, value: Value, *, default: Value, show: Callable[[Value], Sequence[str]] = lambda value: [str(value)]
) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and put each change in the link."""
    key = f"linked {name}"

    def changed() -> None:
        chosen = st.session_state[key]
        write(name, [] if chosen == default else show(chosen))

    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": changed}


def show_years(years: tuple[int, int]) -> list[str]:
    return ["-".join(map(str, dict.fromkeys(years)))]
