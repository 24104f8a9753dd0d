"""Between B/I/E/O tags and addresses (Liu 2016, Table 7), with the rules for where one ends and the next begins."""

import re
from collections.abc import Iterator, Sequence

from extraction.addresses.word_kinds import kind_of
from extraction.lexicon import SUFFIXES, any_of, capitalised
from extraction.text import Span

# The patterns read strings of word kinds; each group is an address.
_LISTED = "[dD]?[CUGo][CUGoSW]*[STW][dD]?"
_SPLITS = (
    # "400 block of A Street near B Road": the number places the first without the second.
    re.compile(r"((?:[nh]?-?bf?|[nh](?=[CUdDo]))(?:[^pe,]|,D)+?),?(?:p|l?ef)(?:tl[fk])?t?(.*[^G])", re.DOTALL),
    re.compile(r"([nh]?-?b[^w]+?),?w(.*)"),
    # "on A Street towards B Road": a heading, not a crossing.
    re.compile(r"([^l]+[STW][dD]?)l([dDe]?[CUo][^l]*[STWs][dD]?)"),
    # "A Street, B Road" and "A Street, B Road and C Lane": a list.
    re.compile(rf"({_LISTED}),({_LISTED})"),
    re.compile(rf"({_LISTED}),({_LISTED}),?a({_LISTED})"),
    # "A Street near Mill Park", "A Street in Marlow": a landmark or a district is no part of it.
    re.compile(r"([^pi]*[STW][dD]?),?(?:(?:p|l?ef)[^STWPH]*G|i[CUGdSW]+)"),
)
# "between A Street and B Road", or the end of a list: two streets that need not cross.
_SEPARATES = re.compile(rf"(?:between|\b{any_of(capitalised(SUFFIXES))}\.? ?,) *$")
_TWO_STREETS = re.compile(r"([^a]+[STW][dD]?),?a([^a]+[STW][dD]?)")
# "Alder v. Birch, 410 U.S. 113 (1973)"
_CASE_NAME = re.compile(r" v\.? [^\n]*$")
_YEAR = re.compile(r"[\d, -]*\(\d{4}\)")
_ENDS_HEADING = re.compile(r" (?:AREA|Area|DISTRICT|District) *\n")
_STATION = re.compile(r"(?:[ -][A-Z\d/]{1,7}\b| subway| train| transit| Metro){0,3} (?:[Ss]tation|stop|platform)\b")


TAGS = "OBIE"

_CANDIDATE = re.compile("BI*E?|I+E?|E")
_THESIS_ENDINGS = "STWsPdD"
_ENDINGS = _THESIS_ENDINGS + "CUGIonhgHbml'"
_NAMES = set("CUGoH")


def to_tags(tokens: Sequence[Span], addresses: Sequence[Span]) -> str:
    """One letter a token. An address of one token is a lone B."""
    tags = ["O"] * len(tokens)
    for start, end in addresses:
        inside = [index for index, token in enumerate(tokens) if token[0] < end and token[1] > start]
        for index in inside:
            tags[index] = "B" if index == inside[0] else "E" if index == inside[-1] else "I"
    return "".join(tags)


def retrieve(text: str, tokens: Sequence[Span], tags: Sequence[str], *, strict: bool = False) -> Iterator[Span]:
    """Each run of address tags whose last word is valid, or whose second last is, without the last.

    The thesis takes only a suffix or a direction as valid (`strict`). That loses "Route 29", "63rd and Halsted"
    and "Alder St., 400 block", so by default a name, a number or "block" may end an address too.
    """
    endings = _THESIS_ENDINGS if strict else _ENDINGS
    for run in _CANDIDATE.finditer("".join(tags)):
        inside = tokens[run.start() : run.end()]
        kinds = "".join([kind_of(text[start:end]) for start, end in inside])
        start, end = inside[0][0], inside[-1][1]
        around = text[max(0, start - 60) : start], text[end : end + 40]
        for first, stop in [(0, len(kinds))] if strict else _addresses_in(kinds, *around):
            last = stop - 1 if kinds[stop - 1] in endings else stop - 2
            if last >= first and kinds[last] in endings and (last > first or kinds[last] in _NAMES):
                yield inside[first][0], inside[last][1]


def _addresses_in(kinds: str, before: str, after: str) -> list[tuple[int, int]]:
    """The token ranges of the addresses in a run of tagged tokens, given the text on each side of it."""
    is_law_citation = kinds in ("nRn", "nRh", "hRn", "hRh") and bool(_CASE_NAME.search(before) or _YEAR.match(after))
    is_district_heading = before.endswith("\n") and bool(_ENDS_HEADING.match(after))
    if is_law_citation or is_district_heading or names_station(kinds, after):
        return []
    for pattern in (*_SPLITS, _TWO_STREETS) if _SEPARATES.search(before) else _SPLITS:
        if found := pattern.fullmatch(kinds):
            return [found.span(group + 1) for group in range(pattern.groups)]
    return [(0, len(kinds))]


def names_station(kinds: str, after: str) -> bool:
    """The "Alder Street station" is a building, whatever it is called."""
    return "b" not in kinds and "a" not in kinds and kinds[0] not in "nh" and bool(_STATION.match(after))
