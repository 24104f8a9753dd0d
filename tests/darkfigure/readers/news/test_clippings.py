import io
import zipfile

import pytest

from darkfigure.errors import InputError

STORIES = [
    ("Shed burned", "March 4, 2020", "A shed was burned on Tuesday in the 300 block of Tallow Lane, the police said."),
    ("Police: Van stolen", "June 7, 2020", "A van was stolen on Friday near Wick Road and Taper Street."),
    ("Window broken", "May 9, 2020", "A window was broken on Monday at a shop on Snuff Street."),
]
DAYS = ["2020-03-04", "2020-06-07", "2020-05-09"]
LAYOUTS = {
    "labels": "Old Papers~{title}~Date: {day}~Source: The Candle~Section: Local~{text}~Copyright 2020 The Candle",
    "bar": "{title}~{day} | The Candle~15 Words~{text}~https://a.example/1",
    "byline": "{title}~By Writer {letter}~The Candle, {day}~{text}",
    "bylines with dates": "{title}~By Ann {letter}son | {day}~{text}",
    "date first": "{day}~{title}~{text}",
    "all labelled": "Headline: {title}~Paper: The Candle~Issue: {day}~{text}",
}


def batch(layout, stories=STORIES):
    told = (layout.format(title=t, day=d, text=x, letter="ABC"[n]) for n, (t, d, x) in enumerate(stories))
    return "~".join(told).split("~")


@pytest.mark.parametrize("container", ["txt", "html", "rtf", "docx", "pdf"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_batch_is_split_where_its_headers_repeat(read, made, layout, container):
    found = read(f"batch.{container}", getattr(made, container)(batch(LAYOUTS[layout]))).articles
    assert [(a.title, a.published) for a in found] == [(s[0], day) for s, day in zip(STORIES, DAYS, strict=True)]
    assert [[s[2] in a.text for s in STORIES].index(True) for a in found] == [0, 1, 2]


def test_a_covers_date_is_no_articles(read, made):
    found = read("a.txt", made.txt(["Your results", "July 1, 2024", *batch(LAYOUTS["bar"])])).articles
    assert [(a.published, a.source) for a in found] == [(day, "The Candle") for day in DAYS]


def test_labelled_lines_stay_with_their_own_date(read, made):
    found = read("a.txt", made.txt(batch("Location: Hall {letter}~Date: {day}~{text}"))).articles
    assert [(a.text[:16], a.published) for a in found] == [
        (f"Location: Hall {n}", d) for n, d in zip("ABC", DAYS, strict=True)
    ]


def test_a_batchs_dates_show_their_order_or_it_is_asked_for(read, made):
    def dated(*days):
        return made.txt(batch(LAYOUTS["bar"], [(t, day, x) for (t, _, x), day in zip(STORIES, days, strict=False)]))

    assert [a.published for a in read("a.txt", dated("03/04/2020", "25/06/2020")).articles] == [
        "2020-04-03",
        "2020-06-25",
    ]
    with pytest.raises(InputError, match="03/04/2020"):
        read("a.txt", dated("03/04/2020", "05/06/2020"))


@pytest.mark.parametrize(
    "lines",
    [
        ["Shed burned", "March 4, 2020", STORIES[0][2], "June 7, 2020", STORIES[1][2]],
        ["Shed burned", "Posted: March 4, 2020", STORIES[0][2], "Van stolen", "March 1, 2020", STORIES[1][2]],
        batch("{title}~{text}~Published {day}"),
        ["March 4, 2020", "Robbery tonight at Wick Hall", "June 7, 2020", "Fire last night on Taper Street"],
    ],
    ids=["no second headline", "unlike headers", "dates below", "no full stops"],
)
def test_a_batch_that_cannot_be_split_has_no_date(read, made, lines):
    found = read("2020-03-04.txt", made.txt(lines))
    assert [article.published for article in found.articles] == [None]
    assert "several days" in found.warnings[0]


@pytest.mark.parametrize(
    "below",
    [
        ["March 1, 2020", STORIES[1][2], "March 2, 2020", STORIES[2][2]],
        ["Occurred: January 2, 2019", STORIES[1][2], "Updated March 9, 2020", STORIES[2][2]],
        ["The van was found on", "June 2, 2019, near the end of the road by", "the river."],
        ["More stories", "Van stolen", "June 7, 2019"],
        ["7/1/24, 6:06 PM Shed Burned", STORIES[1][2]],
        ["___", "Earlier", STORIES[1][2]],
    ],
    ids=["blotter", "other dates", "wrapped", "links", "printed", "sections"],
)
def test_one_article_with_other_dates_in_it_keeps_its_own(read, made, below):
    found = read("a.txt", made.txt(["Shed burned", "By Ann Writer | March 4, 2020", made.first, *below]))
    assert [article.published for article in found.articles] == ["2020-03-04"]


def test_a_pages_comments_are_not_articles(read):
    comment = "<div class='comment'><p>A Reader<p>March 9, 2020<p>That was a very fine shed, and I shall miss it.</div>"
    page = f"<html><body><article><h1>Shed burned</h1><p>March 4, 2020<p>{STORIES[0][2] * 4}</article>{comment}"
    assert [article.published for article in read("a.html", page).articles] == ["2020-03-04"]


@pytest.mark.parametrize(
    "record",
    [
        "<hit><article><headline><p>{0}</p></headline><leadParagraph><p>It began.</p></leadParagraph><tailParagraphs>"
        "<p>{2}</p></tailParagraphs><publicationDate><date>{1}</date></publicationDate></article></hit>",
        "<a><meta><title>{0}</title><pubdate>{1}</pubdate></meta><body><p>It <b>began</b>.</p><p>{2}</p></body></a>",
        '<story date="{1}"><title>{0}</title><text><p>It began.</p><p>{2}</p></text></story>',
    ],
)
def test_xml_gives_an_article_for_each_element_that_repeats(read, record):
    records = "".join(record.format(*story) for story in STORIES)
    found = read("a.xml", f'<?xml version="1.0"?><reply xmlns="urn:x"><set>{records}</set></reply>').articles
    assert [(a.title, a.published, a.text) for a in found] == [
        (title, day, f"It began.\n\n{text}") for (title, _, text), day in zip(STORIES, DAYS, strict=True)
    ]


def test_xml_of_something_else_is_refused(read):
    with pytest.raises(InputError, match="no headline or text"):
        read("a.xml", "<settings><size>3</size><colour>red</colour></settings>")


def test_a_word_file_that_refers_to_a_missing_picture(read, made):
    whole = zipfile.ZipFile(io.BytesIO(made.docx(made.exports["nexis"])))
    members = {name: whole.read(name) for name in whole.namelist()}
    link = b'<Relationship Id="x" Type="urn:image" Target="NULL"/></Relationships>'
    members["word/_rels/document.xml.rels"] = members["word/_rels/document.xml.rels"].replace(b"</Relationships>", link)
    assert len(read("a.docx", made.zip(members)).articles) == 2


@pytest.mark.parametrize("note", ["Correction Appended", "Late Edition"])
def test_a_note_below_the_source_is_not_the_source(read, made, note):
    lines = ["Van stolen", "The Candle", note, "Length: 12 words", "Body", made.second, "End of Document"]
    assert read("a.docx", made.docx(lines)).articles[0].source == "The Candle"
