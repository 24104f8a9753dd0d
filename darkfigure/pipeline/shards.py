"""Extraction over a stream of articles: a shard at a time, in order, keeping finished shards so that a run resumes."""

import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

import msgspec

from darkfigure.pipeline.workers import Workers
from extraction.article import Article, Extraction

SHARD_ARTICLES = 200  # on average
SHARD_CHARACTERS = 4_000_000
_SHARD_SUFFIX = ".shard"


def extract_stream(
    articles: Iterable[Article],
    *,
    models: Path | None = None,
    tagger: str = "crf",
    workers: int = 1,
    scheduler: str | None = None,
    cache: Path | None = None,
    prune: bool = False,
) -> Iterator[tuple[Article, Extraction]]:
    """Yield each article with its extraction, in the order given, holding only a few shards at a time.

    Shards finished before are read from the folder `cache`. With `prune`, a run that reaches its end
    deletes the shards there that it did not use.
    """
    waiting: deque[tuple[list[Article], Callable[[], list[Extraction]]]] = deque()
    with closing(Workers(models=models, tagger=tagger, count=workers, scheduler=scheduler)) as pool:
        kept = _KeptShards(cache, pool.fingerprint) if cache else None

        def start(shard: list[Article]) -> Callable[[], list[Extraction]]:
            packed = msgspec.msgpack.encode(shard)
            path = kept.path_of(packed) if kept else None
            if path and (found := _load(path, len(shard))) is not None:
                return lambda: found
            wait = pool.submit(packed)
            return lambda: _keep(wait(), path)

        def finish(leave: int) -> Iterator[tuple[Article, Extraction]]:
            while len(waiting) > leave:
                shard, wait = waiting.popleft()
                yield from zip(shard, wait(), strict=True)

        for shard in cut_shards(articles):
            waiting.append((shard, start(shard)))
            yield from finish(leave=pool.backlog())
        yield from finish(leave=0)
    if kept and prune:
        kept.prune()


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


class _KeptShards:
    def __init__(self, folder: Path, fingerprint: str) -> None:
        self._folder = folder
        self._salt = fingerprint.encode()
        self._used: set[str] = set()

    def path_of(self, packed: bytes) -> Path:
        key = sha256(self._salt + packed).hexdigest()[:32]
        self._used.add(key)
        # Subfolders keep a million shards within what a cluster's file system likes.
        return self._folder / key[:2] / f"{key}{_SHARD_SUFFIX}"

    def prune(self) -> None:
        for path in self._folder.glob(f"??/*{_SHARD_SUFFIX}"):
            if path.stem not in self._used:
                path.unlink(missing_ok=True)


def _load(path: Path, count: int) -> list[Extraction] | None:
    """None where the shard is absent or damaged, so that it is done again."""
    try:
        found = msgspec.msgpack.decode(path.read_bytes(), type=list[Extraction])
    except (OSError, ValueError, msgspec.DecodeError):
        return None
    return found if len(found) == count else None


def _keep(packed: bytes, path: Path | None) -> list[Extraction]:
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_stem(f"draft-{uuid4().hex}")
        draft.write_bytes(packed)
        draft.replace(path)
    return msgspec.msgpack.decode(packed, type=list[Extraction])
