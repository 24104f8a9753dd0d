"""Between B/I/E/O tags and addresses: the retrieval step of Liu (2016), Table 7."""

import re
from collections.abc import Iterator, Sequence

from extraction.conventions import addresses_in
from extraction.text import Span
from extraction.word_kinds import kind_of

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
        for first, stop in [(0, len(kinds))] if strict else addresses_in(kinds, *around):
            last = stop - 1 if kinds[stop - 1] in endings else stop - 2
            if last >= first and kinds[last] in endings and (last > first or kinds[last] in _NAMES):
                yield inside[first][0], inside[last][1]
