import io
import json
import subprocess
import sys

import pytest
import xlsxwriter

from darkfigure.errors import InputError
from darkfigure.limits import MAX_ARTICLE_CHARACTERS

ONE = {"id": " a1", "title": "Café fire", "published": "2020-03-04", "text": "  A café <br> burned.\r\n"}
TWO = {"id": 2, "title": None, "published": 2019, "text": "A van was stolen."}


def lines(*objects):
    return "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in objects)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_json_lines_keep_id_and_text_as_they_are(read, encoding):
    first, second = read("news.jsonl", lines(ONE, TWO).encode(encoding)).articles
    assert (first.id, first.title, first.published, first.text) == tuple(ONE.values())
    assert (second.id, second.title, second.published) == ("2", "", "2019")


def test_json_lines_load_no_heavy_library(tmp_path):
    (tmp_path / "news.jsonl").write_text(lines(ONE, TWO), encoding="utf8")
    code = (
        "import sys, pathlib; from darkfigure.readers.news.news_files import read_news\n"
        "assert len(list(read_news(pathlib.Path(sys.argv[1])))) == 2\n"
        "print({'pandas', 'pyarrow', 'numpy', 'lxml', 'dateparser'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path / "news.jsonl"], text=True) == "set()\n"


@pytest.mark.parametrize(
    "broken",
    ['{"id": "x", "text": "cut', "17", '{"id": "x"}', json.dumps({"text": "x" * (MAX_ARTICLE_CHARACTERS + 1)})],
    ids=["cut", "number", "no text", "too long"],
)
def test_a_broken_line_costs_only_itself(read, broken):
    found = read("news.jsonl", f"{lines(ONE)}{broken}\n\n{lines(TWO)}")
    assert [article.id for article in found.articles] == [" a1", "2"]
    assert len(found.skipped) == 1


@pytest.mark.parametrize("shape", ["[{}]", '{{"count": 3, "articles": [{}]}}'])
def test_a_broken_item_of_a_list_costs_only_itself(read, shape):
    found = read("news.json", shape.format(f'{json.dumps(ONE)}, {{"text": oops}}, {json.dumps(TWO)}'))
    assert [article.id for article in found.articles] == [" a1", "2"]
    assert len(found.skipped) == 1


def test_half_an_emoji_and_nan_are_read(read):
    [article] = read("news.jsonl", '{"title": NaN, "text": "A fire \\ud83d here"}\n').articles
    assert (article.title, article.text) == ("", "A fire ? here")


FLAT = {"title": "Fire", "date": "2020-03-04", "text": "It burned."}


@pytest.mark.parametrize(
    "document",
    [
        [FLAT, FLAT],
        {
            "status": "ok",
            "articles": [{"title": "Fire", "publishedAt": "2020-03-04T09:00Z", "content": "It burned."}] * 2,
        },
        {
            "response": {
                "docs": [{"headline": {"main": "Fire"}, "pub_date": "4 Mar 2020", "abstract": "It burned."}] * 2
            }
        },
        {
            "results": [{"webTitle": "Fire", "webPublicationDate": 1583312400, "fields": {"body": "<p>It burned.</p>"}}]
            * 2
        },
        [{"title": {"rendered": "Fire"}, "date": "2020-03-04", "content": {"rendered": "<p>It burned.</p>"}}] * 2,
        {"hits": {"hits": [{"_id": "a", "_source": FLAT}] * 2}},
        {"title": "A feed", "description": "News", "items": [FLAT | {"text": ["It burned."]}] * 2},
        {"a": FLAT, "b": FLAT},
        {name: {"0": value, "1": value} for name, value in FLAT.items()},
        {name: [value, value] for name, value in FLAT.items()},
        {"columns": list(FLAT), "data": [list(FLAT.values())] * 2},
    ],
)
def test_the_shapes_that_apis_and_scrapers_write(read, document):
    found = read("news.json", json.dumps(document, indent=1)).articles
    assert [(a.title, a.published, a.text) for a in found] == [tuple(FLAT.values())] * 2


def test_an_article_is_not_mistaken_for_the_list_of_stories_related_to_it(read):
    document = {"title": "Fire", "body": "It burned.", "related": [{"title": "Other"}, {"title": "Another"}]}
    assert [article.text for article in read("one.json", json.dumps(document)).articles] == ["It burned."]


def test_an_article_without_an_id_keeps_the_one_it_gets(read):
    other = FLAT | {"text": "It flooded."}
    first, second = read("a.jsonl", lines(FLAT, other)).articles
    assert first.id != second.id
    assert [a.id for a in read("b.json", json.dumps([other, FLAT])).articles] == [second.id, first.id]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'Headline,Publication Date,Full Text\nFire,"March 4, 2020","It burned,\nthey said."\n'),
        ("a.csv", 'Export\n\nTITLE;Date;Body;Updated\nFire;04.03.2020;"It burned,\nthey said.";\nB;25.03.2020;b;\n'),
        ("a.txt", 'title\tdate\ttext\nFire\t43894\t"It burned,\nthey said."\n'),
    ],
)
def test_tables_of_articles(read, name, content):
    first = read(name, content).articles[0]
    assert (first.title, first.published, first.text) == ("Fire", "2020-03-04", "It burned,\nthey said.")


def test_a_workbook_whose_columns_are_known_only_by_their_values(read, made):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Article", "Ran", "Copy"])
        sheet.write_row(1, 0, [7, "2020-03-04", made.first])
    [article] = read("a.xlsx", data.getvalue()).articles
    assert (article.published, article.text) == ("2020-03-04", made.first)


def test_ambiguous_dates_are_asked_about_and_unreadable_ones_reported(read):
    table = "date,text\n03/04/2020,It burned.\nsoon,It flooded.\n"
    with pytest.raises(InputError, match="03/04/2020"):
        read("a.csv", table)
    found = read("a.csv", table, date_order="dmy")
    assert [article.published for article in found.articles] == ["2020-04-03", None]
    assert "“soon” cannot be read" in found.warnings[0]


@pytest.mark.parametrize(
    "header",
    ["victims_killed,victims_injured,suspects_killed", "# Killed,# Injured,# Subjects-Suspects Killed"],
)
def test_casualty_columns_say_what_happened(read, header):
    counts = ["1,2,0", "0,1,0", "0,0,0", "0,0,1", "1,0,1", "１,0,0"]
    rows = "".join(f'{n},"May 4, 2020",Wickham,12 Wick Rd,{c},https://a.example/{n}\n' for n, c in enumerate(counts))
    found = read("a.csv", f"Incident ID,Incident Date,City Or County,Address,{header},Source\n{rows}").incidents
    assert [(incident.type, incident.circumstance) for incident in found] == [
        ("homicide", None),
        ("assault", None),
        ("weapons", None),
        ("weapons", "suspect_shot"),
        ("homicide", None),
        ("homicide", None),
    ]
    first = found[0]
    assert (first.id, first.date, first.town, first.url) == ("0", "2020-05-04", "Wickham", "https://a.example/0")
    assert list(first.extra) == [*header.split(","), "Source"]


def test_an_incident_table_with_kinds_times_and_points(read):
    table = "when,address,type,lat,lon,injured,notes\n2020-05-04 22:30,12 Wick Rd,Armed robbery,1.5,2.5,?,Late\n"
    found = read("a.csv", table + "Total,,,,,,\n")
    [incident] = found.incidents
    assert (incident.type, incident.time, incident.latitude, incident.longitude) == ("robbery", "22:30", 1.5, 2.5)
    assert incident.extra == {"type": "Armed robbery", "injured": "?", "notes": "Late"}
    assert "not a number" in found.warnings[0]
    assert len(found.skipped) == 1


def test_a_table_of_something_else_is_refused_with_its_columns(read):
    with pytest.raises(InputError, match="DATE, TMAX"):
        read("a.csv", "DATE,TMAX\n2020-01-01,40\n")


@pytest.mark.parametrize(
    ("town", "more", "cells", "subtypes"),
    [
        ("City Or County", "Operations", "N/A", ["shooting", "shooting", None]),
        (
            "Town",
            "Category,Incident Characteristics",
            "Violence,Shot - Wounded/Injured",
            ["shooting", "shooting", None],
        ),
        ("Town", "Operations", "N/A", [None, None, None]),
    ],
)
def test_those_hit_in_a_table_of_gun_violence_were_shot(read, town, more, cells, subtypes):
    rows = [f"2020-03-04,Ohio,Wickham,300 Tallow Ln,{counts},{cells}" for counts in ("1,0", "0,2", "0,0")]
    table = "\n".join([f"Incident Date,State,{town},Address,Victims Killed,Victims Injured,{more}", *rows])
    assert [incident.subtype for incident in read("guns.csv", table).incidents] == subtypes


@pytest.mark.parametrize("heading", ["Incident", "What happened", "Type,Nature"])
def test_the_type_is_found_by_its_cells(read, heading):
    notice = "Warning," * heading.count(",")
    rows = f"2020-03-04,12 Battery Rd,knife,{notice}Armed robbery\n2020-03-05,Wick Rd,gun,{notice}Burglary\n"
    found = read("a.csv", f"date,location,Weapon,{heading}\n{rows}").incidents
    assert [incident.type for incident in found] == ["robbery", "burglary"]


PROSE = "A student said that two men took her phone as she walked home from the library late at night."


@pytest.mark.parametrize("heading", ["Description", "Comments / notes", "Body", "text"])
def test_prose_beside_a_place_is_read_with_the_cells_below_it(read, heading):
    rows = f"Robbery,Tallow Hall,14/03/2020,02/03/2020 22:00,{PROSE}\nTheft,12 Wick Rd,15/03/2020,15/03/2020,\n"
    found = read("a.csv", f"Incident,Location,Reported,Occurred,{heading}\n{rows}")
    [article], [incident] = found.articles, found.incidents
    assert article.text == f"{PROSE}\n\nIncident: Robbery\nLocation: Tallow Hall\nOccurred: 2020-03-02 22:00"
    assert (article.published, article.row.date, article.row.type) == ("2020-03-14", "2020-03-02", "robbery")
    assert PROSE not in article.row.extra.values()
    assert (incident.type, incident.address) == ("theft", "12 Wick Rd")


def test_the_day_of_a_story_is_not_given_as_the_incidents(read):
    [article] = read("a.json", json.dumps([{"date": "2020-03-04", "location": "Wick Rd", "summary": PROSE}])).articles
    assert (article.published, article.text) == ("2020-03-04", f"{PROSE}\n\nLocation: Wick Rd")


def test_a_note_beside_counts_and_a_json_text_beside_a_place_change_nothing(read):
    [incident] = read("a.csv", f"date,address,killed,notes\n2020-03-04,12 Wick Rd,1,{PROSE}\n").incidents
    assert incident.type == "homicide"
    [article] = read("a.jsonl", lines({"text": PROSE, "address": "12 Wick Rd", "type": "robbery"})).articles
    assert article.text == PROSE


def test_a_headline_is_one_clean_line_and_a_last_comma_does_no_harm(read):
    line = json.dumps(FLAT | {"title": "\x1b[32mShed\xa0fire\x1b[0m\nat night\0"})
    assert read("a.jsonl", f"{line[:-1]},}}\n").articles[0].title == "Shed fire at night"


@pytest.mark.parametrize("written", ["-78.5", "－７８．５", "(78.5)", "78.5-", "78.5° W"])
def test_degrees_as_people_write_them(read, written):
    found = read("a.csv", f"date,address,lat,lon\n2020-03-04,Wick Rd,38.5,{written}\n2020-03-04,Wick Rd,38.5,far\n")
    assert [incident.longitude for incident in found.incidents] == [-78.5, None]
    assert len(found.warnings) == 1
