import re
import tomllib

from hypothesis import given
from hypothesis import strategies as st

from darkfigure.app_files import app_root
from darkfigure.limits import MAX_FILE_BYTES
from darkfigure.ui.markdown import literal


def test_the_server_is_private_by_default_and_takes_what_the_readers_take():
    config = tomllib.loads((app_root() / ".streamlit" / "config.toml").read_text())
    assert config["server"]["address"] == "127.0.0.1"
    assert set(config["server"]["allowedHosts"]) == {"localhost", "127.0.0.1"}
    assert config["browser"]["gatherUsageStats"] is config["server"]["showEmailPrompt"] is False
    assert config["server"]["maxUploadSize"] * 2**20 == MAX_FILE_BYTES


@given(st.text("ab1 \n*_`[]()<>!$:\\#|~@.-"))
def test_literal_text_keeps_every_character_and_leaves_no_mark_unescaped(text):
    markdown = literal(text).replace("\u2060", "")
    assert re.sub(r"\\(.)", r"\1", markdown) == " ".join(text.split())
    assert re.fullmatch(r"([ab1 ]|\\.)*", markdown)


def test_a_time_of_day_gains_no_hidden_character():
    assert literal("From 22:00 on: late") == r"From 22\:00 on\: late"
