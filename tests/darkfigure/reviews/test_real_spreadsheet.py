"""The sheet for police comment is opened, filled in and saved by LibreOffice Calc, and then read back."""

import shutil
import subprocess
from xml.sax.saxutils import escape

import pytest
from typer.testing import CliRunner

from darkfigure.commands.cli import make_app
from darkfigure.pipeline.build import build_study
from darkfigure.pipeline.changes import Changes
from darkfigure.readers.tables import read_table
from darkfigure.study.built import BuiltStudy
from darkfigure.study.replies import SHEET_COLUMNS
from tests import grid_town
from tests.programs import needed_program

OUTLET = "Café “Notes”, Marlow"
# Calc takes the second for a number, and the third for a day.
REPLIES = ['Yes; see #2020-001234, filed "late" by Sgt. Muñoz', "48213", "2020-06-12"]
FILTERS = {"xlsx": "Calc MS Excel 2007 XML", "ods": "calc8", "csv": "Text - txt - csv (StarCalc)"}


def darkfigure(command, *words):
    return CliRunner().invoke(make_app(), [command, *map(str, words)], catch_exceptions=False).output


def run_in_calc(program, folder, lines):
    start = [program, f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless", "--norestore"]
    subprocess.run([*start, "--terminate_after_init"], check=True, timeout=300)
    code = "\n".join(["Sub Main", "Dim options(0) As New com.sun.star.beans.PropertyValue", *lines, "End Sub"])
    (folder / "profile/user/basic/Standard/Module1.xba").write_text(
        '<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1" '
        f'script:language="StarBasic">{escape(code)}</script:module>',
        "utf-8",
    )
    subprocess.run([*start, "macro:///Standard.Module1.Main"], check=True, timeout=300)


def filling_in(sheet):
    """Basic that types the replies into the sheet, and saves it in each format."""
    # With no window there is no dialog for a CSV, so this answers it: commas, quotation marks and UTF-8.
    yield 'options(0).Name = "FilterOptions" : options(0).Value = "44,34,76"'
    yield f'book = StarDesktop.loadComponentFromURL("{sheet.as_uri()}", "_blank", 0, options())'
    for row, reply in enumerate(REPLIES, start=1):
        typed = reply.replace('"', '""')
        yield f'book.Sheets(0).getCellByPosition({SHEET_COLUMNS.index("reply")}, {row}).FormulaLocal = "{typed}"'
    for suffix, name in FILTERS.items():
        yield f'options(0).Name = "FilterName" : options(0).Value = "{name}"'
        yield f'book.storeToURL("{sheet.as_uri()}-back.{suffix}", options())'
    yield "book.close(True)"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    program, folder = needed_program("soffice", "libreoffice"), tmp_path_factory.mktemp("calc")
    rows = [(f"n{day}", f"2020-06-{day}", "robbery", f"{day - 1}21 Elder St", OUTLET) for day in (10, 11, 12)]
    news = grid_town.write_csv(folder / "news.csv", ["id", "date", "type", "address", "source"], rows)
    files = {"police": [grid_town.write_police(folder, grid_town.background())], "news": [news]}
    build_study(folder / "study", Changes(**files, streets=[grid_town.write_streets(folder)], city=grid_town.CITY))
    sheets = [folder / "sheet.xlsx", folder / "sheet.csv"]
    for sheet in sheets:
        darkfigure("export", folder / "study", "comment_sheet", "--output", sheet)
    run_in_calc(program, folder, [line for sheet in sheets for line in filling_in(sheet)])
    return folder


@pytest.mark.parametrize("returned", FILTERS)
@pytest.mark.parametrize("sent", ["xlsx", "csv"])
def test_replies_typed_in_calc_reach_their_incidents(folder, tmp_path, sent, returned):
    study, back = shutil.copytree(folder / "study", tmp_path / "study"), folder / f"sheet.{sent}-back.{returned}"
    said = darkfigure("replies", study, back)
    assert "added to the notes: 3." in said and "not read" not in said
    notes = BuiltStudy.open(study).incidents().set_index("id")["note"]
    sheet = read_table(back).to_pydict()
    assert sheet["source"] == [OUTLET] * 3
    assert [notes[one.removeprefix("DF-")] for one in sheet["reference"]] == [f"Police reply: {one}" for one in REPLIES]
