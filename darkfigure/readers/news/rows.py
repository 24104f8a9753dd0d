"""Turn the rows of a table, or the objects of a JSON file, into articles or incidents."""

import re
from collections.abc import Callable, Iterable, Iterator

from darkfigure.privacy import hide_house_numbers
from darkfigure.readers.news.fields import find_roles
from darkfigure.readers.news.items import Item, Problem
from darkfigure.readers.news.published import DateField
from darkfigure.readers.news.source import NewsFile
from extraction.article import Article

Row = dict[str, str]
Rows = Callable[[], Iterable[tuple[str, Row] | Problem]]  # each row with where it is; may be called again

_MARKUP = re.compile(r"(?i)</p>|<br\s*/?>|</div>")
_NOTHING = frozenset(["", "n/a", "na", "#n/a", "nan", "nat", "none", "null", "-", "unknown"])


def read_rows(file: NewsFile, rows: Rows) -> Iterator[Item]:
    def all_dates() -> Iterator[str]:
        for entry in rows():
            if not isinstance(entry, Problem):
                roles = find_roles(tuple(entry[1]))
                yield from (entry[1][name] for name in (*roles["published"][:1], *roles["date"][:1]))

    dates = DateField(f"The date field of {file.name}", file.options.date_order, all_dates)
    for entry in rows():
        if isinstance(entry, Problem):
            yield entry
            continue
        where, row = entry
        roles = find_roles(tuple(row))
        is_incident = not roles["text"] and has_place(roles)
        written = first_filled(row, roles["date" if is_incident else "published"])
        day = dates.read(written)
        if is_incident:
            from darkfigure.readers.news.incident_rows import to_incident, unreadable_counts

            yield to_incident(row, roles, day, written) or file.skip(where, "it has neither a place nor a date.")
            for name in unreadable_counts(row):
                yield file.warn(where, f"{name} is “{row[name][:30]}”, not a number, and is taken as 0.")
        elif roles["text"] or roles["summary"] or roles["title"]:
            yield _to_article(row, roles, day)
        else:
            yield file.skip(where, f"it has no field named text, only: {', '.join(row)[:200] or 'none'}.")
            continue
        if written and not day:
            yield file.warn(
                where, f"the date “{hide_house_numbers(written[:60])}” cannot be read. Write it as 2024-01-31."
            )


def has_place(roles: dict[str, tuple[str, ...]]) -> bool:
    """A list of stories may have a `location` too, but then a headline and no address or kind of incident."""
    named = [name for name in roles["address"] + roles["street"] if not roles["title"] or "addr" in name.lower()]
    return bool(named or (roles["address"] and roles["type"]) or (roles["latitude"] and roles["longitude"]))


def first_filled(row: Row, names: tuple[str, ...]) -> str:
    for name in names:
        if len(value := row[name]) > 20 or value.strip().lower() not in _NOTHING:
            return value
    return ""


def _to_article(row: Row, roles: dict[str, tuple[str, ...]], published: str | None) -> Article:
    text = first_filled(row, roles["text"] + roles["summary"])
    # The field `text` stays as it is, because offsets refer to it.
    if text != row.get("text") and _MARKUP.search(text):
        from darkfigure.readers.news.markup import html_to_text

        text = html_to_text(text)
    identifier = row.get("id") or first_filled(row, roles["id"])
    title, source, url = (first_filled(row, roles[role]).strip() for role in ("title", "source", "url"))
    return Article(identifier, title, published, text, source, url)
