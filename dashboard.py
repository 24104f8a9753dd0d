"""The dashboard: its menu, and the filters that all pages share."""

from pathlib import Path

import streamlit as st

from darkfigure.errors import InputError
from darkfigure.ui.data.progress import show_jobs, show_unbuilt_links
from darkfigure.ui.guards import guards
from darkfigure.ui.link import follow_link
from darkfigure.ui.messages import show_input_error, showing_errors
from darkfigure.ui.sidebar import dress_page, show_sidebar

PAGES = Path(__file__).parent / "pages"
ICONS = {  # in the order of the work
    "overview": "dashboard",
    "density": "local_fire_department",
    "clusters": "scatter_plot",
    "context": "location_city",
    "unreported": "search_off",
    "review": "fact_check",
    "records": "table_rows",
    "data": "upload_file",
    "models": "model_training",
}
WORK_WITHOUT_A_STUDY = ("Data", "Models")


def main() -> None:
    dress_page()
    pages = [
        st.Page(PAGES / f"{name}.py", title=name.title(), icon=f":material/{icon}:") for name, icon in ICONS.items()
    ]
    page = st.navigation(pages, expanded=True)
    st.set_page_config(f"{page.title} · Darkfigure")
    try:
        follow_link(page.title)
        show_jobs(page.title)
        show_sidebar()
        show_unbuilt_links()
    except InputError as error:
        show_input_error(error)
        if page.title not in WORK_WITHOUT_A_STUDY:
            return
    with showing_errors():
        page.run()


# With a callable, a link straight to a page still passes through `main`, and so gets the filters.
app = st.App(main, middleware=guards())
