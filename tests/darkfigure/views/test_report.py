import base64
import gzip
import hashlib
import html
import re
import subprocess
import sys

import pytest

from darkfigure.app_files import app_root
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from darkfigure.study.sample import sample_study

FILTERS = Filters((2018, 2021), ("assault", "robbery", "sexual"))
# Shared servers limit a program's address space, and a JavaScript engine asks for more than that when it starts.
LIMITED = ["sh", "-c", 'ulimit -v 8000000 && exec "$@"', "sh"] if sys.platform == "linux" else []


@pytest.fixture(scope="module")
def study():
    return BuiltStudy.open(sample_study())


@pytest.fixture(scope="module")
def report(study, tmp_path_factory):
    """The report's text, followed by what its maps and charts hold."""
    file = tmp_path_factory.mktemp("report") / "report.html"
    options = ["--output", str(file), "--year", "2018-2021", "--type", ",".join(FILTERS.types)]
    subprocess.run([*LIMITED, sys.executable, "-m", "darkfigure", "report", study.path, *options], check=True)
    page = file.read_text("utf-8")
    maps = [gzip.decompress(base64.b64decode(packed)) for packed in re.findall(r'"(H4sI[^"]+)"', page)]
    charts = [base64.b64decode(packed) for packed in re.findall(r'svg\+xml;base64,([^"]+)"', page)]
    assert len(maps) > 5 and len(charts) > 2
    return html.unescape(page) + b"".join(maps + charts).decode()


def test_it_lists_the_rows_under_the_filters_and_no_others(study, report):
    listed = study.incidents().query("status == 'unreported'")
    chosen = FILTERS.mask(listed)
    assert chosen.any() and all(reason in report for reason in listed["reason"][chosen])
    assert not any(reason in report for reason in listed["reason"][~chosen])


def test_it_gives_no_house_number(study, report):
    houses = study.incidents().query("address != exact_address and exact_address.str.match('[0-9]')")
    assert len(houses) and not [address for address in houses["exact_address"] if address in report]


def test_it_names_every_input_by_its_hash_and_every_setting(study, report):
    assert hashlib.sha256((app_root() / "data/sample/police.csv").read_bytes()).hexdigest() in report
    assert all(re.search(f"<td[^>]*>{name}", report) for name in study.settings.__struct_fields__)


def test_it_loads_nothing(report):
    assert "default-src 'none'" in report
    assert not re.search(r"""<(script|link|img|iframe)[^>]*(src|href)=["'](?!data:)""", report)
