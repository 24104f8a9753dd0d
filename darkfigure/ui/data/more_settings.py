"""Settings that few studies need."""

from functools import partial

import streamlit as st

from darkfigure.errors import InputError
from darkfigure.pipeline.online_geocoding import choose_geocoder, describe
from darkfigure.store.preferences import load_preferences, set_geocoder
from darkfigure.ui.data.draft import Draft, DraftFile
from darkfigure.ui.data.news_file import NEWS_DATE_ORDERS
from darkfigure.ui.data.uploads import show_held
from darkfigure.ui.data.widgets import bound_choice, bound_text, existing_path
from darkfigure.ui.markdown import literal
from darkfigure.ui.messages import show_input_error
from extraction.addresses.taggers import tagger_names
from geo.geocoding.online import PROVIDERS


def show_options(draft: Draft) -> None:
    with st.expander("Advanced: models, place names and online geocoding"):
        _show_models(draft)
        bound_text(
            "Parts of the city that stories name as if they were towns",
            ", ".join(draft.settings.local_names),
            lambda names: draft.set(local_names=tuple(filter(None, map(str.strip, names.split(","))))),
            key=f"{draft.key} local names",
            placeholder="Separated by commas",
        )
        _show_news_dates(draft)
        _show_geocoder()


def _show_models(draft: Draft) -> None:
    def use_models(typed: str) -> None:
        if typed:
            draft.add("models", existing_path(typed))

    left, right = st.columns(2)
    with left:
        taggers = {name: name for name in tagger_names()}
        bound_choice(
            "Address tagger",
            taggers,
            draft.settings.tagger,
            lambda name: draft.set(tagger=name),
            key=f"{draft.key} tagger",
        )
    with right:
        key = f"{draft.key} models"
        bound_text("A folder of your own models", "", use_models, key=key, placeholder="Its full path")
        show_held(draft, "models")


def _show_news_dates(draft: Draft) -> None:
    def change(files: list[DraftFile], order: str | None) -> None:
        for file in files:
            draft.edit(file, "date_order", order)

    if files := draft.of_kind("news"):
        with st.container(horizontal=True):
            names = {-1: "All news files"} | {position: file.path.name for position, file in enumerate(files)}
            position = st.selectbox("Dates in", names, format_func=names.__getitem__, key=f"{draft.key} dated file")
            files = files if position < 0 else [files[position]]
            order = draft.option(files[0], "date_order", None)
            bound_choice("are written", NEWS_DATE_ORDERS, order, partial(change, files), key=f"{draft.key} news order")


def _show_geocoder() -> None:
    choice = load_preferences().geocoder
    st.markdown(literal(describe(choice)))
    if choice:
        st.button("Switch online geocoding off", on_click=set_geocoder, args=(None,))
        return
    with st.form("online geocoder", border=False):
        st.caption(
            "If you name a geocoder, builds send it the blocks that the street files cannot place, never a house "
            "number. This is stored with you, for all your studies, and you must keep to the provider's terms."
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            provider = st.selectbox("Provider", list(PROVIDERS), width=150)
            url = st.text_input("Its address", placeholder="https://")
            key = st.text_input("Key, if it needs one", type="password", width=180)
            submitted = st.form_submit_button("Switch it on")
        if submitted:
            try:
                choose_geocoder(provider, url, key=key)
            except InputError as error:
                show_input_error(error)
            else:
                st.rerun()
