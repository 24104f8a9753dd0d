"""Any other text, Word, RTF or PDF file: one article or several, each with a headline and perhaps a date."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from darkfigure.errors import InputError
from darkfigure.readers.news.clippings import Clipping, date_lines, is_prose, rival_date, split_clippings
from darkfigure.readers.news.documents import document_of, join_body
from darkfigure.readers.news.published import DateField, date_line, find_day, find_stamp
from darkfigure.readers.news.source import Item, NewsFile, one_line
from extraction.article import Article

_TOP_LINES = 8
_LABELLED = re.compile(r"(?i)(title|headline|date|published|posted|source|url|link)(?: on)?\s*:\s*(.+)")
_SENTENCE = re.compile(r"(?i)(?<![ap]\.m)[.!?][\"”]?$|\bblock\b|\bpolice\b|\b(was|were|said)\b")
_FULL_STOP = re.compile(r"(?:\w{4}|\b[a-z]{2,3}|[ap]\.m)\.[\"”]?$")
_RULE = re.compile(r"(?m)^[-=_*~#]{3,}[^\S\n]*$|\f")
_SOURCE_BESIDE = re.compile(r"\| ?(?!By )([^\W\d][^|:]+)$")


def recognises(file: NewsFile) -> bool:
    return True


def read(file: NewsFile) -> Iterator[Item]:
    document = document_of(file)
    parts = [(part, [line.strip() for line in part.split("\n") if line.strip()]) for part in _RULE.split(document.text)]
    parts = [(text.strip(), lines) for text, lines in parts if lines]
    if len(parts) > 1 and _are_clippings([lines for _, lines in parts], has_double_rule="\n===" in document.text):
        for text, lines in parts:
            yield from _read_part(file, lines, text)
    elif document.paragraphs:
        name_day = find_day(file.path.stem.replace("_", "-"))
        yield from _read_part(file, document.paragraphs, document.text, otherwise=name_day)


def _are_clippings(parts: list[list[str]], *, has_double_rule: bool) -> bool:
    """A single rule or a page break also parts the sections of one article, which have no dates of their own."""
    dated = [bool(_written(lines) or date_near_top(lines)) for lines in parts]
    headed = (not is_prose(lines[0]) and any(map(is_prose, lines)) for lines in parts)
    return all(dated) or ((has_double_rule or sum(dated) > 1) and all(map(max, dated, headed)))


def _read_part(file: NewsFile, lines: list[str], text: str, *, otherwise: str | None = None) -> Iterator[Item]:
    if clippings := split_clippings(lines):
        yield from read_clippings(file, clippings)
        return
    written = _written(lines)
    try:
        published = DateField(f"The date in {file.name}", file.options.date_order, lambda: [written]).read(written)
    except InputError as error:
        published = None
        yield file.warn("", str(error))
    title = _title(lines) or file.path.stem
    published = published or date_near_top([line for line in _top(lines) if line != title]) or otherwise
    text = text if document_of(file).kind == "text" else join_body(lines)
    yield from unless_several(file, _article(lines, title, published, text), lines)


def read_clippings(file: NewsFile, clippings: list[Clipping]) -> Iterator[Item]:
    dates = DateField(f"The date line of {file.name}", file.options.date_order, lambda: [c.written for c in clippings])
    for clipping in clippings:
        lines, beside = clipping.lines, _SOURCE_BESIDE.search(clipping.written)
        title = _labelled(lines, "title", "headline") or clipping.title.strip("#* ")
        article = _article(lines, title, dates.read(clipping.written), join_body(lines), beside[1] if beside else "")
        yield from unless_several(file, article, lines)


def unless_several(file: NewsFile, article: Article, lines: list[str]) -> Iterator[Item]:
    """The article, undated if it may be several: "Tuesday" in the second would fall in the first one's week."""
    if article.published and rival_date(lines, article.published, file.options.date_order):
        yield file.warn(
            "",
            "it seems to hold articles of several days, in a layout that does not show where each begins, so they are "
            "read as one with no date. Put a line of ===== between them, or save each in a file of its own.",
        )
        article = replace(article, published=None)
    yield article


def _article(lines: list[str], title: str, published: str | None, text: str, source: str = "") -> Article:
    source, url = _labelled(lines, "source") or source, _labelled(lines, "url", "link")
    return Article("", one_line(title), published, text, source, url)


def _top(lines: list[str]) -> list[str]:
    return [line.lstrip("#* ").rstrip("* ") for line in lines[:_TOP_LINES]]


def _labelled(lines: list[str], *labels: str) -> str:
    fields = {field[1].lower(): field[2] for line in reversed(_top(lines)) if (field := _LABELLED.fullmatch(line))}
    return next((fields[label] for label in labels if label in fields), "")


def _written(lines: list[str]) -> str:
    # Below an alert's own date, "Date:" is the incident's.
    bare = (mark.written for mark in date_lines(_top(lines))[:1] if not mark.label and not mark.words)
    return _labelled(lines, "published", "posted") or next(bare, "") or _labelled(lines, "date")


def _title(lines: list[str]) -> str:
    unlabelled = [line for line in _top(lines) if not _LABELLED.fullmatch(line) and re.search(r"[^\W\d]", line)]
    first = next((line for line in unlabelled if not (date_line(line) and len(line.split()) < 6)), "")
    # Headlines are exported and sentences are not, so a story's opening must not pass for one.
    is_sentence = len(first.split()) >= 8 and _FULL_STOP.search(first)
    is_headline = len(first) <= 200 and len(lines) > 1 and not is_sentence
    return _labelled(lines, "title", "headline") or (first if is_headline else "")


def date_near_top(lines: list[str]) -> str | None:
    """The stamp of a byline. One in a sentence, or below the first, is the incident's."""
    for line in lines[:_TOP_LINES]:
        if len(line) > 120 or (_SENTENCE.search(line) and len(line.split()) > 6):
            return None
        if not re.search(r"(?i)\bblock\b", line) and (stamp := find_stamp(line)):
            return stamp
    return None
