"""Any other text, Word, RTF or PDF file: an article with its headline first, and perhaps a date below."""

import re
from collections.abc import Iterator

from darkfigure.errors import InputError
from darkfigure.readers.news.documents import document_of, join_body
from darkfigure.readers.news.published import DateField, date_line, find_day, find_stamp
from darkfigure.readers.news.source import Item, NewsFile, one_line
from extraction.article import Article

_TOP_LINES = 8
_LABELLED = re.compile(r"(?i)(title|headline|date|published|posted|source|url|link)(?: on)?\s*:\s*(.+)")
_SENTENCE = re.compile(r"(?i)(?<![ap]\.m)[.!?][\"”]?$|\bblock\b|\bpolice\b|\b(was|were|said)\b")
_FULL_STOP = re.compile(r"(?:\w{4}|\b[a-z]{2,3}|[ap]\.m)\.[\"”]?$")
_RULE = re.compile(r"(?m)^[-=_*~#]{3,}[^\S\n]*$|\f")
_BARE_DATE = re.compile(r"\d\d?[/.-]\d\d?[/.-]\d{2,4}")


def recognises(file: NewsFile) -> bool:
    return True


def read(file: NewsFile) -> Iterator[Item]:
    document = document_of(file)
    # Clippings pasted into one file are split at their rules, but only if each has a date of its own.
    parts = [(part, [line.strip() for line in part.split("\n") if line.strip()]) for part in _RULE.split(document.text)]
    clippings = [list(_clipping(file, lines, text.strip())) for text, lines in parts if lines]
    if len(clippings) > 1 and all(isinstance(items[-1], Article) and items[-1].published for items in clippings):
        for items in clippings:
            yield from items
    elif document.paragraphs:
        name_day = find_day(file.path.stem.replace("_", "-"))
        yield from _clipping(file, document.paragraphs, document.text, otherwise=name_day)


def _clipping(file: NewsFile, lines: list[str], text: str, *, otherwise: str | None = None) -> Iterator[Item]:
    top = [line.lstrip("#* ").rstrip("* ") for line in lines[:_TOP_LINES]]
    fields = {field[1].lower(): field[2] for line in reversed(top) if (field := _LABELLED.fullmatch(line))}
    unlabelled = [line for line in top if not _LABELLED.fullmatch(line) and re.search(r"[^\W\d]", line)]
    first = next((line for line in unlabelled if not (date_line(line) and len(line.split()) < 6)), "")
    # Headlines are exported and sentences are not, so a story's opening must not pass for one.
    is_sentence = len(first.split()) >= 8 and _FULL_STOP.search(first)
    is_headline = len(first) <= 200 and len(lines) > 1 and not is_sentence
    title = fields.get("title") or fields.get("headline") or (first if is_headline else file.path.stem)
    written = fields.get("published") or fields.get("posted") or fields.get("date")
    written = written or next(filter(_BARE_DATE.fullmatch, top), "")
    try:
        published = DateField(f"The date in {file.name}", file.options.date_order, lambda: [written]).read(written)
    except InputError as error:
        published = None
        yield file.warn("", str(error))
    published = published or date_near_top([line for line in top if line != title]) or otherwise
    text = text if document_of(file).kind == "text" else join_body(lines)
    url = fields.get("url") or fields.get("link", "")
    yield Article("", one_line(title), published, text, fields.get("source", ""), url)


def date_near_top(lines: list[str]) -> str | None:
    """The stamp of a byline. One in a sentence, or below the first, is the incident's."""
    for line in lines[:_TOP_LINES]:
        if len(line) > 120 or (_SENTENCE.search(line) and len(line.split()) > 6):
            return None
        if not re.search(r"(?i)\bblock\b", line) and (stamp := find_stamp(line)):
            return stamp
    return None
