import io
import zipfile
from contextlib import suppress
from functools import cache

import pypdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from darkfigure.errors import InputError
from darkfigure.police.preview import preview_police
from darkfigure.readers.police.layout import Layout
from darkfigure.readers.police.police_files import read_police
from tests.darkfigure.readers.police.printing import Printer, fields, log, table

TABLES = {
    "ruled": {},
    "ruled, with the header once": {"header": "first page", "align": "middle", "centred": True},
    "rows that run over a page": {"split": True},
    "rules between rows only": {"rules": "rows", "align": "bottom", "centred": True},
    "no rules": {"rules": None, "split": True},
    "no rules, centred": {"rules": None, "align": "middle", "header": "first page"},
    "a spreadsheet with no room between rows": {"rules": None, "align": "bottom", "padding": 0},
    "the same, aligned at the top": {"rules": None, "padding": 0, "centred": True},
    "a narrative under each row": {"rules": None, "notes": True},
    "sideways": {"sideways": True},
}


def read(folder, data, name="log.pdf"):
    (folder / name).write_bytes(data)
    return read_police(folder / name, Layout())


def as_read(police):
    rows = police.rows.to_pylist()
    return [(row["case"], f"{row['date']:%m/%d/%Y %H:%M}", row["offence"], row["address"]) for row in rows]


def as_printed(records):
    return [(record["case"], record["occurred"], record["offence"], record["place"]) for record in records]


@cache
def one_page():
    return table(log(3))


def scan():
    Image.new("L", (80, 60), 200).save(file := io.BytesIO(), "PDF")
    return file.getvalue()


def rewritten(*files, password=None):
    writer = pypdf.PdfWriter()
    for data in files:
        writer.append(io.BytesIO(data))
    if password:
        writer.encrypt(password)
    writer.write(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("how", TABLES)
def test_a_printed_table_gives_its_records(tmp_path, how):
    police = read(tmp_path, table(log(), **TABLES[how]))
    assert (as_read(police), police.skipped) == (as_printed(log()), {})


@pytest.mark.parametrize(
    "style",
    [
        "several to a line",
        "run together",
        "one to a line",
        "labels above",
        "two lines of headings",
        "fields under a row",
        "titles and no colons",
    ],
)
def test_labelled_fields_give_their_records(tmp_path, style):
    assert as_read(read(tmp_path, fields(log(14), style))) == as_printed(log(14))


@pytest.mark.parametrize("count", [1, 2])
def test_a_quiet_days_log(tmp_path, count):
    for data in (
        table(log(count), rules=None),
        fields(log(count), "several to a line"),
        fields(log(count), "run together"),
    ):
        assert as_read(read(tmp_path, data)) == as_printed(log(count))


def test_an_american_log_of_one_day_is_read_month_first(tmp_path):
    one_day = [record | {"reported": "03/04/2024 10:00", "occurred": "03/04/2024 09:30"} for record in log(2)]
    with pytest.raises(InputError, match="day or the month"):
        read(tmp_path, table(one_day))
    assert as_read(read_police(tmp_path / "log.pdf", Layout(), city="Dayton, OH")) == as_printed(one_day)


def test_a_full_cell_is_kept_apart_from_the_one_that_it_touches(tmp_path):
    printer, records = Printer(), log(6)
    printer.line((30, "Nature", 1), (126.3, "Case Number", 1), (200, "Date Occurred", 1), (300, "Location", 1))
    for record in records:
        record["offence"] = record["offence"][:20]
        printer.line(
            *zip((30, 126.3, 200, 300), map(record.get, ("offence", "case", "occurred", "place")), strict=True)
        )
    assert as_read(read(tmp_path, printer.pdf())) == as_printed(records)


def test_a_zip_of_logs_counts_a_reprinted_record_once_and_names_what_it_cannot_read(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "logs.zip", "w") as archive:
        archive.writestr("week 1.pdf", table(log(8)[:5]))
        archive.writestr("week 2.pdf", table(log(8)[3:]))
        archive.writestr("week 3.pdf", fields(log(3, start=8), "one to a line"))
        archive.writestr("week 4.pdf", scan())
    police = read_police(path, Layout())
    assert (as_read(police), sum(police.skipped.values())) == (as_printed([*log(8), *log(3, start=8)]), 2)
    assert any("week 4.pdf is a scan" in warning for warning in police.warnings)
    assert preview_police(path, Layout(), city="").row_count == 11


def test_a_scanned_page_among_others_is_named(tmp_path):
    police = read(tmp_path, rewritten(one_page(), scan()))
    assert len(police.rows) == 3 and police.warnings[0].endswith("were not read: 2.")


def test_what_is_no_log_is_refused_with_its_cause(tmp_path):
    letter = Printer()
    letter.line((30, "On 03/14/2024 the college opened a new library."))
    crowded = Printer()
    for record in log(5):
        crowded.line((30, record["offence"]), (30.5, record["place"]), (300, record["occurred"]))
    causes = {
        "printed over each other": crowded.pdf(),
        "is a scan": scan(),
        "cut short": one_page()[:-300],
        "password": rewritten(one_page(), password="quill"),
        "no dated records": letter.pdf(),
    }
    for cause, data in causes.items():
        with pytest.raises(InputError, match=cause):
            read(tmp_path, data)


@settings(max_examples=25)
@given(st.integers(5, 2000), st.binary(max_size=4), st.integers(0, 40))
def test_damage_never_gives_a_traceback(tmp_path_factory, at, junk, lost):
    with suppress(InputError):
        assert len(read(tmp_path_factory.getbasetemp(), one_page()[:at] + junk + one_page()[at + lost :]).rows) <= 3
