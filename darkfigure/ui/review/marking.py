"""A story in which the reviewer marks the place of an incident that the build missed."""

import pandas as pd
import streamlit as st

from darkfigure.errors import InputError
from darkfigure.exports.disclosure import disclose_row
from darkfigure.privacy import blank_units
from darkfigure.statuses import STATUS_LABELS
from darkfigure.study import adding, reviewing
from darkfigure.study.built import BuiltStudy
from darkfigure.ui.markdown import literal
from darkfigure.ui.messages import show_input_error
from darkfigure.ui.page_links import link_to_review
from darkfigure.ui.review.position import go_to, remember, reviewer
from extraction.incident_types import INCIDENT_TYPES, TYPE_LABELS
from extraction.text import Span

MOST_CHARACTERS = 20_000
_CONTEXT = 45
# The story goes in as text, never as markup. A drag may stop short, so the selection grows to whole words.
_SELECTABLE = """
export default function ({ data, parentElement, setTriggerValue }) {
  const story = parentElement.querySelector("p");
  const text = data.text;
  const [start, end] = data.span ?? [0, 0];
  const letters = Array.from(text);
  const mark = document.createElement("mark");
  mark.style.cssText = "background: #e08a1e80; color: inherit";
  mark.textContent = letters.slice(start, end).join("");
  story.replaceChildren(letters.slice(0, start).join(""), ...(data.span ? [mark] : []), letters.slice(end).join(""));
  story.onmouseup = story.ontouchend = () => {
    const selection = getSelection();
    const range = selection.rangeCount && selection.getRangeAt(0);
    if (!range || range.collapsed || !story.contains(range.commonAncestorContainer)) return;
    const before = document.createRange();
    before.setStart(story, 0);
    before.setEnd(range.startContainer, range.startOffset);
    let from = before.toString().length, to = from + range.toString().length;
    const isLetter = (at) => /[\\p{L}\\p{N}]/u.test(text[at] ?? "");
    while (isLetter(from) && isLetter(from - 1)) from--;
    while (isLetter(to - 1) && isLetter(to)) to++;
    setTriggerValue("marked", { words: text.slice(from, to), start: Array.from(text.slice(0, from)).length });
  };
}
"""
_STORY = (
    '<p class="story" style="white-space: pre-wrap; overflow-wrap: anywhere; max-height: 22em; overflow-y: auto"></p>'
)


def show_story_to_mark(study: BuiltStudy, article: int, *, label: str, key: str) -> None:
    """Folded away, since most stories are only glanced at."""
    story = st.expander(label, type="compact", key=f"{key} story", on_change="rerun")
    if story.open:
        with story:
            _show_marking(study, article, key=f"{key} {study.build_version}")


def _show_marking(study: BuiltStudy, article: int, *, key: str) -> None:
    text, state = blank_units(study.article_text(article)), st.session_state
    # A component's key may not hold two underscores in a row.
    selection_key, words_key, start_key = (
        f"{key} {name}".replace("_", "-") for name in ("selection", "words", "start")
    )

    def take_selection() -> None:
        if marked := state[selection_key].get("marked"):
            state[words_key], state[start_key] = " ".join(str(marked["words"]).split()), int(marked["start"])

    shown = st.container()
    words = st.text_input(
        "To add an incident that was missed, select its place above, or type the same words",
        key=words_key,
        placeholder="An address, or the name of a building or a park",
    )
    try:
        span = _choose_span(
            text, adding.spans_with(study, article, words), state.get(start_key, 0), key=f"{key} {words}"
        )
        if words.strip() and not span:
            st.caption("The story does not hold those words. Mark what it does say; you can correct the address after.")
    except InputError as error:
        span = None
        show_input_error(error)
    with shown:
        selectable = st.components.v2.component("story_to_mark", html=_STORY, js=_SELECTABLE, isolate_styles=False)
        selectable(
            data={"text": text[:MOST_CHARACTERS], "span": span}, key=selection_key, on_marked_change=take_selection
        )
    if span:
        _show_adding(study, article, span, key=key)


def _choose_span(text: str, spans: list[Span], near: int, *, key: str) -> Span | None:
    if len(spans) < 2:
        return next(iter(spans), None)

    def in_context(span: Span) -> str:
        return f"{spans.index(span) + 1}. …{' '.join(text[max(0, span[0] - _CONTEXT) : span[1] + _CONTEXT].split())}…"

    nearest = min(range(len(spans)), key=lambda at: abs(spans[at][0] - near))
    return st.selectbox(
        "The story says so more than once. Which is the scene?", spans, nearest, in_context, f"{key} {near}"
    )


def _show_adding(study: BuiltStudy, article: int, span: Span, *, key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = st.selectbox(
            "Type", INCIDENT_TYPES, None, TYPE_LABELS.__getitem__, f"{key} type", placeholder="As the story tells"
        )
        day = st.date_input(
            "Day, if you wish", None, reviewing.EARLIEST_DAY, reviewing.LATEST_DAY, f"{key} day", format="YYYY-MM-DD"
        )
        pressed = st.button("Add the incident", f"{key} add", type="primary")
    if not pressed:
        return
    try:
        with st.spinner("Rebuilding the study, to merge and link it…"):
            verdict, incident = adding.add_incident(study, article, span, type=kind, date=day, reviewer=reviewer())
    except InputError as error:
        show_input_error(error)
        return
    place = disclose_row(incident, exact=True)["address"] or "The incident"
    how = "joins other stories of one incident" if len(incident["article_rows"]) > 1 else "is added"
    remember(study, verdict, None, f"Saved. {place} {how}: {STATUS_LABELS[incident['status']].lower()}.")
    st.session_state["review added"] = incident["id"]
    if "incident" in st.query_params:
        go_to(incident["id"])
    st.rerun()


def show_link_to_added(study: BuiltStudy) -> None:
    if (study.incidents()["id"] == (added := st.session_state.get("review added", ""))).any():
        link_to_review("Review the incident that you added", incident=added)


def show_story_heading(study: BuiltStudy, article: pd.Series, *, typed: bool = True) -> None:
    shown = disclose_row(article, exact=True).fillna("")
    about = " · ".join(filter(None, [TYPE_LABELS[article["type"]] * typed, shown["source"], shown["published"]]))
    headline = shown["headline"] or blank_units(study.article_text(article.name))[:80]
    st.markdown(f"**{literal(headline)}**" + f"  \n:small[{literal(about)}]" * bool(about))
