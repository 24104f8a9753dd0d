"""Factiva exports (HTML, RTF, PDF, text): each article closes with "Document" and its accession number."""

import re
from collections.abc import Iterator

from darkfigure.readers.news.documents import (
    COPYRIGHT,
    NOT_AN_ARTICLE,
    ParagraphFile,
    document_of,
    join_body,
    position,
    split_after,
)
from darkfigure.readers.news.published import date_line, with_hour
from darkfigure.readers.news.source import Item, NewsFile, check_count, one_line
from extraction.article import Article

_END = re.compile(r"(?:AN\s+)?(?:Do[ck]umento?|Документ|文件|文書)\s+([A-Za-z0-9]{5,14}\d{6}[A-Za-z0-9]{5,12})")
_WORD_COUNT = re.compile(r"\d[\d,. ]{0,8} ?[^\W\d]{1,12}")
_CLOCK = re.compile(r"\d\d?:\d\d.{0,12}")
_LANGUAGE = re.compile(r"(English|Englisch|Anglais|Inglés|Inglese|Inglês|German|Deutsch|French|Français|Spanish)$")
_BYLINE = re.compile(r"(?i)(by|von|par|por) |special to |.*\b(staff|correspondent|reporter|writer)s?\b")
_RESULTS = re.compile(
    r"(?im)^(?:Results Found|Gefundene Ergebnisse|Résultats trouvés|Resultados encontrados|Risultati trovati)"
    r"\s+(\d[\d,.]{0,8})$"
)
# With "Full article plus indexing", a code stands before each field.
_CODE = re.compile(
    r"(CLM|SE|HD|BY|CR|WC|PD|ET|SN|SC|NGC|GC|ED|PG|VOL|LA|CY|LP|TD|CT|RF|ART|CO|IN|NS|RE|IPC|IPD|PUB|AN)(?:\s+(.*))?",
    re.DOTALL,
)


def recognises(file: NewsFile) -> bool:
    return document_of(file).has(_END)


def read(file: NewsFile) -> Iterator[Item]:
    document = document_of(file)
    *parts, rest = split_after(document.paragraphs, _END)
    found = 0
    for number, part in enumerate(parts, 1):
        accession = part[-1].split()[-1]
        article = _coded_article(part[:-1], accession) or _article(part[:-1], accession, document)
        found += article is not None
        yield article or file.skip(f"article {number} ({accession})", NOT_AN_ARTICLE)
    if unfinished := _coded_article(rest, "") or _article(rest, "", document):
        found += 1
        yield unfinished
        yield file.warn(f"article {len(parts) + 1}", "the file ends in the middle of it. Download the file again.")
    results = _RESULTS.search("\n".join(rest))
    yield from check_count(file, announced=int(re.sub(r"\D", "", results[1])) if results else None, found=found)


def _article(part: list[str], accession: str, document: ParagraphFile) -> Article | None:
    counts = (at for at in range(len(part) - 1) if _WORD_COUNT.fullmatch(part[at]) and date_line(part[at + 1]))
    counted = next(counts, None)
    # Web news and pictures have no word count.
    dates = (at for at in range(1, min(6, len(part))) if accession and date_line(part[at]))
    dated = next(dates, None) if counted is None else counted + 1
    if dated is None:
        return None
    above, below = part[: dated if counted is None else counted], part[dated + 1 :]
    hour = below.pop(0) if below and _CLOCK.fullmatch(below[0]) else ""
    language = position(below[:10], _LANGUAGE)
    start = position(below[:12], COPYRIGHT, start=language or 1)
    start = (language or 1) if start is None else start
    title = _title(above[-6:], document)
    published = with_hour(date_line(part[dated]), f"{part[dated]} {hour}")
    return Article(accession, title, published, join_body(below[start + 1 :]), "".join(below[:1]))


def _title(lines: list[str], document: ParagraphFile) -> str:
    """Above the word count stand a section, the headline and a byline, and only the headline is always there."""
    if bold := [line for line in lines if line in document.headlines]:
        return one_line(max(bold[-2:], key=len))
    lines = [line for line in lines if not re.search(r"\.{5}", line)]  # a table of contents
    unsigned = [line for line in lines if len(line) > 70 or not _BYLINE.match(line)] or lines
    if not unsigned:
        return ""
    longest = max(range(len(unsigned)), key=lambda index: len(unsigned[index]))
    wrapped = document.kind == "pdf" and len(unsigned[longest]) > 75
    return one_line(" ".join(unsigned[longest : longest + 1 + wrapped]))


def _coded_article(part: list[str], accession: str) -> Article | None:
    codes = [_CODE.fullmatch(line) for line in part]
    headline = next((code for code in codes if code and code[1] == "HD"), None)
    if not headline or not any(code and code[1] == "PD" for code in codes):
        return None
    fields: dict[str, list[str]] = {}
    current: list[str] = []
    for line, code in zip(part, codes, strict=True):
        # Where codes have cells of their own, a paragraph that opens with "IN" or "BY" is only text.
        if code and code[1] not in fields and (headline[2] or not code[2]):
            current = fields[code[1]] = [code[2]] if code[2] else []
        else:
            current.append(line)
    title, day, hour, source = (one_line(" ".join(fields.get(code, []))) for code in ("HD", "PD", "ET", "SN"))
    return Article(
        accession,
        title,
        with_hour(date_line(day), hour),
        join_body(fields.get("LP", []) + fields.get("TD", [])),
        source,
    )
