"""Between B/I/E/O tags and addresses: the retrieval step of Liu (2016), Table 7."""

import re
from collections.abc import Iterator, Sequence

from extraction.text import Span
from extraction.word_kinds import kind_of

TAGS = "OBIE"

_CANDIDATE = re.compile("BI*E?|I+E?|E")
_THESIS_ENDINGS = "STWsPdD"
_ENDINGS = _THESIS_ENDINGS + "CUGIonhgHbm'"
_NAMES = set("CUGIMoHmFnh")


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
        first, stop = run.span()
        for last in range(stop - 1, max(first, stop - 2) - 1, -1):
            kind = kind_of(text[slice(*tokens[last])])
            if kind in endings or (kind == "l" and last > first and not strict):
                if last > first or kind in _NAMES:
                    yield tokens[first][0], tokens[last][1]
                break
