"""An incident's stories, with the sentence and its address highlighted."""

from html import escape

import pandas as pd
import streamlit as st

from darkfigure.exports.other_columns import other_columns
from darkfigure.reviews.stories import Passage, passages
from darkfigure.study import Study
from darkfigure.ui.text import literal

_MOST_STORIES = 6
_MOST_CHARACTERS = 20_000
# See-through tints, which suit the light theme and the dark.
_PASSAGE = (
    '<p style="line-height: 1.6; overflow-wrap: anywhere"><span style="opacity: .7">{}</span>'
    '<span style="background: #e08a1e2e">{}<mark style="background: #e08a1e80; color: inherit; font-weight: 600">{}'
    '</mark>{}</span><span style="opacity: .7">{}</span></p>'
)


def show_stories(study: Study, incident: pd.Series) -> None:
    lead, *others = passages(study, incident["id"], most=_MOST_STORIES)
    _show_passage(lead)
    if incident["extra"]:
        cells = other_columns(incident.to_frame().T, exact=True).iloc[0]
        st.caption(" · ".join(literal(f"{name}: {cell}") for name, cell in cells.items() if cell))
    else:
        st.expander("The whole story", type="compact").text(lead.text[:_MOST_CHARACTERS])
    if others:
        with st.expander(f"Other stories of it: {len(incident['article_rows']) - 1:,}", type="compact"):
            for passage in others:
                _show_passage(passage)


def _show_passage(passage: Passage) -> None:
    with st.container(horizontal=True):
        heading = f"**{literal(passage.headline or 'The story')}**  \n:small[{literal(passage.byline)}]"
        st.markdown(heading, width="stretch")
        if passage.url.lower().startswith(("http://", "https://")):
            st.link_button("Open", passage.url, type="tertiary", icon=":material/open_in_new:")
    st.html(_PASSAGE.format(*map(escape, (passage.before, *passage.sentence, passage.after))))
