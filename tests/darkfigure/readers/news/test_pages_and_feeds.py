import socket

import pytest

STORY = "A shed was burned on Tuesday in the 300 block of Tallow Lane, the police said. " * 5
PAGE = f"""<!doctype html><html><head><title>Shed burned in Wickham | The Candle</title>{{}}</head><body>
<header><h1>The Candle</h1><p>Today is June 9, 2024</p></header><nav><a href="/">Sport</a></nav>
<article><h1>Wickham shed is burned</h1>{{}}<p>{STORY}</p><p>No one was hurt, a neighbour said later.</p></article>"""


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    def refuse(*arguments):
        pytest.fail("a reader reached for the network")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)


@pytest.mark.parametrize(
    ("head", "byline", "published"),
    [
        ('<meta property="article:published_time" content="2020-03-04T23:00:00-05:00">', "", "2020-03-04"),
        ('<script type="application/ld+json">{"@graph":[{"datePublished":"2020-03-04"}]}</script>', "", "2020-03-04"),
        ('<meta name="pdate" content="20200304">', "", "2020-03-04"),
        ('<link rel="canonical" href="https://a.example/2020/03/04/shed">', "", "2020-03-04"),
        ("", '<time datetime="2020-03-04">Wednesday</time>', "2020-03-04"),
        ("", "<p>Posted March 4th, 2020</p>", "2020-03-04"),
        ("", "", None),
    ],
)
def test_a_saved_page_gives_its_headline_text_and_own_date(read, head, byline, published):
    [article] = read("page.html", PAGE.format(head, byline)).articles
    assert (article.title, article.published) == ("Wickham shed is burned", published)
    assert STORY.strip() in article.text
    assert "Sport" not in article.text


def test_a_page_saved_as_a_single_file(read):
    top = 'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\nContent-Type: text/html\n\n'
    [article] = read("page.mhtml", top + PAGE.format("", "") + "\n--b--\n").articles
    assert article.title == "Wickham shed is burned"


RSS = """<?xml version="1.0"?><rss xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>
<title>The Candle</title><item><title>Fire &amp; theft</title><pubDate>Wed, 04 Mar 2020 22:00:00 -0500</pubDate>
<description>Short.</description><content:encoded><![CDATA[<p>It burned.</p><p>All night.</p>]]></content:encoded>
</item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>The Candle</title><entry><title>Fire &amp; theft</title>
<updated>2020-04-01T00:00:00Z</updated><published>2020-03-04T22:00:00-05:00</published>
<content type="html">&lt;p>It burned.&lt;/p>&lt;p>All night.&lt;/p></content></entry></feed>"""


@pytest.mark.parametrize("feed", [RSS, ATOM])
def test_a_feed_gives_the_fullest_text_and_the_papers_own_day(read, feed):
    [a] = read("feed.xml", feed).articles
    assert (a.title, a.published, a.source, a.text) == (
        "Fire & theft",
        "2020-03-04",
        "The Candle",
        "It burned.\n\nAll night.",
    )


def test_a_feed_cut_short_keeps_what_it_has(read):
    found = read("feed.rss", RSS.replace("</channel></rss>", "<item><tit"))
    assert len(found.articles) == 1
    assert "cut short" in found.warnings[0]


def test_a_feed_cannot_pull_in_another_file(read, tmp_path):
    (tmp_path / "private.txt").write_text("private words")
    entity = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{(tmp_path / "private.txt").as_uri()}">]><rss '
    [article] = read("feed.rss", RSS.replace("<rss ", entity).replace("&amp;", "&x;")).articles
    assert "private words" not in article.title


@pytest.mark.parametrize(
    ("name", "text", "title", "published"),
    [
        ("a.txt", "Shed burned\nBy A Reporter | March 4, 2020\n\nIt burned.", "Shed burned", "2020-03-04"),
        ("a.txt", "Title: Shed burned\nDate: 3/14/2020\n\nIt burned.", "Shed burned", "2020-03-14"),
        ("a.txt", "Shed burned\nMarch 4, 2020\nDate: March 1, 2020\nIt burned.", "Shed burned", "2020-03-04"),
        ("a.md", "4 March 2020\n# Shed burned\nIt burned.", "Shed burned", "2020-03-04"),
        ("2020_03_04.txt", "Shed burned\nIt burned.", "Shed burned", "2020-03-04"),
        ("a.txt", "Shed burned\nA shed in the town was burned on March 2, 2019.", "Shed burned", None),
        ("note.txt", "It burned.", "note", None),
    ],
)
def test_plain_text(read, name, text, title, published):
    [article] = read(name, text).articles
    assert (article.title, article.published, article.text) == (title, published, text)


def test_clippings_are_split_at_rules_and_none_takes_anothers_date(read):
    text = "Shed burned\nMarch 4, 2020\nIt burned.\n=====\nVan stolen\n{}\nIt went."
    assert [a.published for a in read("a.txt", text.format("May 6, 2020")).articles] == ["2020-03-04", "2020-05-06"]
    assert [a.published for a in read("a.txt", text.format("") + " It is gone.").articles] == ["2020-03-04", None]
