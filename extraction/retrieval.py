"""Between B/I/E/O tags and addresses: the retrieval step of Liu (2016), Table 7."""

import re
from collections.abc import Iterator, Sequence

from extraction.text import Span
from extraction.word_kinds import kind_of

TAGS = "OBIE"

_CANDIDATE = re.compile("BI*E?|I+E?|E")
_THESIS_ENDINGS = "STWsPdD"
_ENDINGS = _THESIS_ENDINGS + "CUGIonhgHbml'"
_NAMES = set("CUGoH")
# "400 block of A Street near B Road" is two addresses: the number places the first without the second.
_NUMBERED_NEAR = re.compile(r"((?:[nh]-?bf?|[nh](?=[CUdDo]))[^p,]+),?p(?:tl[fk])?t?(.+)", re.DOTALL)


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
        landmark = None if strict else _NUMBERED_NEAR.match(kinds)
        for first, stop in (landmark.span(1), landmark.span(2)) if landmark else [(0, len(kinds))]:
            last = stop - 1 if kinds[stop - 1] in endings else stop - 2
            if last >= first and kinds[last] in endings and (last > first or kinds[last] in _NAMES):
                yield inside[first][0], inside[last][1]
