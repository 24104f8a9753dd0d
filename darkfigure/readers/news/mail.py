"""Alerts that came by email: one message (.eml), a mailbox (.mbox), or messages saved as text.

A forwarded or quoted alert is an article of its own, with its own date. Nothing is kept of who received a message.
"""

import email.policy
import email.utils
import mailbox
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from email.errors import MessageError
from email.message import EmailMessage
from typing import cast

from darkfigure.errors import InputError
from darkfigure.readers.news.documents import document_of, html_to_text, join_body
from darkfigure.readers.news.published import local_day_and_minute, stamp_if_clear
from darkfigure.readers.news.source import Item, NewsFile, one_line, stable_id
from darkfigure.readers.text import decode
from extraction.article import Article

_WITHHELD = "(email address)"
_ADDRESS = re.compile(r"(?:mailto:)?(?<![\w.+%'-])[\w.+%'-]{1,64}(?:@|%40)[\w-]+(?:\.[\w-]+)+")
_LINK = re.compile(r"(https?://[\w.-]+)[^\s<>\])]*")  # the rest may hold a token that stands for the recipient
_HEADER = re.compile(r"(?i)\*{0,2}(from|sent|date|to|cc|bcc|reply-to|subject|importance|attachments) ?:\*{0,2}\s*(.*)")
_WROTE = re.compile(r"On (?=.{0,40}\d)(.{6,250})\bwrote:")
_BANNER = re.compile(
    r"(?i)[-_\s]*(?:(?:begin )?forwarded message:?|original message)[-_\s]*|_{10,}|sent from my .{1,30}"
)
_PREFIXES = re.compile(r"(?i)(?:\s*(?:(?:re|fwd?)\s*:|\[(?:external|ext)\]:?))*\s*")
_LABEL = re.compile(r"[^\W\d][^:.]{0,40}:(?:\s|$)")
_SIGNATURE_LINES = 10
_NOT_READ = {
    "attachment": "attachments that were not read: {:,}. Save any that holds an alert, and add it as a file.",
    "note": "notes that were left out, above a forwarded message: {:,}.",
    "copy": "quoted copies that were left out, of a message already read: {:,}.",
}


@dataclass
class _Letter:
    """What one sender wrote: a message's own words, or a message quoted in it."""

    subject: str
    sender: str = ""
    sent: str | None = None
    lines: list[str] = field(default_factory=list)

    @property
    def is_forward(self) -> bool:
        return "fw" in self._prefixes

    @property
    def is_original(self) -> bool:
        return not self.is_forward and "re" not in self._prefixes

    @property
    def _prefixes(self) -> str:
        return self.subject.removesuffix(self.headline).lower()

    @property
    def headline(self) -> str:
        return _PREFIXES.sub("", self.subject, count=1)


def recognises(file: NewsFile) -> bool:
    return _is_raw(file) or (file.suffix in (".txt", ".html", ".htm", ".pdf", ".rtf", ".docx") and _is_printed(file))


def _is_raw(file: NewsFile) -> bool:
    if file.suffix in (".eml", ".mbox", ".mbx"):
        return True
    head = re.split(r"\n\r?\n", file.opening, maxsplit=1)[0]
    opens_as_mail = re.match(r"from |[a-z-]+:", head) and re.search(r"(?m)^(received|message-id|return-path):", head)
    return bool(opens_as_mail) and file.suffix not in (".mht", ".mhtml")


def _is_printed(file: NewsFile) -> bool:
    top = _join_labels(document_of(file).paragraphs[:20])
    return any(_headers_at(top, at) for at in range(min(3, len(top))))


def read(file: NewsFile) -> Iterator[Item]:
    not_read: Counter[str] = Counter()
    seen: set[str] = set()
    for where, letters in _messages(file, not_read):
        if not letters:
            yield file.skip(where, "it has no text, or is damaged.")
        for number, letter in enumerate(letters):
            article = _article(letter)
            day, _ = local_day_and_minute(letter.sent, file.options.city)
            key = stable_id([day or "", article.text])
            if number and key in seen:
                not_read["copy"] += 1
            else:
                yield article
            seen.add(key)
    for kind, count in (+not_read).items():
        yield file.warn("", _NOT_READ[kind].format(count))


def _messages(file: NewsFile, not_read: Counter[str]) -> Iterator[tuple[str, list[_Letter]]]:
    if not _is_raw(file):
        # Above the first header stands the name of the mailbox's owner.
        letters = _split(_Letter(""), _join_labels(document_of(file).paragraphs), file)[1:]
        yield "", _worth_reading(letters, not_read)
    elif file.head.startswith(b"From "):
        with closing(mailbox.mbox(file.path, create=False)) as box:
            for number, key in enumerate(box.iterkeys(), 1):
                yield (
                    f"message {number}",
                    _read_message(re.sub(rb"\n>(>*From )", rb"\n\1", box.get_bytes(key)), file, not_read),
                )
    elif file.suffix in (".mbox", ".mbx"):
        raise InputError(f"{file.name} does not open as a mailbox does, with “From ”. Export it again.")
    else:
        yield "", _read_message(file.data.removeprefix(b"\xef\xbb\xbf").lstrip(), file, not_read)


def _read_message(data: bytes, file: NewsFile, not_read: Counter[str]) -> list[_Letter]:
    try:
        message = email.message_from_bytes(data, policy=email.policy.default)
        return _letters(message, file, not_read) if message["from"] or message["subject"] else []
    except (MessageError, ValueError, LookupError, AttributeError, TypeError, RecursionError):
        return []  # the parser of headers raises these on damaged ones


def _letters(message: EmailMessage, file: NewsFile, not_read: Counter[str]) -> list[_Letter]:
    own = _Letter(one_line(str(message.get("subject", ""))), str(message.get("from", "")), _sent(message))
    attached = []
    for part in _parts(message):
        if part.get_content_type() == "message/rfc822":
            attached += _letters(cast(EmailMessage, part.get_payload(0)), file, not_read)
        else:
            not_read["attachment"] += bool(part.get_filename() or part.is_attachment()) and not part["content-id"]
    letters = _split(own, _body(message), file)
    if len(letters) > 1 and own.is_original and (letters[1].sent or own.sent or "")[:10] == (own.sent or "")[:10]:
        letters[1].sent = own.sent  # an alert that opens as a memo does, with From, To and Subject
    if attached and len(letters) == 1:
        own.subject = f"Fwd: {own.subject}"
    return _worth_reading(letters + attached, not_read)


def _parts(message: EmailMessage) -> Iterator[EmailMessage]:
    """Unlike `walk`, this stays out of an attached message."""
    if message.get_content_maintype() != "multipart":
        yield message
    for part in message.iter_parts():
        yield from _parts(cast(EmailMessage, part))


def _sent(message: EmailMessage) -> str | None:
    moment = getattr(message["date"], "datetime", None)
    if moment is None:
        return None
    # The offset is that of the sending service, which may be in another time zone. "-0000" stands for UTC.
    return str(moment.isoformat(timespec="minutes") if moment.utcoffset() else f"{moment:%Y-%m-%dT%H:%M}Z")


def _body(message: EmailMessage) -> list[str]:
    plain, page = (message.get_body((kind,)) for kind in ("plain", "html"))
    plain_text, html = (decode(cast(bytes, part.get_payload(decode=True))) if part else "" for part in (plain, page))
    page_text = html_to_text(html)
    # The plain part may only say to open the other.
    if len(page_text.split()) > 1.5 * len(plain_text.split()):
        return _join_labels([line for line in page_text.splitlines() if line.strip()])
    return plain_text.splitlines()


def _join_labels(lines: list[str]) -> list[str]:
    """In a table, a label and its value are paragraphs of their own."""
    joined: list[str] = []
    for line in lines:
        if joined and _LABEL.fullmatch(joined[-1]) and not _LABEL.match(line):
            joined[-1] += f" {line}"
        else:
            joined.append(line)
    return joined


def _split(own: _Letter, body: list[str], file: NewsFile) -> list[_Letter]:
    """`own` and, after it, each message that its body forwards or quotes."""
    lines = [line.lstrip("> \t").rstrip() for line in body]
    order = file.options.date_order
    letters = [own]
    writing = own
    is_quoting = False
    at = 0
    while at < len(lines):
        line, step = lines[at], 1
        is_marked = body[at].startswith(">")
        wrote = _WROTE.fullmatch(line) or _WROTE.fullmatch(" ".join(lines[at : at + 2]))
        if found := _headers_at(lines, at):
            headers, step = found
            letters.append(
                writing := _Letter(headers["subject"], headers["from"], stamp_if_clear(headers.get("date", ""), order))
            )
        elif wrote:
            step = 1 if wrote[0] == line else 2
            letters.append(writing := _Letter(own.headline, "", stamp_if_clear(wrote[1], order)))
        elif line and not _BANNER.fullmatch(line):
            if is_marked and len(letters) == 1 and not own.is_original:  # a quotation that names no day
                letters.append(writing := _Letter(own.headline))
            if is_marked:
                writing, is_quoting = letters[-1], True
            elif is_quoting and not own.is_original:  # a reply below its quotation
                writing = own
            writing.lines.append(line)
        else:
            writing.lines.append("")
        at += step
    return letters


def _headers_at(lines: list[str], start: int) -> tuple[dict[str, str], int] | None:
    """The header of a forwarded message, and the number of its lines."""
    headers: dict[str, str] = {}
    end = start
    for at in range(start, min(len(lines), start + 60)):
        if found := _HEADER.fullmatch(lines[at]):
            name = found[1].lower().replace("sent", "date")
            if name in headers:
                break
            headers[name], end = found[2], at + 1
        elif not headers or (not lines[at] and {"from", "subject", "date"} <= headers.keys()):
            break
        elif "@" in lines[at] and lines[at - 1] and list(headers)[-1] in ("to", "cc", "bcc"):
            end = at + 1  # a list of recipients that runs on
        elif lines[at]:
            break
    return (headers, end - start) if {"from", "subject"} <= headers.keys() else None


def _worth_reading(letters: list[_Letter], not_read: Counter[str]) -> list[_Letter]:
    """Whoever forwards or answers an alert is its recipient, and the day on which they did so is not the alert's."""
    kept = []
    for letter in letters:
        if not any(letter.lines):
            continue
        if letter.is_forward and letter is not letters[-1]:
            not_read["note"] += 1
            continue
        if not letter.is_original:
            letter.sender = ""
        if letter.is_forward:
            letter.sent = None
        kept.append(letter)
    return kept


def _article(letter: _Letter) -> Article:
    lines = [_private(line) for line in _unsigned(letter.lines)]
    paragraphs: list[list[str]] = [[]]
    for line in lines:
        if not line or _LABEL.match(line):
            paragraphs.append([])
        if line:
            paragraphs[-1].append(line)
    text = "\n\n".join(join_body(paragraph) for paragraph in paragraphs if paragraph)
    domain = _ADDRESS.search(letter.sender)
    name = one_line(_ADDRESS.sub("", letter.sender)).strip("\"'<>[]() ") or (
        domain[0].partition("@")[2] if domain else ""
    )
    return Article("", _private(letter.headline), letter.sent, text, _private(name))


def _unsigned(lines: list[str]) -> list[str]:
    """A signature follows a line of two hyphens, and gives the address of an office, not of a scene."""
    start = len(lines) - 1 - lines[::-1].index("--") if "--" in lines else 0
    below = list(filter(None, lines[start:]))
    tells_more = any(
        re.match(r"(?i)location|date|when|where", line) or re.search(r"(?i)\b(was|were)\b", line) for line in below
    )
    return lines[:start] if any(lines[:start]) and len(below) <= _SIGNATURE_LINES and not tells_more else lines


def _private(text: str) -> str:
    whole = text.encode(errors="replace").decode()
    return _ADDRESS.sub(_WITHHELD, _LINK.sub(r"\1", whole))
