"""Classic LexisNexis exports (TXT, HTML, Word): "3 of 50 DOCUMENTS", then a header, labels in capitals, and text."""

import re
from collections.abc import Iterator

from darkfigure.readers.news.documents import (
    COPYRIGHT,
    EDITION,
    ERROR_NOTICE,
    NOT_AN_ARTICLE,
    document_of,
    html_to_text,
    position,
)
from darkfigure.readers.news.published import date_line, find_day, with_hour
from darkfigure.readers.news.source import Item, NewsFile, check_count, one_line
from extraction.article import Article

_COUNTER = re.compile(
    r"(?im)^[^\S\n]{0,80}(?:(?:FOCUS - )?\d{1,6} (?:of|de|van|von|di|sur) (\d{1,6}) DO[CK]UMENT(?:S|OS?|EN|E|I)?"
    r"|Do[ck]ument \d{1,6} (?:von|de|sur|van) (\d{1,6}))[^\S\n]*$"
)
_HTML_START = re.compile(r"(?i)<DOCFULL>\s*-->")
_CENTRED_COPYRIGHT = re.compile(r"(?m)^ {4,60}Copyright \d{4}.*(?:\n {4}.+)*")
_HEADER_LABELS = (
    "BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|HEADLINE|SOURCE|SERIES|NAME|SHOW|ANCHORS?|GUESTS?|REPORTERS?|EDITION|"
    "AUTOR|RUBRIK|LÄNGE|AUTEUR|RUBRIQUE|LONGUEUR|ORIGINE-DEPECHE|SECCIÓN|EXTENSIÓN|LENGTE"
)
_LAST_LABELS = "LOAD-DATE|LANGUAGE|PUBLICATION-TYPE|UPDATE|SPRACHE|DATE-CHARGEMENT|LANGUE"
_OTHER_LABELS = (
    "GRAPHIC|GRAFIK|URL|NOTES?|TYPE|DOCUMENT-TYPE|DISTRIBUTION|JOURNAL-CODE|SUBJECT|PERSON|ORGANIZATION|COMPANY|"
    "INDUSTRY|GEOGRAPHIC|COUNTRY|STATE|CITY|TICKER|CORRECTION(?:-DATE)?|CATEGORY"
)
_HEADER = re.compile(rf"({_HEADER_LABELS}):\s*(.*)", re.DOTALL)
_LAST = re.compile(rf"({_LAST_LABELS}):")
_TRAILER = re.compile(rf"({_LAST_LABELS}|{_OTHER_LABELS}):")
_ANY_LABEL = re.compile(r"[A-Z-]{3,20}:")
_LENGTH = re.compile(r"LENGTH: [\d,]+ words")
_REQUESTED = re.compile(r"(?m)^\s{0,9}(?:Download|Print|Email) Request:[^:\n]{0,40}: *([\d, -]+)$")


def recognises(file: NewsFile) -> bool:
    document = document_of(file)
    return bool(_COUNTER.search(document.text) or _is_marked_html(file)) or (
        document.has(_LENGTH) and any(map(_LAST.match, document.paragraphs))
    )


def read(file: NewsFile) -> Iterator[Item]:
    text = document_of(file).text
    counter = _COUNTER.search(text)
    if counter:
        parts = _COUNTER.split(text)[3::3]
    elif _is_marked_html(file):
        parts = [html_to_text(part) for part in _HTML_START.split(file.text)[1:]]
    else:
        parts = [part for part in _CENTRED_COPYRIGHT.split(text) if part.strip()]
    found = 0
    for number, part in enumerate(parts, 1):
        article = _article(_paragraphs(part))
        found += article is not None
        yield article or file.skip(f"article {number}", NOT_AN_ARTICLE)
    announced = _requested(text[: counter.start()]) or int(counter[1] or counter[2]) if counter else None
    yield from check_count(file, announced=announced, found=found)


def _is_marked_html(file: NewsFile) -> bool:
    return document_of(file).kind == "html" and _HTML_START.search(file.text) is not None


def _requested(cover: str) -> int | None:
    """The size of a request such as "Selected Items: 1-10, 14"."""
    request = _REQUESTED.search(cover)
    ranges = re.findall(r"(\d{1,6})(?: ?- ?(\d{1,6}))?", request[1]) if request else []
    return sum(int(last or first) - int(first) + 1 for first, last in ranges) or None


def _paragraphs(part: str) -> list[str]:
    if not re.search(r"\n\s*\n", part.strip()):  # a PDF, or text saved with no blank lines
        part = part.replace("\n", "\n\n")
    part = re.sub(rf"\n(?=({_HEADER_LABELS}|{_LAST_LABELS}|BODY):)", "\n\n", part)
    return [paragraph.strip() for paragraph in re.split(r"\n[^\S\n]*\n", part) if paragraph.strip()]


def _article(paragraphs: list[str]) -> Article | None:
    labelled = position(paragraphs[:10], _HEADER)
    dated, published, source = _dateline(paragraphs[: labelled or 5])
    if labelled is None and (dated is None or any(map(ERROR_NOTICE.match, paragraphs[-2:]))):
        return None
    top = min(2, labelled or 0) if dated is None else dated + 1
    while top < len(paragraphs) and EDITION.match(one_line(paragraphs[top])):
        top += 1
    start = top + 1 if labelled is None else labelled
    # Whatever stands above the length is header: a transcript's headline follows its first label.
    start = max(start, position(paragraphs[:14], _LENGTH) or 0)
    while start < len(paragraphs) and _HEADER.match(paragraphs[start]):
        start += 1
    fields = {field[1]: one_line(field[2]) for part in paragraphs[top:start] if (field := _HEADER.match(part))}
    late = position(paragraphs[:start], _HEADER, start=top)
    unlabelled = (part for part in paragraphs[top:start] if not _ANY_LABEL.match(part))
    title = "; ".join(map(one_line, paragraphs[top : start if late is None else late] or unlabelled))
    end = position(paragraphs, _LAST, start=start)
    end = len(paragraphs) if end is None else end
    while end > start + 1 and (_TRAILER.match(paragraphs[end - 1]) or COPYRIGHT.match(paragraphs[end - 1])):
        end -= 1
    text = "\n\n".join(paragraphs[start:end]).removeprefix("BODY:").strip()
    if text and "DATELINE" in fields:
        text = f"{fields['DATELINE']} — {text}"
    loaded = next((day[:4] for line in paragraphs[end:] if _LAST.match(line) and (day := find_day(line))), None)
    return Article("", fields.get("HEADLINE", title), published or loaded, text, source)


def _dateline(header: list[str]) -> tuple[int | None, str | None, str]:
    """Which paragraph holds the date, the date, and the paper's name above it."""
    source = ""
    for index, paragraph in enumerate(header):
        for line in paragraph.split("\n"):
            if published := date_line(line):
                return index, with_hour(published, line), source
            if line.strip() and not COPYRIGHT.match(line.strip()):
                source = source or one_line(line)
    return None, None, source
