import json

import pytest

PAGE = """<html><head><title>Shop robbed</title><link rel="canonical" href="{link}">
<meta property="article:published_time" content="2022-03-09T02:10:00Z"></head>
<body><article><h1>Shop robbed</h1>{byline}<p>A shop on Pell Street was robbed of its takings, police said.</p>
</article></body></html>"""


def published(result):
    (article,) = result.articles
    minute = article.published_minute
    return article.published, minute and f"{minute // 60:02}:{minute % 60:02}"


@pytest.mark.parametrize(
    ("stamp", "city", "day", "hour"),
    [
        ("2022-03-09T02:10:00Z", "Chicago, IL", "2022-03-08", "20:10"),
        ("2022-07-09T02:10:00.000+00:00", "Chicago, IL", "2022-07-08", "21:10"),
        ("Wed, 09 Mar 2022 02:10:00 GMT", "Chicago, IL", "2022-03-08", "20:10"),
        ("Wed Mar 09 02:10:00 +0000 2022", "Chicago, IL", "2022-03-08", "20:10"),
        (1646791800, "Chicago, IL", "2022-03-08", "20:10"),
        ("2022-03-09T02:10:00-08:00", "Chicago, IL", "2022-03-09", "02:10"),
        ("Wed Mar 09 2022 02:10:00 GMT-0600", "Chicago, IL", "2022-03-09", "02:10"),
        ("3/19/2022 9:05 p.m.", "", "2022-03-19", "21:05"),
        ("2022-03-09T02:10:00Z", "", "2022-03-09", None),
        ("2022-03-09T02:10:00Z", "Nowhereton, ZZ", "2022-03-09", None),
        ("2022-03-09T00:00:00Z", "Chicago, IL", "2022-03-09", None),
        ("2022-03-09T06:00:00Z", "Chicago, IL", "2022-03-09", None),
        ("March 9, 2022; updated March 11, 2022, 4:15 PM", "", "2022-03-09", None),
    ],
)
def test_a_stamp_gives_the_local_day_and_hour(read, stamp, city, day, hour):
    row = json.dumps({"published": stamp, "text": "A shop was robbed."})
    assert published(read("stamp.jsonl", row, city=city)) == (day, hour)


def test_the_city_does_not_change_an_id(read):
    row = json.dumps({"published": "2022-03-09T02:10:00Z", "text": "A shop was robbed."})
    assert len({read("stamp.jsonl", row, city=city).articles[0].id for city in ("", "Chicago, IL")}) == 1


def test_the_hour_may_have_a_column_of_its_own(read):
    assert published(read("hour.csv", "date,time,text\n2022-03-09,4:15 PM,A shop was robbed.\n"))[1] == "16:15"


def test_a_listed_incident_is_taken_to_local_time(read):
    table = "address,date\n12 Pell St,2022-03-09T02:10:00Z\n"
    (incident,) = read("listed.csv", table, city="Chicago, IL").incidents
    assert (incident.date, incident.time) == ("2022-03-08", "20:10")


@pytest.mark.parametrize(
    ("link", "byline", "local"),
    [
        ("https://paper.example/2022/03/08/shop", "", ("2022-03-08", None)),
        ("https://paper.example/2019/05/01/shop", "", ("2022-03-09", None)),
        ("", '<p class="date">March 8, 2022 at 6:10 p.m.</p>', ("2022-03-08", "18:10")),
    ],
)
def test_with_no_city_a_page_gives_its_own_local_day(read, link, byline, local):
    assert published(read("utc.html", PAGE.format(link=link, byline=byline))) == local


@pytest.mark.parametrize(
    "content",
    [
        "Shop robbed\nPosted March 8, 2022, 8:10 p.m.\nA shop on Pell Street was robbed, police said.",
        "<rss><channel><item><title>Shop robbed</title><description>A shop was robbed.</description>"
        "<pubDate>Wed, 09 Mar 2022 02:10:00 +0000</pubDate></item></channel></rss>",
        "1 of 1 DOCUMENTS\n\nThe Courier\n\nMarch 9, 2022 Wednesday 2:10 AM GMT\n\nShop robbed\n\n"
        "LENGTH: 4 words\n\nA shop was robbed.\n\nLOAD-DATE: March 10, 2022\n",
    ],
)
def test_each_kind_of_file_keeps_its_hour(read, content):
    assert published(read("story.txt", content, city="Chicago, IL")) == ("2022-03-08", "20:10")
