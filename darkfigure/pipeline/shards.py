"""Extraction over a stream of articles: a shard at a time, in order, keeping finished shards so that a run resumes."""

import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import msgspec

from darkfigure.files import write_whole
from darkfigure.pipeline.workers import Workers
from extraction.article import Article, Extraction
from extraction.places.study_names import NO_NAMES, StudyNames

SHARD_ARTICLES = 200  # on average
SHARD_CHARACTERS = 4_000_000
_SHARD_SUFFIX = ".shard"


def extract_stream(
    articles: Iterable[Article],
    *,
    models: Path | None = None,
    tagger: str = "crf",
    names: StudyNames = NO_NAMES,
    workers: int | None = 1,
    scheduler: str | None = None,
    cache: Path | None = None,
) -> Iterator[tuple[Article, Extraction]]:
    """Yield each article with its extraction, in the order given, holding only a few shards at a time.

    Shards finished before are read from the folder `cache`.
    """
    waiting: deque[tuple[list[Article], Callable[[], list[Extraction]]]] = deque()
    packed_names = msgspec.msgpack.encode(names, order="deterministic")
    with closing(Workers(models=models, tagger=tagger, count=workers, scheduler=scheduler)) as pool:

        def start(shard: list[Article]) -> Callable[[], list[Extraction]]:
            packed = msgspec.msgpack.encode(shard)
            path = _kept_at(cache, pool.fingerprint.encode() + packed_names + packed) if cache else None
            if path and (found := _load(path, len(shard))) is not None:
                return lambda: found
            wait = pool.submit(packed, packed_names)
            return lambda: _keep(wait(), path)

        def finish(leave: int) -> Iterator[tuple[Article, Extraction]]:
            while len(waiting) > leave:
                shard, wait = waiting.popleft()
                yield from zip(shard, wait(), strict=True)

        for shard in cut_shards(articles):
            waiting.append((shard, start(shard)))
            yield from finish(leave=pool.backlog())
        yield from finish(leave=0)


def cut_shards(articles: Iterable[Article]) -> Iterator[list[Article]]:
    """Cut where an article's id says so, not by position: an added article then changes only the shards near it."""
    shard: list[Article] = []
    characters = 0
    half = SHARD_ARTICLES // 2
    for article in articles:
        shard.append(article)
        characters += len(article.text)
        at_cut = len(shard) >= half and zlib.crc32(article.id.encode()) % half == 0
        if at_cut or characters >= SHARD_CHARACTERS or len(shard) >= 4 * SHARD_ARTICLES:
            yield shard
            shard, characters = [], 0
    if shard:
        yield shard


def _kept_at(cache: Path, content: bytes) -> Path:
    key = sha256(content).hexdigest()[:32]
    return cache / key[:2] / f"{key}{_SHARD_SUFFIX}"  # subfolders keep a million shards within a cluster's limits


def _load(path: Path, count: int) -> list[Extraction] | None:
    """None where the shard is absent or damaged, so that it is done again."""
    try:
        found = msgspec.msgpack.decode(path.read_bytes(), type=list[Extraction])
    except (OSError, ValueError, msgspec.DecodeError):
        return None
    return found if len(found) == count else None


def _keep(packed: bytes, path: Path | None) -> list[Extraction]:
    if path:
        write_whole(path, packed)
    return msgspec.msgpack.decode(packed, type=list[Extraction])
