"""What people get wrong in study.toml."""

import datetime as dt

import pytest
from msgspec.structs import replace

from darkfigure.errors import InputError
from darkfigure.exports.catalogue import TABLES, export_table
from darkfigure.police.coverage import CoverageEdit
from darkfigure.store.settings import load_settings
from darkfigure.study.filters import Filters
from darkfigure.views.police_files import coverage_table
from tests.reviewing import of, rebuilt, small_study

POLICE = '[[police]]\nfile = "log.csv"\n'


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ('format = 2\ncitty = "Marlow"', "no setting named “citty”. Did you mean “city”?"),
        ("formt = 2", "Did you mean “format”?"),
        ('format = 1\n[offense_types]\nA = "theft"', "Did you mean “offence_types”?"),
        (
            f'format = 2\n{POLICE}[police.layout]\nTimeZone = "UTC"',
            "“TimeZone” under [police.layout]. Did you mean “time_zone”?",
        ),
        ('format = 2\n[[news]]\nfile = "a.csv"\ndateorder = "dmy"', "under [news]. Did you mean “date_order”?"),
        (f'format = 2\n{POLICE}city = "Marlow"', "Move it to the top of the file"),
        (f"format = 2\n{POLICE}[police.coverage]\nzzz = 1", "The settings there are first, last, gaps, types, area."),
        (
            f"format = 2\n{POLICE}[police.coverage]\nfirst = 2020-01-02\nlast = 2019-03-04",
            "log.csv, the first day (2020-01-02) is after the last (2019-03-04)",
        ),
    ],
)
def test_a_mistake_is_refused_with_the_way_to_mend_it(tmp_path, written, said):
    (tmp_path / "study.toml").write_text(written)
    with pytest.raises(InputError, match=r"study\.toml") as refusal:
        load_settings(tmp_path / "study.toml")
    assert said in str(refusal.value)


def test_a_period_that_holds_no_day_never_crashes_or_lists_a_row(tmp_path):
    def covering(**days):
        return lambda settings: replace(settings, police=(replace(settings.police[0], coverage=CoverageEdit(**days)),))

    study = small_study(tmp_path)
    with pytest.raises(InputError, match="is after the last"):
        rebuilt(study, edit=covering(first=dt.date(2021, 1, 1), last=dt.date(2020, 1, 1)))
    study = rebuilt(study, edit=covering(first=dt.date(2030, 1, 1)))  # after the last day that is inferred
    assert of(study, "n1")["status"] == "not_covered"
    assert len(coverage_table(study).table) == 1
    assert not len({name: export_table(study, name, Filters(), True) for name in TABLES}["unreported"])
