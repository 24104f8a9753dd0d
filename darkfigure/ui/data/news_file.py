"""What a news file holds, before any build, and the order of its dates."""

from functools import partial
from pathlib import Path
from typing import Literal

import pandas as pd
import streamlit as st

from darkfigure.errors import InputError
from darkfigure.readers.dates import AmbiguousDatesError
from darkfigure.readers.news.preview import NewsPreview, preview_news
from darkfigure.readers.news.source import NewsOptions
from darkfigure.ui.data.draft import Draft, DraftFile
from darkfigure.ui.data.police_file import DATE_ORDERS, changed_at
from darkfigure.ui.data.widgets import bound_choice
from darkfigure.ui.markdown import literal
from darkfigure.ui.messages import show_input_error
from darkfigure.views.finding import counted

NEWS_DATE_ORDERS = {order: label for order, label in DATE_ORDERS.items() if order != "ymd"}
_ALWAYS_SHOWN = 5


def show_news_files(draft: Draft, files: list[DraftFile]) -> bool:
    """Whether any cannot be read as things stand. Of a heap of clippings, the plain ones are only counted."""
    previews = [
        (file, _preview(file.path, draft.option(file, "date_order", None), draft.settings.city, changed_at(file.path)))
        for file in files
    ]
    plain = 0
    for position, (file, preview) in enumerate(previews):
        if position < _ALWAYS_SHOWN or isinstance(preview, InputError) or preview.problems or file.edits:
            _show_file(draft, file, preview)
        else:
            plain += 1
    if plain:
        st.caption(f"{counted(plain, 'more news file')} can be read without a problem.")
    return any(isinstance(preview, InputError) for _, preview in previews)


def _show_file(draft: Draft, file: DraftFile, preview: NewsPreview | InputError) -> None:
    order = draft.option(file, "date_order", None)
    key = f"{draft.key} {file.key}"
    with st.container(border=True):
        if isinstance(preview, InputError):
            st.markdown(f"**{literal(file.path.name)}**")
            show_input_error(preview)
        else:
            st.markdown(f"**{literal(file.path.name)}** · {literal(_extent(preview))}")
            _show_contents(preview, key)
        if order or isinstance(preview, AmbiguousDatesError):
            change = partial(draft.edit, file, "date_order")
            bound_choice("Its dates are written", NEWS_DATE_ORDERS, order, change, key=f"{key} order", width=300)


@st.cache_data(max_entries=5000, show_spinner="Reading the news file…")
def _preview(path: Path, order: Literal["mdy", "dmy"] | None, city: str, changed_at: int) -> NewsPreview | InputError:
    try:
        return preview_news(path, options=NewsOptions(date_order=order, city=city))
    except InputError as error:
        return error


def _extent(preview: NewsPreview) -> str:
    counts = (preview.articles, "article"), (preview.incidents, "listed incident")
    parts = [" and ".join(counted(count, noun) for count, noun in counts if count) or "no articles"]
    if preview.first_day:
        parts.append(" to ".join(dict.fromkeys([preview.first_day, preview.last_day or ""])))
    parts += [f"{preview.undated:,} with no date"] * bool(preview.undated)
    parts += [f"{preview.skipped:,} skipped"] * bool(preview.skipped)
    return "a large file, so only its start is previewed: " * (not preview.whole) + ", ".join(parts)


def _show_contents(preview: NewsPreview, key: str) -> None:
    if preview.columns:
        read = (f"{field.replace('_', ' ').capitalize()}: {column}." for field, column in preview.columns.items())
        st.caption(literal(" ".join(read)))
    for problem in preview.problems:
        st.warning(literal(problem), icon=":material/warning:")
    # No story has been typed yet, so those of sexual offences cannot be withheld. They wait for a click.
    examples = st.expander("See the first few, which may name people", key=f"{key} examples", on_change="rerun")
    if examples.open:
        names = ["Date", "Headline", "Opening"] if preview.articles else ["Date", "Address", "Type"]
        rows = [(one.day, one.headline, one.opening) for one in preview.examples]
        examples.dataframe(pd.DataFrame(rows, columns=names), hide_index=True, placeholder="")
