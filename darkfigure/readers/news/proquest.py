"""ProQuest exports: a title, the full text, then labelled fields such as "Publication date:"."""

import re
from collections.abc import Iterator

from darkfigure.readers.news.documents import NOT_AN_ARTICLE, document_of, join_body, position, split_after
from darkfigure.readers.news.published import date_line, find_day
from darkfigure.readers.news.source import Item, NewsFile, check_count, one_line
from extraction.article import Article

_LABELS = {
    "text": "Full text|Volltext|Texte intégral|Texto completo",
    "abstract": r"Abstract(?: \(.{1,12}\))?|Kurzfassung|Résumé|Resumen",
    "title": "Title|Titel|Titre|Título",
    "source": "Publication title|Titel der Publikation|Titre de publication|Título de publicación",
    "date": "Publication date|Publikationsdatum|Date de publication|Fecha de publicación",
    "info": "Publication info|Publikationsinfo|Informations de publication|Información de publicación",
    "year": "Publication year|Erscheinungsjahr|Année de publication|Año de publicación",
    "id": "ProQuest document ID|ProQuest-Dokument-ID|ID de document ProQuest|ID del documento de ProQuest",
    "url": "Document URL|Dokument-URL|URL du document|URL del documento",
    "database": "Database|Datenbank|Base de données|Base de datos",
    "other": "Authors?|Links|Subjects?|Location|People|Company / organization|Business indexing term|Classification|"
    "Identifier / keyword|Credit|Illustration|Ethnicity|Product name|Lexile score|Dateline|URL|Thema|Ort|Sujet|Lieu|"
    "Materia|Lugar",
}
_FIELD = re.compile(
    "(?:" + "|".join(f"(?P<{role}>{labels})" for role, labels in _LABELS.items()) + r") ?:", re.IGNORECASE
)
_TEXT_HEADING = re.compile(r"(?i)full text$")
_RULE = re.compile(r"_{20,}")
_COUNTER = re.compile(r"Do[ck]umento? \d{1,6} (?:of|von|sur|de) (\d{1,6})")
_ABSENT = re.compile(r"(?i)(none|not) available\.?")


def recognises(file: NewsFile) -> bool:
    roles = {_role(line) for line in document_of(file).paragraphs}
    ruled = document_of(file).has(_RULE) or document_of(file).has(_COUNTER)
    return "id" in roles or {"source", "date"} <= roles or (ruled and bool(roles & {"text", "info"}))


def read(file: NewsFile) -> Iterator[Item]:
    paragraphs = document_of(file).paragraphs
    found = 0
    for number, part in enumerate(_parts(paragraphs), 1):
        article = _article([line for line in part if not _COUNTER.fullmatch(line) and not _RULE.fullmatch(line)])
        found += article is not None
        yield article or file.skip(f"article {number}", NOT_AN_ARTICLE)
    counters = (int(counter[1]) for line in paragraphs if (counter := _COUNTER.fullmatch(line)))
    yield from check_count(file, announced=next(counters, None), found=found)


def _role(line: str) -> str | None:
    field = _FIELD.match(line)
    return field.lastgroup if field else None


def _parts(paragraphs: list[str]) -> list[list[str]]:
    if any(map(_COUNTER.fullmatch, paragraphs)):
        return split_after(paragraphs, _COUNTER)[1:]
    # An article may hold a short rule of its own; ProQuest's is 60 long.
    last = r"_{55,}" if any(re.fullmatch(r"_{55,}", line) for line in paragraphs) else r"Database:\s.*"
    parts = split_after(_join_cells(paragraphs), re.compile(last))
    # The cover, the table of contents and the footer have no such fields.
    return [part for part in parts if {_role(line) for line in part} & {"text", "info", "source", "id", "abstract"}]


def _join_cells(lines: list[str]) -> list[str]:
    """In RTF, HTML and PDF the fields are a table, which puts each value in the paragraph after its label."""
    joined: list[str] = []
    for line in lines:
        if joined and _FIELD.fullmatch(joined[-1]) and not _role(line):
            joined[-1] += f" {line}"
        else:
            joined.append(line)
    return joined


def _article(part: list[str]) -> Article | None:
    lines = _join_cells(part)
    roles = [_role(line) for line in lines]
    # The last of each label wins, since a blotter's own lines may open with "Title:" or "Location:".
    fields = {role: line.partition(":")[2].strip() for role, line in zip(roles, lines, strict=True) if role}
    if not fields.keys() - {"other"}:
        return None
    end = _fields_start(lines, roles)
    text = _section(lines[:end], roles, "text") or _section(lines[:end], roles, "abstract")
    title = fields.get("title") if "title" in roles[end:] else None
    published = (
        date_line(fields.get("date", "")) or find_day(fields.get("info", "")) or date_line(fields.get("year", ""))
    )
    source = re.split(r"[;\[]", fields.get("source") or fields.get("info", ""))[0].strip()
    return Article(
        fields.get("id", "").partition(" ")[0],
        one_line(title or ("" if roles[0] else lines[0])),
        published,
        text,
        source,
        fields.get("url", ""),
    )


def _fields_start(lines: list[str], roles: list[str | None]) -> int:
    """Where the text ends: at the run of labelled lines that leads up to the publication's details."""
    if "DETAILS" in lines:
        return len(lines) - 1 - lines[::-1].index("DETAILS")
    text = next((roles.index(role) for role in ("text", "abstract") if role in roles), 0)
    details = (index for index in range(text + 1, len(lines)) if roles[index] in ("source", "date", "id", "year"))
    end = next(details, None)
    if end is None:
        footer = position(lines, re.compile(r"Contact (us at|ProQuest)|Bibliography$"), start=text)
        return len(lines) if footer is None else footer
    while end > text + 1 and roles[end - 1] in ("title", "other"):
        end -= 1
    return end


def _section(lines: list[str], roles: list[str | None], role: str) -> str:
    heading = _TEXT_HEADING if role == "text" else re.compile(r"(?i)abstract( \(.*\))?$")
    if role in roles[: len(lines)]:
        start = roles.index(role)
        body = [lines[start].partition(":")[2].strip(), *lines[start + 1 :]]
    elif (start_at := position(lines, heading)) is not None:
        body = lines[start_at + 1 :]
    else:
        return ""
    if role == "abstract":
        body = body[: position(body, re.compile(rf"(?i)links:|(?:{_LABELS['text']})(:|$)"))]
    return "" if not body or _ABSENT.fullmatch(body[0]) else join_body([line for line in body if line])
