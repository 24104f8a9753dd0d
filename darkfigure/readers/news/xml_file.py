"""XML other than a feed, such as Factiva's: the element that repeats is an article, and its parts go by their names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from darkfigure.errors import InputError
from darkfigure.readers.news.news_rows import read_rows
from darkfigure.readers.news.row_fields import Row, find_roles
from darkfigure.readers.news.source import Item, NewsFile, one_line

_PROSE_WORDS = 15
_NOT_THE_STORY = re.compile(r"(?i)copyright|rights|licen[cs]e|keyword|subject|descriptor")


def recognises(file: NewsFile) -> bool:
    is_xml = file.opening.startswith("<?xml") or (file.suffix == ".xml" and file.opening.startswith("<"))
    return is_xml and "<html" not in file.opening and file.suffix not in (".html", ".htm", ".xhtml")


def read(file: NewsFile) -> Iterator[Item]:
    import lxml.etree

    parser = lxml.etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        root = lxml.etree.fromstring(file.data.lstrip(), parser)
    except lxml.etree.XMLSyntaxError as error:
        raise InputError(f"{file.name} is damaged or cut short ({error.msg}). Export it again.") from error
    rows = [(f"article {number}", _row(record)) for number, record in enumerate(_records(root), 1)]
    if not rows:
        raise InputError(f"{file.name} is XML with no headline or text in it. Export the articles as DOCX, RTF or TXT.")
    return read_rows(file, lambda: rows)


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _is_field(element: Any) -> bool:
    """Words, or a wrapper round words of one kind, as against a group of fields."""
    if (element.text or "").strip() or any((child.tail or "").strip() for child in element):
        return True
    return len({child.tag for child in element}) <= 1 and all(map(_is_field, element))


def _fields(element: Any) -> Iterator[Any]:
    for child in element.iterchildren("{*}*"):
        yield from [child] if _is_field(child) else _fields(child)


def _records(root: Any) -> list[Any]:
    """The largest elements that each hold one date, or else one headline or text."""
    by_name = defaultdict(list)
    for field in _fields(root):
        by_name[_name(field)].append(field)
    roles = find_roles(tuple(by_name))
    words = (*roles["title"], *roles["text"], *roles["summary"], *roles["address"])
    if not words:
        return []
    marks = by_name[(*roles["published"], *words)[0]]
    # An article's dates may be several, so the element must hold words too.
    worded = {above for name in words for field in by_name[name] for above in field.iterancestors()}
    inner = dict.fromkeys(next(above for above in mark.iterancestors() if above in worded) for mark in marks)
    held = Counter(above for element in inner for above in element.iterancestors())
    records = [[one, *(above for above in one.iterancestors() if held[above] == 1)][-1] for one in inner]
    if len(records) == 1 and len(by_name[words[0]]) > 1:  # one date, of the export, above many articles
        records = list(dict.fromkeys(field.getparent() for field in by_name[words[0]]))
    # Those that lack a date are articles too.
    return list(root.iter(records[0].tag)) if len({one.tag for one in records}) == 1 else records


def _row(record: Any) -> Row:
    row: Row = dict(record.attrib)
    for field in _fields(record):
        paragraphs = [field] if (field.text or "").strip() or not len(field) else field
        text = "\n\n".join(filter(None, (one_line("".join(part.itertext())) for part in paragraphs)))
        name = _name(field)
        row[name] = f"{row[name]}\n\n{text}" if name in row else text
    roles = find_roles(tuple(row))
    # A story may come in parts, such as a lead and the paragraphs that follow.
    parts = [
        name
        for name, text in row.items()
        if name in roles["text"] + roles["summary"]
        or (
            (name.lower().rstrip("s").endswith("paragraph") or name == "p" or len(text.split()) >= _PROSE_WORDS)
            and name not in roles["title"]
            and not _NOT_THE_STORY.search(name)
        )
    ]
    texts = list(dict.fromkeys(row.pop(name) for name in parts))
    whole = "\n\n".join(text for text in texts if not any(text != other and text in other for other in texts))
    return row | {"body": whole} if parts else row
