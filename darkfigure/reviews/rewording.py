"""Follow the reviews' anchors into a story that has come back with the same words, laid out another way.

An anchor names a text by its exact hash. While a study still holds that text, a build notes which words the anchor
is on. Later builds look for those words wherever the exact text is gone.
"""

import hashlib
import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
import pandas as pd
import pyarrow as pa
from msgspec.structs import replace

from darkfigure.errors import InputError
from darkfigure.files import write_whole
from darkfigure.reviews.audits import AuditStore
from darkfigure.reviews.verdicts import Anchor, ReviewStore
from darkfigure.store.folder import StudyFolder
from darkfigure.store.parquet import read_row
from darkfigure.store.results import Results

Moves = dict[Anchor, Anchor]  # from an anchor as it was stored to its place in one build

_MOVES_FILE = "moved_anchors.json"
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalnum())


class Wording(NamedTuple):
    """An anchor in terms of a story's letters and digits alone."""

    words_hash: str
    start: int
    end: int


def follow_anchors(folder: StudyFolder, articles: pd.DataFrame, parts: Sequence[str], results: Path) -> Moves:
    """Find the anchors whose exact text this build lacks, and keep the answer among its `results`."""
    held = set(articles["text_hash"].tolist())
    lost = {anchor: wording for anchor, wording in _wordings(folder).items() if anchor.text_hash not in held}
    wanted = defaultdict(list)
    for anchor, wording in lost.items():
        wanted[wording.words_hash].append(anchor)
    moves: Moves = {}
    for text_hash, published, text in _texts(folder, articles, parts) if lost else ():
        for anchor in wanted.get(_words_hash(text), ()):
            if anchor not in moves or published == anchor.published:
                start, end = _span_in(text, lost[anchor])
                moves[anchor] = replace(anchor, text_hash=text_hash, start=start, end=end)
    if moves:
        (results / _MOVES_FILE).write_bytes(msgspec.json.encode(list(moves.items())))
    return moves


def moves_of(results: Results) -> Moves:
    path = results.folder.inside("results", results.build, _MOVES_FILE)
    try:
        return dict(msgspec.json.decode(path.read_bytes(), type=list[tuple[Anchor, Anchor]])) if path.exists() else {}
    except (OSError, msgspec.DecodeError) as error:
        raise results.folder.damaged(error) from error


def moved(anchors: Iterable[Anchor], moves: Moves) -> list[Anchor]:
    return [moves.get(anchor, anchor) for anchor in anchors]


def _wordings(folder: StudyFolder) -> dict[Anchor, Wording]:
    """Those noted so far, and those of newer reviews, which are read from the build that the reviewer saw."""
    anchors = {anchor for verdict in ReviewStore(folder.reviews_file).verdicts() for anchor in verdict.anchors}
    drawn = (one for audit in AuditStore(folder.reviews_file).standing() for one in audit.drawn)
    anchors |= {anchor for one in drawn for anchor in one.anchors}
    known: dict[Anchor, Wording] = {}
    with suppress(FileNotFoundError, msgspec.DecodeError):
        known = dict(msgspec.json.decode(folder.reviewed_file.read_bytes(), type=list[tuple[Anchor, Wording]]))
    fresh = defaultdict(list)
    for anchor in anchors - known.keys():
        fresh[anchor.text_hash].append(anchor)
    if fresh and (build := folder.current_build()):
        with suppress(InputError, OSError, pa.ArrowException):  # building again is the cure for damaged results
            last = Results(folder, build)
            articles = last.table("articles")
            reviewed = articles[articles["text_hash"].isin(set(fresh))]
            for text_hash, _, text in _texts(folder, reviewed, last.summary.news_parts):
                for anchor in fresh[text_hash] if (words_hash := _words_hash(text)) else ():
                    known[anchor] = Wording(
                        words_hash, *(len(_letters(text[:at])) for at in (anchor.start, anchor.end))
                    )
        write_whole(folder.reviewed_file, msgspec.json.encode(list(known.items())))
    return {anchor: wording for anchor, wording in known.items() if anchor in anchors}


def _texts(folder: StudyFolder, articles: pd.DataFrame, parts: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    files = [folder.inside("parts", part, "texts.parquet") for part in parts]
    columns = articles["text_hash"], articles["published"].fillna(""), articles["part"], articles["part_row"]
    for text_hash, published, part, row in zip(*columns, strict=True):
        yield text_hash, published, read_row(files[part], row)["text"]


def _letters(text: str) -> bytes:
    """Without the spacing, punctuation, capitals and accents, which differ from one export to the next."""
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").translate(None, _NOT_LETTERS).lower()


def _words_hash(text: str) -> str:
    """Empty for a text in another alphabet, of which too little is left to tell it from others."""
    letters = _letters(text)
    return hashlib.sha256(letters).hexdigest()[:24] if len(letters) > len(text) // 4 else ""


def _span_in(text: str, wording: Wording) -> tuple[int, int]:
    def letters_before(at: int) -> int:
        return len(_letters(text[:at]))

    offsets = range(len(text) + 1)
    end = bisect_left(offsets, wording.end, key=letters_before)
    return min(bisect_right(offsets, wording.start, key=letters_before) - 1, end), end
