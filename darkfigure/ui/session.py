"""One visitor's study, filters and switches, and the cache that all visitors share."""

import os
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import streamlit as st

from darkfigure.app_files import STUDY_VARIABLE
from darkfigure.store.known_paths import known_path, remember_path
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.study.sample import data_folder, sample_study
from darkfigure.ui import link
from darkfigure.ui.markdown import literal
from darkfigure.views.maps import study_basemap
from geo.maps.layers import Basemap

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def current_study() -> BuiltStudy:
    path = _chosen_folder()
    return _shared_study(path, BuiltStudy.open(path).version)


def open_study(path: Path) -> None:
    """Switch this visitor, and no other, to the study at `path`. Follow it with a rerun or a change of page."""
    path = BuiltStudy.open(Path(path).resolve()).path
    st.session_state["study token"] = remember_path(path)
    st.session_state["filters stale"] = True


def showing_sample() -> bool:
    return current_study().path == (data_folder() / "sample").resolve()


def current_filters() -> Filters:
    return st.session_state.get("filters", Filters())


def exact_addresses() -> bool:
    return bool(st.session_state.get("exact addresses"))


def tiles_wanted() -> bool:
    return bool(st.session_state.get("tiles"))


def pool_years() -> None:
    link.forget(link.TIME_FILTERS)


def clear_filters() -> None:
    link.forget(link.FILTERS)


def current_basemap() -> Basemap:
    study = current_study()
    return _shared_basemap(study, study.path, study.build_version)


def cached(
    function: Callable[Concatenate[BuiltStudy, Arguments], Result],
    study: BuiltStudy,
    *args: Arguments.args,
    **kwargs: Arguments.kwargs,
) -> Result:
    """`function(study, ...)`, worked out once for each version of the study. Visitors share it: do not change it."""
    # A page's own functions are made anew on each rerun, so the key is where one was written.
    key = (
        function.__code__.co_filename,
        function.__qualname__,
        study.path,
        study.version,
        args,
        sorted(kwargs.items()),
    )
    return _shared_result(lambda: function(study, *args, **kwargs), key)


def _chosen_folder() -> Path:
    token = st.session_state.setdefault("study token", st.query_params.get("study"))
    if token and (folder := known_path(token)) and (folder / "study.toml").is_file():
        if st.query_params.get("study") != token:
            st.query_params["study"] = token
        return folder
    if token:
        st.session_state["study token"] = None
        st.query_params.pop("study", None)
        st.warning("The study in this link was not found, so another is shown. Open it on the Data page.")
    if launched := os.environ.get(STUDY_VARIABLE):
        return Path(launched)
    if "sample folder" not in st.session_state:
        st.session_state["sample folder"] = _built_sample()
    return st.session_state["sample folder"]


def _built_sample() -> Path:
    bar = st.empty()

    def show_progress(share: float, doing: str) -> None:
        bar.progress(share, f"Building the sample study from its files, which happens once: {literal(doing)}")

    folder = sample_study(show_progress)
    bar.empty()
    return folder


@st.cache_resource(max_entries=4, show_spinner=False)
def _shared_study(path: Path, version: Hashable) -> BuiltStudy:
    return BuiltStudy.open(path)


@st.cache_resource(max_entries=4, show_spinner="Drawing the streets…")
def _shared_basemap(_study: BuiltStudy, path: Path, version: Hashable) -> Basemap:
    return study_basemap(_study)


@st.cache_resource(max_entries=64, show_spinner="Working…")
def _shared_result(_work: Callable[[], Any], key: object) -> Any:
    return _work()
