import datetime as dt

from streamlit.testing.v1 import AppTest

from darkfigure.app_files import STUDY_VARIABLE, app_root

STORY = "A shop in the 900 block of Heron Street was robbed on Monday, police said."


def test_a_pasted_story_is_dated_only_from_a_day_that_the_user_gives(tmp_path, monkeypatch):
    monkeypatch.setenv(STUDY_VARIABLE, str(tmp_path))  # no study, so the shipped models read
    page = AppTest.from_file(app_root() / "pages" / "models.py", default_timeout=120).run()
    assert "2024-03" in page.dataframe[0].value.to_string()
    page.text_area[0].set_value(STORY).run()
    assert "2024" not in page.dataframe[0].value.to_string()
    page.date_input[0].set_value(dt.date(2019, 5, 8)).run()
    page.text_area[0].set_value(f"{STORY} No one was hurt.").run()
    assert "2019-05-06" in page.dataframe[0].value.to_string()
