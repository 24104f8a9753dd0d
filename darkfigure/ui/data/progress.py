"""What every page says of jobs that are running or have just ended, and of changes that are not built yet."""

from pathlib import Path

import streamlit as st

from darkfigure.errors import InputError
from darkfigure.ui.data.draft import has_changes
from darkfigure.ui.data.jobs import JOBS, Job
from darkfigure.ui.markdown import literal
from darkfigure.ui.messages import show_input_error, showing_errors
from darkfigure.ui.page_links import link_to
from darkfigure.ui.session import current_study, open_study

_SECONDS_BETWEEN_LOOKS = 0.5


def show_jobs(page: str) -> None:
    """Call this before the sidebar, since it may change the study.

    A failure stays until it is dismissed, and a success until the tab leaves the page or changes the study again.
    """
    # Each tab holds on to the jobs that it has shown, so it hears how they end even if another tab hears first.
    watched: dict[object, Job] = st.session_state.setdefault("watched jobs", {})
    told_on: dict[Job, str] = st.session_state.setdefault("jobs told of", {})
    watched |= {job.study: job for job in JOBS.all()}
    if (first := watched.get(None)) and first.builds and first in told_on and first.builds.resolve() in watched:
        del watched[None]  # the new study has had another job since
    with st.container(key="jobs"):
        for job in list(watched.values()):
            if not job.ended.is_set():
                _show_progress(job)
            elif job.error and job in JOBS.all():
                _show_failure(job)
            elif not job.error and job not in told_on:
                told_on[job] = page
                _hear_of_success(job, page)
                _show_success(job)
            elif told_on.get(job) == page and not (job.builds and has_changes(job.builds)):
                _show_success(job)
            else:
                del watched[job.study]


@st.fragment(run_every=_SECONDS_BETWEEN_LOOKS)
def _show_progress(job: Job) -> None:
    if job.ended.is_set():
        st.rerun()
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        doing = "It will stop after this step." if job.stopping else job.doing
        st.progress(job.share, f"**{literal(job.title)}.** {literal(doing)}")
        st.button("Stop", f"stop {job.study}", on_click=job.stop, disabled=job.stopping, type="tertiary")


def _show_failure(job: Job) -> None:
    after = ["The study is as it was."] * bool(job.builds and job.study)
    after += ["Your changes are kept on the Data page."] * bool(job.builds and has_changes(job.study))
    with st.container(horizontal=True, vertical_alignment="center"):
        show_input_error(InputError(f"{job.title} did not finish.\n{job.error}\n{' '.join(after)}"))
        st.button("Dismiss", f"dismiss {job.study}", on_click=JOBS.forget, args=(job.study,), type="tertiary")


def _hear_of_success(job: Job, page: str) -> None:
    if job in JOBS.all():
        JOBS.forget(job.study)
    if job.builds and page == "Data":
        st.session_state["just built"] = True
        if job.study is None:
            _open(job.builds)


def _show_success(job: Job) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.success(literal(job.outcome), icon=":material/check_circle:")
        if job.builds and not _is_open(job.builds):
            st.button("Open it", f"open built {job.study}", on_click=_open, args=(job.builds,), type="primary")
        st.button("Dismiss", f"dismiss {job.study}", on_click=_dismiss, args=(job,), type="tertiary")


def _dismiss(job: Job) -> None:
    st.session_state["watched jobs"].pop(job.study, None)


@showing_errors()
def _open(folder: Path) -> None:
    open_study(folder)
    st.session_state["data task wanted"] = "current"


def _is_open(folder: Path) -> bool:
    try:
        return current_study().path == folder.resolve()
    except InputError:
        return False


def show_unbuilt_links() -> None:
    waiting = {"current": (current_study().path, "Unbuilt changes"), "new": (None, "Unbuilt new study")}
    with st.sidebar:
        for task, (study, label) in waiting.items():
            if has_changes(study) and not JOBS.running(study):
                link_to("data", label, icon=":material/pending_actions:", task=task)
