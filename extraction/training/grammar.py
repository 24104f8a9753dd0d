"""Addresses of plain form, found by rule in unlabelled text. Any window with room for doubt is left out."""

import re
from collections.abc import Iterable, Iterator, Set

from extraction.article import Article
from extraction.conventions import names_station
from extraction.labels import Label, Passage
from extraction.screening import candidate_windows
from extraction.text import Span, tidy, tokenize
from extraction.word_kinds import kind_of

# The patterns read strings of word kinds.
_NAME = r"(?:T?[CUIoG](?:(?:-?[CUIoGd]|'){0,3})|n?no|[GdDW][CU]?)"
_ROUTE = r"(?:[dD]?(?:[CU]?RS?[nh]|H)[dD]?)"
_STREET = rf"(?:(?:[dD]?{_NAME}[STW]{{1,2}}|{_ROUTE})(?:D|d(?![CUGoF]))?)"
_BARE = rf"(?:[dD]?{_NAME})"
_CROSSING = rf"(?:{_BARE}a{_BARE}PD?|(?:{_STREET}|{_BARE})a{_STREET}|{_STREET}a{_BARE})"
_BLOCK = r"(?:(?:[nh][-ka])?[nh]-?b)"
_FORMS = (
    rf"(?<=\n)(?:{_STREET}|[CUGWdDTSoI']{{1,5}}),{_BLOCK}(?=[,.])",
    rf"(?<=\n)(?:{_CROSSING}|{_STREET}p{_STREET}|{_STREET})(?=,[cnm])",
    rf"{_BLOCK}f?(?:{_STREET}|{_BARE}s?)",
    rf"(?<=[pf])(?:{_CROSSING})",
    rf"(?<=[pf])[nh]{_STREET}",
    rf"(?<=[pqft]){_STREET}w(?:{_CROSSING})",
    rf"(?<=[pqft]){_STREET}p{_STREET}",
    rf"(?<=[pqfkitl]){_STREET}",
)
_ADDRESS = re.compile(rf"(?:{'|'.join(_FORMS)})(?![CUGISTWPodD'-]|[apw][CUodDTRH])")
_SURE = re.compile(r"[STbRHPa]")
_DOUBT = re.compile(r"[SHb]|[CUo][TWsP]|R[nh]|[pf][CUod]+a[CUod]|q[CUodD]|oa|[nh][dD]|p[nh][CU]")
_STREET_WORD = re.compile(r"\b([A-Z]\w+) (?:St|Ave|R(?:oa)?d|Dr|B\w*l\w*d|Lane|Way|Pl|Court|\w+way)|block of (\w+)")
_BARE_NAME = re.compile(r"(?<=q)[CU]+(?![CUSTWPs])|(?<=[pf])[CU]+a[CU]+(?![CUSTWPs])")
_LAW_COURT = re.compile(r"GW")


def street_words(articles: Iterable[Article]) -> set[str]:
    """The words that stand before a suffix or after "block of" anywhere."""
    return {word for article in articles for found in _STREET_WORD.findall(article.text) for word in found}


def plain_passages(article: Article, streets: Set[str]) -> Iterator[Passage]:
    """Each window, or line of a long one, in which the rules account for every cue.

    "On Facebook" is accounted for, as no address, because the word is not among `streets`.
    """
    text = tidy(article.text)
    for window in candidate_windows(text):
        for start, end in _lines(text, *window):
            tokens = tokenize(text, start, end)
            words = [text[slice(*token)] for token in tokens]
            kinds = "".join(map(kind_of, words))
            found = [match for match in _ADDRESS.finditer(kinds) if _is_sure(match)]
            if any(names_station(match[0], text[tokens[match.end() - 1][1] : end]) for match in found):
                continue
            rest = kinds
            for match in found:
                rest = rest[: match.start()] + "#" * len(match[0]) + rest[match.end() :]
            for match in _BARE_NAME.finditer(rest):
                if streets.isdisjoint(words[match.start() : match.end()]):
                    rest = rest[: match.start()] + "l" * len(match[0]) + rest[match.end() :]
            if not _DOUBT.search(_LAW_COURT.sub("", rest)) and not re.search("#[,a]+#|[CUnh]#", rest):
                labels = tuple(Label(tokens[match.start()][0], tokens[match.end() - 1][1]) for match in found)
                yield Passage(article, start, end, labels, distant=True)


def _is_sure(match: re.Match[str]) -> bool:
    opens_line = match.string[match.start() - 1] == "\n"
    return bool(_SURE.search(match[0])) or (not _LAW_COURT.search(match[0]) and (opens_line or match[0][0] in "nh"))


def _lines(text: str, start: int, end: int) -> Iterator[Span]:
    """A blotter can be one unbroken window: cut it just before the end of each line."""
    while end - start > 300 and (line_end := text.find("\n", start + 60, end)) > 0:
        cut = text.rfind(" ", start + 1, line_end)
        cut = cut if cut > 0 else line_end
        yield start, cut
        start = cut
    yield start, end
