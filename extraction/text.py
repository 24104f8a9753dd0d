"""Tidying, sentences and tokens. Nothing here moves a character, so offsets hold for the text as given."""

import re

from extraction.lexicon import ABBREVIATIONS, FUNCTION_WORDS, any_of, capitalised

Span = tuple[int, int]

_PLAIN_FORMS = {"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "‑": "-", "\u2028": "\n", "\r\n": " \n", "\r": "\n"}
_PLAIN_FORMS |= dict.fromkeys("\t\xa0\u2009\u200b\u202f\ufeff\0*_", " ")
_LINK = re.compile(r"https?://\S+|\] ?\[\d{1,3}\]|\]\([^)\s]{0,300}\)|\[\d{1,3}\]:.*|[\[\]]")
_WRAPPED = re.compile(r"\n(?<=[a-z, ]\n) ?[a-z]")
_FULL_LINE = re.compile(r"\n(?<=[^\n]{54}[a-z,]\n)(?<![^\n]{100}\n)[A-Z\d]")
_WRAP = re.compile(r"\n(?<=[^\n]{40}\n)(?<![A-Z]{4}\n)(?! *(?:\n|[•#>]|- ))")
_LOWER_CASE_LINE = re.compile(r"\n(?<=[^\n.]\n)(?= ?[a-z])")

_ABBREVIATION = any_of(capitalised(ABBREVIATIONS))
TOKEN = re.compile(
    rf"[a-z]{{2,}}\b|{_ABBREVIATION}\.|(?:[A-Za-z]\.)+(?:[A-Za-z]\b)?|[A-Z]{{1,2}}-\d+[A-Z]?\b"
    r"|\d+(?:[:/,]\d+\b)+|[OD]'\w+|'[sS]\b|\w+|\n\s*|\S"
)
_STOP = re.compile(r"""[.!?\n](?:(?<=\n)\s*|["')]* +(?=["(]?[A-Z•]|\d+ )|(?<=[a-z]{3}\.)(?=[A-Z][a-z]))""")
_OPENER = re.compile(r'["(]?([A-Za-z]+)(?![.\w])')


def tidy(text: str) -> str:
    """The text with plain quotes and spaces, Markdown blanked, and hard-wrapped lines joined."""
    for form, plain in _PLAIN_FORMS.items():
        if form in text:
            text = text.replace(form, plain)
    # One full line with no stop at its end may be a headline.
    if breaks := len(_WRAPPED.findall(text)) + max(0, len(_FULL_LINE.findall(text)) - 1):
        # A stray break in a blotter must not run all its entries together.
        is_wrapped = 4 * breaks >= text.count(".\n")
        text = _LOWER_CASE_LINE.sub(" ", _WRAP.sub(" ", text) if is_wrapped else text)
    if "]" in text or "://" in text:
        text = _LINK.sub(lambda link: " " * len(link[0]), text)
    return text


def lowered(text: str) -> str:
    """In lower case, with no character moved. A pattern reads it several times faster than it ignores case."""
    return text.replace("İ", "I").lower()


def tokenize(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """Tokens of tidied text. An abbreviation keeps its full stop, and a line break is a token."""
    return [token.span() for token in TOKEN.finditer(text, start, len(text) if end is None else end)]


def sentence_starts(text: str) -> list[int]:
    """Where each sentence of tidied text starts, from 0."""
    starts = [0]
    for stop in _STOP.finditer(text):
        position, following = stop.span()
        if text[position] == "." and _is_abbreviation(text[max(0, position - 7) : position]):
            opener = _OPENER.match(text, following)
            if not opener or opener[1].lower() not in FUNCTION_WORDS:
                continue
        if following < len(text):
            starts.append(following)
    return starts


def sentences(text: str) -> list[Span]:
    starts = sentence_starts(text)
    return list(zip(starts, [*starts[1:], len(text)], strict=True))


def _is_abbreviation(before_stop: str) -> bool:
    word = before_stop.rpartition(" ")[2].rpartition("\n")[2].lstrip('("')
    return word.lower() in ABBREVIATIONS or (word[-1:].isalpha() and word[-2:-1] in ("", "."))
