"""The dashboard: its menu, and the filters that all pages share."""

from pathlib import Path

import streamlit as st

from darkfigure.ui.messages import show_input_error
from darkfigure.ui.sidebar import MARK, show_sidebar
from geo.errors import InputError

PAGES = Path(__file__).parent / "pages"
MENU = {
    "Explore": {"overview": "dashboard", "density": "blur_on", "clusters": "scatter_plot", "context": "location_city"},
    "Check": {"unreported": "search_off", "review": "fact_check", "records": "table_rows"},
    "Set up": {"data": "upload_file", "models": "model_training"},
}
WORK_WITHOUT_A_STUDY = ("Data", "Models")


def main() -> None:
    st.set_page_config(layout="wide", page_icon=MARK)
    page = st.navigation(
        {
            section: [
                st.Page(PAGES / f"{name}.py", title=name.title(), icon=f":material/{icon}:", default=name == "overview")
                for name, icon in icons.items()
                if (PAGES / f"{name}.py").exists()
            ]
            for section, icons in MENU.items()
        }
    )
    st.set_page_config(page_title=f"{page.title} · Darkfigure")
    try:
        show_sidebar()
    except InputError as error:
        show_input_error(error)
        if page.title not in WORK_WITHOUT_A_STUDY:
            return
    try:
        page.run()
    except InputError as error:
        show_input_error(error)


# With a callable, a link straight to a page still passes through `main`, and so gets the filters.
app = st.App(main)
