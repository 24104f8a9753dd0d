"""Where a shard is extracted: in this process, in local processes, or on a Dask cluster. All run the same function.

A Dask worker needs the same code and models, at the same path for `--models`, but not the news files. A second thread
in a worker gains nothing. One process reads for all workers; several commands may share a scheduler and a cache.
"""

import gc
import math
import os
import signal
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager
from functools import cached_property, lru_cache, partial
from pathlib import Path
from threading import Lock, Thread
from typing import TYPE_CHECKING, Any

import msgspec

from darkfigure import files
from darkfigure.errors import InputError
from darkfigure.files import code_fingerprint
from extraction.article import Article
from extraction.places.study_names import StudyNames

if TYPE_CHECKING:
    from extraction.extractor import Extractor

CONNECT_SECONDS = 15
SECONDS_ALONE = 1.0  # about what it costs to start the workers
_MOST_UNASKED = 4  # each holds its own copy of the models
_SHARDS_A_WORKER = 4  # enough that no worker idles while the oldest shard is awaited
_TAGGING = Lock()  # a CRF tagger holds state, and a Dask worker may run several threads


class Workers:
    """Starts nothing until a shard needs it, so a run whose shards are all kept costs no start-up."""

    def __init__(self, *, models: Path | None, tagger: str, count: int | None, scheduler: str | None) -> None:
        """With no `count`, a short job stays in this process, and a long one goes on in several."""
        if count is not None and count < 1:
            raise InputError(f"The number of workers must be 1 or more, not {count}.")
        self._models = models.resolve() if models else None
        self._tagger = tagger
        self._count = count or min(os.cpu_count() or 1, _MOST_UNASKED)
        self._seconds_alone = math.inf if self._count == 1 else 0 if count else SECONDS_ALONE
        self._scheduler = scheduler
        self._processes: Executor | None = None
        self._client: Any = None

    @cached_property
    def _extractor(self) -> "Extractor":
        from extraction.extractor import Extractor

        return Extractor.load(self._models, tagger=self._tagger)

    @cached_property
    def fingerprint(self) -> str:
        return _fingerprint(self._models, self._tagger)

    def backlog(self) -> int:
        """How many shards to keep under way."""
        if self._client:
            # Asked each time, because a batch queue grants workers one by one.
            return _SHARDS_A_WORKER * max(2, len(self._wait(self._client.nthreads)))
        return _SHARDS_A_WORKER * self._count if self._processes else 0

    def submit(self, shard: bytes, names: bytes) -> Callable[[], bytes]:
        """Start on packed articles and `StudyNames`; the function returned waits for their packed extractions."""
        if not self._scheduler and self._seconds_alone > 0:
            return partial(self._extract_here, shard, names)
        task: tuple[Any, ...] = (_extract_in_worker, shard, names, self._models, self._tagger, self.fingerprint)
        if self._scheduler:
            self._client = self._client or _connect(self._scheduler)
            start = partial(self._client.submit, *task, pure=False)
        else:
            self._processes = self._processes or _start_processes(self._count)
            start = partial(self._processes.submit, *task)
        return partial(self._wait, self._wait(start).result)

    def _extract_here(self, shard: bytes, names: bytes) -> bytes:
        extractor, start = self._extractor, time.perf_counter()
        packed = _extract(extractor, shard, names)
        self._seconds_alone -= time.perf_counter() - start
        return packed

    def _wait(self, step: Callable[[], Any]) -> Any:
        lost: tuple[type[BaseException], ...] = (BrokenExecutor,)
        if self._client:
            from concurrent.futures import CancelledError

            from distributed import KilledWorker
            from distributed.client import ClosedClientError

            lost = (CancelledError, KilledWorker, ClosedClientError, OSError)
        try:
            return step()
        except lost as error:
            raise InputError(
                "The workers or their scheduler stopped before the end, perhaps for want of memory. "
                "Run it again: a study, or `extract --cache`, resumes from the finished shards."
            ) from error

    def close(self) -> None:
        if self._processes:
            self._processes.shutdown(cancel_futures=True)
        if self._client:
            self._client.close()


def _start_processes(count: int) -> Executor:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Forking a process that has threads, as pyarrow's and Streamlit's do, can deadlock.
    return ProcessPoolExecutor(count, mp_context=get_context("spawn"), initializer=_follow_parent)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""
    from multiprocessing import parent_process

    def leave_after_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=leave_after_parent, daemon=True).start()


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("--scheduler needs Dask. Install it with: pip install 'darkfigure[dask]'") from error
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Give the address that it printed, such as tcp://HOST:8786."
        ) from error


@contextmanager
def rare_garbage_collection() -> Iterator[None]:
    """A build or a shard makes millions of small objects and keeps most, so frequent collections walk them in vain."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000, 50, 50)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@rare_garbage_collection()
def _extract(extractor: "Extractor", shard: bytes, names: bytes) -> bytes:
    articles = msgspec.msgpack.decode(shard, type=list[Article])
    return msgspec.msgpack.encode(extractor.extract(articles, msgspec.msgpack.decode(names, type=StudyNames)))


def _fingerprint(models: Path | None, tagger: str) -> str:
    """Changes whenever the results could: with the code, the tagger or the models."""
    return (code_fingerprint() + (files.fingerprint(models) if models else b"")).hex() + tagger


def _extract_in_worker(shard: bytes, names: bytes, models: Path | None, tagger: str, fingerprint: str) -> bytes:
    with _TAGGING:
        return _extract(_worker_extractor(models, tagger, fingerprint), shard, names)


@lru_cache(maxsize=1)
def _worker_extractor(models: Path | None, tagger: str, fingerprint: str) -> "Extractor":
    from extraction.extractor import Extractor

    extractor = Extractor.load(models, tagger=tagger)
    if _fingerprint(models, tagger) != fingerprint:
        raise InputError(
            "A worker has other models or another version of Darkfigure than this machine. "
            "Install the same version on all, and keep your own models in a folder that all can read."
        )
    return extractor
