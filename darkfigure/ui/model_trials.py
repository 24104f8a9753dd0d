"""The Models page's inputs: which models are in use, and which labelled articles they are measured on."""

import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import streamlit as st

from darkfigure.errors import InputError
from darkfigure.store.inputs import held_input
from darkfigure.ui.session import current_study
from darkfigure.views.accuracy import TAGGER_LABELS
from extraction.addresses.taggers import tagger_names
from extraction.evaluation import Evaluation, evaluate_file, shipped_evaluations
from extraction.labels import read_labelled_file
from extraction.relevance.topics import Topics

_OWN = "My labelled file"
_SET_LABELS = {"stories.jsonl": "Crime stories", "blotters.jsonl": "Crime blotters", "cavalier.jsonl": "A campus paper"}
_NEED_XGBOOST = ("xgboost", "xgboost_pca", "ensemble")


def study_models() -> tuple[Path | None, str]:
    """The open study's own folder of models, if it has one, and its tagger."""
    try:
        study = current_study()
    except InputError:  # the sidebar has said why, and the shipped models need no study
        return None, "crf"
    own = study.settings.models
    return held_input(study.results.folder, "models", own) if own else None, study.settings.tagger


def usable_taggers() -> list[str]:
    names = dict.fromkeys([*TAGGER_LABELS, *tagger_names()])
    return [name for name in names if name not in _NEED_XGBOOST or find_spec("xgboost")]


def choose_evaluation(models: Path | None, *, needs: str, has: Callable[[Evaluation], object]) -> Evaluation | None:
    """The shipped figures, or those on an uploaded file, whose articles must have the field `needs`."""
    shipped = {_SET_LABELS.get(found.name, found.name): found for found in shipped_evaluations() if has(found)}
    chosen = st.radio("Measured on", [*shipped, _OWN], horizontal=True, key=f"measured on {needs}")
    if chosen != _OWN:
        st.caption("The shipped models, on real articles, model-labelled, that they did not learn from.")
        return shipped[chosen]
    topic = st.selectbox("Topic", list(Topics.load(models).cutoffs)) if needs == "relevance" else "sexual"
    upload = st.file_uploader(f"JSON Lines, one article a line, with `text` and `{needs}`", type=["jsonl", "json"])
    if not upload:
        st.caption("docs/training.md gives the format. The file stays on this machine.")
        return None
    key = (upload.file_id, models, topic)
    if st.session_state.get("own evaluation", (None,))[0] != key:
        with st.spinner("Running the models…"), tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch) / "your file"
            path.write_bytes(upload.getvalue())
            result = evaluate_file(read_labelled_file(path), models=models, taggers=usable_taggers(), topic=topic)
        st.session_state["own evaluation"] = key, result
    evaluation = st.session_state["own evaluation"][1]
    if not has(evaluation):
        raise InputError(f"No article in {upload.name} has `{needs}`. docs/training.md gives the format.")
    return evaluation
