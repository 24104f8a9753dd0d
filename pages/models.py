"""Models: try them on a text, and see how well they do."""

from datetime import date

import streamlit as st

from darkfigure.limits import MAX_ARTICLE_CHARACTERS
from darkfigure.ui.displays import choose, show_finding
from darkfigure.ui.markdown import literal
from darkfigure.ui.model_trials import choose_evaluation, study_models, usable_taggers
from darkfigure.views.accuracy import MEASURE_LABELS, TAGGER_LABELS, tagger_finding, topic_finding
from darkfigure.views.marked_text import marked_text, mention_table, topic_sentence
from extraction.article import Article
from extraction.extractor import Extractor

EXAMPLE = (
    "A man was robbed at knifepoint in the 400 block of Alder Street at about 10:30 p.m. Tuesday, police said. "
    "He was not hurt.\n\nOfficers arrested a suspect on Wednesday at his home on Quarry Lane. Detectives are also "
    "investigating a burglary on March 2 at a shop at Birch Road and 5th Avenue."
)
EXAMPLE_DAY = date(2024, 3, 14)


def forget_example_day() -> None:
    if st.session_state["published on"] == EXAMPLE_DAY:
        st.session_state["published on"] = None


def try_a_text() -> None:
    st.session_state.setdefault("published on", EXAMPLE_DAY)
    text = st.text_area(
        "Paste a news story", EXAMPLE, height=150, max_chars=MAX_ARTICLE_CHARACTERS, on_change=forget_example_day
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        published = st.date_input("Published on", None, date(1900, 1, 1), date(2099, 12, 31), "published on", width=160)
        names = usable_taggers()
        first = names.index(study_tagger) if study_tagger in names else 0
        tagger = st.selectbox("Tagger", names, first, format_func=lambda name: TAGGER_LABELS.get(name, name), width=260)
        st.button("Read it", type="primary")  # leaving the text box is what sends its text
    if not text.strip():
        st.info("Paste a story to see its addresses, with the role, type and date of each.")
        return
    if not published:
        st.caption("Give the day on which the story was published, so that words such as “Tuesday” can be dated.")
    article = Article("pasted", "", published.isoformat() if published else None, text)
    [extraction] = Extractor.load(models, tagger=tagger).extract([article])
    st.container(border=True).html(marked_text(article, extraction))
    st.markdown(literal(topic_sentence(extraction)))
    if extraction.mentions:
        st.dataframe(mention_table(extraction), hide_index=True, placeholder="")
    else:
        st.info("No street address was found.")


st.title("Models")
models, study_tagger = study_models()
st.caption(f"What reads the news: {'this study’s own' if models else 'the shipped'} models.")
view = choose("View", ["Try a text", "Compare taggers", "Relevance"], key="view")

if view == "Try a text":
    try_a_text()
elif view == "Compare taggers":
    if evaluation := choose_evaluation(models, needs="mentions", has=lambda found: found.taggers):
        measure = st.radio("Measure", list(MEASURE_LABELS), format_func=MEASURE_LABELS.__getitem__, horizontal=True)
        show_finding(tagger_finding(evaluation, measure))
elif evaluation := choose_evaluation(models, needs="relevance", has=lambda found: found.topics):
    for topic, result in evaluation.topics.items():
        show_finding(topic_finding(topic, result, by_rank=False))
        show_finding(topic_finding(topic, result, by_rank=True))
