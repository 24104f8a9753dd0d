import pandas as pd
import pytest


def without(rows, *columns):
    return [{name: value for name, value in row.items() if name not in columns} for row in rows]


@pytest.mark.parametrize("form", ["2015{:08}", "2015-{:06}", "15-{}"])
@pytest.mark.parametrize("newer_first", [False, True])
def test_overlap_counts_once_though_ids_changed_form_and_the_amendment_wins(assemble, town, form, newer_first):
    older = town(60)
    newer = [row | {"case_number": form.format(int(row["case_number"][4:]))} for row in town(60, start=30)]
    newer[0] |= {"offence": "Arson", "address": "9900 block of Tarn St"}
    records = assemble(*((newer, older) if newer_first else (older, newer)))
    table = records.table.to_pandas()
    assert (len(table), records.counts["overlapping"], records.counts["cases"]) == (90, 30, 90)
    assert table.loc[table["date"] == newer[0]["date"], ["type", "files_mask"]].values.tolist() == [["arson", 3]]


def test_three_exports_of_one_record_all_hold_it(assemble, town):
    table = assemble(town(40), town(40, start=5), town(40, start=10)).table.to_pandas()
    assert (len(table), (table["files_mask"] == 7).sum()) == (50, 30)


def test_unrelated_files_with_row_numbers_for_ids_do_not_merge(assemble, town):
    city = [row | {"id": number + 1} for number, row in enumerate(without(town(60), "case_number"))]
    campus = [
        row | {"address": f"{row['id']}00 block of College Rd", "latitude": row["latitude"] + 0.2} for row in city
    ]
    campus = [row | {"date": row["date"] + pd.Timedelta(hours=2)} for row in campus]
    records = assemble(city, campus)
    assert (records.counts["records"], records.counts["cases"], len(set(records.table["case"].to_pylist()))) == (
        120,
    ) * 3


def test_exports_with_no_ids_merge_on_content_and_keep_true_twins(assemble, town):
    older, newer = without(town(60), "case_number"), without(town(60, start=30), "case_number")
    records = assemble([*older, older[40]], [*newer, newer[10]])
    assert records.counts["records"] == len(set(records.table["id"].to_pylist())) == 91


def test_one_file_keeps_every_row_and_the_most_serious_stands_for_a_case(assemble, town):
    rows = town(5)
    table = assemble([*rows, rows[0], rows[1] | {"offence": "Murder"}]).table.to_pandas()
    assert table["first_of_case"].tolist() == [True, False, True, True, True, False, True]
    assert table["case"][1] == table["case"][6]
    assert table["case_number"].tolist() == [0, 4, 1, 2, 3, 0, 4]


def test_numbers_that_begin_again_each_year_are_different_cases(assemble, town):
    next_year = [
        row | {"case_number": old["case_number"]} for old, row in zip(town(30), town(30, start=365), strict=True)
    ]
    assert assemble(town(30) + next_year).counts["cases"] == assemble(town(30), next_year).counts["cases"] == 60


def test_a_file_of_robberies_does_not_replace_the_killings_of_the_same_cases(assemble, town):
    killings, robberies = ([row | {"offence": name} for row in town(30)] for name in ("Murder", "Robbery"))
    records = assemble(killings, robberies)
    assert (records.counts["records"], records.counts["cases"]) == (60, 30)


@pytest.mark.parametrize("with_ids", [False, True])
def test_a_case_with_a_row_on_either_side_of_the_overlap_keeps_both(assemble, town, with_ids):
    rows = [row | ({"id": 7000 + number} if with_ids else {}) for number, row in enumerate(town(90))]
    rows[80] |= {name: rows[3][name] for name in ("case_number", "offence", "address", "latitude", "longitude")}
    rows.insert(45, rows[45] | ({"id": 9000} if with_ids else {}))
    assert assemble(rows[:60], rows[30:]).counts["records"] == 91


@pytest.mark.parametrize("placeholder", ["REDACTED", "999999999", "Withheld under 12.3"])
def test_rows_with_a_placeholder_for_a_number_are_cases_of_their_own(assemble, town, placeholder):
    rows = [row | {"case_number": placeholder} if number % 9 == 4 else row for number, row in enumerate(town(200))]
    for records in assemble(rows), assemble(rows[:150], rows[100:]):
        assert (records.counts["records"], records.counts["cases"]) == (200, 200)
