import json
import subprocess
import sys
import time
from itertools import count, islice
from multiprocessing import active_children
from pathlib import Path

import msgspec
import pytest

from darkfigure.errors import InputError
from darkfigure.pipeline import shards, workers
from darkfigure.pipeline.shards import cut_shards, extract_stream
from extraction.article import Article
from extraction.extractor import Extractor

SAMPLE = Path(__file__).parents[3] / "data" / "sample" / "news.jsonl"


@pytest.fixture(scope="module")
def articles():
    return msgspec.json.Decoder(Article).decode_lines(SAMPLE.read_bytes())[:300]


@pytest.fixture(scope="module")
def expected(articles):
    extractions = Extractor.load().extract(articles)
    assert any(extraction.mentions for extraction in extractions)
    return list(zip(articles, extractions, strict=True))


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr(shards, "SHARD_ARTICLES", 10)


@pytest.fixture
def extracted(monkeypatch):
    """The ids of the articles that reach the extractor in this process."""
    seen, extract = [], Extractor.extract
    monkeypatch.setattr(
        Extractor,
        "extract",
        lambda self, batch, *names: seen.extend(a.id for a in batch) or extract(self, batch, *names),
    )
    return seen


@pytest.mark.parametrize("count", [1, 2])
def test_shards_give_the_result_of_one_batch_in_order(articles, expected, count):
    assert list(extract_stream(articles, workers=count)) == expected


@pytest.mark.parametrize(("seconds", "processes"), [(1e-9, True), (1e9, False)])
def test_only_a_long_job_takes_more_cores_unasked(articles, expected, monkeypatch, seconds, processes):
    monkeypatch.setattr(workers, "SECONDS_ALONE", seconds)
    monkeypatch.setattr(workers.os, "cpu_count", lambda: 2)
    before, started, found = set(active_children()), set(), []
    for pair in extract_stream(articles, workers=None):
        found.append(pair)
        started |= set(active_children()) - before
    assert found == expected
    assert bool(started) == processes


def test_an_endless_stream_is_read_only_a_little_ahead():
    numbers = count()
    stream = extract_stream((Article(str(n), "", None, "Text.") for n in numbers), workers=2)
    assert len(list(islice(stream, 500))) == 500
    stream.close()
    assert next(numbers) < 700


def test_a_stopped_run_resumes(articles, expected, extracted, tmp_path):
    list(islice(extract_stream(articles, cache=tmp_path), 100))
    assert list(extract_stream(articles, cache=tmp_path)) == expected
    assert extracted == [article.id for article in articles]


def test_an_added_or_edited_article_changes_few_shards(articles):
    changed = [Article("new", "", None, "Text."), *articles]
    changed[150] = msgspec.structs.replace(changed[150], text="Edited.")
    before = set(map(tuple, cut_shards(articles)))
    assert 2 <= sum(tuple(shard) not in before for shard in cut_shards(changed)) <= 4


def test_a_damaged_shard_is_done_again(articles, expected, tmp_path):
    list(extract_stream(articles, cache=tmp_path))
    shard = next(tmp_path.rglob("*.shard"))
    shard.write_bytes(shard.read_bytes()[:-9])
    assert list(extract_stream(articles, cache=tmp_path)) == expected


def test_other_models_use_no_kept_shard(articles, extracted, tmp_path, monkeypatch):
    list(extract_stream(articles, cache=tmp_path))
    old = set(tmp_path.rglob("*.shard"))
    monkeypatch.setattr(workers.Workers, "fingerprint", "other")
    list(extract_stream(articles, cache=tmp_path))
    new = set(tmp_path.rglob("*.shard"))
    assert len(extracted) == 2 * len(articles)
    assert len(new) == 2 * len(old)


def test_a_worker_with_other_models_is_refused(articles, monkeypatch):
    monkeypatch.setattr(workers.Workers, "fingerprint", "other")
    with pytest.raises(InputError, match="other models"):
        list(extract_stream(articles, workers=2))


def test_a_killed_local_worker_is_a_message(articles):
    others = set(active_children())
    stream = extract_stream(articles * 5, workers=2)
    next(stream)
    (set(active_children()) - others).pop().kill()
    with pytest.raises(InputError, match="resumes"):
        list(stream)


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two worker processes, on loopback only."""
    distributed = pytest.importorskip("distributed")
    card, processes = tmp_path / "scheduler.json", []

    def start(*words):
        options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *words, *options]
        processes.append(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0", "--scheduler-file", str(card))
        deadline = time.monotonic() + 60
        while not (card.exists() and card.read_text().endswith("}")):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        address = json.loads(card.read_text())["address"]
        for name in "01":
            start("worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", str(tmp_path / name))
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            yield address, processes, client
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_dask_gives_the_local_result_though_a_worker_is_killed_midway(articles, expected, cluster, monkeypatch):
    address, (scheduler, first_worker, _), client = cluster
    stream = extract_stream(articles * 3, scheduler=address)
    results = list(islice(stream, 300))
    assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    first_worker.kill()
    results += stream
    assert results == expected * 3
    assert len(client.nthreads()) == 1

    # The same cluster, since starting one is slow: losing the scheduler itself is a message.
    client.close()
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 3)
    stream = extract_stream(articles * 3, scheduler=address)
    next(stream)
    scheduler.kill()
    with pytest.raises(InputError, match="resumes"):
        list(stream)
    with pytest.raises(InputError, match="No Dask scheduler answers"):
        list(extract_stream(articles, scheduler=address))
