"""What every page says of builds that are running or have just ended, and of changes that are not built yet."""

import streamlit as st

from darkfigure.errors import InputError
from darkfigure.ui.data.builds import BUILDS, Build
from darkfigure.ui.data.draft import has_changes
from darkfigure.ui.markdown import literal
from darkfigure.ui.messages import show_input_error, showing_errors
from darkfigure.ui.page_links import link_to
from darkfigure.ui.session import current_study, open_study

_SECONDS_BETWEEN_LOOKS = 0.5


def show_builds(page: str) -> None:
    """Call this before the sidebar, since it may change the study.

    A failure stays until it is dismissed, and a success until the tab leaves the page or changes the study again.
    """
    # Each tab holds on to the builds that it has shown, so it hears how they end even if another tab hears first.
    watched: dict[object, Build] = st.session_state.setdefault("watched builds", {})
    told_on: dict[Build, str] = st.session_state.setdefault("builds told of", {})
    watched |= {build.study: build for build in BUILDS.all()}
    with st.container(key="builds"):
        for build in list(watched.values()):
            if not build.ended.is_set():
                _show_progress(build)
            elif build.error and build in BUILDS.all():
                _show_failure(build)
            elif not build.error and build not in told_on:
                told_on[build] = page
                _hear_of_success(build, page)
                _show_success(build)
            elif told_on.get(build) == page and not has_changes(build.folder):
                _show_success(build)
            else:
                del watched[build.study]


@st.fragment(run_every=_SECONDS_BETWEEN_LOOKS)
def _show_progress(build: Build) -> None:
    if build.ended.is_set():
        st.rerun()
    with st.container(border=True):
        st.progress(build.share, f"**Building {literal(build.name)}.** {literal(build.doing)}")


def _show_failure(build: Build) -> None:
    kept = "Your changes are kept on the Data page." if has_changes(build.study) else ""
    same = "The study is as it was." if build.study else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        show_input_error(InputError(f"{build.name} could not be built.\n{build.error}\n{same} {kept}".strip()))
        st.button("Dismiss", f"dismiss {build.study}", on_click=BUILDS.forget, args=(build.study,), type="tertiary")


def _hear_of_success(build: Build, page: str) -> None:
    if build in BUILDS.all():
        BUILDS.forget(build.study)
    if page == "Data":
        st.session_state["just built"] = True
        if build.study is None:
            _open(build)


def _show_success(build: Build) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.success(literal(f"{build.name} is built. {build.remark}"), icon=":material/check_circle:")
        if not _is_open(build):
            st.button("Open it", f"open built {build.study}", on_click=_open, args=(build,), type="primary")
        st.button("Dismiss", f"dismiss {build.study}", on_click=_dismiss, args=(build,), type="tertiary")


def _dismiss(build: Build) -> None:
    st.session_state["watched builds"].pop(build.study, None)


@showing_errors()
def _open(build: Build) -> None:
    open_study(build.folder)
    st.session_state["data task wanted"] = "current"


def _is_open(build: Build) -> bool:
    try:
        return current_study().path == build.folder.resolve()
    except InputError:
        return False


def show_unbuilt_links() -> None:
    waiting = {"current": (current_study().path, "Unbuilt changes"), "new": (None, "Unbuilt new study")}
    with st.sidebar:
        for task, (study, label) in waiting.items():
            if has_changes(study) and not BUILDS.is_running(study):
                link_to("data", label, icon=":material/pending_actions:", task=task)
