import datetime as dt
import gzip
import io
import json
import random
import zipfile

import pandas as pd
import pytest
from msgspec.structs import replace

from darkfigure.errors import InputError
from darkfigure.pipeline.build import build_study
from darkfigure.pipeline.changes import Changes
from darkfigure.police.coverage import CoverageEdit
from darkfigure.readers.police.layout import Layout
from darkfigure.readers.police.police_files import read_police
from darkfigure.study.built import BuiltStudy
from tests.grid_town import CITY, background, outcomes, write_news, write_police, write_streets

ANY_DAY = [(dt.date.min, dt.date.max)]
HEADER = "case,occurred,offence,address,latitude,longitude"


def lines(count=400, *, order="shuffled", step=3):
    """Four rows a day from 1 March 2021."""
    rows = [
        f"21-{row * step + 1:05},{dt.date(2021, 3, 1) + dt.timedelta(row // 4)} 1{row % 4}:20,"
        f'"Theft, petty",{row % 30 + 1}00 Alder St,40.1{row % 30:02},{round(-80.10123 - row % 30 * 0.00137, 5)}'
        for row in range(count)
    ]
    if order == "shuffled":
        random.Random(1).shuffle(rows)
    return rows[::-1] if order == "newest first" else rows


def text(rows):
    return "\n".join([HEADER, *rows])


def read(folder, data, name="log.csv"):
    (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return read_police(folder / name, Layout())


@pytest.mark.parametrize("count", [400, 13_000])
def test_a_cut_anywhere_in_a_row_is_named_and_the_row_is_not_used(tmp_path, count):
    rows = lines(count)
    for kept in range(1, len(rows[-1]), 1 if count < 1000 else 17):
        police = read(tmp_path, text([*rows[:-1], rows[-1][:kept]]))
        assert "is cut short" in police.warnings[0], rows[-1][:kept]
        assert (len(police.rows), sum(police.skipped.values()), police.cut_into) == (count - 1, 1, ANY_DAY)


def test_a_whole_file_needs_no_last_line_break(tmp_path):
    rows = lines()
    for count in range(340, 400):
        police = read(tmp_path, text(rows[:count]))
        assert (len(police.rows), police.warnings, police.cut_into) == (count, [], [])


def test_a_sorted_file_loses_only_the_days_at_the_cut(tmp_path):
    [(first, last)] = read(tmp_path, text(lines(order="oldest first"))[:-30]).cut_into
    assert dt.date(2021, 6, 1) < first <= dt.date(2021, 6, 8) and last == dt.date.max
    [(first, last)] = read(tmp_path, text(lines(order="newest first"))[:-30]).cut_into
    assert first == dt.date.min and dt.date(2021, 3, 1) <= last < dt.date(2021, 3, 8)


@pytest.mark.parametrize(("count", "step", "is_cut"), [(1000, 3, True), (1001, 3, False), (1000, 1, False)])
def test_an_export_that_stops_at_a_portals_limit(tmp_path, count, step, is_cut):
    police = read(tmp_path, text(lines(count, step=step)) + "\n")
    assert police.cut_into == ANY_DAY * is_cut
    assert any("exactly 1,000 rows" in warning for warning in police.warnings) == is_cut


def test_a_server_that_says_that_it_stopped_is_believed(tmp_path):
    rows = pd.read_csv(io.StringIO(text(lines()))).to_dict("records")
    answer = {"features": [{"attributes": row} for row in rows], "exceededTransferLimit": True}
    assert read(tmp_path, json.dumps(answer), "query.json").cut_into == ANY_DAY


def test_a_cut_month_in_a_zip_loses_only_the_rest_of_that_month(tmp_path):
    rows = lines(order="oldest first")
    with zipfile.ZipFile(path := tmp_path / "months.zip", "w") as archive:
        archive.writestr("march.csv", text(rows[:80])[:-30])
        archive.writestr("later.csv", text(rows[124:]))
    police = read_police(path, Layout())
    [(first, last)] = police.cut_into
    assert police.warnings[0].startswith("march.csv is cut short")
    assert dt.date(2021, 3, 14) < first <= dt.date(2021, 3, 20) and last == dt.date(2021, 3, 31)


@pytest.mark.parametrize("name", ["log.zip", "log.xlsx", "log.csv.gz", "log.parquet"])
def test_a_cut_container_is_refused_as_cut(tmp_path, name):
    frame, path = pd.read_csv(io.StringIO(text(lines()))), tmp_path / name
    {".xlsx": frame.to_excel, ".parquet": frame.to_parquet}.get(path.suffix, frame.to_csv)(path)
    with pytest.raises(InputError, match="cut short"):
        read(tmp_path, path.read_bytes()[:-400], name)


def test_a_cut_file_that_was_then_packed_is_still_noticed(tmp_path):
    assert read(tmp_path, gzip.compress(text(lines())[:-30].encode()), "log.gz").cut_into == ANY_DAY


def test_a_cut_file_matches_stories_but_lists_none_until_its_period_is_set(tmp_path):
    path = write_police(tmp_path, [("2020-06-10 21:00", "Robbery", "1000 block Elder St"), *background()])
    path.write_bytes(path.read_bytes()[:-25])
    news = write_news(tmp_path, [("2020-06-10", "robbery", "1012 Elder St"), ("2020-06-12", "burglary", "300 Ivy St")])
    study = tmp_path / "study"
    summary = build_study(study, Changes(police=[path], news=[news], streets=[write_streets(tmp_path)], city=CITY))
    found = outcomes(BuiltStudy.open(study))
    assert found["n1"]["status"] in ("matched", "possible") and found["n2"]["status"] == "not_covered"
    assert "cut short" in found["n2"]["reason"] and any("cut short" in warning for warning in summary.warnings())

    def vouch(settings):
        period = CoverageEdit(first=dt.date(2018, 1, 1), last=dt.date(2021, 12, 31))
        return replace(settings, police=(replace(settings.police[0], coverage=period),))

    build_study(study, Changes(edit=vouch))
    assert outcomes(BuiltStudy.open(study))["n2"]["status"] == "unreported"
