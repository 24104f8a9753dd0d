"""Downloads into the draft. Nothing here goes online until its button is pressed."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from darkfigure.errors import InputError
from darkfigure.ui.data.draft import Draft
from darkfigure.ui.data.jobs import JOBS, Job
from darkfigure.ui.messages import showing_errors


def offer_city(draft: Draft) -> None:
    st.button(
        "Fetch streets and boundary for this city",
        icon=":material/cloud_download:",
        on_click=_fetch_city,
        args=(draft.study,),
    )
    st.caption("For a US city. It goes online, to census.gov, when you press it.", width="content")


def offer_link(draft: Draft) -> None:
    # The form is away while the download runs, and a link that failed should be there to correct.
    link, where = st.session_state.get("last link", ("", ""))
    with st.form("fetch from a link", border=False):
        st.caption(
            "Paste the link to a dataset's page on a city's data portal, or to a file. "
            "Darkfigure goes online, to that link, when you press the button. It sends none of your files."
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.text_input("A link to the police table or its page", link, key="fetch link", placeholder="https://")
            st.text_input("Only rows where (optional)", where, key="fetch where", placeholder="year >= 2020", width=200)
            st.form_submit_button("Fetch records", on_click=_fetch_link, args=(draft.study,))


@showing_errors()
def _fetch_link(study: Path | None) -> None:
    link, where = st.session_state["last link"] = (
        st.session_state["fetch link"].strip(),
        st.session_state["fetch where"],
    )

    def work(job: Job) -> str:
        from darkfigure.fetch.police_table import fetch_table

        draft = Draft(study)
        with draft.receiving() as folder:
            progress, say = _reporters(job)
            draft.add("police", fetch_table(link, folder, where=where, progress=progress, say=say))
        return f"{job.doing} Check the preview on the Data page, and then build."

    JOBS.start(Job(study, "Fetching the police records"), work)


@showing_errors()
def _fetch_city(study: Path | None) -> None:
    draft = Draft(study)  # the click may have come with the city's name
    if not (name := draft.settings.city):
        raise InputError("Type the city first, with its state, as in “Berkeley, CA”.")

    def work(job: Job) -> str:
        from darkfigure.fetch.city import fetch_city

        with draft.receiving() as folder:
            progress, say = _reporters(job)
            city = fetch_city(name, folder, progress=progress, say=say)
            draft.add("streets", city.streets)
            if own := draft.of_kind("boundary"):  # a force's own area may well be smaller than its city
                city.boundary.unlink()
                return f"Added the streets of {city.name}. The boundary is still {own[0].path.name}."
            draft.add("boundary", city.boundary)
        return f"Added the streets and the boundary of {city.name}."

    JOBS.start(Job(study, f"Fetching the streets of {name}"), work)


def _reporters(job: Job) -> tuple[Callable[[int, int | None], None], Callable[[str], None]]:
    def say(sentence: str) -> None:
        job.doing = sentence

    return lambda done, total: job.report(done / total if total else 0.0, job.doing), say
