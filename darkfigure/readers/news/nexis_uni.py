"""Nexis Uni and Lexis+ exports: an optional cover list, then articles that each close with "End of Document"."""

import re
from collections.abc import Iterator

from darkfigure.readers.news.documents import (
    COPYRIGHT,
    EDITION,
    ERROR_NOTICE,
    NOT_AN_ARTICLE,
    ParagraphFile,
    document_of,
    join_body,
    position,
    split_after,
)
from darkfigure.readers.news.published import date_line, find_day, with_hour
from darkfigure.readers.news.source import Item, NewsFile, check_count, one_line
from extraction.article import Article

_END = re.compile(r"(?i)End of Document|Ende des Dokuments|Fin du document|Fin del documento|Einde van( het)? document")
_BODY = re.compile(r"(Body|Text|Textkörper|Corps|Cuerpo|Hoofdtekst):?$")
_FIELD = re.compile(r"(Section|Length|Byline|Dateline|Highlight|Anchors|Guests|Rubrik|Länge|Longueur|Autor) ?:\s*(.*)")
_TRAILER = re.compile(r"Classification$|Load-Date ?:|Language: [A-Z]{4}|Publication-Type:")
_HEADING = re.compile(r"ABSTRACT|FULL TEXT|Graphic|Link to (Image|PDF).{0,20}")
_COUNT = re.compile(r"(?:Documents?|Dokumente?|Documentos|Documenten|Results) \((\d{1,6})\)")
_JOB = re.compile(r"(?i)(Job Number|Auftragsnummer|Numéro de (job|tâche)) ?:.*")
_LISTED = re.compile(r"(\d{1,5})\.\s+(.+)", re.DOTALL)
_LONGEST_HEADER = 8


def recognises(file: NewsFile) -> bool:
    document = document_of(file)
    labelled = any(_BODY.match(line) or _FIELD.match(line) or _TRAILER.match(line) for line in document.paragraphs)
    return (document.has(_END) and labelled) or (document.has(_JOB) and document.has(_COUNT))


def read(file: NewsFile) -> Iterator[Item]:
    document = document_of(file)
    *parts, rest = split_after(document.paragraphs, _END)
    parts = [part[:-1] for part in parts]
    if any(_BODY.match(line) for line in rest):
        parts.append(rest)
        yield file.warn(f"article {len(parts)}", "the file ends in the middle of it. Download the file again.")
    if not parts:
        yield file.warn("", "it is only the list of a download's documents, which are in files of their own.")
        return
    found = 0
    for number, part in enumerate(parts, 1):
        article = _article(part, document)
        found += article is not None
        yield article or file.skip(f"article {number}", NOT_AN_ARTICLE)
    counts = (int(count[1]) for line in parts[0][:20] if (count := _COUNT.fullmatch(line)))
    yield from check_count(file, announced=next(counts, None), found=found)


def _article(part: list[str], document: ParagraphFile) -> Article | None:
    body = position(part, _BODY)
    before_body = part[:body]
    labels = (index for index, line in enumerate(before_body) if index and _opens_labels(line))
    header = before_body[: next(labels, None)]
    recent = range(max(1, len(header) - 5), len(header)) if len(header) < len(part) else range(1, min(5, len(part)))
    dated = next((index for index in reversed(recent) if date_line(header[index])), None)
    if dated is None and body is None:
        return None
    title, source = _title_and_source(header[:dated], document)
    fields = {field[1]: field[2] for line in before_body[len(header) :] if (field := _FIELD.match(line))}
    if body is None:
        body = (dated or 0) if len(header) == len(part) else len(header)
        while body + 1 < len(part) and (_FIELD.match(part[body + 1]) or COPYRIGHT.match(part[body + 1])):
            body += 1
    lines = part[body + 1 : position(part, _TRAILER, start=body + 1)]
    text = join_body([line for line in lines if not _HEADING.fullmatch(line)], dateline=fields.get("Dateline", ""))
    # The day of loading is often later than that of publication, so it gives only the year.
    loaded = next((day[:4] for line in part if line.startswith("Load-Date") and (day := find_day(line))), None)
    published = loaded if dated is None else with_hour(date_line(header[dated]), header[dated])
    return Article("", title, published, text, source)


def _opens_labels(line: str) -> bool:
    return bool(_FIELD.match(line) or re.match(r"(Copyright|©)\s+(© ?)?\d{4}", line) or line.startswith("Load-Date"))


def _title_and_source(lines: list[str], document: ParagraphFile) -> tuple[str, str]:
    """`lines` end just above the date, and may begin with the cover or with a notice about another article."""
    lines = [line for line in lines if line in document.headlines or not ERROR_NOTICE.match(line)]
    if len(lines) < 2:
        return one_line("".join(lines)), ""
    start = _title_position(lines, document) if any(map(_is_cover_line, lines[:-1])) else 0
    while len(lines) > start + 2 and EDITION.match(lines[-1]):  # a note below the source
        lines.pop()
    # In a PDF a long title takes several lines, and only the last line or two name the source.
    end = len(lines) - 1 if document.kind == "pdf" else start + 1
    title = [line for line in lines[start:end] if line != "Newstex Blogs"]
    return one_line(" ".join(title)), one_line(lines[-1]) if start < len(lines) - 1 else ""


def _is_cover_line(line: str) -> bool:
    return bool(_JOB.match(line) or _COUNT.fullmatch(line) or line.startswith(("Client/Matter", "Search Terms")))


def _title_position(lines: list[str], document: ParagraphFile) -> int:
    candidates = range(max(0, len(lines) - _LONGEST_HEADER), len(lines) - 1)
    listed = [one_line(entry[2])[:30] for line in lines if (entry := _LISTED.fullmatch(line))]
    for index in candidates:
        # A wrapped entry of the list may hold less of the title than this line does.
        if any(one_line(lines[index]).startswith(title) for title in listed[:3]):
            return index
    headings = (index for index in reversed(candidates) if lines[index] in document.headlines)
    return next(headings, len(lines) - (3 if lines[-2] == "Newstex Blogs" else 2))
