"""A news page saved from a browser: the article without the menus round it."""

import html
import json
import logging
import re
import warnings
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

import lxml.html

from darkfigure.errors import InputError
from darkfigure.readers.news.clippings import Clipping, split_clippings
from darkfigure.readers.news.documents import document_of, html_to_text, page_html, parse_html
from darkfigure.readers.news.plain_text import date_near_top, read_clippings, unless_several
from darkfigure.readers.news.published import find_stamp
from darkfigure.readers.news.source import Item, NewsFile, one_line
from extraction.article import Article

_BYLINES = """(//h1)[last()]/following::*[self::time or contains(@class, 'date') or contains(@class, 'byline')
    or contains(@class, 'publish') or contains(@class, 'timestamp') or contains(@class, 'posted')][position() <= 3]"""
_BESIDE_THE_STORY = """//body//*[self::nav or self::aside or self::footer or contains(@class, 'comment')
    or contains(@id, 'comment') or contains(@class, 'related') or contains(@class, 'sidebar')]"""
_SAME_WORDS = 60  # rapidfuzz's score, from 0 to 100


def recognises(file: NewsFile) -> bool:
    return document_of(file).kind == "html"


def read(file: NewsFile) -> Iterator[Item]:
    with warnings.catch_warnings(action="ignore"):  # about proxies, for downloads that we never make
        import trafilatura

    logging.getLogger("trafilatura").setLevel(logging.CRITICAL)
    page = page_html(file)
    tree = parse_html(page)
    meta = {
        (tag.get("property") or tag.get("name") or tag.get("itemprop") or "").lower(): tag.get("content", "")
        for tag in reversed(list(tree.iter("meta")))
    }
    linked = _linked_data(tree)
    is_declared = "datePublished" in linked or any("published" in name for name in meta)
    if not is_declared and (clippings := _clippings(page)):
        yield from read_clippings(file, clippings)
        return
    title = _headline(tree, [linked.get("headline", ""), meta.get("og:title", ""), tree.findtext(".//title") or ""])
    main = trafilatura.extract(parse_html(page), include_comments=False) or ""
    text = re.sub(r"\n+", "\n\n", main)
    # Pages that draw their text with scripts often carry it for search engines too.
    if len(body := html_to_text(linked.get("articleBody", ""))) > 2 * len(text):
        text = body
    if not text:
        raise InputError(f"{file.name} holds no article text. Open the article, then save it as a complete web page.")
    url = next(iter(tree.xpath("//link[@rel='canonical']/@href")), "") or meta.get("og:url", "")
    published = _published(tree, meta, linked, url) or _date_below(title, document_of(file).paragraphs)
    article = Article("", title, published, text, one_line(meta.get("og:site_name", "")), str(url))
    yield from [article] if is_declared else unless_several(file, article, text.split("\n\n"))


def _clippings(page: str) -> list[Clipping]:
    """The articles of a page that lists several. Below a story of its own, a list is only of other stories."""
    tree = parse_html(page)
    for element in tree.xpath(_BESIDE_THE_STORY):
        element.drop_tree()
    lines = html_to_text(lxml.html.tostring(tree, encoding="unicode")).split("\n")
    clippings = split_clippings([line.strip() for line in lines if line.strip()])
    return clippings if clippings and clippings[0].written else []


def _linked_data(tree: Any) -> dict[str, str]:
    """The text fields of the schema.org object that describes the article."""
    waiting: list[Any] = []
    for script in tree.xpath("//script[@type='application/ld+json']/text()"):
        try:
            waiting.append(json.loads(script, strict=False))
        except (ValueError, RecursionError):
            continue  # the page's other marks remain
    found = []
    for item in waiting:
        if isinstance(item, list):
            waiting += item
        elif isinstance(item, dict):
            waiting += [item.get("@graph"), item.get("mainEntity")]
            if "datePublished" in item or "headline" in item:
                found.append(item)
    best = max(found, key=lambda item: bool(re.search("Article|Posting", str(item.get("@type")))), default={})
    whole = {key: value.encode(errors="replace").decode() for key, value in best.items() if isinstance(value, str)}
    return {key: html.unescape(value) for key, value in whole.items()}


def _headline(tree: Any, declared: list[str]) -> str:
    """The heading that the reader sees, if it agrees with what the page declares; an h1 may be the site's name."""
    from rapidfuzz import fuzz

    declared = [one_line(title) for title in declared if title.strip()]
    headings = [text for heading in tree.iter("h1") if (text := one_line(heading.text_content()))]
    if not declared:
        return max(headings, key=len, default="")
    # "Headline | The Paper": the longest part is the headline.
    titles = [max(re.split(r" [|–—-] | :: ", title), key=len) for title in declared]
    scored = [(max(fuzz.token_sort_ratio(h.lower(), title.lower()) for title in titles), h) for h in headings]
    score, heading = max(scored, key=lambda pair: pair[0], default=(0, ""))
    if score >= _SAME_WORDS or len(heading.split()) >= 6:
        return heading
    last = re.split(r" [|–—-] ", declared[0])[-1]
    return declared[0][: -len(last) - 3] if last != declared[0] and len(last.split()) <= 5 else declared[0]


def _published(tree: Any, meta: dict[str, str], linked: dict[str, str], url: str) -> str | None:
    """Only from marks that mean publication: a page also shows today's date and those of other stories."""
    named = r"publish|pub_?-?date|^(dc|dcterms|sailthru)\.(date|created|issued)|^date$|^pdate$|^article\.created"
    marks = [
        linked.get("datePublished", ""),
        *(value for name, value in meta.items() if re.search(named, name) and not re.search("modif|updat", name)),
        *tree.xpath("//*[@itemprop='datePublished']/@datetime | //*[@itemprop='datePublished']/text()"),
        linked.get("dateCreated", ""),
        *tree.xpath("(//h1)[last()]/following::time[1]/@datetime"),
        *tree.xpath("//time[@pubdate or contains(@class, 'published')]/@datetime"),
        *re.findall(r'"datePublished"\s?:\s?"([^"]{8,40})"', "".join(tree.xpath("//script/text()")))[:1],
        url,
        *(byline.text_content()[:200] for byline in tree.xpath(_BYLINES)),
    ]
    spaced = (re.sub(r"^((?:19|20)\d\d)(\d\d)(\d\d)(?!\d{3}$)", r"\1-\2-\3 ", mark.strip()) for mark in marks)
    stamps = list(filter(None, map(find_stamp, spaced)))
    if stamps and stamps[0].endswith("Z"):  # the same minute may also stand in the paper's own time
        return next((stamp for stamp in stamps if _is_local_form(stamp, stamps[0])), stamps[0])
    return next(iter(stamps), None)


def _is_local_form(stamp: str, utc: str) -> bool:
    if "T" not in stamp or stamp.endswith("Z"):
        return False
    offset = abs(datetime.fromisoformat(stamp) - datetime.fromisoformat(utc[:-1]))
    return timedelta() < offset <= timedelta(hours=12) and not offset % timedelta(hours=1)


def _date_below(title: str, paragraphs: list[str]) -> str | None:
    start = next((index for index, paragraph in enumerate(paragraphs) if one_line(paragraph) == title), None)
    return None if start is None else date_near_top(paragraphs[start + 1 :])
