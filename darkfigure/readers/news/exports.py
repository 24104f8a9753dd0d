"""What the readers of vendors' exports share."""

import re
from collections.abc import Iterator

from darkfigure.readers.news.items import Problem
from darkfigure.readers.news.source import NewsFile

COPYRIGHT = re.compile(r"(?i)copyright\b|©|\(c\) |.{0,120}(all rights reserved|alle rechte vorbehalten)")
ERROR_NOTICE = re.compile(
    r"(?i).{0,60}(error in this document|document (could ?n[o']t|cannot|can't) be|unable to (deliver|display|retrieve)"
    r"|document is (no longer |not |un)available|error (has )?occurred)"
)
NOT_AN_ARTICLE = "it holds a notice or a fragment, not an article. Download it again."
_SENTENCE_END = re.compile(r"""[.!?:]["'”’)]*$""")
_ABBREVIATION = re.compile(r"\b([A-Z][a-z]{0,3}|[ap]\.m)\.$")


def split_after(paragraphs: list[str], last: re.Pattern[str]) -> list[list[str]]:
    """Each part ends with a paragraph that matches, except the final one, which holds what is left."""
    parts: list[list[str]] = [[]]
    for paragraph in paragraphs:
        parts[-1].append(paragraph)
        if last.fullmatch(paragraph):
            parts.append([])
    return parts


def position(paragraphs: list[str], pattern: re.Pattern[str], *, start: int = 0) -> int | None:
    return next((index for index in range(start, len(paragraphs)) if pattern.match(paragraphs[index])), None)


def join_body(paragraphs: list[str], *, dateline: str = "") -> str:
    """Lines that a page's width broke are joined again. The dateline leads, as in print: it names the town."""
    width = max(map(len, paragraphs), default=0)
    pieces = [f"{dateline} — "] if dateline and paragraphs else []
    for line, following in zip(paragraphs, [*paragraphs[1:], ""], strict=False):
        unfinished = not _SENTENCE_END.search(line[-8:]) or _ABBREVIATION.search(line[-8:])
        wrapped = width <= 140 and unfinished and (len(line) > max(40, 0.8 * width) or following[:1].islower())
        pieces += [line, " " if wrapped else "\n\n"]
    return "".join(pieces).strip()


def one_line(text: str) -> str:
    return " ".join(text.split())


def check_count(file: NewsFile, *, announced: int | None, found: int) -> Iterator[Problem]:
    if announced is not None and announced != found:
        advice = "If you downloaded it in parts, add the others; if not, download it again."
        yield file.warn("", f"it announces {announced:,} articles and holds {found:,}. {advice}")
